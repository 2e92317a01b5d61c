/* LopeGravityField. */
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/world.h"

enum { KIND, STRENGTH, PRIORITY, REACH, FADE, RADIUS, LENGTH, SIZE, MESH };

typedef struct Field {
    Member member;
    lope_gravity_def known; /* as it was when the node and the field last agreed */
} Field;

static lope_field handle_of(const Member *member) {
    return (lope_field){member->id};
}

static lope_gravity_kind kind_of(const Member *member) {
    return (lope_gravity_kind)gd_to_int(member->object.values[KIND]);
}

static lope_gravity_def def_of(const Member *member, lope_solid solid) {
    const Var *values = member->object.values;
    lope_gravity_def def = lope_gravity_defaults();
    def.kind = kind_of(member);
    def.strength = gd_to_float(values[STRENGTH]);
    def.priority = gd_to_float(values[PRIORITY]);
    if (gd_to_bool(values[REACH])) def.range = gd_to_float(values[REACH]);
    def.fade = gd_to_bool(values[REACH]) ? gd_to_float(values[FADE]) : 0;
    def.radius = gd_to_float(values[RADIUS]);
    def.center = lg_origin(member->placed);
    def.frame = lg_frame(member->placed);
    lope_vec half = lope_vec_scale(def.frame.up, gd_to_float(values[LENGTH]) / 2);
    def.from = lope_vec_sub(def.center, half);
    def.to = lope_vec_add(def.center, half);
    def.extent = gd_to_vector(values[SIZE]);
    def.direction = lope_vec_scale(def.frame.up, -1);
    def.solid = solid;
    return def;
}

static void note_agreement(Member *member) {
    ((Field *)member)->known = *lope_field_get(member->world->core, handle_of(member));
}

static lope_solid add_mesh(const Member *member, lope_error *error) {
    Var mesh = member->object.values[MESH];
    if (gd_is_nil(mesh)) return lg_refuse(error, "the field has no mesh"), (lope_solid){0};
    Var corners = gd_call(mesh, "get_faces");
    lope_mesh_def def = lope_mesh_defaults();
    def.vertex_count = gd_size(corners);
    def.triangle_count = def.vertex_count / 3;
    lope_point *vertices = gd_scratch(def.vertex_count, sizeof *vertices);
    uint32_t *indices = gd_scratch(def.vertex_count, sizeof *indices);
    for (uint32_t i = 0; i < def.vertex_count; i++) {
        vertices[i] = gd_to_vector(gd_at(corners, i));
        indices[i] = i;
    }
    def.vertices = vertices;
    def.indices = indices;
    def.position = lg_origin(member->placed);
    def.frame = lg_frame(member->placed);
    return lope_world_add_mesh(member->world->core, &def, error);
}

static bool add(Member *member, lope_error *error) {
    lope_world *core = member->world->core;
    lope_solid solid = {0};
    if (kind_of(member) == LOPE_GRAVITY_SOLID && !(solid = add_mesh(member, error)).id)
        return false;
    lope_gravity_def def = def_of(member, solid);
    lope_field field = lope_world_add_gravity(core, &def, error);
    if (!field.id) return lope_solid_remove(core, solid, NULL), false;
    lope_field_set_name(core, field, lg_name_of(member), NULL);
    lg_bind(member, field.id);
    note_agreement(member);
    return true;
}

static void remove_field(Member *member) {
    lope_field_remove(member->world->core, handle_of(member), NULL);
    lope_solid_remove(member->world->core, ((Field *)member)->known.solid, NULL);
}

static bool valid(const Member *member) {
    return lope_field_get(member->world->core, handle_of(member)) != NULL;
}

static bool push(Member *member, lope_error *error) {
    lope_gravity_def def = def_of(member, ((Field *)member)->known.solid);
    if (!lope_field_set(member->world->core, handle_of(member), &def, error)) return false;
    note_agreement(member);
    return true;
}

static void moved(Member *member, GdTransform before) {
    (void)before;
    lope_solid solid = ((Field *)member)->known.solid;
    lope_frame frame = lg_frame(member->placed);
    lope_error error;
    bool followed = solid.id ? lope_solid_move_to(member->world->core, solid,
                                                  lg_origin(member->placed), &frame, &error)
                             : push(member, &error);
    if (!followed) lg_report(&member->object, error.message);
}

static bool differ(lope_vec a, lope_vec b) {
    return lope_vec_distance(a, b) > 0;
}

/* Only the parts of a definition that its kind uses say how the node is turned. */
static lope_frame frame_of(const Member *member, const lope_gravity_def *def) {
    if (def->kind == LOPE_GRAVITY_SOLID) return lope_solid_frame(member->world->core, def->solid);
    if (def->kind == LOPE_GRAVITY_BOX) return def->frame;
    lope_frame frame = def->kind == LOPE_GRAVITY_UNIFORM ? def->frame : lg_frame(member->placed);
    if (def->kind == LOPE_GRAVITY_LINE)
        lope_frame_set_up(&frame, lope_vec_sub(def->to, def->from), NULL);
    if (def->kind == LOPE_GRAVITY_UNIFORM)
        lope_frame_set_up(&frame, lope_vec_scale(def->direction, -1), NULL);
    return frame;
}

