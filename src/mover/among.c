/* A body's move among other bodies, and beside ledges that it must not leave by. */
#include "base/trig.h"
#include "mover/move_context.h"

/* Seconds that it stands at a ledge before it hops down, and the steps' heights that it may drop.
 */
#define HESITATION 0.15
#define SAFE_DROP 2.0

lope_vec lp_sidestep(lope_vec step, lope_vec up, int index) {
    static const SinCos turns[] = {
        {0, 1}, {0.342, 0.94}, {0.643, 0.766}, {0.866, 0.5}, {0.985, 0.174}};
    SinCos turn = turns[(index + 1) / 2];
    lope_vec aside = vec_scale(vec_cross(up, step), index % 2 ? -turn.sin : turn.sin);
    return index == 0 ? step : vec_scale(vec_add_scaled(aside, step, turn.cos), turn.cos);
}

/* ---- Ledges ---- */

/* Beside a stair or a ramp, a route may go down where the drop is a little more than a step. */
static bool may_hop_down(const Mover *mover, const CollisionWorld *collision) {
    const Body *body = &mover->body;
    lope_vec up = mover_up(mover), way = vec_unit(vec_flatten(mover->aim.way, up));
    if (mover_order(mover)->stall.still < HESITATION || vec_dot(mover->aim.way, up) >= 0)
        return false;
    lope_point ahead = vec_add_scaled(mover->stance.feet, way, body->radius);
    Ray ray = {.from = vec_add_scaled(ahead, up, body->radius),
               .direction = vec_negate(up),
               .length = body->radius + SAFE_DROP * body->step_height};
    lp_collision_cast(collision, &ray);
    return ray.solid.id && vec_dot(ray.normal, up) >= body->ground_cos;
}

/* A host's route may leave by a ledge, as an off-mesh link that goes down does. */
static bool host_leads_down(const Mover *mover) {
    const Routing *routing = &mover_order(mover)->routing;
    Traveller traveller = lp_mover_traveller(mover);
    double reach = mover->body.radius + vec_length(mover->velocity) * mover->dt;
    return !routing->surface.id &&
           lp_routing_drops(routing, &traveller, reach, mover->body.step_height);
}

bool lp_mover_minds_ledges(const Mover *mover, const CollisionWorld *collision) {
    const Order *order = mover_order(mover);
    if (mover->input.stick.push != PUSH_NONE || mover->input.rooted ||
        is_mover(mover->ground.solid))
        return false;
    /* One whose route has just been refused may still be braking. */
    if (order->kind == ORDER_NONE) return mover->age < mover->last_go_to.refused_until;
    if (routing_is_off_mesh(&order->routing) || order->routing.stage == ROUTE_WAITING) return true;
    if (routing_has_path(&order->routing) && !order->detour.path)
        return !may_hop_down(mover, collision) && !host_leads_down(mover);
    /* With no route, a goal that is lower down may be meant to be reached by a drop. */
    return mover->age < mover_dodge(mover)->wary_until &&
           vec_dot(mover->aim.way, mover_up(mover)) >= -mover->body.step_height;
}

static bool overhangs(const MoveContext *move) {
    return lp_walk_overhangs(&move->walker, move->around->collision);
}

static bool is_on_its_way_back(const MoveContext *move, lope_vec step) {
    return move->walker.ground.solid.id &&
           lp_walk_regains_ground(&move->walker, move->around->collision, vec_unit(step));
}

static void note_ledge(MoveContext *move, lope_vec wanted, lope_vec made) {
    Walker *walker = &move->walker;
    move->at_ledge = true;
    if (walker->hit_count == MOST_HITS) return;
    walker->hits[walker->hit_count++] = (Hit){.point = walker->stance.feet,
                                              .normal = vec_unit(vec_sub(made, wanted)),
                                              .part = NO_SEPARATION_PLANE};
}

/* It turns on the spot, unless that takes it off the ground. False if it has no ground even without
 * the turn: what it stood on has gone. */
static bool stay(MoveContext *move, Stride stride) {
    Walker *walker = &move->walker;
    Stance stance = walker->stance;
    Ground ground = walker->ground;
    double turned = 0;
    stride.step = VEC_ZERO;
    lp_walk_stride(walker, &stride, &turned);
    if (walker->ground.solid.id) return move->turned += turned, true;
    lp_walk_go_back(walker, &stance, &ground);
    stride.turn = 0;
    lp_walk_stride(walker, &stride, &turned);
    return walker->ground.solid.id != 0;
}

/* A body that hangs over the edge already may go toward the nearest ground. */
double lp_move_stride_safely(MoveContext *move, const Stride *stride) {
    Walker *walker = &move->walker;
    Stance stance = walker->stance;
    Ground ground = walker->ground;
    bool overhung = false;
    for (int i = 0; i < SIDESTEPS; i++) {
        Stride tried = *stride;
        double turned = 0;
        tried.step = lp_sidestep(stride->step, stance.frame.up, i);
        double share = lp_walk_stride(walker, &tried, &turned);
        bool borne = walker->ground.solid.id != 0;
        if (!overhangs(move) || (overhung && is_on_its_way_back(move, tried.step))) {
            if (i > 0) note_ledge(move, stride->step, tried.step);
            move->turned += turned;
            return share;
        }
        lp_walk_go_back(walker, &stance, &ground);
        if (i == 0 && borne && !overhung && overhangs(move)) overhung = true, i--;
    }
    if (!stay(move, *stride)) return 0;
    note_ledge(move, stride->step, VEC_ZERO);
    return 1;
}

