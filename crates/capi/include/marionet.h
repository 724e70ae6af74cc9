// Marionet: 2D sprites and Spine characters, with any part swappable for any picture.
// Generated from crates/capi by `cargo xtask bindings`; do not edit. MIT OR Apache-2.0.
//
// Failures
//   Nearly every call returns an mn_status, and mn_error_message() says why one failed. A null, freed or
//   foreign handle, a null pointer, a short buffer, a string that is not UTF-8 or a number out of range
//   gives a status, never a crash. A pointer that is not NULL must be as good as its type and count say.
//
// Who owns what
//   - A handle is a number in a struct, and {0} is the null handle. Free each one that a call gives you with its
//     _free call, in any order: whatever still uses the thing keeps it alive. Nodes are the exception, and belong
//     to their scene. A call that fails gives the null handle.
//   - A texture is named by an id, which keeps nothing alive. A tracker tells when one has gone.
//   - Marionet copies what it is given, and keeps no pointer but those of mn_file_callbacks.
//   - Strings are UTF-8. Those that Marionet gives are lent: they last until the same thread's next call that gives
//     a string has returned, so they can be passed to that call. Copy what you keep.
//
// Results and buffers
//   A pointer for a plain result may be NULL if the result is not wanted. A call that fills a buffer takes its
//   capacity in items, and gives the count. With NULL and 0 it gives only the count. With too little room it
//   gives the count, and fails.
//
// Structs that grow
//   A struct that starts with `size` may get more fields in later releases. Zero it and set `size` to its sizeof,
//   whether you pass it in or get it back:
//
//       mn_swap_options options = {sizeof options};
//
//   Zero is the default for each option, and NULL stands for options that are all zero. Enums may get more values.
//
// Threads
//   - Any call may be made on any thread, and the last error is each thread's own.
//   - Rigs, frames, flip-books, shared poses and textures may be used by many threads at once.
//   - Assets, skeletons, trackers, painters, and a scene with all its nodes, are for one call at a time. A second
//     call does not wait: it fails with MN_STATUS_INVALID_ARGUMENT. So pose different skeletons on different
//     threads, and give each thread that loads its own mn_assets_clone.

#ifndef MARIONET_H
#define MARIONET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call went. Later releases may add more kinds of failure.
enum mn_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  MN_STATUS_OK,
  // A file that was named does not exist.
  MN_STATUS_NOT_FOUND,
  // A file is damaged, cut short, or not what it was opened as.
  MN_STATUS_MALFORMED,
  // A file is of a version or format that this build does not read.
  MN_STATUS_UNSUPPORTED,
  // No frame, slot, bone, skin, attachment or animation has that name.
  MN_STATUS_UNKNOWN_NAME,
  // One of the `mn_limits`, or a painter's budget, would be passed.
  MN_STATUS_LIMIT_EXCEEDED,
  // A path leads out of the folder that the assets are confined to.
  MN_STATUS_FORBIDDEN,
  // A null pointer, a short buffer, a bad string, a number out of range, or an object that is in use.
  MN_STATUS_INVALID_ARGUMENT,
  // A handle is null, has been freed, or is of another kind.
  MN_STATUS_STALE_HANDLE,
  // The work was stopped.
  MN_STATUS_CANCELLED,
  // A file could not be read.
  MN_STATUS_IO,
  // A device is missing or lost.
  MN_STATUS_DEVICE,
  // A fault in Marionet itself.
  MN_STATUS_INTERNAL,
  // The host's `read` callback has not got a file yet. Make the call again once it has.
  MN_STATUS_PENDING,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_status mn_status;
#else
typedef uint32_t mn_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// OpenGL's blend factors.
enum mn_blend_factor
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MN_BLEND_FACTOR_ZERO,
  MN_BLEND_FACTOR_ONE,
  MN_BLEND_FACTOR_SRC_COLOR,
  MN_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
  MN_BLEND_FACTOR_SRC_ALPHA,
  MN_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
  MN_BLEND_FACTOR_DST_COLOR,
  MN_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
  MN_BLEND_FACTOR_DST_ALPHA,
  MN_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
  MN_BLEND_FACTOR_SRC_ALPHA_SATURATE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_blend_factor mn_blend_factor;
#else
typedef uint32_t mn_blend_factor;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a texture's colour relates to its alpha.
enum mn_alpha
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Not multiplied. A skeleton on such a texture of the host's shows dark seams, and boxes in screen and
  // multiply slots.
  MN_ALPHA_STRAIGHT,
  // Multiplied by alpha already.
  MN_ALPHA_PREMULTIPLIED,
  // Stored straight, and the shader multiplies each sample by its alpha, as for ETC1 with a mask.
  MN_ALPHA_MULTIPLY_AFTER_FILTER,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_alpha mn_alpha;
#else
typedef uint32_t mn_alpha;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a picture was turned when it was packed.
enum mn_turn
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MN_TURN_NONE,
  // A quarter clockwise, as in a rotated plist frame or a Cocos `SpriteFrame`.
  MN_TURN_CLOCKWISE,
  MN_TURN_HALF,
  // As in a Spine atlas.
  MN_TURN_COUNTER_CLOCKWISE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_turn mn_turn;
#else
typedef uint32_t mn_turn;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a texture is read between texel centres.
enum mn_filter
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MN_FILTER_LINEAR,
  MN_FILTER_NEAREST,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_filter mn_filter;
#else
typedef uint32_t mn_filter;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What became of a texture.
enum mn_texture_change_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing more has happened.
  MN_TEXTURE_CHANGE_KIND_NONE,
  // It is new to this tracker: upload it, if it has pixels.
  MN_TEXTURE_CHANGE_KIND_MADE,
  // It has other pixels, or has been bound.
  MN_TEXTURE_CHANGE_KIND_REPLACED,
  // Its last user has gone: free the upload, or let go of the host's own texture.
  MN_TEXTURE_CHANGE_KIND_FREED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_texture_change_kind mn_texture_change_kind;
#else
typedef uint32_t mn_texture_change_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a rig's pages are premultiplied.
enum mn_page_alpha
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // As the atlas says, or else as the pixels do.
  MN_PAGE_ALPHA_AUTO,
  MN_PAGE_ALPHA_STRAIGHT,
  MN_PAGE_ALPHA_PREMULTIPLIED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_page_alpha mn_page_alpha;
#else
typedef uint32_t mn_page_alpha;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A list of a rig's names.
enum mn_rig_list
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MN_RIG_LIST_BONES,
  MN_RIG_LIST_SLOTS,
  MN_RIG_LIST_SKINS,
  MN_RIG_LIST_ANIMATIONS,
  MN_RIG_LIST_CONSTRAINTS,
  MN_RIG_LIST_EVENTS,
  // The regions that `allow_missing` left out.
  MN_RIG_LIST_MISSING_REGIONS,
  // What is odd about the file, a sentence each.
  MN_RIG_LIST_WARNINGS,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_rig_list mn_rig_list;
#else
typedef uint32_t mn_rig_list;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A setting of one playing of an animation. Times are seconds, and a flag is 0 or 1.
enum mn_entry_setting
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MN_ENTRY_SETTING_LOOP,
  MN_ENTRY_SETTING_SPEED,
  // The crossfade from what played before.
  MN_ENTRY_SETTING_FADE,
  // An `mn_easing`.
  MN_ENTRY_SETTING_EASING,
  // The wait before it starts.
  MN_ENTRY_SETTING_DELAY,
  // Where its clock stands.
  MN_ENTRY_SETTING_TIME,
  // When the track empties.
  MN_ENTRY_SETTING_END_AFTER,
  // How strongly it is applied, from 0 to 1.
  MN_ENTRY_SETTING_WEIGHT,
  // Adds to lower tracks instead of replacing them.
  MN_ENTRY_SETTING_ADDITIVE,
  MN_ENTRY_SETTING_REVERSE,
  // Keeps what played before at full strength during the fade.
  MN_ENTRY_SETTING_HOLD_PREVIOUS,
  MN_ENTRY_SETTING_SHORTEST_ROTATION,
  // How far it may have faded out and still fire events.
  MN_ENTRY_SETTING_EVENT_THRESHOLD,
  // The same for switching attachments.
  MN_ENTRY_SETTING_ATTACHMENT_THRESHOLD,
  // The same for changing the draw order.
  MN_ENTRY_SETTING_DRAW_ORDER_THRESHOLD,
  // The least weight at which its attachments stay.
  MN_ENTRY_SETTING_WEIGHT_THRESHOLD,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_entry_setting mn_entry_setting;
