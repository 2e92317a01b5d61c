/* The shoulders and the pelvis. Each rides on its own feet, through a suspension that smooths
 * stairs and landings, and is never higher than its planted legs can reach. */
#include "pose/legs/leg_tick.h"

/* The suspension's natural frequency, in radians a beat. */
#define STIFFNESS 10.0

/* In hip heights: how far a girdle may sink below where it should be, and rise above it. */
#define TRAVEL_DOWN 0.2
#define TRAVEL_UP 0.2

/* In hip heights: how far a running girdle sinks in a stance, and rises in the air. */
#define BOUNCE 0.045

/* The same for a walking girdle, which is highest in the middle of a stance. */
#define VAULT 0.12

/* A girdle sinks toward a foot at this share of gravity, and is there this many beats early. */
#define SINKS_AT 0.4
#define SINKS_EARLY 0.2

/* The share of their height to which the hips sink at most, to reach a low footprint. */
#define LOWEST_HIPS 0.25

/* The share of a step's sag that the hips keep all through the stride. A walk vaults over stiff
 * legs, and a run stays low on bent ones. */
#define WALK_CROUCH 0.55
#define RUN_CROUCH 0.9

/* The share of the other girdle's sag that each takes at least. */
#define SINKS_ALONG 0.6

/* A planted leg stays this many times as long as it is when fully folded. */
#define ROOM_TO_FOLD 1.15

/* In leg lengths: a hip keeps this far over a swinging ankle, which would whip the leg round it. */
#define ROOM_TO_PASS 0.5

/* In hip heights a beat: the fastest that a planted foot pulls its hip down. */
#define HARDEST_TUG 0.25

/* The share of its height by which a hip sinks for a foot that is far along the floor. */
#define DEEPEST_SAG 0.35

/* In hip heights, for a slope of 1 in 1. */
#define STEPS_UPHILL 0.35

/* Degrees of lean that the legs follow. */
#define WIDEST_SPLAY 15.0

/* The sine of the most that a jump tips the trunk, nose up and then nose down. */
#define JUMP_PITCH 0.3

/* A girdle's place in the layout. */
static lope_vec middle_of(const LegLayout *layout, int end) {
    const LegShape *pair = &layout->legs[end == FRONT ? 0 : layout->count - 2];
    return vec_lerp(pair[0].hip, pair[1].hip, 0.5);
}

/* How much of a leg's load a girdle takes. */
static double share_of(const LegLayout *layout, size_t leg, int end) {
    double behind = share_behind(layout, leg);
    return layout->count == 2 ? 1 : end == FRONT ? 1 - behind : behind;
}

static double span_of(const LegLayout *layout) {
    return middle_of(layout, REAR).z - middle_of(layout, FRONT).z;
}

/* The sine by which the trunk is tipped from its shape in the layout. */
static double pitch_of(const Legs *legs) {
    double span = span_of(&legs->layout);
    double front = legs->trunk[FRONT].height - legs->posture * middle_of(&legs->layout, FRONT).y;
    double rear = legs->trunk[REAR].height - legs->posture * middle_of(&legs->layout, REAR).y;
    return span > VEC_TINY ? lp_clamp((front - rear) / span, -0.9, 0.9) : 0;
}

/* A point at a level offset from a girdle, in the frame of the spine there. */
static lope_vec beside(const LegTick *tick, lope_vec heading, double right, double back) {
    return vec_add_scaled(vec_scale(vec_cross(heading, tick->frame.up), right), heading, -back);
}

/* On a slope the ground is nearer to a hip on its uphill side, so moving feet step further that
 * way. */
static lope_vec uphill_shift(const LegTick *tick) {
    const Legs *legs = tick->legs;
    double rise = lp_clamp(-legs->tilt.z, -0.6, 0.6);
    return vec_scale(tick->frame.forward, STEPS_UPHILL * centring(legs) * legs->hip_height * rise);
}

