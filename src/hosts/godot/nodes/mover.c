/* LopeMover: its properties, and how the node and the mover follow each other. */
#include "hosts/godot/nodes/mover.h"

#include "hosts/godot/nodes/files.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"
#include "hosts/godot/scene/scene.h"

#include <string.h>

enum { PRESET, TUNING_FILE, PARAMS, VELOCITY, MODE, COLLISION_LAYER, OWN_PROPERTIES };

#define LEAST_TELEPORT 1e-3 /* m */

static lope_mover handle_of(const Member *member) {
    return (lope_mover){member->id};
}

bool lg_body_for(const GdCall *call, Body *body) {
    const Member *member = call->self;
    if (!lg_ready_for(call)) return false;
    *body = (Body){member->world, member->world->core, handle_of(member)};
    return true;
}

Var lg_mover_lua(const GdCall *call) {
    return lg_ready_for(call) ? lg_lua_method(call, ((Member *)call->self)->world) : GD_NIL;
}

/* Runs Lua text, in which the mover is `self`, and the arguments are `a` and `b`. */
static bool run(Member *member, const char *text, Var a, Var b, Var *result, lope_error *error) {
    World *world = member->world;
    return lg_run_lua(world->script, world, gd_format("local self, a, b = ... %s", text),
                      (Var[]){member->object.node, a, b}, 3, result, error);
}

/* ---- Settings ---- */

static const char *tuning_of(const Tuned *tuned) {
    const Var *values = tuned->member.object.values;
    const char *file = lg_file_path(values[TUNING_FILE]);
    return file ? file : gd_to_text(values[PRESET]);
}

static Var read_setting(Tuned *tuned, const lope_setting *setting) {
    Member *member = &tuned->member;
    double number;
    Var list = GD_NIL;
    lope_error error;
    if (lope_tuning_get(lope_mover_tuning(member->world->core, handle_of(member)), setting->name,
                        &number, NULL))
        return gd_float(number);
    run(member, "return self:get(a)", gd_string(setting->name), GD_NIL, &list, &error);
    return list;
}

static bool write_setting(Tuned *tuned, const lope_setting *setting, Var value, lope_error *error) {
    tuned->member.world->new_bodies = true;
    return run(&tuned->member, gd_is_nil(value) ? "self:unset(a)" : "self:set { [a] = b }",
               gd_string(setting->name), value, NULL, error);
}

static Var all_overrides(const Tuned *tuned) {
    return gd_call(lg_overrides(tuned), "merged", tuned->member.object.values[PARAMS]);
}

/* ---- The mover ---- */

static bool set_mode(Member *member, Var mode, lope_error *error) {
    return run(member, "self:set_mode(a)", mode, GD_NIL, NULL, error);
}

static void give_layers(Member *member) {
    lg_scene_put_mover(member->world->scene, member,
                       (uint32_t)gd_to_int(member->object.values[COLLISION_LAYER]));
}

/* The node's -z; or zero, which leaves it to Lope, where that is along `up`. */
static lope_vec facing_of(GdTransform transform, lope_vec up) {
    lope_vec forward = lg_frame(transform).forward;
    bool upright = lope_vec_length(lope_vec_cross(forward, up)) < 1e-3 * lope_vec_length(up);
    return upright ? (lope_vec){0} : forward;
}

static bool start(Mover *mover, lope_error *error) {
    Member *member = &mover->tuned.member;
    Var overrides = all_overrides(&mover->tuned), mode = member->object.values[MODE];
    if (gd_size(overrides) > 0 && !run(member, "self:set(a)", overrides, GD_NIL, NULL, error))
        return false;
    return !gd_to_bool(mode) || set_mode(member, mode, error);
}

static bool godot_interpolates(const Member *member) {
    return gd_to_bool(gd_call(member->object.node, "is_physics_interpolated_and_enabled"));
}

static bool is_drawn_at(const Mover *mover, lope_pose pose) {
    lope_quat a = pose.rotation, b = mover->drawn.rotation;
    return lope_vec_distance(pose.position, mover->drawn.position) == 0 && a.x == b.x &&
           a.y == b.y && a.z == b.z && a.w == b.w;
}

static lope_frame frame_of(lope_quat q) {
    return (lope_frame){
        {1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w)},
        {2 * (q.x * q.y - q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.x * q.w)},
        {-2 * (q.x * q.z + q.y * q.w), -2 * (q.y * q.z - q.x * q.w),
         2 * (q.x * q.x + q.y * q.y) - 1}};
}

