/* Speed and yaw rate against time. */
#ifndef CLI_CHARTS_H
#define CLI_CHARTS_H

#include "chronicle.h"
#include "svg.h"

#define CHARTS_HEIGHT 330.0 /* px */

void draw_charts(FILE *file, const Chronicle *chronicle, Rect area);

#endif
