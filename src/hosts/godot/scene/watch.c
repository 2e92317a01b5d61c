#include "hosts/godot/scene/watch.h"

enum {
    BODIES_PER_TICK = 8,
    CELLS_PER_TICK = 200, /* of a GridMap, on average, to see whether it has new ones */
    BLOCK = 8,            /* cells along a side of the box in which its bodies are looked for */
    RESULTS = 16
};

typedef struct Source {
    uint64_t node;
    size_t index;
    int64_t first_frame, last_frame; /* of physics, in which it was read */
    int64_t cells;                   /* their hash */
    size_t wait;                     /* visits until they are looked at again */
} Source;

static Var key_of(uint64_t id) {
    return gd_int((int64_t)id);
}

static PhysicsBody *bodies_of(const Watch *watch, uint64_t node) {
    return table_find(watch->level->by_node, key_of(node));
}

/* What a mover carries goes where the mover goes, so it cannot be in any mover's way. */
static bool is_carried(Var node) {
    for (; gd_is_class(node, "Node3D"); node = gd_call(node, "get_parent")) {
        if (gd_is_class(node, "LopeMover")) return true;
        if (gd_to_bool(gd_call(node, "is_set_as_top_level"))) break;
    }
    return false;
}

static void read_body(Level *level, PhysicsBody *body) {
    if (body_follow(level, body)) shapes_read(level, body);
}

static PhysicsBody *adopt(Level *level, BodyKind kind, Var rid, Var node) {
    PhysicsBody *body = level_add(level, kind, rid, node);
    body_follow(level, body);
    return body;
}

/* ---- Asking the space ---- */

static void take_result(Level *level, const lope_bounds *box, Var result) {
    Var rid = gd_get(result, "rid"), node = gd_get(result, "collider");
    PhysicsBody *body = table_find(level->by_rid, rid);
    if (body) {
        /* If its pose does not explain why it is here, a shape has moved or grown. */
        if (body_follow(level, body) && !box_touches(&body->swept, box))
            shapes_check_near(level, body, body->bounds);
    } else if (!gd_is_class(node, "PhysicsBody3D") && !gd_is_class(node, "CSGShape3D") &&
               !gd_is_class(node, "SoftBody3D") && !is_carried(node)) {
        adopt(level, gd_is_class(node, "GridMap") ? BODY_GRID : BODY_BARE, rid, node);
    }
}

/* Jolt gives a result for each triangle, so each body that is found is left out of the next
 * query. */
static void ask_space(Level *level, lope_bounds box, Var known) {
    Var state = gd_call(level->server, "space_get_direct_state", level->space);
    if (gd_is_nil(state)) return;
    Var shape = gd_call(level->server, "box_shape_create");
    Var query = gd_new("PhysicsShapeQueryParameters3D");
    Affine place = AFFINE_IDENTITY;
    place.origin = lope_vec_lerp(box.min, box.max, 0.5);
    gd_call(level->server, "shape_set_data", shape, gd_vector(lope_vec_sub(box.max, place.origin)));
    gd_call(query, "set_shape_rid", shape);
    gd_call(query, "set_transform", affine_var(&place));
    level_await_server(level);
    for (size_t count = RESULTS; count == RESULTS;) {
        gd_call(query, "set_exclude", known);
        Var results = gd_call(state, "intersect_shape", query, gd_int(RESULTS));
        count = gd_size(results);
        for (size_t i = 0; i < count; i++) {
            Var result = gd_at(results, i);
            gd_append(known, gd_get(result, "rid"));
            take_result(level, &box, result);
        }
    }
    gd_call(level->server, "free_rid", shape);
}

void watch_box(Watch *watch, lope_bounds box, Var known) {
    Level *level = watch->level;
    for (PhysicsBody **near = level_near(level, box); *near; near++) {
        gd_append(known, (*near)->rid);
        if (body_follow(level, *near)) shapes_check_near(level, *near, box);
    }
    if (level->can_query) ask_space(level, box, known);
}

/* ---- CSG shapes and GridMaps ---- */

