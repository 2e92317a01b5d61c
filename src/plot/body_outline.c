/* The body is drawn about the origin with its nose up the page, and then moved into place. */
#include "plot/body_outline.h"

#include "support/geometry.h"

#define LARGEST_ARROW 7.0 /* px */
#define UNSEEN_CURVE 0.2  /* px off the straight line */

static lope_point joint(const BodyOutline *body, int i) {
    return vec_scale((lope_point){body->spine.right[i], body->spine.behind[i], 0}, body->scale);
}

static bool is_bent(const BodyOutline *body) {
    for (int i = 0; i < SPINE_POINTS; i++)
        if (fabs(joint(body, i).x) > UNSEEN_CURVE) return true;
    return false;
}

/* The unit direction toward the nose. */
static lope_vec ahead_at(const BodyOutline *body, int i) {
    lope_vec along = vec_sub(joint(body, i + (i + 1 < SPINE_POINTS)), joint(body, i - (i > 0)));
    return vec_length(along) > 0 ? vec_scale(along, 1 / vec_length(along)) : (lope_vec){0, -1, 0};
}

static lope_vec right_of(lope_vec ahead) {
    return (lope_vec){-ahead.y, ahead.x, 0};
}

/* `side` is 1 for the body's right, and -1 for its left. */
static lope_point flank(const BodyOutline *body, int i, int side) {
    return vec_add_scaled(joint(body, i), right_of(ahead_at(body, i)),
                          side * body->radius * body->scale);
}

/* Writes one flank of the outline, and the round cap at the flank's end. */
static void put_half(FILE *file, const BodyOutline *body, int side) {
    int first = side > 0 ? 0 : SPINE_POINTS - 1, last = SPINE_POINTS - 1 - first;
    for (int i = first; i != last + side; i += side) {
        lope_point point = flank(body, i, side);
        put(file, "%c%g %g", side > 0 && i == first ? 'M' : 'L', px(point.x), px(point.y));
    }
    lope_point across = flank(body, last, -side);
    /* SVG scales up an arc's radius until it spans the ends, which gives a half circle. */
    put(file, "A1 1 0 0 0 %g %g", px(across.x), px(across.y));
}

static void draw_arrow(FILE *file, lope_point tip, lope_vec ahead, double radius) {
    double size = fmin(radius, LARGEST_ARROW);
    lope_point base = vec_sub(tip, vec_scale(ahead, 1.4 * size));
    lope_vec aside = vec_scale(right_of(ahead), 0.7 * size);
    lope_point corners[] = {tip, vec_add(base, aside), vec_sub(base, aside)};
    put(file, "<path class='nose' d='");
    svg_polygon(file, corners, COUNT(corners));
    put(file, "'/>");
}

static void draw_bent(FILE *file, const BodyOutline *body) {
    double radius = body->radius * body->scale;
    put(file, "<path class='hide' d='");
    put_half(file, body, 1);
    put_half(file, body, -1);
    put(file, "z'/>");
    lope_vec ahead = ahead_at(body, SPINE_POINTS - 1);
    draw_arrow(file, vec_add_scaled(joint(body, SPINE_POINTS - 1), ahead, radius), ahead, radius);
}

static void draw_straight(FILE *file, const BodyOutline *body) {
    double radius = body->radius * body->scale, length = body->length * body->scale;
    put(file, "<rect class='hide' x='%g' y='%g' width='%g' height='%g' rx='%g'/>", px(-radius),
        px(-length / 2), px(2 * radius), px(length), px(radius));
    draw_arrow(file, (lope_point){0, -length / 2, 0}, (lope_vec){0, -1, 0}, radius);
}

void draw_body(FILE *file, const BodyOutline *body, const char *style, const char *colour) {
    put(file, "<g class='%s' color='%s' transform='translate(%g %g) rotate(%g)'>", style, colour,
        px(body->place.x), px(body->place.y), px(-body->heading));
    (is_bent(body) ? draw_bent : draw_straight)(file, body);
    put(file, "</g>\n");
}
