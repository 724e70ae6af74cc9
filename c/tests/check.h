// What the tests are written with. A failed check ends the program.

#ifndef CHECK_H
#define CHECK_H

#include <marionet.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TEST(name)                                                                       \
    static void name(void);                                                              \
    __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); } \
    static void name(void)

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define HERE __FILE__, __LINE__

#define CHECK(condition) ((condition) ? (void)0 : fail(HERE, "%s", #condition))
#define OK(call) check_status(HERE, call, MN_STATUS_OK, "")
// The call fails with MN_STATUS_`status`, and its message has `words` in it.
#define FAILS(call, status, words) check_status(HERE, call, MN_STATUS_##status, words)
#define NEAR(found, wanted) check_near(HERE, (double)(found), (double)(wanted))
#define POINT_IS(found, wanted_x, wanted_y) (NEAR((found).x, wanted_x), NEAR((found).y, wanted_y))
#define RECT_IS(found, x, y, w, h) (POINT_IS(found, x, y), NEAR((found).width, w), NEAR((found).height, h))
#define TEXT_IS(found, wanted) check_text(HERE, found, wanted)
// `wanted` has a space between each two.
#define LIST_IS(found, wanted) check_list(HERE, found, wanted)
// `wanted` is 0xRRGGBBAA.
#define COLOR_IS(found, wanted) check_color(HERE, found, wanted)

void add_test(const char *name, void (*run)(void));
__attribute__((noreturn)) void fail(const char *file, int line, const char *format, ...);
void check_status(const char *file, int line, mn_status found, mn_status wanted, const char *words);
void check_near(const char *file, int line, double found, double wanted);
void check_text(const char *file, int line, const char *found, const char *wanted);
void check_list(const char *file, int line, mn_text_list found, const char *wanted);
void check_color(const char *file, int line, mn_color found, uint32_t wanted);

#ifdef __cplusplus
}
#endif

#endif
