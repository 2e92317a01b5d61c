#include "nav/build/repair.h"

#include "nav/build/builder.h"
#include "nav/build/signature.h"
#include "nav/trace.h"

/* Budget steps for skipping a tile or a node that is in no invalidated box. */
#define PASSING_STEPS (1.0 / 32)

/* A surface whose mesh has been replaced is being built again. Meanwhile it is repaired only where
 * the change is small: at most this many nodes, and this share of them all. */
enum { MOST_STOPGAP_NODES = 4096, STOPGAP_SHARE = 4 };

void lp_surface_invalidate(Surface *surface, lope_bounds bounds) {
    if (!surface->baseline && !surface_is_packed(surface)) return;
    if (!bounds_touch(&bounds, &bounds)) return; /* the box is empty */
    bounds = bounds_grow(bounds, lp_surface_reach(surface));
    surface->facts.repairing = true;
    size_t at = surface->swept_count;
    while (at < surface->change_count && !bounds_touch(&surface->changes[at], &bounds)) at++;
    if (at == surface->swept_count + MOST_CHANGES) at--;
    if (at == surface->change_count) surface->changes[surface->change_count++] = bounds;
    surface->changes[at] = bounds_join(surface->changes[at], bounds);
}

/* ---- The sweep ---- */

static void begin_sweep(Surface *surface) {
    surface->repairing = true;
    surface->swept_count = surface->change_count;
    surface->sweep_tile = 1;
    surface->sweep_node = 0;
    surface->changed = BOUNDS_EMPTY;
    for (size_t i = 0; i < surface->change_count; i++)
        surface->changed = bounds_join(surface->changed, surface->changes[i]);
}

static void end_sweep(Surface *surface) {
    surface->change_count -= surface->swept_count;
    for (size_t i = 0; i < surface->change_count; i++)
        surface->changes[i] = surface->changes[surface->swept_count + i];
    surface->swept_count = surface->sweep_tile = surface->sweep_node = 0;
}

static bool is_swept(const Surface *surface, lope_bounds bounds) {
    for (size_t i = 0; i < surface->swept_count; i++) {
        if (bounds_touch(&surface->changes[i], &bounds)) return true;
    }
    return false;
}

/* A tile's own nodes come first, and then all of the baseline's, even those that are removed. */
static NodeId next_in_tile(const Surface *surface, uint32_t tile, NodeId id) {
    if (baseline_node(surface, id)) return baseline_node(surface, id)->next;
    NodeId next = id ? node_at(surface, id)->next : surface->tiles.items[tile].first;
    if (next >= first_own_node(surface)) return next;
    return tile < first_own_tile(surface) ? surface->baseline->tiles.items[tile].first : 0;
}

static void check_node(Builder *builder, NodeId id, double *steps) {
    Surface *surface = builder->surface;
    Node *node = node_at(surface, id);
    const Node *place = node->tile ? node : baseline_node(surface, id);
    if (!is_swept(surface, (lope_bounds){place->feet, place->feet})) return;
    if (lp_builder_signature(builder, place, steps) == node->signature) {
        surface->facts.surveyed++;
        return;
    }
    lp_builder_enqueue(builder, id);
    node->invalidated = node->tile && node->queued;
}

/* Looks at one node, or passes over one tile. */
static void sweep(Builder *builder, double *steps) {
    Surface *surface = builder->surface;
    uint32_t tile = surface->sweep_tile;
    *steps -= PASSING_STEPS;
    if (tile >= surface->tiles.count) {
        end_sweep(surface);
        return;
    }
    if (surface->sweep_node) check_node(builder, surface->sweep_node, steps);
    if (builder->scout.out_of_memory) return;
    if (surface->sweep_node || is_swept(surface, lp_tile_bounds(surface, tile)))
        surface->sweep_node = next_in_tile(surface, tile, surface->sweep_node);
    if (!surface->sweep_node) surface->sweep_tile++;
}

/* ---- Ground that has been cut off ---- */

/* The islands that have none of the baseline's nodes, and no seed or body on them. */
typedef struct Orphans {
    const Surface *surface;
    bool *is_orphan; /* by island */
    size_t count;
} Orphans;

static void set_orphan(Orphans *orphans, NodeId id, bool is) {
    bool *was = &orphans->is_orphan[island_of(orphans->surface, id)];
    orphans->count = orphans->count + is - *was;
    *was = is;
}

static void keep_ground_under(Orphans *orphans, lope_point feet) {
    const Surface *surface = orphans->surface;
    if (node_at(surface, lp_surface_spot_under(surface->baseline, feet).node)->tile) return;
    NodeId id = lp_surface_spot_under(surface, feet).node;
    if (!id) id = lp_surface_nearest(surface, feet, surface->facts.snap, 0);
    if (id) set_orphan(orphans, id, false);
}

