#include "nav/surface.h"

#include "base/bytes.h"
#include "base/trig.h"

#define SIN_60 0.86602540378443865

/* ---- Agent profiles ---- */

AgentProfile lp_profile_of(const Settings *settings) {
    double length = settings->length > 2 * settings->radius ? settings->length : 0;
    return (AgentProfile){
        {settings->radius, settings->height, length}, settings->step_height, settings->max_slope};
}

bool lp_profile_covers(const AgentProfile *profile, const AgentProfile *other) {
    return profile->size.radius >= other->size.radius &&
           profile->size.height >= other->size.height &&
           profile->size.length >= other->size.length &&
           profile->step_height <= other->step_height && profile->max_slope <= other->max_slope;
}

bool lp_same_profile(const AgentProfile *a, const AgentProfile *b) {
    return lp_profile_covers(a, b) && lp_profile_covers(b, a);
}

/* ---- Surfaces ---- */

Surface *lp_surface_for(const SurfaceList *surfaces, const AgentProfile *profile) {
    Surface *best = NULL;
    for (size_t i = 0; i < surfaces->count; i++) {
        Surface *surface = surfaces->items[i];
        if (surface->retired || !lp_profile_covers(&surface->profile, profile)) continue;
        if (!best || lp_profile_covers(&best->profile, &surface->profile)) best = surface;
    }
    return best;
}

Surface *lp_surface_in_service(const SurfaceList *surfaces, Surface *surface) {
    for (size_t i = 0; surface && surface->stand_in.id && i < surfaces->count; i++) {
        if (surfaces->items[i]->handle.id == surface->stand_in.id) return surfaces->items[i];
    }
    return surface;
}

Surface *lp_surface_create(const AgentProfile *profile, const lope_allocator *allocator) {
    Surface *surface = lp_alloc(allocator, 1, sizeof *surface);
    if (!surface) return NULL;
    surface->allocator = allocator;
    surface->profile = *profile;
    surface->facts.spacing = SPACING * profile->size.radius;
    surface->changed = surface->unseen = BOUNDS_EMPTY;
    if (lp_push(allocator, &surface->nodes, (Node){0}) &&
        lp_push(allocator, &surface->tiles, (Tile){0}))
        return surface;
    return lp_surface_destroy(surface), NULL;
}

Surface *lp_surface_create_like(const Surface *other, const AgentProfile *profile) {
    Surface *surface = lp_surface_create(profile, other->allocator);
    if (!surface || !lp_reserve(other->allocator, &surface->seeds, other->seeds.count))
        return lp_surface_destroy(surface), NULL;
    for (size_t i = 0; i < other->seeds.count; i++)
        surface->seeds.items[surface->seeds.count++] = other->seeds.items[i];
    surface->max_nodes = other->max_nodes;
    surface->facts.range = other->facts.range;
    surface->facts.snap = other->facts.snap;
    return surface;
}

void lp_surface_destroy(Surface *surface) {
    if (!surface) return;
    lp_surface_destroy(surface->spare);
    const lope_allocator *allocator = surface->allocator;
    for (size_t i = 0; i < surface->tiles.count; i++)
        lp_free_array(allocator, &surface->tiles.items[i].portals);
    lp_free_array(allocator, &surface->seeds);
    lp_free_array(allocator, &surface->nodes);
    lp_free_array(allocator, &surface->tiles);
    lp_free_array(allocator, &surface->table);
    lp_free_array(allocator, &surface->stale);
    lp_free_array(allocator, &surface->queue);
    lp_free_array(allocator, &surface->image);
    lp_free_array(allocator, &surface->recipe);
    lp_free(allocator, surface, 1, sizeof *surface);
}

/* ---- Tiles ---- */

/* The first seed is well inside its tile, so that a level floor is not cut by a tile's face. */
static const double inside[3] = {0.46, 0.53, 0.51};

