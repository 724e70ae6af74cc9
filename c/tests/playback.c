// Tracks, entries and events.

#include "studio.h"

static mn_playing playing(mn_skeleton skeleton, uint32_t track) {
    mn_playing now = {sizeof now};
    OK(mn_skeleton_get_playing(skeleton, track, &now));
    return now;
}

static mn_event next_event(mn_skeleton skeleton) {
    mn_event event = {sizeof event};
    OK(mn_skeleton_next_event(skeleton, &event));
    return event;
}

TEST(an_animation_loops_at_the_skeletons_speed) {
    Studio studio = open_studio();
    uint32_t entry;
    double speed;
    OK(mn_skeleton_play(studio.hero, 3, "slide", true, &entry));
    OK(mn_skeleton_set_speed(studio.hero, 2));
    OK(mn_skeleton_get_speed(studio.hero, &speed));
    OK(mn_skeleton_advance(studio.hero, 0.625));
    POINT_IS(bone_at(studio.hero, "head"), 5, 6);
    mn_playing now = playing(studio.hero, 3);
    CHECK(speed == 2 && now.entry == entry && now.is_looping && now.is_complete);
    TEXT_IS(now.animation, "slide");
    NEAR(now.time, 0.25);
    NEAR(now.elapsed, 1.25);

    mn_skeleton twin;
    OK(mn_skeleton_clone(studio.hero, &twin));
    OK(mn_skeleton_fast_forward(twin, 10.125));
    NEAR(bone_at(twin, "root").x, 10);
    NEAR(bone_at(studio.hero, "root").x, 5);
    OK(mn_skeleton_clear_track(twin, 3));
    CHECK(playing(twin, 3).entry == 0);
    OK(mn_skeleton_clear_tracks(studio.hero));
    CHECK(playing(studio.hero, 3).entry == 0);
    OK(mn_skeleton_free(twin));
    close_studio(&studio);
}

TEST(entry_settings_change_the_pose) {
    const struct {
        mn_entry_setting setting;
        double value, x;
    } cases[] = {
        {MN_ENTRY_SETTING_SPEED, 3, 15},   {MN_ENTRY_SETTING_TIME, 0.25, 10},    {MN_ENTRY_SETTING_WEIGHT, 0.5, 2.5},
        {MN_ENTRY_SETTING_REVERSE, 1, 15}, {MN_ENTRY_SETTING_DELAY, 0.125, 2.5},
    };
    Studio studio = open_studio();
    uint32_t entry;
    for (size_t index = 0; index < COUNT(cases); index++) {
        OK(mn_skeleton_clear_tracks(studio.hero));
        OK(mn_skeleton_play(studio.hero, 0, "slide", false, &entry));
        OK(mn_skeleton_set_entry(studio.hero, entry, cases[index].setting, cases[index].value));
        OK(mn_skeleton_advance(studio.hero, 0.25));
        NEAR(bone_at(studio.hero, "root").x, cases[index].x);
    }
    OK(mn_skeleton_set_entry_range(studio.hero, entry, 0.25, 0.75));
    OK(mn_skeleton_advance(studio.hero, 5));
    NEAR(bone_at(studio.hero, "root").x, 15);
    close_studio(&studio);
}

// Where the root is a quarter of a second after `slide`, at its end, gives way to `nod`.
static float after_crossfade(mn_skeleton hero) {
    OK(mn_skeleton_clear_tracks(hero));
    OK(mn_skeleton_play(hero, 0, "slide", false, NULL));
    OK(mn_skeleton_advance(hero, 1));
    OK(mn_skeleton_play(hero, 0, "nod", false, NULL));
    OK(mn_skeleton_advance(hero, 0.25));
    return bone_at(hero, "root").x;
}

TEST(crossfades_take_their_time) {
    Studio studio = open_studio();
    OK(mn_skeleton_set_default_fade(studio.hero, 1));
    NEAR(after_crossfade(studio.hero), 15);
    OK(mn_skeleton_set_fade(studio.hero, "slide", "nod", 0.5));
    NEAR(after_crossfade(studio.hero), 10);

    OK(mn_skeleton_play(studio.hero, 1, "slide", false, NULL));
    OK(mn_skeleton_advance(studio.hero, 1));
    OK(mn_skeleton_fade_out(studio.hero, 1, 2, NULL));
    OK(mn_skeleton_advance(studio.hero, 0.5));
    NEAR(bone_at(studio.hero, "root").x, 15);
    TEXT_IS(playing(studio.hero, 1).animation, NULL);
    close_studio(&studio);
}

TEST(events_come_in_order_with_their_entries) {
    Studio studio = open_studio();
    uint32_t slide, nod, fade;
    OK(mn_skeleton_play(studio.hero, 2, "slide", false, &slide));
    OK(mn_skeleton_queue(studio.hero, 2, "nod", false, 1.5, &nod));
    OK(mn_skeleton_queue_fade_out(studio.hero, 2, 1, 1, &fade));
    for (int step = 0; step < 8; step++) OK(mn_skeleton_advance(studio.hero, 0.25));

    CHECK(next_event(studio.hero).kind == MN_EVENT_KIND_START);
    mn_event cue = next_event(studio.hero);
    CHECK(cue.kind == MN_EVENT_KIND_CUE && cue.track == 2 && cue.entry == slide && cue.time == 0.5);
    CHECK(cue.int_value == 3 && cue.float_value == 0.5f && cue.volume == 0.75f && cue.balance == -0.25f);
    TEXT_IS(cue.animation, "slide");
    TEXT_IS(cue.name, "step");
    TEXT_IS(cue.string, "left");
    TEXT_IS(cue.audio, "step.ogg");
    const uint32_t rest[][2] = {
        {MN_EVENT_KIND_COMPLETE, slide}, {MN_EVENT_KIND_INTERRUPT, slide}, {MN_EVENT_KIND_START, nod},
        {MN_EVENT_KIND_END, slide},      {MN_EVENT_KIND_NONE, 0},
    };
    for (size_t index = 0; index < COUNT(rest); index++) {
        mn_event event = next_event(studio.hero);
        NEAR(event.kind, rest[index][0]);
        NEAR(event.entry, rest[index][1]);
    }
    FAILS(mn_skeleton_set_entry(studio.hero, slide, MN_ENTRY_SETTING_SPEED, 2), STALE_HANDLE, "ended");
    for (int step = 0; step < 4; step++) OK(mn_skeleton_advance(studio.hero, 0.25));
    CHECK(playing(studio.hero, 2).entry == fade);
    close_studio(&studio);
}

TEST(shared_poses_are_worked_out_once) {
    Studio studio = open_studio();
    mn_shared_poses poses;
    mn_skeleton twin;
    size_t count;
    OK(mn_shared_poses_new(4, &poses));
    OK(mn_skeleton_share_poses(studio.hero, poses));
    OK(mn_skeleton_play(studio.hero, 0, "slide", true, NULL));
    OK(mn_skeleton_clone(studio.hero, &twin));
    OK(mn_skeleton_advance(studio.hero, 0.26));
    OK(mn_skeleton_advance(twin, 0.3));
    NEAR(bone_at(studio.hero, "root").x, 5);
    NEAR(bone_at(twin, "root").x, 5);
    OK(mn_shared_poses_count(poses, &count));
    CHECK(count == 1);

    OK(mn_shared_poses_free(poses));
    OK(mn_skeleton_share_poses(twin, (mn_shared_poses){0}));
    OK(mn_skeleton_advance(twin, 0));
    NEAR(bone_at(twin, "root").x, 6);
    OK(mn_skeleton_free(twin));
    close_studio(&studio);
}
