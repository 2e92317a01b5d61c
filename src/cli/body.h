/* A body from above. */
#ifndef CLI_BODY_H
#define CLI_BODY_H

#include "svg.h"
#include "track.h"

typedef struct Body {
    lope_point place; /* on the page */
    double heading;
    double radius, length; /* m */
    double scale;          /* pixels in a metre */
    Spine spine;
} Body;

void draw_body(FILE *file, const Body *body, const char *style, const char *colour);

#endif
