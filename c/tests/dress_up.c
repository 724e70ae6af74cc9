// Swaps, overlays, dyes, outfits, loans and baking.

#include <stddef.h>

#include "studio.h"

static uint32_t run_count(mn_skeleton skeleton) {
    uint32_t count;
    OK(mn_skeleton_measure(skeleton, NULL, NULL, &count));
    return count;
}

TEST(a_swap_is_one_skeletons_and_can_be_taken_back) {
    Studio studio = open_studio();
    mn_skeleton other = new_skeleton(studio.assets, "hero.json", NULL);
    OK(mn_skeleton_swap(studio.hero, "body", studio.yellow, NULL));
    COLOR_IS(skeleton_pixel(studio.hero, -4, -4), YELLOW);
    COLOR_IS(skeleton_pixel(other, -4, -4), RED);
    OK(mn_skeleton_unswap(studio.hero, "body", NULL));
    COLOR_IS(skeleton_pixel(studio.hero, -4, -4), RED);
    OK(mn_skeleton_free(other));
    close_studio(&studio);
}

TEST(a_worn_picture_is_held_by_its_pivot_read_back_and_moved) {
    Studio studio = open_studio();
    mn_swap_options options = {sizeof options, MN_FIT_NATURAL, .after = "head", MN_PIVOT_KIND_POINT, .rigid = true};
    OK(mn_skeleton_swap(studio.hero, "body", studio.yellow, &options));
    OK(mn_skeleton_adjust_picture(studio.hero, "body", 0, MN_ADJUSTMENT_MOVE, (mn_vec2){3, 1}));
    mn_slot_state body = {sizeof body};
    OK(mn_skeleton_get_slot(studio.hero, "body", &body));
    RECT_IS(body.bounds, 3, -3, 4, 4);

    mn_worn_picture worn = {sizeof worn};
    OK(mn_skeleton_get_worn_picture(studio.hero, "body", 0, &worn, &options));
    TEXT_IS(options.after, "head");
    CHECK(worn.is_shown && worn.to_skeleton.tx == 3 && options.offset.y == 1);
    mn_text_list warnings;
    OK(mn_skeleton_get_dress_warnings(studio.hero, &warnings));
    TEXT_IS(warnings.items[0], "slot \"body\" has no mesh, so `rigid` changes nothing");

    // The padding that ended the struct before it grew may hold anything.
    memset(&options.rotation + 1, 0xff, sizeof options - offsetof(mn_swap_options, rotation) - sizeof(float));
    options.size = offsetof(mn_swap_options, bone);
    OK(mn_skeleton_place_picture(studio.hero, "body", 0, &options));
    OK(mn_skeleton_get_slot(studio.hero, "body", &body));
    RECT_IS(body.bounds, 1, -1, 4, 4);
    close_studio(&studio);
}

TEST(swap_options_place_the_picture) {
    Studio studio = open_studio();
    mn_swap_options options = {sizeof options, MN_FIT_NATURAL, .offset = {10, 1}, .scale = {2, 1}, .rotation = 90};
    OK(mn_skeleton_swap(studio.hero, "body", studio.yellow, &options));
    mn_slot_state body = {sizeof body};
    OK(mn_skeleton_get_slot(studio.hero, "body", &body));
    RECT_IS(body.bounds, 8, -3, 4, 8);

    OK(mn_skeleton_swap(studio.hero, "head", studio.yellow, &(mn_swap_options){sizeof options, .attachment = "angry"}));
    COLOR_IS(skeleton_pixel(studio.hero, 0, 6), GREEN);
    OK(mn_skeleton_set_attachment(studio.hero, "head", "angry"));
    COLOR_IS(skeleton_pixel(studio.hero, 0, 6), YELLOW);
    OK(mn_skeleton_unswap(studio.hero, "head", "angry"));
    COLOR_IS(skeleton_pixel(studio.hero, 0, 6), BLUE);
    close_studio(&studio);
}

