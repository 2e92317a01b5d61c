/* Yaw and pitch of a long body. The body turns in steps too small for its core to reach a shape,
 * and after each is pushed clear of what it swung into. A step that leaves no way clear is
 * undone. */
#include "base/trig.h"
#include "gravity/frame.h"
#include "walk/walker.h"

enum {
    MOST_TURN_STEPS = 256,
    HALVINGS = 3, /* a refused rotation is tried again at a half, a quarter, and so on */
    PROBE_STEPS = 12,
    ROOM_ANGLES = 12 /* tried in half a turn, after which the body looks the same */
};

/* The share of the radius that a corner may swing through in one step. */
#define SWING_STEP 0.5

/* A push may be this many times the swing that caused it. More would be a squeeze from a wedge. */
#define PUSH_PER_SWING 2.0

/* The change in the sine of the pitch: in a second on the ground and in the air, and for each
 * length of the core that the body walks. */
#define TIP_RATE 3.0
#define LEVEL_RATE 0.75
#define TIP_PER_LENGTH 1.0

/* The share of max_slope that a body tips to over a cliff. At the full slope it would lose its
 * footing before its tail was clear. */
#define CLIFF_TIP 0.6

static bool try_stance(Walker *walker, const Stance *stance, double swing) {
    Stance before = walker->stance;
    lope_vec push;
    lp_walker_place(walker, stance);
    if (lp_walker_solve(walker, SLIDE_FIT, VEC_ZERO, &push) &&
        vec_length(vec_flatten(push, walker_up(walker))) <= PUSH_PER_SWING * swing + INSIDE &&
        vec_length(push) <= walker->body->radius) {
        lp_walker_shift(walker, push);
        return true;
    }
    lp_walker_place(walker, &before);
    return false;
}

double lp_body_swing(const Body *body, const Stance *stance, double degrees) {
    return fabs(degrees) * LP_RADIANS *
           (body->half_length + 2 * body->half_height * fabs(stance->pitch));
}

static bool try_turn(Walker *walker, double degrees) {
    Stance stance = walker->stance;
    lp_frame_turn(&stance.frame, degrees);
    return try_stance(walker, &stance, lp_body_swing(walker->body, &walker->stance, degrees));
}

double lp_walk_turn(Walker *walker, double degrees) {
    if (degrees == 0) return 0;
    if (walker->body->half_length == 0) { /* a capsule is the same from every side */
        lp_frame_turn(&walker->stance.frame, degrees);
        walker->hull.right = walker->stance.frame.right;
        walker->hull.forward = walker->stance.frame.forward;
        return degrees;
    }
    double swing = lp_body_swing(walker->body, &walker->stance, degrees);
    double steps = ceil(swing / (SWING_STEP * walker->body->radius)), step = degrees / steps;
    int done = 0;
    while (done < steps && done < MOST_TURN_STEPS && try_turn(walker, step)) done++;
    if (done == steps) return degrees;
    if (done == MOST_TURN_STEPS) return ++*walker->limits, done * step;
    double turned = done * step;
    for (int i = 0; i < HALVINGS; i++) {
        step /= 2;
        if (try_turn(walker, step)) turned += step;
    }
    return turned;
}

static double most_pitch_step(const Walker *walker) {
    const Body *body = walker->body;
    double level = sqrt(1 - walker->stance.pitch * walker->stance.pitch);
    return SWING_STEP * body->radius * level / lp_hypot(body->half_length, 2 * body->half_height);
}

static bool try_pitch(Walker *walker, double pitch) {
    Stance stance = walker->stance;
    double swing =
        fabs(pitch - stance.pitch) / most_pitch_step(walker) * SWING_STEP * walker->body->radius;
    stance.pitch = pitch;
    return try_stance(walker, &stance, swing);
}

void lp_walk_level(Walker *walker, double dt) {
    if (walker->stance.pitch == 0) return;
    Stance before = walker->stance;
    try_pitch(walker,
              lp_approach(before.pitch, 0, lp_min(LEVEL_RATE * dt, most_pitch_step(walker))));
    if (!vec_equal(walker->stance.feet, before.feet)) lp_walker_place(walker, &before);
}

double lp_walker_station(const Walker *walker, const Touch *touch) {
    const Hull *hull = &walker->hull;
    double along = vec_dot(vec_sub(touch->contact.point, hull->center), hull->forward) +
                   hull->radius * vec_dot(touch->contact.normal, hull->forward);
    return lp_clamp(along, -hull->half_length, hull->half_length);
}

/* How far a ball can sink before one shape bears it; `depth` if that does not happen sooner. */
static double sink_onto(const Walker *walker, Hull ball, Touch touch, double depth) {
    lope_vec up = walker_up(walker);
    double sunk = 0;
    for (int step = 0; step < PROBE_STEPS; step++) {
        double gap = hull_gap(&ball, &touch.contact), closing = vec_dot(touch.contact.normal, up);
        if (closing <= PARALLEL || sunk + gap / closing >= depth) return depth;
        if (step > 0 && gap <= TOUCHING) break;
        sunk += lp_max(gap, 0) / closing;
        ball.center = vec_add_scaled(ball.center, up, -lp_max(gap, 0) / closing);
        touch.contact = lp_contact(&ball, touch.candidate.shape);
    }
    touch.footing = FOOTING_UNKNOWN;
    return walker_can_stand(walker, &touch) ? sunk : depth;
}

