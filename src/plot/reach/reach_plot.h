/* The picture of `lope reach`: a map for each survey, and one of their difference. */
#ifndef LOPE_PLOT_REACH_REACH_PLOT_H
#define LOPE_PLOT_REACH_REACH_PLOT_H

#include "plot/reach/reach_map.h"

#define MAX_REACH_MAPS 2

void draw_reach(FILE *file, const ReachMap *maps, size_t count, const ReachGrid *grid);

#endif
