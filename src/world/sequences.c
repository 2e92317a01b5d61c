/* Giving a mover a sequence, and taking its steps. The steps are kept in their saved form, so a
 * snapshot copies them, and two sequences are the same when their bytes are. */
#include "base/def.h"
#include "base/value.h"
#include "gravity/frame.h"
#include "path/serialize.h"
#include "world/world.h"

#define LONGEST_WAIT 1e9 /* s */

/* Seconds by which a wait may end early, so that rounding adds no tick. */
#define WAIT_ROUNDING 1e-9

/* ---- Taking the steps ---- */

/* A mover, or a prediction of it. */
typedef struct Actor {
    const lope_world *world;
    const Mover *mover;
    Agent *agent;
    const Controller *body;
    lope_world *stage; /* NULL in a prediction, which may change only `agent` */
    lope_error error;  /* of the last call that failed */
} Actor;

static Source source_of(const Sequence *sequence, Excerpt bytes, lope_error *error) {
    return (Source){{(const unsigned char *)bytes.bytes, bytes.length, 0, false},
                    "sequence",
                    sequence->allocator,
                    error};
}

/* False past the last step. */
static bool read_step(const Sequence *sequence, SavedStep *step) {
    Source source = source_of(sequence, (Excerpt){sequence->steps, sequence->size}, NULL);
    for (size_t i = 0; i < sequence->index; i++) read_excerpt(&source.reader);
    return bytes_left(&source.reader) > 0 &&
           lp_saved_step_read(&source, read_excerpt(&source.reader), step);
}

static lope_path *path_through_points(Actor *actor, Excerpt bytes, const lope_order_def *def,
                                      size_t *loop_piece) {
    const Sequence *sequence = &actor->agent->sequence;
    Reader reader = source_of(sequence, bytes, NULL).reader;
    size_t count = bytes.length / sizeof(lope_point);
    lope_point *points = lp_alloc(sequence->allocator, count, sizeof *points);
    if (!points) return (void)lp_no_memory(&actor->error), NULL;
    for (lope_point *point = points; point < points + count; point++)
        point->x = read_double(&reader), point->y = read_double(&reader),
        point->z = read_double(&reader);
    lope_path *path = lp_path_to_follow(actor->body, points, count, def, loop_piece, &actor->error);
    lp_free(sequence->allocator, points, count, sizeof *points);
    return path;
}

static void follow(Actor *actor, const SavedStep *step, const lope_order_def *def) {
    size_t loop_piece = 0;
    Source source = source_of(&actor->agent->sequence, step->path, &actor->error);
    lope_path *path = step->path.bytes ? lp_path_read(&source)
                                       : path_through_points(actor, step->points, def, &loop_piece);
    if (path && (!def->loop || lope_path_length(path) > 0))
        lp_agent_follow(actor->agent, actor->body, path, loop_piece, 0, def);
    lope_path_release(path);
}

/* A prediction has no trail of its own, so it makes for the leader. */
static void keep_with(Actor *actor, const SavedStep *step, const Goal *leader,
                      lope_order_def *def) {
    def->offset = step->point;
    def->trail = step->trail;
    actor->agent->sequence.left = step->seconds;
    if (actor->stage) {
        lp_world_keep_with(actor->stage, world_mover(actor->stage, actor->mover->handle),
                           world_mover(actor->stage, leader->mover), def, &actor->error);
    } else {
        lp_agent_go_to(actor->agent, actor->body, leader, def);
    }
}

