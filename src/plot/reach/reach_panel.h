/* One square panel of a reach plot, with a cell for each goal. The body faces up the page. */
#ifndef LOPE_PLOT_REACH_REACH_PANEL_H
#define LOPE_PLOT_REACH_REACH_PANEL_H

#include "plot/reach/reach_map.h"
#include "plot/svg.h"

#define GLYPH_CELL 24.0 /* px: the cell that the symbols are drawn for */

/* Seconds that a ramp of colour spans. */
typedef struct ColourScale {
    double low, high;
    double step; /* between labels, and between lines of equal time */
    Colour (*colour)(double share);
} ColourScale;

typedef struct ReachPanel {
    FILE *file;
    Rect area;
    const ReachGrid *grid;
    ColourScale scale;
} ReachPanel;

void draw_times(const ReachPanel *panel, const ReachMap *map);
void draw_difference(const ReachPanel *panel, const ReachMap *first, const ReachMap *second);

/* Draws a cell that has no time. `symbol` is one of `result_names`, "gained", "lost" or
 * "neither". */
void draw_tile(FILE *file, const char *symbol, lope_point middle, double size, bool mirrored);

#endif
