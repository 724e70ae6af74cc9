// Seeded sequences of random calls. None may crash or report a fault of Marionet's own, each with a spoilt argument
// must fail, and no texture may be left at the end.
//
// SESSIONS and FIRST_SEED in the environment choose the sequences, and TRACE prints each call.

#include <stdio.h>

#include "random_arguments.h"

#define A \
    (mn_assets) { handle(ASSETS) }
#define F \
    (mn_frame) { handle(FRAME) }
#define N \
    (mn_node) { handle(NODE) }
#define R \
    (mn_rig) { handle(RIG) }
#define S \
    (mn_skeleton) { handle(SKELETON) }
#define SC \
    (mn_scene) { handle(SCENE) }
#define SP \
    (mn_node) { handle(SPRITE) }

#define ANIMATION text("slide nod 怒り sweep")
#define ATTACHMENTS "body head angry"
#define BONE text("root head arm target tail")
#define FRAME_NAME text("yellow blue red")
#define MASK "{\"name\":\"mask\",\"swap\":[{\"slot\":\"body\",\"picture\":\"sheet.plist#blue\"}]}"
#define PATH text("hero.png sheet.png sheet.plist hero.atlas")
#define SKIN text("default cold winter")
#define SLOT text("body body head hand box muzzle")

#define OUT(type) (flag() ? room(sizeof(type)) : NULL)
#define BUFFER(type, capacity) room(sizeof(type) * (capacity)), capacity, OUT(size_t)
#define INFO(type) sized(sizeof(type), NULL)
#define WITH(type, ...) sized(sizeof(type), &(type){0, __VA_ARGS__})
#define OFFSET (flag() ? -1 : (int32_t)below(26))
#define SWAP_OPTIONS                                                                                                 \
    (flag() ? WITH(mn_swap_options, code(4), optional_text(ATTACHMENTS), point(), point(), number())                 \
            : WITH(mn_swap_options, code(4), .bone = optional_text("root arm"), .after = optional_text("head body"), \
                   MN_PIVOT_KIND_POINT, point(), point(), flag(), flag()))
#define TRIANGLE ((mn_vec2[]){point(), point(), point()})
#define VIEW(lines) WITH(mn_view, below(12), below(12), number(), color(), random_matrix(), true, lines, lines)

enum { CALLS_IN_A_SESSION = 500, ENOUGH_SESSIONS = 100 };

static struct {
    const char *name;
    unsigned worked;
} tally[256];
static uint32_t call_count;
static uint8_t *png;
static size_t png_length;

static mn_matrix random_matrix(void) { return (mn_matrix){number(), number(), number(), number(), number(), number()}; }

static mn_output *random_output(void) {
    const uint32_t vertices = below(40), indices = below(60), bones = below(8);
    mn_output output = output_for(S, room(vertices * sizeof(mn_vertex)), vertices, room(2 * indices), indices);
    output.transform = random_matrix();
    output.index_base = below(4) ? 0 : UINT32_MAX >> below(32);
    output.bones = flag() ? room(bones * sizeof(mn_matrix)) : NULL;
    output.bone_capacity = bones;
    output.is_paused = flag();
    return sized(sizeof output, &output);
}

#define CALL(function, ...)             \
    tally[call_count].name = #function; \
    if (call_count++ == which) return function(__VA_ARGS__)

