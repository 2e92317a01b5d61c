/* LopeVolume. A volume cannot be changed, so the node gets a new one. */
#include "hosts/godot/nodes/world.h"

enum { SIZE, WATER, FLOW, MATERIAL };

static lope_volume handle_of(const Member *member) {
    return (lope_volume){member->id};
}

static bool add(Member *member, lope_error *error) {
    const Var *values = member->object.values;
    lope_volume_def def = lope_volume_defaults();
    def.center = lg_origin(member->placed);
    def.frame = lg_frame(member->placed);
    def.extent = gd_to_vector(values[SIZE]);
    def.water = gd_to_bool(values[WATER]);
    def.flow = gd_to_vector(values[FLOW]);
    def.name = lg_name_of(member);
    def.material = gd_to_text_or_null(values[MATERIAL]);
    lope_volume volume = lope_world_add_volume(member->world->core, &def, error);
    if (volume.id) lg_bind(member, volume.id);
    return volume.id != 0;
}

static void remove_volume(Member *member) {
    lope_volume_remove(member->world->core, handle_of(member), NULL);
}

static bool valid(const Member *member) {
    return lope_volume_get(member->world->core, handle_of(member)) != NULL;
}

static void moved(Member *member, GdTransform before) {
    (void)before;
    lg_renew(member);
}

static void pull(Member *member) {
    const lope_volume_def *def = lope_volume_get(member->world->core, handle_of(member));
    Var *values = member->object.values;
    gd_keep(&values[SIZE], gd_vector(def->extent));
    gd_keep(&values[WATER], gd_bool(def->water));
    gd_keep(&values[FLOW], gd_vector(def->flow));
    gd_keep(&values[MATERIAL], gd_string(def->material));
    lg_agree_on_place(member, def->center, def->frame);
}

const Kind lg_volume_kind = {VOLUMES, add, remove_volume, valid, moved, NULL, pull, NULL};

static void create(void *self) {
    lg_member_create(self, &lg_volume_kind);
}

static void set(void *self, size_t property, Var value) {
    lg_set_property(self, property, value, NULL);
}

static void warn(void *self, Var warnings) {
    lope_vec size = gd_to_vector(((GdObject *)self)->values[SIZE]);
    lg_member_warn(self, warnings);
    lg_warn_of_scale(self, warnings);
    if (!(size.x > 0 && size.y > 0 && size.z > 0))
        gd_append(warnings, gd_string("Each side of the size must be above 0."));
}

static const GdProperty properties[] = {
    [SIZE] = {"size: Vector3 = Vector3(2, 2, 2)", "The full size of the box.", 0, "suffix:m"},
    [WATER] = {"water: bool = false", "Movers float and swim in it."},
    [FLOW] = {"flow: Vector3 = Vector3(0, 0, 0)",
              "The velocity of the water or the air, along the world's axes.", 0, "suffix:m/s"},
    [MATERIAL] = {"material: String = \"\"",
                  "Of whatever is underfoot in it, such as [code]mud[/code]. See [member "
                  "LopeMover.costs]."},
    {0}};

static const GdSignal signals[] = {
    {"mover_entered(mover: LopeMover)", "A mover has come in, however fast it passes."},
    {"mover_exited(mover: LopeMover)", "A mover has gone out."},
    {0}};

const GdClass lg_volume_class = {
    .name = "LopeVolume",
    .parent = "Node3D",
    .brief = "A box of water, wind or mud, or a trigger for movers.",
    .help = "A mover is in it while the line from its feet to the top of its head touches it.",
    .size = sizeof(Member),
    .methods = (const GdMethod *const[]){lg_member_methods, NULL},
    .properties = properties,
    .signals = signals,
    .create = create,
    .destroy = lg_member_destroy,
    .notify = lg_member_notify,
    .set = set,
    .warn = warn};
