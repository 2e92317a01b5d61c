#include "plot/reach/reach_map.h"

#include "support/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *const result_names[RESULT_COUNT] = {"reached", "orbit", "slow", "blocked", "diverted"};

void reach_map_free(ReachMap *map) {
    for (size_t i = 0; i < map->trials.count; i++) free(map->trials.at[i].trail.at);
    free(map->trials.at);
}

const Trial *reach_map_trial(const ReachMap *map, const ReachGrid *grid, int right, int ahead) {
    size_t middle = map->trials.count / 2;
    int cell = (grid->steps - ahead) * (2 * grid->steps + 1) + grid->steps + right;
    return (size_t)cell == middle ? NULL : &map->trials.at[cell - ((size_t)cell > middle)];
}

ReachComparison reach_map_compare(const ReachMap *first, const ReachMap *second) {
    ReachComparison comparison = {0};
    for (size_t i = 0; i < first->trials.count; i++) {
        const Trial *a = &first->trials.at[i], *b = &second->trials.at[i];
        bool by_first = a->result == RESULT_REACHED, by_second = b->result == RESULT_REACHED;
        comparison.gained += by_second && !by_first;
        comparison.lost += by_first && !by_second;
        if (!by_first || !by_second) continue;
        double delay = b->time - a->time;
        comparison.sooner += delay < 0;
        comparison.later += delay > 0;
        comparison.mean += (delay - comparison.mean) / (double)++comparison.both;
        comparison.widest = fmax(comparison.widest, fabs(delay));
    }
    return comparison;
}

/* ---- In words ---- */

PRINTF_LIKE(2) static void add_clause(Phrase *phrase, const char *format, ...) {
    char *end = phrase->text + strlen(phrase->text);
    if (end > phrase->text) *end++ = ',', *end++ = ' ';
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(end, sizeof phrase->text - (size_t)(end - phrase->text), format, arguments);
    va_end(arguments);
}

Phrase reach_map_score(const ReachMap *map) {
    Phrase score = {""};
    add_clause(&score, "reached %zu of %zu goals", map->counts[RESULT_REACHED], map->trials.count);
    return score;
}

Phrase reach_map_times(const ReachMap *map) {
    Phrase times = {""};
    if (map->counts[RESULT_REACHED])
        add_clause(&times, "mean %.2f s, worst %.2f s", map->mean, map->worst);
    return times;
}

Phrase reach_map_misses(const ReachMap *map) {
    Phrase misses = {""};
    for (int result = RESULT_REACHED + 1; result < RESULT_COUNT; result++)
        if (map->counts[result])
            add_clause(&misses, "%zu %s", map->counts[result], result_names[result]);
    return misses;
}

Phrase comparison_goals(ReachComparison comparison) {
    Phrase goals = {""};
    add_clause(&goals, "%zu goals gained, %zu lost", comparison.gained, comparison.lost);
    return goals;
}

Phrase comparison_times(ReachComparison comparison) {
    Phrase times = {""};
    if (comparison.both)
        add_clause(&times, "of %zu shared, %zu sooner and %zu later, mean %+.2f s", comparison.both,
                   comparison.sooner, comparison.later, rounded(comparison.mean, 2));
    return times;
}
