// Scenes, nodes, draw lists and the painter.

#include "studio.h"

static mn_node add_square(mn_node parent, mn_color color) {
    mn_node node;
    OK(mn_node_add_solid(parent, 4, 4, &node));
    OK(mn_node_set_color(node, color));
    return node;
}

TEST(a_scene_file_loads_and_plays) {
    mn_assets assets = open_folder();
    mn_scene scene;
    mn_scene_file file = {sizeof file};
    OK(mn_scene_load(assets, "stage.scene.json", &file, &scene));
    CHECK(file.width == 40 && file.height == 30 && file.warnings.count == 0);
    COLOR_IS(file.background, 0x102030ff);
    mn_scene_info info = {sizeof info};
    OK(mn_scene_get_info(scene, &info));
    CHECK(info.node_count == 2 && info.duration == 1 && info.content_scale == 1);

    mn_node hero, picked;
    mn_rect bounds;
    OK(mn_scene_advance(scene, 0.25, NULL));
    OK(mn_scene_fast_forward(scene, 0.25, NULL));
    OK(mn_scene_find(scene, "hero", &hero));
    OK(mn_scene_pick(scene, (mn_vec2){21, 10}, &picked));
    CHECK(picked.id == hero.id);
    OK(mn_scene_pick(scene, (mn_vec2){10, 10}, &picked));
    CHECK(picked.id == 0);
    OK(mn_scene_get_bounds(scene, &bounds, NULL));
    RECT_IS(bounds, 2, 6, 22, 22);
    OK(mn_scene_free(scene));
    FAILS(mn_node_set_z(hero, 1), STALE_HANDLE, "freed");
    OK(mn_assets_free(assets));
}

TEST(a_node_keeps_what_it_is_given) {
    Studio studio = open_studio();
    mn_node node;
    OK(mn_node_add_group(studio.root, &node));
    OK(mn_node_set_name(node, "箱"));
    OK(mn_node_set_position(node, 1, 2));
    OK(mn_node_set_rotation(node, 3));
    OK(mn_node_set_scale(node, 4, 5));
    OK(mn_node_set_skew(node, 6, 7));
    OK(mn_node_set_anchor(node, 8, 9));
    OK(mn_node_set_content_size(node, 10, 11));
    OK(mn_node_set_z(node, -12));
    OK(mn_node_set_global_z(node, 13));
    OK(mn_node_set_color(node, (mn_color){1, 2, 3, 255}));
    OK(mn_node_set_opacity(node, 4));
    OK(mn_node_set_visible(node, false));
    mn_node_info info = {sizeof info};
    OK(mn_node_get_info(node, &info));
    CHECK(info.kind == MN_NODE_KIND_GROUP && info.rotation == 3 && info.z == -12 && info.global_z == 13 &&
          !info.is_visible);
    TEXT_IS(info.name, "箱");
    POINT_IS(info.position, 1, 2);
    POINT_IS(info.scale, 4, 5);
    POINT_IS(info.skew, 6, 7);
    POINT_IS(info.anchor, 8, 9);
    POINT_IS(info.content_size, 10, 11);
    COLOR_IS(info.color, 0x01020304);
    close_studio(&studio);
}

TEST(children_move_fade_and_go_with_their_parent) {
    Studio studio = open_studio();
    mn_node group, square = add_square(studio.root, (mn_color){255, 255, 255, 255}), found;
    OK(mn_node_add_group(studio.root, &group));
    OK(mn_node_move_to(square, group));
    OK(mn_node_get_parent(square, &found));
    CHECK(found.id == group.id);
    OK(mn_node_get_children(group, &found, 1, NULL));
    CHECK(found.id == square.id);
    FAILS(mn_node_move_to(group, square), INVALID_ARGUMENT, "");

    mn_matrix to_scene;
    mn_vec2 local;
    mn_rect bounds;
    bool yes;
    OK(mn_node_set_anchor(square, 0, 0));
    OK(mn_node_set_position(group, 10, 0));
    OK(mn_node_set_rotation(group, 90));
    OK(mn_node_to_scene(square, &to_scene));
    NEAR(to_scene.b, -1);
    NEAR(to_scene.tx, 10);
    OK(mn_node_to_local(square, (mn_vec2){11, -3}, &local, &yes));
    CHECK(yes);
    POINT_IS(local, 3, 1);
    OK(mn_node_get_bounds(square, &bounds));
    RECT_IS(bounds, 10, -4, 4, 4);
    OK(mn_node_contains(square, (mn_vec2){11, 1}, &yes));
    CHECK(!yes);

    OK(mn_node_set_color(group, (mn_color){0, 0, 255, 255}));
    OK(mn_node_set_opacity(group, 0));
    OK(mn_node_set_cascade_color(group, true));
    COLOR_IS(scene_pixel(studio.scene, 11, -2), BLUE);
    OK(mn_node_set_cascade_opacity(group, true));
    COLOR_IS(scene_pixel(studio.scene, 11, -2), CLEAR);
    OK(mn_node_remove(group));
    FAILS(mn_node_set_z(square, 1), STALE_HANDLE, "freed");
    close_studio(&studio);
}

