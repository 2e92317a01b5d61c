/* A stride in the open: on gentle ground, with nothing in the way. Most strides are. The body is
 * put where it is going and let down onto the ground, with no lift, slide or cast. Anything else is
 * left to lp_walk_stride, so this fast path may give up at any point. */
#include "collide/motion.h"
#include "collide/support.h"
#include "walk/walker.h"

/* The share of the half length by which an end may be above the ground. More may mean a cliff. */
#define MOST_HANG 0.15

/* Radians of a tip, over which the belly may slide far along an edge that runs its way. */
#define SHORT_TIP 0.005

enum { MOST_TRIANGLES = 96, MOST_OBSTACLES = 6 };

typedef struct OpenStride {
    const Body *body;
    Stance stance;
    Hull hull;
    lope_bounds bounds; /* of all that the body can meet */
    Underside under;
    double most_tip, most_lift;
    double sag; /* how far the step may cut a corner; kept clear of obstacles */
    Supports supports;
    Contact obstacles[MOST_OBSTACLES];
    size_t obstacle_count;
} OpenStride;

/* ---- Setting out ---- */

/* The ground is assumed to go on as it was. The margins cover the error in that. */
static void begin_stride(OpenStride *open, const Stride *stride, const Ground *ground,
                         double swing) {
    const Body *body = open->body;
    Stance *stance = &open->stance;
    lope_vec step = vec_onto_slope(stride->step, ground->normal, stance->frame.up);
    double length = vec_length(step), tip = 0;
    stance->feet = vec_add(stance->feet, step);
    open->hull = lp_body_hull(body, stance);
    if (body->half_length > 0) tip = lp_min(OPEN_TIP, lp_walker_most_tip(body, length, stride->dt));
    open->most_tip = tip;
    open->most_lift = length + swing + tip * body->half_length + GRAZE;
    open->sag = (length + swing) * (length + swing) / (8 * body->radius);
    open->under = (Underside){
        .middle = vec_add_scaled(stance->feet, stance->frame.up, body->radius),
        .frame = stance->frame,
        .pitch = stance->pitch,
        .level = sqrt(1 - stance->pitch * stance->pitch),
        .half_length = body->half_length,
        .radius = body->radius,
        .height = 2 * body->half_height,
        .ground_cos = body->ground_cos + SEAM_SINE,
        .margin = open->sag + INSIDE + tip * (body->half_length + 2 * body->half_height),
        .depth = open->most_lift + MOST_HANG * body->half_length};
}

static lope_bounds bounds_of(const OpenStride *open) {
    lope_vec half = vec_scale(vec_abs(open->stance.frame.up), open->under.depth);
    lope_bounds bounds = bounds_grow(lp_hull_bounds(&open->hull), open->under.margin);
    return (lope_bounds){vec_sub(bounds.min, half), vec_add(bounds.max, half)};
}

/* ---- Floors and obstacles ---- */

static bool is_far(const OpenStride *open, const Contact *contact, double more) {
    double rise = fabs(vec_dot(contact->normal, open->stance.frame.up));
    return hull_gap(&open->hull, contact) > open->under.margin + rise * open->under.depth + more;
}

static bool add_obstacle(OpenStride *open, const lope_shape *shape) {
    if (!lp_shape_touches(shape, &open->bounds)) return true;
    Contact contact = lp_contact(&open->hull, shape);
    if (is_far(open, &contact, 0)) return true;
    if (open->obstacle_count == MOST_OBSTACLES) return false;
    open->obstacles[open->obstacle_count++] = contact;
    return true;
}

static Hull ball_at(const OpenStride *open, double station) {
    Hull ball = open->hull;
    ball.center = vec_add_scaled(vec_add_scaled(ball.center, ball.up, -ball.half_height),
                                 ball.forward, station);
    ball.half_height = ball.half_length = 0;
    return ball;
}

/* The face is taken as endless. If it does not reach under a support, `measure` finds that out. */
static void bear_on_face(OpenStride *open, const lope_shape *shape, const Contact *face,
                         double rise) {
    double half = (float)open->body->half_length;
    for (int end = half > 0 ? -1 : 1; end <= 1; end += 2) {
        Hull ball = ball_at(open, end * half);
        double lift = -hull_gap(&ball, face) / rise;
        if (lift >= -open->under.depth)
            supports_add(&open->supports, (Support){lift, end * half, shape});
    }
}

