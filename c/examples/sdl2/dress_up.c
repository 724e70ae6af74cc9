// A dressed character, drawn by SDL's renderer. A key or a click changes its hat.
//
//     dress_up ART_FOLDER [PICTURE.bmp]
//
// Given a picture's name, it saves the frame at half a second there and ends.

#include <SDL.h>
#include <marionet.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 400, HEIGHT = 480, MOST_TEXTURES = 16 };

typedef struct {
    float position[2];
    float uv[2];
    SDL_Color color;
} Vertex;

static const mn_vertex_layout LAYOUT = {
    .size = sizeof LAYOUT,
    .stride = sizeof(Vertex),
    .position = offsetof(Vertex, position),
    .depth = -1,
    .uv = offsetof(Vertex, uv),
    .color = offsetof(Vertex, color),
    .dark = -1,  // SDL has no second colour.
    .index_bits = 16,
};

static const char OUTFIT[] =
    "{ \"items\": ["
    "  { \"name\": \"uniform\", \"skins\": [\"sailor\"], \"dye\": { \"cape\": \"#ff8080\" } },"
    "  { \"name\": \"sword\", \"swap\": [{ \"slot\": \"weapon\", \"picture\": \"tool-sword.png\" }] }"
    "] }";

static const char *const HATS[] = {"hat-pirate.png", "hat-viking.png", "hat-crown.png", "hat-straw.png"};

typedef struct {
    uint64_t id;  // 0 if the place is free.
    SDL_Texture *texture;
} Upload;

typedef struct {
    SDL_Renderer *renderer;
    bool has_custom_blends;  // SDL's software renderer has none.
    mn_tracker tracker;
    Upload uploads[MOST_TEXTURES];
} Screen;

static _Noreturn void fail(const char *message) {
    fprintf(stderr, "error: %s\n", message);
    exit(EXIT_FAILURE);
}

static void check(mn_status status) {
    if (status != MN_STATUS_OK) fail(mn_error_message());
}

static void check_sdl(bool worked) {
    if (!worked) fail(SDL_GetError());
}

static Upload *find_upload(Screen *screen, uint64_t id) {
    for (int place = 0; place < MOST_TEXTURES; place++) {
        if (screen->uploads[place].id == id) return &screen->uploads[place];
    }
    fail("there are too many textures");
}

// SDL's own blend modes want straight alpha.
static void straighten(uint8_t *rgba, size_t length) {
    for (size_t at = 0; at < length; at++) {
        int alpha = rgba[at | 3];
        if (at % 4 != 3 && alpha > 0) rgba[at] = (uint8_t)SDL_min(255, rgba[at] * 255 / alpha);
    }
}

static SDL_Texture *upload(const Screen *screen, uint64_t id) {
    mn_texture_info info = {sizeof info};
    check(mn_texture_get_info(id, &info));
    size_t length = 4 * (size_t)info.width * info.height;
    uint8_t *rgba = SDL_malloc(length);
    check(mn_texture_read_pixels(id, 0, rgba, length, NULL));
    if (!screen->has_custom_blends && info.alpha == MN_ALPHA_PREMULTIPLIED) straighten(rgba, length);

    int width = (int)info.width, height = (int)info.height;
    SDL_Texture *texture =
        SDL_CreateTexture(screen->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
    check_sdl(texture && SDL_UpdateTexture(texture, NULL, rgba, 4 * width) == 0);
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    SDL_free(rgba);
    return texture;
}

// Uploads the textures that are new or changed, and frees those that have gone.
static void follow_textures(Screen *screen) {
    for (;;) {
        mn_texture_event change = {sizeof change};
        check(mn_tracker_next(screen->tracker, &change));
        if (change.kind == MN_TEXTURE_CHANGE_KIND_NONE) return;
        Upload *place = find_upload(screen, change.kind == MN_TEXTURE_CHANGE_KIND_MADE ? 0 : change.texture);
        if (place->texture) SDL_DestroyTexture(place->texture);
        *place = (Upload){0};
        if (change.kind != MN_TEXTURE_CHANGE_KIND_FREED)
            *place = (Upload){change.texture, upload(screen, change.texture)};
    }
}

static SDL_BlendMode custom_blend(mn_blend color, mn_blend alpha) {
    static const SDL_BlendFactor FACTORS[] = {
        [MN_BLEND_FACTOR_ZERO] = SDL_BLENDFACTOR_ZERO,
        [MN_BLEND_FACTOR_ONE] = SDL_BLENDFACTOR_ONE,
        [MN_BLEND_FACTOR_SRC_COLOR] = SDL_BLENDFACTOR_SRC_COLOR,
        [MN_BLEND_FACTOR_ONE_MINUS_SRC_COLOR] = SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR,
        [MN_BLEND_FACTOR_SRC_ALPHA] = SDL_BLENDFACTOR_SRC_ALPHA,
        [MN_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA] = SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
        [MN_BLEND_FACTOR_DST_COLOR] = SDL_BLENDFACTOR_DST_COLOR,
        [MN_BLEND_FACTOR_ONE_MINUS_DST_COLOR] = SDL_BLENDFACTOR_ONE_MINUS_DST_COLOR,
        [MN_BLEND_FACTOR_DST_ALPHA] = SDL_BLENDFACTOR_DST_ALPHA,
        [MN_BLEND_FACTOR_ONE_MINUS_DST_ALPHA] = SDL_BLENDFACTOR_ONE_MINUS_DST_ALPHA,
    };
    return SDL_ComposeCustomBlendMode(FACTORS[color.source], FACTORS[color.destination], SDL_BLENDOPERATION_ADD,
                                      FACTORS[alpha.source], FACTORS[alpha.destination], SDL_BLENDOPERATION_ADD);
}

static SDL_BlendMode blend_of(const Screen *screen, const mn_run *run) {
    if (screen->has_custom_blends) return custom_blend(run->blend, run->alpha_blend);
    return run->blend.destination == MN_BLEND_FACTOR_ONE ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND;
}

// Poses the character into its buffers, and grows them if they are too short.
static void pose(mn_output *output, double seconds) {
    if (mn_skeletons_update(output, 1, &LAYOUT, seconds) == MN_STATUS_OK) return;
    output->vertex_capacity = 2 * output->vertex_count;
    output->index_capacity = 2 * output->index_count;
    output->vertices = SDL_realloc(output->vertices, output->vertex_capacity * sizeof(Vertex));
    output->indices = SDL_realloc(output->indices, output->index_capacity * sizeof(uint16_t));
    check(mn_skeletons_write(output, 1, &LAYOUT));
}

static void draw(Screen *screen, const mn_output *output) {
    SDL_SetRenderDrawColor(screen->renderer, 244, 238, 226, 255);
    SDL_RenderClear(screen->renderer);
    const Vertex *vertices = output->vertices;
    const uint16_t *indices = output->indices;
    for (uint32_t index = 0; index < output->run_count; index++) {
        mn_run run = {sizeof run};
        check(mn_skeleton_get_run(output->skeleton, index, &run));
        follow_textures(screen);
        SDL_Texture *texture = find_upload(screen, run.texture)->texture;
        check_sdl(SDL_SetTextureBlendMode(texture, blend_of(screen, &run)) == 0);
        check_sdl(SDL_RenderGeometryRaw(screen->renderer, texture, vertices->position, sizeof(Vertex), &vertices->color,
                                        sizeof(Vertex), vertices->uv, sizeof(Vertex), (int)output->vertex_count,
                                        indices + run.first_index, (int)run.index_count, sizeof *indices) == 0);
    }
}

static void save(SDL_Renderer *renderer, const char *path) {
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
    check_sdl(picture &&
              SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, picture->pixels, picture->pitch) == 0 &&
              SDL_SaveBMP(picture, path) == 0);
    SDL_FreeSurface(picture);
}