#else
typedef uint32_t mn_entry_setting;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a skeleton reports. The words are Spine's.
enum mn_event_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There are no more events.
  MN_EVENT_KIND_NONE,
  // The animation became its track's current one.
  MN_EVENT_KIND_START,
  // Another took its place. It may still be fading out.
  MN_EVENT_KIND_INTERRUPT,
  // It will not be applied again.
  MN_EVENT_KIND_END,
  // It reached its end, or the end of a loop.
  MN_EVENT_KIND_COMPLETE,
  // An event that the animator placed.
  MN_EVENT_KIND_CUE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_event_kind mn_event_kind;
#else
typedef uint32_t mn_event_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What physics constraints do.
enum mn_physics_mode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MN_PHYSICS_MODE_SIMULATE,
  // They keep their present offsets.
  MN_PHYSICS_MODE_FROZEN,
  MN_PHYSICS_MODE_OFF,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_physics_mode mn_physics_mode;
#else
typedef uint32_t mn_physics_mode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A new picture's size, against the old picture's box.
enum mn_fit
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // As large as fits inside.
  MN_FIT_CONTAIN,
  // As small as covers it.
  MN_FIT_COVER,
  MN_FIT_STRETCH,
  // One texel to a unit.
  MN_FIT_NATURAL,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_fit mn_fit;
#else
typedef uint32_t mn_fit;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The point by which a picture is held.
enum mn_pivot_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Its centre goes where the old picture's was.
  MN_PIVOT_KIND_NONE,
  // The pixel `pivot` lands on the bone.
  MN_PIVOT_KIND_POINT,
  // The frame's own anchor lands on the bone.
  MN_PIVOT_KIND_ANCHOR,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_pivot_kind mn_pivot_kind;
#else
typedef uint32_t mn_pivot_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a handle does to a picture.
enum mn_adjustment
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Moves it by x and y, in the skeleton's space.
  MN_ADJUSTMENT_MOVE,
  // Turns it about its grip by x degrees, clockwise.
  MN_ADJUSTMENT_TURN,
  // Scales it about its grip, along its own axes.
  MN_ADJUSTMENT_SCALE,
  // Sets its pivot to the pixel at this point of the skeleton's space. The picture stays where it is.
  MN_ADJUSTMENT_GRIP,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_adjustment mn_adjustment;
#else
typedef uint32_t mn_adjustment;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a node shows.
enum mn_node_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing but its children.
  MN_NODE_KIND_GROUP,
  MN_NODE_KIND_SPRITE,
  MN_NODE_KIND_SKELETON,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_node_kind mn_node_kind;
#else
typedef uint32_t mn_node_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One of a sprite's switches.
enum mn_sprite_flag
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Mirrors the picture within its box.
  MN_SPRITE_FLAG_FLIP_X,
  MN_SPRITE_FLAG_FLIP_Y,
  // Whether the picture fills a content size other than its own, as at first, or stays in the middle.
  MN_SPRITE_FLAG_STRETCH,
  // Pulls the picture in by half a texel, so that its neighbours in the atlas cannot bleed in.
  MN_SPRITE_FLAG_TEXEL_STRETCH,
  // Whether opacity also scales the colour: at first, for a premultiplied texture.
  MN_SPRITE_FLAG_OPACITY_MODIFY_RGB,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_sprite_flag mn_sprite_flag;
#else
typedef uint32_t mn_sprite_flag;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a crossfade speeds up and slows down.
enum mn_easing
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MN_EASING_LINEAR,
  MN_EASING_SMOOTH,
  MN_EASING_SLOW_FAST,
  MN_EASING_FAST_SLOW,
  MN_EASING_CIRCLE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mn_easing mn_easing;
#else
typedef uint32_t mn_easing;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The parts of a failure.
typedef struct mn_error_info {
  uint32_t size;
  // What the call returned.
  mn_status status;
  // What is wrong, without file, place or advice.
  const char *reason;
  // The file at fault, or NULL.
  const char *file;
  // Where in the file, or NULL.
  const char *place;
  // What to do about it, or NULL.
  const char *help;
} mn_error_info;

// Bytes, with straight alpha unless a comment says otherwise.
typedef struct mn_color {
  uint8_t r;
  uint8_t g;
  uint8_t b;
  uint8_t a;
} mn_color;

// The canvas becomes fragment x source + canvas x destination.
typedef struct mn_blend {
  mn_blend_factor source;
  mn_blend_factor destination;
} mn_blend;

// A picture on a texture: an atlas's frame, a loose image or a part of the host's texture. It never changes.
typedef struct mn_frame {
  uint32_t id;
} mn_frame;

// The corner with the lowest coordinates, and a size.
typedef struct mn_rect {
  float x;
  float y;
  float width;
  float height;
} mn_rect;

// A point or a size. Skeletons and scenes have y up; pictures and canvases have y down.
typedef struct mn_vec2 {
  float x;
  float y;
} mn_vec2;

// Where a picture lies on a texture, in texels from the top left.
typedef struct mn_region {
  uint32_t size;
  // Where the packed texels start, and their size when upright.
  struct mn_rect rect;
  mn_turn turn;
  // The left and top margins that were trimmed away.
  struct mn_vec2 trim;
  // The size before trimming. Zero means that of `rect`.
  struct mn_vec2 source_size;
  // For sprites and pivots, if `has_anchor`: a fraction of the untrimmed picture from its bottom left.
  struct mn_vec2 anchor;
  bool has_anchor;
} mn_region;

// What a frame is.
typedef struct mn_frame_info {
  uint32_t size;
  // Its size in pixels, before trimming.
  float width;
  float height;
  // Its name in its atlas, or the path of a loose image.
  const char *name;
  uint64_t texture;
} mn_frame_info;

// What a texture is.
typedef struct mn_texture_info {
  uint32_t size;
  uint32_t width;
  uint32_t height;
  mn_alpha alpha;
  // The number that the host gave it, or 0 if it is not the host's.
  uint64_t host_id;
  // Goes up when it gets other pixels, or is bound.
  uint64_t generation;
  // For a file, its path. For a page that was not loaded, its name in the atlas.
  const char *name;
  mn_filter filter;
  // Mipmap levels, the full size included. 0 if Marionet has no pixels for it.
  uint32_t level_count;
  // For a page that was not loaded and is not bound yet, its place in the atlas. Otherwise -1.
  int32_t unbound_page;
  bool repeats_x;
  bool repeats_y;
  // Whether `mn_texture_set_mipmaps` is on.
  bool mipmaps;
} mn_texture_info;

// Tells one renderer which textures to upload and which to free.
typedef struct mn_tracker {
  uint32_t id;
} mn_tracker;

// One thing that a tracker reports.
typedef struct mn_texture_event {
  uint32_t size;
  mn_texture_change_kind kind;
  uint64_t texture;
  // The number that the host gave it, or 0.
  uint64_t host_id;
} mn_texture_event;

// A host's own way of reading files. The callbacks run during a load, on its thread, one at a time, and must
// not call Marionet on these assets or their clones.
typedef struct mn_file_callbacks {
  uint32_t size;
  // Passed to both.
  void *user;
  // Points `*bytes` at the file, which must stay there until the next callback, and returns MN_STATUS_OK.
  // Or returns MN_STATUS_NOT_FOUND, which is usual, since names are tried in turn; MN_STATUS_PENDING, after
  // which the load asks for all else that it can; or any other failure.
  mn_status (*read)(void *user, const char *path, const uint8_t **bytes, size_t *length);
  // Called once, when the assets and all their clones have been freed. It may be NULL.
  void (*release)(void *user);
} mn_file_callbacks;

// How much a file or a request may ask for. Each 0 stands for the default, which lies well above real use.
typedef struct mn_limits {
  uint32_t size;
  // Width or height of an image. Default 16,384.
  uint32_t texture_side;
  // Pixels in one image. Default 2^27.
  uint64_t texture_pixels;
  // Pixels in one canvas. Default 2^27.
  uint64_t canvas_pixels;
  // Bytes in one file, as stored and once unpacked. Default 512 MiB.
  uint64_t unpacked_bytes;
  // Bytes that one load, scene or picture may hold in all, which bounds its work too. Default 4 GiB.
  uint64_t memory_bytes;
  // Things in one list of a file: frames, nodes, bones, keys, vertices. Default 4,000,000.
  uint64_t count;
  // Seconds that may be stepped through at once. Default 3,600.
  double animation_seconds;
  // Width or height of a canvas. Default 16,384.
  uint32_t canvas_side;
  // Levels of nesting in a plist or JSON file. Default 256.
  uint32_t nesting;
} mn_limits;

