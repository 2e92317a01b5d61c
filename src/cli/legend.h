/* What explains the map: its scale, its colours and symbols, and the movers' key. */
#ifndef CLI_LEGEND_H
#define CLI_LEGEND_H

#include "level.h"
#include "walkable.h"

/* What only some pictures have. It takes a second line, and navigation a third. */
typedef struct Extras {
    bool jumps, water, volumes, movable;
    bool oblique, cameras, fields;
    bool routes;
    const Walkable *walkable;
} Extras;

void draw_scale(FILE *file, const View *view, const Plan *plan);

double legend_height(Extras extras);
void draw_legend(FILE *file, Rect area, double top_speed, Heights heights, Extras extras);

double key_height(const Chronicle *chronicle);
void draw_key(FILE *file, Rect area, const Chronicle *chronicle);

#endif
