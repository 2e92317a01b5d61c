/* What is worked out from a surface's links: patches, gates and islands. */
#include "nav/surface.h"

#define FOR_NODES(id, surface, tile)                                                               \
    for (NodeId id = (tile)->first; (id); (id) = node_at(surface, id)->next)

static void mark(Surface *surface, uint32_t index, uint8_t staleness) {
    Tile *tile = &surface->tiles.items[index];
    if (tile->staleness == FRESH) surface->stale.items[surface->stale.count++] = index;
    if (tile->staleness < staleness) tile->staleness = staleness;
    tile->altered = true;
}

void lp_tile_spoil(Surface *surface, uint32_t tile) {
    mark(surface, tile, SPOILT);
}

static void mark_neighbours(Surface *surface, const Tile *tile) {
    FOR_NODES(id, surface, tile) {
        const Node *node = node_at(surface, id);
        for (int i = 0; i < node->link_count; i++)
            mark(surface, node_at(surface, node->links[i])->tile, BESIDE_SPOILT);
    }
}

/* ---- Patches ---- */

/* Lists the nodes of the tile that can be reached from one, and gives them that one as hub. */
static bool flood_patch(Surface *surface, NodeId first, NodeList *patch) {
    patch->count = 0;
    node_at(surface, first)->hub = first;
    if (!lp_push(surface->allocator, patch, first)) return false;
    for (size_t done = 0; done < patch->count; done++) {
        const Node *node = node_at(surface, patch->items[done]);
        for (int i = 0; i < node->link_count; i++) {
            Node *other = node_at(surface, node->links[i]);
            if (other->tile != node->tile || other->hub) continue;
            other->hub = first;
            if (!lp_push(surface->allocator, patch, node->links[i])) return false;
        }
    }
    return true;
}

static NodeId middle_of(const Surface *surface, const NodeList *patch) {
    lope_point origin = node_at(surface, patch->items[0])->feet;
    lope_vec sum = VEC_ZERO;
    for (size_t i = 0; i < patch->count; i++)
        sum = vec_add(sum, vec_sub(node_at(surface, patch->items[i])->feet, origin));
    lope_point middle = vec_add_scaled(origin, sum, 1 / (double)patch->count);
    NodeId best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < patch->count; i++) {
        double distance = vec_distance(node_at(surface, patch->items[i])->feet, middle);
        if (distance < least) least = distance, best = patch->items[i];
    }
    return best;
}

static bool find_patches(Surface *surface, const Tile *tile, NodeList *patch) {
    FOR_NODES(id, surface, tile) node_at(surface, id)->hub = 0;
    FOR_NODES(id, surface, tile) {
        if (node_at(surface, id)->hub) continue;
        if (!flood_patch(surface, id, patch)) return false;
        NodeId hub = middle_of(surface, patch);
        for (size_t i = 0; i < patch->count; i++) node_at(surface, patch->items[i])->hub = hub;
    }
    return true;
}

static bool add_gate(Surface *surface, Tile *tile, Gate gate) {
    for (size_t i = 0; i < tile->gates.count; i++) {
        const Gate *known = &tile->gates.items[i];
        if (known->hub == gate.hub && known->other_hub == gate.other_hub) return true;
    }
    return lp_push(surface->allocator, &tile->gates, gate);
}

/* A patch with no way out has a gate to itself, so that the gates name every hub. */
static bool find_gates(Surface *surface, Tile *tile) {
    tile->gates.count = 0;
    FOR_NODES(id, surface, tile) {
        const Node *node = node_at(surface, id);
        if (node->hub == id && !add_gate(surface, tile, (Gate){id, id})) return false;
        for (int i = 0; i < node->link_count; i++) {
            NodeId other = node_at(surface, node->links[i])->hub;
            if (other != node->hub && !add_gate(surface, tile, (Gate){node->hub, other}))
                return false;
        }
    }
    return true;
}

/* ---- Islands ---- */

static bool flood_island(Surface *surface, NodeId first, NodeList *hubs) {
    uint32_t island = (uint32_t)++surface->islands;
    hubs->count = 0;
    node_at(surface, first)->island = island;
    if (!lp_push(surface->allocator, hubs, first)) return false;
    while (hubs->count > 0) {
        NodeId hub = hubs->items[--hubs->count];
        const Tile *tile = &surface->tiles.items[node_at(surface, hub)->tile];
        for (size_t i = 0; i < tile->gates.count; i++) {
            Gate gate = tile->gates.items[i];
            if (gate.hub != hub || node_at(surface, gate.other_hub)->island) continue;
            node_at(surface, gate.other_hub)->island = island;
            if (!lp_push(surface->allocator, hubs, gate.other_hub)) return false;
        }
    }
    return true;
}

static bool find_islands(Surface *surface, NodeList *hubs) {
    const Tile *first = surface->tiles.items, *end = first + surface->tiles.count;
    surface->islands = 0;
    for (const Tile *tile = first; tile < end; tile++) {
        for (size_t i = 0; i < tile->gates.count; i++)
            node_at(surface, tile->gates.items[i].hub)->island = 0;
    }
    for (const Tile *tile = first; tile < end; tile++) {
        for (size_t i = 0; i < tile->gates.count; i++) {
            NodeId hub = tile->gates.items[i].hub;
            if (!node_at(surface, hub)->island && !flood_island(surface, hub, hubs)) return false;
        }
    }
    return true;
}

/* ---- All of it ---- */

static Tile *stale_tile(const Surface *surface, size_t index) {
    return &surface->tiles.items[surface->stale.items[index]];
}

bool lp_surface_refresh_tiles(Surface *surface, size_t most) {
    size_t count = surface->stale.count < most ? surface->stale.count : most;
    if (count == 0) return true;
    size_t first = surface->stale.count - count;
    surface->islands_are_stale = true;
    NodeList list = {0};
    bool ok = lp_surface_find_room(surface, surface->stale.items + first, count);
    for (size_t i = first; ok && i < first + count; i++) {
        mark_neighbours(surface, stale_tile(surface, i));
        ok = find_patches(surface, stale_tile(surface, i), &list);
    }
    for (size_t i = first; ok && i < surface->stale.count; i++)
        ok = find_gates(surface, stale_tile(surface, i));
    lp_free_array(surface->allocator, &list);
    while (ok && surface->stale.count > first)
        stale_tile(surface, --surface->stale.count)->staleness = FRESH;
    return ok;
}

bool lp_surface_refresh(Surface *surface) {
    if (!lp_surface_refresh_tiles(surface, SIZE_MAX)) return false;
    NodeList list = {0};
    if (surface->islands_are_stale) surface->islands_are_stale = !find_islands(surface, &list);
    lp_free_array(surface->allocator, &list);
    surface->facts.island_count = surface->islands;
    return !surface->islands_are_stale;
}
