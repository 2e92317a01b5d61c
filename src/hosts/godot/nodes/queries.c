/* What GDScript asks of a world, and its Lua. */
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"
#include "hosts/godot/scene/scene.h"

static Var lua(const GdCall *call) {
    return lg_settle(call->self) ? lg_lua_method(call, call->self) : GD_NIL;
}

static Var run_lua(const GdCall *call) {
    World *world = call->self;
    Var given = call->arguments[1], result = GD_NIL;
    size_t count = gd_size(given);
    Var *arguments = gd_scratch(count, sizeof *arguments);
    for (size_t i = 0; i < count; i++) arguments[i] = gd_at(given, i);
    lope_error error;
    if (!lg_settle(world)) return GD_NIL;
    lg_outcome(call,
               lg_run_lua(world->script, world, gd_to_text(call->arguments[0]), arguments, count,
                          &result, &error),
               &error);
    return result;
}

static Var get_time(const GdCall *call) {
    const World *world = call->self;
    return gd_float(world->core ? lope_world_time(world->core) : 0);
}

static Var is_replaying(const GdCall *call) {
    const World *world = call->self;
    return gd_bool(world->core && lope_world_replaying(world->core));
}

static Var gravity_at(const GdCall *call) {
    World *world = call->self;
    if (!lg_settle(world)) return GD_NIL;
    for (Each each = lg_each(world, FIELDS); lg_next(&each);) lg_ready(each.member);
    return gd_vector(lope_world_gravity_at(world->core, gd_to_vector(call->arguments[0])));
}

/* Leaves out the movers that scripts have added, which have no nodes. */
static Var nodes_of(const World *world, const lope_mover *movers, size_t count) {
    Var nodes = gd_empty(GD_TYPE(ARRAY));
    for (size_t i = 0; i < count; i++) {
        Var node = lg_node_of(world, MOVERS, movers[i].id);
        if (!gd_is_nil(node)) gd_append(nodes, node);
    }
    return nodes;
}

static Var get_movers(const GdCall *call) {
    World *world = call->self;
    if (!lg_settle(world)) return GD_NIL;
    size_t count = lope_world_movers(world->core, NULL, 0);
    lope_mover *movers = gd_scratch(count, sizeof *movers);
    return nodes_of(world, movers, lope_world_movers(world->core, movers, count));
}

static Var movers_near(const GdCall *call) {
    World *world = call->self;
    if (!lg_settle(world)) return GD_NIL;
    size_t capacity = lope_world_movers(world->core, NULL, 0);
    lope_mover *movers = gd_scratch(capacity, sizeof *movers);
    return nodes_of(world, movers,
                    lope_world_movers_near(world->core, gd_to_vector(call->arguments[0]),
                                           gd_to_float(call->arguments[1]), movers, capacity));
}

static Var refresh_collision(const GdCall *call) {
    World *world = call->self;
    Var tree = gd_to_bool(gd_call(world->object.node, "is_inside_tree"))
                   ? gd_call(world->object.node, "get_tree")
                   : GD_NIL;
    lope_error error;
    if (gd_is_nil(tree) || !lg_open(world) || lope_world_stepping(world->core))
        return lg_outcome(
            call, lg_refuse(&error, "the world must be in the tree, and not in a step"), &error);
    Var node = call->arguments[0];
    lg_scene_refresh(world->scene, gd_is_class(node, "Node") ? node : gd_call(tree, "get_root"));
    return gd_bool(true);
}

static void add_warning(void *user, const char *message) {
    gd_append(*(Var *)user, gd_string(message));
}

static Var get_warnings(const GdCall *call) {
    World *world = call->self;
    Var warnings = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    lope_error error;
    if (!lg_prepare(world, 0)) return warnings;
    lg_outcome(call, lope_script_warnings(world->script, add_warning, &warnings, &error), &error);
    lope_world_route_warnings(world->core, add_warning, &warnings);
    return warnings;
}

// clang-format off
const GdMethod lg_query_methods[] = {
    {"get_time() -> float", get_time, "Simulated seconds so far."},
    {"is_replaying() -> bool", is_replaying,
     "In a function of [method add_function]: the tick has run before, so a sound must not be played again."},
    {"gravity_at(point: Vector3) -> Vector3", gravity_at, "The gravity there, with the fields."},
    {"get_movers() -> Array", get_movers, "Each [LopeMover], oldest first."},
    {"movers_near(point: Vector3, radius: float) -> Array", movers_near,
     "Each [LopeMover] whose feet are within [param radius], nearest first."},
    {"refresh_collision(below: Node = null) -> bool", refresh_collision,
     "Reads again the bodies at or below a node, or else all of them. Lope notices each change by "
     "itself, but one that is far from every mover may take some ticks."},
    {"get_stats() -> Dictionary", lua, "Counts of its ticks, movers, routes and so on.", {.text = "return world:stats()"}},
    {"get_warnings() -> PackedStringArray", get_warnings,
     "Likely mistakes in the running level: a misspelt handler, a target that names no mover, or a "
     "link that ends off the ground."},
    {"add_behaviour(file: String, params: Dictionary = {}) -> String", lua,
     "Gives the world a behaviour of its own, which runs in each tick, and returns its name.",
     {.text = "return world:on_tick(a, b)"}},
    {"remove_behaviour(behaviour: String) -> bool", lua, "Removes a behaviour of [method add_behaviour].", {.text = "world:remove_behaviour(a)"}},
    {"get_state(behaviour: String) -> Dictionary", lua, "A copy of the state table of a behaviour of [method add_behaviour].",
     {.text = "return world:state(a)"}},
    {"run_lua(text: String, arguments: Array = []) -> Variant", run_lua,
     "Runs Lua text in the sandbox, with [code]world[/code], and the arguments as [code]...[/code]. "
     "Returns its first result. All of Lope's Lua API can be reached this way."},
    {0}};
// clang-format on