// How assets find and read files. With no folder and no callbacks, there are only the files that are added.
typedef struct mn_asset_options {
  uint32_t size;
  // Nothing outside `folder` can be named. For files that others upload.
  bool confined;
  // Whether sprites take PVR v2 files, which cannot say, to be premultiplied.
  bool premultiplied_pvr;
  // Whether a Spine atlas may name a page outside its own folder.
  bool trust_page_paths;
  // Above this many bytes, textures and rigs that nothing uses are dropped. 0 keeps them all.
  uint64_t cache_bytes;
  // The folder on disk that paths start at.
  const char *folder;
  // Instead of a folder.
  const struct mn_file_callbacks *callbacks;
  const struct mn_limits *limits;
  // The game's key for encrypted CCZ textures: 32 hex digits.
  const char *ccz_key;
  // Where alpha that is stored apart is: "auto" (the default), "none", "below" or as in "suffix:_alpha".
  const char *separate_alpha;
  // Whether the pages and pictures that are loaded get mipmaps: see `mn_texture_set_mipmaps`.
  bool mipmaps;
} mn_asset_options;

// Loads textures, atlases and rigs, each once. Taking one out never changes what uses it.
typedef struct mn_assets {
  uint32_t id;
} mn_assets;

// A list of strings, which Marionet lends.
typedef struct mn_text_list {
  const char *const *items;
  size_t count;
} mn_text_list;

// What assets hold.
typedef struct mn_asset_report {
  uint32_t size;
  uint32_t texture_count;
  // Memory held by all textures.
  uint64_t bytes;
  uint32_t frame_count;
  uint32_t animation_count;
  uint32_t rig_count;
} mn_asset_report;

// How a rig finds its pictures.
typedef struct mn_rig_options {
  uint32_t size;
  mn_page_alpha page_alpha;
  // The atlas's path. By default, the one beside the skeleton that has its name.
  const char *atlas;
  // Draw the rest when regions or pages are missing.
  bool allow_missing;
  // Load no page whose size the atlas states: the host will, and gives each to `mn_texture_bind`.
  bool without_pixels;
} mn_rig_options;

// A Spine skeleton file with its pictures. It never changes, and any number of skeletons share it.
typedef struct mn_rig {
  uint32_t id;
} mn_rig;

// What a rig is.
typedef struct mn_rig_info {
  uint32_t size;
  uint32_t bone_count;
  // Its file.
  const char *name;
  // The Spine version that exported it.
  const char *version;
  uint32_t slot_count;
  uint32_t animation_count;
  uint32_t constraint_count;
  bool has_physics;
} mn_rig_info;

// A bone of a rig.
typedef struct mn_bone_info {
  uint32_t size;
  // The parent's index, or -1.
  int32_t parent;
  const char *name;
  float length;
} mn_bone_info;

// A slot of a rig.
typedef struct mn_slot_info {
  uint32_t size;
  // Its bone's index.
  uint32_t bone;
  const char *name;
  // NULL for none.
  const char *setup_attachment;
  // The names that it can show, in any skin.
  struct mn_text_list attachments;
} mn_slot_info;

// An animation of a rig.
typedef struct mn_animation_info {
  uint32_t size;
  // Seconds.
  double duration;
  const char *name;
} mn_animation_info;

// A constraint of a rig.
typedef struct mn_constraint_info {
  uint32_t size;
  const char *name;
  // Spine's word for it, such as "ik".
  const char *kind;
} mn_constraint_info;

// A character: one rig, with a pose, animations and an outfit of its own. Points are in its own space, y up.
typedef struct mn_skeleton {
  uint32_t id;
} mn_skeleton;

// Poses that skeletons share instead of working them out, at a fixed frame rate.
typedef struct mn_shared_poses {
  uint32_t id;
} mn_shared_poses;

// What a track is playing.
typedef struct mn_playing {
  uint32_t size;
  // The entry's id, or 0 if the track is empty.
  uint32_t entry;
  // Seconds into the animation.
  double time;
  // Seconds since it started, over all loops.
  double elapsed;
  // NULL while the track fades out.
  const char *animation;
  bool is_looping;
  // Whether it has reached its end at least once.
  bool is_complete;
} mn_playing;

// One event. The fields from `name` on are those of a cue, and else zero.
typedef struct mn_event {
  uint32_t size;
  mn_event_kind kind;
  uint32_t track;
  // The id of the entry that it came from.
  uint32_t entry;
  const char *animation;
  const char *name;
  const char *string;
  // NULL for none.
  const char *audio;
  double time;
  int32_t int_value;
  float float_value;
  float volume;
  float balance;
} mn_event;

// What a slot shows.
typedef struct mn_slot_state {
  uint32_t size;
  struct mn_color color;
  // NULL for none.
  const char *attachment;
  // Of its picture, if `has_bounds`.
  struct mn_rect bounds;
  // Of its point attachment, if `has_point`.
  struct mn_vec2 point;
  float point_rotation;
  bool has_bounds;
  bool has_point;
} mn_slot_state;

// A bone within its parent. Angles are degrees counter-clockwise, as in Spine.
typedef struct mn_bone_pose {
  uint32_t size;
  struct mn_vec2 position;
  float rotation;
  struct mn_vec2 scale;
  struct mn_vec2 shear;
} mn_bone_pose;

// Takes (x, y) to (a x + c y + tx, b x + d y + ty).
typedef struct mn_matrix {
  float a;
  float b;
  float c;
  float d;
  float tx;
  float ty;
} mn_matrix;

// How a picture is placed in a slot.
typedef struct mn_swap_options {
  uint32_t size;
  mn_fit fit;
  // Replace only the attachment of this name, and not whatever the slot shows.
  const char *attachment;
  struct mn_vec2 offset;
  // Zero in both axes stands for 1.
  struct mn_vec2 scale;
  // Degrees clockwise.
  float rotation;
  // The bone to follow, in place of the slot's or the one that weighs most on a mesh.
  const char *bone;
  // A slot to draw the picture just behind.
  const char *before;
  // Or one to draw it just in front of.
  const char *after;
  mn_pivot_kind pivot_kind;
  // In the picture's pixels, from its top left. The picture turns about it.
  struct mn_vec2 pivot;
  // What an overlay is fitted to where its slot shows no picture. Zero in both axes stands for none.
  struct mn_vec2 box_size;
  // On a mesh, draws the picture whole and unbent.
  bool rigid;
  // Grows a mesh to hold the picture.
  bool extend;
} mn_swap_options;

// Where another rig's attachment is found, and what it replaces.
typedef struct mn_loan_options {
  uint32_t size;
  // The lender's slot. By default, the one of the same name.
  const char *slot;
  // The lender's skin.
  const char *skin;
  // Replace only the attachment of this name.
  const char *instead_of;
} mn_loan_options;

// A swap or an overlay that is worn.
typedef struct mn_worn_picture {
  uint32_t size;
  bool is_overlay;
  // Whether the present pose shows it. If not, `to_skeleton` means nothing.
  bool is_shown;
  // Whether it bends with a mesh, so that `to_skeleton` is only the nearest fit.
  bool bends;
  // The outfit's item that has it, and its asset key there. NULL if it was put on directly.
  const char *item;
  const char *key;
  // The one attachment that it is for, or NULL.
  const char *attachment;
  // In pixels, untrimmed.
  struct mn_vec2 picture_size;
  // The pixel that it turns about.
  struct mn_vec2 grip;
  // From its pixels, counted from the top left, to the skeleton's space.
  struct mn_matrix to_skeleton;
} mn_worn_picture;

// One skeleton of a batch, and its buffers. The fields from `status` on are results.
//
// Only what has changed is written, so keep this struct and the buffers from frame to frame. Set `stamp` to 0
// if anything else has written to them.
typedef struct mn_output {
  uint32_t size;
  struct mn_skeleton skeleton;
  // From the skeleton's space to the host's.
  struct mn_matrix transform;
  // z is depth.x * x + depth.y * y + depth_offset, of the skeleton's own x and y.
  struct mn_vec2 depth;
  float depth_offset;
  // Multiplies its colours. White leaves them as they are.
  struct mn_color tint;
  // Added to each index: the place of the first vertex in the host's whole buffer.
  uint32_t index_base;
  // How many vertices, indices and bones there is room for.
  uint32_t vertex_capacity;
  uint32_t index_capacity;
  uint32_t bone_capacity;
  void *vertices;
  // NULL if they are not wanted.
  void *indices;
  // From each bone's space to the skeleton's, by index. NULL if they are not wanted.
  struct mn_matrix *bones;
  // Leaves it out of the posing.
  bool is_paused;
  // Leaves it out of the writing, but for its bones.
  bool is_hidden;
  // How it went for this skeleton. If its buffers were too short, the counts say what is needed: make room, and
  // call `mn_skeletons_write`.
  mn_status status;
  uint32_t vertex_count;
  uint32_t index_count;
  uint32_t run_count;
  // Whether `mn_skeleton_next_event` has anything for it.
  bool has_events;
  // Whether the indices were written, so that runs and slot ranges may have changed too.
  bool is_new;
  // Stays the same for as long as the indices, texture coordinates, runs and slot ranges do.
  uint64_t stamp;
} mn_output;

