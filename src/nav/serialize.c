#include "nav/serialize.h"

#include "base/error.h"

static const Format format = {{'L', 'O', 'P', 'E', 'S', 'U', 'R', 'F'}, 1, "surface"};

/* Bytes of a starting point, and of a node without its links. */
enum { SEED_BYTES = 24, NODE_BYTES = 63 };

/* Real ground puts far fewer nodes in a tile. The cap bounds the work that a damaged file can
 * cause. */
enum { MOST_IN_A_TILE = 2048 };

/* How far a direction, kept as floats, may be from unit length or from a right angle. */
#define UNIT_SLACK 1e-4

/* ---- Writing ---- */

static void write_float3(Writer *writer, Float3 v) {
    for (int i = 0; i < 3; i++) write_float(writer, v.at[i]);
}

void lp_node_write(Writer *writer, const Node *node, const NodeId *numbers) {
    write_whole(writer, node->link_count, 1);
    write_vec(writer, node->feet);
    write_float3(writer, node->up);
    write_float3(writer, node->east);
    write_float3(writer, node->shift);
    write_whole(writer, node->fits, 2);
    for (int i = 0; i < node->link_count; i++)
        write_whole(writer, numbers ? numbers[node->links[i]] : node->links[i], 4);
}

void lp_surface_write_head(Writer *writer, const Surface *surface) {
    const AgentProfile *profile = &surface->profile;
    const double numbers[] = {profile->size.radius, profile->size.height, profile->size.length,
                              profile->step_height, profile->max_slope,   surface->facts.range,
                              surface->facts.snap};
    for (size_t i = 0; i < LP_COUNT(numbers); i++) write_double(writer, numbers[i]);
    write_whole(writer, surface->max_nodes, 4);
    write_whole(writer, surface->seeds.count, 4);
    for (size_t i = 0; i < surface->seeds.count; i++) write_vec(writer, surface->seeds.items[i]);
}

/* Renumbers the nodes to close the gaps that repairs left. Their order is kept, since it breaks
 * ties between routes. */
bool lp_surface_write(const Surface *surface, Writer *writer) {
    NodeId count = 0, *numbers = lp_alloc(surface->allocator, surface->nodes.count, sizeof count);
    if (!numbers) return false;
    for (NodeId id = 1; id < surface->nodes.count; id++) {
        if (node_at(surface, id)->tile) numbers[id] = ++count;
    }
    lp_seal_begin(writer, &format);
    lp_surface_write_head(writer, surface);
    write_whole(writer, count, 4);
    for (NodeId id = 1; id < surface->nodes.count; id++) {
        if (numbers[id]) lp_node_write(writer, node_at(surface, id), numbers);
    }
    lp_seal_end(writer);
    lp_free(surface->allocator, numbers, surface->nodes.count, sizeof count);
    return true;
}

/* ---- Reading ---- */

static bool damaged(const char *what, lope_error *error) {
    return lp_fail(error, LOPE_ERROR_FILE, "the surface is damaged: %s", what);
}

static bool wrong_length(lope_error *error) {
    return damaged("its length is wrong", error);
}

/* Whether the file can hold `count` items. The reader asks before it allocates for them. */
static bool has_room(const Reader *reader, size_t count, size_t bytes, lope_error *error) {
    return (!reader->ran_out && count <= (reader->size - reader->at) / bytes) ||
           wrong_length(error);
}

static bool read_profile(Reader *reader, AgentProfile *profile, lope_error *error) {
    static const char *const keys[] = {"radius", "height", "length", "step_height", "max_slope"};
    Settings settings;
    lp_settings_preset(&settings, NULL, NULL);
    if (!has_room(reader, LP_COUNT(keys), sizeof(double), error)) return false;
    for (size_t i = 0; i < LP_COUNT(keys); i++) {
        if (!lp_settings_set(&settings, lope_setting_find(keys[i], NULL), read_double(reader),
                             NULL))
            return damaged("its body is out of range", error);
    }
    *profile = lp_profile_of(&settings);
    return settings.height >= 2 * settings.radius || damaged("its body is too flat", error);
}

static bool read_seeds(Reader *reader, Surface *surface, lope_error *error) {
    size_t count = read_whole(reader, 4);
    if (!has_room(reader, count, SEED_BYTES, error)) return false;
    if (count == 0) return damaged("it has no starting point", error);
    for (size_t i = 0; i < count; i++) {
        lope_point seed = read_vec(reader);
        if (!vec_is_sane(seed)) return damaged("a starting point is wrong", error);
        if (!lp_push(surface->allocator, &surface->seeds, seed)) return lp_no_memory(error);
    }
    return true;
}

static Float3 read_float3(Reader *reader) {
    Float3 v;
    for (int i = 0; i < 3; i++) v.at[i] = read_float(reader);
    return v;
}