static bool meet_solid(OpenStride *open, const lope_shape *shape) {
    Contact face = lp_contact_bound(&open->hull, shape);
    double rise = vec_dot(face.normal, open->stance.frame.up);
    if (is_far(open, &face, 0)) return true;
    if (shape->kind == LOPE_SHAPE_CAPSULE || rise < open->under.ground_cos)
        return add_obstacle(open, shape);
    bear_on_face(open, shape, &face, rise);
    return true;
}

/* A solid that has moved may push the body, and one that can move is a platform. Both need the full
 * move. */
static bool is_out_of_reach(const OpenStride *open, const Candidate *candidate, double dt) {
    double moved = vec_length(motion_step(candidate->motion, open->hull.center, dt));
    lope_bounds bounds = bounds_grow(open->bounds, moved);
    if (!lp_shape_touches(candidate->shape, &bounds)) return true;
    Contact contact = lp_contact(&open->hull, candidate->shape);
    return is_far(open, &contact, moved);
}

static bool meet_shapes(OpenStride *open, const Nearby *nearby, double dt) {
    const lope_shape *triangles[MOST_TRIANGLES + MOST_LANES];
    size_t count = 0;
    for (size_t i = 0; i < nearby->candidates.count; i++) {
        const Candidate *candidate = &nearby->candidates.items[i];
        if (candidate->motion) {
            if (!is_out_of_reach(open, candidate, dt)) return false;
        } else if (candidate->shape->kind != LOPE_SHAPE_TRIANGLE) {
            if (!meet_solid(open, candidate->shape)) return false;
        } else {
            triangles[count++] = candidate->shape;
        }
        if (count < MOST_TRIANGLES && i + 1 < nearby->candidates.count) continue;
        count = lp_find_supports(&open->under, triangles, count, &open->supports);
        while (count > 0) {
            if (!add_obstacle(open, triangles[--count])) return false;
        }
    }
    return open->supports.count > 0 && open->supports.count <= MOST_SUPPORTS;
}

/* ---- Coming to rest ---- */

/* A tie goes by id and then by place, so that the order of the list does not matter. */
static bool wins_tie(const Support *a, const Support *b) {
    if (a->shape != b->shape) return shape_comes_before(a->shape, b->shape);
    return a->station < b->station;
}

static const Support *highest(const Supports *supports) {
    const Support *best = supports->items;
    for (const Support *other = best + 1; other < supports->items + supports->count; other++) {
        if (other->lift > best->lift || (other->lift == best->lift && wins_tie(other, best)))
            best = other;
    }
    return best;
}

typedef struct Tip {
    double slope;        /* by which the needed lift grows toward the nose */
    const Support *prop; /* the first support that the tipping body would meet */
    bool propped;
} Tip;

/* As a plank does, the body tips toward the side that its middle is on. On a round belly the pivot
 * rolls toward the middle by the radius for each radian, and there the body balances. False if an
 * end hangs, or the body has far to tip. */
static bool find_tip(const OpenStride *open, const Support *pivot, Tip *tip) {
    double side = pivot->station > 0 ? -1 : 1, half = (float)open->body->half_length,
           room = INFINITY;
    unsigned ends = 0;
    *tip = (Tip){0};
    for (size_t i = 0; i < open->supports.count; i++) {
        const Support *other = &open->supports.items[i];
        double arm = side * (other->station - pivot->station), drop = pivot->lift - other->lift;
        ends |= (other->station == half) | (other->station == -half) << 1;
        if (arm <= INSIDE) continue;
        double own = drop / arm;
        if (own < room || (own == room && tip->prop && wins_tie(other, tip->prop)))
            room = own, tip->prop = other;
    }
    double balance = fabs(pivot->station) / open->body->radius / open->under.level;
    double change = lp_min(room, balance);
    tip->propped = room <= balance;
    if (change * (half + fabs(pivot->station)) > GRAZE) tip->slope = -side * change;
    return ends == 3 && tip->prop && change * open->under.level <= open->most_tip;
}

/* Measures a support exactly, and gives the lift that it still needs. False unless the contact is
 * on the shape's face or on a seam, which under the belly may run across. */