/* The girdles lie on the bent spine. In a lean, the trunk goes inward and the feet go outward. */
void lp_trunk_survey(LegTick *tick) {
    const Legs *legs = tick->legs;
    const LegLayout *layout = &legs->layout;
    lope_vec forward = tick->frame.forward, left = vec_negate(tick->frame.right);
    double pitch = pitch_of(legs), level = sqrt(1 - pitch * pitch);
    double half = lp_max(tick->controller->size.length / 2, VEC_TINY);
    tick->splay =
        legs->hip_height * lp_clamp(tick->pose->lean, -WIDEST_SPLAY, WIDEST_SPLAY) * LP_RADIANS;
    tick->slope =
        vec_direction(out_of_frame(&tick->frame, (lope_vec){-legs->tilt.x, 1, -legs->tilt.z}));
    tick->grade = out_of_frame(&tick->frame, legs->tilt);
    for (int end = FRONT; end <= REAR; end++) {
        lope_vec middle = middle_of(layout, end);
        double bend = lp_clamp(-middle.z / half, -1, 1) *
                      (middle.z < 0 ? tick->pose->chest : tick->pose->hips);
        SinCos chord = rough_turn(bend / 2);
        lope_vec way = vec_add_scaled(vec_scale(forward, chord.cos), left, chord.sin);
        lope_vec offset =
            vec_add_scaled(vec_scale(way, -middle.z * level), left, tick->splay / 2 - middle.x);
        tick->girdles[end] = vec_add(tick->feet, onto_floor(tick, offset));
        tick->headings[end] = vec_add_scaled(vec_scale(way, 2 * chord.cos), forward, -1);
    }
    lope_vec front = middle_of(layout, FRONT), rear = middle_of(layout, REAR);
    lope_vec uphill = uphill_shift(tick);
    for (size_t i = 0; i < layout->count; i++) {
        double t = share_behind(layout, i);
        lope_vec sole = vec_sub(layout->legs[i].sole, vec_lerp(front, rear, t));
        /* On a planet, the feet are nearer together than the hips. */
        sole.z -=
            layout->legs[i].hip.z * lp_clamp(legs->curvature * layout->legs[i].hip.y, -0.5, 0.5);
        lope_vec offset = beside(tick, vec_lerp(tick->headings[FRONT], tick->headings[REAR], t),
                                 sole.x + tick->splay, sole.z + centring(legs) * legs->centres[i]);
        offset = vec_add(offset, uphill);
        tick->rests[i] = vec_add(vec_lerp(tick->girdles[FRONT], tick->girdles[REAR], t),
                                 onto_floor(tick, offset));
        lope_vec hip = into_frame(&legs->frame, vec_sub(legs->legs[i].hip, legs->feet));
        tick->hips[i] = vec_add(tick->feet, out_of_frame(&tick->frame, hip));
    }
}

/* The highest that a hip can be over its ankle, when it is `apart` from it along the floor. */
static double hip_ceiling(const LegShape *shape, double apart) {
    double reach = REACH_USED * shape->reach;
    return sqrt(lp_max(0, reach * reach - apart * apart));
}

/* From a sole to its ankle, with the foot rolled as far as a hip there lets it. */
static lope_vec to_ankle(const LegShape *shape, lope_vec normal, lope_vec forward,
                         lope_vec to_hip) {
    if (shape->foot == 0 && shape->ankle.y == 0) return VEC_ZERO;
    double share = roll_share(shape, vec_dot(to_hip, forward) + shape->ankle.z);
    lope_vec ankle = vec_add_scaled(shape->ankle, shape->roll, share);
    return vec_add_scaled(vec_scale(normal, ankle.y), forward, -ankle.z);
}

/* ---- Frames and hips ---- */

static void place_girdles(const LegTick *tick) {
    Legs *legs = tick->legs;
    lope_vec up = tick->frame.up;
    double pitch = pitch_of(legs), level = sqrt(1 - pitch * pitch);
    SinCos lean = rough_turn(lp_clamp(tick->pose->lean, -45, 45));
    for (int end = FRONT; end <= REAR; end++) {
        Girdle *girdle = &legs->trunk[end].girdle;
        lope_vec forward = vec_add_scaled(vec_scale(tick->headings[end], level), up, pitch);
        lope_vec right = vec_cross(tick->headings[end], up), top = vec_cross(right, forward);
        girdle->frame =
            (lope_frame){.right = vec_add_scaled(vec_scale(right, lean.cos), top, lean.sin),
                         .up = vec_add_scaled(vec_scale(top, lean.cos), right, -lean.sin),
                         .forward = forward};
        girdle->position = vec_add_scaled(tick->girdles[end], up,
                                          legs->trunk[end].height -
                                              height_over(tick, tick->girdles[end], tick->feet));
    }
}

