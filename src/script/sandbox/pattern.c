#include "pattern.h"

#include <ctype.h>
#include <string.h>

/* Lua gives up at 32 captures and a depth of 200. These limits are a little higher, so that the
 * cost is never underestimated. */
enum { MOST_CAPTURES = 40, DEEPEST = 220, BYTES_A_STEP = 16 };

typedef struct Capture {
    const char *start, *end; /* `end` is NULL while it is open */
    bool position;
} Capture;

typedef struct DryRun {
    PatternSearch search;
    double steps;
    bool over;
    int depth, count;
    Capture captures[MOST_CAPTURES];
} DryRun;

/* Functions that take a place in the text return the place after their match, or NULL. */
static const char *match(DryRun *r, const char *at, const char *p);

static const char *give_up(DryRun *r) {
    r->over = true;
    return NULL;
}

static bool step(DryRun *r, ptrdiff_t steps) {
    r->steps += (double)steps;
    if (r->steps > r->search.most_steps) r->over = true;
    return !r->over;
}

/* ---- One character ---- */

static bool in_class(unsigned char c, unsigned char letter) {
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *found = memchr(letters, tolower(letter), sizeof letters - 1);
    if (!found && tolower(letter) != 'z') return c == letter;
    bool inside = found ? tests[found - letters](c) != 0 : c == 0;
    return inside != (isupper(letter) != 0);
}

/* `start` points to the set's '[', and `end` just past its ']'. */
static bool in_set(unsigned char c, const char *start, const char *end) {
    const unsigned char *p = (const unsigned char *)start + 1;
    const unsigned char *last = (const unsigned char *)end - 1;
    bool negated = *p == '^';
    for (p += negated; p < last; p++) {
        bool range = *p != '%' && p[1] == '-' && p + 2 < last;
        bool inside = range ? c >= p[0] && c <= p[2] : *p == '%' ? in_class(c, *++p) : c == *p;
        if (inside) return !negated;
        if (range) p += 2;
    }
    return negated;
}

/* Returns the end of the single-character item at `p`, or NULL if the item is malformed. */
static const char *item_end(DryRun *r, const char *p) {
    const char *start = p, *end = r->search.pattern_end;
    if (*p == '%') return p + 1 < end ? p + 2 : give_up(r);
    if (*p++ != '[') return p;
    if (p < end && *p == '^') p++;
    do {
        p += p < end && *p == '%' ? 2 : 1;
    } while (p < end && *p != ']');
    return p < end && step(r, p - start) ? p + 1 : give_up(r);
}

static bool item_takes(DryRun *r, const char *at, const char *p, const char *end) {
    if (!step(r, end - p) || at == r->search.text_end) return false;
    unsigned char c = (unsigned char)*at;
    if (*p == '[') return in_set(c, p, end);
    return *p == '%' ? in_class(c, (unsigned char)p[1]) : *p == '.' || *p == *at;
}

/* ---- Choices ---- */

static const char *greedy(DryRun *r, const char *at, const char *p, const char *end,
                          ptrdiff_t least) {
    ptrdiff_t count = 0;
    while (item_takes(r, at + count, p, end)) count++;
    for (; count >= least && !r->over; count--) {
        const char *rest = match(r, at + count, end + 1);
        if (rest) return rest;
    }
    return NULL;
}

static const char *lazy(DryRun *r, const char *at, const char *p, const char *end) {
    for (;; at++) {
        const char *rest = match(r, at, end + 1);
        if (rest || !item_takes(r, at, p, end)) return rest;
    }
}

static const char *open_capture(DryRun *r, const char *at, const char *p) {
    if (r->count == MOST_CAPTURES) return give_up(r);
    bool position = p + 1 < r->search.pattern_end && p[1] == ')';
    r->captures[r->count++] = (Capture){at, position ? at : NULL, position};
    const char *rest = match(r, at, p + 1 + position);
    if (!rest) r->count--;
    return rest;
}

static const char *close_capture(DryRun *r, const char *at, const char *p) {
    int open = r->count - 1;
    while (open >= 0 && r->captures[open].end) open--;
    if (open < 0) return give_up(r);
    r->captures[open].end = at;
    const char *rest = match(r, at, p + 1);
    if (!rest) r->captures[open].end = NULL;
    return rest;
}

