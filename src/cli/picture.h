/* The SVG picture of a run: a map, its legend, and charts. */
#ifndef CLI_PICTURE_H
#define CLI_PICTURE_H

#include "recording.h"

/* If the map must be oblique, this lays the recording on a new plan. */
void draw_picture(FILE *file, Recording *recording, const char *scene);

#endif