static void place_hips(const LegTick *tick) {
    Legs *legs = tick->legs;
    lope_vec front = middle_of(&legs->layout, FRONT), rear = middle_of(&legs->layout, REAR);
    const Girdle *first = &legs->trunk[FRONT].girdle, *last = &legs->trunk[REAR].girdle;
    for (size_t i = 0; i < legs->count; i++) {
        double t = share_behind(&legs->layout, i);
        lope_vec offset = vec_sub(legs->layout.legs[i].hip, vec_lerp(front, rear, t));
        legs->legs[i].hip = vec_add(vec_lerp(first->position, last->position, t),
                                    out_of_frame(t < 0.5 ? &first->frame : &last->frame, offset));
    }
}

/* ---- Height ---- */

/* A hip over the ankle of a foot that is on its footprint. */
typedef struct Stretch {
    double height;
    double ceiling; /* the greatest height from which the leg reaches */
    double floor;   /* the least at which it has room to fold */
} Stretch;

static inline Stretch stretch_of(const LegTick *tick, size_t index, lope_point hip) {
    const Footprint *print = &tick->legs->legs[index].print;
    const LegShape *shape = &tick->legs->layout.legs[index];
    lope_vec leg = vec_sub(hip, print->point);
    leg = vec_sub(leg, to_ankle(shape, print->normal, print->forward, leg));
    double height = vec_dot(leg, tick->frame.up), apart = vec_dot(leg, leg) - height * height;
    double reach = REACH_USED * shape->reach, room = ROOM_TO_FOLD * shape->shortest;
    return (Stretch){height, sqrt(lp_max(0, reach * reach - apart)),
                     sqrt(lp_max(0, room * room - apart))};
}

static double too_high(const LegTick *tick, size_t index, lope_point hip) {
    Stretch stretch = stretch_of(tick, index, hip);
    return stretch.height - stretch.ceiling;
}

bool lp_trunk_reaches(const LegTick *tick, size_t leg) {
    const Legs *legs = tick->legs;
    const LegShape *shape = &legs->layout.legs[leg];
    double front = legs->trunk[FRONT].rate, rear = legs->trunk[REAR].rate;
    double rises =
        (front + (rear - front) * share_behind(&legs->layout, leg)) * tick->dt - tick->risen;
    Stretch stretch = stretch_of(tick, leg, tick->hips[leg]);
    return shape->ankle.y + stretch.ceiling > (1 - DEEPEST_SAG) * shape->hip.y &&
           stretch.height - stretch.ceiling + rises <
               legs->hip_height * (0.01 + HARDEST_TUG * tick->dt / tick->beat);
}

/* How far the ground under a foot is above the plane that the body moves in. */
static double level_of(const LegTick *tick, const Leg *leg) {
    lope_vec offset = vec_sub(leg->planted ? leg->sole : leg->swing.path, tick->feet);
    return vec_dot(offset, vec_sub(tick->frame.up, tick->grade));
}

/* The sag at the ends of a step, less what the leg's slack takes up. */
static double sag_in_step(const LegTick *tick, size_t index) {
    const LegShape *shape = &tick->legs->layout.legs[index];
    double off_centre = (1 - centring(tick->legs)) * fabs(tick->legs->centres[index]);
    double half = tick->pace * tick->rhythm.duty / tick->rhythm.cadence / 2;
    half = lp_max(0, half - fabs(vec_dot(uphill_shift(tick), tick->way)));
    double apart = lp_hypot(lp_max(0, half + (off_centre + shape->roll.z) / 2),
                            fabs(shape->sole.x - shape->hip.x) + fabs(tick->splay));
    double ceiling = shape->ankle.y + shape->roll.y / 2 + hip_ceiling(shape, apart);
    return lp_clamp(shape->hip.y + fabs(half * vec_dot(tick->way, tick->grade)) - ceiling, 0,
                    TRAVEL_DOWN * shape->hip.y);
}

/* Metres by which a hip may rise now, and still sink in time to reach its footprint. A leg reaches
 * farthest as it lands and as it lifts, which is never more than half a step from its rest. */
static double headroom_of(const LegTick *tick, size_t index) {
    lope_vec apart = level_between(tick, tick->legs->legs[index].print.point, tick->thens[index]);
    lope_vec beyond = vec_sub(apart, vec_at_most(apart, tick->level_half_step));
    lope_vec step = vec_sub(tick->thens[index], tick->rests[index]);
    step = vec_add_scaled(step, vec_flatten(step, tick->frame.up),
                          tick->legs->curvature * tick->legs->hip_height);
    lope_point then = vec_add(tick->hips[index], vec_sub(step, onto_floor(tick, beyond)));
    double spare = lp_max(0, tick->until[index] - SINKS_EARLY * tick->beat);
    return SINKS_AT * tick->gravity * spare * spare / 2 - too_high(tick, index, then);
}

