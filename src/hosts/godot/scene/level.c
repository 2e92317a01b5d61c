#include "hosts/godot/scene/level.h"

#include <lope/navigation.h>

/* The large tree is built again once the small one has wasted the work of so many such builds. */
#define WASTED_BUILDS 4

#define TABLES(level)                                                                              \
    {                                                                                              \
        &(level)->by_rid, &(level)->by_node, &(level)->by_solid, &(level)->geometries,             \
            &(level)->materials                                                                    \
    }

void level_init(Level *level) {
    *level = (Level){.server = gd_singleton("PhysicsServer3D"), .tick = 1};
    Var *tables[] = TABLES(level);
    for (size_t i = 0; i < COUNT_OF(tables); i++) gd_keep(tables[i], gd_empty(GD_TYPE(DICTIONARY)));
}

static void free_body(Level *level, PhysicsBody *body) {
    GdMark mark = gd_mark();
    shapes_free(level, body);
    free(body);
    gd_release(mark);
}

void level_free(Level *level) {
    for (size_t i = 0; i < level->bodies.count; i++) free_body(level, level->bodies.items[i]);
    Var materials = gd_call(level->materials, "keys");
    for (size_t i = gd_size(materials); i-- > 0;)
        free(table_find(level->materials, gd_at(materials, i)));
    Var *tables[] = TABLES(level);
    for (size_t i = 0; i < COUNT_OF(tables); i++) gd_keep(tables[i], GD_NIL);
    free(level->bodies.items);
    free(level->graveyard.items);
    free(level->resting.items);
    free(level->loose.items);
    tree_free(&level->resting_tree);
    tree_free(&level->loose_tree);
}

void level_report(const Level *level, lope_bounds bounds) {
    if (!box_is_empty(bounds))
        lope_world_solids_changed_in(level->world, box_within_range(bounds), NULL);
}

void level_await_server(const Level *level) {
    gd_call(level->server, "space_is_active", level->space);
}

/* ---- Adding and removing ---- */

static Var key_of(uint64_t id) {
    return gd_int((int64_t)id);
}

PhysicsBody *level_find(const Level *level, lope_solid solid) {
    return table_find(level->by_solid, key_of(solid.id));
}

/* A solid's id breaks ties between contacts, and is in saved games. So it comes from the node's
 * path, which is the same in each run. The bodies of one node differ in where their shapes are. */
static lope_solid name_solid(const Level *level, const PhysicsBody *body, Var node) {
    const char *name = gd_is_class(node, "Node") && gd_to_bool(gd_call(node, "is_inside_tree"))
                           ? gd_to_text(gd_call(node, "get_path"))
                           : "";
    if (body->kind >= BODY_GRID &&
        gd_to_int(gd_call(level->server, "body_get_shape_count", body->rid)))
        name = gd_format(
            "%s %s", name,
            gd_to_text(gd_call(level->server, "body_get_shape_transform", body->rid, gd_int(0))));
    if (body->kind == BODY_BARE) name = gd_format("%s %s", name, gd_to_text(body->rid));
    uint64_t hash = UINT64_C(14695981039346656037); /* FNV-1a */
    for (; *name; name++) hash = (hash ^ (unsigned char)*name) * UINT64_C(1099511628211);
    lope_solid solid = {(hash >> 2) + 1};
    while (level_find(level, solid)) solid.id++;
    return solid;
}

PhysicsBody *level_add(Level *level, BodyKind kind, Var rid, Var node) {
    PhysicsBody *body = gd_alloc(1, sizeof *body);
    *body = (PhysicsBody){.kind = kind,
                          .node = gd_to_id(node),
                          .conveys = gd_is_class(node, "StaticBody3D"),
                          .pose = AFFINE_IDENTITY,
                          .stretch = AFFINE_IDENTITY,
                          .bounds = NO_BOUNDS,
                          .swept = NO_BOUNDS,
                          .settled = NO_BOUNDS,
                          .still = INFINITY,
                          .loose = true};
    gd_keep(&body->rid, rid);
    body->solid = name_solid(level, body, node);
    body->index = list_add(&level->bodies, body);
    body->slot = list_add(&level->loose, body);
    body->sibling = table_find(level->by_node, key_of(body->node));
    table_put(level->by_node, key_of(body->node), body);
    table_put(level->by_rid, rid, body);
    table_put(level->by_solid, key_of(body->solid.id), body);
    return body;
}

