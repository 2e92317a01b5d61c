/* What explains the map: its scale, its colours and symbols, and the movers' key. */
#ifndef CLI_LEGEND_H
#define CLI_LEGEND_H

#include "level.h"

#define LEGEND_HEIGHT 58.0 /* px */

void draw_scale(FILE *file, const View *view, const Plan *plan);
void draw_legend(FILE *file, Rect area, double top_speed, Heights heights);

double key_height(const Recording *recording);
void draw_key(FILE *file, Rect area, const Recording *recording);

#endif
