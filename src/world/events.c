/* Raising, delivering and reading events. */
#include "base/def.h"
#include "base/value.h"
#include "world/world.h"

static const char *const names[] = {
    [LOPE_EVENT_ERROR] = "error",
    [LOPE_EVENT_RELOAD] = "reload",
    [LOPE_EVENT_ARRIVE] = "arrive",
    [LOPE_EVENT_BLOCKED] = "blocked",
    [LOPE_EVENT_PIVOT_START] = "pivot_start",
    [LOPE_EVENT_PIVOT_END] = "pivot_end",
    [LOPE_EVENT_LAND] = "land",
    [LOPE_EVENT_LEAVE_GROUND] = "leave_ground",
    [LOPE_EVENT_HIT] = "hit",
    [LOPE_EVENT_MODE] = "mode",
    [LOPE_EVENT_JUMP] = "jump",
    [LOPE_EVENT_ENTER] = "enter",
    [LOPE_EVENT_EXIT] = "exit",
    [LOPE_EVENT_CRUSH] = "crush",
    [LOPE_EVENT_PUSH] = "push",
    [LOPE_EVENT_BUMP] = "bump",
    [LOPE_EVENT_LINK] = "link",
    [LOPE_EVENT_FOOTFALL] = "footfall",
};

const char *lope_event_name_at(size_t index) {
    return index < LP_COUNT(names) - 1 ? names[index + 1] : NULL;
}

static bool push(lope_world *world, Queue *queue, lope_event event, lope_error *error) {
    if (event.kind != LOPE_EVENT_MESSAGE) event.name = names[event.kind];
    event.time = world->time;
    event.replayed = world->replaying;
    Entry *entry = lp_queue_push(queue, &world->allocator, &event);
    if (!entry) return lp_no_memory(error);
    entry->waiting = world->phase == PHASE_IDLE || world->replaying;
    return true;
}

void lp_events_raise(lope_world *world, const Mover *mover, lope_event event) {
    event.mover = mover->handle;
    if (!push(world, &world->events, event, NULL)) world->out_of_memory = true;
}

static const lope_event *with_users(const lope_world *world, lope_event *event) {
    event->user = lope_mover_user(world, event->mover);
    event->other_user = lope_mover_user(world, event->other);
    return event;
}

/* The hook gets a copy, because it may raise more events and so move the list. */
static void deliver(lope_world *world, const Queue *queue, size_t first) {
    for (size_t i = first, end = queue->count; i < end && world->hooks.deliver && !world->doomed;
         i++) {
        lope_event event = queue->entries.items[i].event;
        if (lope_mover_ticking(world, event.mover))
            world->hooks.deliver(world->hooks.user, world, with_users(world, &event));
    }
}

void lp_events_deliver(lope_world *world, size_t first) {
    deliver(world, &world->events, first);
}

void lp_events_broadcast(lope_world *world, size_t first) {
    for (size_t i = first, end = world->events.count;
         i < end && world->hooks.hear && !world->doomed; i++) {
        lope_event event = world->events.entries.items[i].event;
        if (!event.replayed) world->hooks.hear(world->hooks.user, world, with_users(world, &event));
    }
}

/* A message waits for its mover's own tick. A remote mover has none. */
static void hold_back(lope_world *world, Entry *entry) {
    const Mover *mover = world_mover(world, entry->event.mover);
    if (!mover || mover->presence == PRESENCE_SHOWN || world_ticks_mover(world, mover)) return;
    if (lp_queue_push(&world->sent, &world->allocator, &entry->event)) {
        entry->event.data = (lope_value){0};
    } else {
        world->out_of_memory = true;
    }
}

void lp_events_deliver_sent(lope_world *world) {
    Queue empty = world->delivering;
    world->delivering = world->sent;
    world->sent = empty;
    for (size_t i = 0; i < world->delivering.count; i++) {
        Entry *entry = &world->delivering.entries.items[i];
        Mover *mover = world_mover(world, entry->event.mover);
        if (mover && world_ticks_mover(world, mover)) lp_sequence_hear(mover, entry->event.name);
        hold_back(world, entry);
    }
    deliver(world, &world->delivering, 0);
    lp_queue_filter(&world->delivering, &world->hooks, NULL);
}

static bool still_waits(Entry *entry) {
    return entry->waiting && !entry->read;
}

void lp_events_drop_step(lope_world *world) {
    lp_queue_filter(&world->events, &world->hooks, still_waits);
}

static bool stays_for_next_step(Entry *entry) {
    bool stays = still_waits(entry);
    entry->waiting = false;
    return stays;
}

void lp_events_begin_step(lope_world *world) {
    lp_queue_filter(&world->events, &world->hooks, stays_for_next_step);
}

