/* Text in any language, set by Pango in the system's fonts. Nothing here knows OpenGL. */
#ifndef PLAY_FONT_H
#define PLAY_FONT_H

#include "mesh.h"

#include <cairo.h>

/* Text on its background, as an image with premultiplied alpha. */
typedef struct Panel {
    cairo_surface_t *image;
    int x, y, width, height; /* pixels from the window's top left */
} Panel;

typedef LIST(Panel) Panels;

typedef struct PanelStyle {
    Colour background;
    int font_size, width; /* pixels. Longer text is wrapped */
    int most_lines;       /* text that needs more ends in an ellipsis */
    bool shrinks;         /* to the width of its text */
    bool markup;          /* the text is Pango markup, which no user's text may be */
} PanelStyle;

/* Adds a panel at the top left, and returns it to be moved. `text` is valid UTF-8. */
Panel *panels_add(Panels *panels, PanelStyle style, const char *text);

void panels_clear(Panels *panels);

#endif
