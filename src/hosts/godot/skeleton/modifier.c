#include "hosts/godot/skeleton/modifier.h"

#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/world.h"
#include "hosts/godot/skeleton/rig.h"

enum { MODEL_SCALE, FEET, HIPS, HEAD, TAIL, FORWARD, UP };

typedef struct Modifier {
    GdObject object;
    Rig rig;
    uint64_t skeleton;    /* that the rig was made from, or could not be; 0 for none */
    int64_t version;      /* of that skeleton */
    uint64_t mover;       /* the node above it; 0 for none */
    lope_model *replaced; /* the tuning's model, which the mover gets back; may be NULL */
    bool complained;
} Modifier;

static Var mover_above(Var node) {
    while (!gd_is_nil(node) && !gd_instance(node, &lg_mover_class))
        node = gd_call(node, "get_parent");
    return node;
}

/* From the local transforms, which are as exact far from the origin as near it. */
static Affine place_in(Var mover, Var node) {
    Affine place = AFFINE_IDENTITY;
    for (; gd_to_id(node) != gd_to_id(mover) && gd_is_class(node, "Node3D");
         node = gd_call(node, "get_parent")) {
        Affine local = affine_of(gd_call(node, "get_transform"));
        place = affine_product(&local, &place);
    }
    return place;
}

static bool read_names(Var names, const char *property, const char **into, lope_error *error) {
    size_t count = gd_size(names);
    if (count > LOPE_MAX_LEGS)
        return lg_refuse(error, gd_format("%s may name at most %d bones", property, LOPE_MAX_LEGS));
    for (size_t i = 0; i < count; i++) into[i] = gd_to_text_or_null(gd_at(names, i));
    return true;
}

static bool make_rig(const Modifier *modifier, Rig *rig, lope_error *error) {
    const Var *values = modifier->object.values;
    Var skeleton = gd_call(modifier->object.node, "get_skeleton"), top = mover_above(skeleton);
    lope_rig_keys keys = {.head = gd_to_text_or_null(values[HEAD]),
                          .tail = gd_to_text_or_null(values[TAIL]),
                          .scale = gd_to_float(values[MODEL_SCALE]),
                          .forward = gd_to_vector(values[FORWARD]),
                          .up = gd_to_vector(values[UP])};
    if (gd_is_nil(top)) top = gd_call(skeleton, "get_owner");
    if (gd_is_nil(top)) top = skeleton;
    Affine place = place_in(top, skeleton);
    return read_names(values[FEET], "feet", keys.feet, error) &&
           read_names(values[HIPS], "hips", keys.hips, error) &&
           rig_create(rig, skeleton, top, &place, &keys, error);
}

/* The mover's node, if it has its mover; else NULL. */
static Member *member_of(const Modifier *modifier) {
    Member *member = gd_instance(gd_object_by_id(modifier->mover), &lg_mover_class);
    return member && member->world && member->id ? member : NULL;
}

static void forget_rig(Modifier *modifier) {
    const Member *member = member_of(modifier);
    if (member &&
        lope_mover_model(member->world->core, (lope_mover){member->id}) == modifier->rig.model)
        lope_mover_set_model(member->world->core, (lope_mover){member->id}, modifier->replaced,
                             NULL);
    lope_model_release(modifier->replaced);
    modifier->replaced = NULL;
    rig_free(&modifier->rig);
    modifier->skeleton = 0;
    modifier->complained = false;
}

static void complain(Modifier *modifier, const lope_error *error) {
    if (!modifier->complained) lg_report(&modifier->object, error->message);
    modifier->complained = true;
}

/* Returns the mover's node, once its mover has the skeleton's model. */
static Member *attach(Modifier *modifier, Var skeleton) {
    Member *member = gd_instance(gd_object_by_id(modifier->mover), &lg_mover_class);
    if (gd_is_nil(skeleton) || !member || !lg_ready(member)) return NULL;
    int64_t version = gd_to_int(gd_call(skeleton, "get_version"));
    lope_error error;
    if (modifier->skeleton != gd_to_id(skeleton) || modifier->version != version) {
        forget_rig(modifier);
        modifier->skeleton = gd_to_id(skeleton), modifier->version = version;
        if (!make_rig(modifier, &modifier->rig, &error)) complain(modifier, &error);
    }
    lope_world *world = member->world->core;
    lope_mover mover = {member->id};
    lope_model *model = modifier->rig.model;
    if (!model) return NULL;
    if (lope_mover_model(world, mover) == model) return member;
    lope_model_release(modifier->replaced);
    modifier->replaced = lope_model_retain(lope_mover_model(world, mover));
    if (lope_mover_set_model(world, mover, model, &error)) return member;
    complain(modifier, &error);
    return NULL;
}