static void pull(Member *member) {
    const lope_gravity_def *def = lope_field_get(member->world->core, handle_of(member));
    Var *values = member->object.values;
    gd_keep(&values[KIND], gd_int(def->kind));
    gd_keep(&values[STRENGTH], gd_float(def->strength));
    gd_keep(&values[PRIORITY], gd_float(def->priority));
    gd_keep(&values[REACH], gd_float(def->range > 0 ? def->range : 0));
    if (def->range > 0) gd_keep(&values[FADE], gd_float(def->fade));
    if (def->kind <= LOPE_GRAVITY_LINE) gd_keep(&values[RADIUS], gd_float(def->radius));
    const lope_gravity_def *known = &((Field *)member)->known;
    if (differ(def->extent, known->extent)) gd_keep(&values[SIZE], gd_vector(def->extent));
    if (def->kind == LOPE_GRAVITY_LINE &&
        (differ(def->from, known->from) || differ(def->to, known->to)))
        gd_keep(&values[LENGTH], gd_float(lope_vec_distance(def->from, def->to)));
    lg_agree_on_place(member, def->center, frame_of(member, def));
    note_agreement(member);
}

const Kind lg_field_kind = {FIELDS, add, remove_field, valid, moved, NULL, pull, NULL};

static void set(void *self, size_t property, Var value) {
    Member *member = self;
    bool has_mesh = kind_of(member) == LOPE_GRAVITY_SOLID;
    bool remakes = property == MESH ||
                   (property == KIND && has_mesh != (gd_to_int(value) == LOPE_GRAVITY_SOLID));
    lg_set_property(member, property, value, remakes ? NULL : push);
    if (property == KIND || property == REACH)
        gd_call(member->object.node, "notify_property_list_changed");
}

static bool shows(void *self, size_t property) {
    lope_gravity_kind shape = kind_of(self);
    switch (property) {
    case FADE: return gd_to_bool(((GdObject *)self)->values[REACH]);
    case RADIUS: return shape == LOPE_GRAVITY_SPHERE || shape == LOPE_GRAVITY_LINE;
    case LENGTH: return shape == LOPE_GRAVITY_LINE;
    case SIZE: return shape == LOPE_GRAVITY_BOX || shape == LOPE_GRAVITY_UNIFORM;
    case MESH: return shape == LOPE_GRAVITY_SOLID;
    default: return true;
    }
}

static void warn(void *self, Var warnings) {
    const Var *values = ((GdObject *)self)->values;
    lg_member_warn(self, warnings);
    lg_warn_of_scale(self, warnings);
    if (kind_of(self) == LOPE_GRAVITY_SOLID && gd_is_nil(values[MESH]))
        gd_append(warnings, gd_string("A field of this kind needs a mesh."));
    if (gd_to_bool(values[REACH]) && gd_to_float(values[FADE]) > gd_to_float(values[REACH]))
        gd_append(warnings,
                  gd_string("The fade is the last part of the reach, and cannot be more."));
}

static void create(void *self) {
    lg_member_create(self, &lg_field_kind);
}

#define METRES GD_HINT_RANGE, "0,100,0.001,or_greater,suffix:m"

static const GdProperty properties[] = {
    [KIND] = {"kind: int = 0",
              "A sphere pulls toward the node. A line pulls toward the nearest point of its Y "
              "axis, and a box toward the nearest point of the box. A uniform field pulls along "
              "-Y within its box. A mesh pulls toward its surface.",
              GD_HINT_ENUM, "Sphere,Line,Box,Uniform,Mesh"},
    [STRENGTH] = {"strength: float = 9.81", "Negative pushes out, and 0 is weightless.",
                  GD_HINT_RANGE, "-30,30,0.01,or_less,or_greater,suffix:m/s²"},
    [PRIORITY] = {"priority: float = 0",
                  "Where several fields reach, the highest wins, and among equals the nearest."},
    [REACH] = {"reach: float = 0",
               "How far it pulls from its centre, line, box or mesh. At 0 there is no limit, but a "
               "uniform field keeps within its box.",
               METRES},
    [FADE] = {"fade: float = 0", "The last part of [member reach], where it blends into the next.",
              METRES},
    [RADIUS] = {"radius: float = 0",
                "Of the ground round a sphere or a line. Which field is nearest is measured from "
                "there.",
                METRES},
    [LENGTH] = {"length: float = 10", "Of a line.", METRES},
    [SIZE] = {"size: Vector3 = Vector3(10, 10, 10)",
              "Of the box. A uniform field of size zero is everywhere.", 0, "suffix:m"},
    [MESH] = {"mesh: Mesh", "A planet of any shape. It is solid to movers too.", GD_HINT_RESOURCE,
              "Mesh"},
    {0}};

const GdClass lg_field_class = {
    .name = "LopeGravityField",
    .parent = "Node3D",
    .brief = "Gravity for movers: a planet, a ring, or a room whose floor is a wall.",
    .help = "Movers and cameras in the field take their up from it. It does not act on Godot's "
            "rigid bodies. It may be moved and changed while the game runs.",
    .size = sizeof(Field),
    .methods = (const GdMethod *const[]){lg_member_methods, NULL},
    .properties = properties,
    .constants = "Kind KIND_SPHERE KIND_LINE KIND_BOX KIND_UNIFORM KIND_MESH",
    .create = create,
    .destroy = lg_member_destroy,
    .notify = lg_member_notify,
    .set = set,
    .shows = shows,
    .warn = warn};
