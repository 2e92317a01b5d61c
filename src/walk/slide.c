/* Sliding: go to the point nearest the target that crosses no shape's plane, measure again there,
 * and repeat. Each move is safe by itself, so nothing tunnels at any speed. The plane of a seam's
 * edge may turn the first move aside, but it is flat once the body is level with it. */
#include "walk/planes.h"
#include "walk/walker.h"

enum { MOST_PLANES = 24, SLIDE_STEPS = 6 };

/* A normal that points down by more than this sine is a ceiling's, and not a leaning wall's. */
#define CEILING 0.5

/* A step's contact that is steeper than this sine cannot be mended by lifting the body. */
#define TOO_UPRIGHT 0.05

static bool mends_overlap(SlideKind kind) {
    return kind == SLIDE_FIT || kind == SLIDE_OUT;
}

/* How far the body may move toward a shape: no further, but not back, when it overlaps. */
static double allowance(SlideKind kind, const Touch *touch) {
    return mends_overlap(kind) ? touch->gap : lp_max(touch->gap, 0);
}

static double overrun(SlideKind kind, const Touch *touch, lope_vec move) {
    double slack = mends_overlap(kind) ? GRAZE : NOISE;
    return -(allowance(kind, touch) + vec_dot(move, touch->contact.normal)) - slack;
}

static Touch *most_overrun(const Walker *walker, SlideKind kind, lope_vec move) {
    Touch *worst = NULL;
    double most = 0;
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (overrun(kind, touch, move) <= 0) continue;
        walker_measure(walker, touch);
        double own = overrun(kind, touch, move);
        if (own > most) most = own, worst = touch;
    }
    return worst;
}

/* The bound on moves along `part` of a normal alone. */
static Plane plane_from(lope_vec part, double room) {
    double length = vec_length(part);
    return (Plane){vec_scale(part, 1 / length), -room / length};
}

static size_t planes_of(const Walker *walker, SlideKind kind, Touch *touch, Plane planes[2]) {
    lope_vec normal = touch->contact.normal, up = walker_up(walker);
    double room = allowance(kind, touch), rise = vec_dot(normal, up);
    planes[0] =
        kind == SLIDE_FLAT ? plane_from(vec_flatten(normal, up), room) : (Plane){normal, -room};
    if (kind == SLIDE_LIFT && rise < -CEILING) {
        planes[1] = plane_from(vec_scale(up, rise), room);
    } else if (kind == SLIDE_FIT && rise > TOO_UPRIGHT) {
        bool lifts = walker_can_stand(walker, touch);
        planes[1] = plane_from(lifts ? vec_scale(up, rise) : vec_flatten(normal, up), room);
    } else {
        return 1;
    }
    return 2;
}

bool lp_walker_solve(Walker *walker, SlideKind kind, lope_vec wanted, lope_vec *move) {
    Plane planes[MOST_PLANES];
    size_t count = 0;
    for (Touch *touch = walker->touches; touch < walker->end; touch++) touch->active = false;
    *move = wanted;
    while (count + 2 <= MOST_PLANES) {
        Touch *touch = most_overrun(walker, kind, *move);
        if (!touch) return true;
        touch->active = true;
        count += planes_of(walker, kind, touch, planes + count);
        if (!lp_planes_nearest(planes, count, wanted, move)) return false;
    }
    ++*walker->limits;
    return false;
}

static bool any_active(const Walker *walker) {
    for (const Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (touch->active) return true;
    }
    return false;
}

void lp_walker_slide(Walker *walker, SlideKind kind, lope_vec step) {
    for (int i = 0; i < SLIDE_STEPS; i++) {
        lope_vec move;
        if (!lp_walker_solve(walker, kind, step, &move)) break;
        bool bounded = any_active(walker);
        if (bounded && vec_length(move) < NOISE) break;
        lp_walker_shift(walker, move);
        if (!bounded) return;
        step = vec_sub(step, move);
        if (i == SLIDE_STEPS - 1 && vec_length(move) > INSIDE) ++*walker->limits;
    }
    if (kind == SLIDE_LIFT) return; /* a ceiling that only limits the lift stops nothing */
    for (const Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (touch->active && touch->gap < TOUCHING) lp_walker_note_block(walker, touch);
    }
}

lope_vec lp_walk_clip(const Walker *walker, lope_vec velocity) {
    Plane planes[2 * MOST_BLOCKS];
    size_t count = 0;
    lope_vec up = walker_up(walker), clipped = VEC_ZERO;
    for (const Block *block = walker->blocks; block < walker->blocks + walker->block_count;
         block++) {
        bool grounded = walker->ground.solid.id != 0;
        lope_vec flat = vec_unit(vec_flatten(block->normal, up));
        /* A steep slope acts as a wall too, or running at it would throw the body up it. */
        if (grounded || vec_dot(block->normal, up) > 0) planes[count++] = (Plane){flat, 0};
        if (!grounded) planes[count++] = (Plane){block->normal, 0};
    }
    lp_planes_nearest(planes, count, velocity, &clipped);
    return clipped;
}

Overlap lp_walk_recover(Walker *walker, double distance) {
    bool inside = false;
    for (Touch *touch = walker->touches; touch < walker->end && !inside; touch++) {
        inside = walker_within(walker, touch, -INSIDE);
    }
    if (!inside) return OVERLAP_NONE;
    lope_vec out;
    if (!lp_walker_solve(walker, SLIDE_FIT, VEC_ZERO, &out) &&
        !lp_walker_solve(walker, SLIDE_OUT, VEC_ZERO, &out)) {
        return OVERLAP_STUCK;
    }
    double length = vec_length(out);
    lp_walker_shift(walker, vec_scale(out, lp_min(1, distance / length)));
    return length > distance ? OVERLAP_EASING : OVERLAP_NONE;
}
