/* Text on the screen. The font has only ASCII: any other character is drawn as one box. */
#ifndef PLAY_FONT_H
#define PLAY_FONT_H

#include "mesh.h"

enum { LINE_HEIGHT = 12 }; /* dots */

/* Places and sizes are in the font's dots, each `scale` pixels wide. */
typedef struct Page {
    Mesh *mesh;
    double scale;
} Page;

void page_fill(const Page *page, Colour colour, double x, double y, double width, double height);

/* These take UTF-8 from text_clean, and at most `size` bytes of it. */
void page_write(const Page *page, Colour colour, double x, double y, const char *text, size_t size);
double font_width(const char *text, size_t size);

/* The bytes for a line of that width: whole words if it can, and at least one character. */
size_t font_fit(const char *text, double width);

#endif
