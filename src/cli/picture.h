/* The SVG picture of a run: a map, its legend, and charts. */
#ifndef CLI_PICTURE_H
#define CLI_PICTURE_H

#include "chronicle.h"

/* If the map must be oblique, this lays the chronicle on a new plan. */
void draw_picture(FILE *file, Chronicle *chronicle, const char *scene);

#endif
