/* What a world holds that is not in any object. */
#include "base/packed.h"
#include "snapshot/save.h"

#define RECORD_TYPE Clock
RECORD(clock, AS_TIME(time_error), AS_NUMBER(solids_dt, 0, LONGEST_TICK), AS_SPEED(route_credit),
       AS_WHOLE(route_turn, UINT32_MAX), AS_FLAG(has_routed), AS_ID(in_hand.mover.id),
       AS_FLAG(in_hand.is_active), AS_POINT(in_hand.goal),
       AS_WHOLE(in_hand.plan.searches, UINT32_MAX), AS_WORD(in_hand.plan.trail, INFINITY),
       AS_NUMBER(in_hand.plan.work, 0, LARGEST), AS_NUMBER(in_hand.plan.spent, 0, LARGEST),
       AS_NUMBER(in_hand.plan.wasted, 0, LARGEST));
#undef RECORD_TYPE

uint64_t lp_clock_layout(uint64_t digest) {
    return digest_record(digest, &clock_record);
}

void lp_clock_write(Saver *saver) {
    const lope_world *world = saver->world;
    Writer *writer = &saver->writer;
    Clock clock = {{.time = world->time,
                    .dt = world->dt,
                    .ticks = world->stats.ticks,
                    .movers_added = world->added,
                    .seed = world->def.seed,
                    .gravity = world->gravity.usual},
                   world->time_error,
                   world->collision.store.dt,
                   world->route_credit,
                   world->plan_in_hand,
                   world->route_turn,
                   world->has_routed};
    if (!saver_hashes(saver)) { /* these do not decide what happens in a tick */
        clock.saved.spare = world->spare;
        clock.saved.blend = world->blend;
        clock.saved.gravity_changed = !vec_equal(world->gravity.usual, world->scene.gravity);
    }
    Nest nest = nest_begin(writer, WORLD_TAG_CLOCK, ROOM_SMALL);
    lp_saved_clock_write(writer, &clock.saved);
    Nest exact = nest_begin(writer, CLOCK_TAG_EXACT, ROOM_TINY);
    packed_write(writer, &clock_record, &clock);
    nest_end(writer, exact);
    nest_end(writer, nest);
}

/* In a level with no name the saved gravity holds, so the host need not set it before a restore. */
static bool follow_scene(Loader *loader, SavedClock *saved) {
    lope_vec own = loader->world->scene.gravity, old = saved->gravity;
    if (!loader->named || saved->gravity_changed || vec_equal(own, old)) return true;
    saved->gravity = own;
    return lp_differs(loader, NULL, "the world's gravity is now %s, not %s",
                      lp_place_text(own).text, lp_place_text(old).text);
}

bool lp_clock_read(Loader *loader, Clock *clock) {
    *clock = (Clock){0};
    if (!lp_saved_clock_read(&loader->source, loader->saved.clock, &clock->saved) ||
        !follow_scene(loader, &clock->saved))
        return false;
    if (!loader->uses_exact) return clock->solids_dt = clock->saved.dt, true;
    Source exact = source_within(&loader->source, clock->saved.exact);
    return packed_read(&exact, &clock_record, clock) && lp_source_end(&exact);
}

void lp_clock_commit(Loader *loader, const Clock *clock) {
    lope_world *world = loader->world;
    world->time = clock->saved.time;
    world->dt = clock->saved.dt;
    world->spare = clock->saved.spare;
    world->blend = clock->saved.blend;
    world->stats.ticks = clock->saved.ticks;
    world->added = clock->saved.movers_added;
    world->def.seed = clock->saved.seed;
    world->gravity.usual = clock->saved.gravity;
    world->time_error = clock->time_error;
    world->collision.store.dt = clock->solids_dt;
    world->route_credit = clock->route_credit;
    world->plan_in_hand = clock->in_hand;
    world->route_turn = clock->route_turn;
    world->has_routed = clock->has_routed;
}
