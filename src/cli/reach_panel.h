/* One square map of a course, with a cell for each goal. The body faces up the page. */
#ifndef CLI_REACH_PANEL_H
#define CLI_REACH_PANEL_H

#include "survey.h"
#include "svg.h"

#define GLYPH_CELL 24.0 /* px: the cell that the symbols are drawn for */

/* Seconds that a ramp of colour spans. */
typedef struct Scale {
    double low, high;
    double step; /* between labels, and between lines of equal time */
    Colour (*colour)(double share);
} Scale;

typedef struct Panel {
    FILE *file;
    Rect area;
    const Course *course;
    Scale scale;
} Panel;

void draw_times(const Panel *panel, const Survey *survey);
void draw_difference(const Panel *panel, const Survey *first, const Survey *second);

/* A cell with no time: one of `result_names`, or "gained", "lost" or "neither". */
void draw_tile(FILE *file, const char *symbol, lope_point middle, double size, bool mirrored);

#endif