static void place_of(const Surface *surface, lope_point point, int64_t place[3]) {
    lope_vec offset = vec_sub(point, surface->seeds.items[0]);
    for (int axis = 0; axis < 3; axis++) {
        double along = lp_clamp(vec_part(offset, axis), -4e9, 4e9);
        place[axis] = (int64_t)floor(along / (TILE_SIZE * surface->facts.spacing) + inside[axis]);
    }
}

/* The box is padded by a hundredth of a tile, for rounding. */
lope_bounds lp_tile_bounds(const Surface *surface, uint32_t tile) {
    const int64_t *place = surface->tiles.items[tile].place;
    double size = TILE_SIZE * surface->facts.spacing;
    lope_vec middle = {(double)place[0] + 0.5 - inside[0], (double)place[1] + 0.5 - inside[1],
                       (double)place[2] + 0.5 - inside[2]};
    lope_point center = vec_add_scaled(surface->seeds.items[0], middle, size);
    return bounds_grow((lope_bounds){center, center}, 0.51 * size);
}

/* The tile's entry in the hash table, or the empty entry where it belongs. Probes linearly. */
static uint32_t *entry_for(const Surface *surface, const int64_t place[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) hash = digest_whole(hash, (uint64_t)place[axis]);
    for (hash >>= 32;; hash++) {
        uint32_t *entry = &surface->table.items[hash & (surface->table.count - 1)];
        const int64_t *own = surface->tiles.items[*entry].place;
        if (!*entry || (own[0] == place[0] && own[1] == place[1] && own[2] == place[2]))
            return entry;
    }
}

static bool make_room_for_tile(Surface *surface) {
    const lope_allocator *allocator = surface->allocator;
    size_t tiles = surface->tiles.count + 1, size = surface->table.count;
    if (!lp_reserve(allocator, &surface->tiles, tiles) ||
        !lp_reserve(allocator, &surface->stale, tiles))
        return false;
    if (2 * tiles <= size) return true;
    while (size < 2 * tiles) size = size ? 2 * size : 64;
    if (!lp_reserve(allocator, &surface->table, size)) return false;
    surface->table.count = size;
    for (size_t i = 0; i < size; i++) surface->table.items[i] = 0;
    for (uint32_t tile = 1; tile < surface->tiles.count; tile++)
        *entry_for(surface, surface->tiles.items[tile].place) = tile;
    return true;
}

bool lp_surface_index_tiles(Surface *surface) {
    surface->table.count = 0;
    return make_room_for_tile(surface);
}

uint32_t lp_tile_at(Surface *surface, const int64_t place[3]) {
    if (!make_room_for_tile(surface)) return 0;
    uint32_t *entry = entry_for(surface, place);
    if (!*entry) {
        *entry = (uint32_t)surface->tiles.count;
        surface->tiles.items[surface->tiles.count++] =
            (Tile){.place = {place[0], place[1], place[2]}};
    }
    return *entry;
}

static void visit_tile(const Surface *surface, uint32_t tile, NodeFn *visit, void *user) {
    for (NodeId id = surface->tiles.items[tile].first; id; id = node_at(surface, id)->next)
        visit(user, id, node_at(surface, id));
}

static bool is_between(const int64_t low[3], const int64_t place[3], const int64_t high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (place[axis] < low[axis] || place[axis] > high[axis]) return false;
    }
    return true;
}

void lp_surface_visit(const Surface *surface, lope_bounds bounds, NodeFn *visit, void *user) {
    if (surface->table.count == 0) return;
    int64_t low[3], high[3], at[3];
    place_of(surface, bounds.min, low);
    place_of(surface, bounds.max, high);
    double places = 1;
    for (int axis = 0; axis < 3; axis++) places *= (double)(high[axis] - low[axis] + 1);
    if (places > (double)surface->tiles.count) {
        for (uint32_t tile = 1; tile < surface->tiles.count; tile++) {
            if (is_between(low, surface->tiles.items[tile].place, high))
                visit_tile(surface, tile, visit, user);
        }
        return;
    }
    for (at[0] = low[0]; at[0] <= high[0]; at[0]++) {
        for (at[1] = low[1]; at[1] <= high[1]; at[1]++) {
            for (at[2] = low[2]; at[2] <= high[2]; at[2]++)
                visit_tile(surface, *entry_for(surface, at), visit, user);
        }
    }
}

