#include "nav/image.h"

#include "base/error.h"
#include "nav/copy.h"
#include "nav/serialize.h"

enum { TILE_BYTES = 24, ID_BYTES = 4 };

/* An upper bound on what write_own_node writes. */
enum { MOST_NODE_BYTES = 128 };

#define FARTHEST_TILE (INT64_C(1) << 48)

/* ---- Status ---- */

static void write_bounds(Writer *writer, lope_bounds bounds) {
    write_vec(writer, bounds.min);
    write_vec(writer, bounds.max);
}

static lope_bounds read_bounds(Reader *reader) {
    lope_point min = read_vec(reader);
    return (lope_bounds){min, read_vec(reader)};
}

void lp_surface_write_status(Writer *writer, const Surface *surface) {
    write_whole(writer, surface->successor_of.id, 8);
    write_whole(writer, surface->stand_in.id, 8);
    write_whole(writer, surface->facts.node_count, 4);
    write_whole(writer, surface->facts.island_count, 4);
    write_whole(writer, surface->facts.surveyed, 8);
    write_whole(writer, surface->repairs, 4);
    write_whole(writer, surface->repairing | surface->building << 1 | surface->retired << 2, 1);
    write_double(writer, surface->repaired_at);
    write_double(writer, surface->true_at);
    write_double(writer, surface->build_steps);
    write_bounds(writer, surface->changed);
    write_whole(writer, surface->swept_count, 1);
    write_whole(writer, surface->change_count - surface->swept_count, 1);
    for (size_t i = 0; i < surface->change_count; i++) write_bounds(writer, surface->changes[i]);
}

static bool read_changes(Source *source, Surface *status) {
    status->changed = read_bounds(&source->reader);
    status->swept_count = read_whole(&source->reader, 1);
    size_t waiting = read_whole(&source->reader, 1);
    if (waiting > MOST_CHANGES || status->swept_count > (status->repairing ? MOST_CHANGES : 0))
        return lp_damaged(source, "a surface has too many changes");
    status->change_count = status->swept_count + waiting;
    const lope_bounds all = BOUNDS_ALL;
    bool good = bounds_hold(&all, &status->changed); /* false for NaN */
    for (size_t i = 0; i < status->change_count; i++) {
        status->changes[i] = read_bounds(&source->reader);
        good = good && bounds_touch(&status->changes[i], &status->changes[i]);
    }
    return source_holds(source, good, "a box is inside out");
}

bool lp_surface_read_status(Source *source, Surface *status) {
    Reader *reader = &source->reader;
    status->successor_of.id = read_whole(reader, 8);
    status->stand_in.id = read_whole(reader, 8);
    status->facts.node_count = read_whole(reader, 4);
    status->facts.island_count = read_whole(reader, 4);
    status->facts.surveyed = read_whole(reader, 8);
    status->repairs = (uint32_t)read_whole(reader, 4);
    uint64_t flags = read_whole(reader, 1);
    status->repairing = flags & 1;
    status->building = flags >> 1 & 1;
    status->retired = flags >> 2 & 1;
    double *numbers[] = {&status->repaired_at, &status->true_at, &status->build_steps};
    for (size_t i = 0; i < LP_COUNT(numbers); i++) {
        *numbers[i] = read_double(reader);
        if (!(*numbers[i] >= 0 && *numbers[i] <= LARGEST))
            return lp_damaged(source, "a surface's progress is out of range");
    }
    return read_changes(source, status);
}

/* Leaves the count of nodes alone, since that comes from the image. */
void lp_surface_take_status(Surface *surface, const Surface *status) {
    surface->successor_of = status->successor_of;
    surface->stand_in = status->stand_in;
    surface->facts.island_count = status->facts.island_count;
    surface->facts.surveyed = status->facts.surveyed;
    surface->repairs = status->repairs;
    surface->repairing = status->repairing;
    surface->building = status->building;
    surface->retired = status->retired;
    surface->repaired_at = status->repaired_at;
    surface->true_at = status->true_at;
    surface->build_steps = status->build_steps;
    surface->changed = status->changed;
    surface->swept_count = status->swept_count;
    surface->change_count = status->change_count;
    memcpy(surface->changes, status->changes, status->change_count * sizeof *status->changes);
}