static void find_orphans(Orphans *orphans, Builder *builder, const Occupants *occupants) {
    const Surface *surface = orphans->surface;
    NodeId own = first_own_node(surface);
    for (NodeId id = own; id < surface->nodes.count; id++) {
        if (node_at(surface, id)->tile) set_orphan(orphans, id, true);
    }
    for (NodeId id = own; id < surface->nodes.count; id++) {
        const Node *node = node_at(surface, id);
        for (int i = 0; i < node->link_count; i++) {
            if (node->links[i] < own) set_orphan(orphans, id, false);
        }
    }
    for (size_t i = 0; orphans->count > 0 && i < occupants->count; i++) {
        const lope_point *feet = occupants->feet(occupants->user, i);
        if (feet) keep_ground_under(orphans, *feet);
    }
    for (uint32_t seed = 0; orphans->count > 0 && seed < surface->seeds.count; seed++) {
        keep_ground_under(orphans, surface->seeds.items[seed]);
        if (lp_builder_land(builder, seed)) keep_ground_under(orphans, builder->scout.home.feet);
    }
    lp_scout_take_steps(&builder->scout);
}

/* A crate may have been a step onto a roof. The roof goes when the crate does. */
static bool remove_orphans(Builder *builder, const Occupants *occupants) {
    Surface *surface = builder->surface;
    NodeId own = first_own_node(surface);
    if (own == surface->nodes.count) return true;
    if (!lp_surface_refresh(surface)) return false;
    size_t size = surface->islands + 1;
    Orphans orphans = {surface, lp_alloc(surface->allocator, size, sizeof(bool)), 0};
    if (!orphans.is_orphan) return false;
    find_orphans(&orphans, builder, occupants);
    /* A hub may be removed before the rest of its cluster, so each node first takes its island. */
    for (NodeId id = own; id < surface->nodes.count; id++)
        node_at(surface, id)->island = island_of(surface, id);
    for (NodeId id = own; !builder->scout.out_of_memory && id < surface->nodes.count; id++) {
        const Node *node = node_at(surface, id);
        if (node->tile && orphans.is_orphan[node->island]) lp_node_remove(surface, id);
    }
    lp_free(surface->allocator, orphans.is_orphan, size, sizeof(bool));
    return !builder->scout.out_of_memory;
}

/* ---- The repair loop ---- */

/* The ground may have been replaced whole, and left no node to spread from. */
static void plant_again(Builder *builder) {
    Surface *surface = builder->surface;
    for (uint32_t seed = 0; seed < surface->seeds.count && surface->queue.count == 0; seed++) {
        lope_point point = surface->seeds.items[seed];
        if (surface->building || bounds_hold(&surface->changed, &(lope_bounds){point, point}))
            lp_builder_plant(builder, seed);
    }
    lp_scout_take_steps(&builder->scout);
}

static bool is_better_left_to_rebuild(const Surface *surface) {
    size_t nodes = surface->queue.count - surface->queue_head;
    if (!surface->retired || !surface->baseline->outdated) return false;
    nodes += surface->nodes.count - first_own_node(surface);
    return nodes > MOST_STOPGAP_NODES || nodes > surface->baseline->nodes.count / STOPGAP_SHARE;
}

static void drop_work(Surface *surface) {
    for (size_t i = surface->queue_head; i < surface->queue.count; i++) {
        Node *node = node_at(surface, surface->queue.items[i]);
        node->queued = node->invalidated = false;
    }
    if (surface->task > 0)
        node_at(surface, surface->queue.items[surface->queue_head])->signature = 0;
    surface->queue.count = surface->queue_head = surface->task = 0;
    end_sweep(surface);
}

static bool end_repair(Builder *builder, const Occupants *occupants) {
    Surface *surface = builder->surface;
    if (!remove_orphans(builder, occupants) || !lp_surface_compact(surface)) return false;
    surface->repairing = false;
    surface->repairs++;
    lp_free_array(surface->allocator, &surface->image); /* the next save may be hours off */
    return true;
}

/* False without memory. */
static bool advance(Builder *builder, const Occupants *occupants, double *steps) {
    Surface *surface = builder->surface;
    if (!surface->repairing) begin_sweep(surface);
    if (surface->swept_count > 0) {
        sweep(builder, steps);
    } else if (surface->queue.count > 0) {
        lp_builder_visit(builder, steps);
    }
    if (surface->swept_count == 0 && surface->queue.count == 0) plant_again(builder);
    if (is_better_left_to_rebuild(surface)) drop_work(surface);
    if (builder->scout.out_of_memory) return false;
    return surface->swept_count > 0 || surface->queue.count > 0 || end_repair(builder, occupants);
}

bool lp_surface_repair(Surface *surface, const Terrain *terrain, const Occupants *occupants,
                       double *steps) {
    if (!surface_has_repairs(surface) || *steps <= 0) return true;
    surface->image.count = 0;
    Builder builder;
    lp_builder_begin(&builder, surface, terrain);
    bool ok = true;
    while (ok && *steps > 0 && surface_has_repairs(surface))
        ok = advance(&builder, occupants, steps);
    terrain->memory->limits += builder.full;
    return lp_surface_refresh_tiles(surface, SIZE_MAX) && ok;
}