/* False if the step's mover has been removed. A step that asks for nothing leaves no order. */
static bool give_order(Actor *actor, const SavedStep *step) {
    lope_order_def def = {sizeof def,   step->facing,  step->stop,   step->direct, step->loop,
                          step->within, step->partial, step->smooth, .gait = NULL};
    const Mover *other = world_mover(actor->world, (lope_mover){step->message.mover});
    if (step->message.mover && !other) return false;
    Goal goal = other ? lp_mover_as_goal(other, actor->mover) : (Goal){.point = step->point};
    lope_vec facing;
    if (step->kind == LOPE_STEP_GO_TO) {
        lp_agent_go_to(actor->agent, actor->body, &goal, &def);
    } else if (step->kind == LOPE_STEP_FOLLOW) {
        follow(actor, step, &def);
    } else if (step->kind == LOPE_STEP_KEEP_WITH) {
        if (!other || other == actor->mover) return false;
        keep_with(actor, step, &goal, &def);
    } else if (other) {
        lp_agent_face_mover(actor->agent, actor->body, &goal);
    } else if (lp_check_facing(step->point, controller_up(actor->body), "", &facing, NULL)) {
        lp_agent_face(actor->agent, facing);
    }
    lp_agent_set_gait(actor->agent, actor->body,
                      step->gait.bytes ? gait_name_of(step->gait).text : NULL);
    return true;
}

/* A message for a mover that has been removed is dropped. */
static void post(Actor *actor, const SavedStep *step) {
    const SavedMessage *message = &step->message;
    Source source = source_of(&actor->agent->sequence, (Excerpt){0}, &actor->error);
    lope_mover to = message->mover ? (lope_mover){message->mover} : actor->mover->handle;
    char *name = NULL;
    MessageData data = {0};
    if (lp_text_copy(&source, message->name, &name) &&
        lp_message_read_data(&source, message, &data)) {
        (step->kind == LOPE_STEP_EMIT ? lope_mover_emit : lope_mover_send)(
            actor->stage, to, name, &data.value, &actor->error);
    }
    lp_free_text(source.allocator, name);
    lp_message_free_data(source.allocator, &data);
}

/* Returns the phase that the step leads to, which is SEQUENCE_DUE if it is done at once. */
static SequencePhase begin_step(Actor *actor, const SavedStep *step) {
    Agent *agent = actor->agent;
    switch (step->kind) {
    case LOPE_STEP_WAIT:
        agent->sequence.left = step->seconds;
        return step->message.name.bytes ? SEQUENCE_LISTENING
               : step->seconds > 0      ? SEQUENCE_WAITING
                                        : SEQUENCE_DUE;
    case LOPE_STEP_EMIT:
    case LOPE_STEP_SEND:
        if (actor->stage) post(actor, step);
        return SEQUENCE_DUE;
    case LOPE_STEP_JUMP:
        if (actor->stage)
            lope_mover_jump(actor->stage, actor->mover->handle, step->height, step->in_air,
                            &actor->error);
        return SEQUENCE_DUE;
    default:
        if (!give_order(actor, step)) return SEQUENCE_STOPPED;
        return agent->order.kind == ORDER_NONE ? SEQUENCE_DUE : SEQUENCE_ORDERED;
    }
}

static void end_step(Sequence *sequence) {
    sequence->phase = SEQUENCE_DUE;
    sequence->index++;
    sequence->left = 0;
}

/* Returns whether it began any. A loop of steps that take no time makes one lap in a tick. */
static bool take_steps(Actor *actor) {
    Sequence *sequence = &actor->agent->sequence;
    bool is_timed = sequence->phase == SEQUENCE_ORDERED && sequence->left > 0;
    if (sequence->phase == SEQUENCE_WAITING || is_timed) sequence->left -= actor->body->dt;
    if (is_timed && sequence->left <= WAIT_ROUNDING) lp_order_clear(&actor->agent->order);
    if (sequence->phase == SEQUENCE_WAITING
            ? sequence->left <= WAIT_ROUNDING
            : sequence->phase == SEQUENCE_ORDERED && actor->agent->order.kind == ORDER_NONE)
        end_step(sequence);
    if (sequence->phase != SEQUENCE_DUE) return false;
    for (bool began_lap = false; sequence->phase == SEQUENCE_DUE;) {
        SavedStep step;
        began_lap |= sequence->index == 0;
        if (!read_step(sequence, &step)) {
            sequence->index = 0;
            if (!sequence->loop) sequence->phase = SEQUENCE_FINISHED;
            if (began_lap) break;
        } else if ((sequence->phase = begin_step(actor, &step)) == SEQUENCE_DUE) {
            if (actor->error.code == LOPE_ERROR_MEMORY) break; /* it tries again in the next tick */
            end_step(sequence);
        }
    }
    return true;
}