/* The room under the nose (end = 1) or the tail (end = -1), up to `depth`. */
static double room_under(const Walker *walker, double end, double depth) {
    Hull ball = walker->hull;
    ball.center = vec_add_scaled(ball.center, ball.forward, end * ball.half_length);
    ball.center = vec_add_scaled(ball.center, ball.up, -ball.half_height);
    ball.half_height = ball.half_length = 0;
    for (const Touch *touch = walker->touches; touch < walker->end && depth > 0; touch++) {
        depth = sink_onto(walker, ball, *touch, depth);
    }
    return depth;
}

double lp_walker_most_tip(const Body *body, double length, double dt) {
    return TIP_RATE * dt + TIP_PER_LENGTH * length / (2 * body->half_length);
}

/* The angle changes faster than its sine, by up to 1 / cos(max_slope). */
double lp_walker_tip_reach(const Body *body, double length, double dt) {
    double angle = lp_walker_most_tip(body, length, dt) / lp_max(body->ground_cos, 0.1);
    return lp_min(angle, 2) * lp_hypot(body->half_length, 2 * body->half_height);
}

/* The most that one end may hang down by. Over a cliff, the middle sinks no faster than it would
 * fall: g t^2 / 2, where t = station / speed. */
static double steepest_tip(const Walker *walker, const Touch *pivot, const Stride *stride,
                           double station) {
    double most = walker->body->ground_sin;
    lope_vec outward = vec_scale(walker->stance.frame.forward, station > 0 ? -1 : 1);
    if (!lp_walker_is_cliff(walker, pivot->contact.point, outward)) return most;
    double speed = vec_dot(stride->step, outward) / stride->dt;
    if (speed <= 0) return most * CLIFF_TIP;
    return lp_min(most * CLIFF_TIP, stride->gravity * fabs(station) / (2 * speed * speed));
}

/* A pitched body is taller, so under a low ceiling it keeps as level as it can. */
static bool is_under_ceiling(const Walker *walker) {
    double room = walker->body->half_length * walker->body->ground_sin / 2;
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (vec_dot(touch->contact.normal, walker_up(walker)) > -CEILING) continue;
        if (walker_meets(walker, touch, room) &&
            vec_dot(touch->contact.normal, walker_up(walker)) <= -CEILING)
            return true;
    }
    return false;
}

/* Under a ceiling, pitches the body to its lowest: along a slope, or level on an edge. False if
 * there is no ceiling or no step. */
static bool ducks(Walker *walker, const Stride *stride) {
    lope_vec slope = walker->ground.normal;
    if (vec_is_zero(stride->step) || !is_under_ceiling(walker)) return false;
    lope_vec along =
        vec_unit(vec_onto_slope(walker->stance.frame.forward, slope, walker_up(walker)));
    double most = lp_min(lp_walker_most_tip(walker->body, vec_length(stride->step), stride->dt),
                         most_pitch_step(walker));
    double pitch = lp_approach(walker->stance.pitch, vec_dot(along, walker_up(walker)), most);
    if (fabs(pitch - walker->stance.pitch) < PARALLEL) return true;
    Stance before = walker->stance;
    Ground ground = walker->ground;
    if (try_pitch(walker, pitch) && lp_walker_drop(walker, walker->body->radius, 0, VEC_ZERO))
        return true;
    lp_walker_place(walker, &before);
    walker->ground = ground;
    return true;
}

/* As a plank does, the body tips toward the side that its middle is on, until something there bears
 * it. A change is kept only if it lowers the middle, so the body cannot rock. */
void lp_walker_tip(Walker *walker, const Touch *pivot, const Stride *stride) {
    const Body *body = walker->body;
    if (ducks(walker, stride)) return;
    double station = lp_walker_station(walker, pivot), end = station > 0 ? -1 : 1;
    double arm = body->half_length + fabs(station), hangs = -end * walker->stance.pitch;
    double most = lp_walker_most_tip(body, vec_length(stride->step), stride->dt);
    most = lp_min(lp_min(most, most_pitch_step(walker)), body->ground_sin - hangs);
    if (most * arm <= GRAZE) return;
    double change = room_under(walker, end, most * arm) / arm;
    if (change > most * (1 - PARALLEL)) { /* nothing is in reach under that end */
        change = lp_min(change, steepest_tip(walker, pivot, stride, station) - hangs);
    }
    Stance before = walker->stance;
    Ground ground = walker->ground;
    size_t hits = walker->hit_count;
    for (int i = 0; i < HALVINGS && change * arm > GRAZE; i++) {
        bool lower = try_pitch(walker, before.pitch - end * change) &&
                     lp_walker_drop(walker, change * arm + INSIDE, 0, VEC_ZERO) &&
                     height_above(walker, before.feet) < TOUCHING - change * fabs(station) / 8;
        walker->hit_count = hits;
        if (lower) return;
        lp_walker_place(walker, &before);
        walker->ground = ground;
        change /= 2;
    }
}

/* The share of the half length that is kept spare, for the angles between those tried. */
#define ROOM_SPARE 0.03

/* Steps and slopes do not count: the body would rise over them as it turned. */
static bool meets_wall(const Walker *walker) {
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (walker_meets(walker, touch, ROOM_SPARE * walker->body->half_length) &&
            fabs(vec_dot(touch->contact.normal, walker_up(walker))) < walker->body->ground_cos &&
            lp_walker_footing(walker, touch) == FOOTING_NONE)
            return true;
    }
    return false;
}

bool lp_walk_has_room(Walker *walker) {
    Stance before = walker->stance, turned = before;
    bool room = true;
    turned.pitch = 0;
    for (int i = 1; i < ROOM_ANGLES && room; i++) {
        lp_frame_turn(&turned.frame, 180.0 / ROOM_ANGLES);
        lp_walker_place(walker, &turned);
        room = !meets_wall(walker);
    }
    lp_walker_place(walker, &before);
    return room;
}