// Makes the call of this number, and with a number that none has counts them all.
static mn_status make_call(uint32_t which) {
    const uint32_t few = below(8);
    call_count = 0;
    CALL(mn_error_get_info, INFO(mn_error_info));
    CALL(mn_color_parse, text("#fff #12345678 white #12"), OUT(mn_color));
    CALL(mn_blend_parse, text("straight additive screen"), OUT(mn_blend));
    CALL(mn_frame_from_host_texture, text("host"), below(3), below(40), below(40), code(3), made(FRAME));
    CALL(mn_frame_from_pixels, text("pixels"), 2 * below(2), 2, room(16), 16, made(FRAME));
    CALL(mn_frame_from_region, F, WITH(mn_region, area(), code(4), point(), point(), point(), true), made(FRAME));
    CALL(mn_frame_get_info, F, INFO(mn_frame_info));
    CALL(mn_frame_free, (mn_frame){doomed(FRAME)});
    CALL(mn_texture_get_info, texture(), INFO(mn_texture_info));
    CALL(mn_texture_read_pixels, texture(), code(2), BUFFER(uint8_t, 256 * few));
    CALL(mn_texture_set_filter, texture(), code(2));
    CALL(mn_texture_set_mipmaps, texture(), flag());
    CALL(mn_texture_bind, texture(), below(9), code(3));
    CALL(mn_tracker_new, made(TRACKER));
    CALL(mn_tracker_next, (mn_tracker){handle(TRACKER)}, INFO(mn_texture_event));
    CALL(mn_tracker_free, (mn_tracker){doomed(TRACKER)});
    CALL(mn_assets_new,
         WITH(mn_asset_options, .folder = optional_text("."), .cache_bytes = below(2),
              .limits = WITH(mn_limits, .memory_bytes = 1u << below(28))),
         made(ASSETS));
    CALL(mn_assets_clone, A, made(ASSETS));
    CALL(mn_assets_free, (mn_assets){doomed(ASSETS)});
    CALL(mn_assets_add_file, A, text("added.png sheet.png"), png, below(4) ? png_length : below(60));
    CALL(mn_assets_remove_file, A, PATH, OUT(bool));
    CALL(mn_assets_add_texture, A, PATH, F);
    CALL(mn_assets_remove_texture, A, PATH, OUT(bool));
    CALL(mn_assets_reload_texture, A, PATH);
    CALL(mn_assets_identify, A, PATH, OUT(const char *));
    CALL(mn_assets_load_atlas, A, PATH);
    CALL(mn_assets_remove_atlas, A, PATH, OUT(size_t));
    CALL(mn_assets_picture, A, text("yellow sheet.plist#blue hero.atlas#red panel.9.png added.png"), made(FRAME));
    CALL(mn_assets_decode_picture, A, PATH, png, below(4) ? png_length : below(60), made(FRAME));
    CALL(mn_assets_frame, A, FRAME_NAME, made(FRAME));
    CALL(mn_assets_has_frame, A, FRAME_NAME, OUT(bool));
    CALL(mn_assets_frame_names, A, OUT(mn_text_list));
    CALL(mn_assets_add_frame, A, FRAME_NAME, F);
    CALL(mn_assets_remove_frame, A, FRAME_NAME, OUT(bool));
    CALL(mn_assets_remove_unused, A);
    CALL(mn_assets_report, A, INFO(mn_asset_report));
    CALL(mn_assets_take_warnings, A, OUT(mn_text_list));
    CALL(mn_assets_load_flip_books, A, text("blink.plist sheet.plist"), OUT(mn_text_list));
    CALL(mn_assets_flip_book, A, text("blink"), made(FLIP_BOOK));
    CALL(mn_assets_flip_book_names, A, OUT(mn_text_list));
    CALL(mn_rig_load, A, text("hero.json tail.json hero.png"),
         WITH(mn_rig_options, code(3), optional_text("hero.atlas"), flag(), flag()), made(RIG));
    CALL(mn_rig_free, (mn_rig){doomed(RIG)});
    CALL(mn_rig_get_info, R, INFO(mn_rig_info));
    CALL(mn_rig_get_names, R, code(8), OUT(mn_text_list));
    CALL(mn_rig_get_pages, R, BUFFER(uint64_t, few));
    CALL(mn_rig_find_bone, R, BONE, OUT(uint32_t));
    CALL(mn_rig_find_slot, R, SLOT, OUT(uint32_t));
    CALL(mn_rig_find_animation, R, ANIMATION, OUT(uint32_t));
    CALL(mn_rig_get_bone, R, code(5), INFO(mn_bone_info));
    CALL(mn_rig_get_slot, R, code(6), INFO(mn_slot_info));
    CALL(mn_rig_get_animation, R, code(4), INFO(mn_animation_info));
    CALL(mn_rig_get_constraint, R, code(3), INFO(mn_constraint_info));
    CALL(mn_shared_poses_new, number(), made(POSES));
    CALL(mn_shared_poses_count, (mn_shared_poses){handle(POSES)}, OUT(size_t));
    CALL(mn_shared_poses_free, (mn_shared_poses){doomed(POSES)});
    CALL(mn_skeleton_new, R, made(SKELETON));
    CALL(mn_skeleton_clone, S, made(SKELETON));
    CALL(mn_skeleton_free, (mn_skeleton){doomed(SKELETON)});
    CALL(mn_skeleton_get_rig, S, made(RIG));
    CALL(mn_skeleton_advance, S, step());
    CALL(mn_skeleton_fast_forward, S, step());
    CALL(mn_skeleton_share_poses, S, (mn_shared_poses){handle(POSES)});
    CALL(mn_skeleton_play, S, code(3), ANIMATION, flag(), OUT(uint32_t));
    CALL(mn_skeleton_queue, S, code(3), ANIMATION, flag(), number(), OUT(uint32_t));
    CALL(mn_skeleton_fade_out, S, code(3), number(), OUT(uint32_t));
    CALL(mn_skeleton_queue_fade_out, S, code(3), number(), number(), OUT(uint32_t));
    CALL(mn_skeleton_set_entry, S, code(4), code(16), number());
    CALL(mn_skeleton_set_entry_range, S, code(4), number(), number());
    CALL(mn_skeleton_clear_track, S, code(3));
    CALL(mn_skeleton_clear_tracks, S);
    CALL(mn_skeleton_get_playing, S, code(3), INFO(mn_playing));
    CALL(mn_skeleton_set_default_fade, S, number());
    CALL(mn_skeleton_set_fade, S, ANIMATION, ANIMATION, number());
    CALL(mn_skeleton_set_speed, S, number());
    CALL(mn_skeleton_get_speed, S, OUT(double));
    CALL(mn_skeleton_next_event, S, INFO(mn_event));
    CALL(mn_skeleton_set_skins, S, (const char *[]){SKIN, SKIN}, 2, flag());
    CALL(mn_skeleton_get_skins, S, OUT(mn_text_list));
    CALL(mn_skeleton_reset_pose, S, flag(), flag());
    CALL(mn_skeleton_set_attachment, S, SLOT, optional_text(ATTACHMENTS));
    CALL(mn_skeleton_set_slot_color, S, SLOT, color());
    CALL(mn_skeleton_get_slot, S, SLOT, INFO(mn_slot_state));
    CALL(mn_skeleton_get_polygon, S, SLOT, BUFFER(mn_vec2, few));
    CALL(mn_skeleton_get_draw_order, S, OUT(mn_text_list));
    CALL(mn_skeleton_get_bone, S, BONE, INFO(mn_bone_pose));
    CALL(mn_skeleton_set_bone, S, BONE, WITH(mn_bone_pose, point(), number(), point(), point()));
    CALL(mn_skeleton_get_bone_world, S, BONE, OUT(mn_matrix));
    CALL(mn_skeleton_get_bone_worlds, S, BUFFER(mn_matrix, few));
    CALL(mn_skeleton_pin_bone, S, BONE, point());
    CALL(mn_skeleton_unpin_bone, S, BONE);
    CALL(mn_skeleton_set_constraint_mix, S, text("aim sway dial"), number());
    CALL(mn_skeleton_set_slider_time, S, text("dial sway"), number());
    CALL(mn_skeleton_set_physics, S, code(3));
    CALL(mn_skeleton_set_wind, S, point());
    CALL(mn_skeleton_set_gravity, S, point());
    CALL(mn_skeleton_push_physics, S, point());
    CALL(mn_skeleton_turn_physics, S, point(), number());
    CALL(mn_skeleton_reset_physics, S);
    CALL(mn_skeleton_get_bounds, S, OUT(mn_rect), OUT(bool));
    CALL(mn_skeleton_hit_box, S, point(), OUT(const char *));
    CALL(mn_skeleton_hit_box_along, S, point(), point(), OUT(const char *));
    CALL(mn_skeleton_hit_picture, S, point(), OUT(const char *));
    CALL(mn_skeleton_swap, S, SLOT, F, SWAP_OPTIONS);
    CALL(mn_skeleton_unswap, S, SLOT, optional_text(ATTACHMENTS));
    CALL(mn_skeleton_overlay, S, SLOT, F, SWAP_OPTIONS);
    CALL(mn_skeleton_remove_overlays, S, SLOT);
    CALL(mn_skeleton_can_swap, S, SLOT, OUT(bool));
    CALL(mn_skeleton_get_dress_warnings, S, OUT(mn_text_list));
    CALL(mn_skeleton_count_worn_pictures, S, SLOT, OUT(uint32_t));
    CALL(mn_skeleton_get_worn_picture, S, SLOT, below(2), INFO(mn_worn_picture), INFO(mn_swap_options));
    CALL(mn_skeleton_adjust_picture, S, SLOT, below(2), code(4), point());
    CALL(mn_skeleton_place_picture, S, SLOT, below(2), SWAP_OPTIONS);
    CALL(mn_skeleton_remove_picture, S, SLOT, below(2));
    CALL(mn_skeleton_dye, S, SLOT, color());
    CALL(mn_skeleton_undye, S, SLOT);
    CALL(mn_skeleton_hide, S, SLOT);
    CALL(mn_skeleton_unhide, S, SLOT);
    CALL(mn_skeleton_undress, S);
    CALL(mn_skeleton_wear, S, A, text("{\"items\":[" MASK "]} {\"items\":[]} {\"items\":"));
    CALL(mn_skeleton_wear_file, S, A, text("sunny.outfit.json hero.json"));
    CALL(mn_skeleton_put_on, S, A, text(MASK " {\"name\":\"coat\",\"skins\":[\"cold\"]}"));
    CALL(mn_skeleton_take_off, S, text("mask coat"));
    CALL(mn_skeleton_get_outfit, S, OUT(const char *));
    CALL(mn_skeleton_borrow_attachment, S, SLOT, R, text(ATTACHMENTS),
         WITH(mn_loan_options, .skin = optional_text("cold default")));
    CALL(mn_skeleton_borrow_slots, S, R, text("{\"slots\":[\"head\",\"body\"]} {\"slots\":[]}"));
    CALL(mn_skeleton_borrow_skin, S, R, SKIN, optional_text("winter"));
    CALL(mn_skeleton_bake, S, 8 * few);
    CALL(mn_skeletons_advance, (mn_skeleton[]){S, S}, 2, step());
    CALL(mn_skeletons_write, random_output(), 1, &PLAIN_LAYOUT);
    CALL(mn_skeletons_update, random_output(), 1,
         WITH(mn_vertex_layout, sizeof(mn_vertex), OFFSET, OFFSET, OFFSET, OFFSET, OFFSET, 16), step());
    CALL(mn_skeleton_measure, S, OUT(uint32_t), OUT(uint32_t), OUT(uint32_t));
    CALL(mn_skeleton_get_run, S, code(3), INFO(mn_run));
    CALL(mn_skeleton_get_slot_ranges, S, BUFFER(mn_slot_range, few));
    CALL(mn_scene_new, made(SCENE));
    CALL(mn_scene_load, A, text("stage.scene.json hero.json"), INFO(mn_scene_file), made(SCENE));
    CALL(mn_scene_free, (mn_scene){doomed(SCENE)});
    CALL(mn_scene_get_info, SC, INFO(mn_scene_info));
    CALL(mn_scene_root, SC, made(NODE));
    CALL(mn_scene_find, SC, text("hero sun"), made(NODE));
    CALL(mn_scene_pick, SC, point(), made(NODE));
    CALL(mn_scene_get_bounds, SC, OUT(mn_rect), OUT(bool));
    CALL(mn_scene_set_content_scale, SC, number());
    CALL(mn_scene_set_culling, SC, flag());
    CALL(mn_scene_advance, SC, step(), OUT(uint32_t));
    CALL(mn_scene_fast_forward, SC, step(), OUT(uint32_t));
    CALL(mn_scene_get_frame_event, SC, code(2), INFO(mn_frame_event));
    CALL(mn_scene_draw, SC, VIEW(flag()));
    CALL(mn_scene_get_list, SC, INFO(mn_draw_list));
    CALL(mn_scene_get_run, SC, code(3), INFO(mn_list_run));
    CALL(mn_node_add_group, N, made(NODE));
    CALL(mn_node_add_batch, N, F, made(NODE));
    CALL(mn_node_add_skeleton, N, R, made(NODE));
    CALL(mn_node_add_sprite, N, F, made(SPRITE));
    CALL(mn_node_add_polygon, N, F, WITH(mn_trace_options, number(), number(), few), made(SPRITE));
    CALL(mn_node_add_nine_patch, N, F, made(SPRITE));
    CALL(mn_node_add_solid, N, number(), number(), made(SPRITE));
    CALL(mn_node_get_skeleton, N, made(SKELETON));
    CALL(mn_node_remove, (mn_node){doomed(flag() ? NODE : SPRITE)});
    CALL(mn_node_move_to, N, N);
    CALL(mn_node_get_parent, N, made(NODE));
    CALL(mn_node_get_children, N, BUFFER(mn_node, few));
    CALL(mn_node_get_info, N, INFO(mn_node_info));
    CALL(mn_node_set_name, N, text("hero sun"));
    CALL(mn_node_set_position, N, number(), number());
    CALL(mn_node_set_rotation, N, number());
    CALL(mn_node_set_scale, N, number(), number());
    CALL(mn_node_set_skew, N, number(), number());
    CALL(mn_node_set_anchor, N, number(), number());
    CALL(mn_node_set_content_size, N, number(), number());
    CALL(mn_node_set_z, N, (int32_t)below(UINT32_MAX));
    CALL(mn_node_set_global_z, N, number());
    CALL(mn_node_set_visible, N, flag());
    CALL(mn_node_set_color, N, color());
    CALL(mn_node_set_opacity, N, color().a);
    CALL(mn_node_set_cascade_color, N, flag());
    CALL(mn_node_set_cascade_opacity, N, flag());
    CALL(mn_node_set_scissor, N, flag(), area());
    CALL(mn_node_set_material, N, flag(), few);
    CALL(mn_node_set_blend, N, (mn_blend){code(11), code(11)});
    CALL(mn_node_follow_bone, N, optional_text("head tail"));
    CALL(mn_node_draw_at_slot, N, optional_text("head body"));
    CALL(mn_node_to_scene, N, OUT(mn_matrix));
    CALL(mn_node_to_local, N, point(), OUT(mn_vec2), OUT(bool));
    CALL(mn_node_get_bounds, N, OUT(mn_rect));
    CALL(mn_node_contains, N, point(), OUT(bool));
    CALL(mn_sprite_get_frame, SP, made(FRAME));
    CALL(mn_sprite_set_frame, SP, F);
    CALL(mn_sprite_set_flag, SP, code(5), flag());
    CALL(mn_sprite_set_center_rect, SP, area());
    CALL(mn_sprite_set_insets, SP, number(), number(), number(), number());
    CALL(mn_sprite_set_mesh, SP, TRIANGLE, 3, TRIANGLE, 3, (uint32_t[]){0, code(3), 2}, 3);
    CALL(mn_sprite_play, SP, (mn_flip_book){handle(FLIP_BOOK)},
         WITH(mn_flip_book_options, (int32_t)few - 2, flag(), flag(), flag()));
    CALL(mn_sprite_stop, SP);
    CALL(mn_flip_book_new, (mn_frame[]){F, F}, 2, number(), made(FLIP_BOOK));
    CALL(mn_flip_book_free, (mn_flip_book){doomed(FLIP_BOOK)});
    CALL(mn_camera_fitting, few, few, area(), OUT(mn_matrix));
    CALL(mn_camera_looking_at, few, few, point(), number(), OUT(mn_matrix));
    CALL(mn_painter_new, WITH(mn_painter_options, flag(), 100 * few), made(PAINTER));
    CALL(mn_painter_free, (mn_painter){doomed(PAINTER)});
    CALL(mn_painter_paint_scene, (mn_painter){handle(PAINTER)}, SC, room(256 * few), 256 * few);
    CALL(mn_painter_paint_skeleton, (mn_painter){handle(PAINTER)}, S, VIEW(false), room(256 * few), 256 * few);
    return MN_STATUS_OK;
}

