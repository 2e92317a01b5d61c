/* All that one frame shows, and the parts that fill it from a game. */
#ifndef PLAY_PICTURE_H
#define PLAY_PICTURE_H

#include "font.h"
#include "game.h"
#include "mesh.h"
#include "view.h"

/* Those that are kept come first. */
typedef enum Layer {
    LAYER_LEVEL,   /* lit, and kept from frame to frame */
    LAYER_SURFACE, /* unlit, seen through, and kept */
    LAYER_SOLID,   /* lit */
    LAYER_GLASS,   /* lit, and seen through */
    LAYER_MARKS,   /* unlit, and faint where something hides them */
    LAYER_COUNT
} Layer;

/* What LAYER_LEVEL was made from. */
typedef struct Level {
    unsigned starts;
    uint64_t solid_changes;
    double max_slope, range;
    lope_vec up;
    LIST(lope_shape) vast; /* planes and planets, which are cut anew round the eye in each frame */
} Level;

/* What LAYER_SURFACE was made from. */
typedef struct Surface {
    unsigned starts;
    lope_surface handle;
    uint64_t surveyed;
    double next_build; /* s */
    bool shown;        /* in this frame */
} Surface;

typedef struct Picture {
    View view;
    Mesh layers[LAYER_COUNT];
    Panels panels; /* the text, from back to front */
    Level level;
    Surface surface;
} Picture;

void picture_compose(Picture *picture, const Game *game, int width, int height);
void picture_free(Picture *picture);

void draw_level(Picture *picture, const Game *game);
void draw_surface(Picture *picture, const Game *game);
void draw_bodies(Picture *picture, const Game *game);
void draw_overlays(Picture *picture, const Game *game);
void draw_captions(Picture *picture, const Game *game);

#endif