static void note_step(lope_world *world, Mover *mover) {
    lp_world_await_route(world, mover);
    lp_world_note_order(world, mover);
}

void lp_sequence_advance(lope_world *world, Mover *mover) {
    Sequence *sequence = &mover->agent->sequence;
    if (sequence->phase == SEQUENCE_BLOCKED) sequence->phase = SEQUENCE_STOPPED;
    if (!sequence_runs(sequence) || mover->controller.mode == MODE_NONE) return;
    Actor actor = {world, mover, mover->agent, &mover->controller, world, {0}};
    if (!take_steps(&actor)) return;
    world->out_of_memory |= actor.error.code == LOPE_ERROR_MEMORY;
    if (sequence->phase == SEQUENCE_STOPPED) {
        lp_events_raise(world, mover,
                        (lope_event){.kind = LOPE_EVENT_BLOCKED,
                                     .reason = lp_blocked_reason(BLOCKED_GOAL_REMOVED),
                                     .destination = mover_feet(mover),
                                     .step = sequence->index + 1});
    }
    mover->controller.steering.state.arrived = sequence->phase == SEQUENCE_FINISHED;
    sequence->phase == SEQUENCE_ORDERED ? note_step(world, mover) : lp_mover_sense(mover);
    if (sequence->phase != SEQUENCE_FINISHED) return;
    lp_events_raise(world, mover, (lope_event){.kind = LOPE_EVENT_ARRIVE});
    if (!sequence->repeated) sequence_clear(sequence);
}

bool lp_sequence_foresee(const lope_world *world, const Mover *mover, Agent *agent,
                         const Controller *body) {
    Actor actor = {world, mover, agent, body, NULL, {0}};
    take_steps(&actor);
    return actor.error.code != LOPE_ERROR_MEMORY;
}

void lp_sequence_hear(Mover *mover, const char *name) {
    SavedStep step;
    Sequence *sequence = mover->agent ? &mover->agent->sequence : NULL;
    if (sequence && sequence->phase == SEQUENCE_LISTENING && read_step(sequence, &step) &&
        text_is(step.message.name, name))
        end_step(sequence);
}

/* ---- Giving a sequence ---- */

typedef struct StepList {
    const lope_world *world;
    const Mover *mover;
    const lope_step *steps;
    size_t count;
    const char *gait; /* of the steps that name none */
    Writer writer;
} StepList;

typedef bool StepFn(StepList *list, const lope_step *step, const lope_order_def *def,
                    lope_error *error);

static bool is_order(uint32_t kind) {
    return kind <= LOPE_STEP_FACE || kind == LOPE_STEP_KEEP_WITH;
}

/* A failure gets the step's number. The caller's structs may be of another size than this build's.
 */
static bool for_each_step(StepList *list, StepFn *visit, lope_error *error) {
    for (size_t i = 0; i < list->count; i++) {
        lope_step step = {.size = sizeof step};
        lope_order_def def;
        lope_error own;
        bool good = lp_def_take(&step, (const char *)list->steps + i * list->steps->size,
                                "lope_step", &own) &&
                    lp_check_order_def(step.options, &def, &own);
        if (good && !def.gait) def.gait = list->gait;
        if (!good || !visit(list, &step, &def, &own))
            return lp_fail(error, own.code, "step %zu: %.900s", i + 1, own.message);
    }
    return true;
}

static bool check_message(const lope_step *step, lope_error *error) {
    if (!lp_check_given(step->name, "name", error)) return false;
    if (!*step->name) return lp_refuse(error, "name is empty");
    return lp_check_plain_value(&step->data, "data", error);
}