static void process(void *self, const void *const *arguments, void *result) {
    (void)arguments, (void)result;
    Modifier *modifier = self;
    Var skeleton = gd_call(modifier->object.node, "get_skeleton");
    const Member *member = attach(modifier, skeleton);
    if (!member) return;
    Affine place = place_in(member->object.node, skeleton);
    lope_error error;
    if (affine_is_sane(&place) && !rig_pose(&modifier->rig, skeleton, &place, member->world->core,
                                            (lope_mover){member->id}, &error))
        complain(modifier, &error);
}

static void notify(void *self, int what) {
    Modifier *modifier = self;
    Var node = modifier->object.node;
    if (what == GD_ENTER_TREE && !gd_in_editor()) {
        modifier->mover = gd_to_id(mover_above(node));
        /* The legs must have their shape before a tick, however the drawn frames fall. */
        gd_call(node, "set_physics_process_internal", gd_bool(modifier->mover != 0));
    } else if (what == GD_INTERNAL_PHYSICS_PROCESS) {
        attach(modifier, gd_call(node, "get_skeleton"));
    } else if (what == GD_EXIT_TREE) {
        forget_rig(modifier);
        modifier->mover = 0;
    }
}

static void set(void *self, size_t property, Var value) {
    Modifier *modifier = self;
    gd_keep(&modifier->object.values[property], value);
    forget_rig(modifier);
    gd_call(modifier->object.node, "update_configuration_warnings");
}

static void warn(void *self, Var warnings) {
    const Modifier *modifier = self;
    if (gd_is_nil(gd_call(modifier->object.node, "get_skeleton"))) return;
    Rig rig = {0};
    lope_error error;
    if (!make_rig(modifier, &rig, &error)) gd_append(warnings, gd_string(error.message));
    rig_free(&rig);
}

static Var names_in(const lope_model *model, lope_chain_kind kind, size_t leg) {
    Var names = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    lope_chain chain = lope_model_chain(model, kind, leg);
    for (size_t i = 0; i < chain.count; i++)
        gd_append(names, gd_string(lope_model_contents(model)->joints[chain.joints[i]].name));
    return names;
}

static Var get_parts(const GdCall *call) {
    Modifier *modifier = call->self;
    Var parts = gd_empty(GD_TYPE(DICTIONARY)), legs = gd_empty(GD_TYPE(ARRAY));
    const Member *member = attach(modifier, gd_call(modifier->object.node, "get_skeleton"));
    if (!member) return parts;
    const lope_model *model = modifier->rig.model;
    for (size_t i = 0; i < lope_model_leg_count(model); i++)
        gd_append(legs, names_in(model, LOPE_CHAIN_LEG, i));
    gd_set(parts, "legs", legs);
    gd_set(parts, "spine", names_in(model, LOPE_CHAIN_SPINE, 0));
    gd_set(parts, "neck", names_in(model, LOPE_CHAIN_NECK, 0));
    gd_set(parts, "tail", names_in(model, LOPE_CHAIN_TAIL, 0));
    gd_set(parts, "scale",
           gd_float(lope_mover_model_scale(member->world->core, (lope_mover){member->id})));
    return parts;
}

static const GdMethod methods[] = {
    {"get_parts() -> Dictionary", get_parts,
     "What was found: the names of the bones in [code]spine[/code], [code]neck[/code], "
     "[code]tail[/code] and each of [code]legs[/code], and the [code]scale[/code] that the model "
     "is drawn at. Empty without a mover, or if the skeleton was refused."},
    {0}};

static const GdProperty properties[] = {
    [MODEL_SCALE] = {"model_scale: float = 0.0",
                     "Scales the model. 0 fits it to the mover's body, and 1 keeps the size that "
                     "it has in the scene.",
                     GD_HINT_RANGE, "0,10,0.001,or_greater"},
    [FEET] = {"feet: PackedStringArray",
              "The last bone of each leg, from the front, left before right. Like the other hints, "
              "it is needed only where the skeleton's shape does not show the part.",
              .group = "Hints"},
    [HIPS] = {"hips: PackedStringArray", "The first bone of each leg."},
    [HEAD] = {"head: String = \"\"", "The head's bone."},
    [TAIL] = {"tail: String = \"\"", "The tail's last bone."},
    [FORWARD] = {"forward: Vector3", "The way that the model faces at rest, in the mover's space."},
    [UP] = {"up: Vector3", "The model's up at rest, in the mover's space."},
    {0}};

const GdClass lg_modifier_class = {
    .name = "LopeSkeletonModifier",
    .parent = "SkeletonModifier3D",
    .brief = "Puts a skeleton's feet on the ground, and bends it with its mover.",
    .help = "Add it to a [Skeleton3D] that is below a [LopeMover]. It finds the legs, spine, neck "
            "and tail from the skeleton's shape, turns and scales the model to fit the body, and "
            "poses it on the mover's footfalls. A playing animation shows in all but the legs, "
            "and its root motion is left out.",
    .size = sizeof(Modifier),
    .methods = (const GdMethod *const[]){methods, NULL},
    .properties = properties,
    .virtuals = (const GdVirtual[]){{"_process_modification_with_delta", process}, {0}},
    .notify = notify,
    .set = set,
    .warn = warn};
