#include "nav/image.h"

#include "base/error.h"
#include "base/packed.h"
#include "nav/archive.h"

/* The least bytes of a tile that is not in the baseline. */
enum { NEW_TILE_BYTES = 3 };

#define FARTHEST_TILE (INT64_C(1) << 48)

/* ---- Status ---- */

#define RECORD_TYPE Surface
RECORD(surface, AS_ID(successor_of.id), AS_ID(facts.node_count), AS_ID(facts.island_count),
       AS_ID(facts.surveyed), AS_FLAG(facts.repairing), AS_FLAG(mending),
       AS_WHOLE(repairs, UINT32_MAX), AS_WHOLE(change_count, MOST_CHANGES),
       AS_VEC(changed.min, INFINITY), AS_VEC(changed.max, INFINITY),
       AS_NUMBER(refused.size.radius, 0, 100), AS_NUMBER(refused.size.height, 0, 200),
       AS_NUMBER(refused.size.length, 0, 200), AS_NUMBER(refused.step_height, 0, 100),
       AS_NUMBER(refused.max_slope, 0, 90));
#undef RECORD_TYPE

#define RECORD_TYPE lope_bounds
RECORD(bounds, AS_VEC(min, INFINITY), AS_VEC(max, INFINITY));
#undef RECORD_TYPE

void lp_surface_write_status(Writer *writer, const Surface *surface) {
    packed_write(writer, &surface_record, surface);
    for (size_t i = 0; i < surface->change_count; i++)
        packed_write(writer, &bounds_record, &surface->changes[i]);
}

bool lp_surface_read_status(Source *source, Surface *status) {
    bool good = packed_read(source, &surface_record, status);
    for (size_t i = 0; good && i < status->change_count; i++) {
        const lope_bounds *bounds = &status->changes[i];
        good = packed_read(source, &bounds_record, &status->changes[i]) &&
               source_holds(source, bounds_touch(bounds, bounds), "a box is inside out");
    }
    return good;
}

/* The count of nodes is the image's to say. */
void lp_surface_take_status(Surface *surface, const Surface *status) {
    surface->successor_of = status->successor_of;
    surface->facts.island_count = status->facts.island_count;
    surface->facts.surveyed = status->facts.surveyed;
    surface->facts.repairing = status->facts.repairing;
    surface->mending = status->mending;
    surface->repairs = status->repairs;
    surface->change_count = status->change_count;
    surface->changed = status->changed;
    surface->refused = status->refused;
    memcpy(surface->changes, status->changes, sizeof surface->changes);
}

/* ---- Baselines ---- */

static Surface *copy_of(const Surface *from) {
    const lope_allocator *allocator = from->allocator;
    Surface *copy = lp_surface_create(&from->kind, allocator);
    if (!copy || !lp_reserve(allocator, &copy->seeds, from->seeds.count) ||
        !lp_reserve(allocator, &copy->nodes, from->nodes.count) ||
        !lp_reserve(allocator, &copy->tiles, from->tiles.count))
        return lp_surface_destroy(copy), NULL;
    copy->facts = from->facts;
    copy->max_nodes = from->max_nodes;
    copy->seeds.count = from->seeds.count;
    copy->nodes.count = from->nodes.count;
    copy->tiles.count = from->tiles.count;
    memcpy(copy->seeds.items, from->seeds.items, from->seeds.count * sizeof(lope_point));
    memcpy(copy->nodes.items, from->nodes.items, from->nodes.count * sizeof(Node));
    for (size_t i = 0; i < from->tiles.count; i++) {
        copy->tiles.items[i] = (Tile){0};
        memcpy(copy->tiles.items[i].place, from->tiles.items[i].place, sizeof(int64_t[3]));
    }
    return copy;
}

static void write_node(Writer *writer, const Node *node) {
    write_varint(writer, node->tile);
    write_varint(writer, node->next);
    if (!node->tile) return;
    lp_node_write(writer, node, NULL);
    write_float(writer, node->room);
    write_varint(writer, node->seed);
    write_whole(writer, node->open | node->queued << WAYS | node->doubted << (WAYS + 1), 1);
}

/* More than write_node makes. */
enum { MOST_NODE_BYTES = 128 };

