/* A solid that pushes one mover into another pushes both. Movers move in any order, each by itself,
 * so this comes after them all, on one thread and oldest first. */
#include "world/world.h"

/* The longest row of bodies that one push moves in a tick. Any beyond that are eased apart. */
enum { LONGEST_ROW = 64 };

typedef struct Shunt {
    lope_world *world;
    const Mover *pusher;
    lope_vec push;
    bool passed_on;
} Shunt;

static void push_those_in_the_way(void *user, const Member *const *members, size_t count) {
    Shunt *shunt = user;
    lope_world *world = shunt->world;
    for (size_t i = 0; i < count; i++) {
        Mover *other = world_mover(world, members[i]->handle);
        if (!other || !world_ticks_mover(world, other)) continue;
        lope_vec out = lp_mover_way_out_of(other, shunt->pusher);
        if (vec_dot(out, shunt->push) <= 0) continue;
        Surroundings around = lp_world_surroundings(world);
        world->out_of_memory |= !lp_controller_shunt(&other->controller, &around,
                                                     vec_at_most(out, vec_length(shunt->push)));
        lp_mover_sense(other);
        shunt->passed_on = true;
    }
}

/* The crowd has the bodies where they were before the tick, so the search allows for their moves.
 */
static bool pass_on(lope_world *world, Mover *mover) {
    const Crowd *crowd = &world->crowd;
    Shunt shunt = {world, mover, mover->controller.shunted, false};
    mover->controller.shunted = VEC_ZERO;
    if (vec_is_zero(shunt.push) || crowd->members.count == 0) return false;
    const Member *member = &crowd->members.items[mover->member];
    double moved = vec_length(shunt.push) + lp_min(crowd->fastest * world->dt, member->height);
    lp_crowd_visit(crowd, mover_feet(mover), member, member_reach(member) + moved, moved,
                   push_those_in_the_way, &shunt);
    return shunt.passed_on;
}

void lp_world_pass_on_shunts(lope_world *world) {
    bool more = true;
    for (int row = 0; more && row < LONGEST_ROW; row++) {
        more = false;
        for (size_t i = 0; i < world->movers.count; i++)
            more |= pass_on(world, world->movers.items[i]);
    }
    for (size_t i = 0; more && i < world->movers.count; i++)
        world->movers.items[i]->controller.shunted = VEC_ZERO;
    world->memory.limits += more;
}
