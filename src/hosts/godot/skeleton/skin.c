#include "hosts/godot/skeleton/skin.h"

/* Mesh.ArrayType */
enum { ARRAY_VERTEX = 0, ARRAY_BONES = 10, ARRAY_WEIGHTS = 11 };

typedef struct Bind {
    Affine to_rest; /* from the mesh's space to the skeleton's */
    uint16_t joint; /* 0 if it names no bone */
} Bind;

typedef struct Binds {
    Bind *items;
    size_t count;
} Binds;

Var skin_meshes(Var skeleton, Var top) {
    Var bound = gd_empty(GD_TYPE(ARRAY));
    Var all = gd_call(top, "find_children", gd_string("*"), gd_string("MeshInstance3D"),
                      gd_bool(true), gd_bool(false));
    for (size_t i = 0, count = gd_size(all); i < count; i++) {
        Var node = gd_at(all, i);
        Var own = gd_call(node, "get_node_or_null", gd_call(node, "get_skeleton_path"));
        if (gd_to_id(own) == gd_to_id(skeleton) && !gd_is_nil(gd_call(node, "get_mesh")) &&
            !gd_is_nil(gd_call(node, "get_skin_reference")))
            gd_append(bound, node);
    }
    return bound;
}

static Binds read_binds(Var skeleton, Var node, const uint16_t *joints) {
    Var skin = gd_call(gd_call(node, "get_skin_reference"), "get_skin");
    int64_t bone_count = gd_to_int(gd_call(skeleton, "get_bone_count"));
    Binds binds = {.count = (size_t)gd_to_int(gd_call(skin, "get_bind_count"))};
    binds.items = gd_scratch(binds.count, sizeof *binds.items);
    for (size_t i = 0; i < binds.count; i++) {
        Var index = gd_int((int64_t)i), name = gd_call(skin, "get_bind_name", index);
        Var bone = *gd_to_text(name) ? gd_call(skeleton, "find_bone", name)
                                     : gd_call(skin, "get_bind_bone", index);
        if (gd_to_int(bone) < 0 || gd_to_int(bone) >= bone_count) continue;
        Affine rest = affine_of(gd_call(skeleton, "get_bone_global_rest", bone));
        Affine bind = affine_of(gd_call(skin, "get_bind_pose", index));
        binds.items[i] = (Bind){affine_product(&rest, &bind), joints[gd_to_int(bone)]};
    }
    return binds;
}

/* Godot has four or eight weights to a vertex. This keeps the largest four. */
static void add_weight(lope_skin_vertex *vertex, uint16_t joint, float weight) {
    int least = 0;
    for (int i = 1; i < LOPE_JOINTS_PER_VERTEX; i++)
        if (vertex->weights[i] < vertex->weights[least]) least = i;
    if (weight > vertex->weights[least])
        vertex->joints[least] = joint, vertex->weights[least] = weight;
}

/* False for a vertex that no bone moves. */
static bool read_vertex(lope_skin_vertex *vertex, lope_point point, Binds binds,
                        const int32_t *bones, const float *weights, size_t count) {
    *vertex = (lope_skin_vertex){0};
    lope_vec sum = {0};
    double total = 0, kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(weights[i] > 0) || (size_t)bones[i] >= binds.count) continue;
        const Bind *bind = &binds.items[bones[i]];
        if (bind->joint == 0) continue;
        sum = lope_vec_add(sum, lope_vec_scale(affine_apply(&bind->to_rest, point), weights[i]));
        total += weights[i];
        add_weight(vertex, bind->joint, weights[i]);
    }
    if (total == 0) return false;
    for (int i = 0; i < LOPE_JOINTS_PER_VERTEX; i++) kept += vertex->weights[i];
    for (int i = 0; i < LOPE_JOINTS_PER_VERTEX; i++) vertex->weights[i] /= (float)kept;
    vertex->position[0] = (float)(sum.x / total);
    vertex->position[1] = (float)(sum.y / total);
    vertex->position[2] = (float)(sum.z / total);
    return true;
}

typedef struct Surface {
    Binds binds;
    const float *points, *weights;
    const int32_t *bones;
    size_t count, weight_count;
    struct Surface *next;
} Surface;

static Surface *read_surface(Var arrays, Binds binds, Surface *next) {
    Surface *surface = gd_scratch(1, sizeof *surface);
    size_t bone_count;
    *surface = (Surface){.binds = binds, .next = next};
    surface->points = gd_to_items(
        gd_convert(GD_TYPE(PACKED_VECTOR3_ARRAY), gd_at(arrays, ARRAY_VERTEX)), &surface->count);
    surface->bones = gd_to_items(
        gd_convert(GD_TYPE(PACKED_INT32_ARRAY), gd_at(arrays, ARRAY_BONES)), &bone_count);
    surface->weights =
        gd_to_items(gd_convert(GD_TYPE(PACKED_FLOAT32_ARRAY), gd_at(arrays, ARRAY_WEIGHTS)),
                    &surface->weight_count);
    return surface->count > 0 && bone_count > 0 && bone_count == surface->weight_count ? surface
                                                                                       : next;
}

lope_skin skin_read(Var skeleton, Var meshes, const uint16_t *joints) {
    Surface *surfaces = NULL;
    for (size_t i = gd_size(meshes); i-- > 0;) {
        Var node = gd_at(meshes, i), mesh = gd_call(node, "get_mesh");
        Binds binds = read_binds(skeleton, node, joints);
        for (int64_t k = gd_to_int(gd_call(mesh, "get_surface_count")); k-- > 0;)
            surfaces =
                read_surface(gd_call(mesh, "surface_get_arrays", gd_int(k)), binds, surfaces);
    }
    size_t most = 0, count = 0;
    for (const Surface *surface = surfaces; surface; surface = surface->next)
        most += surface->count;
    lope_skin_vertex *vertices = gd_scratch(most, sizeof *vertices);
    for (const Surface *surface = surfaces; surface; surface = surface->next) {
        size_t each = surface->weight_count / surface->count;
        for (size_t i = 0; i < surface->count; i++)
            count += read_vertex(&vertices[count], vec_of(surface->points + 3 * i), surface->binds,
                                 surface->bones + each * i, surface->weights + each * i, each);
    }
    return (lope_skin){.vertices = vertices, .vertex_count = count};
}
