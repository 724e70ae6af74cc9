// Sprites and flip-books.

#include "studio.h"

static mn_frame picture(const Studio *studio, const char *key) {
    mn_frame frame;
    OK(mn_assets_picture(studio->assets, key, &frame));
    return frame;
}

static const char *frame_shown(mn_node sprite) {
    mn_frame frame;
    mn_frame_info info = {sizeof info};
    OK(mn_sprite_get_frame(sprite, &frame));
    OK(mn_frame_get_info(frame, &info));
    OK(mn_frame_free(frame));
    return info.name;
}

TEST(a_sprite_changes_frame_flips_and_scales) {
    Studio studio = open_studio();
    mn_frame sheet = picture(&studio, "sheet.png");
    mn_node sprite;
    mn_rect bounds;
    OK(mn_node_add_sprite(studio.root, studio.yellow, &sprite));
    OK(mn_sprite_set_frame(sprite, sheet));
    COLOR_IS(scene_pixel(studio.scene, 7, 0), BLUE);
    OK(mn_sprite_set_flag(sprite, MN_SPRITE_FLAG_FLIP_X, true));
    COLOR_IS(scene_pixel(studio.scene, 7, 0), YELLOW);
    OK(mn_scene_set_content_scale(studio.scene, 2));
    OK(mn_node_get_bounds(sprite, &bounds));
    RECT_IS(bounds, -4, -2, 8, 4);
    OK(mn_frame_free(sheet));
    close_studio(&studio);
}

TEST(nine_slices_keep_their_borders) {
    Studio studio = open_studio();
    mn_frame panel = picture(&studio, "panel.9.png"), stripes = picture(&studio, "hero.png");
    mn_node sprite;
    OK(mn_texture_set_filter(texture_of(panel), MN_FILTER_NEAREST));
    OK(mn_node_add_nine_patch(studio.root, panel, &sprite));
    OK(mn_node_set_content_size(sprite, 20, 20));
    COLOR_IS(scene_pixel(studio.scene, -10, 0), RED);
    COLOR_IS(scene_pixel(studio.scene, -9, 0), GREEN);

    // Stretched evenly, the red stripe would reach x = -9; as a border it ends at -21.
    OK(mn_node_add_sprite(studio.root, stripes, &sprite));
    OK(mn_node_set_content_size(sprite, 64, 16));
    COLOR_IS(scene_pixel(studio.scene, -15, 0), RED);
    OK(mn_sprite_set_insets(sprite, 11, 0, 10, 0));
    COLOR_IS(scene_pixel(studio.scene, -15, 0), GREEN);
    OK(mn_sprite_set_center_rect(sprite, (mn_rect){0.75f, 0, 0.25f, 1}));
    COLOR_IS(scene_pixel(studio.scene, -5, 0), BLUE);
    OK(mn_frame_free(panel));
    OK(mn_frame_free(stripes));
    close_studio(&studio);
}

TEST(a_sprite_is_traced_or_given_a_mesh) {
    Studio studio = open_studio();
    mn_node sprite;
    OK(mn_node_add_polygon(studio.root, studio.yellow, NULL, &sprite));
    COLOR_IS(scene_pixel(studio.scene, 1, -2), YELLOW);
    const mn_vec2 positions[] = {{0, 0}, {4, 0}, {0, 4}}, texels[] = {{10, 2}, {14, 2}, {10, 6}};
    const uint32_t indices[] = {0, 1, 2};
    OK(mn_sprite_set_mesh(sprite, positions, 3, texels, 3, indices, 3));
    COLOR_IS(scene_pixel(studio.scene, -2, 1), BLUE);
    COLOR_IS(scene_pixel(studio.scene, 1, -2), CLEAR);
    close_studio(&studio);
}

TEST(a_loaded_flip_book_plays_and_notifies) {
    Studio studio = open_studio();
    mn_text_list names;
    mn_flip_book blink;
    mn_node sprite;
    uint32_t count;
    OK(mn_assets_load_flip_books(studio.assets, "blink.plist", &names));
    LIST_IS(names, "gone");
    OK(mn_assets_flip_book_names(studio.assets, &names));
    LIST_IS(names, "blink");
    OK(mn_assets_flip_book(studio.assets, "blink", &blink));
    OK(mn_node_add_sprite(studio.root, studio.yellow, &sprite));
    OK(mn_sprite_play(sprite, blink, NULL));
    OK(mn_flip_book_free(blink));

    mn_frame_event event = {sizeof event};
    OK(mn_scene_advance(studio.scene, 0.3, &count));
    OK(mn_scene_get_frame_event(studio.scene, 0, &event));
    CHECK(count == 1 && event.node.id == sprite.id);
    TEXT_IS(event.animation, "blink");
    TEXT_IS(event.frame, "blue");
    LIST_IS(event.notification, "sound pop");
    OK(mn_scene_advance(studio.scene, 0.3, &count));
    OK(mn_scene_get_frame_event(studio.scene, 0, &event));
    TEXT_IS(event.frame, NULL);
    close_studio(&studio);
}

TEST(a_made_flip_book_loops_until_it_is_stopped) {
    Studio studio = open_studio();
    const mn_frame frames[] = {studio.yellow, picture(&studio, "sheet.plist#blue")};
    mn_flip_book book;
    mn_node sprite;
    OK(mn_flip_book_new(frames, 2, 1, &book));
    OK(mn_node_add_sprite(studio.root, frames[1], &sprite));
    OK(mn_sprite_play(sprite, book,
                      &(mn_flip_book_options){sizeof(mn_flip_book_options), .loops = -1, .sets_loops = true}));
    OK(mn_scene_advance(studio.scene, 10.5, NULL));
    TEXT_IS(frame_shown(sprite), "yellow");
    OK(mn_sprite_stop(sprite));
    OK(mn_scene_advance(studio.scene, 1, NULL));
    TEXT_IS(frame_shown(sprite), "yellow");
    OK(mn_flip_book_free(book));
    OK(mn_frame_free(frames[1]));
    close_studio(&studio);
}
