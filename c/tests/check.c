// Runs the tests, or those with the first argument in their names.

#include "check.h"

#include <stdarg.h>
#include <stdio.h>

static struct {
    const char *name;
    void (*run)(void);
} tests[128];
static size_t test_count;

void add_test(const char *name, void (*run)(void)) {
    CHECK(test_count < COUNT(tests));
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void fail(const char *file, int line, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s:%d: FAILED: ", file, line);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    exit(EXIT_FAILURE);
}

void check_status(const char *file, int line, mn_status found, mn_status wanted, const char *words) {
    const char *message = found == MN_STATUS_OK ? "" : mn_error_message();
    if (found == wanted && strstr(message, words)) return;
    fail(file, line, "status %u \"%s\", not %u \"%s\"", (unsigned)found, message, (unsigned)wanted, words);
}

void check_near(const char *file, int line, double found, double wanted) {
    if (!(fabs(found - wanted) < 1e-3)) fail(file, line, "%f, not %f", found, wanted);
}

void check_text(const char *file, int line, const char *found, const char *wanted) {
    if (found && wanted ? strcmp(found, wanted) == 0 : found == wanted) return;
    fail(file, line, "\"%s\", not \"%s\"", found ? found : "(NULL)", wanted ? wanted : "(NULL)");
}

void check_list(const char *file, int line, mn_text_list found, const char *wanted) {
    char joined[512] = "";
    for (size_t index = 0; index < found.count; index++) {
        size_t end = strlen(joined);
        snprintf(joined + end, sizeof joined - end, "%s%s", index ? " " : "", found.items[index]);
    }
    check_text(file, line, joined, wanted);
}

void check_color(const char *file, int line, mn_color found, uint32_t wanted) {
    uint32_t packed = (uint32_t)found.r << 24 | (uint32_t)found.g << 16 | (uint32_t)found.b << 8 | found.a;
    if (packed != wanted) fail(file, line, "#%08x, not #%08x", (unsigned)packed, (unsigned)wanted);
}

int main(int count, char *arguments[]) {
    unsigned passed = 0;
    for (size_t index = 0; index < test_count; index++) {
        if (count > 1 && !strstr(tests[index].name, arguments[1])) continue;
        fprintf(stderr, "%s\n", tests[index].name);
        tests[index].run();
        passed++;
    }
    fprintf(stderr, "%u passed\n", passed);
    return passed > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
