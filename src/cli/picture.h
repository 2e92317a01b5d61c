/* The SVG picture of a run: a map from above, its legend, and charts. */
#ifndef CLI_PICTURE_H
#define CLI_PICTURE_H

#include "recording.h"

void draw_picture(FILE *file, const Recording *recording, const char *scene);

#endif
