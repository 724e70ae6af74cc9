// Each kind of misuse gives its own status and message. random_calls.c tries them on every call.
// Buffers come from malloc in their exact size, so that Valgrind sees a byte too many.

#include "studio.h"

static void *zeros(size_t size) {
    void *memory = calloc(1, size);
    CHECK(memory);
    return memory;
}

// A struct as a program that was built with another release's header has it.
static void *of_size(size_t size) {
    uint32_t *start = zeros(size);
    *start = (uint32_t)size;
    return start;
}

TEST(null_stale_and_foreign_handles_are_refused) {
    Studio studio = open_studio();
    mn_skeleton gone, next;
    FAILS(mn_skeleton_advance((mn_skeleton){0}, 0), STALE_HANDLE, "null");
    FAILS(mn_skeleton_advance((mn_skeleton){0xdeadbeef}, 0), STALE_HANDLE, "never made");
    FAILS(mn_skeleton_advance((mn_skeleton){studio.rig.id}, 0), STALE_HANDLE, "a rig, not a skeleton");
    FAILS(mn_frame_free((mn_frame){studio.rig.id}), STALE_HANDLE, "a rig, not a frame");

    OK(mn_skeleton_new(studio.rig, &gone));
    OK(mn_skeleton_free(gone));
    OK(mn_skeleton_new(studio.rig, &next));
    FAILS(mn_skeleton_advance(gone, 0), STALE_HANDLE, "freed");
    FAILS(mn_skeleton_free(gone), STALE_HANDLE, "freed");
    FAILS(mn_skeletons_advance((mn_skeleton[]){next, next}, 2, 0), INVALID_ARGUMENT, "in use");
    OK(mn_skeleton_free(next));
    FAILS(mn_skeleton_clone(gone, &next), STALE_HANDLE, "freed");
    CHECK(next.id == 0);

    mn_scene other;
    mn_node other_root, group;
    OK(mn_scene_new(&other));
    OK(mn_scene_root(other, &other_root));
    OK(mn_node_add_group(studio.root, &group));
    FAILS(mn_node_move_to(group, other_root), INVALID_ARGUMENT, "same scene");
    OK(mn_scene_free(other));
    close_studio(&studio);
}

TEST(bad_strings_pointers_and_numbers_are_refused) {
    Studio studio = open_studio();
    mn_frame frame;
    FAILS(mn_skeleton_hide(studio.hero, NULL), INVALID_ARGUMENT, "slot is NULL");
    FAILS(mn_skeleton_hide(studio.hero, NOT_UTF8), INVALID_ARGUMENT, "slot is not UTF-8");
    FAILS(mn_skeleton_hide(studio.hero, "haed"), UNKNOWN_NAME, "\"head\"");
    FAILS(mn_skeleton_set_skins(studio.hero, (const char *[]){"cold", NULL}, 2, false), INVALID_ARGUMENT, "NULL");
    COLOR_IS(skeleton_pixel(studio.hero, 0, 0), RED);
    FAILS(mn_skeleton_new(studio.rig, NULL), INVALID_ARGUMENT, "NULL");
    FAILS(mn_rig_get_info(studio.rig, NULL), INVALID_ARGUMENT, "NULL");
    FAILS(mn_assets_add_file(studio.assets, "a", NULL, 1), INVALID_ARGUMENT, "NULL");
    FAILS(mn_assets_add_file(studio.assets, "a", (const uint8_t *)"", SIZE_MAX), INVALID_ARGUMENT, "too long");
    FAILS(mn_skeleton_advance(studio.hero, NAN), INVALID_ARGUMENT, "NaN");
    FAILS(mn_skeleton_play(studio.hero, 256, "slide", false, NULL), INVALID_ARGUMENT, "256");
    FAILS(mn_skeleton_set_physics(studio.hero, 77), INVALID_ARGUMENT, "77");
    FAILS(mn_rig_get_bone(studio.rig, 4, &(mn_bone_info){sizeof(mn_bone_info)}), INVALID_ARGUMENT, "4 bones");
    FAILS(mn_frame_from_host_texture("a", 0, 1, 1, MN_ALPHA_STRAIGHT, &frame), INVALID_ARGUMENT, "not 0");
    close_studio(&studio);
}

TEST(a_short_buffer_is_refused_and_its_size_told) {
    Studio studio = open_studio();
    size_t count = 0;
    mn_matrix *worlds = zeros(3 * sizeof *worlds);
    FAILS(mn_skeleton_get_bone_worlds(studio.hero, worlds, 3, &count), INVALID_ARGUMENT, "4 are needed");
    CHECK(count == 4 && worlds[0].a == 0);
    OK(mn_skeleton_get_polygon(studio.hero, "box", NULL, 0, &count));
    CHECK(count == 3);
    FAILS(mn_skeleton_get_bone_worlds(studio.hero, NULL, 4, &count), INVALID_ARGUMENT, "NULL");

    mn_painter painter;
    mn_frame frame;
    const size_t length = SIDE * SIDE * 4 - 1;
    uint8_t *pixels = zeros(length);
    OK(mn_painter_new(NULL, &painter));
    FAILS(mn_painter_paint_skeleton(painter, studio.hero, &CENTERED, pixels, length), INVALID_ARGUMENT, "6400");
    FAILS(mn_frame_from_pixels("a", SIDE, SIDE, pixels, length, &frame), INVALID_ARGUMENT, "");
    OK(mn_painter_free(painter));
    free(pixels);
    free(worlds);
    close_studio(&studio);
}

