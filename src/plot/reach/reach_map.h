/* The results of `lope reach`: one trial for each goal on a square grid round the body. */
#ifndef LOPE_PLOT_REACH_REACH_MAP_H
#define LOPE_PLOT_REACH_REACH_MAP_H

#include "support/list.h"

#include <lope/lope.h>

typedef struct ReachGrid {
    int steps;      /* goals from the middle to an edge */
    double spacing; /* m */
    double speed;   /* m/s at the start; NaN is the body's top speed */
    double hz;
    double seconds; /* allowed for one goal */
    bool stop;
} ReachGrid;

typedef enum TrialResult {
    RESULT_REACHED,
    RESULT_ORBIT,    /* out of time, after going right round the goal */
    RESULT_SLOW,     /* out of time otherwise */
    RESULT_BLOCKED,  /* it raised `blocked` */
    RESULT_DIVERTED, /* a behaviour dropped the order, or gave another */
    RESULT_COUNT
} TrialResult;

extern const char *const result_names[RESULT_COUNT];

/* One go_to order. Points are in the body's starting frame: x to its right and y ahead, in
 * metres. */
typedef struct Trial {
    lope_point goal;
    TrialResult result;
    double time;      /* s until it ended */
    double travelled; /* m */
    double turned;    /* degrees, left and right added up */
    size_t pivots;
    LIST(lope_point) trail; /* kept for a few goals only */
} Trial;

typedef struct ReachMap {
    const char *tuning;
    double radius, length; /* m, of the body */
    double speed;          /* m/s at the start */
    double turn_radius;    /* m at that speed; 0 for a body that strafes */
    double time_limit;     /* s that should be ample for any goal */
    LIST(Trial) trials;    /* by rows from the far left, without the middle */
    size_t counts[RESULT_COUNT];
    double mean, worst; /* s, over the goals that were reached */
} ReachMap;

void reach_map_free(ReachMap *map);

/* The trial so many grid steps right and ahead. Returns NULL for the middle. */
const Trial *reach_map_trial(const ReachMap *map, const ReachGrid *grid, int right, int ahead);

typedef struct Phrase {
    char text[200];
} Phrase;

/* "reached 314 of 440 goals", "mean 1.52 s, worst 3.10 s" and "126 orbit, 2 blocked". The last two
 * may be empty. */
Phrase reach_map_score(const ReachMap *map);
Phrase reach_map_times(const ReachMap *map);
Phrase reach_map_misses(const ReachMap *map);

/* How a second reach map of the same grid differs from the first. */
typedef struct ReachComparison {
    size_t gained, lost;        /* goals that only the second, or only the first, reached */
    size_t both, sooner, later; /* of those that both reached */
    double mean, widest;        /* s: the mean delay, and the largest either way */
} ReachComparison;

ReachComparison reach_map_compare(const ReachMap *first, const ReachMap *second);
Phrase comparison_goals(ReachComparison comparison);
Phrase comparison_times(ReachComparison comparison);

#endif
