#include "hosts/godot/skeleton/rig.h"

#include "hosts/godot/nodes/output.h"
#include "hosts/godot/skeleton/skin.h"

#include <stdlib.h>
#include <string.h>

typedef struct SharedModel {
    Var recipe; /* an Array of all that the model is made from */
    Affine place;
    lope_model *model;
    size_t users;
    struct SharedModel *next;
} SharedModel;

/* Rigs are made and freed on the main thread. */
static SharedModel *shared_models;

/* ---- Transforms ---- */

static void put_vec(float parts[3], lope_vec v) {
    parts[0] = (float)v.x, parts[1] = (float)v.y, parts[2] = (float)v.z;
}

/* Any shear is lost, as it is in a bone's pose. */
static lope_transform transform_of(const Affine *affine) {
    lope_transform transform = {.rotation = {0, 0, 0, 1}};
    put_vec(transform.translation, affine->origin);
    if (!affine_is_sane(affine)) return transform;
    Affine rigid, stretch;
    affine_split(affine, &rigid, &stretch);
    lope_quat turn = affine_quat(&rigid);
    put_vec(transform.rotation, (lope_vec){turn.x, turn.y, turn.z});
    transform.rotation[3] = (float)turn.w;
    put_vec(transform.scale, (lope_vec){stretch.axes[0].x, stretch.axes[1].y, stretch.axes[2].z});
    return transform;
}

static Affine affine_of_transform(const lope_transform *transform) {
    Affine affine = AFFINE_IDENTITY;
    lope_vec axis = vec_of(transform->rotation);
    for (int i = 0; i < 3; i++) {
        lope_vec v = affine.axes[i], twice = lope_vec_scale(lope_vec_cross(axis, v), 2);
        v = lope_vec_add(lope_vec_add(v, lope_vec_scale(twice, transform->rotation[3])),
                         lope_vec_cross(axis, twice));
        affine.axes[i] = lope_vec_scale(v, transform->scale[i]);
    }
    affine.origin = vec_of(transform->translation);
    return affine;
}

static void put_inverse(float matrix[16], const Affine *affine) {
    Affine inverse = affine_is_sane(affine) ? affine_inverse(affine) : AFFINE_IDENTITY;
    for (size_t i = 0; i < 3; i++) put_vec(matrix + 4 * i, inverse.axes[i]);
    put_vec(matrix + 12, inverse.origin);
    matrix[15] = 1;
}

/* ---- Making the model ---- */

/* Godot's bones may come before their parents. Fills `bones`, and returns the joint of each. */
static uint16_t *order_bones(Rig *rig, Var skeleton) {
    uint16_t *joints = gd_scratch(rig->joint_count, sizeof *joints);
    Var waiting = gd_call(skeleton, "get_parentless_bones");
    gd_call(waiting, "reverse");
    rig->bones[0] = -1;
    for (size_t joint = 1, left; (left = gd_size(waiting)) > 0 && joint < rig->joint_count;
         joint++) {
        Var bone = gd_at(waiting, left - 1),
            children = gd_call(skeleton, "get_bone_children", bone);
        gd_call(waiting, "resize", gd_int((int64_t)left - 1));
        gd_call(children, "reverse");
        gd_call(waiting, "append_array", children);
        rig->bones[joint] = gd_to_int(bone);
        joints[gd_to_int(bone)] = (uint16_t)joint;
    }
    return joints;
}

static lope_joint *read_joints(const Rig *rig, Var skeleton, const Affine *place,
                               const uint16_t *joint_of) {
    lope_joint *joints = gd_scratch(rig->joint_count, sizeof *joints);
    joints[0] = (lope_joint){.name = "", .parent = -1, .rest = transform_of(place)};
    put_inverse(joints[0].inverse_bind, &AFFINE_IDENTITY);
    for (size_t i = 1; i < rig->joint_count; i++) {
        Var bone = gd_int(rig->bones[i]);
        int64_t parent = gd_to_int(gd_call(skeleton, "get_bone_parent", bone));
        Affine rest = affine_of(gd_call(skeleton, "get_bone_rest", bone));
        Affine global_rest = affine_of(gd_call(skeleton, "get_bone_global_rest", bone));
        joints[i].name = gd_to_text(gd_call(skeleton, "get_bone_name", bone));
        joints[i].parent = parent < 0 ? 0 : joint_of[parent];
        joints[i].rest = transform_of(&rest);
        put_inverse(joints[i].inverse_bind, &global_rest);
    }
    return joints;
}

