/* Fills a reach map, by sending a body to each goal of the grid. */
#ifndef LOPE_CLI_REACH_TRIALS_H
#define LOPE_CLI_REACH_TRIALS_H

#include "plot/reach/reach_map.h"
#include "stage/stage.h"

/* Measures the body of `map->tuning`, on a stage that is open and empty. */
bool reach_measure_body(ReachMap *map, const ReachGrid *grid, Stage *stage, lope_error *error);

/* Runs the trials of a measured body. Stops at an interrupt, or after printing a script's error. */
bool reach_run_trials(ReachMap *map, const ReachGrid *grid, const SandboxOptions *sandbox);

#endif
