/* The SIMD kernel of lp_find_supports, for any number of lanes. Each lane holds one triangle.
 *
 * Coordinates are in the level frame of the underside's middle: x is right, y up and z forward. A
 * lane with no answer holds NaN, which fails every comparison. */
#ifndef LOPE_COLLIDE_SUPPORT_LANES_H
#define LOPE_COLLIDE_SUPPORT_LANES_H

#include "base/simd.h"
#include "collide/support.h"

/* Metres. Floats are too coarse for a triangle with a corner that is farther off. */
#define FARTHEST 100.0F

/* Keeps an edge that is seen end on from dividing by zero. */
#define TINY 1e-20F

typedef struct Block {
    const lope_shape *const *shapes;
    Points corners[3], sides[3];
    Points normal; /* unit, and pointing up */
    Lanes winding; /* the sign of the normal's y as the corners give it */
    Lanes least_z, most_z;
    unsigned floor; /* a bit for each lane whose triangle is floor */
} Block;

/* The underside's numbers, in every lane. */
typedef struct Gauge {
    Points right, up, forward;
    Lanes pitch, level, half_length, radius, square, ground_cos, lowest;
    Points low, high; /* the box that the underside can reach */
} Gauge;

static inline Points spread(lope_vec v) {
    return (Points){lanes_all((float)v.x), lanes_all((float)v.y), lanes_all((float)v.z)};
}

static inline Points minus(Points a, Points b) {
    return (Points){lanes_sub(a.x, b.x), lanes_sub(a.y, b.y), lanes_sub(a.z, b.z)};
}

static inline Lanes dot(Points a, Points b) {
    return lanes_add_product(lanes_add_product(lanes_mul(a.x, b.x), a.y, b.y), a.z, b.z);
}

static inline Lanes share_of(Lanes share) {
    return lanes_min(lanes_max(share, lanes_all(0)), lanes_all(1));
}

static inline Gauge gauge_of(const Underside *under) {
    double wide = under->radius + under->margin, pitch = fabs(under->pitch);
    double tipped = under->half_length * pitch,
           far = wide + under->half_length + under->height * pitch;
    return (Gauge){spread(under->frame.right),
                   spread(under->frame.up),
                   spread(under->frame.forward),
                   lanes_all((float)under->pitch),
                   lanes_all((float)under->level),
                   lanes_all((float)under->half_length),
                   lanes_all((float)under->radius),
                   lanes_all((float)(under->radius * under->radius)),
                   lanes_all((float)under->ground_cos),
                   lanes_all((float)-under->depth),
                   spread((lope_vec){-wide, -wide - tipped - under->depth, -far}),
                   spread((lope_vec){wide, wide + tipped + under->depth + under->height, far})};
}

/* ---- Which triangles are floor ---- */

static inline Points corner_of(const Gauge *gauge, const lope_shape *const *shapes, int corner,
                               lope_point origin) {
    const lope_point *points[LANES];
    for (int i = 0; i < LANES; i++) points[i] = &shapes[i]->triangle[corner];
    Points offset = lanes_offsets(points, origin);
    return (Points){dot(offset, gauge->right), dot(offset, gauge->up), dot(offset, gauge->forward)};
}

static inline Lanes least(Lanes a, Lanes b, Lanes c) {
    return lanes_min(lanes_min(a, b), c);
}

static inline Lanes most(Lanes a, Lanes b, Lanes c) {
    return lanes_max(lanes_max(a, b), c);
}

static inline Mask overlap(Lanes low, Lanes high, Lanes other_low, Lanes other_high) {
    return mask_and(lanes_at_most(low, other_high), lanes_at_most(other_low, high));
}

/* Returns the lanes that are near, and leaves in `floor` those that are also small enough. */
static inline unsigned find_near(const Gauge *gauge, Block *block) {
    const Points *c = block->corners;
    Points low = {least(c[0].x, c[1].x, c[2].x), least(c[0].y, c[1].y, c[2].y),
                  least(c[0].z, c[1].z, c[2].z)};
    Points high = {most(c[0].x, c[1].x, c[2].x), most(c[0].y, c[1].y, c[2].y),
                   most(c[0].z, c[1].z, c[2].z)};
    unsigned near =
        mask_bits(mask_and(mask_and(overlap(low.x, high.x, gauge->low.x, gauge->high.x),
                                    overlap(low.y, high.y, gauge->low.y, gauge->high.y)),
                           overlap(low.z, high.z, gauge->low.z, gauge->high.z)));
    Points size = minus(high, low);
    unsigned small = mask_bits(lanes_at_most(most(size.x, size.y, size.z), lanes_all(FARTHEST)));
    block->least_z = low.z, block->most_z = high.z;
    block->floor = near & small;
    return near | (ALL_LANES & ~small);
}