static void put_node(Member *member, lope_pose pose) {
    ((Mover *)member)->drawn = pose;
    lg_place_node(member, pose.position, frame_of(pose.rotation));
}

/* Where Godot interpolates, the node goes from tick to tick. */
static void draw(Member *member) {
    lope_pose pose = lope_mover_drawn(member->world->core, handle_of(member));
    if (!member->in_tree || (member->depth == 0 && is_drawn_at((Mover *)member, pose))) return;
    if (!member->world->between_ticks || !godot_interpolates(member)) put_node(member, pose);
}

void lg_cut_mover(Member *member) {
    if (!member->in_tree) return;
    put_node(member, lope_mover_drawn(member->world->core, handle_of(member)));
    gd_call(member->object.node, "reset_physics_interpolation");
}

void lg_cut_teleported(World *world) {
    lope_world_draw_between(world->core, 0, NULL);
    for (Each each = lg_each(world, MOVERS); lg_next(&each);) {
        Member *member = each.member;
        if (!lope_mover_valid(world->core, handle_of(member))) continue;
        lope_point start = lope_mover_drawn(world->core, handle_of(member)).position;
        if (lope_vec_distance(start, ((Mover *)member)->drawn.position) > LEAST_TELEPORT)
            lg_cut_mover(member);
    }
}

static bool add(Member *member, lope_error *error) {
    Mover *mover = (Mover *)member;
    World *world = member->world;
    lope_mover_def def = lope_mover_defaults();
    def.name = lg_name_of(member);
    def.position = lg_origin(member->placed);
    def.facing = facing_of(member->placed, lope_world_gravity_at(world->core, def.position));
    def.velocity = gd_to_vector(member->object.values[VELOCITY]);
    lope_mover handle = lope_script_add_mover(world->script, tuning_of(&mover->tuned), &def, error);
    if (!handle.id) return false;
    Var failure = gd_copy(member->failure);
    lg_bind(member, handle.id);
    if (!start(mover, error)) {
        lg_unbind(member);
        lope_mover_remove(world->core, handle, NULL);
        gd_keep(&member->failure, failure);
        return false;
    }
    gd_keep(&member->object.values[VELOCITY], gd_vector((lope_vec){0}));
    gd_keep(&mover->paused_mode, GD_NIL);
    world->new_bodies = true;
    lg_mover_adopted(member);
    return true;
}

/* Godot honours `exclude_parent` only below a CollisionObject3D. */
static void hide_from_cast(void *user, Var child) {
    const Member *member = user;
    bool casts = gd_is_class(child, "RayCast3D") || gd_is_class(child, "ShapeCast3D");
    if (member->id && casts && gd_to_bool(gd_get(child, "exclude_parent")))
        gd_call(child, "add_exception_rid", lg_scene_mover_rid(member->world->scene, member));
}

void lg_mover_adopted(Member *member) {
    give_layers(member);
    Var children = gd_call(member->object.node, "get_children");
    for (size_t i = gd_size(children); i-- > 0;) hide_from_cast(member, gd_at(children, i));
    lg_cut_mover(member);
}

static void remove_mover(Member *member) {
    lope_mover_remove(member->world->core, handle_of(member), NULL);
}

static bool valid(const Member *member) {
    return lope_mover_valid(member->world->core, handle_of(member));
}

static void moved(Member *member, GdTransform before) {
    lope_world *core = member->world->core;
    lope_mover handle = handle_of(member);
    bool stays = lg_same_origin(before, member->placed);
    lope_point position = stays ? lope_mover_position(core, handle) : lg_origin(member->placed);
    lope_vec facing = facing_of(member->placed, lope_world_gravity_at(core, position));
    bool turns = !lg_same_basis(before, member->placed) && lope_vec_length(facing) > 0;
    const char *mode = lope_mover_mode(core, handle);
    lope_error error;
    bool followed =
        mode && strcmp(mode, "external") == 0 && !turns
            ? lope_mover_place(core, handle, position, NULL, &error)
            : lope_mover_teleport(core, handle, position, turns ? &facing : NULL, &error);
    if (!followed) lg_report(&member->object, error.message);
    ((Mover *)member)->drawn = (lope_pose){0};
}