static unsigned setting(const char *name, unsigned otherwise) {
    const char *value = getenv(name);
    return value ? (unsigned)strtoul(value, NULL, 10) : otherwise;
}

static void run_session(unsigned seed, uint32_t kinds_of_call) {
    start_session(seed);
    for (int turn = 0; turn < CALLS_IN_A_SESSION; turn++) {
        const uint32_t which = below(kinds_of_call);
        if (setting("TRACE", 0)) fprintf(stderr, "seed %u, call %d: %s\n", seed, turn, tally[which].name);
        start_call();
        const mn_status status = make_call(which);
        const char *message = status == MN_STATUS_OK ? "worked with a spoilt argument" : mn_error_message();
        const bool was_spoilt = end_call(status);
        if (status == MN_STATUS_OK ? was_spoilt : status >= MN_STATUS_INTERNAL || !message[0]) {
            fail(HERE, "seed %u, call %d: %s: %s", seed, turn, tally[which].name, message);
        }
        tally[which].worked += status == MN_STATUS_OK;
    }
    end_session();

    mn_tracker tracker;
    mn_texture_event left = {sizeof left};
    OK(mn_tracker_new(&tracker));
    OK(mn_tracker_next(tracker, &left));
    if (left.kind != MN_TEXTURE_CHANGE_KIND_NONE) fail(HERE, "seed %u left a texture alive", seed);
    OK(mn_tracker_free(tracker));
}

TEST(random_calls_never_crash_and_spoilt_ones_fail) {
    const unsigned sessions = setting("SESSIONS", ENOUGH_SESSIONS), first = setting("FIRST_SEED", 1);
    png = read_file("panel.9.png", &png_length);
    make_call(UINT32_MAX);
    const uint32_t kinds_of_call = call_count;
    for (unsigned seed = first; seed < first + sessions; seed++) run_session(seed, kinds_of_call);
    free(png);
    // A call that only ever failed would have proved nothing.
    for (uint32_t which = 0; which < kinds_of_call && sessions >= ENOUGH_SESSIONS; which++) {
        if (tally[which].worked == 0) fail(HERE, "%s never worked", tally[which].name);
    }
}
