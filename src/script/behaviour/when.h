/* A behaviour's `when`: tests of the steering's facts, made in C so that a behaviour with nothing
 * to do costs no call into Lua. lua/runtime/when.lua reads the text. */
#ifndef LOPE_SCRIPT_BEHAVIOUR_WHEN_H
#define LOPE_SCRIPT_BEHAVIOUR_WHEN_H

#include "script/bind/binding.h"

#include <math.h>

enum { MOST_TESTS = 4 };

typedef enum WhenTestKind { TEST_IS, TEST_NOT, TEST_ABOVE, TEST_BELOW } WhenTestKind;

/* `fact` and `other` are offsets in a lope_facts. */
typedef struct WhenTest {
    WhenTestKind kind;
    uint16_t fact, other;
    bool has_other; /* else it is compared with its limit */
} WhenTest;

/* A condition holds if any of its tests does. A count of 0 means that the behaviour has no
 * `when`. */
typedef struct WhenCondition {
    int count;
    WhenTest tests[MOST_TESTS];
} WhenCondition;

/* The numbers that one run's tests compare with, kept until its params change. */
typedef struct WhenLimits {
    bool known;
    double values[MOST_TESTS];
} WhenLimits;

/* For the runtime: the names of the facts that are numbers and of those that are flags. */
const char *lp_number_fact_at(size_t index);
const char *lp_flag_fact_at(size_t index);

/* Both read the runtime's list of tests at that index. */
WhenCondition lp_to_condition(lua_State *L, int tests);
WhenLimits lp_find_limits(lua_State *L, int tests, int params);

static inline double size_of_fact(const lope_facts *facts, size_t offset) {
    return fabs(*(const double *)(const void *)((const char *)facts + offset));
}

static inline bool passes(const WhenTest *test, const lope_facts *facts, double limit) {
    if (test->kind <= TEST_NOT) return ((const bool *)facts)[test->fact] == (test->kind == TEST_IS);
    double size = size_of_fact(facts, test->fact);
    if (test->has_other) limit = size_of_fact(facts, test->other);
    return test->kind == TEST_ABOVE ? size > limit : size < limit;
}

static inline bool lp_holds(const WhenCondition *when, const WhenLimits *limits,
                            const lope_facts *facts) {
    for (int i = 0; i < when->count; i++) {
        if (passes(&when->tests[i], facts, limits->values[i])) return true;
    }
    return false;
}

#endif
