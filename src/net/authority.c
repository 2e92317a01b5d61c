/* The server's copy of a mover that a client drives. The copy runs a tick for each input, but never
 * more ticks than the world has had, and each at the world's own length. That alone prevents speed
 * hacks. */
#include "net/link.h"
#include "snapshot/save.h"

/* The least seconds between two packets that hold the whole mover. */
#define FULL_STATE_INTERVAL 0.1

/* The share of a tick that is let off while a client is well behind, so that one whose clock runs a
 * little slow is not corrected for it. */
#define CATCH_UP_SHARE 0.05

/* ---- Running ---- */

static uint64_t oldest_stamp(const lope_world *world) {
    return world->stats.ticks > HISTORY_TICKS - 2 ? world->stats.ticks - (HISTORY_TICKS - 2) : 1;
}

/* The stamp at which to run an input. The client's stamp is used if possible, so that both ends see
 * the platforms alike. But stamps follow each other, and none is in the future. A stamp may go back
 * only over guessed ticks. In the air it may neither go back nor skip, since the mover would gain
 * on the platform below. Nor may a jump in stamps carry the mover through a wall. */
static uint64_t stamp_for(const lope_world *world, const Mover *mover, uint64_t wanted) {
    const InputBuffer *inputs = &mover->link->inputs;
    uint64_t now = world->stats.ticks, oldest = oldest_stamp(world);
    bool in_turn =
        mover->controller.mode != MODE_FALL && wanted + inputs->may_go_back > inputs->stamp;
    if (in_turn && wanted >= oldest && wanted <= now &&
        (wanted == inputs->stamp + 1 || lp_rider_has_a_way(world, mover, wanted - 1)))
        return wanted;
    return inputs->stamp < oldest ? oldest : inputs->stamp + 1;
}

/* What the host gave for an advance ends with the mover's last tick in it, which may come before
 * the world's. Root motion cannot be spread over ticks that are not yet known, so it acts once. */
static void tick_alone(lope_world *world, Mover *mover, uint64_t stamp) {
    const InputBuffer *inputs = &mover->link->inputs;
    size_t ticks_left = world->ticks_left;
    if (inputs->done == inputs->newest && !inputs->guessing) world->ticks_left = 0;
    mover->controller.held.rooted = false;
    lp_world_tick_alone(world, mover, stamp);
    world->ticks_left = ticks_left;
}

static void run(lope_world *world, Mover *mover, const Command *command, uint64_t stamp) {
    Link *link = mover->link;
    InputBuffer *inputs = &link->inputs;
    if (stamp != inputs->stamp + 1) lp_rider_carry(world, mover, stamp - 1);
    inputs->stamp = stamp;
    inputs->ticks++;
    inputs->owed -= 1;
    lp_command_apply(command, &link->controls, mover);
    tick_alone(world, mover, stamp);
}

static bool may_run(const lope_world *world, const Mover *mover) {
    return mover->link->inputs.owed >= 1 && mover->handle.id && !world->doomed;
}

static void drop_inputs(Link *link, uint64_t last) {
    link->facts.dropped_inputs += last - link->inputs.done;
    link->inputs.done = last;
}

static void run_inputs(lope_world *world, Mover *mover) {
    Link *link = mover->link;
    InputBuffer *inputs = &link->inputs;
    while (inputs->done < inputs->newest && may_run(world, mover)) {
        const InputFrame *frame = input_at(inputs, inputs->done + 1);
        uint64_t stamp = stamp_for(world, mover, frame->stamp);
        if (stamp > world->stats.ticks) return;
        inputs->done++;
        inputs->guessing = false;
        if (mover->controller.mode != MODE_FALL) inputs->may_go_back = 0;
        run(world, mover, &frame->command, stamp);
        if (!frame->hashed || !mover->handle.id) continue;
        link->facts.agreed = lp_link_hash(world, mover) == frame->hash;
        inputs->disputed = !link->facts.agreed;
    }
}

/* Runs the ticks whose input is late, with no stick and the same crouch. */
static void guess(lope_world *world, Mover *mover) {
    Link *link = mover->link;
    InputBuffer *inputs = &link->inputs;
    inputs->guessing = inputs->disputed = true;
    link->facts.agreed = false;
    while (may_run(world, mover)) {
        Command idle = {.channels[CHANNEL_CROUCH] = mover->controller.wants_crouch};
        uint64_t stamp = stamp_for(world, mover, 0), now = world->stats.ticks;
        if (stamp > now && mover->controller.mode == MODE_FALL) {
            inputs->owed = 0; /* the mover skipped those ticks on the ground */
            return;
        }
        inputs->may_go_back += stamp <= now;
        run(world, mover, &idle, stamp < now ? stamp : now);
        link->facts.guessed_ticks++;
    }
}