void level_remove(Level *level, PhysicsBody *body) {
    if (body->gone) return;
    level_report(level, box_join(body->bounds, body->settled));
    level_loosen(level, body);
    body->gone = true;
    list_add(&level->graveyard, body);
    table_put(level->by_rid, body->rid, NULL);
    table_put(level->by_solid, key_of(body->solid.id), NULL);
    PhysicsBody *first = table_find(level->by_node, key_of(body->node)), **link = &first;
    while (*link && *link != body) link = &(*link)->sibling;
    *link = body->sibling;
    table_put(level->by_node, key_of(body->node), first);
}

/* ---- The trees ---- */

void level_loosen(Level *level, PhysicsBody *body) {
    level->loose_changed = true;
    if (body->loose) return;
    level->resting.items[body->slot] = NULL;
    body->slot = list_add(&level->loose, body);
    body->loose = true;
}

static void bury(Level *level, PhysicsBody *body) {
    ((PhysicsBody *)list_take(&level->bodies, body->index))->index = body->index;
    ((PhysicsBody *)list_take(&level->loose, body->slot))->slot = body->slot;
    free_body(level, body);
}

static lope_bounds swept_of(const void *list, size_t index) {
    return ((const PhysicsBody *)((const List *)list)->items[index])->swept;
}

static void sort_out(Level *level) {
    level->resting.count = level->loose.count = level->waste = 0;
    for (size_t i = 0; i < level->bodies.count; i++) {
        PhysicsBody *body = level->bodies.items[i];
        body->loose = body->active || body->fresh;
        body->slot = list_add(body->loose ? &level->loose : &level->resting, body);
    }
    tree_build(&level->resting_tree, level->resting.count, swept_of, &level->resting);
}

void level_commit(Level *level) {
    while (level->graveyard.count > 0)
        bury(level, list_take(&level->graveyard, level->graveyard.count - 1));
    if (!level->loose_changed) return;
    for (size_t i = 0; i < level->loose.count; i++)
        level->waste += !((const PhysicsBody *)level->loose.items[i])->active;
    if (level->waste > WASTED_BUILDS * level->resting.count) sort_out(level);
    tree_build(&level->loose_tree, level->loose.count, swept_of, &level->loose);
    level->loose_changed = false;
}

/* ---- Searching ---- */

typedef struct BodySearch {
    const Level *level;
    lope_bounds box;
    void (*visit)(const struct BodySearch *search, PhysicsBody *body);
    void *user;
    const List *list;
} BodySearch;

static void offer_body(void *user, size_t index) {
    const BodySearch *search = user;
    PhysicsBody *body = search->list->items[index];
    if (body && !body->gone && box_touches(&body->swept, &search->box)) search->visit(search, body);
}

static void search_bodies(BodySearch search) {
    search.list = &search.level->resting;
    tree_search(&search.level->resting_tree, &search.box, offer_body, &search);
    search.list = &search.level->loose;
    tree_search(&search.level->loose_tree, &search.box, offer_body, &search);
}

static void collect(const BodySearch *search, PhysicsBody *body) {
    list_add(search->user, body);
}

PhysicsBody **level_near(const Level *level, lope_bounds box) {
    List found = {0};
    search_bodies((BodySearch){level, box, collect, &found, NULL});
    PhysicsBody **bodies = gd_scratch(found.count + 1, sizeof(PhysicsBody *));
    for (size_t i = 0; i < found.count; i++) bodies[i] = found.items[i];
    free(found.items);
    return bodies;
}

static void gather_body(const BodySearch *search, PhysicsBody *body) {
    lope_gather *gather = search->user;
    uint32_t wanted = gather->collides_with ? gather->collides_with : LOPE_ALL_LAYERS;
    if (!(body->layers & wanted) || !(body->movable ? gather->moving : gather->fixed)) return;
    Affine inverse = affine_inverse(&body->pose);
    lope_bounds box = box_grow(search->box, body_sweep(body, search->box, search->level->dt));
    BodyGather request = {gather,
                          body->solid,
                          body->movable ? &body->motion : NULL,
                          &body->pose,
                          &body->stretch,
                          body->rotation,
                          box,
                          affine_bounds(&inverse, box),
                          body->pieces};
    gather->layers = body->layers;
    tree_search(&body->tree, &request.local_box, piece_gather, &request);
}

void level_gather(const Level *level, lope_gather *gather) {
    lope_bounds box = box_within_range(box_grow(gather->bounds, 1e-6));
    search_bodies((BodySearch){level, box, gather_body, gather, NULL});
}