TEST(overlays_dyes_and_hiding_come_off_alone_or_together) {
    Studio studio = open_studio();
    for (int is_together = 0; is_together < 2; is_together++) {
        OK(mn_skeleton_overlay(studio.hero, "hand", studio.yellow, NULL));
        OK(mn_skeleton_dye(studio.hero, "body", (mn_color){128, 255, 255, 255}));
        OK(mn_skeleton_hide(studio.hero, "head"));
        COLOR_IS(skeleton_pixel(studio.hero, 10, 0), YELLOW);
        COLOR_IS(skeleton_pixel(studio.hero, 0, 0), 0x800000ff);
        COLOR_IS(skeleton_pixel(studio.hero, 0, 6), CLEAR);
        if (is_together) {
            OK(mn_skeleton_undress(studio.hero));
        } else {
            OK(mn_skeleton_remove_overlays(studio.hero, "hand"));
            OK(mn_skeleton_undye(studio.hero, "body"));
            OK(mn_skeleton_unhide(studio.hero, "head"));
        }
        COLOR_IS(skeleton_pixel(studio.hero, 10, 0), CLEAR);
        COLOR_IS(skeleton_pixel(studio.hero, 0, 0), RED);
        COLOR_IS(skeleton_pixel(studio.hero, 0, 6), GREEN);
    }
    close_studio(&studio);
}

TEST(an_outfit_goes_on_item_by_item_and_to_another_skeleton) {
    Studio studio = open_studio();
    mn_skeleton other = new_skeleton(studio.assets, "hero.json", NULL);
    const char *outfit;
    OK(mn_skeleton_wear_file(studio.hero, studio.assets, "sunny.outfit.json"));
    OK(mn_skeleton_put_on(studio.hero, studio.assets, "{\"name\": \"coat\", \"skins\": [\"cold\"]}"));
    OK(mn_skeleton_get_outfit(studio.hero, &outfit));
    OK(mn_skeleton_wear(other, studio.assets, outfit));
    OK(mn_skeleton_take_off(studio.hero, "mask"));
    COLOR_IS(skeleton_pixel(studio.hero, 0, 6), GREEN);
    COLOR_IS(skeleton_pixel(studio.hero, 0, 0), BLUE);

    FAILS(mn_skeleton_wear(other, studio.assets, "{\"items\": [{\"name\": \"a\", \"hide\": [\"hed\"]}]}"), UNKNOWN_NAME,
          "head");
    FAILS(mn_skeleton_wear(other, studio.assets, "{\"items\": [{\"name\": \"a\", \"hid\": []}]}"), INVALID_ARGUMENT,
          "hid");
    COLOR_IS(skeleton_pixel(other, 0, 6), YELLOW);
    COLOR_IS(skeleton_pixel(other, 0, 0), BLUE);
    OK(mn_skeleton_free(other));
    close_studio(&studio);
}

TEST(attachments_and_skins_are_borrowed) {
    Studio studio = open_studio();
    mn_skeleton beast =
        new_skeleton(studio.assets, "tail.json", &(mn_rig_options){sizeof(mn_rig_options), .atlas = "hero.atlas"});
    mn_loan_options loan = {sizeof loan, .skin = "cold"};
    OK(mn_skeleton_borrow_attachment(beast, "body", studio.rig, "body", &loan));
    COLOR_IS(skeleton_pixel(beast, 3, 3), BLUE);

    const char *const winter[] = {"winter"};
    OK(mn_skeleton_borrow_skin(studio.hero, studio.rig, "cold", "winter"));
    OK(mn_skeleton_set_skins(studio.hero, winter, 1, false));
    COLOR_IS(skeleton_pixel(studio.hero, 3, 3), BLUE);
    OK(mn_skeleton_free(beast));
    close_studio(&studio);
}

TEST(baking_leaves_one_run_and_the_same_look) {
    Studio studio = open_studio();
    OK(mn_skeleton_swap(studio.hero, "head", studio.yellow, NULL));
    CHECK(run_count(studio.hero) == 2);
    OK(mn_skeleton_bake(studio.hero, 0));
    CHECK(run_count(studio.hero) == 1);
    COLOR_IS(skeleton_pixel(studio.hero, 0, 6), YELLOW);
    COLOR_IS(skeleton_pixel(studio.hero, 0, 0), RED);
    close_studio(&studio);
}