Surface *lp_surface_make_baseline(const Surface *surface) {
    Surface *baseline = copy_of(surface);
    if (!baseline) return NULL;
    const Kind *kind = &surface->kind;
    uint64_t digest = digest_vec(
        surface->max_nodes, (lope_vec){kind->size.radius, kind->size.height, kind->size.length});
    digest = digest_double(digest_double(digest, kind->step_height), kind->max_slope);
    digest = digest_double(digest_double(digest, surface->facts.range), surface->facts.snap);
    for (size_t i = 0; i < surface->seeds.count; i++)
        digest = digest_vec(digest, surface->seeds.items[i]);
    for (NodeId id = 1; id < surface->nodes.count; id++) {
        unsigned char bytes[MOST_NODE_BYTES];
        Writer writer = {bytes, sizeof bytes, 0};
        write_node(&writer, node_at(surface, id));
        digest = lp_digest_bytes(digest, bytes, writer.size);
    }
    baseline->digest = digest | 1;
    return baseline;
}

/* ---- Writing ---- */

/* Hubs and islands are worked out again, so they do not count. */
static bool is_same(const Node *a, const Node *b) {
    if (a->tile != b->tile || a->next != b->next) return false;
    return !a->tile ||
           (memcmp((const void *)a, (const void *)b, offsetof(Node, links)) == 0 &&
            a->link_count == b->link_count &&
            memcmp(a->links, b->links, a->link_count * sizeof(NodeId)) == 0 && a->fits == b->fits &&
            a->open == b->open &&
            memcmp((const void *)&a->east, (const void *)&b->east, sizeof(Short3)) == 0 &&
            memcmp((const void *)&a->shift, (const void *)&b->shift, sizeof(Short3)) == 0 &&
            a->seed == b->seed && a->queued == b->queued && a->doubted == b->doubted);
}

static void write_nodes(Writer *writer, const Surface *surface) {
    const Surface *baseline = surface->baseline;
    NodeId last = 0;
    for (NodeId id = 1; id < surface->nodes.count; id++) {
        const Node *node = node_at(surface, id);
        if (baseline && id < baseline->nodes.count && is_same(node, node_at(baseline, id)))
            continue;
        write_varint(writer, id - last);
        write_node(writer, node);
        last = id;
    }
    write_varint(writer, 0);
    write_varint(writer, surface->first_free);
}

static void write_tiles(Writer *writer, const Surface *surface) {
    size_t known = surface->baseline ? surface->baseline->tiles.count : 1;
    const Tile *tiles = surface->tiles.items;
    write_varint(writer, surface->tiles.count - known);
    for (size_t i = known; i < surface->tiles.count; i++) {
        for (int axis = 0; axis < 3; axis++) write_varint(writer, zigzag(tiles[i].place[axis]));
    }
    write_varint(writer, surface->stale.count);
    for (size_t i = 0; i < surface->stale.count; i++) {
        write_varint(writer, surface->stale.items[i]);
        write_varint(writer, tiles[surface->stale.items[i]].staleness);
    }
}

