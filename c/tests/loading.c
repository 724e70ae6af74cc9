// Assets: folders, bytes, the host's callbacks and the caches.

#include "studio.h"

static void add_fixture(mn_assets assets, const char *path, const char *fixture) {
    size_t length = 0;
    uint8_t *bytes = read_file(fixture, &length);
    OK(mn_assets_add_file(assets, path, bytes, length));
    free(bytes);
}

TEST(the_version_is_that_of_the_package) { TEXT_IS(mn_version(), VERSION); }

TEST(colours_and_blends_are_read_from_text) {
    mn_color color;
    mn_blend blend;
    OK(mn_color_parse("#10203040", &color));
    COLOR_IS(color, 0x10203040);
    OK(mn_blend_parse("additive", &blend));
    CHECK(blend.source == MN_BLEND_FACTOR_SRC_ALPHA && blend.destination == MN_BLEND_FACTOR_ONE);
}

TEST(a_rig_loads_from_bytes_and_outlives_them) {
    mn_assets assets;
    bool was_there;
    OK(mn_assets_new(NULL, &assets));
    add_fixture(assets, "英雄/a.json", "hero.json");
    add_fixture(assets, "英雄/a.atlas", "hero.atlas");
    add_fixture(assets, "英雄/hero.png", "hero.png");
    mn_skeleton hero = new_skeleton(assets, "英雄/a.json", NULL);
    OK(mn_assets_remove_file(assets, "英雄/hero.png", &was_there));
    CHECK(was_there);
    OK(mn_assets_remove_file(assets, "英雄/hero.png", &was_there));
    CHECK(!was_there);
    OK(mn_assets_free(assets));
    COLOR_IS(skeleton_pixel(hero, 0, 0), RED);
    OK(mn_skeleton_free(hero));
}

typedef struct {
    uint8_t *lent;
    mn_status page_status;
    int releases;
} Host;

static mn_status host_read(void *user, const char *path, const uint8_t **bytes, size_t *length) {
    Host *host = user;
    if (host->page_status != MN_STATUS_OK && strcmp(path, "hero.png") == 0) return host->page_status;
    free(host->lent);
    *bytes = host->lent = read_file(path, length);
    return host->lent ? MN_STATUS_OK : MN_STATUS_NOT_FOUND;
}

static void host_release(void *user) {
    Host *host = user;
    free(host->lent);
    host->releases++;
}

TEST(a_rig_loads_through_callbacks_once_its_files_have_come) {
    Host host = {.page_status = MN_STATUS_PENDING};
    mn_file_callbacks callbacks = {sizeof callbacks, &host, host_read, host_release};
    mn_assets assets, clone;
    mn_rig rig;
    OK(mn_assets_new(&(mn_asset_options){sizeof(mn_asset_options), .callbacks = &callbacks}, &assets));
    FAILS(mn_rig_load(assets, "nobody.json", NULL, &rig), NOT_FOUND, "nobody.json");
    FAILS(mn_rig_load(assets, "hero.json", NULL, &rig), PENDING, "hero.png");
    host.page_status = MN_STATUS_IO;
    FAILS(mn_rig_load(assets, "hero.json", NULL, &rig), IO, "hero.png");
    host.page_status = MN_STATUS_OK;
    mn_skeleton hero = new_skeleton(assets, "hero.json", NULL);

    OK(mn_assets_clone(assets, &clone));
    OK(mn_assets_free(assets));
    CHECK(host.releases == 0);
    OK(mn_assets_free(clone));
    CHECK(host.releases == 1);
    COLOR_IS(skeleton_pixel(hero, 0, 6), GREEN);
    OK(mn_skeleton_free(hero));
}

static mn_status read_by_calling_back_in(void *user, const char *path, const uint8_t **bytes, size_t *length) {
    FAILS(mn_assets_load_atlas(*(mn_assets *)user, path), INVALID_ARGUMENT, "in use");
    *bytes = NULL;
    *length = 10;
    return MN_STATUS_OK;
}

TEST(a_callback_that_breaks_the_rules_neither_hangs_nor_crashes) {
    mn_assets assets;
    mn_file_callbacks callbacks = {sizeof callbacks, &assets, read_by_calling_back_in};
    OK(mn_assets_new(&(mn_asset_options){sizeof(mn_asset_options), .callbacks = &callbacks}, &assets));
    FAILS(mn_assets_load_atlas(assets, "sheet.plist"), INVALID_ARGUMENT, "NULL");
    OK(mn_assets_free(assets));
}

TEST(a_failure_comes_in_parts) {
    mn_assets assets = open_folder();
    mn_rig rig;
    const char cut[] = "{\"skeleton\": {\"spine\": \"4.2.00\"},\n\"bones\": [";
    OK(mn_assets_add_file(assets, "hero.json", (const uint8_t *)cut, strlen(cut)));
    FAILS(mn_rig_load(assets, "hero.json", NULL, &rig), MALFORMED, "hero.json");
    mn_error_info error = {sizeof error};
    OK(mn_error_get_info(&error));
    CHECK(error.status == MN_STATUS_MALFORMED && error.reason[0] && !strstr(error.reason, "hero.json"));
    TEXT_IS(error.file, "hero.json");
    CHECK(strstr(error.place, "line 2"));
    OK(mn_assets_free(assets));
}

TEST(limits_and_confinement_hold) {
    mn_limits limits = {sizeof limits, .texture_side = 16};
    mn_asset_options options = {sizeof options, .folder = ".", .confined = true, .limits = &limits};
    mn_assets assets;
    mn_frame frame;
    OK(mn_assets_new(&options, &assets));
    OK(mn_assets_load_atlas(assets, "sheet.plist"));
    FAILS(mn_assets_picture(assets, "hero.png", &frame), LIMIT_EXCEEDED, "hero.png");
    FAILS(mn_assets_picture(assets, "../fixtures/sheet.png", &frame), FORBIDDEN, "sheet.png");
    OK(mn_assets_free(assets));
}