static bool is_sound(const Surface *surface, const Node *node) {
    lope_vec up = node_up(node), east = f3_widen(node->east);
    return vec_is_sane(node->feet) && fabs(vec_length(up) - 1) < UNIT_SLACK &&
           fabs(vec_length(east) - 1) < UNIT_SLACK && fabs(vec_dot(up, east)) < UNIT_SLACK &&
           vec_length(f3_widen(node->shift)) <= 2 * surface->facts.spacing && node->fits > 0 &&
           node->fits <= ALL_HEADINGS;
}

bool lp_node_read(Reader *reader, const Surface *surface, Node *node, lope_error *error) {
    uint64_t links = read_whole(reader, 1);
    *node = (Node){.feet = read_vec(reader)};
    node->up = read_float3(reader);
    node->east = read_float3(reader);
    node->shift = read_float3(reader);
    node->fits = (uint16_t)read_whole(reader, 2);
    if (reader->ran_out) return wrong_length(error);
    if (links > MOST_LINKS || !is_sound(surface, node)) return damaged("a node is wrong", error);
    while (node->link_count < links)
        node->links[node->link_count++] = (NodeId)read_whole(reader, 4);
    return true;
}

static bool read_nodes(Reader *reader, Surface *surface, lope_error *error) {
    size_t count = read_whole(reader, 4);
    if (count > surface->max_nodes) return damaged("it has more nodes than its limit", error);
    if (!has_room(reader, count, NODE_BYTES, error)) return false;
    if (!lp_reserve(surface->allocator, &surface->nodes, count + 1)) return lp_no_memory(error);
    for (NodeId id = 1; id <= count; id++) {
        if (!lp_node_read(reader, surface, node_at(surface, id), error)) return false;
        surface->nodes.count++;
        if (!lp_tile_add_node(surface, id)) return lp_no_memory(error);
    }
    return (!reader->ran_out && reader->at == reader->size) || wrong_length(error);
}

bool lp_node_links_are_sound(const Surface *surface, NodeId id) {
    Node node = *node_at(surface, id);
    double longest = 16 * surface->facts.spacing + 4 * surface->profile.step_height;
    while (node.link_count > 0) {
        NodeId link = node.links[--node.link_count];
        if (link == id || link >= surface->nodes.count || nodes_linked(&node, link)) return false;
        const Node *other = node_at(surface, link);
        if (!nodes_linked(other, id) || vec_distance(node.feet, other->feet) > longest)
            return false;
    }
    return true;
}

bool lp_tile_is_sound(const Surface *surface, uint32_t tile) {
    size_t count = 0;
    for (NodeId id = surface->tiles.items[tile].first; id; id = node_at(surface, id)->next) count++;
    return count <= MOST_IN_A_TILE;
}

static bool check_links(const Surface *surface, lope_error *error) {
    for (NodeId id = 1; id < surface->nodes.count; id++) {
        if (!lp_node_links_are_sound(surface, id)) return damaged("a link is wrong", error);
    }
    for (uint32_t tile = 1; tile < surface->tiles.count; tile++) {
        if (!lp_tile_is_sound(surface, tile))
            return damaged("its nodes are too close together", error);
    }
    return true;
}

static bool finish(Surface *surface, lope_error *error) {
    for (NodeId id = 1; id < surface->nodes.count; id++)
        lp_node_find_open(surface, node_at(surface, id));
    return lp_surface_refresh(surface) || lp_no_memory(error);
}

static bool read_limits(Reader *reader, Surface *surface, lope_error *error) {
    double range = surface->facts.range = read_double(reader);
    double snap = surface->facts.snap = read_double(reader);
    size_t most = surface->max_nodes = read_whole(reader, 4);
    if (reader->ran_out) return wrong_length(error);
    return (range > 0 && snap >= 0 && snap <= MOST_SNAP && most >= 1 && most <= MOST_NODES) ||
           damaged("a limit is wrong", error);
}

Surface *lp_surface_read_head(Reader *reader, const lope_allocator *allocator, lope_error *error) {
    AgentProfile profile;
    if (!read_profile(reader, &profile, error)) return NULL;
    Surface *surface = lp_surface_create(&profile, allocator);
    if (!surface) return (void)lp_no_memory(error), NULL;
    if (read_limits(reader, surface, error) && read_seeds(reader, surface, error)) return surface;
    return lp_surface_destroy(surface), NULL;
}

Surface *lp_surface_read(const void *bytes, size_t size, const lope_allocator *allocator,
                         lope_error *error) {
    Reader reader;
    if (!lp_seal_open(&reader, bytes, size, &format, error)) return NULL;
    Surface *surface = lp_surface_read_head(&reader, allocator, error);
    if (surface && read_nodes(&reader, surface, error) && check_links(surface, error) &&
        finish(surface, error))
        return surface;
    return lp_surface_destroy(surface), NULL;
}