/* Metres by which a hip must rise for its leg to have room to fold. */
static double cramp_of(const LegTick *tick, size_t index) {
    const Leg *leg = &tick->legs->legs[index];
    const LegShape *shape = &tick->legs->layout.legs[index];
    if (shape->shortest == 0) return -INFINITY;
    lope_point foot =
        leg->planted ? leg->sole : vec_add_scaled(leg->swing.path, tick->frame.up, leg->swing.rise);
    Stretch stretch =
        stretch_of(tick, index, vec_add(tick->hips[index], vec_sub(leg->print.point, foot)));
    double passing = leg->planted ? 0 : ROOM_TO_PASS * shape->reach * hump(leg->progress);
    return lp_max(stretch.floor, passing) - stretch.height;
}

/* A girdle sinks partly with the other, so that short fore legs do not tip the trunk. */
static void find_sags(const LegTick *tick, double *sags) {
    double front = sag_in_step(tick, 0), rear = sag_in_step(tick, tick->legs->count - 1);
    sags[FRONT] = lp_max(front, SINKS_ALONG * rear), sags[REAR] = lp_max(rear, SINKS_ALONG * front);
}

/* Over the body's feet. */
static double wanted_on_ground(const LegTick *tick, int end, double sag) {
    const Legs *legs = tick->legs;
    const LegLayout *layout = &legs->layout;
    double level = 0, load = 0, weight = 0, headroom = INFINITY, height = legs->hip_height;
    double standing = middle_of(layout, end).y, cramp = -INFINITY;
    for (size_t i = 0; i < legs->count; i++) {
        const Leg *leg = &legs->legs[i];
        double share = share_of(layout, i, end);
        if (share == 0) continue;
        level += share * level_of(tick, leg);
        load += leg->planted ? share * hump(leg->progress) : 0;
        weight += share;
        headroom = lp_min(headroom, headroom_of(tick, i));
        cramp = lp_max(cramp, cramp_of(tick, i));
    }
    double runs = lp_clamp((0.56 - legs->duty) / 0.12, 0, 1);
    double own = lp_min(standing * legs->posture,
                        standing - sag * (WALK_CROUCH + (RUN_CROUCH - WALK_CROUCH) * runs));
    own += lp_clamp(level / weight, -0.5 * height, 0.5 * height);
    own += runs * BOUNCE * height * (0.5 + legs->effort) * (0.4 - 2 * load / weight);
    own += (1 - runs) * VAULT * height * legs->effort * (2 * load / weight - 1.1);
    double floor = height_over(tick, tick->girdles[end], tick->feet);
    double now = legs->trunk[end].height;
    return lp_max(lp_min(floor + own, lp_max(now + headroom, floor + LOWEST_HIPS * standing)),
                  now + cramp);
}

/* The trunk follows the arc of a jump. */
static double wanted_off_ground(const LegTick *tick, int end) {
    const Legs *legs = tick->legs;
    double rising = tick->controller->mode == MODE_FALL ? tick->risen / tick->dt : 0;
    double speed = lp_hypot(tick->speed, legs->hip_height / tick->beat);
    double pitch = lp_clamp(rising / speed / 2, -JUMP_PITCH, JUMP_PITCH);
    return height_over(tick, tick->girdles[end], tick->feet) +
           middle_of(&legs->layout, end).y * legs->posture +
           (end == FRONT ? pitch : -pitch) * span_of(&legs->layout) / 2;
}

/* A critically damped spring, by an implicit step. It damps toward the speed at which the ground
 * rises, so it follows a steady climb with no lag. */
static void suspend(const LegTick *tick, Suspension *spring, double wanted) {
    double dt = tick->dt, step = STIFFNESS * dt / tick->beat, height = tick->legs->hip_height;
    double climb = vec_dot(tick->legs->tilt, tick->legs->velocity);
    double error = wanted - (spring->height + climb * dt - tick->risen);
    spring->rate =
        climb + (spring->rate - climb + step * step * error / dt) / ((1 + step) * (1 + step));
    double was = spring->height - wanted, now = was + spring->rate * dt - tick->risen;
    spring->height =
        wanted + lp_clamp(now, lp_min(was, -TRAVEL_DOWN * height), lp_max(was, TRAVEL_UP * height));
}