TEST(a_prop_follows_a_bone_and_is_drawn_at_a_slot) {
    Studio studio = open_studio();
    mn_node node, prop;
    mn_skeleton hero;
    OK(mn_node_add_skeleton(studio.root, studio.rig, &node));
    OK(mn_node_get_skeleton(node, &hero));
    OK(mn_node_add_sprite(node, studio.yellow, &prop));
    OK(mn_node_follow_bone(prop, "head"));
    OK(mn_skeleton_play(hero, 0, "slide", false, NULL));
    OK(mn_scene_advance(studio.scene, 0.5, NULL));
    COLOR_IS(scene_pixel(studio.scene, 10, 6), YELLOW);
    OK(mn_node_draw_at_slot(prop, "body"));
    COLOR_IS(scene_pixel(studio.scene, 10, 6), GREEN);
    FAILS(mn_skeleton_free(hero), STALE_HANDLE, "node");
    close_studio(&studio);
}

TEST(a_draw_list_has_runs_with_their_state) {
    Studio studio = open_studio();
    mn_node batch, sprite, square = add_square(studio.root, (mn_color){255, 0, 0, 255});
    OK(mn_node_add_batch(studio.root, studio.yellow, &batch));
    OK(mn_node_add_sprite(batch, studio.yellow, &sprite));
    OK(mn_node_set_blend(square, (mn_blend){MN_BLEND_FACTOR_DST_COLOR, MN_BLEND_FACTOR_ZERO}));
    OK(mn_node_set_material(square, true, 42));
    OK(mn_node_set_scissor(batch, true, (mn_rect){0, 0, 2, 1}));
    OK(mn_scene_draw(studio.scene, &CENTERED));

    mn_draw_list list = {sizeof list};
    mn_list_run first = {sizeof first}, second = {sizeof second};
    OK(mn_scene_get_list(studio.scene, &list));
    OK(mn_scene_get_run(studio.scene, 0, &first));
    OK(mn_scene_get_run(studio.scene, 1, &second));
    CHECK(list.width == SIDE && list.vertex_count == 8 && list.index_count == 12 && list.run_count == 2);
    CHECK(list.to_pixels.d == -1 && list.to_pixels.ty == SIDE / 2);
    COLOR_IS(list.vertices[list.indices[0]].color, RED);
    NEAR(fabsf(list.vertices[list.indices[second.first_index]].position.x), 2);
    CHECK(first.texture == 0 && first.material == 42 && first.blend.source == MN_BLEND_FACTOR_DST_COLOR &&
          !first.has_scissor);
    CHECK(second.texture == texture_of(studio.yellow) && second.first_index == 6 && second.has_scissor);
    RECT_IS(second.scissor, 20, 19, 2, 1);

    OK(mn_node_set_position(square, 500, 0));
    for (int culls = 0; culls < 2; culls++) {
        OK(mn_scene_set_culling(studio.scene, culls));
        OK(mn_scene_draw(studio.scene, &CENTERED));
        OK(mn_scene_get_list(studio.scene, &list));
        CHECK(list.index_count == (culls ? 6u : 12u));
    }
    close_studio(&studio);
}

TEST(cameras_frame_a_part_of_the_scene) {
    mn_matrix camera;
    OK(mn_camera_fitting(40, 20, (mn_rect){0, 0, 10, 10}, &camera));
    CHECK(camera.a == 2 && camera.d == 2 && camera.tx == 10 && camera.ty == 0);
    OK(mn_camera_looking_at(40, 20, (mn_vec2){1, 2}, 3, &camera));
    CHECK(camera.a == 3 && camera.tx == 17 && camera.ty == 4);
}

TEST(the_painter_writes_either_alpha_within_its_budget) {
    Studio studio = open_studio();
    OK(mn_skeleton_dye(studio.hero, "body", (mn_color){255, 255, 255, 128}));
    COLOR_IS(skeleton_pixel(studio.hero, 0, 0), 0xff000080);

    mn_painter painter;
    mn_painter_options options = {sizeof options, .premultiplied = true, .pixel_budget = 1000};
    mn_view view = {sizeof view, 3, 3, .pixel_ratio = 2, .background = {0, 0, 255, 255}};
    mn_color pixels[SIDE * SIDE];
    OK(mn_painter_new(&options, &painter));
    OK(mn_painter_paint_skeleton(painter, studio.hero, &view, (uint8_t *)pixels, 6 * 6 * 4));
    COLOR_IS(pixels[6 * 6 - 1], 0x80007fff);
    view.background = (mn_color){0};
    OK(mn_painter_paint_skeleton(painter, studio.hero, &view, (uint8_t *)pixels, 6 * 6 * 4));
    COLOR_IS(pixels[0], 0x80000080);
    view = (mn_view){sizeof view, 4, 4, .pixel_ratio = 10};
    FAILS(mn_painter_paint_skeleton(painter, studio.hero, &view, (uint8_t *)pixels, sizeof pixels), LIMIT_EXCEEDED, "");
    OK(mn_painter_free(painter));
    close_studio(&studio);
}