/* ---- Nodes ---- */

static NodeId *place_in_list(Surface *surface, uint32_t tile, NodeId id) {
    NodeId *link = &surface->tiles.items[tile].first;
    while (*link > id) link = &node_at(surface, *link)->next;
    return link;
}

static void put_in_tile(Surface *surface, NodeId id, uint32_t tile) {
    NodeId *link = place_in_list(surface, tile, id);
    node_at(surface, id)->tile = tile;
    node_at(surface, id)->next = *link;
    *link = id;
    surface->facts.node_count++;
    lp_tile_invalidate(surface, tile);
}

bool lp_tile_add_node(Surface *surface, NodeId id) {
    int64_t place[3];
    place_of(surface, node_at(surface, id)->feet, place);
    uint32_t tile = lp_tile_at(surface, place);
    if (tile) put_in_tile(surface, id, tile);
    return tile != 0;
}

void lp_tile_remove_node(Surface *surface, NodeId id) {
    Node *node = node_at(surface, id);
    *place_in_list(surface, node->tile, id) = node->next;
    lp_tile_invalidate(surface, node->tile);
    node->tile = 0;
    surface->facts.node_count--;
}

/* Returns one past the last node if there is no gap. */
static NodeId lowest_free_id(Surface *surface) {
    NodeId id = surface->first_free, own = first_own_node(surface);
    if (id < own) id = own;
    while (id < surface->nodes.count && node_at(surface, id)->tile) id++;
    surface->first_free = id;
    while (id < surface->nodes.count &&
           (node_at(surface, id)->tile || node_at(surface, id)->queued))
        id++;
    return id;
}

NodeId lp_node_add(Surface *surface, const Node *node) {
    if (!make_room_for_tile(surface)) return 0;
    NodeId id = lowest_free_id(surface);
    if (id == surface->nodes.count && !lp_push(surface->allocator, &surface->nodes, *node))
        return 0;
    *node_at(surface, id) = *node;
    lp_tile_add_node(surface, id);
    return id;
}

void lp_node_remove(Surface *surface, NodeId id) {
    Node *node = node_at(surface, id);
    while (node->link_count > 0) lp_nodes_unlink(surface, id, node->links[0]);
    lp_tile_remove_node(surface, id);
    *node = (Node){.signature = node->signature, .queued = node->queued};
    if (id >= first_own_node(surface) && id < surface->first_free) surface->first_free = id;
}

/* ---- Compacting ---- */

static void renumber_node(Surface *surface, NodeId from, NodeId to) {
    Node *node = node_at(surface, to);
    *node = *node_at(surface, from);
    lp_tile_remove_node(surface, from);
    put_in_tile(surface, to, node->tile);
    for (int i = 0; i < node->link_count; i++) {
        Node *other = node_at(surface, node->links[i]);
        for (int j = 0; j < other->link_count; j++) {
            if (other->links[j] == from) other->links[j] = to;
        }
    }
}

static void compact_nodes(Surface *surface) {
    for (NodeId gap; (gap = lowest_free_id(surface)) < surface->nodes.count;) {
        NodeId last = (NodeId)surface->nodes.count - 1;
        if (node_at(surface, last)->tile) renumber_node(surface, last, gap);
        surface->nodes.count--;
    }
}

static bool compact_tiles(Surface *surface) {
    Tile *tiles = surface->tiles.items;
    uint32_t kept = first_own_tile(surface);
    for (uint32_t tile = kept; tile < surface->tiles.count; tile++) {
        if (!tiles[tile].first) {
            lp_free_array(surface->allocator, &tiles[tile].portals);
            continue;
        }
        for (NodeId id = tiles[tile].first; kept < tile && id; id = node_at(surface, id)->next)
            node_at(surface, id)->tile = kept;
        tiles[kept++] = tiles[tile];
    }
    if (kept == surface->tiles.count) return true;
    surface->tiles.count = kept;
    return lp_surface_index_tiles(surface);
}

