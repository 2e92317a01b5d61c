#include "plot/svg.h"

#include "support/geometry.h"
#include "support/text.h"

#include <stdarg.h>
#include <stdlib.h>

#define UNSEEN_BEND 0.2     /* px: the error allowed where a line skips points */
#define LONGEST_STRETCH 64  /* points left out in a row: bounds the search */
#define CHARACTER_WIDTH 7.6 /* px: generous for the common sans-serif fonts at 13 px */

Colour colour_between(const uint32_t *stops, size_t count, double share) {
    double place = clamp(share, 0, 1) * (double)(count - 1);
    size_t below = (size_t)fmin(place, (double)(count - 2));
    uint32_t mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double from = stops[below] >> shift & 0xff, to = stops[below + 1] >> shift & 0xff;
        mixed |= (uint32_t)lround(from + (to - from) * (place - (double)below)) << shift;
    }
    Colour colour;
    (void)snprintf(colour.text, sizeof colour.text, "#%06x", mixed & 0xffffff);
    return colour;
}

double px(double value) {
    return rounded(value, 1);
}

void svg_open(FILE *file, double width, double height) {
    put(file,
        "<?xml version='1.0' encoding='UTF-8'?>\n"
        "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' "
        "width='%g' height='%g' viewBox='0 0 %g %g'>\n",
        width, height, width, height);
}

/* Relative coordinates are shorter. Each step joins rounded points, so no error builds up. */
static void put_step(FILE *file, lope_point from, lope_point to, bool first) {
    double x = px(px(to.x) - px(from.x)), y = px(px(to.y) - px(from.y));
    put(file, "%s%g%s%g", first ? "l" : x < 0 ? "" : " ", x, y < 0 ? "" : " ", y);
}

void svg_polygon(FILE *file, const lope_point *points, size_t count) {
    put(file, "M%g %g", px(points[0].x), px(points[0].y));
    for (size_t i = 1; i < count; i++) put_step(file, points[i - 1], points[i], i == 1);
    put(file, "z");
}

static bool is_straight(const lope_point *points, size_t from, size_t to) {
    for (size_t i = from + 1; i < to; i++)
        if (flat_distance(points[i], flat_nearest(points[i], points[from], points[to])) >
            UNSEEN_BEND)
            return false;
    return to - from <= LONGEST_STRETCH;
}

void svg_polyline(FILE *file, const lope_point *points, size_t count) {
    if (count < 2) return;
    put(file, "M%g %g", px(points[0].x), px(points[0].y));
    for (size_t from = 0, to = 1; to < count; to++) {
        if (to + 1 < count && is_straight(points, from, to + 1)) continue;
        put_step(file, points[from], points[to], from == 0);
        from = to;
    }
}

/* Returns the index of the point farthest from the segment, or `from` if all are within
 * `tolerance`. */
static size_t farthest(const lope_point *points, size_t from, size_t to, double tolerance) {
    size_t found = from;
    for (size_t i = from + 1; i < to; i++) {
        double off = flat_distance(points[i], flat_nearest(points[i], points[from], points[to]));
        if (off <= tolerance) continue;
        tolerance = off;
        found = i;
    }
    return found;
}

/* The Douglas-Peucker algorithm, which keeps corners. */
size_t simplify_line(lope_point *points, size_t count, double tolerance) {
    if (count < 3) return count;
    LIST(size_t) ends = {0};
    size_t from = 0, kept = 1;
    LIST_ADD(ends, count - 1);
    while (ends.count > 0) {
        size_t corner = farthest(points, from, LIST_LAST(ends), tolerance);
        if (corner != from) {
            LIST_ADD(ends, corner);
        } else {
            from = ends.at[--ends.count];
            points[kept++] = points[from];
        }
    }
    free(ends.at);
    return kept;
}

void svg_rect(FILE *file, Rect rect, const char *attributes) {
    put(file, "<rect x='%g' y='%g' width='%g' height='%g' %s/>\n", px(rect.x), px(rect.y),
        px(rect.width), px(rect.height), attributes);
}

void svg_escape(FILE *file, const char *text, size_t max_length) {
    bool cut = text_length(text) > max_length;
    const char *end = text + text_prefix(text, cut ? max_length - 1 : max_length);
    for (; text < end; text++) {
        switch (*text) {
        case '&': put(file, "&amp;"); break;
        case '<': put(file, "&lt;"); break;
        case '>': put(file, "&gt;"); break;
        default: put(file, "%c", *text);
        }
    }
    if (cut) put(file, "&#8230;");
}

void svg_text(FILE *file, double x, double y, const char *style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put(file, "<text x='%g' y='%g' class='%s'>", px(x), px(y), style);
    (void)vfprintf(file, format, arguments);
    put(file, "</text>\n");
    va_end(arguments);
}

double text_width(size_t characters) {
    return CHARACTER_WIDTH * (double)characters;
}

double round_step(double value) {
    double power = pow(10, floor(log10(value)));
    double lead = value / power;
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}
