/* LopeWorld: when it steps, and when its members are moved. */
#include "hosts/godot/nodes/world.h"

#include "hosts/godot/nodes/files.h"
#include "hosts/godot/nodes/mover.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"
#include "hosts/godot/scene/scene.h"

#include <stdlib.h>

enum {
    GRAVITY,
    AUTO_STEP,
    WATCH_FILES,
    CLAIMS_LINKS,
    LEVEL,
    SEED,
    ROUTE_BUDGET,
    THREADS,
    SHOW_DRAWINGS
};

/* Seconds between attempts to add an object whose file is wrong or missing. */
#define RETRY_INTERVAL 0.5

static bool is_set(const World *world, size_t property) {
    return gd_to_bool(world->object.values[property]);
}

static bool in_tree(const World *world) {
    return !world->closed && gd_to_bool(gd_call(world->object.node, "is_inside_tree"));
}

/* ---- Opening ---- */

static const char *level_of(const World *world) {
    const char *level = gd_to_text_or_null(world->object.values[LEVEL]);
    for (Var node = world->object.node; !level && !gd_is_nil(node);
         node = gd_call(node, "get_parent"))
        level = gd_to_text_or_null(gd_call(gd_call(node, "get_scene_file_path"), "get_file"));
    return level ? level : "level";
}

static bool create_core(World *world, lope_error *error) {
    const Var *values = world->object.values;
    lope_world_def def = lope_world_defaults();
    def.gravity = gd_to_vector(values[GRAVITY]);
    def.tick_rate = gd_to_float(gd_get(gd_singleton("Engine"), "physics_ticks_per_second"));
    def.seed = (uint64_t)gd_to_int(values[SEED]);
    if (is_set(world, ROUTE_BUDGET)) def.route_budget = gd_to_float(values[ROUTE_BUDGET]);
    def.threads = (size_t)gd_to_int(values[THREADS]);
    def.log = lg_log;
    world->scene = lg_scene_create(world, &def);
    world->core = lope_world_create(&def, error);
    if (!world->core || !lope_world_set_level(world->core, level_of(world), error)) return false;
    lope_world_claim_links(world->core, is_set(world, CLAIMS_LINKS));
    if (!lope_world_keep_drawings(world->core, is_set(world, SHOW_DRAWINGS), error)) return false;
    world->script = lg_create_script(world->core, is_set(world, WATCH_FILES), error);
    return world->script != NULL;
}

bool lg_open(World *world) {
    if (world->closed || world->script) return !world->closed;
    lope_error error;
    if (create_core(world, &error)) return true;
    lg_report(&world->object, error.message);
    lg_world_leaves(world);
    return false;
}

static void update_collision(World *world, double dt) {
    if (!lope_world_stepping(world->core) && in_tree(world)) lg_scene_update(world->scene, dt);
}

bool lg_settle(World *world) {
    lg_place_arrivals();
    if (!lg_open(world)) return false;
    if (!world->unsettled) return true;
    world->unsettled = false;
    update_collision(world, 0);
    lg_add_objects(world, false);
    return true;
}

/* ---- Stepping ---- */

static void prepare_member(Member *member, double dt, bool world_in_tree) {
    if (!member->in_tree && world_in_tree) lg_leave(member);
    if (member->id) lg_follow_node(member);
    if (member->id && member->kind->prepare) member->kind->prepare(member, dt);
}

bool lg_prepare(World *world, double dt) {
    if (!lg_settle(world)) return false;
    if (lope_world_stepping(world->core)) return true;
    update_collision(world, dt);
    bool world_in_tree = in_tree(world);
    for (Rank rank = 0; rank < RANKS; rank++)
        for (Each each = lg_each(world, rank); lg_next(&each);)
            prepare_member(each.member, dt, world_in_tree);
    lg_settle(world);
    return true;
}

void lg_mark_level(World *world) {
    if (world->marked || !lg_settle(world)) return;
    world->marked = true;
    lope_world_mark_scene(world->core, NULL);
}

static void retry_failures(World *world, double dt) {
    world->retry_time += dt;
    if (world->retry_time < RETRY_INTERVAL) return;
    world->retry_time = 0;
    if (is_set(world, WATCH_FILES)) lg_add_objects(world, true);
    for (Each each = lg_each(world, NAVIGATIONS); lg_next(&each);)
        world->new_bodies |= !gd_is_nil(each.member->failure);
}

static bool godot_interpolates(const World *world) {
    return in_tree(world) &&
           gd_to_bool(gd_get(gd_call(world->object.node, "get_tree"), "physics_interpolation"));
}