static inline void find_normal(Block *block) {
    const Points *c = block->corners;
    Points a = block->sides[0] = minus(c[1], c[0]), b = block->sides[1] = minus(c[2], c[1]);
    block->sides[2] = minus(c[0], c[2]);
    Points face = {lanes_cross(a.y, b.z, a.z, b.y), lanes_cross(a.z, b.x, a.x, b.z),
                   lanes_cross(a.x, b.y, a.y, b.x)};
    Lanes scale = lanes_flip(lanes_div(lanes_all(1), lanes_sqrt(dot(face, face))), face.y);
    block->winding = face.y;
    block->normal =
        (Points){lanes_mul(face.x, scale), lanes_mul(face.y, scale), lanes_mul(face.z, scale)};
}

/* A plane at an angle a to the underside reaches the level of the core's bottom edge h / sin a from
 * it, where h is how far under that edge it passes. That must be more than the radius. */
static inline void keep_floor(const Gauge *gauge, Block *block) {
    Points n = block->normal;
    Lanes along = lanes_add_product(lanes_mul(n.z, gauge->level), n.y, gauge->pitch);
    Lanes lean = lanes_sqrt(lanes_add_product(lanes_mul(n.x, n.x), along, along));
    Lanes needed = lanes_add_product(lanes_mul(gauge->radius, lean), gauge->half_length,
                                     lanes_flip(along, along));
    Mask under = lanes_at_most(lanes_add(needed, dot(n, block->corners[0])), lanes_all(0));
    Mask faces = lanes_at_most(lanes_mul(n.z, gauge->pitch), lanes_mul(n.y, gauge->level));
    block->floor &=
        mask_bits(mask_and(mask_and(under, faces), lanes_at_most(gauge->ground_cos, n.y)));
}

/* ---- A ball ---- */

/* The lift that rests a ball on an edge. In the edge's upright plane the ball is a circle, whose
 * height along the edge has one peak. */
static inline Lanes ball_on_edge(const Gauge *gauge, Points from, Points side) {
    Lanes run =
        lanes_add_product(lanes_add_product(lanes_all(TINY), side.x, side.x), side.z, side.z);
    Lanes inverse = lanes_div(lanes_all(1), run),
          aside = lanes_cross(from.x, side.z, from.z, side.x);
    Lanes behind = lanes_mul(lanes_add_product(lanes_mul(from.x, side.x), from.z, side.z), inverse);
    Lanes circle = lanes_sub(gauge->square, lanes_mul(lanes_mul(aside, aside), inverse));
    Lanes uphill = lanes_mul(side.y, lanes_sqrt(lanes_div(lanes_mul(circle, inverse),
                                                          lanes_add_product(run, side.y, side.y))));
    Lanes share = share_of(lanes_sub(uphill, behind)), off = lanes_add(share, behind);
    Lanes rise = lanes_sqrt(lanes_sub(circle, lanes_mul(lanes_mul(off, off), run)));
    return lanes_add(lanes_add_product(from.y, share, side.y), rise);
}

/* The lift that rests a ball on each triangle. The ball's centre is `up` and `ahead` of the
 * middle. */
static inline Lanes ball_on(const Gauge *gauge, const Block *block, Lanes up, Lanes ahead) {
    Points n = block->normal, from;
    Lanes best = lanes_all(-INFINITY), inside = lanes_all(INFINITY);
    Lanes out_x = lanes_mul(gauge->radius, n.x), out_z = lanes_mul(gauge->radius, n.z);
    for (int i = 0; i < 3; i++) {
        Points corner = block->corners[i], side = block->sides[i];
        from = (Points){corner.x, lanes_sub(corner.y, up), lanes_sub(corner.z, ahead)};
        best = lanes_max(ball_on_edge(gauge, from, side), best);
        Lanes turn =
            lanes_cross(lanes_add(from.z, out_z), side.x, lanes_add(from.x, out_x), side.z);
        inside = lanes_min(inside, lanes_flip(turn, block->winding));
    }
    Lanes on_face = lanes_div(lanes_add(gauge->radius, dot(n, from)), n.y);
    return lanes_select(lanes_at_most(lanes_all(0), inside), on_face, best);
}

