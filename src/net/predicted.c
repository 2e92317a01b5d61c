/* Client-side prediction and server reconciliation. The mover runs ahead of its authority. On a
 * correction it takes the authority's state, and replays the inputs since. */
#include "net/link.h"
#include "snapshot/save.h"

void lp_predicted_begin_tick(lope_world *world, Mover *mover) {
    Link *link = mover->link;
    InputFrame *frame = input_at(&link->inputs, ++link->inputs.newest);
    *frame = (InputFrame){.command = lp_command_of(mover, &link->controls),
                          .stamp = world->stats.ticks + 1};
    lp_command_apply(&frame->command, &link->controls, mover);
    link->facts.waiting_inputs = link->inputs.newest - link->inputs.done;
}

void lp_predicted_end_tick(lope_world *world, Mover *mover) {
    InputBuffer *inputs = &mover->link->inputs;
    input_at(inputs, inputs->newest)->hash = lp_link_hash(world, mover);
}

static uint64_t first_kept(const InputBuffer *inputs, uint64_t most) {
    return inputs->newest - inputs->done > most ? inputs->newest - most + 1 : inputs->done + 1;
}

void lp_predicted_write(const Mover *mover, Writer *writer) {
    InputBuffer *inputs = &mover->link->inputs;
    const Command *commands[MOST_COMMANDS];
    size_t count = 0;
    for (uint64_t input = first_kept(inputs, MOST_COMMANDS); input <= inputs->newest; input++)
        commands[count++] = &input_at(inputs, input)->command;
    const InputFrame *newest = input_at(inputs, inputs->newest);
    write_whole(writer, mover->link->controls.digest, 1);
    write_varint(writer, inputs->newest);
    write_varint(writer, zigzag((int64_t)newest->stamp - (int64_t)inputs->newest));
    write_whole(writer, newest->hash, 4);
    write_varint(writer, count);
    lp_commands_write(writer, commands, count);
}

/* ---- Reconciliation ---- */

static void replay(lope_world *world, Mover *mover) {
    Link *link = mover->link;
    InputBuffer *inputs = &link->inputs;
    world->replaying = true;
    for (uint64_t input = first_kept(inputs, KEPT_INPUTS);
         input <= inputs->newest && mover->handle.id && !world->doomed; input++) {
        InputFrame *frame = input_at(inputs, input);
        lp_command_apply(&frame->command, &link->controls, mover);
        lp_world_tick_alone(world, mover, frame->stamp);
        if (mover->handle.id) frame->hash = lp_link_hash(world, mover);
        link->facts.replayed_ticks++;
    }
    world->replaying = false;
}

/* What the host has given for the coming tick outlasts the correction. */
typedef struct HeldInput {
    Input held;
    Extras extras;
    Values values;
    bool given, crouch;
} HeldInput;

static HeldInput held_input_of(const Mover *mover) {
    const Input *held = &mover->controller.held;
    HeldInput pending = {.held = *held, .crouch = mover->controller.wants_crouch};
    if (input_has_extras(held)) pending.extras = mover->controller.extras->held;
    if (held->given) pending.values = mover->named->held;
    pending.given = held->stick.push != PUSH_NONE || !vec_is_zero(held->stick.look) ||
                    held->jumps || held->forced || held->rooted || held->given || held->scaled;
    return pending;
}

/* A restore frees none of a mover's parts, so `extras` and `named` still exist. */
static void restore_held_input(Mover *mover, const HeldInput *pending) {
    mover->controller.held = pending->held;
    if (input_has_extras(&mover->controller.held)) mover->controller.extras->held = pending->extras;
    if (mover->controller.held.given) mover->named->held = pending->values;
    if (pending->given) mover_repeat_input(mover);
    lp_controller_crouch(&mover->controller, pending->crouch);
    if (pending->given) lp_mover_sense(mover);
}

/* Restores the authority's state and replays. The jump is smoothed, unless it is a teleport. */
static bool reconcile(lope_world *world, Mover *mover, Source *source, uint64_t done,
                      uint32_t hash) {
    Link *link = mover->link;
    HeldInput pending = held_input_of(mover);
    lope_pose before = lp_controller_drawn(&mover->controller, 1);
    uint64_t placings = mover->controller.placings;
    if (!lp_restore_one_mover(world, mover, *source, FOR_PACKET)) return false;
    link->inputs.done = done;
    if (link->inputs.newest - done < KEPT_INPUTS) input_at(&link->inputs, done)->hash = hash;
    link->facts.corrections++;
    replay(world, mover);
    restore_held_input(mover, &pending);
    if (mover->controller.placings == placings) {
        lp_link_smooth_correction(link, before, lp_controller_drawn(&mover->controller, 1));
    } else {
        link->error_offset = link->earlier_error_offset = (ErrorOffset){0};
        link->facts.error = 0;
    }
    return true;
}

static bool already_agrees(InputBuffer *inputs, uint64_t done, uint32_t hash) {
    return inputs->newest - done < KEPT_INPUTS && input_at(inputs, done)->hash == hash;
}

bool lp_predicted_read(lope_world *world, Mover *mover, Source *source) {
    Link *link = mover->link;
    InputBuffer *inputs = &link->inputs;
    Reader *reader = &source->reader;
    uint64_t flags = read_varint(reader), done = read_varint(reader);
    int64_t more = unzigzag(read_varint(reader)), behind = unzigzag(read_varint(reader));
    uint32_t hash = flags & STATE_HAS_MOVER ? (uint32_t)read_whole(reader, 4) : 0;
    uint64_t ticks = done + (uint64_t)more;
    if (!source_holds(source, flags <= STATE_HAS_MOVER && ticks < MOST_TICKS,
                      "its head is wrong") ||
        !source_holds(source, done <= inputs->newest, "it answers an input that was never sent") ||
        (!(flags & STATE_HAS_MOVER) && !lp_source_end(source)))
        return false;
    if (done < inputs->done || (done == inputs->done && ticks < inputs->ticks)) return true;
    if (flags & STATE_HAS_MOVER && !already_agrees(inputs, done, hash) &&
        !reconcile(world, mover, source, done, hash))
        return false;
    inputs->done = done;
    inputs->ticks = ticks;
    link->facts.agreed = flags & STATE_AGREED;
    link->facts.behind = (double)behind * world->dt;
    link->facts.waiting_inputs = inputs->newest - done;
    return true;
}