static bool step(World *world, double dt, lope_error *error) {
    lg_draw_nodes(world, 1);
    lg_mark_level(world);
    if (!lg_prepare(world, dt)) return lg_refuse(error, "the world is closed");
    double start = lope_world_time(world->core);
    if (!lope_world_step(world->core, dt, error)) return false;
    bool ticked = lope_world_time(world->core) > start; /* not at a time scale of 0 */
    world->played |= ticked;
    world->interpolates = ticked && is_set(world, AUTO_STEP);
    if (world->closed) return true;
    lg_scene_stepped(world->scene);
    if (ticked && godot_interpolates(world)) lg_cut_teleported(world);
    lg_pull_nodes(world, false);
    retry_failures(world, dt);
    lg_emit_events(world, true);
    if (!world->closed) gd_emit(world->object.node, "stepped");
    return true;
}

/* Runs deferred: after every _physics_process, and with no node of ours on Godot's stack, so that a
 * signal's handler may free any. */
static void step_by_itself(void *user) {
    World *world = user;
    if (!in_tree(world)) return;
    double dt = gd_to_float(gd_call(world->object.node, "get_physics_process_delta_time"));
    lope_error error;
    gd_hold(&world->object);
    if (!step(world, dt, &error)) lg_report(&world->object, error.message);
    gd_drop(&world->object);
}

/* ---- Drawing ---- */

static bool can_process(const World *world) {
    return !world->closed && gd_to_bool(gd_call(world->object.node, "can_process"));
}

/* Before every _process, which so sees the nodes where they are drawn. */
static void begin_frame(void *user) {
    World *world = user;
    if (!can_process(world) || !lg_settle(world)) return;
    Var share = gd_call(gd_singleton("Engine"), "get_physics_interpolation_fraction");
    lg_draw_nodes(world, world->interpolates && gd_to_float(share) < 1 ? gd_to_float(share) : 1);
    lg_show_drawings(world);
}

/* Before every _physics_process, which so sees the nodes where the last tick left them. */
static void begin_tick(void *user) {
    World *world = user;
    if (!can_process(world)) return;
    world->interpolates = false;
    lg_draw_nodes(world, 1);
    if (is_set(world, AUTO_STEP)) lg_mark_level(world);
}

/* ---- The node ---- */

/* `change` is "connect" or "disconnect". */
static void listen_to_tree(World *world, const char *change) {
    if (gd_in_editor()) return;
    Var tree = gd_call(world->object.node, "get_tree");
    gd_call(tree, change, gd_name("process_frame"), world->on_frame);
    gd_call(tree, change, gd_name("physics_frame"), world->on_tick);
}

static void enter_tree(World *world) {
    lg_world_arrives(world);
    listen_to_tree(world, "connect");
    gd_call(world->object.node, "set_physics_process_internal", gd_bool(!gd_in_editor()));
}

static void notify(void *self, int what) {
    World *world = self;
    if (what == GD_ENTER_TREE) enter_tree(world);
    if (what == GD_EXIT_TREE) listen_to_tree(world, "disconnect");
    if (what == GD_PREDELETE) lg_world_leaves(world);
    if (what == GD_INTERNAL_PHYSICS_PROCESS && is_set(world, AUTO_STEP))
        gd_call(gd_callback(world->object.node, step_by_itself, world), "call_deferred");
}

static void create(void *self) {
    World *world = self;
    for (Rank rank = 0; rank < RANKS; rank++)
        gd_keep(&world->owners[rank], gd_empty(GD_TYPE(DICTIONARY)));
    gd_keep(&world->old_volumes, gd_empty(GD_TYPE(DICTIONARY)));
    gd_keep(&world->on_frame, gd_callback(world->object.node, begin_frame, world));
    gd_keep(&world->on_tick, gd_callback(world->object.node, begin_tick, world));
}

static void destroy(void *self) {
    World *world = self;
    lope_script_destroy(world->script);
    lope_world_destroy(world->core);
    if (world->scene) lg_scene_destroy(world->scene);
    lg_free_functions(world);
    for (Rank rank = 0; rank < RANKS; rank++) {
        free(world->members[rank].items);
        gd_keep(&world->owners[rank], GD_NIL);
    }
    gd_keep(&world->old_volumes, GD_NIL);
    gd_keep(&world->on_frame, GD_NIL);
    gd_keep(&world->on_tick, GD_NIL);
}

