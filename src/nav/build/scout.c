#include "nav/build/scout.h"

#include "gravity/frame.h"
#include "walk/walker.h"

/* In radii: how near a node counts as on it, and how far the ground under one may have moved. */
#define ON_NODE 0.1
#define SETTLED 0.05

/* Steps beyond those of a straight walk, for sliding round a corner. */
enum { SPARE_STEPS = 3 };

/* A walk ends when it gains less than this fraction of a step. */
#define HEADWAY 0.03

/* cos 60 degrees. Up that turns by more than this in one step is another gravity altogether. */
#define SAME_GRAVITY 0.5
#define UPRIGHT 0.9998 /* cos 1 degree */
enum { RIGHTINGS = 6 };

/* In radii: the steps of a body that starts from rest, and how far it may be off its line. */
#define SLOW_PACE 0.15
#define OFF_LINE 0.4

/* A long body is tried this many radii longer at each end, so that it has room to steer. */
#define STEERING_CLEARANCE 0.3

/* The cost model. A try costs SHAPES_A_TRY shapes plus those in reach, a gather costs TRIES_A_LOOK
 * tries, and SHAPES_A_STEP shapes make one budget step. */
enum { SHAPES_A_TRY = 6, TRIES_A_GATHER = 3, SHAPES_A_STEP = 3 };

/* Among more shapes than this, it is quicker to drop those that only a long body's ends can
 * reach. */
enum { CLUTTER = 48 };

void lp_scout_init(Scout *scout, const Surface *surface, const Terrain *terrain) {
    const AgentProfile *profile = &surface->profile;
    Settings settings = {.step_height = profile->step_height, .max_slope = profile->max_slope};
    scout->terrain = terrain;
    scout->spacing = surface->facts.spacing;
    scout->height = profile->size.height;
    scout->body = lp_body(&settings, (Size){profile->size.radius, profile->size.height, 0});
    scout->long_body = lp_body(&settings, profile->size);
    Body *raised = &scout->long_body;
    raised->half_height = lp_max(0, raised->half_height - profile->step_height / 2);
    if (raised->half_length > 0) raised->half_length += STEERING_CLEARANCE * raised->radius;
    scout->pace = STRIDE_STEP;
    scout->shapes_tried = 0;
    scout->out_of_memory = false;
    scout->cache.own.region = scout->host_cache.region = (CacheRegion){0};
    scout->cache.hosts = &scout->host_cache;
}

static size_t shapes_in_reach(const Scout *scout) {
    return (size_t)(scout->walker.end - scout->walker.touches);
}

static void count_try(Scout *scout, size_t times) {
    scout->shapes_tried += times * (SHAPES_A_TRY + shapes_in_reach(scout));
}

size_t lp_scout_take_steps(Scout *scout) {
    size_t steps = scout->shapes_tried / SHAPES_A_STEP;
    scout->shapes_tried = 0;
    return steps;
}

/* Gathers every shape that the scout can meet on a walk of `reach` metres. Moving solids are left
 * out, since they will soon be elsewhere. */
static bool gather_near(Scout *scout, const Stance *stance, double reach) {
    scout->reach = reach;
    Travel travel = {.step = vec_scale(stance->frame.forward, scout->spacing / 2),
                     .spare = scout->reach - scout->spacing / 2 + ON_NODE * scout->body.radius};
    WalkMemory *memory = scout->terrain->memory;
    scout->walker = (Walker){.body = &scout->body, .stance = *stance};
    memory->nearby.still_only = true;
    bool ok =
        lp_walk_begin(&scout->walker, memory, scout->terrain->collision, &scout->cache, travel);
    memory->nearby.still_only = false;
    scout->out_of_memory |= !ok;
    if (ok) count_try(scout, TRIES_A_GATHER);
    return ok;
}

/* As gather_near, plus every shape that the long body can meet there. */
static bool gather_wide(Scout *scout, const Stance *stance, double reach) {
    return gather_near(scout, stance, lp_max(reach, scout->long_body.half_length + scout->spacing));
}

static bool is_standing(const Scout *scout) {
    const Walker *walker = &scout->walker;
    return walker->ground.solid.id && !walker->ground.wedged &&
           !lp_walk_overhangs(walker, scout->terrain->collision);
}

static bool settle(Scout *scout, double aside, double depth) {
    if (!lp_walk_fit(&scout->walker, aside)) return false;
    lp_walker_drop(&scout->walker, depth, 0, VEC_ZERO);
    scout->home = scout->walker.stance;
    scout->home_ground = scout->walker.ground;
    return is_standing(scout);
}

static lope_frame frame_from(lope_vec up, lope_vec forward) {
    up = vec_unit(up);
    forward = vec_unit(vec_flatten(forward, up));
    return (lope_frame){.up = up, .forward = forward, .right = vec_cross(forward, up)};
}