/* ---- Writing ---- */

static void write_spare_links(Writer *writer, const Node *node) {
    for (int i = node->link_count; i < MOST_LINKS; i++) write_whole(writer, 0, ID_BYTES);
}

/* Clearance, hubs and islands are recomputed, so they are not compared. */
static bool is_same(const Node *node, const Node *base) {
    return node->tile && node->signature == base->signature && node->fits == base->fits &&
           node->link_count == base->link_count &&
           memcmp(node->links, base->links, node->link_count * sizeof(NodeId)) == 0;
}

/* A baseline node never moves, so its position is not written. A removed node has `fits` of 0. */
static void write_changed_node(Writer *writer, NodeId id, const Node *node) {
    write_whole(writer, id, ID_BYTES);
    write_whole(writer, node->signature, 4);
    write_whole(writer, node->fits, 2);
    write_whole(writer, node->link_count, 1);
    for (int i = 0; i < node->link_count; i++) write_whole(writer, node->links[i], ID_BYTES);
    write_spare_links(writer, node);
}

static void write_changed_nodes(Writer *writer, const Surface *surface) {
    const Surface *baseline = surface->baseline;
    for (size_t tile = 1; tile < first_own_tile(surface); tile++) {
        if (!surface->tiles.items[tile].altered) continue;
        for (NodeId id = baseline->tiles.items[tile].first; id; id = node_at(baseline, id)->next) {
            if (!is_same(node_at(surface, id), node_at(baseline, id)))
                write_changed_node(writer, id, node_at(surface, id));
        }
    }
    write_whole(writer, 0, ID_BYTES);
}

static void write_own_node(Writer *writer, const Node *node) {
    write_whole(writer, node->tile != 0, 1);
    if (!node->tile) return;
    lp_node_write(writer, node, NULL);
    write_spare_links(writer, node);
    write_whole(writer, node->seed, 4);
    write_whole(writer, node->signature, 4);
}

static void write_own_tiles_and_nodes(Writer *writer, const Surface *surface) {
    write_varint(writer, surface->tiles.count - first_own_tile(surface));
    for (size_t i = first_own_tile(surface); i < surface->tiles.count; i++) {
        for (int axis = 0; axis < 3; axis++)
            write_whole(writer, zigzag(surface->tiles.items[i].place[axis]), 8);
    }
    write_varint(writer, surface->nodes.count - first_own_node(surface));
    for (NodeId id = first_own_node(surface); id < surface->nodes.count; id++)
        write_own_node(writer, node_at(surface, id));
}

static void write_progress(Writer *writer, const Surface *surface) {
    write_varint(writer, surface->queue.count - surface->queue_head);
    for (size_t i = surface->queue_head; i < surface->queue.count; i++) {
        NodeId id = surface->queue.items[i];
        write_whole(writer, id << 1 | node_at(surface, id)->invalidated, ID_BYTES);
    }
    write_whole(writer, surface->task, 1);
    write_whole(writer, surface->sweep_tile, 4);
    write_whole(writer, surface->sweep_node, ID_BYTES);
}

static void write_image(Writer *writer, const Surface *surface) {
    if (surface->baseline) {
        write_changed_nodes(writer, surface);
    } else {
        lp_surface_write_head(writer, surface);
    }
    write_own_tiles_and_nodes(writer, surface);
    if (surface->baseline) write_progress(writer, surface);
}

bool lp_surface_draw_image(Surface *surface) {
    while (surface->image.count == 0) {
        Writer writer = {surface->image.items, surface->image.capacity, 0};
        write_image(&writer, surface);
        if (writer.size <= writer.capacity) surface->image.count = writer.size;
        if (!lp_reserve(surface->allocator, &surface->image, writer.size)) return false;
    }
    return true;
}

