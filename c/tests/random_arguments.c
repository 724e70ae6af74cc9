#include "random_arguments.h"

#include <stdio.h>

enum { POOL = 4 };

static uint64_t state;
// The first of each kind is never freed before the session ends.
static uint32_t pools[KINDS][POOL];
static uint32_t freed;

static struct {
    // The argument that brings this to 0 is spoilt.
    int countdown;
    bool is_spoilt;
    void *memory[16];
    size_t memory_count;
    uint32_t *made, *doomed;
    Kind made_kind;
} call;

uint32_t below(uint32_t bound) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((state >> 32) * bound >> 32);
}

static bool spoil(void) {
    if (--call.countdown != 0) return false;
    call.is_spoilt = true;
    return true;
}

static void discard(Kind kind, uint32_t id) {
    switch (kind) {
        case ASSETS: mn_assets_free((mn_assets){id}); break;
        case RIG: mn_rig_free((mn_rig){id}); break;
        case SKELETON: mn_skeleton_free((mn_skeleton){id}); break;
        case FRAME: mn_frame_free((mn_frame){id}); break;
        case TRACKER: mn_tracker_free((mn_tracker){id}); break;
        case POSES: mn_shared_poses_free((mn_shared_poses){id}); break;
        case SCENE: mn_scene_free((mn_scene){id}); break;
        case FLIP_BOOK: mn_flip_book_free((mn_flip_book){id}); break;
        case PAINTER: mn_painter_free((mn_painter){id}); break;
        default: break;  // Nodes go with their scene.
    }
}

void start_session(uint64_t seed) {
    state = seed;
    Studio studio = open_studio();
    mn_tracker tracker;
    mn_shared_poses poses;
    mn_node hero, sprite;
    mn_flip_book blink;
    mn_painter painter;
    mn_rig tail;
    mn_skeleton beast;
    OK(mn_tracker_new(&tracker));
    freed = tracker.id;
    OK(mn_tracker_free(tracker));
    OK(mn_tracker_new(&tracker));
    OK(mn_shared_poses_new(30, &poses));
    OK(mn_painter_new(NULL, &painter));
    OK(mn_node_add_skeleton(studio.root, studio.rig, &hero));
    OK(mn_node_add_sprite(hero, studio.yellow, &sprite));
    OK(mn_assets_load_flip_books(studio.assets, "blink.plist", NULL));
    OK(mn_assets_flip_book(studio.assets, "blink", &blink));
    OK(mn_sprite_play(sprite, blink, NULL));
    OK(mn_skeleton_play(studio.hero, 0, "slide", true, NULL));
    OK(mn_rig_load(studio.assets, "tail.json", &(mn_rig_options){sizeof(mn_rig_options), .atlas = "hero.atlas"},
                   &tail));
    OK(mn_skeleton_new(tail, &beast));
    const uint32_t first[KINDS][POOL] = {
        [ASSETS] = {studio.assets.id}, [RIG] = {studio.rig.id, tail.id},   [SKELETON] = {studio.hero.id, beast.id},
        [FRAME] = {studio.yellow.id},  [TRACKER] = {tracker.id},           [POSES] = {poses.id},
        [SCENE] = {studio.scene.id},   [NODE] = {studio.root.id, hero.id}, [SPRITE] = {sprite.id},
        [FLIP_BOOK] = {blink.id},      [PAINTER] = {painter.id},
    };
    memcpy(pools, first, sizeof pools);
}

void end_session(void) {
    for (Kind kind = 0; kind < KINDS; kind++) {
        for (int place = 0; place < POOL; place++) discard(kind, pools[kind][place]);
    }
}

void start_call(void) {
    memset(&call, 0, sizeof call);
    call.countdown = below(4) == 0 ? 1 + (int)below(4) : 0;
}

bool end_call(mn_status status) {
    if (call.made && status != MN_STATUS_OK) CHECK(*call.made == 0);
    if (call.made && status == MN_STATUS_OK) {
        uint32_t *place = &pools[call.made_kind][1 + below(POOL - 1)];
        if (*place != *call.made) discard(call.made_kind, *place);
        *place = *call.made;
    }
    if (call.doomed && status == MN_STATUS_OK) {
        freed = *call.doomed;
        *call.doomed = 0;
    }
    while (call.memory_count > 0) free(call.memory[--call.memory_count]);
    return call.is_spoilt;
}

