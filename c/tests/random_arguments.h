// Random arguments for any call. Each is of the right type but may make no sense, and now and then one is spoilt:
// it breaks a rule of the header, so that the call must fail.

#ifndef RANDOM_ARGUMENTS_H
#define RANDOM_ARGUMENTS_H

#include "studio.h"

typedef enum { ASSETS, RIG, SKELETON, FRAME, TRACKER, POSES, SCENE, NODE, SPRITE, FLIP_BOOK, PAINTER, KINDS } Kind;

// A session starts with one object of each kind, and ends by freeing all that it has made.
void start_session(uint64_t seed);
void end_session(void);
void start_call(void);
// Returns whether an argument was spoilt.
bool end_call(mn_status status);

uint32_t below(uint32_t bound);
bool flag(void);
float number(void);
double step(void);
uint32_t code(uint32_t count);
mn_vec2 point(void);
mn_rect area(void);
mn_color color(void);

// `choices` has a space between each two. An optional text may be NULL without being spoilt.
const char *text(const char *choices);
const char *optional_text(const char *choices);

uint32_t handle(Kind kind);
// The same for a call that frees it.
uint32_t doomed(Kind kind);
// The place for a new handle, which later calls then use.
void *made(Kind kind);
uint64_t texture(void);

// These last for one call.
void *room(size_t size);
// A struct that starts with its size, as this release, an older or a newer one has it. It is a copy of `value`,
// or with NULL zero.
void *sized(size_t size, const void *value);

#endif
