#include "collide/motion.h"
#include "world/world.h"

bool lp_moment_take(Moment *moment, const lope_world *world) {
    const Store *store = &world->collision.store;
    moment->known = lp_reserve(&world->allocator, &moment->solids, store->movable.count);
    moment->ticks = world->stats.ticks;
    moment->time = world->time;
    moment->time_error = world->time_error;
    moment->dt = store->dt;
    moment->solids.count = 0;
    for (size_t i = 0; moment->known && i < store->movable.count; i++) {
        const Solid *solid = lp_store_find(store, store->movable.items[i]);
        if (solid)
            moment->solids.items[moment->solids.count++] =
                (PastSolid){solid->handle, solid->pose, solid->motion};
    }
    return moment->known;
}

/* Both lists are in the order in which the solids first moved. */
void lp_moment_place_solids(const Moment *moment, Store *store) {
    const PastSolid *past = moment->solids.items;
    size_t next = 0;
    store->moving = 0;
    store->dt = moment->dt;
    for (size_t i = 0; i < store->movable.count; i++) {
        Solid *solid = lp_store_find(store, store->movable.items[i]);
        if (!solid) continue;
        while (next < moment->solids.count && !lp_store_find(store, past[next].handle)) next++;
        bool had_moved = next < moment->solids.count && past[next].handle.id == solid->handle.id;
        lope_motion still = {.size = sizeof still, .center = solid->home.position};
        bool dynamic = solid->motion.dynamic;
        lp_solid_place(solid, had_moved ? past[next].pose : solid->home);
        solid->motion = had_moved ? past[next++].motion : still;
        solid->motion.dynamic = dynamic;
        store->moving += motion_moves(&solid->motion);
    }
}

void lp_moment_set_clock(const Moment *moment, lope_world *world) {
    world->stats.ticks = moment->ticks;
    world->time = moment->time;
    world->time_error = moment->time_error;
}

lope_pose lp_moment_pose(const Moment *moment, const Solid *solid) {
    if (!moment) return solid->pose;
    for (size_t i = 0; i < moment->solids.count; i++) {
        if (moment->solids.items[i].handle.id == solid->handle.id)
            return moment->solids.items[i].pose;
    }
    return solid->home;
}

const Moment *lp_history_at(const History *history, uint64_t ticks) {
    const Moment *moment = history ? &history->past[ticks % HISTORY_TICKS] : NULL;
    return moment && moment->known && moment->ticks == ticks ? moment : NULL;
}

void lp_history_free(History *history, const lope_allocator *allocator) {
    if (!history) return;
    for (size_t i = 0; i < HISTORY_TICKS; i++) lp_free_array(allocator, &history->past[i].solids);
    lp_free_array(allocator, &history->present.solids);
    lp_free(allocator, history, 1, sizeof *history);
}
