/* A mover's behaviours, its own snapshot, and its part in a networked game. */
#include "hosts/godot/nodes/mover.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"

#include <string.h>

static Var send_message(const GdCall *call) {
    Body body;
    lope_value data;
    lope_error error;
    if (!lg_body_for(call, &body)) return GD_NIL;
    bool sent =
        lg_to_value(body.world, call->arguments[1], &data, &error) &&
        lope_mover_send(body.core, body.mover, gd_to_text(call->arguments[0]), &data, &error);
    return lg_outcome(call, sent, &error);
}

static Var get_behaviours(const GdCall *call) {
    Body body;
    Var names = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    if (!lg_body_for(call, &body)) return names;
    const char *name;
    for (size_t i = 0;
         (name = lope_script_mover_behaviour(body.world->script, body.mover, i, NULL, NULL)); i++)
        gd_append(names, gd_string(name));
    return names;
}

/* ---- Bytes ---- */

typedef struct Writing {
    Body body;
    int packet; /* a lope_packet, or -1 for a snapshot */
} Writing;

static size_t write_bytes(void *user, void *bytes, size_t capacity, lope_error *error) {
    const Writing *writing = user;
    Body body = writing->body;
    if (writing->packet < 0) return lope_mover_save(body.core, body.mover, bytes, capacity, error);
    return lope_mover_write_packet(body.core, body.mover, (lope_packet)writing->packet, bytes,
                                   capacity, error);
}

static Var written(const GdCall *call, int packet) {
    Writing writing = {.packet = packet};
    lope_error error;
    if (!lg_body_for(call, &writing.body)) return GD_NIL;
    Var bytes = lg_saved_bytes(write_bytes, &writing, &error);
    lg_outcome(call, !gd_is_nil(bytes), &error);
    return bytes;
}

static Var save(const GdCall *call) {
    return written(call, -1);
}

static Var write_packet(const GdCall *call) {
    static const char *const kinds[] = {
        [LOPE_PACKET_INPUT] = "input", [LOPE_PACKET_STATE] = "state", [LOPE_PACKET_POSE] = "pose"};
    for (int packet = 0; packet < (int)COUNT_OF(kinds); packet++)
        if (strcmp(gd_to_text(call->arguments[0]), kinds[packet]) == 0)
            return written(call, packet);
    lope_error error;
    lg_refuse(&error, "the kind must be \"input\", \"state\" or \"pose\"");
    return lg_outcome(call, false, &error), GD_NIL;
}

typedef bool ReadFn(lope_world *, lope_mover, const void *, size_t, lope_error *);

/* A correction runs ticks again, in which a game's function may free anything. */
static Var read_bytes(const GdCall *call) {
    Body body;
    lope_error error;
    if (!lg_body_for(call, &body)) return GD_NIL;
    size_t size;
    const void *bytes = gd_to_bytes(call->arguments[0], &size);
    gd_hold(&body.world->object);
    bool taken =
        ((ReadFn *)call->method->with.function)(body.core, body.mover, bytes, size, &error);
    Member *member = call->self;
    if (member->id) member->kind->draw(member);
    gd_drop(&body.world->object);
    return lg_outcome(call, taken, &error);
}

static Var get_hash(const GdCall *call) {
    Body body;
    uint64_t hash = 0;
    lope_error error;
    if (lg_body_for(call, &body))
        lg_outcome(call, lope_mover_hash(body.core, body.mover, &hash, &error), &error);
    return gd_int((int64_t)hash);
}

// clang-format off
const GdMethod lg_mover_scripts[] = {
    {"send(message_name: String, data: Variant = null) -> bool", send_message,
     "Gives a message to its behaviours' [code]on[/code] handlers, at the start of the next tick. The "
     "data may hold numbers, booleans, strings, [Vector3], movers, arrays and dictionaries."},
    {"get_behaviours() -> PackedStringArray", get_behaviours, "The names of its behaviours, in the order that they run."},
    {"get_params(behaviour: String) -> Dictionary", lg_mover_lua, "A copy of a behaviour's params.",
     {.text = "return self:get(a)"}},
    {"set_param(behaviour: String, key: String, value: Variant) -> bool", lg_mover_lua,
     "Overrides a param for this mover, also across reloads.", {.text = "self:set { [a] = { [b] = c } }"}},
    {"unset_params(behaviour: String) -> bool", lg_mover_lua,
     "Removes the overrides of a behaviour's params.", {.text = "self:unset(a)"}},
    {"get_state(behaviour: String) -> Dictionary", lg_mover_lua, "A copy of a behaviour's state table.",
     {.text = "return self:state(a)"}},
    {"set_state(behaviour: String, key: String, value: Variant) -> bool", lg_mover_lua,
     "Sets one key of a behaviour's state table. Null removes the key.", {.text = "self:state(a)[b] = c"}},
    {"get_state_name(behaviour: String) -> String", lg_mover_lua,
     "Which of its [code]states[/code] a behaviour is in.", {.text = "return select(2, self:state(a))"}},
    {"is_behaviour_paused(behaviour: String) -> bool", lg_mover_lua,
     "Whether an error has paused a behaviour for this mover.", {.text = "return self:paused(a)"}},
    {"resume_behaviour(behaviour: String) -> bool", lg_mover_lua, "Lets a behaviour that an error has paused run again.", {.text = "self:resume(a)"}},

    {"save_snapshot() -> PackedByteArray", save, "This mover alone. For a saved game, use [method LopeWorld.save]."},
    {"restore_snapshot(bytes: PackedByteArray) -> bool", read_bytes,
     "Takes the snapshot of any mover with the same behaviours.", {.function = (void (*)(void))lope_mover_restore}},
    {"get_hash() -> int", get_hash, "Equal for equal states, on every machine."},

    {"set_role(role: String, options: Dictionary = {}) -> bool", lg_mover_lua,
     "[code]authority[/code], [code]predicted[/code] or [code]remote[/code], with the options of "
     "[code]set_role[/code] in Lua.", {.text = "self:set_role(a, b)"}},
    {"get_role() -> String", lg_mover_lua, "Its role in a networked game.", {.text = "return self.role"}},
    {"write_packet(kind: String) -> PackedByteArray", write_packet,
     "An [code]input[/code], [code]state[/code] or [code]pose[/code] packet, to send by any transport."},
    {"read_packet(bytes: PackedByteArray) -> bool", read_bytes,
     "Takes a packet of the kind that its role receives.", {.function = (void (*)(void))lope_mover_read_packet}},
    {"get_network() -> Dictionary", lg_mover_lua,
     "Counts of its corrections and inputs, as [code]mover.network[/code] in Lua.", {.text = "return self.network"}},
    {0}};
// clang-format on
