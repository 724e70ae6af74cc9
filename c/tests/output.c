// Posing many skeletons into the host's buffers.

#include "studio.h"

// Cocos Creator's vertex, with a word of the host's own after it.
typedef struct {
    float x, y, z, u, v;
    mn_color color, dark;
    uint32_t own;
} HostVertex;

static const mn_vertex_layout HOST_LAYOUT = {sizeof HOST_LAYOUT, sizeof(HostVertex), 0, 8, 12, 20, 24, 32};

TEST(vertices_follow_the_hosts_layout_matrix_tint_and_base) {
    Studio studio = open_studio();
    HostVertex vertices[8];
    uint32_t indices[12];
    mn_matrix bones[4];
    memset(vertices, 0xab, sizeof vertices);
    mn_output output = output_for(studio.hero, vertices, 8, indices, 12);
    output.transform = (mn_matrix){2, 0, 0, -1, 100, 50};
    output.depth = (mn_vec2){0, 1};
    output.depth_offset = 7;
    output.tint = (mn_color){255, 128, 0, 255};
    output.index_base = 70000;
    output.bones = bones;
    output.bone_capacity = COUNT(bones);
    OK(mn_skeleton_play(studio.hero, 0, "slide", true, NULL));
    OK(mn_skeletons_update(&output, 1, &HOST_LAYOUT, 0.5));

    CHECK(output.status == MN_STATUS_OK && output.is_new && output.has_events);
    CHECK(output.vertex_count == 8 && output.index_count == 12 && output.run_count == 1);
    NEAR(bones[2].tx, 20);
    // The body's corners lie at (10, 0) plus or minus 4, and on the page from texel 1 to 9.
    for (const HostVertex *corner = vertices; corner < vertices + 4; corner++) {
        bool is_left = corner->x < 120, is_top = corner->y < 50;
        POINT_IS(*corner, is_left ? 112 : 128, is_top ? 46 : 54);
        NEAR(corner->z, is_top ? 11 : 3);
        NEAR(corner->u * 32, is_left ? 1 : 9);
        NEAR(corner->v * 16, is_top ? 1 : 9);
        COLOR_IS(corner->color, 0xff8000ff);
        CHECK(corner->own == 0xabababab);
    }
    for (size_t index = 0; index < 12; index++) CHECK((indices[index] - 70000) / 4 == index / 6);

    mn_run run = {sizeof run};
    OK(mn_skeleton_get_run(studio.hero, 0, &run));
    CHECK(run.first_index == 0 && run.index_count == 12 && run.first_vertex == 0 && run.vertex_count == 8);
    CHECK(run.blend.source == MN_BLEND_FACTOR_ONE && run.blend.destination == MN_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA);
    mn_slot_range ranges[5];
    OK(mn_skeleton_get_slot_ranges(studio.hero, ranges, COUNT(ranges), NULL));
    CHECK(ranges[1].slot == 1 && ranges[1].first_index == 6 && ranges[1].index_count == 6 &&
          ranges[1].first_vertex == 4);
    CHECK(ranges[2].slot == 2 && ranges[2].index_count == 0);
    close_studio(&studio);
}

TEST(a_warm_frame_writes_only_what_changed) {
    Studio studio = open_studio();
    mn_vertex vertices[8];
    uint16_t indices[12];
    mn_output output = output_for(studio.hero, vertices, 8, indices, 12);
    OK(mn_skeleton_play(studio.hero, 0, "slide", true, NULL));
    OK(mn_skeletons_update(&output, 1, &PLAIN_LAYOUT, 0));
    const mn_vertex first = vertices[0];
    const uint64_t stamp = output.stamp;
    indices[0] = 999;
    OK(mn_skeletons_update(&output, 1, &PLAIN_LAYOUT, 0.25));
    CHECK(!output.is_new && output.stamp == stamp && indices[0] == 999);
    NEAR(vertices[0].position.x, first.position.x + 5);

    memset(vertices, 0, sizeof vertices);
    output.stamp = 0;
    OK(mn_skeletons_write(&output, 1, &PLAIN_LAYOUT));
    CHECK(output.is_new && indices[0] < 4 && vertices[0].uv.x == first.uv.x);
    OK(mn_skeleton_hide(studio.hero, "head"));
    OK(mn_skeletons_write(&output, 1, &PLAIN_LAYOUT));
    CHECK(output.is_new && output.stamp != stamp && output.index_count == 6);
    close_studio(&studio);
}

TEST(each_of_a_crowd_gets_its_own_pose_and_status) {
    // More than one group of lanes, and not a whole number of them.
    enum { CROWD = 37, PAUSED = 3, HIDDEN = 4, FREED = 33 };
    Studio studio = open_studio();
    mn_skeleton crowd[CROWD];
    mn_output outputs[CROWD];
    mn_vertex vertices[CROWD][8] = {0};
    for (int index = 0; index < CROWD; index++) {
        uint32_t entry;
        OK(mn_skeleton_new(studio.rig, &crowd[index]));
        OK(mn_skeleton_play(crowd[index], 0, "slide", false, &entry));
        OK(mn_skeleton_set_entry(crowd[index], entry, MN_ENTRY_SETTING_TIME, index / 100.0));
        outputs[index] = output_for(crowd[index], vertices[index], 8, NULL, 0);
    }
    OK(mn_skeletons_advance(crowd, CROWD, 0.25));
    outputs[PAUSED].is_paused = outputs[HIDDEN].is_hidden = true;
    OK(mn_skeleton_free(crowd[FREED]));
    FAILS(mn_skeletons_update(outputs, CROWD, &PLAIN_LAYOUT, 0.25), STALE_HANDLE, "freed");

    for (int index = 0; index < CROWD; index++) {
        CHECK(outputs[index].status == (index == FREED ? MN_STATUS_STALE_HANDLE : MN_STATUS_OK));
        if (index == FREED) continue;
        const double x = index / 5.0 + (index == PAUSED ? 5 : 10);
        NEAR(bone_at(crowd[index], "root").x, x);
        NEAR((vertices[index][0].position.x + vertices[index][2].position.x) / 2, index == HIDDEN ? 0 : x);
        OK(mn_skeleton_free(crowd[index]));
    }
    close_studio(&studio);
}
