// The picture that the SDL example saved, against the CPU painter's of the same character.

#include <stdio.h>

#include "studio.h"

enum { WIDTH = 400, HEIGHT = 480, BYTES = 4 * WIDTH * HEIGHT };

TEST(the_example_shows_the_dressed_character) {
    static uint8_t shown[BYTES], wanted[BYTES];
    mn_assets assets = open_folder();
    mn_frame picture;
    OK(mn_assets_picture(assets, EXAMPLE_PICTURE, &picture));
    OK(mn_texture_read_pixels(texture_of(picture), 0, shown, BYTES, NULL));

    mn_skeleton hero = new_skeleton(assets, "puppet.json", NULL);
    OK(mn_skeleton_put_on(hero, assets,
                          "{\"name\": \"all\", \"skins\": [\"sailor\"], \"dye\": {\"cape\": \"#ff8080\"}, \"swap\": ["
                          "{\"slot\": \"hat\", \"picture\": \"props.plist#hat-pirate.png\"},"
                          "{\"slot\": \"weapon\", \"picture\": \"props.plist#tool-sword.png\"}]}"));
    OK(mn_skeleton_play(hero, 0, "walk", true, NULL));
    OK(mn_skeleton_advance(hero, 0.5));
    mn_view view = {sizeof view, WIDTH, HEIGHT, 1, {244, 238, 226, 255}, {1, 0, 0, 1, WIDTH / 2, 30}, true};
    mn_painter painter;
    OK(mn_painter_new(NULL, &painter));
    OK(mn_painter_paint_skeleton(painter, hero, &view, wanted, BYTES));

    int worst = 0;
    for (size_t at = 0; at < BYTES; at++) {
        const int difference = abs(shown[at] - wanted[at]);
        if (difference > worst) worst = difference;
    }
    fprintf(stderr, "the largest difference is %d of 255\n", worst);
    CHECK(worst <= 8);
}