bool flag(void) { return below(2); }

float number(void) {
    static const float PLAIN[] = {0, 1, -1, 0.25f, 0.5f, 2, 3, 7, 45};
    static const float EXTREME[] = {1e-30f, -0.0f, 1e6f, 3e38f, -3e38f};
    if (spoil()) return flag() ? NAN : -INFINITY;
    return below(8) ? PLAIN[below(COUNT(PLAIN))] : EXTREME[below(COUNT(EXTREME))];
}

double step(void) {
    static const double GOOD[] = {0, 1e-300, 1.0 / 60, 0.3, 0.3, 2, 1e12}, BAD[] = {NAN, INFINITY, -1};
    return spoil() ? BAD[below(COUNT(BAD))] : GOOD[below(COUNT(GOOD))];
}

uint32_t code(uint32_t count) { return spoil() ? UINT32_MAX >> below(20) : below(count); }
mn_vec2 point(void) { return (mn_vec2){number(), number()}; }
mn_rect area(void) { return (mn_rect){number(), number(), number(), number()}; }
mn_color color(void) { return (mn_color){(uint8_t)below(256), 255, 0, (uint8_t)below(256)}; }

void *room(size_t size) {
    CHECK(call.memory_count < COUNT(call.memory));
    return call.memory[call.memory_count++] = calloc(size ? size : 1, 1);
}

static const char *one_of(const char *choices) {
    static const char *const ODD[] = {"", "#", "../..", "%s%n", "a\\b:c", "怒"};
    if (below(16) == 0) return ODD[below(COUNT(ODD))];
    const char *chosen = choices;
    uint32_t seen = 1;
    for (const char *at = choices; *at; at++) {
        if (*at == ' ' && below(++seen) == 0) chosen = at + 1;
    }
    size_t length = strcspn(chosen, " ");
    return memcpy(room(length + 1), chosen, length);
}

const char *text(const char *choices) { return !spoil() ? one_of(choices) : flag() ? NULL : NOT_UTF8; }
const char *optional_text(const char *choices) { return spoil() ? NOT_UTF8 : flag() ? NULL : one_of(choices); }

static uint32_t bad_handle(Kind kind) {
    const uint32_t foreign = pools[kind == PAINTER ? RIG : PAINTER][0];
    // The null handle on shared poses has a meaning.
    const uint32_t bad[] = {kind == POSES ? freed : 0, freed, foreign, UINT32_MAX};
    return bad[below(COUNT(bad))];
}

uint32_t handle(Kind kind) {
    if (kind == NODE && below(3) == 0) kind = SPRITE;
    const uint32_t chosen = pools[kind][below(POOL)];
    return spoil() ? bad_handle(kind) : chosen ? chosen : pools[kind][0];
}

uint32_t doomed(Kind kind) {
    if (spoil()) return bad_handle(kind);
    call.doomed = &pools[kind][1 + below(POOL - 1)];
    return *call.doomed;
}

void *made(Kind kind) {
    if (spoil()) return NULL;
    call.made_kind = kind;
    call.made = room(sizeof *call.made);
    *call.made = UINT32_MAX;
    return call.made;
}

uint64_t texture(void) {
    const uint32_t frame = pools[FRAME][below(POOL)];
    return spoil() ? UINT64_MAX : texture_of((mn_frame){frame ? frame : pools[FRAME][0]});
}

void *sized(size_t size, const void *value) {
    // An older struct could leave out the field that was spoilt.
    const size_t sizes[] = {size, size, size + 16, call.is_spoilt ? size : 8 + 8 * below((uint32_t)size / 8)};
    const size_t stated = sizes[below(COUNT(sizes))];
    uint32_t *start = room(stated);
    if (value) memcpy(start, value, stated < size ? stated : size);
    *start = spoil() ? below(4) : (uint32_t)stated;
    return start;
}