// Where each attribute lies in the host's vertex, in bytes, or -1 to leave it out. No other byte is written.
//
// With T the texture's sample, and bytes read as 0 to 1:
//
// ```text
// rgb   = T.rgb * color.rgb + (mix(1, T.a, dark.a) - T.rgb) * dark.rgb
// alpha = T.a * color.a
// ```
typedef struct mn_vertex_layout {
  uint32_t size;
  // Bytes from one vertex to the next.
  uint32_t stride;
  // x and y, as two floats.
  int32_t position;
  // z, as a float.
  int32_t depth;
  // Two floats. v = 0 is the top row.
  int32_t uv;
  // Four bytes: red, green, blue, alpha.
  int32_t color;
  // Four bytes, for a two-colour tint. The colour is black in other slots.
  int32_t dark;
  // 16 or 32.
  uint32_t index_bits;
} mn_vertex_layout;

// Neighbouring triangles of a skeleton that share a texture and a blend.
typedef struct mn_run {
  uint32_t size;
  uint32_t first_index;
  uint32_t index_count;
  // The vertices that those indices use, before `index_base` is added.
  uint32_t first_vertex;
  uint32_t vertex_count;
  // The factors for colour.
  struct mn_blend blend;
  // The factors that keep the canvas's alpha right, where that matters.
  struct mn_blend alpha_blend;
  uint64_t texture;
  // The number that the host gave the texture, or 0.
  uint64_t host_id;
  // Changes whenever anything in the texture's `mn_texture_info` does.
  uint64_t texture_stamp;
} mn_run;

// What one slot draws. Its indices may cross runs.
typedef struct mn_slot_range {
  uint32_t slot;
  uint32_t first_index;
  uint32_t index_count;
  uint32_t first_vertex;
  uint32_t vertex_count;
} mn_slot_range;

// A tree of sprites and skeletons. Points, origin at the bottom left, y up, as in Cocos2d-x.
typedef struct mn_scene {
  uint32_t id;
} mn_scene;

// What a scene file says besides its nodes.
typedef struct mn_scene_file {
  uint32_t size;
  // The canvas, in points.
  uint32_t width;
  uint32_t height;
  // The bytes that the canvas is cleared to.
  struct mn_color background;
  // What was read but has no effect, each with its file and line.
  struct mn_text_list warnings;
} mn_scene_file;

// What a scene is.
typedef struct mn_scene_info {
  uint32_t size;
  // Nodes besides the root.
  uint32_t node_count;
  // Seconds that one loop of the longest playing animation takes.
  double duration;
  // Texture pixels to a point.
  float content_scale;
} mn_scene_info;

// A node of a scene, which owns it. A node has one handle, however it is reached, and that is not freed by hand.
typedef struct mn_node {
  uint32_t id;
} mn_node;

// What a node is, as in Cocos2d-x.
typedef struct mn_node_info {
  uint32_t size;
  mn_node_kind kind;
  // NULL for none.
  const char *name;
  struct mn_vec2 position;
  float rotation;
  struct mn_vec2 scale;
  struct mn_vec2 skew;
  struct mn_vec2 anchor;
  struct mn_vec2 content_size;
  int32_t z;
  float global_z;
  // Its tint, with its opacity as alpha.
  struct mn_color color;
  bool is_visible;
} mn_node_info;

// How closely a polygon follows a picture.
typedef struct mn_trace_options {
  uint32_t size;
  // About how far, in pixels, the outline may stray outwards. Below 0 stands for the default, 2.
  float epsilon;
  // A pixel is visible when its alpha byte is above this. Below 0 stands for the default, 0.05.
  float threshold;
  // If above 0, in place of `epsilon`: use at most this many vertices.
  uint32_t max_vertices;
} mn_trace_options;

// A flip-book of frames. It never changes.
typedef struct mn_flip_book {
  uint32_t id;
} mn_flip_book;

// How a flip-book plays. Zeros leave it as it is.
typedef struct mn_flip_book_options {
  uint32_t size;
  // If `sets_loops`, this many passes, or with -1 for ever.
  int32_t loops;
  bool sets_loops;
  // If `sets_restore`, whether the sprite gets its earlier frame back at the end.
  bool restore;
  bool sets_restore;
} mn_flip_book_options;

// What a frame animation reported.
typedef struct mn_frame_event {
  uint32_t size;
  struct mn_node node;
  const char *animation;
  // The frame with a notification that was reached, or NULL if the last pass is over.
  const char *frame;
  // The notification's keys and values, in turn.
  struct mn_text_list notification;
} mn_frame_event;

// A canvas and a camera.
typedef struct mn_view {
  uint32_t size;
  // In points.
  uint32_t width;
  uint32_t height;
  // Pixels to a point. 0 stands for 1.
  float pixel_ratio;
  // The bytes that the canvas is cleared to, and so premultiplied.
  struct mn_color background;
  // If `has_camera`, from the scene to the canvas, in points with y up. Otherwise the scene's origin is at the
  // canvas's bottom left.
  struct mn_matrix camera;
  bool has_camera;
  // Lines to add to a scene's list.
  bool shows_wireframe;
  bool shows_bones;
} mn_view;

// A vertex of a draw list. `mn_vertex_layout` says how its colours are used.
typedef struct mn_vertex {
  struct mn_vec2 position;
  struct mn_vec2 uv;
  struct mn_color color;
  struct mn_color dark;
} mn_vertex;

// Triangles in drawing order. Its arrays last until the scene is next used for anything but reading runs or painting.
typedef struct mn_draw_list {
  uint32_t size;
  // Of the canvas, in pixels.
  uint32_t width;
  uint32_t height;
  uint32_t vertex_count;
  // Three for each triangle, in either winding.
  uint32_t index_count;
  uint32_t run_count;
  // In scene space.
  const struct mn_vertex *vertices;
  const uint32_t *indices;
  // From scene space to pixels, from the canvas's top left with y down.
  struct mn_matrix to_pixels;
  // The bytes that the canvas is cleared to.
  struct mn_color background;
} mn_draw_list;

// Neighbouring triangles of a draw list that share a state: one draw call for a plain painter.
typedef struct mn_list_run {
  uint32_t size;
  uint32_t first_index;
  uint32_t index_count;
  // The tag that nodes were given. 0 is plain.
  uint32_t material;
  // 0 paints the vertex colour alone.
  uint64_t texture;
  // The number that the host gave the texture, or 0.
  uint64_t host_id;
  // Changes whenever anything in the texture's `mn_texture_info` does.
  uint64_t texture_stamp;
  // The factors for colour.
  struct mn_blend blend;
  // The factors for the canvas's alpha.
  struct mn_blend alpha_blend;
  // If `has_scissor`, paint only these pixels, counted from the canvas's top left.
  struct mn_rect scissor;
  bool has_scissor;
} mn_list_run;

// How a painter works.
typedef struct mn_painter_options {
  uint32_t size;
  // Whether it writes premultiplied pixels, which is faster, instead of straight ones.
  bool premultiplied;
  // If above 0, refuses a list whose triangles cover more pixels than this, overlaps counted, before painting.
  uint64_t pixel_budget;
  const struct mn_limits *limits;
} mn_painter_options;

// Paints with no GPU. It keeps its scratch memory from one picture to the next. Marionet must have the pixels of
// every texture that it paints.
typedef struct mn_painter {
  uint32_t id;
} mn_painter;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". The string lasts for ever.
const char *mn_version(void);

// Why the last failed call on this thread failed: "file: place: reason", with any advice on a second line.
// It is empty if none has, and never NULL.
const char *mn_error_message(void);

// The same failure in parts.
mn_status mn_error_get_info(struct mn_error_info *info);

// Reads "#rgb", "#rrggbb", "#rrggbbaa" or a basic name such as "white".
mn_status mn_color_parse(const char *text, struct mn_color *color);

// Reads a preset: "premultiplied", "straight", "additive" or "disable".
mn_status mn_blend_parse(const char *text, struct mn_blend *blend);

// A frame that is the whole of a texture which the host owns. `host_id` is any number from 1 to 2^63 - 1, and
// comes back in runs. `name` is for messages. A tracker tells when the texture is no longer used.
mn_status mn_frame_from_host_texture(const char *name,
                                     uint64_t host_id,
                                     uint32_t width,
                                     uint32_t height,
                                     mn_alpha alpha,
                                     struct mn_frame *frame);

