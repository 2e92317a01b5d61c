#include "hosts/godot/scene/level.h"

#include <lope/material.h>

#include <string.h>

#define MATERIAL_KEY "lope_material"

enum { NO_OWNER = -1, PIECES_PER_VISIT = 4 };

/* ---- Materials ---- */

static const char *intern(Level *level, Var text) {
    char *kept = table_find(level->materials, text);
    if (kept) return kept;
    const char *name = gd_to_text(text);
    size_t size = strlen(name) + 1;
    if (size > LOPE_MAX_MATERIAL)
        gd.print_error(gd_format("the " MATERIAL_KEY " '%s' is over %d bytes long, and is left out",
                                 name, LOPE_MAX_MATERIAL - 1),
                       "Lope", "", 0, false);
    kept = memcpy(gd_alloc(size, 1), name, size);
    table_put(level->materials, text, kept);
    return kept;
}

static const char *material_of(Level *level, Var object) {
    if (gd_is_nil(object)) return NULL;
    Var text = gd_call(object, "get_meta", gd_name(MATERIAL_KEY), gd_bool(false));
    if (gd_type(text) == GD_TYPE(BOOL)) return NULL;
    const char *material = intern(level, gd_string(gd_to_text(text)));
    return *material && strlen(material) < LOPE_MAX_MATERIAL ? material : NULL;
}

/* The CollisionShape3D's comes first, then the Shape3D's, and then the body's. */
static const char *piece_material(Level *level, const PhysicsBody *body, const Piece *piece) {
    Var node = gd_object_by_id(body->node);
    Var holders[] = {piece->owner == NO_OWNER
                         ? GD_NIL
                         : gd_call(node, "shape_owner_get_owner", gd_int(piece->owner)),
                     piece->geometry->resource, node};
    const char *material = NULL;
    for (size_t i = 0; !material && i < COUNT_OF(holders); i++)
        material = material_of(level, holders[i]);
    return material;
}

/* ---- Reading ---- */

static size_t shape_count(const Level *level, const PhysicsBody *body) {
    return (size_t)gd_to_int(gd_call(level->server, "body_get_shape_count", body->rid));
}

static Var shape_at(const Level *level, const PhysicsBody *body, size_t index) {
    return gd_call(level->server, "body_get_shape", body->rid, gd_int((int64_t)index));
}

static Affine transform_at(const Level *level, const PhysicsBody *body, size_t index) {
    return affine_of(
        gd_call(level->server, "body_get_shape_transform", body->rid, gd_int((int64_t)index)));
}

/* The server does not say which shapes are disabled, so only a node's can be. */
static bool is_disabled(const PhysicsBody *body, int64_t owner) {
    return owner != NO_OWNER && gd_to_bool(gd_call(gd_object_by_id(body->node),
                                                   "is_shape_owner_disabled", gd_int(owner)));
}

static bool is_same_shape(const Piece *piece, Var rid, const Affine *local) {
    return !piece->geometry->stale && gd_equal(rid, piece->geometry->rid) &&
           affine_equal(local, &piece->local);
}

/* Gives each piece its owner, and returns the node's Shape3Ds by RID. */
static Var read_owners(Var node, Piece *pieces, size_t count) {
    Var resources = gd_empty(GD_TYPE(DICTIONARY)), owners = gd_call(node, "get_shape_owners");
    for (size_t i = gd_size(owners); i-- > 0;) {
        Var owner = gd_at(owners, i);
        for (int64_t k = gd_to_int(gd_call(node, "shape_owner_get_shape_count", owner)); k-- > 0;) {
            size_t index =
                (size_t)gd_to_int(gd_call(node, "shape_owner_get_shape_index", owner, gd_int(k)));
            Var resource = gd_call(node, "shape_owner_get_shape", owner, gd_int(k));
            if (index < count) pieces[index].owner = gd_to_int(owner);
            gd_store(resources, gd_call(resource, "get_rid"), resource);
        }
    }
    return resources;
}