/* A CSG shape has a new body each time that its collision is turned on. */
static void read_csg(Watch *watch, Var node) {
    bool collides = gd_to_bool(gd_call(node, "is_using_collision"));
    Var rid = collides ? gd_call(node, "_get_root_collision_instance") : GD_NIL;
    PhysicsBody *body = bodies_of(watch, gd_to_id(node));
    if (body && gd_equal(body->rid, rid)) {
        body_follow(watch->level, body);
        return;
    }
    if (body) level_remove(watch->level, body);
    if (collides) adopt(watch->level, BODY_CSG, rid, node);
}

/* A GridMap has a body for each octant, and names them to nobody. */
static void find_octants(Level *level, Var grid, Var cells) {
    Affine place = affine_of(gd_call(grid, "get_global_transform"));
    lope_vec cell = gd_to_vector(gd_call(grid, "get_cell_size"));
    Var blocks = gd_empty(GD_TYPE(DICTIONARY));
    if (!affine_is_sane(&place)) return;
    /* Godot Physics takes in new shapes only when it steps, or frees something. */
    gd_call(level->server, "free_rid", gd_call(level->server, "box_shape_create"));
    for (size_t i = 0, count = gd_size(cells); i < count; i++) {
        GdMark mark = gd_mark();
        lope_vec at = lope_vec_scale(gd_to_vector(gd_at(cells, i)), 1.0 / BLOCK);
        lope_vec block = {floor(at.x), floor(at.y), floor(at.z)};
        if (gd_is_nil(gd_lookup(blocks, gd_vector(block)))) {
            gd_store(blocks, gd_vector(block), gd_bool(true));
            lope_point first = {block.x * cell.x, block.y * cell.y, block.z * cell.z};
            lope_bounds box = {lope_vec_scale(first, BLOCK),
                               lope_vec_scale(lope_vec_add(first, cell), BLOCK)};
            box = box_grow(box, lope_vec_length(cell) / 2);
            ask_space(level, affine_bounds(&place, box), gd_empty(GD_TYPE(ARRAY)));
        }
        gd_release(mark);
    }
}

static void read_source(Watch *watch, Source *source, bool afresh) {
    Var node = gd_object_by_id(source->node);
    if (!watch->level->can_query) return;
    if (!gd_is_class(node, "GridMap")) {
        read_csg(watch, node);
        return;
    }
    Var cells = gd_call(node, "get_used_cells");
    int64_t hash =
        gd_to_int(gd_call(cells, "hash")) ^ gd_to_int(gd_call(node, "get_collision_layer"));
    if (afresh || hash != source->cells) find_octants(watch->level, node, cells);
    source->cells = hash;
    source->wait = gd_size(cells) / CELLS_PER_TICK / watch->sources.count;
}

/* Both kinds make their collision in a deferred call, so a new one is read again in the next frame
 * of physics. Returns whether that is still to come. */
static bool read_new_source(Watch *watch, Var node) {
    int64_t frame = gd_to_int(gd_call(gd_singleton("Engine"), "get_physics_frames"));
    Source *source = table_find(watch->by_node, key_of(gd_to_id(node)));
    if (!source) {
        source = gd_alloc(1, sizeof *source);
        *source = (Source){gd_to_id(node), list_add(&watch->sources, source), frame, -1, 0, 0};
        table_put(watch->by_node, key_of(source->node), source);
    }
    if (frame != source->last_frame || watch->level->stepping) read_source(watch, source, true);
    source->last_frame = frame;
    return frame == source->first_frame || !watch->level->stepping;
}

/* ---- The tree ---- */

static bool may_have_bodies(Var node) {
    return gd_is_class(node, "PhysicsBody3D") || gd_is_class(node, "GridMap") ||
           (gd_is_class(node, "CSGShape3D") && gd_to_bool(gd_call(node, "is_root_shape")));
}

static void note(Watch *watch, Var node) {
    gd_store(watch->pending, key_of(gd_to_id(node)), gd_bool(true));
    *watch->alarm = true;
}

/* A shape's node comes or goes. */
static void note_parent(Watch *watch, Var node) {
    if (gd_is_class(node, "CollisionShape3D") || gd_is_class(node, "CollisionPolygon3D")) {
        Var parent = gd_call(node, "get_parent");
        if (bodies_of(watch, gd_to_id(parent))) note(watch, parent);
    }
}

static void on_node_added(void *watch, Var node) {
    if (may_have_bodies(node)) note(watch, node);
    note_parent(watch, node);
}