TEST(frames_are_cached_by_name) {
    mn_assets assets = open_folder();
    const char *kind;
    mn_text_list names;
    mn_frame blue;
    bool has_it;
    size_t count;
    OK(mn_assets_identify(assets, "sheet.plist", &kind));
    TEXT_IS(kind, "atlas");
    OK(mn_assets_load_atlas(assets, "sheet.plist"));
    OK(mn_assets_frame(assets, "blue", &blue));
    OK(mn_assets_add_frame(assets, "sky", blue));
    OK(mn_assets_frame_names(assets, &names));
    LIST_IS(names, "blue sky yellow");
    mn_asset_report report = {sizeof report};
    OK(mn_assets_report(assets, &report));
    CHECK(report.texture_count == 1 && report.bytes == 16 * 8 * 4 && report.frame_count == 3);

    OK(mn_assets_remove_frame(assets, "sky", &has_it));
    CHECK(has_it);
    OK(mn_assets_remove_atlas(assets, "sheet.plist", &count));
    CHECK(count == 2);
    OK(mn_assets_has_frame(assets, "blue", &has_it));
    CHECK(!has_it);
    OK(mn_frame_free(blue));
    OK(mn_assets_remove_unused(assets));
    OK(mn_assets_report(assets, &report));
    CHECK(report.texture_count == 0 && report.bytes == 0);
    OK(mn_assets_free(assets));
}

TEST(a_warning_is_given_once) {
    mn_assets assets = open_folder();
    mn_text_list warnings;
    const char overhanging[] = "hero.png\nsize:32,16\nred\nbounds:30,1,8,8\n";
    OK(mn_assets_add_file(assets, "overhanging.atlas", (const uint8_t *)overhanging, strlen(overhanging)));
    OK(mn_assets_load_atlas(assets, "overhanging.atlas"));
    OK(mn_assets_take_warnings(assets, &warnings));
    CHECK(warnings.count == 1 && strstr(warnings.items[0], "overhanging.atlas: line 3"));
    OK(mn_assets_take_warnings(assets, &warnings));
    CHECK(warnings.count == 0);
    OK(mn_assets_free(assets));
}

TEST(a_rig_lists_what_is_in_it) {
    Studio studio = open_studio();
    mn_rig_info info = {sizeof info};
    OK(mn_rig_get_info(studio.rig, &info));
    CHECK(info.bone_count == 4 && info.slot_count == 5 && info.animation_count == 3 && info.constraint_count == 1);
    CHECK(!info.has_physics);
    TEXT_IS(info.name, "hero.json");
    TEXT_IS(info.version, "4.2.00");

    const char *const lists[] = {
        [MN_RIG_LIST_BONES] = "root head arm target",
        [MN_RIG_LIST_SLOTS] = "body head hand box muzzle",
        [MN_RIG_LIST_SKINS] = "default cold",
        [MN_RIG_LIST_ANIMATIONS] = "slide nod 怒り",
        [MN_RIG_LIST_CONSTRAINTS] = "aim",
        [MN_RIG_LIST_EVENTS] = "step",
        [MN_RIG_LIST_MISSING_REGIONS] = "",
        [MN_RIG_LIST_WARNINGS] = "",
    };
    for (mn_rig_list list = 0; list < COUNT(lists); list++) {
        mn_text_list names;
        OK(mn_rig_get_names(studio.rig, list, &names));
        LIST_IS(names, lists[list]);
    }

    uint32_t index;
    mn_bone_info bone = {sizeof bone};
    OK(mn_rig_find_bone(studio.rig, "arm", &index));
    OK(mn_rig_get_bone(studio.rig, index, &bone));
    CHECK(index == 2 && bone.parent == 0 && bone.length == 5);
    mn_slot_info slot = {sizeof slot};
    OK(mn_rig_find_slot(studio.rig, "head", &index));
    OK(mn_rig_get_slot(studio.rig, index, &slot));
    CHECK(index == 1 && slot.bone == 1 && slot.attachments.count == 2);
    TEXT_IS(slot.setup_attachment, "head");
    mn_animation_info animation = {sizeof animation};
    OK(mn_rig_find_animation(studio.rig, "nod", &index));
    OK(mn_rig_get_animation(studio.rig, index, &animation));
    NEAR(animation.duration, 2);
    mn_constraint_info constraint = {sizeof constraint};
    OK(mn_rig_get_constraint(studio.rig, 0, &constraint));
    TEXT_IS(constraint.kind, "ik");
    close_studio(&studio);
}

TEST(missing_regions_can_be_allowed) {
    mn_assets assets = open_folder();
    const char part[] = "hero.png\nsize:32,16\nred\nbounds:1,1,8,8\ngreen\nbounds:12,1,4,4\n";
    OK(mn_assets_add_file(assets, "part.atlas", (const uint8_t *)part, strlen(part)));
    mn_rig_options options = {sizeof options, .atlas = "part.atlas"};
    mn_rig rig;
    mn_text_list missing;
    CHECK(mn_rig_load(assets, "hero.json", &options, &rig) != MN_STATUS_OK && strstr(mn_error_message(), "blue"));
    options.allow_missing = true;
    OK(mn_rig_load(assets, "hero.json", &options, &rig));
    OK(mn_rig_get_names(rig, MN_RIG_LIST_MISSING_REGIONS, &missing));
    LIST_IS(missing, "blue");
    OK(mn_rig_free(rig));
    OK(mn_assets_free(assets));
}