static bool measure(const OpenStride *open, const Support *support, double rolled, Contact *contact,
                    double *lift) {
    double half = open->body->half_length;
    bool belly = fabs(support->station) < (float)half;
    Hull ball = ball_at(open, belly ? lp_clamp(support->station - rolled, -half, half)
                                    : copysign(half, support->station));
    lope_vec up = open->stance.frame.up;
    *contact = lp_contact(&ball, support->shape);
    double rise = vec_dot(contact->normal, up);
    if (rise < open->under.ground_cos) return false;
    *lift = -hull_gap(&ball, contact) / rise;
    if (fabs(*lift) > INSIDE) return false;
    if (contact->on_face) return true;
    if (support->shape->kind != LOPE_SHAPE_TRIANGLE) return false;
    lope_vec off = vec_sub(contact->normal, lp_shape_top_face(support->shape, contact->normal, up));
    return vec_length(belly ? vec_flatten(off, ball.forward) : off) < SEAM_SINE;
}

static void lift_by(OpenStride *open, double lift) {
    open->stance.feet = vec_add_scaled(open->stance.feet, open->stance.frame.up, lift);
    open->hull.center = vec_add_scaled(open->hull.center, open->stance.frame.up, lift);
}

static bool tip_by(OpenStride *open, double angle) {
    Stance *stance = &open->stance;
    stance->pitch += angle * (open->under.level - stance->pitch * angle / 2);
    open->hull = lp_body_hull(open->body, stance);
    return fabs(stance->pitch) < open->body->ground_sin;
}

/* The supports were found before the tip. This checks those above `least` against the tipped
 * body. */
static bool clears_supports(const OpenStride *open, double least) {
    for (size_t i = 0; i < open->supports.count; i++) {
        const Support *support = &open->supports.items[i];
        if (support->lift < least) continue;
        Contact contact = lp_contact(&open->hull, support->shape);
        if (hull_gap(&open->hull, &contact) < -2 * GRAZE) return false;
    }
    return true;
}

static bool come_to_rest(OpenStride *open, Ground *ground) {
    const Support *pivot = highest(&open->supports);
    Tip tip = {0};
    if (open->body->half_length > 0 && !find_tip(open, pivot, &tip)) return false;
    double lift = pivot->lift - tip.slope * pivot->station, angle = tip.slope * open->under.level;
    if (fabs(lift) > open->most_lift || (angle != 0 && !tip_by(open, angle))) return false;
    lift_by(open, lift);
    double rolled = open->body->radius * angle + lift * open->under.pitch, rest,
           prop_rest = -INFINITY;
    Contact contact, prop;
    if (!measure(open, pivot, rolled, &contact, &rest)) return false;
    if (tip.propped && !measure(open, tip.prop, rolled, &prop, &prop_rest)) return false;
    lift_by(open, lp_max(rest, prop_rest));
    *ground = (Ground){
        pivot->shape->solid, contact.point, vec_add(contact.normal, VEC_ZERO), false, false, false};
    return fabs(angle) <= SHORT_TIP ||
           clears_supports(open, lift - fabs(angle) * open->body->half_length);
}

static bool is_clear(const OpenStride *open) {
    for (size_t i = 0; i < open->obstacle_count; i++) {
        if (hull_gap(&open->hull, &open->obstacles[i]) < open->sag) return false;
    }
    return vec_is_sane(open->stance.feet);
}

bool lp_walk_in_the_open(const Body *body, Stance *stance, Ground *ground, const Stride *stride,
                         const lope_frame *turned, WalkMemory *memory,
                         const CollisionWorld *collision, ShapeCache *cache) {
    double swing = lp_body_swing(body, stance, stride->turn);
    if (vec_length(stride->step) + swing > STRIDE_STEP * body->radius) return false;
    OpenStride open;
    open.body = body, open.stance = (Stance){stance->feet, *turned, stance->pitch};
    open.supports.count = open.obstacle_count = 0;
    begin_stride(&open, stride, ground, swing);
    open.bounds = bounds_of(&open);
    Ground found;
    if (!lp_nearby_find(&memory->nearby, collision, body->collides_with, cache, &open.bounds,
                        &open.bounds, stride->step) ||
        !meet_shapes(&open, &memory->nearby, stride->dt) || !come_to_rest(&open, &found) ||
        !is_clear(&open))
        return false;
    *stance = open.stance, *ground = found;
    return true;
}
