/* The move phase: takes what steering asks for through the collision world, in whichever mode. */
#include "collide/motion.h"
#include "controller/momentum.h"

/* The cosine above which a hit is on the surface that the body met in the last tick. */
#define SAME_SURFACE 0.9

/* Seconds apart within which two touches of one surface are one hit. */
#define SAME_HIT 0.26

/* Metres round a rider's feet in which a host is asked for its platform. */
#define PLATFORM_SEARCH 0.25

/* Metres by which a falling body that a solid has caught up with goes back, so as to land on it. */
#define CAUGHT_UP 1e-3

/* m/s. A drift that is slower than this has ended. */
#define LEAST_DRIFT 1e-4

void lp_controller_drift(Controller *controller) {
    lope_vec flow = controller_flow(controller);
    if (vec_equal(controller->drift, flow)) return;
    double share = controller_settings(controller)->drag * controller->dt;
    controller->drift =
        vec_lerp(controller->drift, vec_at_most(flow, SPEED_LIMIT), share / (1 + share));
    if (vec_is_zero(flow) && vec_length(controller->drift) < LEAST_DRIFT)
        controller->drift = VEC_ZERO;
}

/* If so, a solid that was fixed may have begun to move. */
static bool host_has_changed(const Controller *controller, const CollisionWorld *collision) {
    const HostCache *cache = controller->cache.hosts;
    return !cache || cache->region.version != collision->version;
}

lope_motion lp_controller_platform_motion(const Controller *controller,
                                          const CollisionWorld *collision) {
    const Ground *ground = &controller->ground;
    bool may_move =
        collision->store.moving > 0 ||
        (collision->host && (ground->movable || host_has_changed(controller, collision)));
    if (!real_solid(ground->solid).id || !may_move) return (lope_motion){0};
    double margin = PLATFORM_SEARCH + vec_length(controller->carried) * controller->dt;
    return lp_collision_motion(collision, ground->solid,
                               bounds_grow(bounds_between(ground->point, ground->point), margin));
}

/* The motion of the mover that the body stands on. */
static lope_motion bearer_motion(const MoveContext *move) {
    const Controller *controller = move->controller;
    const SeparationPlane *plane = lp_move_bearer(move);
    lope_vec velocity = plane ? plane->carried : controller->carried;
    return (lope_motion){
        .center = vec_add_scaled(controller->stance.feet, velocity, controller->dt),
        .velocity = velocity,
        .spin = vec_scale(controller_up(controller), plane ? plane->carried_turn : 0)};
}

lope_vec lp_move_ground_velocity(const MoveContext *move) {
    const Walker *walker = &move->walker;
    if (is_mover(walker->ground.solid)) return bearer_motion(move).velocity;
    lope_vec shared;
    if (lp_move_carried_by_mass(move, &shared)) return shared;
    /* The ground may have been a fixed solid when the body last found it. */
    bool may_move = walker->ground.movable || collision_is_restless(move->around->collision);
    for (const Touch *touch = walker->touches; may_move && touch < walker->end; touch++) {
        if (touch->candidate.shape->solid.id != walker->ground.solid.id ||
            !motion_moves(touch->candidate.motion))
            continue;
        return vec_at_most(motion_velocity(touch->candidate.motion, walker->stance.feet),
                           SPEED_LIMIT);
    }
    return VEC_ZERO;
}

/* Solids move before bodies, so one may push a body that was getting out of its way in time. That
 * much of the push is the body's own step, made early. */
void lp_move_take_push(MoveContext *move, lope_vec push) {
    Controller *controller = move->controller;
    lope_vec way = vec_unit(push);
    if (vec_is_zero(way)) return;
    lope_vec step =
        controller->mode == MODE_FALL ? move_arc(move) : vec_scale(move->velocity, controller->dt);
    double own = vec_dot(vec_sub(step, move->made), way);
    if (controller->mode == MODE_FALL) own += CAUGHT_UP;
    move->made = vec_add_scaled(move->made, way, lp_clamp(own, 0, vec_length(push)));
    if (own < vec_length(push)) move->shoved = vec_scale(push, 1 / controller->dt);
}

