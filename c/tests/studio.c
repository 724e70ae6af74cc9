#include "studio.h"

#include <stdio.h>

const mn_vertex_layout PLAIN_LAYOUT = {
    .size = sizeof PLAIN_LAYOUT,
    .stride = sizeof(mn_vertex),
    .position = offsetof(mn_vertex, position),
    .depth = -1,
    .uv = offsetof(mn_vertex, uv),
    .color = offsetof(mn_vertex, color),
    .dark = offsetof(mn_vertex, dark),
    .index_bits = 16,
};

const mn_view CENTERED = {
    .size = sizeof CENTERED,
    .width = SIDE,
    .height = SIDE,
    .camera = {1, 0, 0, 1, SIDE / 2, SIDE / 2},
    .has_camera = true,
};

Studio open_studio(void) {
    Studio studio = {.assets = open_folder()};
    OK(mn_rig_load(studio.assets, "hero.json", NULL, &studio.rig));
    OK(mn_skeleton_new(studio.rig, &studio.hero));
    OK(mn_assets_picture(studio.assets, "sheet.plist#yellow", &studio.yellow));
    OK(mn_scene_new(&studio.scene));
    OK(mn_scene_root(studio.scene, &studio.root));
    return studio;
}

void close_studio(const Studio *studio) {
    OK(mn_assets_free(studio->assets));
    OK(mn_rig_free(studio->rig));
    OK(mn_skeleton_free(studio->hero));
    OK(mn_frame_free(studio->yellow));
    OK(mn_scene_free(studio->scene));
}

mn_assets open_folder(void) {
    mn_assets assets;
    OK(mn_assets_new(&(mn_asset_options){sizeof(mn_asset_options), .folder = "."}, &assets));
    return assets;
}

mn_skeleton new_skeleton(mn_assets assets, const char *path, const mn_rig_options *options) {
    mn_rig rig;
    mn_skeleton skeleton;
    OK(mn_rig_load(assets, path, options, &rig));
    OK(mn_skeleton_new(rig, &skeleton));
    OK(mn_rig_free(rig));
    return skeleton;
}

uint64_t texture_of(mn_frame frame) {
    mn_frame_info info = {sizeof info};
    OK(mn_frame_get_info(frame, &info));
    return info.texture;
}

mn_vec2 bone_at(mn_skeleton skeleton, const char *bone) {
    mn_matrix world;
    OK(mn_skeleton_get_bone_world(skeleton, bone, &world));
    return (mn_vec2){world.tx, world.ty};
}

uint8_t *read_file(const char *path, size_t *length) {
    enum { LONGEST = 4096 };
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    uint8_t *bytes = malloc(LONGEST);
    CHECK(bytes);
    *length = fread(bytes, 1, LONGEST, file);
    fclose(file);
    return bytes;
}

static mn_color pixel(mn_skeleton skeleton, mn_scene scene, int x, int y) {
    mn_color pixels[SIDE][SIDE];
    mn_painter painter;
    OK(mn_painter_new(NULL, &painter));
    OK(scene.id ? mn_painter_paint_scene(painter, scene, (uint8_t *)pixels, sizeof pixels)
                : mn_painter_paint_skeleton(painter, skeleton, &CENTERED, (uint8_t *)pixels, sizeof pixels));
    OK(mn_painter_free(painter));
    return pixels[SIDE / 2 - 1 - y][SIDE / 2 + x];
}

mn_color skeleton_pixel(mn_skeleton skeleton, int x, int y) { return pixel(skeleton, (mn_scene){0}, x, y); }

mn_color scene_pixel(mn_scene scene, int x, int y) {
    OK(mn_scene_draw(scene, &CENTERED));
    return pixel((mn_skeleton){0}, scene, x, y);
}

mn_output output_for(mn_skeleton skeleton, void *vertices, uint32_t vertex_capacity, void *indices,
                     uint32_t index_capacity) {
    return (mn_output){
        .size = sizeof(mn_output),
        .skeleton = skeleton,
        .transform = {.a = 1, .d = 1},
        .tint = {255, 255, 255, 255},
        .vertex_capacity = vertex_capacity,
        .index_capacity = index_capacity,
        .vertices = vertices,
        .indices = indices,
    };
}
