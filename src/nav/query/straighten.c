/* String pulling: reduces a corner at every node to a few, by line-of-sight short cuts. */
#include "nav/query/route.h"

/* Spacings of squeeze that a short cut may add, since squeeze is only sampled. */
#define SQUEEZE_SLACK 0.3

/* A short cut is first tried over FIRST_CUT nodes. Its end is found to one part in
 * CUT_PRECISION. */
enum { FIRST_CUT = 24, CUT_PRECISION = 4 };

bool lp_query_trace(const PathQuery *query, Trace *trace, Spot to) {
    double before = trace->travelled;
    bool clear = lp_trace_to(query->surface, trace, to);
    query->planner->steps += (size_t)((trace->travelled - before) / query->surface->facts.spacing);
    return clear;
}

/* Trace from the end that is likelier to be behind a wall, so that it fails early. */
static bool can_cut(const PathQuery *query, const Corner *from, const Corner *to) {
    Trace trace = trace_from(from->spot, query->rules.wanted_clearance);
    double slack = SQUEEZE_SLACK * query->surface->facts.spacing;
    trace.most_squeeze = fabs(to->squeeze - from->squeeze) + slack;
    return lp_query_trace(query, &trace, to->spot);
}

/* Finds the farthest visible corner by doubling and then bisection. The visible corners are not
 * always contiguous, so a farther one may be missed. */
static size_t farthest_cut(const PathQuery *query, const Corner *corners, size_t from,
                           size_t count) {
    size_t good = from + 1, bad = count;
    for (size_t reach = FIRST_CUT; good < count - 1 && bad == count; reach *= 2) {
        size_t to = from + reach + reach / 2 < count ? from + reach : count - 1;
        *(can_cut(query, &corners[to], &corners[from]) ? &good : &bad) = to;
    }
    while (good + 1 + (good - from) / CUT_PRECISION < bad) {
        size_t middle = (good + bad) / 2;
        *(can_cut(query, &corners[middle], &corners[from]) ? &good : &bad) = middle;
    }
    return good;
}

static void sum_squeeze(const PathQuery *query, Corner *corners, size_t count) {
    corners[0].squeeze = 0;
    for (size_t i = 1; i < count; i++) {
        const Node *node = node_at(query->surface, corners[i].spot.node);
        corners[i].squeeze =
            corners[i - 1].squeeze + vec_distance(corners[i - 1].spot.at, corners[i].spot.at) *
                                         squeeze_at(node, query->rules.wanted_clearance);
    }
}

static double length_by(const Corner *corners, size_t from, size_t by, size_t to) {
    return vec_distance(corners[from].spot.at, corners[by].spot.at) +
           vec_distance(corners[by].spot.at, corners[to].spot.at);
}

/* A short cut overshoots the obstacle's corner, for as long as its start stays visible. This moves
 * its end back to the first corner that can see the next turn. */
static size_t earliest_turn(const PathQuery *query, const Corner *corners, size_t from, size_t turn,
                            size_t next) {
    size_t back = 0;
    while (2 * back + 1 < turn - from &&
           can_cut(query, &corners[turn - 2 * back - 1], &corners[next]))
        back = 2 * back + 1;
    for (; back > 0; back /= 2) {
        if (length_by(corners, from, turn - back, next) < length_by(corners, from, turn, next) &&
            can_cut(query, &corners[from], &corners[turn - back]))
            break;
    }
    return turn - back;
}

void lp_query_straighten(const PathQuery *query) {
    Corner *corners = query->planner->corners.items;
    size_t count = query->planner->corners.count, kept = 1, from = 0;
    sum_squeeze(query, corners, count);
    size_t turn = farthest_cut(query, corners, 0, count);
    Corner waiting = corners[0]; /* held back while `from` is still read */
    while (turn < count - 1) {
        size_t next = farthest_cut(query, corners, turn, count);
        from = earliest_turn(query, corners, from, turn, next);
        corners[kept++ - 1] = waiting;
        waiting = corners[from];
        turn = next;
    }
    corners[kept - 1] = waiting;
    corners[kept] = corners[count - 1];
    query->planner->corners.count = kept + 1;
}
