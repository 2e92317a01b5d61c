/* Client-side prediction and server reconciliation. The mover runs ahead of its authority. On a
 * correction it takes the authority's state, and replays the inputs since. */
#include "net/link.h"
#include "snapshot/save.h"

void lp_predicted_begin_tick(lope_world *world, Mover *mover) {
    Link *link = mover->link;
    Turn *turn = turn_at(&link->turns, ++link->turns.newest);
    *turn =
        (Turn){.command = lp_command_of(mover, &link->controls), .stamp = world->stats.ticks + 1};
    lp_command_apply(&turn->command, &link->controls, mover);
    link->facts.waiting_inputs = link->turns.newest - link->turns.done;
}

void lp_predicted_end_tick(lope_world *world, Mover *mover) {
    Turns *turns = &mover->link->turns;
    turn_at(turns, turns->newest)->hash = lp_link_hash(world, mover);
}

static uint64_t first_kept(const Turns *turns, uint64_t most) {
    return turns->newest - turns->done > most ? turns->newest - most + 1 : turns->done + 1;
}

void lp_predicted_write(const Mover *mover, Writer *writer) {
    Turns *turns = &mover->link->turns;
    const Command *commands[MOST_COMMANDS];
    size_t count = 0;
    for (uint64_t input = first_kept(turns, MOST_COMMANDS); input <= turns->newest; input++)
        commands[count++] = &turn_at(turns, input)->command;
    const Turn *newest = turn_at(turns, turns->newest);
    write_whole(writer, mover->link->controls.digest, 1);
    write_varint(writer, turns->newest);
    write_varint(writer, zigzag((int64_t)newest->stamp - (int64_t)turns->newest));
    write_whole(writer, newest->hash, 4);
    write_varint(writer, count);
    lp_commands_write(writer, commands, count);
}

/* ---- Reconciliation ---- */

static void replay(lope_world *world, Mover *mover) {
    Link *link = mover->link;
    Turns *turns = &link->turns;
    world->replaying = true;
    for (uint64_t input = first_kept(turns, KEPT_TURNS);
         input <= turns->newest && mover->handle.id && !world->doomed; input++) {
        Turn *turn = turn_at(turns, input);
        lp_command_apply(&turn->command, &link->controls, mover);
        lp_world_tick_alone(world, mover, turn->stamp);
        if (mover->handle.id) turn->hash = lp_link_hash(world, mover);
        link->facts.replayed_ticks++;
    }
    world->replaying = false;
}

/* What the host has given for the coming tick outlasts the correction. */
typedef struct Pending {
    Input held;
    Extras extras;
    Values values;
    bool given, crouch;
} Pending;

static Pending pending_of(const Mover *mover) {
    const Input *held = &mover->controller.held;
    Pending pending = {.held = *held, .crouch = mover->controller.wants_crouch};
    if (input_has_extras(held)) pending.extras = mover->controller.extras->held;
    if (held->given) pending.values = mover->named->held;
    pending.given = held->stick.push != PUSH_NONE || !vec_is_zero(held->stick.look) ||
                    held->jumps || held->forced || held->rooted || held->given || held->scaled;
    return pending;
}

/* A restore frees none of a mover's parts, so `extras` and `named` still exist. */
static void give_back(Mover *mover, const Pending *pending) {
    mover->controller.held = pending->held;
    if (input_has_extras(&mover->controller.held)) mover->controller.extras->held = pending->extras;
    if (mover->controller.held.given) mover->named->held = pending->values;
    if (pending->given) mover_repeat_input(mover);
    lp_controller_crouch(&mover->controller, pending->crouch);
    if (pending->given) lp_mover_sense(mover);
}

/* Restores the authority's state and replays. The jump is smoothed, unless it is a teleport. */
static bool correct(lope_world *world, Mover *mover, Source *source, uint64_t done, uint32_t hash) {
    Link *link = mover->link;
    Pending pending = pending_of(mover);
    lope_pose before = lp_controller_drawn(&mover->controller, 1);
    uint64_t placings = mover->controller.placings;
    if (!lp_restore_one_mover(world, mover, *source, FOR_PACKET)) return false;
    link->turns.done = done;
    if (link->turns.newest - done < KEPT_TURNS) turn_at(&link->turns, done)->hash = hash;
    link->facts.corrections++;
    replay(world, mover);
    give_back(mover, &pending);
    if (mover->controller.placings == placings) {
        lp_link_hide_jump(link, before, lp_controller_drawn(&mover->controller, 1));
    } else {
        link->lag = link->earlier_lag = (Lag){0};
        link->facts.error = 0;
    }
    return true;
}

static bool already_agrees(Turns *turns, uint64_t done, uint32_t hash) {
    return turns->newest - done < KEPT_TURNS && turn_at(turns, done)->hash == hash;
}

bool lp_predicted_read(lope_world *world, Mover *mover, Source *source) {
    Link *link = mover->link;
    Turns *turns = &link->turns;
    Reader *reader = &source->reader;
    uint64_t flags = read_varint(reader), done = read_varint(reader);
    int64_t more = unzigzag(read_varint(reader)), behind = unzigzag(read_varint(reader));
    uint32_t hash = flags & STATE_HAS_MOVER ? (uint32_t)read_whole(reader, 4) : 0;
    uint64_t ticks = done + (uint64_t)more;
    if (!source_holds(source, flags <= STATE_HAS_MOVER && ticks < MOST_TICKS,
                      "its head is wrong") ||
        !source_holds(source, done <= turns->newest, "it answers an input that was never sent") ||
        (!(flags & STATE_HAS_MOVER) && !lp_source_end(source)))
        return false;
    if (done < turns->done || (done == turns->done && ticks < turns->ticks)) return true;
    if (flags & STATE_HAS_MOVER && !already_agrees(turns, done, hash) &&
        !correct(world, mover, source, done, hash))
        return false;
    turns->done = done;
    turns->ticks = ticks;
    link->facts.agreed = flags & STATE_AGREED;
    link->facts.behind = (double)behind * world->dt;
    link->facts.waiting_inputs = turns->newest - done;
    return true;
}
