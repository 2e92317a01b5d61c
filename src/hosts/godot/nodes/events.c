/* Lope's events, as signals. */
#include "hosts/godot/bridge/signature.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"
#include "hosts/godot/scene/scene.h"

#include <string.h>

/* A signal's parameters name the members of its event. */
const GdSignal lg_mover_signals[] = {
    [LOPE_EVENT_MESSAGE] = {"message(name: String, data: Variant)",
                            "A behaviour, or a step of a sequence, has emitted a message. A Lua "
                            "list is an [Array], and any other table a [Dictionary]."},
    [LOPE_EVENT_ERROR] = {"script_failed(text: String, behaviour: String, file: String, line: int)",
                          "An error has paused one of its behaviours, until the file is mended."},
    /* A reload is no event of a mover, which leaves its place for this. */
    [LOPE_EVENT_RELOAD] = {"removed()",
                           "A behaviour or a restore has removed the mover, so the node is freed."},
    [LOPE_EVENT_ARRIVE] = {"arrived()", "Its order has ended at the goal."},
    [LOPE_EVENT_BLOCKED] = {"blocked(reason: String, destination: Vector3, step: int)",
                            "Its order was given up. [param step] counts from 1 in a sequence."},
    [LOPE_EVENT_PIVOT_START] = {"pivot_started(angle: float)",
                                "It begins to turn on the spot, by so many degrees to the left."},
    [LOPE_EVENT_PIVOT_END] = {"pivot_ended()", "It has finished turning on the spot."},
    [LOPE_EVENT_LAND] = {"landed(speed: float, collider: Object)", "It has come down on ground."},
    [LOPE_EVENT_LEAVE_GROUND] = {"left_ground()", "It has lost its ground, or jumped."},
    [LOPE_EVENT_HIT] = {"hit(collider: Object, point: Vector3, normal: Vector3, speed: float, "
                        "material: String)",
                        "It has begun to touch a wall or a ceiling."},
    [LOPE_EVENT_MODE] = {"mode_changed(from: String, to: String)",
                         "Its [member mode] has changed."},
    [LOPE_EVENT_JUMP] = {"jumped()", "A jump has acted."},
    [LOPE_EVENT_ENTER] = {"volume_entered(volume: LopeVolume)", "It has entered a volume."},
    [LOPE_EVENT_EXIT] = {"volume_exited(volume: LopeVolume)",
                         "It has left a volume, which is null if that was freed."},
    [LOPE_EVENT_CRUSH] = {"crushed(collider: Object)", "A moving body has begun to pin it."},
    [LOPE_EVENT_PUSH] = {"pushed(collider: Object, point: Vector3, impulse: Vector3)",
                         "It has pushed a rigid body, by its weight, a shove or an impact."},
    [LOPE_EVENT_BUMP] = {"bumped(other: LopeMover, point: Vector3, normal: Vector3, speed: float)",
                         "Another mover has begun to block it."},
    [LOPE_EVENT_LINK] = {"link_reached(link: LopeLink, point: Vector3, destination: Vector3)",
                         "Its route has led to one end of a link. To take it across yourself, call "
                         "[method hold_link] now, and [method finish_link] at the other end."},
    [LOPE_EVENT_FOOTFALL] = {"footfall(foot: int, point: Vector3, normal: Vector3, "
                             "material: String, collider: Object)",
                             "A foot has landed. Feet count from 0 at the left fore."},
    {0}};

enum { EVENT, RELOADED, SCRIPT_FAILED };

const GdSignal lg_world_signals[] = {
    [EVENT] = {"event_raised(event: Dictionary)",
               "Any event of any mover, after its own signal. It has [code]name[/code] as in Lua, "
               "[code]mover[/code], [code]time[/code], [code]replayed[/code], and the parameters "
               "of that signal."},
    [RELOADED] = {"reloaded(file: String, text: String, changed: PackedStringArray)",
                  "A file was reloaded. [param changed] names what has a new value."},
    [SCRIPT_FAILED] = {"script_failed(text: String, behaviour: String, file: String, line: int)",
                       "A behaviour has failed, or a reload was refused."},
    {"restored(differences: PackedStringArray)",
     "A [method restore] has succeeded. Each difference says how the level was edited since the "
     "save."},
    {"stepped()", "A tick is over, and its other signals have been emitted."},
    {0}};

static Var volume_of(const World *world, lope_volume volume) {
    Var node = lg_node_of(world, VOLUMES, volume.id);
    if (gd_is_nil(node)) node = gd_lookup(world->old_volumes, gd_int((int64_t)volume.id));
    return gd_is_nil(node) ? GD_NIL : node;
}

static Var names_of(const lope_value *list) {
    Var names = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    for (size_t i = 0; list->kind == LOPE_VALUE_TABLE && i < list->table.count; i++)
        gd_append(names, gd_string(list->table.pairs[i].value.text));
    return names;
}