static inline void add_supports(const Gauge *gauge, const Block *block, unsigned wanted, Lanes lift,
                                Lanes station, Supports *supports) {
    float lifts[LANES], stations[LANES];
    lanes_store(lifts, lift), lanes_store(stations, station);
    for (wanted &= mask_bits(lanes_at_most(gauge->lowest, lift)); wanted;) {
        unsigned lane = take_lane(&wanted);
        supports_add(supports, (Support){lifts[lane], stations[lane], block->shapes[lane]});
    }
}

static inline void bear_ball(const Gauge *gauge, const Block *block, Lanes station,
                             Supports *supports) {
    Lanes up = lanes_mul(station, gauge->pitch), ahead = lanes_mul(station, gauge->level);
    unsigned wanted = block->floor & mask_bits(overlap(block->least_z, block->most_z,
                                                       lanes_sub(ahead, gauge->radius),
                                                       lanes_add(ahead, gauge->radius)));
    if (wanted)
        add_supports(gauge, block, wanted, ball_on(gauge, block, up, ahead), station, supports);
}

/* ---- The belly ---- */

static inline Points pitched(const Gauge *gauge, Points p) {
    return (Points){p.x, lanes_cross(p.y, gauge->level, p.z, gauge->pitch),
                    lanes_add_product(lanes_mul(p.y, gauge->pitch), p.z, gauge->level)};
}

/* Seen along its length, the belly is a circle. On a face it always rests by an end, so only edges
 * need testing. */
static inline void bear_belly(const Gauge *gauge, const Block *block, Supports *supports) {
    for (int i = 0; i < 3; i++) {
        Points from = pitched(gauge, block->corners[i]), side = pitched(gauge, block->sides[i]);
        Lanes square =
            lanes_add_product(lanes_add_product(lanes_all(TINY), side.x, side.x), side.y, side.y);
        Lanes touch_x =
            lanes_flip(lanes_div(lanes_mul(gauge->radius, side.y), lanes_sqrt(square)), side.x);
        Lanes share = share_of(lanes_div(lanes_sub(touch_x, from.x), side.x));
        Lanes x = lanes_add_product(from.x, share, side.x),
              station = lanes_add_product(from.z, share, side.z);
        Lanes rise = lanes_sqrt(lanes_sub(gauge->square, lanes_mul(x, x)));
        Lanes lift =
            lanes_div(lanes_add(lanes_add_product(from.y, share, side.y), rise), gauge->level);
        unsigned between =
            mask_bits(lanes_at_most(lanes_flip(station, station), gauge->half_length));
        add_supports(gauge, block, block->floor & between, lift, station, supports);
    }
}

/* ---- The whole underside ---- */

static inline void bear_block(const Underside *underside, const Gauge *gauge, const Block *block,
                              Supports *supports) {
    bear_ball(gauge, block, gauge->half_length, supports);
    if (underside->half_length == 0) return;
    bear_ball(gauge, block, lanes_all((float)-underside->half_length), supports);
    bear_belly(gauge, block, supports);
}

static inline size_t find_supports(const Underside *underside, const lope_shape **triangles,
                                   size_t count, Supports *supports) {
    if (count == 0) return 0;
    Gauge gauge = gauge_of(underside);
    size_t others = 0;
    for (size_t i = 0; i < LANES - 1; i++) triangles[count + i] = triangles[0];
    for (size_t first = 0; first < count; first += LANES) {
        Block block;
        block.shapes = triangles + first;
        for (int i = 0; i < 3; i++)
            block.corners[i] = corner_of(&gauge, block.shapes, i, underside->middle);
        unsigned real = count - first < LANES ? (1U << (count - first)) - 1 : ALL_LANES;
        unsigned near = find_near(&gauge, &block) & real;
        if ((block.floor &= real)) find_normal(&block), keep_floor(&gauge, &block);
        if (block.floor) bear_block(underside, &gauge, &block, supports);
        for (near &= ~block.floor; near;) triangles[others++] = block.shapes[take_lane(&near)];
    }
    return others;
}

#endif