static Var get(void *self, size_t property) {
    const World *world = self;
    if (property == GRAVITY && world->core) return gd_vector(lope_world_gravity(world->core));
    return world->object.values[property];
}

static bool apply(World *world, size_t property, Var value, lope_error *error) {
    if (property == GRAVITY) return lope_world_set_gravity(world->core, gd_to_vector(value), error);
    if (property == SHOW_DRAWINGS)
        return lope_world_keep_drawings(world->core, gd_to_bool(value), error);
    if (property == CLAIMS_LINKS) lope_world_claim_links(world->core, gd_to_bool(value));
    if (property == AUTO_STEP || property == CLAIMS_LINKS) return true;
    return gd_equal(value, world->object.values[property]) ||
           lg_refuse(error, "watch_files, level, seed, route_budget and threads cannot be changed "
                            "once the world is in use");
}

static void set(void *self, size_t property, Var value) {
    World *world = self;
    lope_error error;
    if (world->core && !apply(world, property, value, &error)) {
        lg_report(&world->object, error.message);
        return;
    }
    gd_keep(&world->object.values[property], value);
}

static Var step_method(const GdCall *call) {
    lope_error error;
    return lg_outcome(call, step(call->self, gd_to_float(call->arguments[0]), &error), &error);
}

static Var reload(const GdCall *call) {
    World *world = call->self;
    size_t taken = 0;
    lope_error error;
    if (!lg_settle(world)) return GD_NIL;
    if (!lope_script_reload(world->script, &taken, &error))
        return lg_outcome(call, false, &error), GD_NIL;
    lg_add_objects(world, true);
    lg_emit_events(world, false);
    return gd_int((int64_t)taken);
}

static const GdMethod methods[] = {
    {"step(delta: float) -> bool", step_method,
     "Runs one tick, and emits its signals. For a world without [member auto_step], and for "
     "running ticks again after a [method restore]."},
    {"reload() -> int", reload,
     "Reads again the tunings, behaviours, modules and models that have changed, and returns how "
     "many it took. [member watch_files] does this by itself."},
    {0}};

static const GdProperty properties[] = {
    [GRAVITY] = {"gravity: Vector3 = Vector3(0, -9.81, 0)",
                 "The gravity where no [LopeGravityField] reaches.", 0, "suffix:m/s²"},
    [AUTO_STEP] = {"auto_step: bool = true",
                   "Steps at the end of each physics tick, after every [method "
                   "Node._physics_process]. Otherwise call [method step]."},
    [WATCH_FILES] = {"watch_files: bool = true",
                     "Reloads a tuning, behaviour, module or model when its file is saved."},
    [CLAIMS_LINKS] = {"claims_links: bool = false",
                      "Says that the game takes movers across the links that they cannot walk: see "
                      "[signal LopeMover.link_reached]. Otherwise only a mover with a behaviour "
                      "for links is routed over those."},
    [LEVEL] = {"level: String = \"\"",
               "The level's name in a saved game; another level's is refused. If empty, it is the "
               "name of the scene's file."},
    [SEED] = {"seed: int = 0", "The seed of the movers' random streams."},
    [ROUTE_BUDGET] = {"route_budget: int = 0",
                      "Steps of route planning and surface repair in a tick. At 0 it is 15 for "
                      "each mover, and at least 1,500.",
                      GD_HINT_RANGE, "0,100000,1,or_greater"},
    [THREADS] = {"threads: int = 1",
                 "The most threads that a tick may use. Every count gives the same bits.",
                 GD_HINT_RANGE, "1,16,1,or_greater"},
    [SHOW_DRAWINGS] = {"show_drawings: bool = false",
                       "Shows what behaviours draw with [code]lope.draw[/code], over the scene.",
                       .group = "Debug"},
    {0}};

const GdClass lg_world_class = {
    .name = "LopeWorld",
    .parent = "Node3D",
    .brief = "Runs the movers, cameras, fields, volumes and links of a level.",
    .help = "A level needs one. Each of Lope's other nodes belongs to the world that is nearest in "
            "the scene tree, which may be its ancestor or stand beside it.\n"
            "Movers walk on the scene's own collision shapes. While the world cannot process, as "
            "in a paused game, all of it stands still.",
    .size = sizeof(World),
    .methods = (const GdMethod *const[]){methods, lg_save_methods, lg_query_methods,
                                         lg_function_methods, NULL},
    .properties = properties,
    .signals = lg_world_signals,
    .create = create,
    .destroy = destroy,
    .notify = notify,
    .get = get,
    .set = set};