/* A mover whose node cannot process waits in the mode "none". */
static void prepare(Member *member, double dt) {
    (void)dt;
    Mover *mover = (Mover *)member;
    World *world = member->world;
    if (!member->in_tree) return;
    bool paused = !gd_to_bool(gd_call(member->object.node, "can_process")) &&
                  gd_to_bool(gd_call(world->object.node, "can_process"));
    if (paused == !gd_is_nil(mover->paused_mode)) return;
    Var mode = paused ? gd_string("none") : gd_copy(mover->paused_mode);
    gd_keep(&mover->paused_mode,
            paused ? gd_string(lope_mover_mode(world->core, handle_of(member))) : GD_NIL);
    if (paused) mover->paused_velocity = lope_mover_velocity(world->core, handle_of(member));
    lope_error error;
    if (!set_mode(member, mode, &error)) lg_report(&member->object, error.message);
    if (!paused && member->id)
        lope_mover_set_velocity(world->core, handle_of(member), mover->paused_velocity, NULL);
}

const Kind lg_mover_kind = {MOVERS, add, remove_mover, valid, moved, prepare, NULL, draw};

/* ---- The node ---- */

static Var get(void *self, size_t property) {
    Mover *mover = self;
    Member *member = self;
    if (property >= OWN_PROPERTIES) return lg_get_setting(self, property);
    if (property == VELOCITY && lg_ready(member))
        return gd_vector(lope_mover_velocity(member->world->core, handle_of(member)));
    if (property != MODE || !lg_ready(member)) return member->object.values[property];
    if (!gd_is_nil(mover->paused_mode)) return mover->paused_mode;
    return gd_string(lope_mover_mode(member->world->core, handle_of(member)));
}

static const char REPLACE_PARAMS[] = "self:set(b) for name in pairs(a) do self:unset(name) end "
                                     "self:set(b)";

/* A mover in play is not given up for a tuning that cannot be loaded. NULL passes. */
static bool check_tuning(const Member *member, const char *name, lope_error *error) {
    if (!name) return true;
    lope_tuning *tuning = lope_script_load_tuning(member->world->script, name, error);
    lope_tuning_destroy(tuning);
    return tuning != NULL;
}

/* Gives a property's new value to a mover that has been added. */
static bool apply(Mover *mover, size_t property, Var value, lope_error *error) {
    Member *member = &mover->tuned.member;
    if (property == PRESET) return check_tuning(member, gd_to_text(value), error);
    if (property == TUNING_FILE) return check_tuning(member, lg_file_path(value), error);
    if (property == PARAMS)
        return run(member, REPLACE_PARAMS, member->object.values[PARAMS], value, NULL, error);
    if (property == VELOCITY && !gd_is_nil(mover->paused_mode))
        return mover->paused_velocity = gd_to_vector(value), true;
    if (property == VELOCITY)
        return lope_mover_set_velocity(member->world->core, handle_of(member), gd_to_vector(value),
                                       error);
    if (property != MODE) return true;
    if (gd_is_nil(mover->paused_mode)) return set_mode(member, value, error);
    gd_keep(&mover->paused_mode, value);
    return true;
}

static void retune(Mover *mover) {
    Member *member = &mover->tuned.member;
    if (member->id) {
        lope_vec velocity = lope_mover_velocity(member->world->core, handle_of(member));
        gd_keep(&member->object.values[VELOCITY], gd_vector(velocity));
    }
    lg_retune(&mover->tuned);
}

static void set(void *self, size_t property, Var value) {
    Member *member = self;
    Var *slot = &member->object.values[property];
    lope_error error;
    if (property >= OWN_PROPERTIES) {
        lg_set_setting(self, property, value);
    } else if (member->id && !apply(self, property, value, &error)) {
        lg_report(&member->object, error.message);
    } else if (!member->id || (property != VELOCITY && property != MODE)) {
        bool retuned = property <= TUNING_FILE && !gd_equal(*slot, value);
        gd_keep(slot, value);
        if (retuned || (property == PARAMS && !member->id)) retune(self);
        if (property == COLLISION_LAYER && member->id) give_layers(member);
    }
}

static bool shows(void *self, size_t property) {
    return property != PRESET || !gd_to_bool(((GdObject *)self)->values[TUNING_FILE]);
}

static void warn(void *self, Var warnings) {
    lg_member_warn(self, warnings);
    lg_warn_of_scale(self, warnings);
    lg_warn_of_tuning(self, all_overrides(self), warnings);
}

