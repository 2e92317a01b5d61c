/* The coarse graph for hierarchical pathfinding, derived from a surface's links: clusters, portals
 * and islands. */
#include "nav/surface.h"

#define FOR_NODES(id, surface, tile)                                                               \
    for (NodeId id = (tile)->first; (id); (id) = node_at(surface, id)->next)

static void mark(Surface *surface, uint32_t index, uint8_t staleness) {
    Tile *tile = &surface->tiles.items[index];
    if (tile->staleness == VALID) surface->stale.items[surface->stale.count++] = index;
    if (tile->staleness < staleness) tile->staleness = staleness;
    tile->altered = true;
}

void lp_tile_invalidate(Surface *surface, uint32_t tile) {
    mark(surface, tile, INVALID);
}

static void mark_neighbours(Surface *surface, const Tile *tile) {
    FOR_NODES(id, surface, tile) {
        const Node *node = node_at(surface, id);
        for (int i = 0; i < node->link_count; i++)
            mark(surface, node_at(surface, node->links[i])->tile, BESIDE_INVALID);
    }
}

/* ---- Clusters ---- */

/* Flood-fills the tile from `first`. Lists the nodes reached, with `first` as their provisional
 * hub. */
static bool flood_cluster(Surface *surface, NodeId first, NodeList *cluster) {
    cluster->count = 0;
    node_at(surface, first)->hub = first;
    if (!lp_push(surface->allocator, cluster, first)) return false;
    for (size_t done = 0; done < cluster->count; done++) {
        const Node *node = node_at(surface, cluster->items[done]);
        for (int i = 0; i < node->link_count; i++) {
            Node *other = node_at(surface, node->links[i]);
            if (other->tile != node->tile || other->hub) continue;
            other->hub = first;
            if (!lp_push(surface->allocator, cluster, node->links[i])) return false;
        }
    }
    return true;
}

static NodeId middle_of(const Surface *surface, const NodeList *cluster) {
    lope_point origin = node_at(surface, cluster->items[0])->feet;
    lope_vec sum = VEC_ZERO;
    for (size_t i = 0; i < cluster->count; i++)
        sum = vec_add(sum, vec_sub(node_at(surface, cluster->items[i])->feet, origin));
    lope_point middle = vec_add_scaled(origin, sum, 1 / (double)cluster->count);
    NodeId best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < cluster->count; i++) {
        double distance = vec_distance(node_at(surface, cluster->items[i])->feet, middle);
        if (distance < least) least = distance, best = cluster->items[i];
    }
    return best;
}

static bool find_clusters(Surface *surface, const Tile *tile, NodeList *cluster) {
    FOR_NODES(id, surface, tile) node_at(surface, id)->hub = 0;
    FOR_NODES(id, surface, tile) {
        if (node_at(surface, id)->hub) continue;
        if (!flood_cluster(surface, id, cluster)) return false;
        NodeId hub = middle_of(surface, cluster);
        for (size_t i = 0; i < cluster->count; i++) node_at(surface, cluster->items[i])->hub = hub;
    }
    return true;
}

static bool add_portal(Surface *surface, Tile *tile, Portal portal) {
    for (size_t i = 0; i < tile->portals.count; i++) {
        const Portal *known = &tile->portals.items[i];
        if (known->hub == portal.hub && known->other_hub == portal.other_hub) return true;
    }
    return lp_push(surface->allocator, &tile->portals, portal);
}

/* Every cluster also has a portal to itself, so that the portals name every hub. */
static bool find_portals(Surface *surface, Tile *tile) {
    tile->portals.count = 0;
    FOR_NODES(id, surface, tile) {
        const Node *node = node_at(surface, id);
        if (node->hub == id && !add_portal(surface, tile, (Portal){id, id})) return false;
        for (int i = 0; i < node->link_count; i++) {
            NodeId other = node_at(surface, node->links[i])->hub;
            if (other != node->hub && !add_portal(surface, tile, (Portal){node->hub, other}))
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
        for (size_t i = 0; i < tile->portals.count; i++) {
            Portal portal = tile->portals.items[i];
            if (portal.hub != hub || node_at(surface, portal.other_hub)->island) continue;
            node_at(surface, portal.other_hub)->island = island;
            if (!lp_push(surface->allocator, hubs, portal.other_hub)) return false;
        }
    }
    return true;
}

static bool find_islands(Surface *surface, NodeList *hubs) {
    const Tile *first = surface->tiles.items, *end = first + surface->tiles.count;
    surface->islands = 0;
    for (const Tile *tile = first; tile < end; tile++) {
        for (size_t i = 0; i < tile->portals.count; i++)
            node_at(surface, tile->portals.items[i].hub)->island = 0;
    }
    for (const Tile *tile = first; tile < end; tile++) {
        for (size_t i = 0; i < tile->portals.count; i++) {
            NodeId hub = tile->portals.items[i].hub;
            if (!node_at(surface, hub)->island && !flood_island(surface, hub, hubs)) return false;
        }
    }
    return true;
}

/* ---- Refreshing ---- */

static Tile *stale_tile(const Surface *surface, size_t index) {
    return &surface->tiles.items[surface->stale.items[index]];
}

bool lp_surface_refresh_tiles(Surface *surface, size_t most) {
    size_t count = surface->stale.count < most ? surface->stale.count : most;
    if (count == 0) return true;
    size_t first = surface->stale.count - count;
    surface->islands_are_stale = true;
    NodeList list = {0};
    bool ok = lp_surface_find_clearance(surface, surface->stale.items + first, count);
    for (size_t i = first; ok && i < first + count; i++) {
        mark_neighbours(surface, stale_tile(surface, i));
        ok = find_clusters(surface, stale_tile(surface, i), &list);
    }
    for (size_t i = first; ok && i < surface->stale.count; i++)
        ok = find_portals(surface, stale_tile(surface, i));
    lp_free_array(surface->allocator, &list);
    while (ok && surface->stale.count > first)
        stale_tile(surface, --surface->stale.count)->staleness = VALID;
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