static void escape_crush(MoveContext *move) {
    Controller *controller = move->controller;
    Pin pin =
        lp_walk_slip_out(&move->walker, EASING_SPEED * controller->dt, controller->inside.pin);
    if (pin.solid.id && !controller->inside.pin.solid.id)
        controller_notes(controller)->crushed_by = pin.solid;
    controller->inside.pin = pin;
}

static bool was_blocked_by(const Controller *controller, const Hit *hit) {
    for (size_t i = 0; i < controller->hit_count; i++) {
        if (vec_dot(controller->hits[i].normal, hit->normal) > SAME_SURFACE) return true;
    }
    return false;
}

/* A body that skims a surface touches it only now and then, and that is one hit. */
static bool is_new_hit(Controller *controller, const Hit *hit) {
    RecentHit *oldest = controller->met;
    for (RecentHit *met = controller->met; met < controller->met + MOST_HITS; met++) {
        bool same = controller->age - met->age <= SAME_HIT &&
                    vec_dot(met->normal, hit->normal) > SAME_SURFACE;
        if (same) return *met = (RecentHit){hit->normal, controller->age}, false;
        if (met->age < oldest->age) oldest = met;
    }
    *oldest = (RecentHit){hit->normal, controller->age};
    return true;
}

/* The impulse on a dynamic solid is the level momentum that the body loses: all of it on a new hit,
 * and afterwards what the legs add in a tick, less what keeping up with the solid takes. */
static double shove_on(const MoveContext *move, const Hit *hit, bool is_new) {
    const Controller *controller = move->controller;
    const Settings *settings = controller_settings(controller);
    lope_vec into = vec_negate(vec_unit(vec_flatten(hit->normal, controller_up(controller))));
    double yields = vec_dot(hit->velocity, into), speed = vec_dot(move->velocity, into) - yields;
    if (!is_new) {
        double had = vec_dot(vec_sub(controller->velocity, controller->carried), into);
        double gained = lp_max(0, yields) - had;
        speed = lp_min(speed, settings->acceleration * controller->dt - gained);
    }
    return settings->mass * settings->push_scale * speed;
}

static void keep_hits(const MoveContext *move) {
    Controller *controller = move->controller;
    const Walker *walker = &move->walker;
    for (size_t i = 0; i < walker->hit_count; i++) {
        const Hit *hit = &walker->hits[i];
        bool is_new = !was_blocked_by(controller, hit);
        if ((hit->solid.id || hit->mover.id) && is_new_hit(controller, hit))
            controller_notes(controller)->hit_speeds[i] =
                -vec_dot(vec_sub(move->velocity, hit->velocity), hit->normal);
        if (hit->dynamic) controller_notes(controller)->shoves[i] = shove_on(move, hit, is_new);
    }
    for (size_t i = 0; i < walker->hit_count; i++) controller->hits[i] = walker->hits[i];
    controller->hit_count = walker->hit_count;
}

static Hindrance hindrance_of(const MoveContext *move) {
    const Controller *controller = move->controller;
    bool backs_freely = controller->steering.state.ahead < 0 && move->walker.hit_count == 0;
    if (controller->room.cramped) return backs_freely ? HINDRANCE_NONE : HINDRANCE_NO_ROOM;
    if (move->at_ledge) return HINDRANCE_LEDGE;
    if (lp_move_meets_mover(move)) return HINDRANCE_CROWD;
    if (move->walker.hit_count > 0) return HINDRANCE_WALL;
    return move_was_refused_turn(move) ? HINDRANCE_NO_ROOM : HINDRANCE_NONE;
}