// A frame of these pixels, which are copied: RGBA with straight alpha, top row first.
mn_status mn_frame_from_pixels(const char *name,
                               uint32_t width,
                               uint32_t height,
                               const uint8_t *rgba,
                               size_t length,
                               struct mn_frame *frame);

// Another picture on the texture of `other`, which may be turned and trimmed.
mn_status mn_frame_from_region(struct mn_frame other, const struct mn_region *region, struct mn_frame *frame);

// Tells about a frame.
mn_status mn_frame_get_info(struct mn_frame frame, struct mn_frame_info *info);

// Frees the handle. Whatever uses the frame carries on.
mn_status mn_frame_free(struct mn_frame frame);

// Tells about a texture. Once nothing uses the texture, this gives MN_STATUS_STALE_HANDLE.
mn_status mn_texture_get_info(uint64_t texture, struct mn_texture_info *info);

// Copies one mipmap level: RGBA, top row first. Each level's sides are half the last one's, and at least 1.
mn_status mn_texture_read_pixels(uint64_t texture, uint32_t level, uint8_t *rgba, size_t capacity, size_t *length);

// Sets the filter of every picture on a texture.
mn_status mn_texture_set_filter(uint64_t texture, mn_filter filter);

// Makes mipmaps of a texture's pixels, and of any that replace them, so that it does not shimmer when shown small.
// Levels that came with its file stay as they are. Trackers report a change as MN_TEXTURE_CHANGE_KIND_REPLACED.
// A texture that has no pixels is refused.
mn_status mn_texture_set_mipmaps(uint64_t texture, bool is_on);

// Makes a page that has no pixels stand for a texture of the host's, in all its users: see `mn_rig_get_pages`.
// The host's texture may be a scaled copy of the page. Binding again replaces the id, and is reported by
// trackers as MN_TEXTURE_CHANGE_KIND_REPLACED.
mn_status mn_texture_bind(uint64_t texture, uint64_t host_id, mn_alpha alpha);

// A tracker of every texture whose id any call has given or will give, and of all the host's.
mn_status mn_tracker_new(struct mn_tracker *tracker);

// The next change. Call it until the kind is NONE, after reading a frame's runs and before drawing them.
mn_status mn_tracker_next(struct mn_tracker tracker, struct mn_texture_event *event);

// Frees a tracker.
mn_status mn_tracker_free(struct mn_tracker tracker);

// Makes assets. If this fails, no callback is called.
mn_status mn_assets_new(const struct mn_asset_options *options, struct mn_assets *assets);

// Assets for another thread, which share files, textures and rigs, and have their own frame names.
mn_status mn_assets_clone(struct mn_assets assets, struct mn_assets *clone);

// Frees assets. What was loaded from them carries on.
mn_status mn_assets_free(struct mn_assets assets);

// Makes `path` mean a copy of these bytes, whatever the folder or the callbacks have there.
mn_status mn_assets_add_file(struct mn_assets assets, const char *path, const uint8_t *bytes, size_t length);

// Frees an added file's bytes. What was loaded from it stays loaded.
mn_status mn_assets_remove_file(struct mn_assets assets, const char *path, bool *was_there);

// Makes `path` mean the texture of `frame`, for atlases, rigs and pictures alike. No file is read for it.
mn_status mn_assets_add_texture(struct mn_assets assets, const char *path, struct mn_frame frame);

// Forgets the texture at `path`, added or loaded. It is freed with its last user.
mn_status mn_assets_remove_texture(struct mn_assets assets, const char *path, bool *was_there);

// Reads an image file again into the same texture, so that all its users show the new pixels.
mn_status mn_assets_reload_texture(struct mn_assets assets, const char *path);

// What a file holds, going by its content: "texture", "atlas", "skeleton", "animations", "particles", "scene",
// "outfit" or "unknown". Later releases may add more.
mn_status mn_assets_identify(struct mn_assets assets, const char *path, const char **kind);

// Loads a plist, JSON or Spine atlas and its pages, and caches its frames by name.
mn_status mn_assets_load_atlas(struct mn_assets assets, const char *path);

// Forgets the frame names that an atlas lists, and tells how many.
mn_status mn_assets_remove_atlas(struct mn_assets assets, const char *path, size_t *count);

// The picture that an asset key names: a cached frame's name, an image's path, or "ATLAS#FRAME".
mn_status mn_assets_picture(struct mn_assets assets, const char *key, struct mn_frame *frame);

// Decodes an image file's bytes, turning a photo upright. Nothing is cached. `name` is for messages.
mn_status mn_assets_decode_picture(struct mn_assets assets,
                                   const char *name,
                                   const uint8_t *bytes,
                                   size_t length,
                                   struct mn_frame *frame);

// The cached frame with this name or alias.
mn_status mn_assets_frame(struct mn_assets assets, const char *name, struct mn_frame *frame);

// Whether a cached frame has this name or alias.
mn_status mn_assets_has_frame(struct mn_assets assets, const char *name, bool *has_it);

// The names of the cached frames, sorted.
mn_status mn_assets_frame_names(struct mn_assets assets, struct mn_text_list *names);

// Caches a frame, in place of any of that name. Outfits can then name it.
mn_status mn_assets_add_frame(struct mn_assets assets, const char *name, struct mn_frame frame);

// Forgets a cached frame.
mn_status mn_assets_remove_frame(struct mn_assets assets, const char *name, bool *was_there);

// Frees the rigs, frames and loaded textures that nothing uses. A handle that has not been freed is a user.
mn_status mn_assets_remove_unused(struct mn_assets assets);

// Counts what is held.
mn_status mn_assets_report(struct mn_assets assets, struct mn_asset_report *report);

// What was odd about the atlases and pictures that have loaded since the last call, up to 100 sentences.
mn_status mn_assets_take_warnings(struct mn_assets assets, struct mn_text_list *warnings);

// Loads a Spine skeleton of any version that Marionet reads, JSON or binary, with its atlas and pages.
mn_status mn_rig_load(struct mn_assets assets,
                      const char *path,
                      const struct mn_rig_options *options,
                      struct mn_rig *rig);

// Frees the handle. Skeletons of the rig carry on.
mn_status mn_rig_free(struct mn_rig rig);

// Tells about a rig.
mn_status mn_rig_get_info(struct mn_rig rig, struct mn_rig_info *info);

// One of its lists of names, in the order of their indices.
mn_status mn_rig_get_names(struct mn_rig rig, mn_rig_list list, struct mn_text_list *names);

// The ids of the textures that its pictures lie on. `mn_texture_get_info` gives each one's name and size.
mn_status mn_rig_get_pages(struct mn_rig rig, uint64_t *textures, size_t capacity, size_t *count);

// The index of the bone with this name.
mn_status mn_rig_find_bone(struct mn_rig rig, const char *name, uint32_t *index);

// The index of the slot with this name.
mn_status mn_rig_find_slot(struct mn_rig rig, const char *name, uint32_t *index);

// The index of the animation with this name.
mn_status mn_rig_find_animation(struct mn_rig rig, const char *name, uint32_t *index);

// Tells about a bone.
mn_status mn_rig_get_bone(struct mn_rig rig, uint32_t index, struct mn_bone_info *info);

// Tells about a slot.
mn_status mn_rig_get_slot(struct mn_rig rig, uint32_t index, struct mn_slot_info *info);

// Tells about an animation.
mn_status mn_rig_get_animation(struct mn_rig rig, uint32_t index, struct mn_animation_info *info);

// Tells about a constraint.
mn_status mn_rig_get_constraint(struct mn_rig rig, uint32_t index, struct mn_constraint_info *info);

// A skeleton in its setup pose. It needs no scene.
mn_status mn_skeleton_new(struct mn_rig rig, struct mn_skeleton *skeleton);

// A copy with the same pose, animations and outfit, which is in no scene.
mn_status mn_skeleton_clone(struct mn_skeleton skeleton, struct mn_skeleton *clone);

// Frees a skeleton. One that is in a scene goes with its node instead.
mn_status mn_skeleton_free(struct mn_skeleton skeleton);

// A new handle on its rig, with whatever it has borrowed.
mn_status mn_skeleton_get_rig(struct mn_skeleton skeleton, struct mn_rig *rig);

// Moves it on by one frame's time and poses it. 0 poses it for what has just been played.
// Many skeletons are posed several times faster together: see `mn_skeletons_advance`.
mn_status mn_skeleton_advance(struct mn_skeleton skeleton, double seconds);

// The same for a long stretch of time, which physics is stepped through, within the limits of its assets.
mn_status mn_skeleton_fast_forward(struct mn_skeleton skeleton, double seconds);

