#include "hosts/godot/scene/piece.h"

static lope_shape_plane plane_through(const Affine *place, lope_shape_plane plane) {
    Affine inverse = affine_inverse(place);
    const lope_vec *axes = inverse.axes;
    lope_vec normal = {lope_vec_dot(axes[0], plane.normal), lope_vec_dot(axes[1], plane.normal),
                       lope_vec_dot(axes[2], plane.normal)};
    return (lope_shape_plane){affine_apply(place, plane.point), lope_vec_unit(normal)};
}

static bool is_scale(const Affine *stretch, double x, double y, double z) {
    return affine_axes_match(stretch, &(Affine){.axes = {{x, 0, 0}, {0, y, 0}, {0, 0, z}}});
}

/* A shape that a stretch has made into something else becomes a hull. */
static bool place_convex(Piece *piece, const Affine *place, lope_error *error) {
    Affine rigid, stretch;
    affine_split(place, &rigid, &stretch);
    lope_vec scale = {stretch.axes[0].x, stretch.axes[1].y, stretch.axes[2].z};
    lope_vec half = piece->geometry->half;
    GeometryKind kind = piece->geometry->kind;
    lope_shape *shape = &piece->shape;
    if (kind == GEOMETRY_BOX && is_scale(&stretch, scale.x, scale.y, scale.z)) {
        half = (lope_vec){half.x * scale.x, half.y * scale.y, half.z * fabs(scale.z)};
        shape->kind = LOPE_SHAPE_BOX;
        shape->box = (lope_shape_box){rigid.origin, half, affine_quat(&rigid), 0};
    } else if ((kind == GEOMETRY_SPHERE || kind == GEOMETRY_CAPSULE) &&
               is_scale(&stretch, scale.x, scale.x, copysign(scale.x, scale.z))) {
        double end = larger(half.y - half.x, 0);
        shape->kind = LOPE_SHAPE_CAPSULE;
        shape->capsule =
            (lope_shape_capsule){affine_apply(place, (lope_point){0, -end, 0}),
                                 affine_apply(place, (lope_point){0, end, 0}), half.x * scale.x};
    } else {
        piece->hull = lope_hull_retain(geometry_hull(piece->geometry, &stretch, error));
        shape->kind = LOPE_SHAPE_HULL;
        shape->hull = (lope_shape_hull){piece->hull, rigid.origin, affine_quat(&rigid)};
        return piece->hull != NULL;
    }
    return true;
}

bool piece_place(Piece *piece, const Affine *stretch, lope_error *error) {
    const Geometry *geometry = piece->geometry;
    Affine place = affine_product(stretch, &piece->local);
    lope_hull_release(piece->hull);
    piece->hull = NULL;
    piece->bounds = NO_BOUNDS;
    if (box_is_empty(geometry->bounds) || !affine_is_sane(&place)) return true;
    if (geometry->kind == GEOMETRY_PLANE) {
        piece->shape.kind = LOPE_SHAPE_PLANE;
        piece->shape.plane = plane_through(&place, geometry->plane);
        piece->bounds = geometry->bounds;
        return true;
    }
    if (geometry_has_triangles(geometry)) {
        piece->shape.kind = LOPE_SHAPE_TRIANGLE;
    } else if (!place_convex(piece, &place, error)) {
        return false;
    }
    piece->bounds = affine_bounds(&place, geometry->bounds);
    return true;
}

typedef struct MeshGather {
    const BodyGather *body;
    Affine to_world;
    lope_shape shape;
} MeshGather;

static void add_triangle(void *user, uint32_t index, const lope_point corners[3]) {
    const MeshGather *mesh = user;
    lope_shape shape = mesh->shape;
    shape.part += index;
    for (int i = 0; i < 3; i++) shape.triangle[i] = affine_apply(&mesh->to_world, corners[i]);
    mesh->body->gather->add(mesh->body->gather, &shape, mesh->body->motion);
}

static void gather_triangles(const BodyGather *body, const Piece *piece, lope_shape shape) {
    Affine place = affine_product(body->stretch, &piece->local);
    MeshGather mesh = {body, affine_product(body->pose, &place), shape};
    Affine inverse = affine_inverse(&mesh.to_world);
    geometry_search(piece->geometry, affine_bounds(&inverse, body->box), add_triangle, &mesh);
}

static lope_quat product(lope_quat a, lope_quat b) {
    return (lope_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                       a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                       a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                       a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

void piece_gather(void *user, size_t index) {
    const BodyGather *body = user;
    const Piece *piece = &body->pieces[index];
    if (piece->disabled || !box_touches(&piece->bounds, &body->local_box)) return;
    lope_shape shape = piece->shape;
    shape.solid = body->solid;
    body->gather->material = piece->material;
    switch (shape.kind) {
    case LOPE_SHAPE_TRIANGLE: gather_triangles(body, piece, shape); return;
    case LOPE_SHAPE_BOX:
        shape.box.center = affine_apply(body->pose, shape.box.center);
        shape.box.rotation = product(body->rotation, shape.box.rotation);
        break;
    case LOPE_SHAPE_CAPSULE:
        shape.capsule.from = affine_apply(body->pose, shape.capsule.from);
        shape.capsule.to = affine_apply(body->pose, shape.capsule.to);
        break;
    case LOPE_SHAPE_PLANE:
        shape.plane.point = affine_apply(body->pose, shape.plane.point);
        shape.plane.normal = affine_turn(body->pose, shape.plane.normal);
        break;
    case LOPE_SHAPE_HULL:
        shape.hull.position = affine_apply(body->pose, shape.hull.position);
        shape.hull.rotation = product(body->rotation, shape.hull.rotation);
        break;
    }
    body->gather->add(body->gather, &shape, body->motion);
}