static bool save_members(const lope_step *step, SavedStep *saved, lope_error *error) {
    if (step->kind != LOPE_STEP_FOLLOW && step->kind != LOPE_STEP_EMIT)
        saved->message.mover = step->mover.id;
    switch (step->kind) {
    case LOPE_STEP_GO_TO:
    case LOPE_STEP_FACE:
        saved->point = step->point;
        return lp_check_vec(step->point, "the point", error) &&
               lp_check_vec(saved->facing, "facing", error);
    case LOPE_STEP_KEEP_WITH:
        saved->seconds = step->seconds;
        return (step->mover.id || lp_refuse(error, "it has no leader")) &&
               lp_check_offset(saved->point, error) &&
               lp_check_range(step->seconds, 0, LONGEST_WAIT, "seconds", "s", error);
    case LOPE_STEP_FOLLOW:
        return step->path || step->point_count == 0 ||
               lp_check_given(step->points, "points", error);
    case LOPE_STEP_JUMP:
        saved->height = step->height, saved->in_air = step->in_air;
        return step->height == LOPE_TUNED ||
               lp_check_range(step->height, 0, LOPE_MAX_COORDINATE, "height", "m", error);
    case LOPE_STEP_WAIT:
        saved->seconds = step->seconds;
        if (!lp_check_range(step->seconds, 0, LONGEST_WAIT, "wait", "s", error)) return false;
        if (!step->name) return true;
        break;
    case LOPE_STEP_EMIT:
    case LOPE_STEP_SEND: break;
    default: return lp_refuse(error, "it is of no known kind");
    }
    if (!check_message(step, error)) return false;
    saved->message.name = excerpt_of(step->name);
    lp_message_put_value(&saved->message, &step->data);
    return true;
}

static void write_way(Writer *writer, const lope_step *step) {
    Nest nest = nest_begin(writer, step->path ? STEP_TAG_PATH : STEP_TAG_POINTS, ROOM_TINY);
    if (step->path) lp_path_write(writer, step->path);
    for (size_t i = 0; !step->path && i < step->point_count; i++) {
        lope_point point = step->points[i];
        write_double(writer, point.x), write_double(writer, point.y), write_double(writer, point.z);
    }
    nest_end(writer, nest);
}

static bool write_step(StepList *list, const lope_step *step, const lope_order_def *def,
                       lope_error *error) {
    SavedStep saved = {0};
    if (is_order(step->kind)) {
        saved = (SavedStep){.facing = step->kind == LOPE_STEP_GO_TO ? def->facing : VEC_ZERO,
                            .within = def->within,
                            .stop = def->stop,
                            .direct = def->direct,
                            .partial = def->partial,
                            .loop = def->loop,
                            .smooth = def->smooth,
                            .gait = excerpt_of(def->gait)};
    }
    if (step->kind == LOPE_STEP_KEEP_WITH) saved.point = def->offset, saved.trail = def->trail;
    saved.kind = step->kind;
    if (!save_members(step, &saved, error)) return false;
    Nest nest = nest_begin_bare(&list->writer, ROOM_TINY);
    lp_saved_step_write(&list->writer, &saved);
    if (step->kind == LOPE_STEP_FOLLOW) write_way(&list->writer, step);
    if (saved.message.name.bytes)
        lp_message_write_table(&list->writer, STEP_TAG_TABLE, &step->data);
    nest_end(&list->writer, nest);
    return true;
}

/* Writes the steps into the world's scratch. */
static bool write_steps(lope_world *world, StepList *list, lope_error *error) {
    for (Bytes *bytes = &world->scratch.steps;;) {
        list->writer = (Writer){bytes->items, bytes->capacity, 0};
        if (!for_each_step(list, write_step, error)) return false;
        if (list->writer.size <= bytes->capacity) return true;
        if (!lp_reserve(&world->allocator, bytes, list->writer.size)) return lp_no_memory(error);
    }
}

