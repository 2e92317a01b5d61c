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

bool lp_mover_minds_ledges(const Mover *mover, const Scenery *scenery) {
    const Order *order = mover_order(mover);
    if (order->kind == ORDER_NONE || mover->input.helm.push != PUSH_NONE || mover->input.rooted)
        return false;
    if (routing_has_path(&order->routing) && order->routing.surface.id && !order->detour.path)
        return !may_hop_down(mover, scenery);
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
    trip->turned += lp_walk_turn(walker, stride->turn);
    note_ledge(trip, stride->step, VEC_ZERO);
    return 1;
}

/* ---- Other bodies ---- */

static void step_apart(Trip *trip, lope_vec push) {
    Walker *walker = &trip->walker;
    if (trip->mover->mode == MODE_WALK && walker->ground.solid.id) {
        lp_trip_stride_safely(trip, &(Stride){push, 0, trip->mover->dt, INFINITY});
        trip->at_ledge = false;
    } else {
        lp_walk_glide(walker, push);
    }
    walker->block_count = 0;
    walker->start = walker->stance.feet;
}

/* The push pays no heed to the fences, so that it spreads through a throng. */
void lp_trip_meet_others(Trip *trip) {
    const Bounds *bounds = trip->around->bounds;
    if (!vec_is_zero(bounds->push)) step_apart(trip, bounds->push);
    for (size_t i = 0; i < bounds->count; i++) {
        const Fence *fence = &bounds->fences[i];
        trip->fences[i] = (lope_shape){.part = (uint32_t)i};
        lp_walk_add_wall(&trip->walker, &trip->fences[i], fence->normal, fence->gap);
    }
}

/* It may keep the speed at which a neighbour draws away. */
void lp_trip_name_others(Trip *trip) {
    Walker *walker = &trip->walker;
    for (size_t i = 0; i < walker->block_count; i++) {
        Block *block = &walker->blocks[i];
        if (block->solid.id || block->part == NO_FENCE) continue;
        const Fence *fence = &trip->around->bounds->fences[block->part];
        block->mover = fence->mover;
        block->velocity = vec_sub(fence->velocity, walker->carried);
    }
}