static void create(void *self) {
    lg_member_create(self, &lg_mover_kind);
    ((Tuned *)self)->settings = &lg_mover_settings;
    Var node = ((GdObject *)self)->node;
    if (!gd_in_editor())
        gd_call(node, "connect", gd_name("child_entered_tree"),
                gd_listener(node, hide_from_cast, self));
}

static void destroy(void *self) {
    gd_keep(&((Mover *)self)->paused_mode, GD_NIL);
    lg_tuned_destroy(self);
}

static Var get_rid(const GdCall *call) {
    const Member *member = call->self;
    return lg_ready_for(call) ? lg_scene_mover_rid(member->world->scene, member) : GD_NIL;
}

static const GdMethod methods[] = {
    {"get_rid() -> RID", get_rid,
     "The kinematic body by which areas and rays find the mover, to leave it out of a query."},
    {"get_collision_layer_value(layer_number: int) -> bool",
     lg_get_layer,
     "Whether a layer, from 1 to 32, is in [member collision_layer].",
     {.text = "collision_layer"}},
    {"set_collision_layer_value(layer_number: int, value: bool)",
     lg_set_layer,
     "Puts a layer in [member collision_layer], or takes it out.",
     {.text = "collision_layer"}},
    {0}};

static const GdProperty properties[] = {
    [PRESET] = {"preset: String = \"biped\"",
                "The body that the settings start from, unless there is a [member tuning_file].",
                GD_HINT_ENUM, "biped,quadruped,cart,horse,dog"},
    [TUNING_FILE] = {"tuning_file: String = \"\"",
                     "A Lua file with its settings and behaviours, which is reloaded when it is "
                     "saved. Another file or preset in a running game makes a new mover, with the "
                     "same place, velocity and overrides, and no order.",
                     GD_HINT_FILE, "*.lua"},
    [PARAMS] = {"params: Dictionary = {}",
                "Overrides of its behaviours' params, such as [code]{\"wander\": {\"radius\": "
                "5}}[/code]. In a running game, assign the whole Dictionary or call [method "
                "set_param]."},
    [VELOCITY] = {"velocity: Vector3",
                  "With what a platform or a flow adds. Setting one that leads away from the "
                  "ground takes the mover into the air.",
                  .without = GD_STORED | GD_SHOWN},
    [MODE] = {"mode: String",
              "[code]walk[/code], [code]fall[/code], [code]swim[/code], [code]fly[/code], "
              "[code]nav_walk[/code], [code]external[/code], [code]none[/code], or a mode of one "
              "of its behaviours. The first three change into each other by themselves.",
              .without = GD_STORED | GD_SHOWN},
    [COLLISION_LAYER] = {"collision_layer: int = 1",
                         "The physics layers in which areas, rays and bodies find the mover. Which "
                         "movers pass through each other is up to [member groups] and [member "
                         "ignore_groups].",
                         GD_HINT_LAYERS, .group = "Collision"},
    {0}};

Settings lg_mover_settings = {&lg_mover_class, properties,   lope_setting_at, "mover",
                              tuning_of,       read_setting, write_setting};

GdClass lg_mover_class = {
    .name = "LopeMover",
    .parent = "Node3D",
    .brief = "A character that turns, walks and collides within its body's limits.",
    .help = "Its origin is at the feet, and it faces -Z. It needs a [LopeWorld] in the scene, and "
            "no collision shape: its body comes from [member radius], [member height] and [member "
            "length].\n"
            "Give it input in each [method Node._physics_process], such as [method move], or one "
            "order, such as [method go_to]. Moving the node teleports the mover. Angles are in "
            "degrees. A method that fails prints an error and returns false.\n"
            "Each setting shows the value of the preset or the tuning file, until it is set here. "
            "That overrides it for this mover, also across reloads.",
    .size = sizeof(Mover),
    .methods =
        (const GdMethod *const[]){methods, lg_member_methods, lg_tuned_methods, lg_mover_facts,
                                  lg_mover_inputs, lg_mover_orders, lg_mover_scripts, NULL},
    .signals = lg_mover_signals,
    .create = create,
    .destroy = destroy,
    .notify = lg_member_notify,
    .get = get,
    .set = set,
    .shows = shows,
    .reverts_to = lg_setting_reverts_to,
    .warn = warn};
