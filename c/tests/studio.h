// The files of fixtures/, which is the tests' working folder, and ways to look at what they draw.
//
// hero.json has a red body 8 wide at the origin and a green head 4 wide above it. `slide` moves it 20 to the right
// in a second, and `nod` turns its head by 80 degrees in two.

#ifndef STUDIO_H
#define STUDIO_H

#include "check.h"

#define RED 0xff0000ffu
#define GREEN 0x00ff00ffu
#define BLUE 0x0000ffffu
#define YELLOW 0xffff00ffu
#define CLEAR 0u
#define NOT_UTF8 "caf\xe9"

enum { SIDE = 40 };

typedef struct {
    mn_assets assets;
    mn_rig rig;
    mn_skeleton hero;
    mn_frame yellow;  // 4 by 4
    mn_scene scene;
    mn_node root;
} Studio;

// The layout of an mn_vertex, with 16-bit indices.
extern const mn_vertex_layout PLAIN_LAYOUT;
// SIDE by SIDE, with the origin in the middle.
extern const mn_view CENTERED;

Studio open_studio(void);
void close_studio(const Studio *studio);

mn_assets open_folder(void);
mn_skeleton new_skeleton(mn_assets assets, const char *path, const mn_rig_options *options);
uint64_t texture_of(mn_frame frame);
mn_vec2 bone_at(mn_skeleton skeleton, const char *bone);
// The caller frees it.
uint8_t *read_file(const char *path, size_t *length);

// The painted pixel whose bottom left corner is at this point.
mn_color skeleton_pixel(mn_skeleton skeleton, int x, int y);
mn_color scene_pixel(mn_scene scene, int x, int y);

// An output that changes neither place nor colour.
mn_output output_for(mn_skeleton skeleton, void *vertices, uint32_t vertex_capacity, void *indices,
                     uint32_t index_capacity);

#endif
