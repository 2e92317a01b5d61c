/* Collide and slide: go to the point nearest the target that crosses no shape's plane, measure
 * again there, and repeat. Each move is safe by itself, so nothing tunnels at any speed. */

#include "walk/walker.h"

enum { MOST_PLANES = 24, SLIDE_STEPS = 6 };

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
    double most = 0, reach = vec_length(move);
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (touch->gap > reach || overrun(kind, touch, move) <= 0) continue;
        walker_measure(walker, touch);
        double own = overrun(kind, touch, move);
        if (own > most && !walker_is_hidden(walker, touch)) most = own, worst = touch;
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

size_t lp_walker_constraint(const Walker *walker, Plane planes[2]) {
    if (vec_is_zero(walker->constraint)) return 0;
    planes[0] = (Plane){walker->constraint, 0};
    planes[1] = (Plane){vec_negate(walker->constraint), 0};
    return 2;
}

bool lp_walker_solve(Walker *walker, SlideKind kind, lope_vec wanted, lope_vec *move) {
    Plane planes[MOST_PLANES];
    size_t count = lp_walker_constraint(walker, planes);
    for (Touch *touch = walker->touches; touch < walker->end; touch++) touch->active = false;
    *move = count > 0 ? vec_flatten(wanted, walker->constraint) : wanted;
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
        if (touch->active && touch->gap < TOUCHING) lp_walker_note_hit(walker, touch);
    }
}

typedef enum Clip {
    CLIP_AS_IS = 1,
    CLIP_SLOPES_LEVEL = 2,
    CLIP_STEEP_LEVEL = 4,
    CLIP_ALL_LEVEL = 8
} Clip;

/* The body may follow an obstacle that draws away. An obstacle that comes closer pushes the body
 * elsewhere, and adds no velocity here beyond that of a platform that carries both. */
static Plane bound_by(const Walker *walker, const Hit *hit, lope_vec normal) {
    lope_vec carried = walker->hits_carried[hit - walker->hits];
    return (Plane){normal, lp_min(vec_dot(carried, normal), vec_dot(hit->velocity, normal))};
}

static lope_vec clip(const Walker *walker, lope_vec velocity, unsigned how) {
    Plane planes[2 * MOST_HITS + 2];
    size_t count = lp_walker_constraint(walker, planes);
    lope_vec up = walker_up(walker), clipped = VEC_ZERO;
    for (const Hit *hit = walker->hits; hit < walker->hits + walker->hit_count; hit++) {
        double rise = vec_dot(hit->normal, up);
        bool level = how & CLIP_ALL_LEVEL || (how & CLIP_SLOPES_LEVEL && rise > 0) ||
                     (how & CLIP_STEEP_LEVEL && fabs(rise) < walker->body->ground_cos);
        if (level) planes[count++] = bound_by(walker, hit, vec_unit(vec_flatten(hit->normal, up)));
        if (how & CLIP_AS_IS) planes[count++] = bound_by(walker, hit, hit->normal);
    }
    lp_planes_nearest(planes, count, velocity, &clipped);
    return clipped;
}

/* In the air a steep slope acts as a wall too, or running at it would throw the body up it. */
lope_vec lp_walk_clip(const Walker *walker, lope_vec velocity) {
    return clip(walker, velocity,
                walker->ground.solid.id ? CLIP_ALL_LEVEL : CLIP_AS_IS | CLIP_SLOPES_LEVEL);
}

lope_vec lp_walk_deflect(const Walker *walker, lope_vec velocity) {
    return clip(walker, velocity, CLIP_AS_IS);
}

lope_vec lp_walk_deflect_level(const Walker *walker, lope_vec velocity) {
    return clip(walker, velocity, CLIP_STEEP_LEVEL);
}

void lp_walk_glide(Walker *walker, lope_vec step) {
    lp_walker_slide(walker, SLIDE_FREE, step);
}