// An empty store of poses, at from 1 to 1,000 frames a second. Skeletons of any rigs can share it.
mn_status mn_shared_poses_new(double frames_per_second, struct mn_shared_poses *poses);

// How many poses it holds.
mn_status mn_shared_poses_count(struct mn_shared_poses poses, size_t *count);

// Frees the handle. Skeletons that share the poses carry on.
mn_status mn_shared_poses_free(struct mn_shared_poses poses);

// Takes its poses from `poses` whenever it can. Swaps and outfits stay its own. The null handle ends that.
mn_status mn_skeleton_share_poses(struct mn_skeleton skeleton, struct mn_shared_poses poses);

// Plays an animation now, in place of all that its track has. Tracks are from 0 to 255, and higher ones lie over
// lower ones. The pose follows at the next advance. `entry` gets an id above 0, for settings and events.
mn_status mn_skeleton_play(struct mn_skeleton skeleton,
                           uint32_t track,
                           const char *animation,
                           bool looping,
                           uint32_t *entry);

// Plays an animation after the last one on its track. A `delay` above 0 counts from that one's start; 0 or less,
// from its end.
mn_status mn_skeleton_queue(struct mn_skeleton skeleton,
                            uint32_t track,
                            const char *animation,
                            bool looping,
                            double delay,
                            uint32_t *entry);

// Fades a track out and empties it.
mn_status mn_skeleton_fade_out(struct mn_skeleton skeleton, uint32_t track, double seconds, uint32_t *entry);

// The same after what is queued. `delay` is as for `mn_skeleton_queue`.
mn_status mn_skeleton_queue_fade_out(struct mn_skeleton skeleton,
                                     uint32_t track,
                                     double seconds,
                                     double delay,
                                     uint32_t *entry);

// Changes a setting of an entry that is playing, queued or fading out.
mn_status mn_skeleton_set_entry(struct mn_skeleton skeleton, uint32_t entry, mn_entry_setting setting, double value);

// Plays only the part of an entry's animation between two times.
mn_status mn_skeleton_set_entry_range(struct mn_skeleton skeleton, uint32_t entry, double start, double end);

// Empties a track. The pose stays as it is.
mn_status mn_skeleton_clear_track(struct mn_skeleton skeleton, uint32_t track);

// Empties all tracks.
mn_status mn_skeleton_clear_tracks(struct mn_skeleton skeleton);

// What a track is playing.
mn_status mn_skeleton_get_playing(struct mn_skeleton skeleton, uint32_t track, struct mn_playing *playing);

// Sets the crossfade between animations for which no other is set. At first it is 0.
mn_status mn_skeleton_set_default_fade(struct mn_skeleton skeleton, double seconds);

// Sets the crossfade from one animation to another.
mn_status mn_skeleton_set_fade(struct mn_skeleton skeleton, const char *from, const char *to, double seconds);

// Multiplies the time that all tracks are given.
mn_status mn_skeleton_set_speed(struct mn_skeleton skeleton, double speed);

// What `mn_skeleton_set_speed` was given. At first it is 1.
mn_status mn_skeleton_get_speed(struct mn_skeleton skeleton, double *speed);

// Takes the oldest event. Call it after each advance, until the kind is NONE; old events that nobody takes are dropped.
mn_status mn_skeleton_next_event(struct mn_skeleton skeleton, struct mn_event *event);

// Wears these skins together; later ones win. Slots go back to their setup attachments, unless `keep_slots`, as
// with Spine's own `setSkin`.
mn_status mn_skeleton_set_skins(struct mn_skeleton skeleton, const char *const *skins, size_t count, bool keep_slots);

// The skins that it wears.
mn_status mn_skeleton_get_skins(struct mn_skeleton skeleton, struct mn_text_list *skins);

// Puts bones, slots or both back to the setup pose.
mn_status mn_skeleton_reset_pose(struct mn_skeleton skeleton, bool bones, bool slots);

// Shows one of the slot's attachments, or with NULL nothing, until an animation keys another.
mn_status mn_skeleton_set_attachment(struct mn_skeleton skeleton, const char *slot, const char *attachment);

// Lasts until an animation keys the slot's colour. `mn_skeleton_dye` lasts through that.
mn_status mn_skeleton_set_slot_color(struct mn_skeleton skeleton, const char *slot, struct mn_color color);

// What a slot shows.
mn_status mn_skeleton_get_slot(struct mn_skeleton skeleton, const char *slot, struct mn_slot_state *state);

// The corners of the bounding box attachment that a slot shows. There are none if it shows something else.
mn_status mn_skeleton_get_polygon(struct mn_skeleton skeleton,
                                  const char *slot,
                                  struct mn_vec2 *corners,
                                  size_t capacity,
                                  size_t *count);

// The names of the slots, from back to front.
mn_status mn_skeleton_get_draw_order(struct mn_skeleton skeleton, struct mn_text_list *slots);

// A bone's pose within its parent.
mn_status mn_skeleton_get_bone(struct mn_skeleton skeleton, const char *bone, struct mn_bone_pose *pose);

// Gives a bone a whole pose, and poses the skeleton again. What an animation keys is overwritten by the next
// advance, so call this after it.
mn_status mn_skeleton_set_bone(struct mn_skeleton skeleton, const char *bone, const struct mn_bone_pose *pose);

// From a bone's space to the skeleton's.
mn_status mn_skeleton_get_bone_world(struct mn_skeleton skeleton, const char *bone, struct mn_matrix *world);

// The same for all bones, by index.
mn_status mn_skeleton_get_bone_worlds(struct mn_skeleton skeleton,
                                      struct mn_matrix *worlds,
                                      size_t capacity,
                                      size_t *count);

// Holds a bone, such as an IK target, at a point whatever is keyed.
mn_status mn_skeleton_pin_bone(struct mn_skeleton skeleton, const char *bone, struct mn_vec2 point);

// Lets a pinned bone go.
mn_status mn_skeleton_unpin_bone(struct mn_skeleton skeleton, const char *bone);

// Sets how strongly a constraint acts, from 0 to 1.
mn_status mn_skeleton_set_constraint_mix(struct mn_skeleton skeleton, const char *constraint, float mix);

// Sets the time of a slider's animation.
mn_status mn_skeleton_set_slider_time(struct mn_skeleton skeleton, const char *slider, float seconds);

// Starts, freezes or ends physics.
mn_status mn_skeleton_set_physics(struct mn_skeleton skeleton, mn_physics_mode mode);

// Sets the direction and strength of the wind.
mn_status mn_skeleton_set_wind(struct mn_skeleton skeleton, struct mn_vec2 wind);

// Sets the direction and strength of gravity.
mn_status mn_skeleton_set_gravity(struct mn_skeleton skeleton, struct mn_vec2 gravity);

// Tells physics that the host has moved the character, so that hair and cloth trail behind.
mn_status mn_skeleton_push_physics(struct mn_skeleton skeleton, struct mn_vec2 moved_by);

// The same for a turn about a point, in degrees counter-clockwise.
mn_status mn_skeleton_turn_physics(struct mn_skeleton skeleton, struct mn_vec2 around, float degrees);

// Brings physics to rest, as after a teleport.
mn_status mn_skeleton_reset_physics(struct mn_skeleton skeleton);

// The bounds of its pictures. They are all zero if it shows none.
mn_status mn_skeleton_get_bounds(struct mn_skeleton skeleton, struct mn_rect *bounds, bool *shows_any);

// The slot whose bounding box attachment holds the point, or NULL.
mn_status mn_skeleton_hit_box(struct mn_skeleton skeleton, struct mn_vec2 point, const char **slot);

// The slot whose bounding box attachment a line meets, or NULL.
mn_status mn_skeleton_hit_box_along(struct mn_skeleton skeleton,
                                    struct mn_vec2 from,
                                    struct mn_vec2 to,
                                    const char **slot);

// The frontmost slot with a triangle under the point, or NULL.
mn_status mn_skeleton_hit_picture(struct mn_skeleton skeleton, struct mn_vec2 point, const char **slot);

// Shows a frame in place of a slot's picture. It follows the slot's bone, mesh and colour.
mn_status mn_skeleton_swap(struct mn_skeleton skeleton,
                           const char *slot,
                           struct mn_frame frame,
                           const struct mn_swap_options *options);

// Takes back a slot's swaps and loans, or if `attachment` is not NULL, those for that attachment.
mn_status mn_skeleton_unswap(struct mn_skeleton skeleton, const char *slot, const char *attachment);

// Adds a frame over a slot's own picture, or to an empty slot.
mn_status mn_skeleton_overlay(struct mn_skeleton skeleton,
                              const char *slot,
                              struct mn_frame frame,
                              const struct mn_swap_options *options);

