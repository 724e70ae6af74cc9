// Frames, textures, the host's textures and trackers.

#include "studio.h"

static mn_texture_event next_change(mn_tracker tracker) {
    mn_texture_event change = {sizeof change};
    OK(mn_tracker_next(tracker, &change));
    return change;
}

static mn_run run_of(mn_skeleton skeleton, uint32_t index) {
    mn_run run = {sizeof run};
    OK(mn_skeleton_get_run(skeleton, index, &run));
    return run;
}

TEST(a_decoded_picture_gives_its_pixels) {
    mn_assets assets = open_folder();
    mn_frame frame;
    size_t length = 0;
    uint8_t *png = read_file("sheet.png", &length);
    OK(mn_assets_decode_picture(assets, "upload", png, length, &frame));
    free(png);
    uint64_t texture = texture_of(frame);
    OK(mn_texture_set_filter(texture, MN_FILTER_NEAREST));
    mn_texture_info info = {sizeof info};
    OK(mn_texture_get_info(texture, &info));
    CHECK(info.width == 16 && info.height == 8 && info.level_count == 1 && info.filter == MN_FILTER_NEAREST);
    CHECK(info.host_id == 0 && info.unbound_page == -1 && !info.mipmaps);
    OK(mn_texture_set_mipmaps(texture, true));
    OK(mn_texture_get_info(texture, &info));
    CHECK(info.mipmaps && info.level_count == 5);

    mn_color pixels[8][16];
    OK(mn_texture_read_pixels(texture, 0, (uint8_t *)pixels, sizeof pixels, &length));
    CHECK(length == sizeof pixels);
    COLOR_IS(pixels[0][7], YELLOW);
    COLOR_IS(pixels[7][8], BLUE);
    OK(mn_frame_free(frame));
    FAILS(mn_texture_get_info(texture, &info), STALE_HANDLE, "freed");
    OK(mn_assets_free(assets));
}

TEST(a_turned_and_trimmed_frame_is_drawn_upright) {
    Studio studio = open_studio();
    // Red beside green, turned clockwise, is red above green.
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255};
    mn_region region = {sizeof region, {0, 0, 2, 1}, MN_TURN_CLOCKWISE, .trim = {1, 3}, .source_size = {4, 6}};
    mn_frame whole, part;
    mn_node sprite;
    OK(mn_frame_from_pixels("pair", 1, 2, texels, sizeof texels, &whole));
    OK(mn_frame_from_region(whole, &region, &part));
    mn_frame_info info = {sizeof info};
    OK(mn_frame_get_info(part, &info));
    CHECK(info.width == 4 && info.height == 6 && info.texture == texture_of(whole));

    OK(mn_node_add_sprite(studio.root, part, &sprite));
    COLOR_IS(scene_pixel(studio.scene, -1, -1), RED);
    COLOR_IS(scene_pixel(studio.scene, 0, -1), GREEN);
    COLOR_IS(scene_pixel(studio.scene, 0, 0), CLEAR);
    OK(mn_frame_free(whole));
    OK(mn_frame_free(part));
    close_studio(&studio);
}

TEST(a_host_texture_is_reported_freed_with_its_last_user) {
    Studio studio = open_studio();
    mn_tracker tracker;
    mn_frame frame;
    OK(mn_tracker_new(&tracker));
    // Not 32 bits, to catch a cut.
    const uint64_t host_id = 0x123456789;
    OK(mn_frame_from_host_texture("photo", host_id, 4, 4, MN_ALPHA_PREMULTIPLIED, &frame));
    mn_texture_event made = next_change(tracker);
    CHECK(made.kind == MN_TEXTURE_CHANGE_KIND_MADE && made.host_id == host_id);

    OK(mn_skeleton_swap(studio.hero, "head", frame, NULL));
    OK(mn_frame_free(frame));
    CHECK(run_of(studio.hero, 1).host_id == host_id && run_of(studio.hero, 1).texture == made.texture);
    CHECK(next_change(tracker).kind == MN_TEXTURE_CHANGE_KIND_NONE);
    OK(mn_skeleton_unswap(studio.hero, "head", NULL));
    OK(mn_skeleton_measure(studio.hero, NULL, NULL, NULL));
    mn_texture_event freed = next_change(tracker);
    CHECK(freed.kind == MN_TEXTURE_CHANGE_KIND_FREED && freed.host_id == host_id && freed.texture == made.texture);
    OK(mn_tracker_free(tracker));
    close_studio(&studio);
}

