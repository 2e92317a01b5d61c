/* A stride in the open: on gentle ground, with nothing in the way. Most strides are. The body is
 * put where it is going and let down onto the ground, with no lift, slide or cast. Anything else is
 * left to lp_walk_stride, so this fast path may give up at any point. */
#include "base/trig.h"
#include "collide/motion.h"
#include "collide/support.h"
#include "walk/walker.h"

/* The share of the half length by which an end may be above the ground. More may mean a cliff. */
#define MOST_HANG 0.15

/* Radians of a tip, over which the belly may slide far along an edge that runs its way. */
#define SHORT_TIP 0.005

enum { MOST_TRIANGLES = 96, MOST_OBSTACLES = 6 };

typedef struct Outing {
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
} Outing;

/* ---- Setting out ---- */

/* The ground is assumed to go on as it was. The margins cover the error in that. */
static void set_out(Outing *outing, const Stride *stride, const Ground *ground, double swing) {
    const Body *body = outing->body;
    Stance *stance = &outing->stance;
    lope_vec step = vec_onto_slope(stride->step, ground->normal, stance->frame.up);
    double length = vec_length(step), tip = 0;
    stance->feet = vec_add(stance->feet, step);
    outing->hull = lp_body_hull(body, stance);
    if (body->half_length > 0) tip = lp_min(OPEN_TIP, lp_walker_most_tip(body, length, stride->dt));
    outing->most_tip = tip;
    outing->most_lift = length + swing + tip * body->half_length + GRAZE;
    outing->sag = (length + swing) * (length + swing) / (8 * body->radius);
    outing->under = (Underside){
        .middle = vec_add_scaled(stance->feet, stance->frame.up, body->radius),
        .frame = stance->frame,
        .pitch = stance->pitch,
        .level = sqrt(1 - stance->pitch * stance->pitch),
        .half_length = body->half_length,
        .radius = body->radius,
        .height = 2 * body->half_height,
        .ground_cos = body->ground_cos + SEAM_SINE,
        .margin = outing->sag + INSIDE + tip * (body->half_length + 2 * body->half_height),
        .depth = outing->most_lift + MOST_HANG * body->half_length};
}

static lope_bounds bounds_of(const Outing *outing) {
    lope_vec half = vec_scale(vec_abs(outing->stance.frame.up), outing->under.depth);
    lope_bounds bounds = bounds_grow(lp_hull_bounds(&outing->hull), outing->under.margin);
    return (lope_bounds){vec_sub(bounds.min, half), vec_add(bounds.max, half)};
}

/* ---- Floors and obstacles ---- */

static bool is_far(const Outing *outing, const Contact *contact, double more) {
    double rise = fabs(vec_dot(contact->normal, outing->stance.frame.up));
    return hull_gap(&outing->hull, contact) >
           outing->under.margin + rise * outing->under.depth + more;
}

static bool add_obstacle(Outing *outing, const lope_shape *shape) {
    if (!lp_shape_touches(shape, &outing->bounds)) return true;
    Contact contact = lp_contact(&outing->hull, shape);
    if (is_far(outing, &contact, 0)) return true;
    if (outing->obstacle_count == MOST_OBSTACLES) return false;
    outing->obstacles[outing->obstacle_count++] = contact;
    return true;
}

static Hull ball_at(const Outing *outing, double station) {
    Hull ball = outing->hull;
    ball.center = vec_add_scaled(vec_add_scaled(ball.center, ball.up, -ball.half_height),
                                 ball.forward, station);
    ball.half_height = ball.half_length = 0;
    return ball;
}

/* The face is taken as endless. If it does not reach under a support, `measure` finds that out. */
static void bear_on_face(Outing *outing, const lope_shape *shape, const Contact *face,
                         double rise) {
    double half = (float)outing->body->half_length;
    for (int end = half > 0 ? -1 : 1; end <= 1; end += 2) {
        Hull ball = ball_at(outing, end * half);
        double lift = -hull_gap(&ball, face) / rise;
        if (lift >= -outing->under.depth)
            supports_add(&outing->supports, (Support){lift, end * half, shape});
    }
}