static Var member_of(const World *world, const lope_event *event, const char *name) {
#define MEMBER(key, value)                                                                         \
    if (strcmp(name, key) == 0) return value
    MEMBER("point", gd_vector(event->position));
    MEMBER("normal", gd_vector(event->normal));
    MEMBER("destination", gd_vector(event->destination));
    MEMBER("impulse", gd_vector(event->impulse));
    MEMBER("speed", gd_float(event->speed));
    MEMBER("angle", gd_float(event->angle));
    MEMBER("foot", gd_int((int64_t)event->foot));
    MEMBER("step", gd_int((int64_t)event->step));
    MEMBER("line", gd_int(event->line));
    MEMBER("name", gd_string(event->name));
    MEMBER("material", gd_string(event->material));
    MEMBER("reason", gd_string(event->reason));
    MEMBER("from", gd_string(event->from));
    MEMBER("to", gd_string(event->to));
    MEMBER("text", gd_string(event->message));
    MEMBER("file", gd_string(event->file));
    MEMBER("behaviour", gd_string(event->behaviour));
    MEMBER("collider", lg_scene_collider(world->scene, event->solid));
    MEMBER("other", lg_node_of(world, MOVERS, event->other.id));
    MEMBER("link", lg_node_of(world, LINKS, event->link.id));
    MEMBER("volume", volume_of(world, event->volume));
    MEMBER("changed", names_of(&event->data));
#undef MEMBER
    return lg_from_value(world, &event->data);
}

/* An event that no longer depends on the world, which a handler may change. */
typedef struct Notice {
    lope_event_kind kind;
    uint64_t volume;
    Var record;
    Var arguments[GD_MAX_PARAMETERS + 1]; /* the signal's name, and then its own */
    size_t count;                         /* 0 if it is not to be emitted */
} Notice;

static Notice take(const World *world, const lope_event *event) {
    bool is_reload = event->kind == LOPE_EVENT_RELOAD;
    const GdSignal *signal =
        is_reload ? &lg_world_signals[RELOADED] : &lg_mover_signals[event->kind];
    GdSignature signature = gd_parse_names(signal->signature);
    Notice notice = {event->kind,
                     event->volume.id,
                     gd_empty(GD_TYPE(DICTIONARY)),
                     {gd_name(signature.result.name)},
                     signature.count + 1};
    gd_set(notice.record, "name", gd_string(event->name));
    gd_set(notice.record, "mover", lg_node_of(world, MOVERS, event->mover.id));
    gd_set(notice.record, "time", gd_float(event->time));
    gd_set(notice.record, "replayed", gd_bool(event->replayed));
    for (size_t i = 0; i < signature.count; i++) {
        notice.arguments[i + 1] = member_of(world, event, signature.parameters[i].name);
        gd_set(notice.record, signature.parameters[i].name, notice.arguments[i + 1]);
    }
    if (event->kind == LOPE_EVENT_MESSAGE && event->data.kind == LOPE_VALUE_TOKEN)
        lg_log(NULL, LOPE_LOG_ERROR,
               gd_format("the data of the message '%s' cannot be given to Godot: %s", event->name,
                         event->message));
    return notice;
}

/* A volume's node gets a new volume when it changes. A mover that is in both has crossed nothing.
 */
static void drop_renewals(Notice *notices, size_t count) {
    Var firsts = gd_empty(GD_TYPE(DICTIONARY));
    for (size_t i = 0; i < count; i++) {
        Notice *notice = &notices[i];
        if (!notice->volume || gd_is_nil(notice->arguments[1])) continue;
        Var pair = gd_empty(GD_TYPE(ARRAY));
        gd_append(pair, gd_get(notice->record, "mover"));
        gd_append(pair, notice->arguments[1]);
        Var found = gd_lookup(firsts, pair);
        Notice *first = gd_is_nil(found) ? NULL : &notices[gd_to_int(found)];
        if (first && first->count && first->volume != notice->volume && first->kind != notice->kind)
            first->count = notice->count = 0;
        gd_store(firsts, pair, gd_int((int64_t)i));
    }
}

static void emit_on(Var node, Notice *notice) {
    for (size_t i = 1; i < notice->count; i++)
        if (gd_is_nil(notice->arguments[i])) notice->arguments[i] = GD_NIL;
    if (!gd_is_nil(node)) gd_call_with(node, "emit_signal", notice->arguments, notice->count);
}

/* The signal that a volume or a link has for its mover's event. */
static const char *counterpart(lope_event_kind kind) {
    if (kind == LOPE_EVENT_ENTER) return "mover_entered";
    if (kind == LOPE_EVENT_EXIT) return "mover_exited";
    return kind == LOPE_EVENT_LINK ? "mover_reached" : NULL;
}

static void emit(Var world, Notice *notice) {
    Var mover = gd_get(notice->record, "mover");
    emit_on(mover, notice);
    if (notice->kind == LOPE_EVENT_ERROR || notice->kind == LOPE_EVENT_RELOAD)
        emit_on(world, notice);
    const char *signal = counterpart(notice->kind);
    if (signal && !gd_is_nil(notice->arguments[1]) && !gd_is_nil(mover))
        gd_emit(notice->arguments[1], signal, mover);
    if (!gd_is_nil(world)) gd_emit(world, "event_raised", notice->record);
}

void lg_emit_events(World *world, bool stepped) {
    size_t count = 0;
    while (lope_world_event(world->core, count)) count++;
    Notice *notices = gd_scratch(count, sizeof *notices);
    for (size_t i = 0; i < count; i++) notices[i] = take(world, lope_world_event(world->core, i));
    lope_world_drop_read_events(world->core);
    if (stepped) gd_call(world->old_volumes, "clear");
    drop_renewals(notices, count);
    for (size_t i = 0; i < count; i++)
        if (notices[i].count) emit(world->object.node, &notices[i]);
}
