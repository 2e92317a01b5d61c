/* Estimates the cost of one of Lua's pattern searches. Lua cannot be interrupted in a search, and a
 * short pattern can backtrack for years, so a dry run here counts the steps first. */
#ifndef LOPE_SCRIPT_SANDBOX_PATTERN_H
#define LOPE_SCRIPT_SANDBOX_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct PatternSearch {
    const char *text, *text_end;
    const char *pattern, *pattern_end;
    size_t from;
    bool plain;      /* no character of the pattern is special */
    bool may_anchor; /* a first '^' ties it to `from` */
    double most_matches, most_steps;
} PatternSearch;

typedef struct PatternCost {
    double steps; /* just over most_steps, if it gave up */
    double matches;
    size_t end; /* of the last match */
} PatternCost;

/* The count stops at a malformed pattern, where Lua would raise an error. */
PatternCost lp_pattern_cost(const PatternSearch *search);

#endif