static void keep_stance(const MoveContext *move) {
    Controller *controller = move->controller;
    lope_vec edge = {LOPE_MAX_COORDINATE, LOPE_MAX_COORDINATE, LOPE_MAX_COORDINATE};
    lope_point feet = vec_min(vec_max(move->walker.stance.feet, vec_negate(edge)), edge);
    if (!vec_is_zero(controller->constraint)) { /* rounding must not add up */
        feet = vec_add_scaled(
            feet, controller->constraint,
            vec_dot(vec_sub(controller->constraint_point, feet), controller->constraint));
    }
    controller->stance = move->walker.stance;
    controller->stance.feet = feet;
    controller->ground = move->walker.ground;
}

/* Gathers the shapes for the move. `extra` and `extra_turn` are the metres and degrees that moving
 * solids may add. False without memory. */
static bool gather_shapes(MoveContext *move, double extra, double extra_turn) {
    Controller *controller = move->controller;
    const Settings *settings = controller_settings(controller);
    double dt = controller->dt, spare = vec_length(move->acceleration) * dt * dt / 2;
    spare += vec_length(controller->setback) + lp_separation_reach(move->around->separation, dt);
    if (controller->room.cramped) spare += controller->body.half_length;
    if (controller_clings(controller, move->around))
        spare += lp_controller_cling_reach(controller, vec_length(move->velocity) * dt);
    if (controller->mode == MODE_SWIM) spare += settings->climb_height;

    Travel travel = {.step = vec_scale(move->velocity, dt),
                     .turn = fabs(move->turn) + fabs(extra_turn),
                     .spare = spare + extra + controller->request.lunge,
                     .dt = dt};
    move->walker = (Walker){.body = &controller->body,
                            .stance = controller->stance,
                            .ground = controller->ground,
                            .constraint = controller->constraint,
                            .floor = lp_controller_floor(controller, move->around->gravity)};
    const Surroundings *around = move->around;
    if (!lp_walk_begin(&move->walker, around->memory, around->collision, &controller->cache,
                       travel))
        return false;
    if (!move->walker.began_inside) return true;
    travel.spare += EASING_SPEED * dt;
    return lp_walk_begin(&move->walker, around->memory, around->collision, &controller->cache,
                         travel);
}

/* Gathers the shapes, and lets the solids that have moved carry and push the body. */
static bool meet_solids(MoveContext *move) {
    Controller *controller = move->controller;
    const CollisionWorld *collision = move->around->collision;
    bool on_mover = is_mover(controller->ground.solid);
    if ((!collision_is_restless(collision) && !on_mover) || controller->inside.pin.solid.id)
        return gather_shapes(move, 0, 0);
    lope_motion motion =
        on_mover ? bearer_motion(move) : lp_controller_platform_motion(controller, collision);
    motion = lp_move_share_with_ground(move, &motion);
    lope_vec ride = motion_step(
        &motion,
        vec_add_scaled(controller->stance.feet, controller_up(controller), controller->body.radius),
        controller->dt);
    double turn = vec_dot(motion.spin, controller_up(controller)) * controller->dt,
           distance = vec_length(ride);
    double usual = EASING_SPEED * controller->dt;
    if (!gather_shapes(move, distance + 2 * usual, turn)) return false;
    /* How far solids may push is known only after gathering. Rarely, a larger box must be
     * gathered. */
    double push = lp_walk_fastest_solid(&move->walker, controller->dt);
    if (push > usual && !gather_shapes(move, distance + push + usual, turn)) return false;
    if (motion_moves(&motion)) {
        turn = lp_walk_ride(&move->walker, controller->ground.solid, ride, turn);
        controller->carried_turn = turn / controller->dt;
        move->velocity = vec_add(lp_vec_rotate(vec_sub(move->velocity, controller->drift),
                                               controller_up(controller), turn),
                                 controller->drift);
    }
    lope_point ridden = move->walker.stance.feet;
    lp_move_take_push(move, lp_walk_give_way(&move->walker, controller->dt));
    lp_move_take_impacts(move);
    controller->shunted = vec_sub(move->walker.stance.feet, ridden);
    move->walker.start = move->walker.stance.feet;
    return true;
}