uint64_t lp_surface_digest(const Surface *surface) {
    const AgentProfile *profile = &surface->profile;
    uint64_t digest =
        digest_vec(surface->max_nodes,
                   (lope_vec){profile->size.radius, profile->size.height, profile->size.length});
    digest = digest_double(digest_double(digest, profile->step_height), profile->max_slope);
    digest = digest_double(digest_double(digest, surface->facts.range), surface->facts.snap);
    for (size_t i = 0; i < surface->seeds.count; i++)
        digest = digest_vec(digest, surface->seeds.items[i]);
    for (NodeId id = 1; id < surface->nodes.count; id++) {
        unsigned char bytes[MOST_NODE_BYTES];
        Writer writer = {bytes, sizeof bytes, 0};
        write_own_node(&writer, node_at(surface, id));
        digest = lp_digest_bytes(digest, bytes, writer.size);
    }
    return digest | 1;
}

/* ---- Reading ---- */

static void skip_spare_links(Reader *reader, const Node *node) {
    read_bytes(reader, (size_t)(MOST_LINKS - node->link_count) * ID_BYTES);
}

static bool read_changed_node(Source *source, Surface *surface, NodeId id) {
    Reader *reader = &source->reader;
    if (!baseline_node(surface, id) || !node_at(surface, id)->tile)
        return lp_damaged(source, "a node is missing");
    Node *node = node_at(surface, id);
    lp_tile_invalidate(surface, node->tile);
    node->signature = (uint32_t)read_whole(reader, 4);
    node->fits = (uint16_t)read_whole(reader, 2);
    uint64_t links = read_whole(reader, 1);
    if (node->fits > ALL_HEADINGS || links > (node->fits ? MOST_LINKS : 0))
        return lp_damaged(source, "a node is wrong");
    for (node->link_count = 0; node->link_count < links;)
        node->links[node->link_count++] = (NodeId)read_whole(reader, ID_BYTES);
    skip_spare_links(reader, node);
    if (!node->fits) lp_node_remove(surface, id);
    return true;
}

static bool read_changed_nodes(Source *source, Surface *surface) {
    for (NodeId id; (id = (NodeId)read_whole(&source->reader, ID_BYTES)) != 0;) {
        if (!read_changed_node(source, surface, id)) return false;
    }
    return true;
}

static bool read_own_tiles(Source *source, Surface *surface) {
    for (size_t left = read_count(&source->reader, TILE_BYTES); left > 0; left--) {
        int64_t place[3];
        for (int axis = 0; axis < 3; axis++) {
            place[axis] = unzigzag(read_whole(&source->reader, 8));
            if (place[axis] < -FARTHEST_TILE || place[axis] > FARTHEST_TILE)
                return lp_damaged(source, "a tile is too far off");
        }
        size_t next = surface->tiles.count, tile = lp_tile_at(surface, place);
        if (!tile) return lp_no_memory(source->error);
        if (tile != next) return lp_damaged(source, "a tile is there twice");
    }
    return true;
}

static bool read_own_node(Source *source, Surface *surface) {
    Reader *reader = &source->reader;
    NodeId id = (NodeId)surface->nodes.count;
    if (id == 2 * MOST_NODES) return lp_damaged(source, "there are too many nodes");
    if (!lp_push(surface->allocator, &surface->nodes, (Node){0}))
        return lp_no_memory(source->error);
    if (!read_whole(reader, 1)) return source_holds(source, true, "");
    Node *node = node_at(surface, id);
    if (!lp_node_read(reader, surface, node, source->error)) return false;
    skip_spare_links(reader, node);
    node->seed = (uint32_t)read_whole(reader, 4);
    node->signature = (uint32_t)read_whole(reader, 4);
    return lp_tile_add_node(surface, id) || lp_no_memory(source->error);
}