typedef bool GatherFn(Scout *scout, const Stance *stance, double reach);

static bool stand(Scout *scout, const Node *node, GatherFn *gather) {
    Stance stance = {node->feet, frame_from(node_up(node), f3_widen(node->east)), 0};
    double slack = SETTLED * scout->body.radius;
    scout->to_sites = scout->spacing + vec_length(f3_widen(node->shift)) + 2 * slack;
    return gather(scout, &stance, scout->to_sites) && settle(scout, slack, slack) &&
           vec_distance(scout->home.feet, node->feet) <= 2 * slack;
}

bool lp_scout_stand(Scout *scout, const Node *node) {
    return stand(scout, node, gather_wide);
}

bool lp_scout_stand_again(Scout *scout, const Node *node) {
    return stand(scout, node, gather_near);
}

bool lp_scout_land(Scout *scout, lope_point point, double depth, double aside) {
    const Gravity *gravity = scout->terrain->gravity;
    Stance stance = {.frame = lope_frame_identity()};
    lope_vec up = lp_gravity_up_for(gravity, point, scout->height, stance.frame.up);
    Ray ray = {.from = vec_add_scaled(point, up, scout->height / 2),
               .direction = vec_negate(up),
               .length = scout->height / 2 + depth};
    lp_collision_cast(scout->terrain->collision, &ray);
    if (!ray.solid.id) return false;
    stance.feet = vec_add_scaled(ray.from, ray.direction, ray.length);
    lp_frame_carry(&stance.frame, lp_gravity_up_for(gravity, stance.feet, scout->height, up));
    return gather_wide(scout, &stance, LONGEST_LINK * scout->spacing + aside) &&
           settle(scout, aside, scout->body.step_height + scout->body.radius);
}

/* ---- Walking ---- */

static lope_point ball_of(const Scout *scout, lope_point feet, lope_vec up) {
    return vec_add_scaled(feet, up, scout->body.radius);
}

/* Aligns the scout with gravity about the centre of its lower sphere, as a mover does. Returns the
 * cosine of the turn. */
static double right_itself(Scout *scout) {
    Stance stance = scout->walker.stance;
    lope_vec before = stance.frame.up;
    lope_point middle = vec_add_scaled(stance.feet, before, scout->height / 2);
    lope_vec up = lp_up_from(lp_gravity_at(scout->terrain->gravity, middle, NULL), before);
    lp_frame_carry(&stance.frame, up);
    stance.feet = vec_add_scaled(stance.feet, vec_sub(before, up), scout->body.radius);
    lp_walker_place(&scout->walker, &stance);
    return vec_dot(up, before);
}

/* Turning moves the scout's middle, which on the edge of a cube changes its gravity again. So this
 * iterates. */
static bool keep_upright(Scout *scout) {
    if (!gravity_varies(scout->terrain->gravity)) return true;
    double cosine = 0;
    for (int i = 0; i < RIGHTINGS && cosine < UPRIGHT; i++) {
        cosine = right_itself(scout);
        if (cosine < SAME_GRAVITY) return false;
    }
    return true;
}

static lope_vec way_to(const Scout *scout, lope_point ball) {
    return vec_flatten(vec_sub(ball, scout->walker.stance.feet), walker_up(&scout->walker));
}

static double walk_on(Scout *scout, lope_point ball) {
    Walker *walker = &scout->walker;
    double most = scout->pace * scout->body.radius * (1 - PARALLEL), turned = 0;
    double left = vec_length(way_to(scout, ball));
    for (int steps = (int)(left / most) + 1 + SPARE_STEPS; steps > 0 && left > INSIDE; steps--) {
        Stride stride = {vec_at_most(way_to(scout, ball), most), 0, 1, INFINITY};
        count_try(scout, 1);
        walker->start = walker->stance.feet;
        lp_walk_stride(walker, &stride, &turned);
        if (!walker->ground.solid.id || !keep_upright(scout) || !is_standing(scout))
            return INFINITY;
        double before = left;
        left = vec_length(way_to(scout, ball));
        if (before - left < HEADWAY * vec_length(stride.step)) break;
    }
    return left;
}

static bool is_on(const Scout *scout, lope_point ball) {
    const Walker *walker = &scout->walker;
    lope_vec miss = vec_sub(ball, ball_of(scout, walker->stance.feet, walker_up(walker)));
    return vec_length(way_to(scout, ball)) <= ON_NODE * scout->body.radius &&
           vec_length(miss) <= scout->body.radius;
}

/* A body can get down where it cannot get up. */
static bool can_return(Scout *scout) {
    Walker *walker = &scout->walker;
    if (fabs(height_above(walker, scout->home.feet)) <= scout->body.step_height / 2) return true;
    Stance there = walker->stance;
    lope_point home = ball_of(scout, scout->home.feet, scout->home.frame.up);
    bool back = !isinf(walk_on(scout, home)) && is_on(scout, home);
    lp_walker_place(walker, &there);
    return back;
}