/* Late inputs for ticks that were guessed are dropped, and so is a queue that grows too long. */
void lp_authority_tick(lope_world *world, Mover *mover) {
    Link *link = mover->link;
    InputBuffer *inputs = &link->inputs;
    double patience = link->patience / world->dt;
    inputs->owed += inputs->owed > 1 + patience / 2 && !inputs->guessing ? 1 - CATCH_UP_SHARE : 1;
    double queued = (double)(inputs->newest - inputs->done);
    if (queued > (inputs->guessing ? 1 : inputs->owed + patience + 1))
        drop_inputs(link, inputs->newest - 1);
    mover->controller.input.old_force = true;
    run_inputs(world, mover);
    /* Any later, and the history would no longer say where the mover's platform was. */
    bool too_late =
        inputs->stamp + HISTORY_TICKS - 2 < world->stats.ticks && world->collision.store.moving > 0;
    if (inputs->guessing || inputs->owed > patience + 1 || too_late) guess(world, mover);
    link->facts.waiting_inputs = inputs->newest - inputs->done;
}

/* ---- Packets ---- */

static void take_inputs(Link *link, const Command *commands, size_t count, const InputFrame *newest,
                        uint64_t number) {
    InputBuffer *inputs = &link->inputs;
    uint64_t before = number - count;
    if (before > inputs->newest) drop_inputs(link, before), inputs->newest = before;
    if (number - inputs->done > KEPT_INPUTS) drop_inputs(link, number - KEPT_INPUTS);
    while (inputs->newest < number) {
        uint64_t back = number - ++inputs->newest;
        *input_at(inputs, inputs->newest) =
            (InputFrame){commands[count - 1 - back], newest->stamp - back, newest->hash, back == 0};
    }
    link->facts.waiting_inputs = inputs->newest - inputs->done;
}

bool lp_authority_read(const lope_world *world, Mover *mover, Source *source) {
    Link *link = mover->link;
    Reader *reader = &source->reader;
    Command commands[MOST_COMMANDS];
    uint64_t digest = read_whole(reader, 1), number = read_varint(reader);
    InputFrame newest = {.stamp = number + (uint64_t)unzigzag(read_varint(reader))};
    newest.hash = (uint32_t)read_whole(reader, 4);
    uint64_t count = read_varint(reader);
    if (!source_holds(source,
                      number < MOST_TICKS && newest.stamp < MOST_TICKS && count <= MOST_COMMANDS &&
                          count <= number,
                      "its head is wrong"))
        return false;
    if (digest != link->controls.digest)
        return lp_fail(source->error, LOPE_ERROR_FILE,
                       "the client's role lists other inputs than this one's");
    if (!lp_commands_read(source, &link->controls, commands, (size_t)count) ||
        !lp_source_end(source))
        return false;
    if (number <= link->inputs.newest || count == 0) return true;
    take_inputs(link, commands, (size_t)count, &newest, number);
    link->inputs.behind = (int64_t)world->stats.ticks - (int64_t)newest.stamp;
    return true;
}

bool lp_authority_write(lope_world *world, Mover *mover, Writer *writer, lope_error *error) {
    InputBuffer *inputs = &mover->link->inputs;
    uint64_t now = world->stats.ticks + 1, since = now - inputs->full_state_at;
    bool tells =
        inputs->disputed &&
        (!inputs->full_state_at || (double)since * world->dt > FULL_STATE_INTERVAL - world->dt / 2);
    write_varint(writer, tells ? STATE_HAS_MOVER : mover->link->facts.agreed ? STATE_AGREED : 0);
    write_varint(writer, inputs->done);
    write_varint(writer, zigzag((int64_t)inputs->ticks - (int64_t)inputs->done));
    write_varint(writer, zigzag(inputs->behind));
    if (!tells) return true;
    write_whole(writer, lp_link_hash(world, mover), 4);
    Saver saver = {world, FOR_PACKET, *writer, .error = error};
    if (!lp_write_one_mover(&saver, mover)) return false;
    *writer = saver.writer;
    if (writer->size + PACKET_TAIL <= writer->capacity) inputs->full_state_at = now;
    return true;
}
