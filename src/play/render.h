/* Draws a picture with OpenGL 3.3. All but the text is lit by a sun, which casts shadows. */
#ifndef PLAY_RENDER_H
#define PLAY_RENDER_H

#include "picture.h"

#include <stdio.h>

typedef struct Renderer {
    unsigned sky, shadow, surface, text; /* programs */
    unsigned arrays[LAYER_COUNT], buffers[LAYER_COUNT];
    unsigned shadow_map, shadow_target, panel;
    lope_frame daylight; /* carried along with the camera's up, so that a planet has no night */
} Renderer;

/* Needs a current context, and goes with it. Complains if it fails. */
bool render_open(Renderer *renderer);
void render(Renderer *renderer, Picture *picture);

/* Writes what was just rendered as a PNG file. Complains if it cannot make one. */
bool render_save(const View *view, FILE *file);

#endif
