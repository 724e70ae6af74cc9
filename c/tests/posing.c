// Skins, slots, bones, constraints, physics and hit tests.

#include "studio.h"

static mn_slot_state slot_of(mn_skeleton skeleton, const char *slot) {
    mn_slot_state state = {sizeof state};
    OK(mn_skeleton_get_slot(skeleton, slot, &state));
    return state;
}

TEST(a_skin_changes_pictures_and_may_keep_slots) {
    Studio studio = open_studio();
    const char *const cold[] = {"cold"};
    mn_text_list skins;
    OK(mn_skeleton_set_attachment(studio.hero, "head", "angry"));
    OK(mn_skeleton_set_skins(studio.hero, cold, 1, true));
    OK(mn_skeleton_get_skins(studio.hero, &skins));
    LIST_IS(skins, "cold");
    COLOR_IS(skeleton_pixel(studio.hero, 0, 0), BLUE);
    TEXT_IS(slot_of(studio.hero, "head").attachment, "angry");
    OK(mn_skeleton_set_skins(studio.hero, NULL, 0, false));
    COLOR_IS(skeleton_pixel(studio.hero, 0, 0), RED);
    TEXT_IS(slot_of(studio.hero, "head").attachment, "head");
    close_studio(&studio);
}

TEST(slots_tell_what_they_show) {
    Studio studio = open_studio();
    OK(mn_skeleton_set_slot_color(studio.hero, "head", (mn_color){1, 2, 3, 4}));
    mn_slot_state head = slot_of(studio.hero, "head"), muzzle = slot_of(studio.hero, "muzzle");
    CHECK(head.has_bounds && !head.has_point && muzzle.has_point && !muzzle.has_bounds);
    COLOR_IS(head.color, 0x01020304);
    RECT_IS(head.bounds, -2, 4, 4, 4);
    POINT_IS(muzzle.point, 15, 0);
    NEAR(muzzle.point_rotation, 30);

    mn_text_list order;
    OK(mn_skeleton_play(studio.hero, 0, "怒り", false, NULL));
    OK(mn_skeleton_advance(studio.hero, 0.5));
    OK(mn_skeleton_get_draw_order(studio.hero, &order));
    LIST_IS(order, "head body hand box muzzle");
    OK(mn_skeleton_reset_pose(studio.hero, false, true));
    OK(mn_skeleton_get_draw_order(studio.hero, &order));
    LIST_IS(order, "body head hand box muzzle");
    close_studio(&studio);
}

TEST(bones_are_read_and_set) {
    Studio studio = open_studio();
    mn_bone_pose pose = {sizeof pose};
    OK(mn_skeleton_get_bone(studio.hero, "head", &pose));
    POINT_IS(pose.position, 0, 6);
    POINT_IS(pose.scale, 1, 1);
    pose.rotation = 90;
    pose.scale.x = 2;
    OK(mn_skeleton_set_bone(studio.hero, "head", &pose));
    mn_matrix worlds[4];
    size_t count;
    OK(mn_skeleton_get_bone_worlds(studio.hero, worlds, COUNT(worlds), &count));
    CHECK(count == 4);
    NEAR(worlds[1].a, 0);
    NEAR(worlds[1].b, 2);
    NEAR(worlds[1].c, -1);
    NEAR(worlds[1].ty, 6);
    OK(mn_skeleton_reset_pose(studio.hero, true, false));
    OK(mn_skeleton_get_bone_world(studio.hero, "head", worlds));
    NEAR(worlds[0].a, 1);
    close_studio(&studio);
}

TEST(an_arm_aims_at_its_pinned_target) {
    Studio studio = open_studio();
    OK(mn_skeleton_pin_bone(studio.hero, "target", (mn_vec2){10, 50}));
    OK(mn_skeleton_advance(studio.hero, 0));
    POINT_IS(slot_of(studio.hero, "muzzle").point, 10, 5);
    OK(mn_skeleton_set_constraint_mix(studio.hero, "aim", 0.5f));
    OK(mn_skeleton_advance(studio.hero, 0));
    NEAR(slot_of(studio.hero, "muzzle").point_rotation, 45 + 30);
    OK(mn_skeleton_unpin_bone(studio.hero, "target"));
    OK(mn_skeleton_reset_pose(studio.hero, true, true));
    OK(mn_skeleton_advance(studio.hero, 0));
    POINT_IS(bone_at(studio.hero, "target"), 20, 0);
    close_studio(&studio);
}

TEST(hit_tests_name_the_slot) {
    Studio studio = open_studio();
    const char *slot;
    OK(mn_skeleton_hit_box(studio.hero, (mn_vec2){0, 3}, &slot));
    TEXT_IS(slot, "box");
    OK(mn_skeleton_hit_box(studio.hero, (mn_vec2){3, 3}, &slot));
    TEXT_IS(slot, NULL);
    OK(mn_skeleton_hit_picture(studio.hero, (mn_vec2){3, 2}, &slot));
    TEXT_IS(slot, "body");
    OK(mn_skeleton_hit_box_along(studio.hero, (mn_vec2){-9, 0}, (mn_vec2){9, 0}, &slot));
    TEXT_IS(slot, "box");

    mn_vec2 corners[3];
    mn_rect bounds;
    bool shows_any;
    OK(mn_skeleton_get_polygon(studio.hero, "box", corners, COUNT(corners), NULL));
    POINT_IS(corners[1], 4, -4);
    OK(mn_skeleton_get_bounds(studio.hero, &bounds, &shows_any));
    CHECK(shows_any);
    RECT_IS(bounds, -4, -4, 8, 12);
    close_studio(&studio);
}

static mn_vec2 tail_after(mn_skeleton skeleton, double seconds) {
    OK(mn_skeleton_advance(skeleton, seconds));
    return bone_at(skeleton, "tail");
}

TEST(physics_feels_pushes_and_weather_and_a_slider_its_time) {
    mn_assets assets = open_folder();
    mn_skeleton beast =
        new_skeleton(assets, "tail.json", &(mn_rig_options){sizeof(mn_rig_options), .atlas = "hero.atlas"});
    OK(mn_skeleton_set_wind(beast, (mn_vec2){0, 0}));
    OK(mn_skeleton_set_gravity(beast, (mn_vec2){0, 0}));
    tail_after(beast, 0.1);
    POINT_IS(tail_after(beast, 0.1), 0, 0);

    OK(mn_skeleton_push_physics(beast, (mn_vec2){5, 0}));
    CHECK(tail_after(beast, 0.02).x < -4);
    OK(mn_skeleton_reset_physics(beast));
    POINT_IS(tail_after(beast, 0.02), 0, 0);
    // A quarter turn about a point to its left carries it up, so it trails below.
    OK(mn_skeleton_turn_physics(beast, (mn_vec2){-5, 0}, 90));
    CHECK(tail_after(beast, 0.02).y < -4);

    OK(mn_skeleton_reset_physics(beast));
    OK(mn_skeleton_set_wind(beast, (mn_vec2){1, 0}));
    tail_after(beast, 0.02);
    CHECK(tail_after(beast, 0.2).x > 0.1f);
    OK(mn_skeleton_set_physics(beast, MN_PHYSICS_MODE_OFF));
    POINT_IS(tail_after(beast, 0.2), 0, 0);

    OK(mn_skeleton_set_slider_time(beast, "dial", 0.25f));
    OK(mn_skeleton_advance(beast, 0));
    NEAR(bone_at(beast, "needle").x, 2);
    OK(mn_skeleton_free(beast));
    OK(mn_assets_free(assets));
}