static bool read_own_nodes(Source *source, Surface *surface) {
    for (size_t left = read_count(&source->reader, 1); left > 0; left--) {
        if (!read_own_node(source, surface)) return false;
    }
    return true;
}

static bool read_queue(Source *source, Surface *surface) {
    size_t count = read_count(&source->reader, ID_BYTES);
    if (!lp_reserve(surface->allocator, &surface->queue, count)) return lp_no_memory(source->error);
    while (surface->queue.count < count) {
        uint64_t entry = read_whole(&source->reader, ID_BYTES);
        NodeId id = (NodeId)(entry >> 1);
        bool known = id < first_own_node(surface) ? baseline_node(surface, id) != NULL
                                                  : id < surface->nodes.count;
        if (!known || node_at(surface, id)->queued)
            return lp_damaged(source, "a node is in the queue wrongly");
        node_at(surface, id)->queued = true;
        node_at(surface, id)->invalidated = entry & 1;
        surface->queue.items[surface->queue.count++] = id;
    }
    surface->task = (unsigned)read_whole(&source->reader, 1);
    return source_holds(source, surface->task < (count ? TASKS : 1), "a survey has gone too far");
}

static bool read_sweep(Source *source, Surface *surface) {
    surface->sweep_tile = (uint32_t)read_whole(&source->reader, 4);
    NodeId id = surface->sweep_node = (NodeId)read_whole(&source->reader, ID_BYTES);
    const Node *node = id >= first_own_node(surface) && id < surface->nodes.count
                           ? node_at(surface, id)
                           : baseline_node(surface, id);
    return source_holds(source, !id || (node && node->tile && node->tile == surface->sweep_tile),
                        "a sweep has gone astray");
}

/* Checks the links of the tile's nodes, and the links that led to them in the baseline. */
static bool tile_is_linked_soundly(const Surface *surface, uint32_t tile) {
    const Surface *baseline = surface->baseline;
    for (NodeId id = surface->tiles.items[tile].first; id; id = node_at(surface, id)->next) {
        if (!lp_node_links_are_sound(surface, id)) return false;
    }
    NodeId first = tile < first_own_tile(surface) ? baseline->tiles.items[tile].first : 0;
    for (NodeId id = first; id; id = node_at(baseline, id)->next) {
        const Node *base = node_at(baseline, id);
        for (int i = 0; i < base->link_count; i++) {
            if (nodes_linked(node_at(surface, base->links[i]), id) &&
                !nodes_linked(node_at(surface, id), base->links[i]))
                return false;
        }
    }
    return true;
}

/* Every node that was read is in a stale tile, so only those tiles need checking. */
static bool finish(Source *source, Surface *surface) {
    for (size_t i = 0; i < surface->stale.count; i++) {
        uint32_t tile = surface->stale.items[i];
        if (!lp_tile_is_sound(surface, tile) || !tile_is_linked_soundly(surface, tile))
            return lp_damaged(source, "a link is wrong");
        for (NodeId id = surface->tiles.items[tile].first; id; id = node_at(surface, id)->next)
            lp_node_find_open(surface, node_at(surface, id));
    }
    return lp_surface_refresh(surface) || lp_no_memory(source->error);
}

static bool read_graph(Source *source, Surface *surface) {
    bool is_baseline = !surface->baseline;
    return (is_baseline || read_changed_nodes(source, surface)) &&
           read_own_tiles(source, surface) && read_own_nodes(source, surface) &&
           (is_baseline || (read_queue(source, surface) && read_sweep(source, surface))) &&
           lp_source_end(source) && finish(source, surface);
}

Surface *lp_surface_read_image(Source *source, Surface *baseline) {
    Surface *surface =
        baseline ? lp_baseline_take_copy(baseline)
                 : lp_surface_read_head(&source->reader, source->allocator, source->error);
    if (!surface && baseline) (void)lp_no_memory(source->error);
    if (!surface) return NULL;
    return read_graph(source, surface) ? surface : (lp_surface_destroy(surface), NULL);
}