static Var find_in_library(Var grid, Var rid) {
    Var library = gd_call(grid, "get_mesh_library");
    Var items = gd_is_nil(library) ? gd_empty(GD_TYPE(ARRAY)) : gd_call(library, "get_item_list");
    for (size_t i = gd_size(items); i-- > 0;) {
        Var shapes =
            gd_call(library, "get_item_shapes", gd_at(items, i)); /* each with a transform */
        for (size_t k = 0; k < gd_size(shapes); k += 2) {
            Var shape = gd_at(shapes, k);
            if (!gd_is_nil(shape) && gd_equal(gd_call(shape, "get_rid"), rid)) return shape;
        }
    }
    return GD_NIL;
}

static void place(const PhysicsBody *body, Piece *piece) {
    lope_error error;
    if (piece_place(piece, &body->stretch, &error)) return;
    gd.print_warning(gd_format("movers pass through a shape of %s: %s",
                               gd_to_text(gd_object_by_id(body->node)), error.message),
                     "Lope", "", 0, false);
}

static void make_piece(Level *level, const PhysicsBody *body, Piece *piece, Var rid,
                       Var resources) {
    const Geometry *known = table_find(level->geometries, rid);
    Var resource = known ? known->resource : GD_NIL;
    if (gd_is_nil(resource))
        resource = body->kind == BODY_GRID ? find_in_library(gd_object_by_id(body->node), rid)
                                           : gd_lookup(resources, rid);
    piece->geometry = geometry_take(level->geometries, rid, resource);
    place(body, piece);
}

/* Returns the bounds of what has changed. An `old` that is taken over is left empty. */
static lope_bounds read_piece(Level *level, const PhysicsBody *body, size_t index, Piece *piece,
                              Var resources) {
    Piece *old = index < body->piece_count ? &body->pieces[index] : NULL;
    Var rid = shape_at(level, body, index);
    piece->local = transform_at(level, body, index);
    piece->disabled = is_disabled(body, piece->owner);
    bool same = old && is_same_shape(old, rid, &piece->local);
    if (same) {
        piece->geometry = old->geometry, piece->hull = old->hull;
        piece->shape = old->shape, piece->bounds = old->bounds;
        old->geometry = NULL, old->hull = NULL, old->bounds = NO_BOUNDS;
    } else {
        /* Terrain add-ons move a bare shape and give it new heights, and nothing signals that. */
        if (old && body->kind == BODY_BARE && old->geometry->users == 1)
            old->geometry->stale = true;
        make_piece(level, body, piece, rid, resources);
    }
    piece->material = piece_material(level, body, piece);
    same = same && piece->disabled == old->disabled && piece->material == old->material;
    return same ? NO_BOUNDS : piece->bounds;
}

/* Numbers the parts, and returns the bounds of the pieces whose numbers have changed. */
static lope_bounds number_parts(PhysicsBody *body) {
    lope_bounds changed = NO_BOUNDS;
    uint32_t part = 0;
    for (Piece *piece = body->pieces; piece < body->pieces + body->piece_count; piece++) {
        if (piece->shape.part != part) changed = box_join(changed, piece->bounds);
        piece->shape.part = part;
        part += geometry_has_triangles(piece->geometry) ? (uint32_t)piece->geometry->count : 1;
    }
    return changed;
}

static lope_bounds bounds_of_piece(const void *pieces, size_t index) {
    return ((const Piece *)pieces)[index].bounds;
}

static void index_pieces(Level *level, PhysicsBody *body) {
    tree_build(&body->tree, body->piece_count, bounds_of_piece, body->pieces);
    body_bound(level, body);
}

void shapes_free(Level *level, PhysicsBody *body) {
    for (size_t i = 0; i < body->piece_count; i++) {
        geometry_drop(level->geometries, body->pieces[i].geometry);
        lope_hull_release(body->pieces[i].hull);
    }
    free(body->pieces);
    tree_free(&body->tree);
}

