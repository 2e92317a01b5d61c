#include "hosts/godot/scene/proxy.h"

/* Of PhysicsServer3D. */
enum { MODE_KINEMATIC = 1, STATE_TRANSFORM = 0 };

/* A long body is a hull, whose round sides have a corner every 30 degrees. */
enum { STEPS = 3 };

/* More than a rigid body and a mover, between them, can speed up in a tick. */
#define SPARED_DISTANCE 1.0 /* m */

Proxy *proxy_create(const Level *level, Var node) {
    Proxy *proxy = gd_alloc(1, sizeof *proxy);
    proxy->bounds = NO_BOUNDS;
    gd_keep(&proxy->rid, gd_call(level->server, "body_create"));
    gd_keep(&proxy->spared, gd_empty(GD_TYPE(ARRAY)));
    gd_call(level->server, "body_set_mode", proxy->rid, gd_int(MODE_KINEMATIC));
    gd_call(level->server, "body_set_collision_mask", proxy->rid, gd_int(0));
    gd_call(level->server, "body_attach_object_instance_id", proxy->rid,
            gd_int((int64_t)gd_to_id(node)));
    return proxy;
}

void proxy_destroy(const Level *level, Proxy *proxy) {
    gd_call(level->server, "free_rid", proxy->rid);
    if (!gd_is_nil(proxy->shape)) gd_call(level->server, "free_rid", proxy->shape);
    gd_keep(&proxy->spared, GD_NIL);
    free(proxy);
}

static double setting(const lope_tuning *tuning, const char *key) {
    double value = 0;
    lope_tuning_get(tuning, key, &value, NULL);
    return value;
}

/* The body is an upright rectangle, inflated by its radius. */
static Var outline(lope_vec size) {
    double radius = size.x / 2;
    Var points = gd_empty(GD_TYPE(PACKED_VECTOR3_ARRAY));
    for (int corner = 0; corner < 4; corner++) {
        double up = corner & 1 ? 1 : -1, back = corner & 2 ? 1 : -1;
        for (int rise = 0; rise <= STEPS; rise++) {
            lope_vec first =
                lope_vec_rotate((lope_vec){radius, 0, 0}, (lope_vec){0, 0, 1}, 90.0 * rise / STEPS);
            for (int turn = 0; turn <= (rise < STEPS ? 2 * STEPS : 0); turn++) {
                lope_vec arm = lope_vec_rotate(first, (lope_vec){0, -1, 0}, 90.0 * turn / STEPS);
                gd_append(points, gd_vector((lope_vec){arm.x, up * (size.y / 2 - radius + arm.y),
                                                       back * (size.z / 2 - radius + arm.z)}));
            }
        }
    }
    return points;
}

static void reshape(const Level *level, Proxy *proxy) {
    bool is_long = proxy->size.z > proxy->size.x;
    Var data = is_long ? outline(proxy->size) : gd_empty(GD_TYPE(DICTIONARY));
    if (!is_long) {
        gd_set(data, "radius", gd_float(proxy->size.x / 2));
        gd_set(data, "height", gd_float(proxy->size.y));
    }
    Var shape =
        gd_call(level->server, is_long ? "convex_polygon_shape_create" : "capsule_shape_create");
    gd_call(level->server, "shape_set_data", shape, data);
    Affine middle = AFFINE_IDENTITY;
    middle.origin.y = proxy->size.y / 2;
    if (gd_is_nil(proxy->shape)) {
        gd_call(level->server, "body_add_shape", proxy->rid, shape, affine_var(&middle));
    } else {
        gd_call(level->server, "body_set_shape", proxy->rid, gd_int(0), shape);
        gd_call(level->server, "body_set_shape_transform", proxy->rid, gd_int(0),
                affine_var(&middle));
        gd_call(level->server, "free_rid", proxy->shape);
    }
    gd_keep(&proxy->shape, shape);
}

static void follow_size(const Level *level, Proxy *proxy) {
    const lope_tuning *tuning = lope_mover_tuning(level->world, proxy->mover);
    double width = 2 * setting(tuning, "radius"), height = setting(tuning, "height");
    if (lope_mover_crouched(level->world, proxy->mover))
        height = smaller(height, setting(tuning, "crouch_height"));
    lope_vec size = {width, larger(height, width), larger(setting(tuning, "length"), width)};
    if (lope_vec_distance(size, proxy->size) == 0) return;
    proxy->size = size;
    reshape(level, proxy);
}

void proxy_follow(const Level *level, Proxy *proxy) {
    if (!lope_mover_valid(level->world, proxy->mover)) return;
    follow_size(level, proxy);
    lope_frame frame = lope_mover_frame(level->world, proxy->mover);
    double pitch = lope_mover_pitch(level->world, proxy->mover);
    Affine pose = {{frame.right, lope_vec_rotate(frame.up, frame.right, pitch),
                    lope_vec_rotate(lope_vec_scale(frame.forward, -1), frame.right, pitch)},
                   lope_mover_position(level->world, proxy->mover)};
    lope_vec half = lope_vec_scale(proxy->size, 0.5);
    proxy->bounds =
        affine_bounds(&pose, (lope_bounds){{-half.x, 0, -half.z}, {half.x, 2 * half.y, half.z}});
    if (!affine_equal(&pose, &proxy->pose))
        gd_call(level->server, "body_set_state", proxy->rid, gd_int(STATE_TRANSFORM),
                affine_var(&pose));
    proxy->pose = pose;
    if (gd_equal(proxy->space, level->space)) return;
    gd_keep(&proxy->space, level->space);
    gd_call(level->server, "body_set_space", proxy->rid, level->space);
}

static void call_for_missing(const Level *level, const Proxy *proxy, const char *method, Var these,
                             Var from) {
    for (size_t i = gd_size(these); i-- > 0;) {
        Var rid = gd_at(these, i);
        if (!gd_to_bool(gd_call(from, "has", rid))) gd_call(level->server, method, proxy->rid, rid);
    }
}

static bool meets(const Level *level, const Proxy *proxy, const PhysicsBody *body) {
    const lope_tuning *tuning = lope_mover_tuning(level->world, proxy->mover);
    return body->layers & (uint32_t)setting(tuning, "collides_with");
}

void proxy_spare_bodies(const Level *level, Proxy *proxy) {
    double step = lope_vec_length(lope_mover_velocity(level->world, proxy->mover)) * level->dt;
    PhysicsBody **near = level_near(level, box_grow(proxy->bounds, SPARED_DISTANCE + step));
    size_t count = 0;
    for (PhysicsBody **body = near; *body; body++)
        if ((*body)->rigid && meets(level, proxy, *body)) near[count++] = *body;
    if (count == 0 && !gd_to_bool(proxy->spared)) return;
    Var spared = gd_empty(GD_TYPE(ARRAY));
    for (size_t i = 0; i < count; i++) gd_append(spared, near[i]->rid);
    call_for_missing(level, proxy, "body_add_collision_exception", spared, proxy->spared);
    call_for_missing(level, proxy, "body_remove_collision_exception", proxy->spared, spared);
    gd_keep(&proxy->spared, spared);
}
