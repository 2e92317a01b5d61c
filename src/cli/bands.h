/* The movers' modes against time, and the colours of modes. */
#ifndef CLI_BANDS_H
#define CLI_BANDS_H

#include "chronicle.h"
#include "svg.h"

#define BAND_NAME_WIDTH 96.0 /* px on the left */

typedef enum ModeLook {
    LOOK_WALK,
    LOOK_CROUCH,
    LOOK_FALL,
    LOOK_SWIM,
    LOOK_FLY,
    LOOK_EXTERNAL,
    LOOK_DORMANT,
    LOOK_CUSTOM,
    LOOK_COUNT
} ModeLook;

ModeLook look_of(const Spell *spell);
const char *look_colour(ModeLook look);

/* 0 if all that the movers did was walk, or if they are a crowd. */
double bands_height(const Chronicle *chronicle);
void draw_bands(FILE *file, const Chronicle *chronicle, Rect area);

#endif