// Takes off a slot's overlays.
mn_status mn_skeleton_remove_overlays(struct mn_skeleton skeleton, const char *slot);

// Multiplies a slot's colour, whatever animations key.
mn_status mn_skeleton_dye(struct mn_skeleton skeleton, const char *slot, struct mn_color color);

// Takes a dye back.
mn_status mn_skeleton_undye(struct mn_skeleton skeleton, const char *slot);

// Leaves a slot undrawn, whatever animations key.
mn_status mn_skeleton_hide(struct mn_skeleton skeleton, const char *slot);

// Draws a hidden slot again.
mn_status mn_skeleton_unhide(struct mn_skeleton skeleton, const char *slot);

// Takes off everything: swaps, overlays, dyes, hidden slots and the outfit.
mn_status mn_skeleton_undress(struct mn_skeleton skeleton);

// Wears an outfit in place of the one worn. `json` is the text of an outfit file, whose pictures are asset keys.
// On failure nothing changes.
mn_status mn_skeleton_wear(struct mn_skeleton skeleton, struct mn_assets assets, const char *json);

// The same for the outfit file at a path, whose pictures are looked for beside it first.
mn_status mn_skeleton_wear_file(struct mn_skeleton skeleton, struct mn_assets assets, const char *path);

// Adds an item to the outfit, in place of any of its name. `json` is one entry of an outfit's "items".
mn_status mn_skeleton_put_on(struct mn_skeleton skeleton, struct mn_assets assets, const char *json);

// Takes off the item with this name, which brings back whatever it covered.
mn_status mn_skeleton_take_off(struct mn_skeleton skeleton, const char *name);

// What it wears, as the text of an outfit file. Direct swaps and dyes are not part of it.
mn_status mn_skeleton_get_outfit(struct mn_skeleton skeleton, const char **json);

// Shows another rig's attachment in a slot. `mn_skeleton_unswap` takes it back.
mn_status mn_skeleton_borrow_attachment(struct mn_skeleton skeleton,
                                        const char *slot,
                                        struct mn_rig lender,
                                        const char *attachment,
                                        const struct mn_loan_options *options);

// Shows slots of another rig, keeping their places relative to each other. `json` is one entry of an item's "borrow",
// without "rig" and "atlas". `mn_skeleton_unswap` takes each slot back.
mn_status mn_skeleton_borrow_slots(struct mn_skeleton skeleton, struct mn_rig lender, const char *json);

// Makes another rig's skin one that this skeleton can wear, under `name`, or if that is NULL under its own.
mn_status mn_skeleton_borrow_skin(struct mn_skeleton skeleton,
                                  struct mn_rig lender,
                                  const char *skin,
                                  const char *name);

// How many swaps and overlays a slot wears, whether they show now or not. The outfit's have the lower indices.
mn_status mn_skeleton_count_worn_pictures(struct mn_skeleton skeleton, const char *slot, uint32_t *count);

// Tells about one of them, and gives its settings as `mn_skeleton_place_picture` takes them.
mn_status mn_skeleton_get_worn_picture(struct mn_skeleton skeleton,
                                       const char *slot,
                                       uint32_t index,
                                       struct mn_worn_picture *picture,
                                       struct mn_swap_options *placing);

// Changes a picture that is shown, from where it is now. An outfit's item is edited.
mn_status mn_skeleton_adjust_picture(struct mn_skeleton skeleton,
                                     const char *slot,
                                     uint32_t index,
                                     mn_adjustment how,
                                     struct mn_vec2 by);

// Gives a worn picture other settings, whose `attachment` must be NULL. An outfit's item is edited.
mn_status mn_skeleton_place_picture(struct mn_skeleton skeleton,
                                    const char *slot,
                                    uint32_t index,
                                    const struct mn_swap_options *options);

// Takes off one worn picture. An outfit's item keeps the rest of what it has.
mn_status mn_skeleton_remove_picture(struct mn_skeleton skeleton, const char *slot, uint32_t index);

// Whether the worn skins give a slot a region or a mesh, which a swap needs. Other slots take overlays.
mn_status mn_skeleton_can_swap(struct mn_skeleton skeleton, const char *slot, bool *can);

// A sentence for each setting of a worn picture that can have no effect.
mn_status mn_skeleton_get_dress_warnings(struct mn_skeleton skeleton, struct mn_text_list *warnings);

// Copies the pictures that it wears to one new texture, so that it is one draw call. `max_side` bounds that
// texture, and what does not fit goes on others; 0 stands for 4,096. Marionet must have the pictures' pixels.
mn_status mn_skeleton_bake(struct mn_skeleton skeleton, uint32_t max_side);

// Moves skeletons on by one frame's time and poses them, those of one rig side by side in vector lanes. Each must
// be in the list once, and in no scene. If one fails, the rest are still posed, and the first failure is returned.
mn_status mn_skeletons_advance(const struct mn_skeleton *skeletons, size_t count, double seconds);

// Writes skeletons as they were last posed. Each gets a status of its own, and the first failure is returned.
mn_status mn_skeletons_write(struct mn_output *outputs, size_t count, const struct mn_vertex_layout *layout);

// Advances and writes in one pass, which is the fastest way through a frame. With a NULL layout it only advances.
mn_status mn_skeletons_update(struct mn_output *outputs,
                              size_t count,
                              const struct mn_vertex_layout *layout,
                              double seconds);

// How many vertices, indices and runs it has as last posed, for sizing buffers.
mn_status mn_skeleton_measure(struct mn_skeleton skeleton,
                              uint32_t *vertex_count,
                              uint32_t *index_count,
                              uint32_t *run_count);

// One of its runs, in drawing order. They need reading only when an output `is_new`.
mn_status mn_skeleton_get_run(struct mn_skeleton skeleton, uint32_t index, struct mn_run *run);

// Every slot in drawing order, also the empty ones, so that a host can draw its own nodes between them.
mn_status mn_skeleton_get_slot_ranges(struct mn_skeleton skeleton,
                                      struct mn_slot_range *ranges,
                                      size_t capacity,
                                      size_t *count);

// An empty scene.
mn_status mn_scene_new(struct mn_scene *scene);

// Reads a scene file and all that it names.
mn_status mn_scene_load(struct mn_assets assets, const char *path, struct mn_scene_file *file, struct mn_scene *scene);

// Frees a scene and all its nodes.
mn_status mn_scene_free(struct mn_scene scene);

// Tells about a scene.
mn_status mn_scene_get_info(struct mn_scene scene, struct mn_scene_info *info);

// The group that all other nodes are below.
mn_status mn_scene_root(struct mn_scene scene, struct mn_node *root);

// The first node with this name.
mn_status mn_scene_find(struct mn_scene scene, const char *name, struct mn_node *node);

// The topmost visible sprite or skeleton with a triangle under a point, or the null handle.
mn_status mn_scene_pick(struct mn_scene scene, struct mn_vec2 point, struct mn_node *node);

// The bounds of all that is visible. They are all zero if nothing is.
mn_status mn_scene_get_bounds(struct mn_scene scene, struct mn_rect *bounds, bool *shows_any);

// Sets the texture pixels to a point for all sprites: 2 for double-resolution art.
mn_status mn_scene_set_content_scale(struct mn_scene scene, float scale);

// Whether sprites that are wholly off the canvas are left out of the list. On at first.
mn_status mn_scene_set_culling(struct mn_scene scene, bool culling);

// Moves all skeletons and frame animations on by one frame's time, and tells how many events the frame
// animations had: see `mn_scene_get_frame_event`. Skeletons keep their own.
mn_status mn_scene_advance(struct mn_scene scene, double seconds, uint32_t *frame_event_count);

// The same for a long stretch of time, which physics is stepped through. It heeds the lowest limits among the
// assets that the scene and its rigs came from.
mn_status mn_scene_fast_forward(struct mn_scene scene, double seconds, uint32_t *frame_event_count);

// Adds a node that shows nothing but its children, as the last child of `parent`.
mn_status mn_node_add_group(struct mn_node parent, struct mn_node *node);

// Adds a Cocos2d-x batch node, whose descendants must all be sprites on the texture of `frame`. Neighbouring
// sprites merge into one run without it.
mn_status mn_node_add_batch(struct mn_node parent, struct mn_frame frame, struct mn_node *node);

// Adds a skeleton of this rig. `mn_node_get_skeleton` reaches it.
mn_status mn_node_add_skeleton(struct mn_node parent, struct mn_rig rig, struct mn_node *node);

// A node's skeleton, for every `mn_skeleton_` call but `mn_skeleton_free`. The handle goes with the node.
mn_status mn_node_get_skeleton(struct mn_node node, struct mn_skeleton *skeleton);

// Removes a node and all below it. Their handles become stale.
mn_status mn_node_remove(struct mn_node node);

