// The C++ wrapper.

#include <marionet.hpp>
#include <type_traits>
#include <utility>

#include "check.h"

using namespace marionet;

static_assert(!std::is_copy_constructible<Skeleton>::value, "a copy would free the handle twice");
static_assert(std::is_nothrow_move_constructible<Skeleton>::value, "vectors move their items");
static_assert(!std::is_convertible<Rig, mn_skeleton>::value, "handles keep their kind");

static bool is_alive(mn_skeleton skeleton) { return mn_skeleton_advance(skeleton, 0) == MN_STATUS_OK; }

TEST(an_owner_frees_its_handle_once_however_it_is_moved) {
    const Rig rig = Assets(".").rig("hero.json");
    mn_skeleton first{}, second{};
    {
        Skeleton hero(rig), other(rig);
        first = hero;
        second = other;
        std::vector<Skeleton> crowd;
        crowd.push_back(std::move(hero));
        crowd.resize(100);
        CHECK(crowd[0] && !crowd[1] && is_alive(first));
        crowd[0] = std::move(other);
        CHECK(!is_alive(first) && is_alive(second));
        std::swap(crowd[0], crowd[0]);
        CHECK(is_alive(second));
    }
    CHECK(!is_alive(second));

    Skeleton hero(rig);
    first = hero;
    check(mn_skeleton_new(rig, hero.put()));
    CHECK(!is_alive(first));
    second = hero.release();
    CHECK(!hero);
    OK(mn_skeleton_free(second));
}

TEST(a_failure_is_thrown_with_its_status_and_message) {
    mn_status status = MN_STATUS_OK;
    try {
        Skeleton(Assets(".").rig("hero.json")).play(0, "slid", true);
    } catch (const Error &error) {
        status = error.status();
        CHECK(strstr(error.what(), "\"slide\""));
    }
    CHECK(status == MN_STATUS_UNKNOWN_NAME);
}

TEST(methods_play_animations) {
    Skeleton hero(Assets(".").rig("hero.json"));
    const uint32_t slide = hero.play(0, "slide", false);
    CHECK(hero.queue(0, "nod", true) != slide);
    hero.advance(0.75);
    NEAR(hero.clone().get_bone_world("arm").tx, 25);
    std::vector<mn_event_kind> kinds;
    for (mn_event event{}; hero.next_event(event);) kinds.push_back(event.kind);
    CHECK((kinds == std::vector<mn_event_kind>{MN_EVENT_KIND_START, MN_EVENT_KIND_CUE}));
}

static mn_color body_color(const Skeleton &hero) {
    Painter painter;
    check(mn_painter_new(nullptr, painter.put()));
    auto view = sized<mn_view>();
    view.width = view.height = 1;
    uint8_t pixel[4] = {};
    check(mn_painter_paint_skeleton(painter, hero, &view, pixel, sizeof pixel));
    return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

TEST(methods_dress_a_skeleton) {
    Assets assets(".");
    const std::string atlas = "sheet.png\nsize:16,8\nsun\nbounds:2,2,4,4\n";
    assets.add_file("added.atlas", atlas.data(), atlas.size());
    assets.load_atlas("added.atlas");
    Skeleton hero(assets.rig("hero.json"));
    hero.set_skins({"cold"});
    mn_text_list skins{};
    check(mn_skeleton_get_skins(hero, &skins));
    CHECK(strings(skins) == std::vector<std::string>{"cold"});

    hero.swap("body", assets.picture("sun"));
    COLOR_IS(body_color(hero), 0xffff00ff);
    hero.unswap("body");
    hero.wear(assets, R"({"items": [{"name": "shade", "dye": {"body": "#808080"}}]})");
    COLOR_IS(body_color(hero), 0x000080ff);
    hero.undress();
    COLOR_IS(body_color(hero), 0x0000ffff);
}
