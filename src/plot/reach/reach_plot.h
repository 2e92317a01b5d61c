/* The SVG picture of `lope reach`: a panel for each reach map, and one for their difference. */
#ifndef LOPE_PLOT_REACH_REACH_PLOT_H
#define LOPE_PLOT_REACH_REACH_PLOT_H

#include "plot/reach/reach_map.h"

#define MAX_REACH_MAPS 2

void draw_reach(FILE *file, const ReachMap *maps, size_t count, const ReachGrid *grid);

#endif