static double walk_from_home(Scout *scout, lope_point ball) {
    lp_walker_place(&scout->walker, &scout->home);
    double length = vec_length(way_to(scout, ball)), longest = LONGEST_LINK * scout->spacing;
    if (length > longest) return INFINITY;
    if (length > scout->reach && !gather_near(scout, &scout->home, longest)) return INFINITY;
    scout->walker.ground = scout->home_ground;
    return walk_on(scout, ball);
}

double lp_scout_walk(Scout *scout, lope_point target) {
    double left = walk_from_home(scout, ball_of(scout, target, scout->home.frame.up));
    return left > MOST_SHIFT * scout->spacing || can_return(scout) ? left : INFINITY;
}

bool lp_scout_reaches(Scout *scout, const Node *node) {
    lope_point ball = ball_of(scout, node->feet, node_up(node));
    return !isinf(walk_from_home(scout, ball)) && is_on(scout, ball) && can_return(scout);
}

/* Walks to the target twice, starting as far to the left and to the right of the line as the scout
 * can get. */
static bool surely_gets_to(Scout *scout, lope_point ball) {
    Walker *walker = &scout->walker;
    Stance start = walker->stance;
    Ground ground = walker->ground;
    lope_vec left = vec_unit(vec_cross(walker_up(walker), way_to(scout, ball)));
    for (int side = -1; side <= 1; side += 2) {
        lp_walk_go_back(walker, &start, &ground);
        lope_point aside = vec_add_scaled(start.feet, left, side * OFF_LINE * scout->body.radius);
        if (isinf(walk_on(scout, aside))) lp_walk_go_back(walker, &start, &ground);
        if (isinf(walk_on(scout, ball)) || !is_on(scout, ball)) return false;
    }
    return true;
}

bool lp_scout_is_sure_of(Scout *scout, const Node *node) {
    double reach = vec_distance(scout->home.feet, node->feet) + OFF_LINE * scout->body.radius;
    lp_walk_go_back(&scout->walker, &scout->home, &scout->home_ground);
    if (reach > scout->reach && !gather_near(scout, &scout->home, reach)) return false;
    scout->walker.ground = scout->home_ground;
    scout->pace = SLOW_PACE;
    bool sure = surely_gets_to(scout, ball_of(scout, node->feet, node_up(node))) &&
                surely_gets_to(scout, ball_of(scout, scout->home.feet, scout->home.frame.up));
    scout->pace = STRIDE_STEP;
    return sure;
}

/* ---- Length ---- */

static bool has_wall_within(Walker *walker, double distance) {
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (walker_within(walker, touch, distance) &&
            -height_above(walker, touch->contact.point) >
                lp_min(walker->body->step_height, walker->body->radius / 2))
            return true;
    }
    return false;
}

/* Whether the long body fits at home in `frame`, if it may shift by `aside` metres. */
static bool fits_lengthwise(Scout *scout, lope_frame frame, double aside) {
    Walker *walker = &scout->walker;
    double rise = 2 * (scout->body.half_height - scout->long_body.half_height);
    walker->body = &scout->long_body;
    lp_walker_place(walker, &(Stance){vec_add_scaled(scout->home.feet, frame.up, rise), frame, 0});
    bool fits = lp_walk_fit(walker, aside);
    count_try(scout, 1);
    walker->body = &scout->body;
    return fits;
}

/* The raised body can be lifted onto something too high to step on, so the scout also walks to
 * where the nose would be. The nose may hang over a ledge. */
bool lp_scout_fits(Scout *scout, lope_vec forward, double aside) {
    lope_frame frame = frame_from(scout->home.frame.up, forward);
    if (!fits_lengthwise(scout, frame, aside)) return false;
    double reach = scout->long_body.half_length - STEERING_CLEARANCE * scout->body.radius;
    lp_walk_go_back(&scout->walker, &scout->home, &scout->home_ground);
    double left = walk_on(scout, vec_add_scaled(scout->home.feet, frame.forward, reach));
    return isinf(left) || left <= aside + INSIDE;
}

unsigned lp_scout_headings(Scout *scout) {
    double half_length = scout->long_body.half_length;
    if (half_length == 0 || !has_wall_within(&scout->walker, half_length)) return ALL_HEADINGS;
    lope_frame frame = scout->home.frame;
    unsigned headings = 0;
    for (int i = 0; i < HEADINGS; i++) {
        headings |= (unsigned)fits_lengthwise(scout, frame, MOST_SHIFT * scout->spacing) << i;
        lp_frame_turn(&frame, 180.0 / HEADINGS);
    }
    if (headings && shapes_in_reach(scout) > CLUTTER && scout->to_sites < scout->reach)
        gather_near(scout, &scout->home, scout->to_sites);
    return headings;
}