TEST(a_page_that_is_not_loaded_has_the_alpha_and_filter_of_its_atlas) {
    const char atlas[] = "hero.png\nsize: 32,16\nfilter: Nearest,Nearest\nrepeat: x\nred\nbounds: 1,1,8,8\n";
    mn_assets assets = open_folder();
    OK(mn_assets_add_file(assets, "old-pma.atlas", (const uint8_t *)atlas, sizeof atlas - 1));
    mn_rig_options options = {sizeof options, .atlas = "old-pma.atlas", .allow_missing = true, .without_pixels = true};
    mn_rig rig;
    uint64_t page;
    OK(mn_rig_load(assets, "hero.json", &options, &rig));
    OK(mn_rig_get_pages(rig, &page, 1, NULL));
    mn_texture_info info = {sizeof info};
    OK(mn_texture_get_info(page, &info));
    CHECK(info.alpha == MN_ALPHA_PREMULTIPLIED && info.filter == MN_FILTER_NEAREST);
    CHECK(info.repeats_x && !info.repeats_y);
    OK(mn_rig_free(rig));
    OK(mn_assets_free(assets));
}

TEST(pages_are_listed_and_bound_to_the_host) {
    mn_assets assets = open_folder();
    mn_skeleton hero =
        new_skeleton(assets, "hero.json", &(mn_rig_options){sizeof(mn_rig_options), .without_pixels = true});
    mn_rig rig;
    uint64_t page;
    size_t count;
    OK(mn_skeleton_get_rig(hero, &rig));
    OK(mn_rig_get_pages(rig, &page, 1, &count));
    mn_texture_info info = {sizeof info};
    OK(mn_texture_get_info(page, &info));
    CHECK(count == 1 && info.width == 32 && info.height == 16 && info.level_count == 0 && info.unbound_page == 0);
    TEXT_IS(info.name, "hero.png");
    CHECK(run_of(hero, 0).host_id == 0);

    mn_tracker tracker;
    OK(mn_tracker_new(&tracker));
    CHECK(next_change(tracker).texture == page);
    OK(mn_texture_bind(page, 7, MN_ALPHA_PREMULTIPLIED));
    CHECK(next_change(tracker).kind == MN_TEXTURE_CHANGE_KIND_REPLACED);
    CHECK(run_of(hero, 0).host_id == 7);
    OK(mn_tracker_free(tracker));
    OK(mn_rig_free(rig));
    OK(mn_skeleton_free(hero));
    OK(mn_assets_free(assets));
}

TEST(a_host_texture_stands_for_a_file) {
    mn_assets assets = open_folder();
    mn_frame page;
    bool was_there;
    OK(mn_frame_from_host_texture("page", 9, 32, 16, MN_ALPHA_PREMULTIPLIED, &page));
    OK(mn_assets_add_texture(assets, "hero.png", page));
    mn_skeleton hero = new_skeleton(assets, "hero.json", NULL);
    OK(mn_assets_remove_texture(assets, "hero.png", &was_there));
    CHECK(was_there && run_of(hero, 0).host_id == 9);
    OK(mn_frame_free(page));
    OK(mn_skeleton_free(hero));
    OK(mn_assets_free(assets));
}

TEST(a_reloaded_page_shows_in_its_users) {
    Studio studio = open_studio();
    mn_node sprite;
    size_t length = 0;
    OK(mn_node_add_sprite(studio.root, studio.yellow, &sprite));
    COLOR_IS(scene_pixel(studio.scene, -1, 1), YELLOW);
    uint8_t *png = read_file("hero.png", &length);
    OK(mn_assets_add_file(studio.assets, "sheet.png", png, length));
    free(png);
    OK(mn_assets_reload_texture(studio.assets, "sheet.png"));
    COLOR_IS(scene_pixel(studio.scene, -1, 1), RED);
    close_studio(&studio);
}