static void write_image(Writer *writer, const Surface *surface) {
    if (!surface->baseline) lp_surface_write_head(writer, surface);
    write_tiles(writer, surface);
    write_nodes(writer, surface);
    write_varint(writer, surface->queue.count - surface->queue_head);
    for (size_t i = surface->queue_head; i < surface->queue.count; i++)
        write_varint(writer, surface->queue.items[i]);
    if (surface->queue.count > 0) write_varint(writer, surface->chore);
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

/* ---- Reading ---- */

static bool read_new_tiles(Source *source, Surface *surface) {
    size_t count = surface->tiles.count + read_count(&source->reader, NEW_TILE_BYTES);
    if (!lp_reserve(surface->allocator, &surface->tiles, count)) return lp_no_memory(source->error);
    while (surface->tiles.count < count) {
        Tile tile = {0};
        for (int axis = 0; axis < 3; axis++) {
            tile.place[axis] = unzigzag(read_varint(&source->reader));
            if (tile.place[axis] < -FARTHEST_TILE || tile.place[axis] > FARTHEST_TILE)
                return lp_damaged(source, "a tile is too far off");
        }
        surface->tiles.items[surface->tiles.count++] = tile;
    }
    return lp_surface_index_tiles(surface) || lp_no_memory(source->error);
}

static bool read_stale_tiles(Source *source, Surface *surface) {
    for (size_t left = read_count(&source->reader, 2); left > 0; left--) {
        uint64_t tile = read_varint(&source->reader), staleness = read_varint(&source->reader);
        if (tile == 0 || tile >= surface->tiles.count || staleness == FRESH || staleness > SPOILT ||
            surface->tiles.items[tile].staleness != FRESH)
            return lp_damaged(source, "a tile is wrong");
        surface->tiles.items[tile].staleness = (uint8_t)staleness;
        surface->stale.items[surface->stale.count++] = (uint32_t)tile;
    }
    return true;
}

static bool read_node(Source *source, const Surface *surface, Node *node) {
    Reader *reader = &source->reader;
    uint64_t tile = read_varint(reader), next = read_varint(reader);
    *node = (Node){0};
    if (tile) {
        if (!lp_node_read(reader, surface, node, source->error)) return false;
        node->room = read_float(reader);
        node->seed = (uint32_t)read_varint(reader);
        uint64_t bits = read_whole(reader, 1);
        node->open = bits & ALL_WAYS;
        node->queued = bits >> WAYS & 1;
        node->doubted = bits >> (WAYS + 1) & 1;
    }
    node->tile = (uint32_t)tile;
    node->next = (NodeId)next;
    return source_holds(source,
                        tile < surface->tiles.count && next <= MOST_NODES && node->room >= 0 &&
                            node->room <= 2 * MOST_ROOM * surface->facts.spacing,
                        "a node is wrong");
}

static bool read_nodes(Source *source, Surface *surface) {
    size_t id = 0;
    for (uint64_t gap; (gap = read_varint(&source->reader)) != 0;) {
        if (gap > surface->nodes.count - id || id + gap > MOST_NODES)
            return lp_damaged(source, "a node is missing");
        id += (size_t)gap;
        if (id == surface->nodes.count && !lp_push(surface->allocator, &surface->nodes, (Node){0}))
            return lp_no_memory(source->error);
        if (!read_node(source, surface, node_at(surface, (NodeId)id))) return false;
    }
    surface->first_free = (NodeId)read_varint(&source->reader);
    return true;
}

/* Each node must be on one list: its tile's, or the free one. `hub` marks those that follow
 * another.
 */
static bool find_lists(Surface *surface) {
    size_t count = surface->nodes.count, listed = 1;
    for (NodeId id = 1; id < count; id++) node_at(surface, id)->hub = 0;
    for (NodeId id = 1; id < count; id++) {
        const Node *node = node_at(surface, id);
        if (!node->next) continue;
        if (node->next >= count) return false;
        Node *next = node_at(surface, node->next);
        if (next->tile != node->tile || next->hub++) return false;
    }
    NodeId first_free = 0;
    surface->facts.node_count = 0;
    for (NodeId id = 1; id < count; id++) {
        const Node *node = node_at(surface, id);
        surface->facts.node_count += node->tile != 0;
        if (node->hub) continue;
        NodeId *first = node->tile ? &surface->tiles.items[node->tile].first : &first_free;
        if (*first) return false;
        *first = id;
        for (NodeId at = id; at; at = node_at(surface, at)->next) listed++;
    }
    return listed == count && first_free == surface->first_free;
}

/* `hub` marks those that are in it. */
static bool read_queue(Source *source, Surface *surface) {
    size_t count = read_count(&source->reader, 1);
    if (!lp_reserve(surface->allocator, &surface->queue, count)) return lp_no_memory(source->error);
    for (NodeId id = 1; id < surface->nodes.count; id++) node_at(surface, id)->hub = 0;
    while (surface->queue.count < count) {
        uint64_t id = read_varint(&source->reader);
        Node *node = node_at(surface, id < surface->nodes.count ? (NodeId)id : 0);
        if (!node->tile || !node->queued || node->hub++)
            return lp_damaged(source, "a node is in the queue wrongly");
        surface->queue.items[surface->queue.count++] = (NodeId)id;
    }
    uint64_t chore = count > 0 ? read_varint(&source->reader) : 0;
    surface->chore = (unsigned)chore;
    return source_holds(source, chore < CHORES, "a survey has gone too far");
}

static bool read_graph(Source *source, Surface *surface) {
    return read_new_tiles(source, surface) && read_stale_tiles(source, surface) &&
           read_nodes(source, surface) &&
           source_holds(source, find_lists(surface), "a tile's list of nodes is wrong") &&
           read_queue(source, surface) && lp_source_end(source) &&
           lp_surface_check_links(surface, source->error) &&
           (lp_surface_find_patches(surface) || lp_no_memory(source->error));
}

Surface *lp_surface_read_image(Source *source, Surface *baseline) {
    Surface *surface =
        baseline ? copy_of(baseline)
                 : lp_surface_read_head(&source->reader, source->allocator, source->error);
    if (!surface && baseline) (void)lp_no_memory(source->error);
    if (!surface) return NULL;
    surface->baseline = baseline;
    return read_graph(source, surface) ? surface : (lp_surface_destroy(surface), NULL);
}