static bool is_unread(Entry *entry) {
    return !entry->read;
}

void lope_world_drop_read_events(lope_world *world) {
    if (world && world->phase == PHASE_IDLE)
        lp_queue_filter(&world->events, &world->hooks, is_unread);
}

const lope_event *lope_world_event(lope_world *world, size_t index) {
    if (!world || index >= world->events.count) return NULL;
    Entry *entry = &world->events.entries.items[index];
    entry->read = true;
    return with_users(world, &entry->event);
}

const lope_value *lope_value_get(const lope_value *table, const char *key) {
    static const lope_value none = {.kind = LOPE_VALUE_NONE};
    if (!table || table->kind != LOPE_VALUE_TABLE || !key) return &none;
    for (size_t i = table->table.count; i-- > 0;) {
        const lope_pair *pair = &table->table.pairs[i];
        if (pair->key.kind == LOPE_VALUE_TEXT && strcmp(pair->key.text, key) == 0)
            return &pair->value;
    }
    return &none;
}

static bool check_data(const lope_value *data, lope_error *error) {
    return !data || data->kind == LOPE_VALUE_TOKEN || lp_check_plain_value(data, "data", error);
}

static bool check_address(lope_world *world, lope_mover mover, const char *name,
                          lope_error *error) {
    return lp_world_check_mover(world, mover, error) && lp_check_given(name, "name", error) &&
           (*name || lp_refuse(error, "name is empty"));
}

static bool post(lope_world *world, bool to_host, lope_mover mover, const char *name,
                 const lope_value *data, lope_error *error) {
    if (!check_address(world, mover, name, error) || !check_data(data, error)) return false;
    lope_event event = {.kind = LOPE_EVENT_MESSAGE, .name = name, .mover = mover};
    if (data) event.data = *data;
    if (to_host || !world->replaying || world_mover(world, mover) == world->replayed_mover)
        return push(world, to_host ? &world->events : &world->sent, event, error);
    /* In a replay the message is dropped, since the other mover got it in the first run. */
    if (event.data.kind == LOPE_VALUE_TOKEN && world->hooks.release)
        world->hooks.release(world->hooks.user, event.data.token);
    return true;
}

bool lope_mover_send(lope_world *world, lope_mover mover, const char *name, const lope_value *data,
                     lope_error *error) {
    return post(world, false, mover, name, data, error);
}

bool lope_mover_emit(lope_world *world, lope_mover mover, const char *name, const lope_value *data,
                     lope_error *error) {
    return post(world, true, mover, name, data, error);
}

bool lope_mover_emit_token(lope_world *world, lope_mover mover, const char *name, uint64_t token,
                           const lope_value *copy, const char *why_not, lope_error *error) {
    if (!check_address(world, mover, name, error) ||
        (copy && !lp_check_plain_value(copy, "data", error)))
        return false;
    if (!token) return lp_refuse(error, "token is 0");
    lope_event event = {.kind = LOPE_EVENT_MESSAGE, .name = name, .mover = mover, .token = token};
    event.data = copy ? *copy : (lope_value){LOPE_VALUE_TOKEN, .token = token};
    event.message = copy ? NULL : why_not;
    return push(world, &world->events, event, error);
}

bool lope_world_report_fault(lope_world *world, const lope_fault *fault, lope_error *error) {
    lope_fault taken = {.size = sizeof taken};
    if (!lp_check_given(world, "the world", error) ||
        !lp_def_take(&taken, fault, "lope_fault", error) ||
        !lp_check_given(taken.message, "message", error))
        return false;
    if (!taken.repeated) lope_world_log(world, LOPE_LOG_ERROR, taken.message);
    lope_event event = {.kind = LOPE_EVENT_ERROR,
                        .mover = taken.mover,
                        .message = taken.message,
                        .behaviour = taken.behaviour,
                        .file = taken.file,
                        .line = taken.line,
                        .repeated = taken.repeated};
    return push(world, &world->events, event, error);
}

bool lope_world_report_error(lope_world *world, lope_mover mover, const char *message,
                             lope_error *error) {
    lope_fault fault = {.size = sizeof fault, .mover = mover, .message = message};
    return lope_world_report_fault(world, &fault, error);
}

bool lope_world_report_reload(lope_world *world, const char *file, const char *message,
                              const lope_value *changed, lope_error *error) {
    if (!lp_check_given(world, "the world", error) || !lp_check_given(file, "file", error) ||
        !check_data(changed, error))
        return false;
    lope_event event = {.kind = LOPE_EVENT_RELOAD, .file = file, .message = message};
    if (changed) event.data = *changed;
    return push(world, &world->events, event, error);
}
