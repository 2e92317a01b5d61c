#include "font.h"

#include "cli/text.h"

#include <stb_easy_font.h>

enum { BOX_WIDTH = 5, BOX_HEIGHT = 7, MOST_STROKES = 32 };

/* As stb_easy_font_print writes them: four to a stroke, clockwise from the top left. */
typedef struct Dot {
    float x, y, z;
    unsigned char colour[4];
} Dot;

static bool is_in_font(char byte) {
    return byte >= ' ' && byte <= '~';
}

static double advance_of(char byte) {
    return is_in_font(byte) ? stb_easy_font_width((char[]){byte, 0}) : BOX_WIDTH + 1;
}

void page_fill(const Page *page, Colour colour, double x, double y, double width, double height) {
    double left = round(x * page->scale), right = left + width * page->scale;
    double top = round(y * page->scale), bottom = top + height * page->scale;
    Brush brush = {page->mesh, .colour = colour};
    mesh_quad(&brush, (lope_point){left, top, 0}, (lope_point){right, top, 0},
              (lope_point){right, bottom, 0}, (lope_point){left, bottom, 0});
}

static void write_letter(const Page *page, Colour colour, double x, double y, char letter) {
    Dot strokes[MOST_STROKES][4];
    int count = stb_easy_font_print(0, 0, (char[]){letter, 0}, NULL, strokes, sizeof strokes);
    for (int i = 0; i < count; i++) {
        Dot from = strokes[i][0], to = strokes[i][2];
        page_fill(page, colour, x + from.x, y + from.y, to.x - from.x, to.y - from.y);
    }
}

static void write_box(const Page *page, Colour colour, double x, double y) {
    for (int far = 0; far <= 1; far++) {
        page_fill(page, colour, x, y + far * (BOX_HEIGHT - 1), BOX_WIDTH, 1);
        page_fill(page, colour, x + far * (BOX_WIDTH - 1), y, 1, BOX_HEIGHT);
    }
}

void page_write(const Page *page, Colour colour, double x, double y, const char *text,
                size_t size) {
    for (size_t i = 0; i < size && text[i]; i += text_prefix(text + i, 1)) {
        if (is_in_font(text[i])) {
            write_letter(page, colour, x, y, text[i]);
        } else {
            write_box(page, colour, x, y);
        }
        x += advance_of(text[i]);
    }
}

double font_width(const char *text, size_t size) {
    double width = 0;
    for (size_t i = 0; i < size && text[i]; i += text_prefix(text + i, 1))
        width += advance_of(text[i]);
    return width;
}

size_t font_fit(const char *text, double width) {
    size_t size = 0, words = 0;
    for (; text[size]; size += text_prefix(text + size, 1)) {
        width -= advance_of(text[size]);
        if (width < 0 && size > 0) return words ? words : size;
        if (text[size] == ' ') words = size + 1;
    }
    return size;
}