TEST(an_output_that_does_not_fit_is_refused_until_it_does) {
    Studio studio = open_studio();
    mn_vertex *vertices = zeros(8 * sizeof *vertices);
    uint16_t *indices = zeros(12 * sizeof *indices);
    mn_output output = output_for(studio.hero, vertices + 1, 7, indices, 12);
    FAILS(mn_skeletons_write(&output, 1, &PLAIN_LAYOUT), INVALID_ARGUMENT, "7 vertices");
    CHECK(output.status == MN_STATUS_INVALID_ARGUMENT && output.vertex_count == 8 && output.index_count == 12);
    output = output_for(studio.hero, vertices, 8, indices + 1, 11);
    FAILS(mn_skeletons_write(&output, 1, &PLAIN_LAYOUT), INVALID_ARGUMENT, "11 indices");
    output = output_for(studio.hero, vertices, 8, indices, 12);
    output.index_base = 65530;
    CHECK(mn_skeletons_write(&output, 1, &PLAIN_LAYOUT) != MN_STATUS_OK);

    output.index_base = 65528;
    mn_vertex_layout overhanging = PLAIN_LAYOUT;
    overhanging.uv = 20;
    FAILS(mn_skeletons_write(&output, 1, &overhanging), INVALID_ARGUMENT, "");
    OK(mn_skeletons_write(&output, 1, &PLAIN_LAYOUT));
    CHECK(output.status == MN_STATUS_OK && output.is_new && indices[11] >= 65532);
    free(vertices);
    free(indices);
    close_studio(&studio);
}

TEST(an_older_callers_shorter_structs_are_understood) {
    Studio studio = open_studio();
    const uint32_t natural[2] = {sizeof natural, MN_FIT_NATURAL};
    void *options = memcpy(zeros(sizeof natural), natural, sizeof natural);
    OK(mn_skeleton_swap(studio.hero, "body", studio.yellow, options));
    COLOR_IS(skeleton_pixel(studio.hero, 1, 1), YELLOW);
    COLOR_IS(skeleton_pixel(studio.hero, 2, 2), CLEAR);

    mn_rig_info *info = of_size(offsetof(mn_rig_info, version));
    OK(mn_rig_get_info(studio.rig, info));
    CHECK(info->size == offsetof(mn_rig_info, version) && info->bone_count == 4);
    TEXT_IS(info->name, "hero.json");
    free(options);
    free(info);
    close_studio(&studio);
}

TEST(a_newer_callers_longer_structs_work_until_a_new_field_is_set) {
    Studio studio = open_studio();
    struct {
        mn_swap_options known;
        uint64_t later;
    } *options = of_size(sizeof *options);
    OK(mn_skeleton_swap(studio.hero, "body", studio.yellow, &options->known));
    options->later = 1;
    FAILS(mn_skeleton_swap(studio.hero, "head", studio.yellow, &options->known), UNSUPPORTED, "later");

    struct {
        mn_output known;
        uint64_t later;
    } outputs[2] = {0};
    mn_vertex vertices[2][8];
    mn_skeleton twin = new_skeleton(studio.assets, "hero.json", NULL);
    for (int index = 0; index < 2; index++) {
        outputs[index].known = output_for(index ? twin : studio.hero, vertices[index], 8, NULL, 0);
        outputs[index].known.size = sizeof *outputs;
    }
    OK(mn_skeleton_hide(twin, "head"));
    OK(mn_skeleton_undress(studio.hero));
    OK(mn_skeletons_write(&outputs->known, 2, &PLAIN_LAYOUT));
    CHECK(outputs[0].known.vertex_count == 8 && outputs[1].known.vertex_count == 4 && outputs[1].later == 0);
    OK(mn_skeleton_free(twin));
    free(options);
    close_studio(&studio);
}

TEST(a_size_that_was_never_set_is_refused) {
    Studio studio = open_studio();
    const uint32_t sizes[] = {0, 3, 0xcdcdcdcd};
    for (size_t index = 0; index < COUNT(sizes); index++) {
        FAILS(mn_rig_get_info(studio.rig, &(mn_rig_info){sizes[index]}), INVALID_ARGUMENT, "sizeof");
        FAILS(mn_scene_draw(studio.scene, &(mn_view){sizes[index]}), INVALID_ARGUMENT, "sizeof");
    }
    close_studio(&studio);
}