bool lp_surface_compact(Surface *surface) {
    compact_nodes(surface);
    return lp_surface_refresh(surface) && compact_tiles(surface);
}

/* ---- Links ---- */

lope_point lp_node_way(const Surface *surface, const Node *node, int way) {
    static const SinCos turns[WAYS] = {{0, 1},  {SIN_60, 0.5},   {SIN_60, -0.5},
                                       {0, -1}, {-SIN_60, -0.5}, {-SIN_60, 0.5}};
    lope_vec east = vec_scale(f3_widen(node->east), surface->facts.spacing);
    return vec_add_scaled(vec_add_scaled(node_site(node), east, turns[way].cos),
                          vec_cross(node_up(node), east), turns[way].sin);
}

static unsigned ways_to(const Surface *surface, const Node *node, const Node *other) {
    double near = SAME_SITE * surface->facts.spacing;
    unsigned ways = 0;
    for (int way = 0; way < WAYS; way++) {
        lope_vec miss = vec_sub(node_site(other), lp_node_way(surface, node, way));
        miss = vec_flatten(miss, node_up(node));
        if (vec_dot(miss, miss) <= near * near) ways |= 1U << way;
    }
    return ways;
}

void lp_node_find_open(const Surface *surface, Node *node) {
    node->open = 0;
    for (int i = 0; i < node->link_count; i++)
        node->open |= (uint8_t)ways_to(surface, node, node_at(surface, node->links[i]));
}

/* The baseline's links come first and in its order, since that breaks ties between routes. */
static void order_links(const Surface *surface, Node *node) {
    const Node *base = baseline_node(surface, (NodeId)(node - surface->nodes.items));
    for (int i = 0, placed = 0; base && i < base->link_count; i++) {
        if (!nodes_linked(node, base->links[i])) continue;
        int at = placed;
        while (node->links[at] != base->links[i]) at++;
        for (; at > placed; at--) node->links[at] = node->links[at - 1];
        node->links[placed++] = base->links[i];
    }
}

static void add_link(Surface *surface, Node *node, NodeId other) {
    node->links[node->link_count++] = other;
    order_links(surface, node);
    node->open |= (uint8_t)ways_to(surface, node, node_at(surface, other));
    lp_tile_invalidate(surface, node->tile);
}

bool lp_nodes_link(Surface *surface, NodeId a, NodeId b) {
    Node *first = node_at(surface, a), *second = node_at(surface, b);
    if (first->link_count == MOST_LINKS || second->link_count == MOST_LINKS) return false;
    add_link(surface, first, b);
    add_link(surface, second, a);
    return true;
}

static void drop_link(Surface *surface, Node *node, NodeId other) {
    int at = 0;
    while (node->links[at] != other) at++;
    node->links[at] = node->links[--node->link_count];
    order_links(surface, node);
    lp_node_find_open(surface, node);
    lp_tile_invalidate(surface, node->tile);
}

void lp_nodes_unlink(Surface *surface, NodeId a, NodeId b) {
    drop_link(surface, node_at(surface, a), b);
    drop_link(surface, node_at(surface, b), a);
}

unsigned lp_carry_headings(const Node *from, const Node *to, unsigned headings) {
    if (headings == ALL_HEADINGS) return headings;
    lope_vec east = f3_widen(to->east), other = f3_widen(from->east);
    double angle =
        lp_atan2_degrees(vec_dot(vec_cross(east, other), node_up(to)), vec_dot(east, other));
    int by = (int)floor(angle * HEADINGS / 180 + 0.5 + HEADINGS) % HEADINGS;
    return (headings << by | headings >> (HEADINGS - by)) & ALL_HEADINGS;
}
