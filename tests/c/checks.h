/* For the C tests: cmocka, seeded numbers, an allocator that
 * counts and refuses, and data from outside the project. */
#ifndef LOPE_TESTS_CHECKS_H
#define LOPE_TESTS_CHECKS_H

#include <lope/base.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* cmocka's own comparison works in floats. NaN fails these. */
#define assert_at_most(value, limit) check_at_most(value, limit, #value, __LINE__)
#define assert_near(value, expected, tolerance)                                                    \
    assert_at_most(fabs((value) - (expected)), tolerance)

static inline void check_at_most(double value, double limit, const char *what, int line) {
    if (!(value <= limit)) fail_msg("line %d: %s is %.17g, over %.17g", line, what, value, limit);
}

static inline void assert_error(const lope_error *error, lope_error_code code, const char *part) {
    if (!strstr(error->message, part)) fail_msg("\"%s\" lacks \"%s\"", error->message, part);
    assert_int_equal(error->code, code);
}

static inline double random_between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

static inline int random_below(uint64_t *seed, int limit) {
    return (int)random_between(seed, 0, limit);
}

typedef struct Budget {
    size_t grants; /* requests that will still be met */
    size_t bytes;  /* in use, by the sizes that the caller states */
} Budget;

static inline void *budget_resize(void *user, void *memory, size_t old_size, size_t new_size) {
    Budget *budget = user;
    if (new_size > 0 && budget->grants == 0) return NULL;
    budget->bytes += new_size - old_size;
    if (new_size == 0) {
        free(memory);
        return NULL;
    }
    budget->grants--;
    return realloc(memory, new_size);
}

static inline lope_allocator budget_allocator(Budget *budget) {
    return (lope_allocator){sizeof(lope_allocator), budget, budget_resize};
}

/* A file under LOPE_TEST_DATA, with a NUL after it, for the caller to free. Without that folder,
 * the test is skipped. */
static inline char *read_data(const char *name, size_t *size) {
    const char *folder = getenv("LOPE_TEST_DATA");
    if (!folder || !*folder) {
        print_message("# skipped: %s needs LOPE_TEST_DATA\n", name);
        skip();
    }
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    if (!file) fail_msg("cannot open %s", path);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    *size = (size_t)ftell(file);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    char *bytes = calloc(*size + 1, 1);
    assert_int_equal(fread(bytes, 1, *size, file), *size);
    (void)fclose(file);
    return bytes;
}

#endif
