/* The movers on the map: where they were sent, where they went, and who they are. */
#ifndef CLI_TRAILS_H
#define CLI_TRAILS_H

#include "chronicle.h"
#include "view.h"

/* Up to this many movers each have a colour and a line in the key. More are a crowd. */
#define MAX_KEYED 8

static inline bool is_crowd(const Chronicle *chronicle) {
    return chronicle->tracks.count > MAX_KEYED;
}

const char *mover_colour(const Chronicle *chronicle, const Track *track);
Colour speed_colour(double share);

/* Every how many samples to draw, so that a long run of a crowd stays a small file. */
size_t sample_stride(const Chronicle *chronicle);

/* `top_speed` gets the last colour. */
void draw_trails(FILE *file, const Chronicle *chronicle, const View *view, double top_speed);
void draw_names(FILE *file, const Chronicle *chronicle, const View *view);

/* In pixels. The legend uses it too. */
void draw_symbol(FILE *file, const char *symbol, lope_point place, double size, const char *colour);

#endif