static Var recipe_of(const lope_model_def *def, Var meshes) {
    const lope_rig_keys *keys = &def->keys;
    Var recipe = gd_empty(GD_TYPE(ARRAY));
    for (size_t i = 1; i < def->joint_count; i++) {
        gd_append(recipe,
                  gd_string(gd_format("%d %s", (int)def->joints[i].parent, def->joints[i].name)));
        gd_append(recipe, gd_bytes(&def->joints[i].rest, sizeof(lope_transform)));
    }
    for (size_t i = gd_size(meshes); i-- > 0;) {
        gd_append(recipe, gd_call(gd_at(meshes, i), "get_mesh"));
        gd_append(recipe, gd_call(gd_at(meshes, i), "get_skin"));
    }
    for (size_t i = 0; i < LOPE_MAX_LEGS; i++)
        gd_append(recipe, gd_string(keys->feet[i])), gd_append(recipe, gd_string(keys->hips[i]));
    Var rest[] = {gd_string(keys->head), gd_string(keys->tail), gd_float(keys->scale),
                  gd_vector(keys->forward), gd_vector(keys->up)};
    for (size_t i = 0; i < COUNT_OF(rest); i++) gd_append(recipe, rest[i]);
    return recipe;
}

static SharedModel *find_shared(Var recipe, const Affine *place) {
    SharedModel *shared = shared_models;
    while (shared && !(affine_equal(place, &shared->place) && gd_equal(recipe, shared->recipe)))
        shared = shared->next;
    return shared;
}

static SharedModel *share(lope_model *model, Var recipe, const Affine *place) {
    if (!model) return NULL;
    SharedModel *shared = gd_alloc(1, sizeof *shared);
    *shared = (SharedModel){.place = *place, .model = model, .next = shared_models};
    gd_keep(&shared->recipe, recipe);
    return shared_models = shared;
}

bool rig_create(Rig *rig, Var skeleton, Var top, const Affine *place, const lope_rig_keys *keys,
                lope_error *error) {
    size_t count = (size_t)gd_to_int(gd_call(skeleton, "get_bone_count")) + 1;
    if (count > LOPE_MAX_JOINTS)
        return lg_refuse(error, gd_format("the skeleton has %d bones, but may have at most %d",
                                          (int)count - 1, LOPE_MAX_JOINTS - 1));
    *rig = (Rig){.joint_count = count, .bones = gd_alloc(count, sizeof *rig->bones)};
    const uint16_t *joint_of = order_bones(rig, skeleton);
    lope_model_def def = lope_model_defaults();
    def.joints = read_joints(rig, skeleton, place, joint_of);
    def.joint_count = count;
    def.keys = *keys;
    Var meshes = skin_meshes(skeleton, top), recipe = recipe_of(&def, meshes);
    rig->shared = find_shared(recipe, place);
    if (!rig->shared) {
        def.skin = skin_read(skeleton, meshes, joint_of);
        rig->shared = share(lope_model_create(&def, NULL, error), recipe, place);
    }
    if (!rig->shared) return false;
    rig->shared->users++;
    rig->model = rig->shared->model;
    return true;
}

void rig_free(Rig *rig) {
    SharedModel *shared = rig->shared, **link = &shared_models;
    free(rig->bones);
    *rig = (Rig){0};
    if (!shared || --shared->users > 0) return;
    while (*link != shared) link = &(*link)->next;
    *link = shared->next;
    lope_model_release(shared->model);
    gd_keep(&shared->recipe, GD_NIL);
    free(shared);
}

/* ---- Posing ---- */

bool rig_pose(const Rig *rig, Var skeleton, const Affine *place, const lope_world *world,
              lope_mover mover, lope_error *error) {
    const lope_joint *joints = lope_model_contents(rig->model)->joints;
    lope_transform *pose = gd_scratch(rig->joint_count, sizeof *pose);
    pose[0] = joints[0].rest;
    for (size_t i = 1; i < rig->joint_count; i++) {
        Affine clip = affine_of(gd_call(skeleton, "get_bone_pose", gd_int(rig->bones[i])));
        pose[i] = transform_of(&clip);
    }
    if (!lope_mover_pose_joints(world, mover, pose, pose, rig->joint_count, error)) return false;
    /* The skeleton's node stays where it is, so its root bones take the move of joint 0. */
    Affine inverse = affine_inverse(place), root = affine_of_transform(&pose[0]);
    root = affine_product(&inverse, &root);
    for (size_t i = 1; i < rig->joint_count; i++) {
        Affine posed = affine_of_transform(&pose[i]);
        if (joints[i].parent == 0) posed = affine_product(&root, &posed);
        if (affine_is_sane(&posed))
            gd_call(skeleton, "set_bone_pose", gd_int(rig->bones[i]), affine_var(&posed));
    }
    return true;
}
