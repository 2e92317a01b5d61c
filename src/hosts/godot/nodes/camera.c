/* LopeCamera: a Camera3D that Lope's follow camera moves. */
#include "hosts/godot/nodes/files.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/tuned.h"

enum { TARGET, TUNING_FILE, OWN_PROPERTIES };

#define INTERPOLATION_OFF 2

typedef struct Camera {
    Tuned tuned;
    lope_mover aimed; /* the target that Lope was last known to have */
} Camera;

static lope_camera handle_of(const Member *member) {
    return (lope_camera){member->id};
}

/* ---- Settings ---- */

static const char *tuning_of(const Tuned *tuned) {
    return lg_file_path(tuned->member.object.values[TUNING_FILE]);
}

static Var read_setting(Tuned *tuned, const lope_setting *setting) {
    double value = 0;
    lope_camera_get(tuned->member.world->core, handle_of(&tuned->member), setting->name, &value,
                    NULL);
    return gd_float(value);
}

static bool write_setting(Tuned *tuned, const lope_setting *setting, Var value, lope_error *error) {
    lope_script *script = tuned->member.world->script;
    lope_camera camera = handle_of(&tuned->member);
    if (gd_is_nil(value)) return lope_script_unset_camera(script, camera, setting->name, error);
    return lope_script_set_camera(script, camera, setting->name, gd_to_float(value), error);
}

static lope_camera_settings overrides_of(const Tuned *tuned) {
    Var overrides = lg_overrides(tuned), names = gd_call(overrides, "keys");
    size_t count = gd_size(names);
    const char **keys = gd_scratch(count, sizeof *keys);
    double *values = gd_scratch(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        keys[i] = gd_to_text(gd_at(names, i));
        values[i] = gd_to_float(gd_get(overrides, keys[i]));
    }
    return (lope_camera_settings){keys, values, count};
}

/* ---- The camera ---- */

static lope_mover target_of(const Member *member) {
    const Member *target = gd_instance(member->object.values[TARGET], &lg_mover_class);
    return (lope_mover){target && target->world == member->world ? target->id : 0};
}

static void draw(Member *member) {
    if (!member->in_tree || !gd_to_bool(gd_call(member->object.node, "can_process"))) return;
    double view[16];
    lope_camera_view_matrix(member->world->core, handle_of(member), view);
    lope_frame frame = {
        {view[0], view[4], view[8]}, {view[1], view[5], view[9]}, {-view[2], -view[6], -view[10]}};
    lg_place_node(member, lope_camera_position(member->world->core, handle_of(member)), frame);
}

static bool add(Member *member, lope_error *error) {
    Camera *camera = (Camera *)member;
    lope_camera_def def = lope_camera_defaults();
    def.target = camera->aimed = target_of(member);
    def.position = lg_origin(member->placed);
    def.settings = overrides_of(&camera->tuned);
    lope_camera added =
        lope_script_add_camera(member->world->script, tuning_of(&camera->tuned), &def, error);
    if (!added.id) return false;
    lg_bind(member, added.id);
    /* Else a parent's interpolation would be added to its own. */
    gd_call(member->object.node, "set_as_top_level", gd_bool(true));
    draw(member);
    return true;
}

static void remove_camera(Member *member) {
    lope_camera_remove(member->world->core, handle_of(member), NULL);
}

static bool valid(const Member *member) {
    return lope_camera_valid(member->world->core, handle_of(member));
}

static void aim(Member *member, double dt) {
    (void)dt;
    Camera *camera = (Camera *)member;
    lope_mover target = target_of(member);
    if (target.id == camera->aimed.id) return;
    camera->aimed = target;
    lope_camera_set_target(member->world->core, handle_of(member), target, NULL);
}

/* A script or a restore may have given it another target. */
static void pull(Member *member) {
    Camera *camera = (Camera *)member;
    lope_mover target = lope_camera_target(member->world->core, handle_of(member));
    if (target.id == camera->aimed.id && target.id == target_of(member).id) return;
    Var node = lg_node_of(member->world, MOVERS, target.id);
    if (target.id || target_of(member).id) gd_keep(&member->object.values[TARGET], node);
    camera->aimed = target_of(member);
}

const Kind lg_camera_kind = {CAMERAS, add, remove_camera, valid, NULL, aim, pull, draw};

/* ---- The node ---- */

static Var get(void *self, size_t property) {
    if (property >= OWN_PROPERTIES) return lg_get_setting(self, property);
    Var value = ((GdObject *)self)->values[property];
    return gd_is_nil(value) ? GD_NIL : value;
}

static void set(void *self, size_t property, Var value) {
    Member *member = self;
    if (property >= OWN_PROPERTIES) {
        lg_set_setting(self, property, value);
    } else if (property == TARGET && !gd_is_nil(value) && !gd_instance(value, &lg_mover_class)) {
        lg_report(self, "the target must be a LopeMover");
    } else if (!gd_equal(member->object.values[property], value)) {
        gd_keep(&member->object.values[property], value);
        if (property == TUNING_FILE) lg_retune(self);
        gd_call(member->object.node, "update_configuration_warnings");
    }
}