static bool check_way(const Mover *mover, const lope_step *step, const lope_order_def *def,
                      lope_error *error) {
    if (step->path) return lp_check_path_to_follow(step->path, def, error);
    lope_path *path = lp_path_to_follow(&mover->controller, step->points, step->point_count, def,
                                        &(size_t){0}, error);
    lope_path_release(path);
    return path != NULL;
}

/* Refuses now what the step's own order would. Where up varies, it is known only at a goal. */
static bool check_step(StepList *list, const lope_step *step, const lope_order_def *def,
                       lope_error *error) {
    const Mover *mover = list->mover;
    const Gravity *gravity = &list->world->gravity;
    lope_vec laid;
    if (!is_order(step->kind)) return true;
    if (def->gait && !lp_check_gait(mover_settings(mover), def->gait, error)) return false;
    if (step->kind == LOPE_STEP_FOLLOW) return check_way(mover, step, def, error);
    if (step->mover.id) return lp_world_check_other(list->world, mover, step->mover, error) != NULL;
    if (step->kind == LOPE_STEP_FACE)
        return lp_check_facing(step->point, gravity_varies(gravity) ? VEC_ZERO : mover_up(mover),
                               "direction", &laid, error);
    lope_vec up = lp_controller_up_at(&mover->controller, gravity, step->point);
    return vec_is_zero(def->facing) || lp_check_facing(def->facing, up, "facing", &laid, error);
}

/* One that was given in every tick while it ran does not start again for as long as that goes on.
 */
static bool carries_on(Mover *mover, const Writer *steps, bool loop) {
    Sequence *sequence = &mover->agent->sequence;
    double age = mover->controller.age;
    bool is_held = sequence->repeated && age - sequence->given_at <= LONGEST_TICK;
    if (!(sequence_runs(sequence) || is_held) || sequence->loop != loop ||
        sequence->size != steps->size || memcmp(sequence->steps, steps->bytes, steps->size) != 0)
        return false;
    sequence->repeated = true;
    sequence->given_at = age;
    return true;
}

/* A first step that takes time begins at once. Any other waits for the end of the tick. */
static void start(lope_world *world, Mover *mover, Sequence sequence) {
    Actor actor = {world, mover, mover->agent, &mover->controller, world, {0}};
    SavedStep step;
    lp_agent_stop(mover->agent);
    mover->agent->sequence = sequence;
    if (read_step(&sequence, &step) && (is_order(step.kind) || step.kind == LOPE_STEP_WAIT))
        mover->agent->sequence.phase = begin_step(&actor, &step);
    note_step(world, mover);
}

bool lope_mover_sequence(lope_world *world, lope_mover handle, const lope_step *steps, size_t count,
                         const lope_order_def *given, lope_error *error) {
    lope_order_def def;
    Mover *mover = lp_world_check_order(world, handle, given, &def, error);
    if (!mover) return false;
    if (count == 0) return lp_refuse(error, "the list of steps is empty");
    if (count > LOPE_MAX_STEPS)
        return lp_refuse(error, "there are %zu steps, but at most %d", count, LOPE_MAX_STEPS);
    StepList list = {world, mover, steps, count, def.gait, {0}};
    if (!lp_check_given(steps, "steps", error) || !write_steps(world, &list, error)) return false;
    if (carries_on(mover, &list.writer, def.loop)) return true;
    if ((def.gait && !lp_check_gait(mover_settings(mover), def.gait, error)) ||
        !for_each_step(&list, check_step, error))
        return false;
    Sequence sequence = {.phase = SEQUENCE_DUE,
                         .loop = def.loop,
                         .steps = lp_alloc(&world->allocator, list.writer.size, 1),
                         .size = list.writer.size,
                         .allocator = &world->allocator};
    if (!sequence.steps) return lp_no_memory(error);
    memcpy(sequence.steps, list.writer.bytes, sequence.size);
    start(world, mover, sequence);
    return true;
}
