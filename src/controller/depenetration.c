/* Depenetration: getting a body out of solids that it overlaps, and growing only where there is
 * room. */
#include "controller/move_context.h"

/* Metres. A body with no way out of an overlap shallower than this just moves on in it. */
#define SHALLOW 0.02

/* Seconds of easing out before the first search for a free place, and between searches. */
#define SEARCH_INTERVAL 1.0

/* The search tries ESCAPE_WAYS directions on each ring. The first ring is half a radius away, and
 * each next one is 1.5 times as far. */
enum { ESCAPE_RINGS = 12, ESCAPE_WAYS = 10 };

static bool same_size(Size a, Size b) {
    return a.radius == b.radius && a.height == b.height && a.length == b.length;
}

static void take_size(Controller *controller, Size size) {
    controller->size = size;
    controller->body = lp_body(controller_settings(controller), size);
    if (controller->body.half_length == 0) controller->stance.pitch = 0;
}

/* A growing body may be pushed aside by the width that it gains, but not to make headroom. */
static bool try_to_grow(Controller *controller, const Surroundings *around, Size size,
                        bool *out_of_memory) {
    Body body = lp_body(controller_settings(controller), size);
    double gain =
        2 * (size.radius - controller->size.radius) + (size.length - controller->size.length) / 2;
    Walker walker = {
        .body = &body, .stance = controller->stance, .constraint = controller->constraint};
    *out_of_memory = !lp_walk_begin(&walker, around->memory, around->collision, &controller->cache,
                                    (Travel){.spare = gain});
    if (*out_of_memory || !lp_walk_fit(&walker, gain)) return false;
    controller->stance = walker.stance;
    take_size(controller, size);
    return true;
}

Size lp_controller_wanted_size(const Controller *controller) {
    const Settings *settings = controller_settings(controller);
    Size wanted = {settings->radius, settings->height, settings->length};
    if (controller->wants_crouch) wanted.height = lp_min(wanted.height, settings->crouch_height);
    return wanted;
}

void lp_controller_resize_at_once(Controller *controller) {
    take_size(controller, lp_controller_wanted_size(controller));
    controller->crouched = controller->wants_crouch;
    controller->resized = false;
}

bool lp_controller_resize(Controller *controller, const Surroundings *around) {
    Size old = controller->size, wanted = lp_controller_wanted_size(controller);
    take_size(controller,
              (Size){lp_min(old.radius, wanted.radius), lp_min(old.height, wanted.height),
                     lp_min(old.length, wanted.length)});
    bool out_of_memory = false;
    controller->resized = !same_size(controller->size, wanted) &&
                          (around->separation->no_headroom ||
                           !try_to_grow(controller, around, wanted, &out_of_memory));

    controller->crouched = controller->wants_crouch ||
                           (controller->crouched && controller->size.height < wanted.height);
    return !out_of_memory;
}

static lope_vec escape_way(const lope_frame *frame, int index) {
    if (index == 0) return frame->up;
    if (index == ESCAPE_WAYS - 1) return vec_negate(frame->up);
    return lp_vec_rotate(frame->forward, frame->up, 360.0 / (ESCAPE_WAYS - 2) * (index - 1));
}

static bool is_in_sight(const MoveContext *move, lope_point from, lope_vec way, double distance) {
    Ray ray = {.from = from, .direction = way, .length = distance};
    lp_collision_cast(move->around->collision, move->controller->body.collides_with, &ray);
    return !ray.solid.id;
}

/* Finds the nearest place where the body fits. With `in_sight` the place must be visible from the
 * body's middle; without, it must not be straight down, through the floor. The search overwrites
 * the move's gathered shapes. */
static bool find_way_out(MoveContext *move, bool in_sight, MoveResult *result) {
    Controller *controller = move->controller;
    const Stance *stance = &move->walker.stance;
    double distance = controller->body.radius / 2;
    for (int ring = 0; ring < ESCAPE_RINGS; ring++) {
        for (int i = 0; i < ESCAPE_WAYS - !in_sight; i++) {
            lope_vec way = escape_way(&stance->frame, i);
            if (fabs(vec_dot(way, controller->constraint)) > VEC_TINY) continue;
            if (in_sight && !is_in_sight(move, move->walker.hull.center, way, distance)) continue;
            Walker walker = {
                .body = &controller->body, .stance = *stance, .constraint = controller->constraint};
            walker.stance.feet = vec_add_scaled(stance->feet, way, distance);
            Travel travel = {.spare = controller->body.radius};
            if (!lp_walk_begin(&walker, move->around->memory, move->around->collision,
                               &controller->cache, travel))
                return result->out_of_memory = true, false;
            if (!lp_walk_fit(&walker, controller->body.radius / 2)) continue;
            controller->inside.way_out = walker.stance.feet;
            return true;
        }
        distance *= 1.5;
    }
    return false;
}

static void escape(MoveContext *move) {
    Controller *controller = move->controller;
    Walker *walker = &move->walker;
    lope_vec rest = vec_sub(controller->inside.way_out, walker->stance.feet);
    walker->stance.feet =
        vec_add(walker->stance.feet, vec_at_most(rest, EASING_SPEED * controller->dt));
    controller->inside.escaping = vec_length(rest) > EASING_SPEED * controller->dt;
}

static void search(MoveContext *move, bool stuck, MoveResult *result) {
    Depenetration *depenetration = &move->controller->inside;
    depenetration->escaping = find_way_out(move, true, result) || find_way_out(move, false, result);
    depenetration->next_search = depenetration->inside_for + SEARCH_INTERVAL;
    move->walker.end = move->walker.touches;
    if (depenetration->escaping || !stuck || depenetration->reported) return;
    depenetration->reported = true;
    result->became_stuck = true;
}

/* A pinned body can only work its way along the floor. */
static void wriggle(MoveContext *move, MoveResult *result) {
    Walker *walker = &move->walker;
    lope_vec constraint = walker->constraint, up = controller_up(move->controller);
    move->velocity = vec_flatten(move->velocity, up);
    if (vec_is_zero(constraint)) walker->constraint = up;
    lp_move_meet_others(move);
    lp_walk_glide(walker, vec_scale(move->velocity, move->time));
    lp_move_name_others(move);
    walker->constraint = constraint;
    move->controller->carried = VEC_ZERO;
    result->hindrance = HINDRANCE_STUCK;
}

bool lp_move_recover(MoveContext *move, MoveResult *result) {
    Controller *controller = move->controller;
    Depenetration *depenetration = &controller->inside;
    if (depenetration->pin.solid.id) return wriggle(move, result), true;
    if (controller->righting) return false;
    if (depenetration->escaping) {
        escape(move);
        move->walker.end = move->walker.touches; /* the escape ignores all shapes */
    } else {
        Overlap overlap = lp_walk_recover(&move->walker, EASING_SPEED * controller->dt);
        bool stuck = overlap == OVERLAP_STUCK && lp_walk_overlap(&move->walker) > SHALLOW;
        if (overlap != OVERLAP_EASING && !stuck) {
            depenetration->inside_for = depenetration->next_search = 0;
            depenetration->reported = false;
            return false;
        }
        depenetration->inside_for += controller->dt;
        if (stuck) result->hindrance = HINDRANCE_STUCK;
        if (depenetration->inside_for >=
            lp_max(depenetration->next_search, stuck ? 0 : SEARCH_INTERVAL))
            search(move, stuck, result);
    }
    move->velocity = controller->mode == MODE_FALL ? controller->carried : controller->drift;
    move->changed_mode = true;
    return true;
}