/* Lowering a girdle tips the trunk, which moves the hips a little, so this runs until they hold. */
static void keep_in_reach(const LegTick *tick) {
    Legs *legs = tick->legs;
    for (int pass = 0; pass < 3; pass++) {
        double drops[2] = {0, 0};
        place_girdles(tick);
        place_hips(tick);
        for (size_t i = 0; i < legs->count; i++) {
            double excess = legs->legs[i].planted ? too_high(tick, i, legs->legs[i].hip) : 0;
            for (int end = FRONT; end <= REAR; end++) {
                if (share_of(&legs->layout, i, end) > 0) drops[end] = lp_max(drops[end], excess);
            }
        }
        if (pass == 2 || lp_max(drops[FRONT], drops[REAR]) < 1e-4 * legs->hip_height) return;
        for (int end = FRONT; end <= REAR; end++) legs->trunk[end].height -= drops[end];
    }
}

/* A foot that is off the ground stays within its leg's reach. One that has left its planned way, or
 * has none, is also kept out of the ground. */
static void hang_foot(const LegTick *tick, size_t index) {
    Leg *leg = &tick->legs->legs[index];
    const LegShape *shape = &tick->legs->layout.legs[index];
    lope_point top = vec_sub(leg->hip, to_ankle(shape, leg->attitude.normal, leg->attitude.forward,
                                                vec_sub(leg->hip, leg->sole)));
    lope_vec way = vec_sub(leg->sole, top);
    double length = vec_length(way), reach = REACH_USED * shape->reach;
    lope_vec up = tick->frame.up;
    if (length > reach) leg->sole = vec_add_scaled(top, way, reach / length);
    if (length - reach < FOOT_SIZE * reach / 2 && leg->print.solid.id) return;
    double above = lp_max(0, height_over(tick, top, leg->sole));
    Ray ray = collision_raycast(tick->collision, tick->controller->body.collides_with,
                                vec_add_scaled(leg->sole, up, above), vec_negate(up), above);
    leg->sole = vec_add_scaled(leg->sole, up, above - ray.length);
}

void lp_trunk_raise(LegTick *tick) {
    Legs *legs = tick->legs;
    for (int end = FRONT; end <= REAR; end++)
        legs->trunk[end].height = height_over(tick, tick->girdles[end], tick->feet) +
                                  legs->posture * middle_of(&legs->layout, end).y;
    place_girdles(tick);
    place_hips(tick);
}

void lp_trunk_stand(LegTick *tick) {
    double sags[2];
    find_sags(tick, sags);
    for (int end = FRONT; end <= REAR; end++)
        tick->legs->trunk[end].height = wanted_on_ground(tick, end, sags[end]);
    keep_in_reach(tick);
}

bool lp_trunk_update(LegTick *tick) {
    Legs *legs = tick->legs;
    double before[2] = {legs->trunk[FRONT].height, legs->trunk[REAR].height}, moved = 0;
    double sags[2] = {0, 0};
    if (!legs->off_ground) find_sags(tick, sags);
    for (int end = FRONT; end <= REAR; end++) {
        Suspension *spring = &legs->trunk[end];
        if (legs->off_ground) {
            spring->height =
                ease_toward(spring->height, wanted_off_ground(tick, end), tick->dt, tick->beat / 4);
        } else {
            suspend(tick, spring, wanted_on_ground(tick, end, sags[end]));
        }
    }
    double sprung[2] = {legs->trunk[FRONT].height, legs->trunk[REAR].height};
    keep_in_reach(tick);
    for (size_t i = 0; i < legs->count; i++) {
        if (!legs->legs[i].planted) hang_foot(tick, i);
    }
    for (int end = FRONT; end <= REAR; end++) {
        Suspension *spring = &legs->trunk[end];
        double rate = (spring->height - before[end] + tick->risen) / tick->dt;
        double most = legs->hip_height / tick->beat + tick->speed;
        if (legs->off_ground) spring->rate = rate;
        if (spring->height < sprung[end]) spring->rate = lp_min(spring->rate, lp_max(rate, 0));
        spring->rate = lp_clamp(spring->rate, -most, most);
        moved = lp_max(moved, fabs(rate));
    }
    return moved * tick->beat > 1e-4 * legs->hip_height;
}