static void on_node_removed(void *user, Var node) {
    Watch *watch = user;
    Var key = key_of(gd_to_id(node));
    Source *source = table_find(watch->by_node, key);
    if (source) {
        ((Source *)list_take(&watch->sources, source->index))->index = source->index;
        table_put(watch->by_node, key, NULL);
        free(source);
    }
    for (PhysicsBody *body; (body = bodies_of(watch, gd_to_id(node)));) {
        level_remove(watch->level, body);
        *watch->alarm = true;
    }
    gd_call(watch->pending, "erase", key);
    note_parent(watch, node);
}

/* Returns whether the node must be read again. */
static bool read_node(Watch *watch, Var node) {
    if (gd_is_nil(node) || is_carried(node)) return false;
    if (!gd_is_class(node, "PhysicsBody3D")) return read_new_source(watch, node);
    PhysicsBody *body = bodies_of(watch, gd_to_id(node));
    if (body) {
        shapes_read(watch->level, body);
    } else {
        adopt(watch->level, BODY_NODE, gd_call(node, "get_rid"), node);
    }
    return false;
}

void watch_pending(Watch *watch) {
    Var keys = gd_call(watch->pending, "keys");
    for (size_t i = 0, count = gd_size(keys); i < count; i++) {
        GdMark mark = gd_mark();
        Var key = gd_at(keys, i);
        if (!read_node(watch, gd_object_by_id((uint64_t)gd_to_int(key))))
            gd_call(watch->pending, "erase", key);
        gd_release(mark);
    }
}

static void each_below(Watch *watch, Var top, void (*visit)(void *watch, Var node)) {
    Var nodes = gd_call(top, "find_children", gd_string("*"), gd_string("Node3D"), gd_bool(true),
                        gd_bool(false));
    gd_append(nodes, top);
    for (size_t i = 0, count = gd_size(nodes); i < count; i++) {
        GdMark mark = gd_mark();
        Var node = gd_at(nodes, i);
        if (gd_to_bool(gd_call(node, "is_inside_tree"))) visit(watch, node);
        gd_release(mark);
    }
}

static void read_afresh(void *user, Var node) {
    Watch *watch = user;
    Source *source = table_find(watch->by_node, key_of(gd_to_id(node)));
    if (source) read_source(watch, source, true);
    for (PhysicsBody *body = bodies_of(watch, gd_to_id(node)); body; body = body->sibling)
        read_body(watch->level, body);
}

void watch_below(Watch *watch, Var node) {
    each_below(watch, node, read_afresh);
}

void watch_start(Watch *watch, Level *level, Var node, bool *alarm) {
    Var tree = gd_call(node, "get_tree");
    *watch = (Watch){.level = level};
    watch->alarm = alarm;
    gd_keep(&watch->pending, gd_empty(GD_TYPE(DICTIONARY)));
    gd_keep(&watch->by_node, gd_empty(GD_TYPE(DICTIONARY)));
    gd_call(tree, "connect", gd_name("node_added"), gd_listener(node, on_node_added, watch));
    gd_call(tree, "connect", gd_name("node_removed"), gd_listener(node, on_node_removed, watch));
    each_below(watch, gd_call(tree, "get_root"), on_node_added);
}

void watch_free(Watch *watch) {
    for (size_t i = 0; i < watch->sources.count; i++) free(watch->sources.items[i]);
    free(watch->sources.items);
    gd_keep(&watch->pending, GD_NIL);
    gd_keep(&watch->by_node, GD_NIL);
}

/* ---- Each tick ---- */

void watch_moving(Watch *watch) {
    Level *level = watch->level;
    for (size_t i = 0; i < level->loose.count; i++) {
        PhysicsBody *body = level->loose.items[i];
        if (body->active || body->fresh) body_follow(level, body);
    }
}

void watch_in_turn(Watch *watch) {
    Level *level = watch->level;
    for (size_t i = 0; i < BODIES_PER_TICK && i < level->bodies.count; i++) {
        PhysicsBody *body = level->bodies.items[watch->next_body++ % level->bodies.count];
        if (body_follow(level, body)) shapes_check_next(level, body);
    }
    if (watch->sources.count == 0) return;
    Source *source = watch->sources.items[watch->next_source++ % watch->sources.count];
    if (source->wait > 0) {
        source->wait--;
    } else {
        read_source(watch, source, false);
    }
}