static bool same_stance(const Stance *a, const Stance *b) {
    return vec_equal(a->feet, b->feet) && a->pitch == b->pitch;
}

static MoveContext move_of(Controller *controller, const Surroundings *around, lope_vec velocity) {
    lope_vec pull = vec_add(lp_controller_gravity(controller, controller_scales(controller)),
                            lp_controller_acceleration(controller));
    return (MoveContext){.controller = controller,
                         .around = around,
                         .time = controller->dt,
                         .carried = controller->carried,
                         .turn = controller->drive.turn,
                         .velocity = vec_flatten(velocity, controller->constraint),
                         .acceleration = vec_at_most(vec_flatten(pull, controller->constraint),
                                                     SPEED_LIMIT / controller->dt)};
}

static void make_own_move(MoveContext *move, const ModeRules *rules, MoveResult *result) {
    const Controller *controller = move->controller;
    lp_move_meet_others(move);
    lope_point start = move->walker.stance.feet;
    rules->advance(move);
    lp_move_name_others(move);
    if (move->walker.hit_count > 0) lp_move_slide_on(move, start);
    result->step = vec_add_scaled(vec_sub(move->walker.stance.feet, start), controller->drift,
                                  -controller->dt);
    result->turned = move->turned;
    lp_move_watch_room(move, result);
    result->hindrance = hindrance_of(move);
    result->at_ledge = move->at_ledge;
}

/* A tick that asks for nothing and changes nothing would do the same again, and can be skipped. */
static bool has_settled(const MoveContext *move) {
    const Controller *controller = move->controller;
    return controller->mode == MODE_WALK &&
           same_stance(&controller->stance, &move->walker.stance) &&
           controller->inside.inside_for == 0 && !controller->inside.pin.solid.id &&
           !is_mover(move->walker.ground.solid) && !move->around->separation->no_headroom;
}

/* False without memory. */
static bool travel(Controller *controller, const Surroundings *around, MoveResult *result) {
    const ModeRules *rules = &lp_modes[controller->mode];
    bool restless = collision_is_restless(around->collision);
    lope_vec velocity = rules->velocity(controller);
    bool still = controller->mode == MODE_WALK && vec_is_zero(velocity) &&
                 controller->drive.turn == 0 && !restless && !controller->room.cramped &&
                 !controller->input.scaled && vec_is_zero(around->separation->push);
    if (still && controller->settled_version == around->collision->version) return true;

    if (controller->resized && !lp_controller_resize(controller, around)) return false;
    bool sets_out =
        controller->mode == MODE_WALK && (!vec_is_zero(velocity) || controller->drive.turn != 0);
    if (sets_out && lp_controller_walk_in_the_open(controller, around, velocity, result))
        return true;
    MoveContext move = move_of(controller, around, velocity);
    lope_shape planes[MOST_SEPARATION_PLANES];
    move.planes = planes;
    if (!meet_solids(&move)) return false;
    if (!lp_move_recover(&move, result)) make_own_move(&move, rules, result);
    if (restless || controller->inside.pin.solid.id) escape_crush(&move);

    bool settled = still && has_settled(&move);
    keep_stance(&move);
    keep_hits(&move);
    if (restless) lp_move_change_ground(&move), lp_move_shove_solids(&move);
    if (move_was_refused_turn(&move))
        controller->steering.state.yaw_rate = move.turned / controller->dt;
    rules->finish(&move);
    controller->settled_version = settled ? around->collision->version : 0;
    return !move.out_of_memory;
}

void lp_move_through_solids(Controller *controller, const Surroundings *around,
                            MoveResult *result) {
    if (!travel(controller, around, result)) result->out_of_memory = true;
}