/* A CSG shape that has waited outside the tree, as in a change of scene, has its mesh a frame
 * before its collision. Until then the server refuses to be asked for the faces. */
static bool has_faces(const PhysicsBody *csg) {
    if (!csg->mesh) return false;
    if (csg->piece_count > 0) return true;
    Var shape = gd_call(gd_object_by_id(csg->node), "bake_collision_shape");
    return !gd_is_nil(shape) && gd_size(gd_call(shape, "get_faces")) > 0;
}

void shapes_read(Level *level, PhysicsBody *body) {
    size_t count = body->kind == BODY_CSG && !has_faces(body) ? 0 : shape_count(level, body);
    Piece *pieces = gd_alloc(count, sizeof *pieces);
    for (size_t i = 0; i < count; i++) pieces[i].owner = NO_OWNER;
    Var resources = body->kind == BODY_NODE
                        ? read_owners(gd_object_by_id(body->node), pieces, count)
                        : gd_empty(GD_TYPE(DICTIONARY));
    lope_bounds changed = NO_BOUNDS;
    for (size_t i = 0; i < count; i++) {
        GdMark mark = gd_mark();
        changed = box_join(changed, read_piece(level, body, i, &pieces[i], resources));
        gd_release(mark);
    }
    for (size_t i = 0; i < body->piece_count; i++)
        changed = box_join(changed, body->pieces[i].bounds);
    shapes_free(level, body);
    body->pieces = pieces, body->piece_count = count;
    changed = box_join(changed, number_parts(body));
    index_pieces(level, body);
    level_report(level, affine_bounds(&body->pose, changed));
    if (!body->movable) body->settled = body->bounds;
}

void shapes_place(Level *level, PhysicsBody *body) {
    for (size_t i = 0; i < body->piece_count; i++) place(body, &body->pieces[i]);
    index_pieces(level, body);
}

/* ---- Looking for changes ---- */

void shapes_check_count(Level *level, PhysicsBody *body) {
    bool changed = shape_count(level, body) != body->piece_count;
    if (body->kind == BODY_CSG) {
        Var mesh = gd_call(gd_object_by_id(body->node), "get_base");
        uint64_t before = body->mesh;
        body->mesh = *(const uint64_t *)gd_inside(&mesh);
        changed = body->mesh != before;
        if (changed && body->piece_count > 0) body->pieces[0].geometry->stale = true;
    }
    if (changed) shapes_read(level, body);
}

static bool is_current(const Level *level, const PhysicsBody *body, size_t index) {
    const Piece *piece = &body->pieces[index];
    Affine local = transform_at(level, body, index);
    return is_same_shape(piece, shape_at(level, body, index), &local) &&
           is_disabled(body, piece->owner) == piece->disabled;
}

typedef struct NearCheck {
    const Level *level;
    const PhysicsBody *body;
    lope_bounds box;
    bool changed;
} NearCheck;

static void check_piece(void *user, size_t index) {
    NearCheck *check = user;
    if (!check->changed && box_touches(&check->body->pieces[index].bounds, &check->box))
        check->changed = !is_current(check->level, check->body, index);
}

void shapes_check_near(Level *level, PhysicsBody *body, lope_bounds box) {
    Affine inverse = affine_inverse(&body->pose);
    NearCheck check = {level, body, affine_bounds(&inverse, box), false};
    tree_search(&body->tree, &check.box, check_piece, &check);
    if (check.changed) shapes_read(level, body);
}

void shapes_check_next(Level *level, PhysicsBody *body) {
    for (size_t i = 0; i < PIECES_PER_VISIT && i < body->piece_count; i++) {
        size_t index = body->next_piece++ % body->piece_count;
        const Piece *piece = &body->pieces[index];
        if (is_current(level, body, index) && piece_material(level, body, piece) == piece->material)
            continue;
        shapes_read(level, body);
        return;
    }
}