static bool meet_solid(Outing *outing, const lope_shape *shape) {
    Contact face = lp_contact_bound(&outing->hull, shape);
    double rise = vec_dot(face.normal, outing->stance.frame.up);
    if (is_far(outing, &face, 0)) return true;
    if (shape->kind == LOPE_SHAPE_CAPSULE || rise < outing->under.ground_cos)
        return add_obstacle(outing, shape);
    bear_on_face(outing, shape, &face, rise);
    return true;
}

/* A solid that has moved may push the body, and one that can move is a platform. Both need the full
 * move. */
static bool is_out_of_reach(const Outing *outing, const Candidate *candidate, double dt) {
    double moved = vec_length(motion_step(candidate->motion, outing->hull.center, dt));
    lope_bounds bounds = bounds_grow(outing->bounds, moved);
    if (!lp_shape_touches(candidate->shape, &bounds)) return true;
    Contact contact = lp_contact(&outing->hull, candidate->shape);
    return is_far(outing, &contact, moved);
}

static bool meet_shapes(Outing *outing, const Nearby *nearby, double dt) {
    const lope_shape *triangles[MOST_TRIANGLES + MOST_LANES];
    size_t count = 0;
    for (size_t i = 0; i < nearby->candidates.count; i++) {
        const Candidate *candidate = &nearby->candidates.items[i];
        if (candidate->motion) {
            if (!is_out_of_reach(outing, candidate, dt)) return false;
        } else if (candidate->shape->kind != LOPE_SHAPE_TRIANGLE) {
            if (!meet_solid(outing, candidate->shape)) return false;
        } else {
            triangles[count++] = candidate->shape;
        }
        if (count < MOST_TRIANGLES && i + 1 < nearby->candidates.count) continue;
        count = lp_find_supports(&outing->under, triangles, count, &outing->supports);
        while (count > 0) {
            if (!add_obstacle(outing, triangles[--count])) return false;
        }
    }
    return outing->supports.count > 0 && outing->supports.count <= MOST_SUPPORTS;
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
static bool find_tip(const Outing *outing, const Support *pivot, Tip *tip) {
    double side = pivot->station > 0 ? -1 : 1, half = (float)outing->body->half_length,
           room = INFINITY;
    unsigned ends = 0;
    *tip = (Tip){0};
    for (size_t i = 0; i < outing->supports.count; i++) {
        const Support *other = &outing->supports.items[i];
        double arm = side * (other->station - pivot->station), drop = pivot->lift - other->lift;
        ends |= (other->station == half) | (other->station == -half) << 1;
        if (arm <= INSIDE) continue;
        double own = drop / arm;
        if (own < room || (own == room && tip->prop && wins_tie(other, tip->prop)))
            room = own, tip->prop = other;
    }
    double balance = fabs(pivot->station) / outing->body->radius / outing->under.level;
    double change = lp_min(room, balance);
    tip->propped = room <= balance;
    if (change * (half + fabs(pivot->station)) > GRAZE) tip->slope = -side * change;
    return ends == 3 && tip->prop && change * outing->under.level <= outing->most_tip;
}

/* Measures a support exactly, and gives the lift that it still needs. False unless the contact is
 * on the shape's face or on a seam, which under the belly may run across. */
static bool measure(const Outing *outing, const Support *support, double rolled, Contact *contact,
                    double *lift) {
    double half = outing->body->half_length;
    bool belly = fabs(support->station) < (float)half;
    Hull ball = ball_at(outing, belly ? lp_clamp(support->station - rolled, -half, half)
                                      : copysign(half, support->station));
    lope_vec up = outing->stance.frame.up;
    *contact = lp_contact(&ball, support->shape);
    double rise = vec_dot(contact->normal, up);
    if (rise < outing->under.ground_cos) return false;
    *lift = -hull_gap(&ball, contact) / rise;
    if (fabs(*lift) > INSIDE) return false;
    if (contact->on_face) return true;
    if (support->shape->kind != LOPE_SHAPE_TRIANGLE) return false;
    lope_vec off = vec_sub(contact->normal, lp_shape_top_face(support->shape, contact->normal, up));
    return vec_length(belly ? vec_flatten(off, ball.forward) : off) < SEAM_SINE;
}

static void lift_by(Outing *outing, double lift) {
    outing->stance.feet = vec_add_scaled(outing->stance.feet, outing->stance.frame.up, lift);
    outing->hull.center = vec_add_scaled(outing->hull.center, outing->stance.frame.up, lift);
}

static bool tip_by(Outing *outing, double angle) {
    Stance *stance = &outing->stance;
    stance->pitch += angle * (outing->under.level - stance->pitch * angle / 2);
    outing->hull = lp_body_hull(outing->body, stance);
    return fabs(stance->pitch) < outing->body->ground_sin;
}

/* The supports were found before the tip. This checks those above `least` against the tipped
 * body. */
static bool clears_supports(const Outing *outing, double least) {
    for (size_t i = 0; i < outing->supports.count; i++) {
        const Support *support = &outing->supports.items[i];
        if (support->lift < least) continue;
        Contact contact = lp_contact(&outing->hull, support->shape);
        if (hull_gap(&outing->hull, &contact) < -2 * GRAZE) return false;
    }
    return true;
}

static bool come_to_rest(Outing *outing, Ground *ground) {
    const Support *pivot = highest(&outing->supports);
    Tip tip = {0};
    if (outing->body->half_length > 0 && !find_tip(outing, pivot, &tip)) return false;
    double lift = pivot->lift - tip.slope * pivot->station, angle = tip.slope * outing->under.level;
    if (fabs(lift) > outing->most_lift || (angle != 0 && !tip_by(outing, angle))) return false;
    lift_by(outing, lift);
    double rolled = outing->body->radius * angle + lift * outing->under.pitch, rest,
           prop_rest = -INFINITY;
    Contact contact, prop;
    if (!measure(outing, pivot, rolled, &contact, &rest)) return false;
    if (tip.propped && !measure(outing, tip.prop, rolled, &prop, &prop_rest)) return false;
    lift_by(outing, lp_max(rest, prop_rest));
    *ground = (Ground){
        pivot->shape->solid, contact.point, vec_add(contact.normal, VEC_ZERO), false, false, false};
    return fabs(angle) <= SHORT_TIP ||
           clears_supports(outing, lift - fabs(angle) * outing->body->half_length);
}

static bool is_clear(const Outing *outing) {
    for (size_t i = 0; i < outing->obstacle_count; i++) {
        if (hull_gap(&outing->hull, &outing->obstacles[i]) < outing->sag) return false;
    }
    return vec_is_sane(outing->stance.feet);
}

bool lp_walk_in_the_open(const Body *body, Stance *stance, Ground *ground, const Stride *stride,
                         const lope_frame *turned, WalkMemory *memory,
                         const CollisionWorld *collision, ShapeCache *cache) {
    double swing = lp_body_swing(body, stance, stride->turn);
    if (vec_length(stride->step) + swing > STRIDE_STEP * body->radius) return false;
    Outing outing;
    outing.body = body, outing.stance = (Stance){stance->feet, *turned, stance->pitch};
    outing.supports.count = outing.obstacle_count = 0;
    set_out(&outing, stride, ground, swing);
    outing.bounds = bounds_of(&outing);
    Ground found;
    if (!lp_nearby_find(&memory->nearby, collision, cache, &outing.bounds, &outing.bounds,
                        stride->step) ||
        !meet_shapes(&outing, &memory->nearby, stride->dt) || !come_to_rest(&outing, &found) ||
        !is_clear(&outing))
        return false;
    *stance = outing.stance, *ground = found;
    return true;
}