static void put_on_hat(mn_skeleton hero, mn_assets assets, size_t turn) {
    mn_frame hat;
    check(mn_assets_picture(assets, HATS[turn % SDL_arraysize(HATS)], &hat));
    check(mn_skeleton_swap(hero, "hat", hat, NULL));
    mn_frame_free(hat);  // The skeleton keeps what it wears.
}

static mn_skeleton dressed_hero(mn_assets assets) {
    mn_rig rig;
    mn_skeleton hero;
    check(mn_assets_load_atlas(assets, "props.plist"));
    check(mn_rig_load(assets, "puppet.json", NULL, &rig));
    check(mn_skeleton_new(rig, &hero));
    mn_rig_free(rig);
    check(mn_skeleton_wear(hero, assets, OUTFIT));
    put_on_hat(hero, assets, 0);
    check(mn_skeleton_play(hero, 0, "walk", true, NULL));
    return hero;
}

static void run_until_closed(Screen *screen, mn_output *output, mn_assets assets) {
    size_t turn = 0;
    for (Uint64 before = SDL_GetTicks64();;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) return;
            if (event.type == SDL_KEYDOWN || event.type == SDL_MOUSEBUTTONDOWN)
                put_on_hat(output->skeleton, assets, ++turn);
        }
        Uint64 now = SDL_GetTicks64();
        pose(output, (double)(now - before) / 1000);
        before = now;
        draw(screen, output);
        SDL_RenderPresent(screen->renderer);
    }
}

int main(int count, char *arguments[]) {
    if (count < 2 || count > 3) fail("usage: dress_up ART_FOLDER [PICTURE.bmp]");
    mn_asset_options options = {.size = sizeof options, .folder = arguments[1]};
    mn_assets assets;
    check(mn_assets_new(&options, &assets));
    mn_output output = {
        .size = sizeof output,
        .skeleton = dressed_hero(assets),
        .transform = {.a = 1, .d = -1, .tx = WIDTH / 2, .ty = HEIGHT - 30},  // SDL has y down.
        .tint = {255, 255, 255, 255},
    };

    check_sdl(SDL_Init(SDL_INIT_VIDEO) == 0);
    SDL_Window *window = SDL_CreateWindow("Marionet", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, 0);
    check_sdl(window != NULL);
    Screen screen = {.renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC)};
    check_sdl(screen.renderer != NULL);
    mn_blend premultiplied = {MN_BLEND_FACTOR_ONE, MN_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA};
    screen.has_custom_blends =
        SDL_SetRenderDrawBlendMode(screen.renderer, custom_blend(premultiplied, premultiplied)) == 0;
    check(mn_tracker_new(&screen.tracker));

    if (count == 3) {
        pose(&output, 0.5);
        draw(&screen, &output);
        save(screen.renderer, arguments[2]);
    } else {
        run_until_closed(&screen, &output, assets);
    }

    mn_skeleton_free(output.skeleton);
    mn_assets_free(assets);
    follow_textures(&screen);
    mn_tracker_free(screen.tracker);
    SDL_free(output.vertices);
    SDL_free(output.indices);
    SDL_DestroyRenderer(screen.renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return EXIT_SUCCESS;
}