/* ---- Other bodies ---- */

static void step_apart(MoveContext *move, lope_vec push) {
    Walker *walker = &move->walker;
    if (move->mover->mode == MODE_WALK && real_solid(walker->ground.solid).id) {
        push = vec_flatten(push, walker->stance.frame.up);
        lp_move_stride_safely(move, &(Stride){push, 0, move->mover->dt, INFINITY});
        move->at_ledge = false;
    } else {
        lp_walk_glide(walker, push);
    }
    walker->hit_count = 0;
    walker->start = walker->stance.feet;
}

/* A body that stands has been carried with its separation planes. Any other meets each separation
 * plane where the platforms have taken it, from where solids have pushed the body. */
static double gap_now(const MoveContext *move, const SeparationPlane *plane, lope_vec pushed) {
    if (mover_stands(move->mover)) return plane->gap;
    lope_vec moved = vec_add_scaled(pushed, plane->carried, -move->mover->dt);
    return plane->gap + vec_dot(moved, plane->normal);
}

double lp_bounds_reach(const Bounds *bounds, double dt) {
    double fastest = 0;
    for (size_t i = 0; i < bounds->count; i++)
        fastest = lp_max(fastest, vec_length(bounds->planes[i].carried));
    return vec_length(bounds->push) + fastest * dt;
}

static void add_separation_planes(MoveContext *move, lope_vec pushed) {
    const Bounds *bounds = move->around->bounds;
    for (size_t i = 0; i < bounds->count; i++) {
        const SeparationPlane *plane = &bounds->planes[i];
        move->planes[i] =
            (lope_shape){.solid.id = plane->bears ? MOVER_AS_SOLID : 0, .part = (uint32_t)i};
        lp_walk_add_wall(&move->walker, &move->planes[i], plane->normal,
                         gap_now(move, plane, pushed));
    }
}

/* The push pays no heed to the separation planes, so that it spreads through a throng. It does not
 * move a body that is pinned. */
void lp_move_meet_others(MoveContext *move) {
    const Bounds *bounds = move->around->bounds;
    lope_vec pushed = vec_sub(move->walker.stance.feet, move->mover->stance.feet);
    bool pinned = move->mover->trouble.pin.solid.id != 0;
    if (!vec_is_zero(bounds->push) && !pinned) step_apart(move, bounds->push);
    add_separation_planes(move, pushed);
    if (bounds->count == 0 || mover_stands(move->mover) || pinned) return;
    double most = lp_bounds_reach(bounds, move->mover->dt);
    lp_move_take_push(move, lp_walk_leave_walls(&move->walker, most));
}

/* Over or under another, a share of the gap is only a limit on this tick's step, and no contact. */
static bool is_only_near(const SeparationPlane *plane, lope_vec up) {
    return !plane->touches && fabs(vec_dot(plane->normal, up)) > OVER_OR_UNDER;
}

/* It may keep the speed at which a neighbour draws away. */
void lp_move_name_others(MoveContext *move) {
    Walker *walker = &move->walker;
    size_t kept = 0;
    for (size_t i = 0; i < walker->hit_count; i++) {
        Hit hit = walker->hits[i];
        if (!hit.solid.id && hit.part != NO_SEPARATION_PLANE) {
            const SeparationPlane *plane = &move->around->bounds->planes[hit.part];
            if (is_only_near(plane, walker->stance.frame.up)) continue;
            hit.mover = plane->mover;
            hit.velocity = vec_sub(plane->velocity, walker->carried);
            if (move->mover->mode != MODE_WALK)
                hit.velocity = vec_lerp(hit.velocity, move->velocity, plane->lifts);
            if (move->mover->mode == MODE_FALL) walker->hits_carried[kept] = plane->carried;
        }
        walker->hits[kept++] = hit;
    }
    walker->hit_count = kept;
}

const SeparationPlane *lp_move_bearer(const MoveContext *move) {
    const Bounds *bounds = move->around->bounds;
    for (const SeparationPlane *plane = bounds->planes; plane < bounds->planes + bounds->count;
         plane++) {
        if (plane->bears) return plane;
    }
    return NULL;
}

bool lp_move_meets_mover(const MoveContext *move) {
    for (size_t i = 0; i < move->walker.hit_count; i++) {
        if (move->walker.hits[i].mover.id) return true;
    }
    return false;
}

/* If that takes it off its ground, its next stride finds that out. */
bool lp_mover_shunt(Mover *mover, const Surroundings *around, lope_vec push) {
    Walker walker = {.body = &mover->body,
                     .stance = mover->stance,
                     .ground = mover->ground,
                     .constraint = mover->constraint};
    bool walks = mover->mode == MODE_WALK && mover_stands(mover) && !mover_is_held_up(mover);
    if (walks) push = vec_flatten(push, mover_up(mover));
    Travel travel = {.step = push, .dt = mover->dt};
    if (!lp_walk_begin(&walker, around->memory, around->collision, &mover->cache, travel))
        return false;
    if (walks) {
        lp_walk_stride(&walker, &(Stride){push, 0, mover->dt, INFINITY}, &(double){0});
    } else {
        lp_walk_glide(&walker, push);
    }
    mover->shunted = vec_add(mover->shunted, vec_sub(walker.stance.feet, mover->stance.feet));
    mover->stance = walker.stance;
    if (walks && walker.ground.solid.id) mover->ground = walker.ground;
    mover->settled_version = 0;
    lp_mover_sense(mover);
    return true;
}