// Makes it the last child of another node of the same scene.
mn_status mn_node_move_to(struct mn_node node, struct mn_node parent);

// Its parent, or for the root the null handle.
mn_status mn_node_get_parent(struct mn_node node, struct mn_node *parent);

// Its children, in the order that they were added.
mn_status mn_node_get_children(struct mn_node node, struct mn_node *children, size_t capacity, size_t *count);

// Tells about a node.
mn_status mn_node_get_info(struct mn_node node, struct mn_node_info *info);

// Gives it a label for `mn_scene_find`.
mn_status mn_node_set_name(struct mn_node node, const char *name);

// Places its anchor, in points from the bottom left of the parent's box.
mn_status mn_node_set_position(struct mn_node node, float x, float y);

// Turns it about its anchor, in degrees clockwise.
mn_status mn_node_set_rotation(struct mn_node node, float degrees);

// Scales it about its anchor.
mn_status mn_node_set_scale(struct mn_node node, float x, float y);

// Skews it, in degrees.
mn_status mn_node_set_skew(struct mn_node node, float x, float y);

// Sets the point that is placed and turned about, as a fraction of the content size.
mn_status mn_node_set_anchor(struct mn_node node, float x, float y);

// Sets the size of its box in points. A sprite stretches to fill it.
mn_status mn_node_set_content_size(struct mn_node node, float width, float height);

// Sets its order among siblings. Below zero draws before the parent.
mn_status mn_node_set_z(struct mn_node node, int32_t z);

// Sets its order across the whole scene, which comes before the tree's.
mn_status mn_node_set_global_z(struct mn_node node, float z);

// Shows or hides it and all below it.
mn_status mn_node_set_visible(struct mn_node node, bool visible);

// Sets its tint, whose alpha is not used.
mn_status mn_node_set_color(struct mn_node node, struct mn_color color);

// Sets its opacity, from 0 to 255.
mn_status mn_node_set_opacity(struct mn_node node, uint8_t opacity);

// Whether its children are tinted by its colour.
mn_status mn_node_set_cascade_color(struct mn_node node, bool cascades);

// Whether its children fade with its opacity.
mn_status mn_node_set_cascade_opacity(struct mn_node node, bool cascades);

// Paints it and all below it only inside a rectangle of its own space, or if not `is_on`, anywhere.
mn_status mn_node_set_scissor(struct mn_node node, bool is_on, struct mn_rect area);

// Gives it a tag that comes back with each run, or if not `is_own`, its parent's.
mn_status mn_node_set_material(struct mn_node node, bool is_own, uint32_t material);

// Sets the blend of a sprite or a batch node.
mn_status mn_node_set_blend(struct mn_node node, struct mn_blend blend);

// Places it on a bone of its parent, which must be a skeleton. NULL takes it off.
mn_status mn_node_follow_bone(struct mn_node node, const char *bone);

// Draws it just after a slot of its parent, which must be a skeleton. NULL ends that.
mn_status mn_node_draw_at_slot(struct mn_node node, const char *slot);

// From its own space to scene space.
mn_status mn_node_to_scene(struct mn_node node, struct mn_matrix *transform);

// Where a point of the scene is in its own space. There is no such place if it is scaled to nothing.
mn_status mn_node_to_local(struct mn_node node, struct mn_vec2 point, struct mn_vec2 *local, bool *exists);

// The upright bounds of its box in scene space; for a skeleton, of its pictures. Children do not count.
mn_status mn_node_get_bounds(struct mn_node node, struct mn_rect *bounds);

// Whether a point of the scene is on one of its own triangles.
mn_status mn_node_contains(struct mn_node node, struct mn_vec2 point, bool *contains);

// Adds a sprite, as the last child of `parent`.
mn_status mn_node_add_sprite(struct mn_node parent, struct mn_frame frame, struct mn_node *node);

// Adds a sprite that draws just the visible pixels, as a traced mesh. NULL options are the defaults.
mn_status mn_node_add_polygon(struct mn_node parent,
                              struct mn_frame frame,
                              const struct mn_trace_options *options,
                              struct mn_node *node);

// Adds a nine-slice of a ".9.png", whose one-pixel border marks the centre.
mn_status mn_node_add_nine_patch(struct mn_node parent, struct mn_frame frame, struct mn_node *node);

// Adds a sprite that is a rectangle of the node's colour, with no texture.
mn_status mn_node_add_solid(struct mn_node parent, float width, float height, struct mn_node *node);

// A new handle on the frame that it shows, or for a solid sprite the null handle.
mn_status mn_sprite_get_frame(struct mn_node sprite, struct mn_frame *frame);

// Shows another frame. The content size becomes that frame's; flips and slices stay.
mn_status mn_sprite_set_frame(struct mn_node sprite, struct mn_frame frame);

// Turns one of its switches on or off.
mn_status mn_sprite_set_flag(struct mn_node sprite, mn_sprite_flag flag, bool is_on);

// Makes a nine-slice as Cocos2d-x does: fractions of the trimmed picture, from its top left.
mn_status mn_sprite_set_center_rect(struct mn_node sprite, struct mn_rect center);

// Makes a nine-slice with borders in points of the untrimmed picture.
mn_status mn_sprite_set_insets(struct mn_node sprite, float left, float top, float right, float bottom);

// Draws it as a mesh, in a box of its frame's size. `positions` are in the picture and `texels` on the texture,
// both in pixels from the top left, and there are as many of each.
mn_status mn_sprite_set_mesh(struct mn_node sprite,
                             const struct mn_vec2 *positions,
                             size_t position_count,
                             const struct mn_vec2 *texels,
                             size_t texel_count,
                             const uint32_t *indices,
                             size_t index_count);

// Starts a flip-book, in place of any that is playing. Its first frame shows at once.
mn_status mn_sprite_play(struct mn_node sprite,
                         struct mn_flip_book flip_book,
                         const struct mn_flip_book_options *options);

// Stops any flip-book where it is.
mn_status mn_sprite_stop(struct mn_node sprite);

// A flip-book that plays these frames once.
mn_status mn_flip_book_new(const struct mn_frame *frames,
                           size_t count,
                           double seconds_per_frame,
                           struct mn_flip_book *flip_book);

// Frees the handle. Sprites that play the flip-book carry on.
mn_status mn_flip_book_free(struct mn_flip_book flip_book);

// Loads an animation plist and its sheets, or a sheet's own animations, and caches them by name. `missing` gets the
// frames that no atlas has, which are left out.
mn_status mn_assets_load_flip_books(struct mn_assets assets, const char *path, struct mn_text_list *missing);

// The cached flip-book of this name.
mn_status mn_assets_flip_book(struct mn_assets assets, const char *name, struct mn_flip_book *flip_book);

// The names of the cached flip-books, sorted.
mn_status mn_assets_flip_book_names(struct mn_assets assets, struct mn_text_list *names);

// One of the events that flip-books had during the last advance. Its node is the null handle if that has been removed.
mn_status mn_scene_get_frame_event(struct mn_scene scene, uint32_t index, struct mn_frame_event *event);

// The camera that shows all of a part of the scene on a canvas of this size, as large as fits.
mn_status mn_camera_fitting(uint32_t width, uint32_t height, struct mn_rect area, struct mn_matrix *camera);

// The camera that puts a point of the scene in the middle of such a canvas, and magnifies about it.
mn_status mn_camera_looking_at(uint32_t width,
                               uint32_t height,
                               struct mn_vec2 center,
                               float zoom,
                               struct mn_matrix *camera);

// Brings the scene's list up to date. Only what has changed is written again.
mn_status mn_scene_draw(struct mn_scene scene, const struct mn_view *view);

// What `mn_scene_draw` drew last.
mn_status mn_scene_get_list(struct mn_scene scene, struct mn_draw_list *list);

// One run of that list.
mn_status mn_scene_get_run(struct mn_scene scene, uint32_t index, struct mn_list_run *run);

// Makes a painter.
mn_status mn_painter_new(const struct mn_painter_options *options, struct mn_painter *painter);

// Frees a painter.
mn_status mn_painter_free(struct mn_painter painter);

// Paints what `mn_scene_draw` drew last: RGBA, top row first, 4 bytes for each pixel of the list's canvas.
mn_status mn_painter_paint_scene(struct mn_painter painter, struct mn_scene scene, uint8_t *rgba, size_t capacity);

// Paints one skeleton as last posed, whose space stands for the scene's. The view may ask for no debug lines.
mn_status mn_painter_paint_skeleton(struct mn_painter painter,
                                    struct mn_skeleton skeleton,
                                    const struct mn_view *view,
                                    uint8_t *rgba,
                                    size_t capacity);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MARIONET_H */