static void warn(void *self, Var warnings) {
    lg_member_warn(self, warnings);
    lg_warn_of_tuning(self, lg_overrides(self), warnings);
    if (gd_is_nil(((GdObject *)self)->values[TARGET]))
        gd_append(warnings, gd_string("The camera has no target. Choose a LopeMover, or call "
                                      "follow() in each physics tick."));
}

static void create(void *self) {
    lg_member_create(self, &lg_camera_kind);
    /* It is placed in each frame, so that `orbit` shows at once. */
    gd_call(((GdObject *)self)->node, "set_physics_interpolation_mode", gd_int(INTERPOLATION_OFF));
    ((Tuned *)self)->settings = &lg_camera_settings;
}

/* ---- Methods ---- */

static lope_world *core_for(const GdCall *call) {
    Member *member = call->self;
    if (!lg_ready_for(call)) return NULL;
    aim(member, 0);
    return member->world->core;
}

/* The result of a method that may have moved the view. */
static Var redrawn(const GdCall *call, bool succeeded, const lope_error *error) {
    draw(call->self);
    return lg_outcome(call, succeeded, error);
}

static Var orbit(const GdCall *call) {
    lope_world *core = core_for(call);
    lope_error error;
    if (!core) return GD_NIL;
    double yaw = gd_to_float(call->arguments[0]), pitch = gd_to_float(call->arguments[1]);
    return redrawn(call, lope_camera_orbit(core, handle_of(call->self), yaw, pitch, &error),
                   &error);
}

static Var cut(const GdCall *call) {
    lope_world *core = core_for(call);
    lope_error error;
    return core ? redrawn(call, lope_camera_cut(core, handle_of(call->self), &error), &error)
                : GD_NIL;
}

static Var follow(const GdCall *call) {
    Member *member = call->self;
    gd_keep(&member->object.values[TARGET], GD_NIL);
    lope_world *core = core_for(call);
    lope_error error;
    if (!core) return GD_NIL;
    lope_vec up = gd_to_vector(call->arguments[1]);
    bool followed = lope_camera_follow(core, handle_of(member), gd_to_vector(call->arguments[0]),
                                       lope_vec_length(up) > 0 ? &up : NULL, &error);
    return lg_outcome(call, followed, &error);
}

static Var input(const GdCall *call) {
    lope_world *core = core_for(call);
    if (!core) return GD_NIL;
    return gd_vector(lope_camera_input(core, handle_of(call->self), gd_to_float(call->arguments[0]),
                                       gd_to_float(call->arguments[1])));
}

static Var get_frame(const GdCall *call) {
    lope_world *core = core_for(call);
    return core ? gd_basis(lope_camera_frame(core, handle_of(call->self))) : GD_NIL;
}

static Var get_pitch(const GdCall *call) {
    lope_world *core = core_for(call);
    return core ? gd_float(lope_camera_pitch(core, handle_of(call->self))) : GD_NIL;
}

static const GdMethod methods[] = {
    {"input(right: float, forward: float) -> Vector3", input,
     "Turns a stick into a direction for [method LopeMover.move], as seen from the camera."},
    {"orbit(left: float, up: float = 0.0) -> bool", orbit,
     "Turns the view by so many degrees, at once, within the limits of its pitch."},
    {"cut() -> bool", cut, "Snaps the camera to where it would settle."},
    {"follow(feet: Vector3, up: Vector3 = Vector3(0, 0, 0)) -> bool", follow,
     "For a character that is no mover: drops the target, and follows these feet in this tick. A "
     "zero [param up] is against the gravity there."},
    {"get_frame() -> Basis", get_frame, "The target's up, with the camera's own yaw."},
    {"get_pitch() -> float", get_pitch, "Degrees above the floor of [method get_frame]."},
    {0}};

static const GdProperty properties[] = {
    [TARGET] = {"target: LopeMover", "The mover to follow. The camera swings over to a new one.",
                GD_HINT_NODE, "LopeMover"},
    [TUNING_FILE] = {"tuning_file: String = \"\"",
                     "A Lua file with its settings, which is reloaded when it is saved.",
                     GD_HINT_FILE, "*.lua"},
    {0}};

Settings lg_camera_settings = {&lg_camera_class, properties,   lope_camera_setting_at, "camera",
                               tuning_of,        read_setting, write_setting};

GdClass lg_camera_class = {
    .name = "LopeCamera",
    .parent = "Camera3D",
    .brief = "A follow camera for any gravity.",
    .help = "It starts behind its [member target], keeps out of solids, and takes the target's up "
            "without ever spinning. Only [method orbit] turns it. Lope sets its global transform, "
            "so it may be anywhere in the scene.",
    .size = sizeof(Camera),
    .methods = (const GdMethod *const[]){methods, lg_member_methods, lg_tuned_methods, NULL},
    .create = create,
    .destroy = lg_tuned_destroy,
    .notify = lg_member_notify,
    .get = get,
    .set = set,
    .reverts_to = lg_setting_reverts_to,
    .warn = warn};