/* ---- Escapes that are not one character. Each moves `*p` past itself. ---- */

static const char *balanced(DryRun *r, const char *at, const char **p) {
    if (r->search.pattern_end - *p < 4) return give_up(r);
    char opens = (*p)[2], closes = (*p)[3];
    *p += 4;
    if (at == r->search.text_end || *at != opens) return NULL;
    for (size_t open = 1; ++at < r->search.text_end && step(r, 1);) {
        if (*at != closes) {
            open += *at == opens;
        } else if (--open == 0) {
            return at + 1;
        }
    }
    return NULL;
}

static const char *frontier(DryRun *r, const char *at, const char **p) {
    const char *set = *p + 2;
    if (set == r->search.pattern_end || *set != '[' || !(*p = item_end(r, set))) return give_up(r);
    unsigned char before = at > r->search.text ? (unsigned char)at[-1] : 0;
    unsigned char after = at < r->search.text_end ? (unsigned char)*at : 0;
    return !in_set(before, set, *p) && in_set(after, set, *p) ? at : NULL;
}

static const char *literal(DryRun *r, const char *at, const char *start, const char *end) {
    ptrdiff_t length = end - start;
    if (r->search.text_end - at < length || (length > 0 && *at != *start)) return NULL;
    bool same = step(r, length / BYTES_A_STEP) && memcmp(at, start, (size_t)length) == 0;
    return same ? at + length : NULL;
}

static const char *repeated(DryRun *r, const char *at, const char **p) {
    int index = (*p)[1] - '1';
    *p += 2;
    if (index < 0 || index >= r->count || !r->captures[index].end) return give_up(r);
    const Capture *capture = &r->captures[index];
    return capture->position ? NULL : literal(r, at, capture->start, capture->end);
}

/* ---- Patterns ---- */

static const char *match_items(DryRun *r, const char *at, const char *p) {
    const char *last = r->search.pattern_end;
    while (at && p < last && step(r, 1)) {
        int escaped = *p == '%' && p + 1 < last ? p[1] : 0;
        if (*p == '(') return open_capture(r, at, p);
        if (*p == ')') return close_capture(r, at, p);
        if (*p == '$' && p + 1 == last) return at == r->search.text_end ? at : NULL;
        if (escaped == 'b' || escaped == 'f' || (escaped >= '0' && escaped <= '9')) {
            at = (escaped == 'b' ? balanced : escaped == 'f' ? frontier : repeated)(r, at, &p);
            continue;
        }
        const char *end = item_end(r, p);
        int suffix = end && end < last ? *end : 0;
        bool takes = end && item_takes(r, at, p, end);
        bool optional = suffix == '*' || suffix == '?' || suffix == '-';
        if (!takes && !optional) return NULL;
        if (takes && suffix == '-') return lazy(r, at, p, end);
        if (takes && suffix == '?') {
            const char *rest = match(r, at + 1, end + 1);
            if (rest) return rest;
        } else if (takes && (suffix == '*' || suffix == '+')) {
            return greedy(r, at, p, end, suffix == '+');
        }
        at += !optional;
        p = end + optional;
    }
    return r->over ? NULL : at;
}

static const char *match(DryRun *r, const char *at, const char *p) {
    if (r->depth == DEEPEST) return give_up(r);
    r->depth++;
    const char *end = match_items(r, at, p);
    r->depth--;
    return end;
}

PatternCost lp_pattern_cost(const PatternSearch *search) {
    DryRun r = {.search = *search};
    PatternCost cost = {0};
    const char *p = search->pattern, *last_end = NULL;
    bool anchored = !search->plain && search->may_anchor && p < search->pattern_end && *p == '^';
    size_t at = search->from, length = (size_t)(search->text_end - search->text);
    while (at <= length && cost.matches < search->most_matches && step(&r, 1)) {
        r.count = 0;
        const char *end = search->plain ? literal(&r, search->text + at, p, search->pattern_end)
                                        : match(&r, search->text + at, p + anchored);
        if (end && end != last_end) {
            last_end = end;
            cost.end = at = (size_t)(end - search->text);
            cost.matches++;
        } else {
            at++;
        }
        if (anchored) break;
    }
    cost.steps = r.steps;
    return cost;
}
