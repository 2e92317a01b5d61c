/* A body's move among other bodies, and beside ledges that it must not leave by. */
#include "base/trig.h"
#include "mover/trip.h"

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
static bool may_hop_down(const Mover *mover, const Scenery *scenery) {
    const Body *body = &mover->body;
    lope_vec up = mover_up(mover), way = vec_unit(vec_flatten(mover->aim.way, up));
    if (mover_order(mover)->stall.still < HESITATION || vec_dot(mover->aim.way, up) >= 0)
        return false;
    lope_point ahead = vec_add_scaled(mover->stance.feet, way, body->radius);
    Ray ray = {.from = vec_add_scaled(ahead, up, body->radius),
               .direction = vec_negate(up),
               .length = body->radius + SAFE_DROP * body->step_height};
    lp_scenery_cast(scenery, &ray);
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

bool lp_mover_minds_ledges(const Mover *mover, const Scenery *scenery) {
    const Order *order = mover_order(mover);
    if (mover->input.helm.push != PUSH_NONE || mover->input.rooted || is_mover(mover->ground.solid))
        return false;
    /* One whose route has just been refused may still be braking. */
    if (order->kind == ORDER_NONE) return mover->age < mover->last_go_to.refused_until;
    if (routing_is_off_mesh(&order->routing) || order->routing.stage == ROUTE_WAITING) return true;
    if (routing_has_path(&order->routing) && !order->detour.path)
        return !may_hop_down(mover, scenery) && !host_leads_down(mover);
    /* With no route, a goal that is lower down may be meant to be reached by a drop. */
    return mover->age < mover_dodge(mover)->wary_until &&
           vec_dot(mover->aim.way, mover_up(mover)) >= -mover->body.step_height;
}

static bool overhangs(const Trip *trip) {
    return lp_walk_overhangs(&trip->walker, trip->around->scenery);
}

static bool is_on_its_way_back(const Trip *trip, lope_vec step) {
    return trip->walker.ground.solid.id &&
           lp_walk_regains_ground(&trip->walker, trip->around->scenery, vec_unit(step));
}

static void note_ledge(Trip *trip, lope_vec wanted, lope_vec made) {
    Walker *walker = &trip->walker;
    trip->at_ledge = true;
    if (walker->block_count == MOST_BLOCKS) return;
    walker->blocks[walker->block_count++] = (Block){
        .point = walker->stance.feet, .normal = vec_unit(vec_sub(made, wanted)), .part = NO_FENCE};
}

/* It turns on the spot, unless that takes it off the ground. False if it has no ground even without
 * the turn: what it stood on has gone. */
static bool stay(Trip *trip, Stride stride) {
    Walker *walker = &trip->walker;
    Stance stance = walker->stance;
    Ground ground = walker->ground;
    double turned = 0;
    stride.step = VEC_ZERO;
    lp_walk_stride(walker, &stride, &turned);
    if (walker->ground.solid.id) return trip->turned += turned, true;
    lp_walk_go_back(walker, &stance, &ground);
    stride.turn = 0;
    lp_walk_stride(walker, &stride, &turned);
    return walker->ground.solid.id != 0;
}

/* A body that hangs over the edge already may go toward the nearest ground. */
double lp_trip_stride_safely(Trip *trip, const Stride *stride) {
    Walker *walker = &trip->walker;
    Stance stance = walker->stance;
    Ground ground = walker->ground;
    bool overhung = false;
    for (int i = 0; i < SIDESTEPS; i++) {
        Stride tried = *stride;
        double turned = 0;
        tried.step = lp_sidestep(stride->step, stance.frame.up, i);
        double share = lp_walk_stride(walker, &tried, &turned);
        bool borne = walker->ground.solid.id != 0;
        if (!overhangs(trip) || (overhung && is_on_its_way_back(trip, tried.step))) {
            if (i > 0) note_ledge(trip, stride->step, tried.step);
            trip->turned += turned;
            return share;
        }
        lp_walk_go_back(walker, &stance, &ground);
        if (i == 0 && borne && !overhung && overhangs(trip)) overhung = true, i--;
    }
    if (!stay(trip, *stride)) return 0;
    note_ledge(trip, stride->step, VEC_ZERO);
    return 1;
}

/* ---- Other bodies ---- */

static void step_apart(Trip *trip, lope_vec push) {
    Walker *walker = &trip->walker;
    if (trip->mover->mode == MODE_WALK && real_solid(walker->ground.solid).id) {
        push = vec_flatten(push, walker->stance.frame.up);
        lp_trip_stride_safely(trip, &(Stride){push, 0, trip->mover->dt, INFINITY});
        trip->at_ledge = false;
    } else {
        lp_walk_glide(walker, push);
    }
    walker->block_count = 0;
    walker->start = walker->stance.feet;
}

/* A body that stands has been carried with its fences. Any other meets each fence where the
 * platforms have taken it, from where solids have pushed the body. */
static double gap_now(const Trip *trip, const Fence *fence, lope_vec pushed) {
    if (mover_stands(trip->mover)) return fence->gap;
    lope_vec moved = vec_add_scaled(pushed, fence->carried, -trip->mover->dt);
    return fence->gap + vec_dot(moved, fence->normal);
}

double lp_bounds_reach(const Bounds *bounds, double dt) {
    double fastest = 0;
    for (size_t i = 0; i < bounds->count; i++)
        fastest = lp_max(fastest, vec_length(bounds->fences[i].carried));
    return vec_length(bounds->push) + fastest * dt;
}

static void put_up_fences(Trip *trip, lope_vec pushed) {
    const Bounds *bounds = trip->around->bounds;
    for (size_t i = 0; i < bounds->count; i++) {
        const Fence *fence = &bounds->fences[i];
        trip->fences[i] =
            (lope_shape){.solid.id = fence->bears ? MOVER_AS_SOLID : 0, .part = (uint32_t)i};
        lp_walk_add_wall(&trip->walker, &trip->fences[i], fence->normal,
                         gap_now(trip, fence, pushed));
    }
}

/* The push pays no heed to the fences, so that it spreads through a throng. It does not move a body
 * that is pinned. */
void lp_trip_meet_others(Trip *trip) {
    const Bounds *bounds = trip->around->bounds;
    lope_vec pushed = vec_sub(trip->walker.stance.feet, trip->mover->stance.feet);
    bool pinned = trip->mover->trouble.pin.solid.id != 0;
    if (!vec_is_zero(bounds->push) && !pinned) step_apart(trip, bounds->push);
    put_up_fences(trip, pushed);
    if (bounds->count == 0 || mover_stands(trip->mover) || pinned) return;
    double most = lp_bounds_reach(bounds, trip->mover->dt);
    lp_trip_take_push(trip, lp_walk_leave_walls(&trip->walker, most));
}

/* Over or under another, a share of the gap is only a limit on this tick's step, and no contact. */
static bool is_only_near(const Fence *fence, lope_vec up) {
    return !fence->touches && fabs(vec_dot(fence->normal, up)) > OVER_OR_UNDER;
}

/* It may keep the speed at which a neighbour draws away. */
void lp_trip_name_others(Trip *trip) {
    Walker *walker = &trip->walker;
    size_t kept = 0;
    for (size_t i = 0; i < walker->block_count; i++) {
        Block block = walker->blocks[i];
        if (!block.solid.id && block.part != NO_FENCE) {
            const Fence *fence = &trip->around->bounds->fences[block.part];
            if (is_only_near(fence, walker->stance.frame.up)) continue;
            block.mover = fence->mover;
            block.velocity = vec_sub(fence->velocity, walker->carried);
            if (trip->mover->mode != MODE_WALK)
                block.velocity = vec_lerp(block.velocity, trip->velocity, fence->lifts);
            if (trip->mover->mode == MODE_FALL) walker->blocks_carried[kept] = fence->carried;
        }
        walker->blocks[kept++] = block;
    }
    walker->block_count = kept;
}

const Fence *lp_trip_bearer(const Trip *trip) {
    const Bounds *bounds = trip->around->bounds;
    for (const Fence *fence = bounds->fences; fence < bounds->fences + bounds->count; fence++) {
        if (fence->bears) return fence;
    }
    return NULL;
}

bool lp_trip_meets_mover(const Trip *trip) {
    for (size_t i = 0; i < trip->walker.block_count; i++) {
        if (trip->walker.blocks[i].mover.id) return true;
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
    if (!lp_walk_begin(&walker, around->memory, around->scenery, &mover->cache, travel))
        return false;
    if (walks) {
        lp_walk_stride(&walker, &(Stride){push, 0, mover->dt, INFINITY}, &(double){0});
    } else {
        lp_walk_glide(&walker, push);
    }
    mover->shunted = vec_add(mover->shunted, vec_sub(walker.stance.feet, mover->stance.feet));
    mover->stance = walker.stance;
    if (walks && walker.ground.solid.id) mover->ground = walker.ground;
    mover->asleep = 0;
    lp_mover_sense(mover);
    return true;
}
