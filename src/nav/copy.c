#include "nav/copy.h"

#include <string.h>

static bool copy_tile(Surface *copy, const Surface *baseline, size_t index) {
    const Tile *from = &baseline->tiles.items[index];
    Tile *tile = &copy->tiles.items[index];
    if (!lp_reserve(copy->allocator, &tile->portals, from->portals.count)) return false;
    memcpy(tile->place, from->place, sizeof tile->place);
    tile->first = from->first;
    tile->staleness = VALID;
    tile->altered = false;
    tile->portals.count = from->portals.count;
    for (size_t i = 0; i < from->portals.count; i++)
        tile->portals.items[i] = from->portals.items[i];
    return true;
}

/* The spare is complete once its `baseline` is set. */
bool lp_baseline_prepare_copy(Surface *baseline, size_t most) {
    if (baseline_has_copy(baseline)) return true;
    if (!baseline->spare) baseline->spare = lp_surface_create_like(baseline, &baseline->profile);
    Surface *copy = baseline->spare;
    if (!copy || !lp_reserve(copy->allocator, &copy->nodes, baseline->nodes.count) ||
        !lp_reserve(copy->allocator, &copy->tiles, baseline->tiles.count))
        return false;
    for (; most > 0 && copy->nodes.count < baseline->nodes.count; most--, copy->nodes.count++)
        copy->nodes.items[copy->nodes.count] = baseline->nodes.items[copy->nodes.count];
    for (; most > 0 && copy->tiles.count < baseline->tiles.count; most--, copy->tiles.count++) {
        copy->tiles.items[copy->tiles.count] = (Tile){0};
        if (!copy_tile(copy, baseline, copy->tiles.count)) return false;
    }
    if (most == 0) return true;
    if (!lp_surface_index_tiles(copy)) return false;
    copy->baseline = baseline;
    return true;
}

static bool revert_graph(Surface *copy) {
    const Surface *baseline = copy->baseline;
    bool has_own_tiles = copy->tiles.count > baseline->tiles.count;
    while (copy->tiles.count > baseline->tiles.count) {
        Tile *last = &copy->tiles.items[--copy->tiles.count];
        lp_free_array(copy->allocator, &last->portals);
    }
    for (size_t i = 1; i < copy->tiles.count; i++) {
        if (!copy->tiles.items[i].altered) continue;
        for (NodeId id = baseline->tiles.items[i].first; id; id = node_at(baseline, id)->next)
            *node_at(copy, id) = *node_at(baseline, id);
        if (!copy_tile(copy, baseline, i)) return false;
    }
    for (size_t i = copy->queue_head; i < copy->queue.count; i++) {
        Node *node = node_at(copy, copy->queue.items[i]);
        node->queued = node->invalidated = false;
    }
    copy->nodes.count = baseline->nodes.count;
    copy->stale.count = copy->queue.count = copy->image.count = 0;
    return !has_own_tiles || lp_surface_index_tiles(copy);
}

Surface *lp_baseline_take_copy(Surface *baseline) {
    if (!lp_baseline_prepare_copy(baseline, SIZE_MAX)) return NULL;
    Surface *copy = baseline->spare;
    baseline->spare = NULL;
    if (!revert_graph(copy)) return lp_surface_destroy(copy), NULL;
    *copy = (Surface){.allocator = copy->allocator,
                      .profile = baseline->profile,
                      .facts = baseline->facts,
                      .max_nodes = baseline->max_nodes,
                      .seeds = copy->seeds,
                      .nodes = copy->nodes,
                      .tiles = copy->tiles,
                      .table = copy->table,
                      .stale = copy->stale,
                      .islands_are_stale = true,
                      .queue = copy->queue,
                      .changed = BOUNDS_EMPTY,
                      .baseline = baseline,
                      .image = copy->image};
    return copy;
}

void lp_surface_recycle(Surface *surface) {
    if (surface && surface->baseline && !surface->baseline->spare) {
        surface->baseline->spare = surface;
        return;
    }
    lp_surface_destroy(surface);
}
