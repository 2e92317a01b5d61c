#include "nav/archive.h"

#include "base/error.h"

static const Format format = {{'L', 'O', 'P', 'E', 'S', 'U', 'R', 'F'}, 1, "surface"};

/* In place of a node's count of links: there is no node of this number. */
enum { NO_NODE = 0xff };

/* Far more than any ground puts there. It keeps the work on one tile bounded. */
enum { MOST_IN_A_TILE = 2048 };

#define UNIT_SLACK 1e-4

/* ---- Writing ---- */

static void write_short(Writer *writer, Short3 v) {
    write_float(writer, v.x);
    write_float(writer, v.y);
    write_float(writer, v.z);
}

static void write_node(Writer *writer, const Node *node) {
    write_whole(writer, node->tile ? node->link_count : NO_NODE, 1);
    if (!node->tile) return;
    write_vec(writer, node->feet);
    write_short(writer, node->up);
    write_short(writer, node->east);
    write_short(writer, node->shift);
    write_whole(writer, node->fits, 2);
    for (int i = 0; i < node->link_count; i++) write_whole(writer, node->links[i], 4);
}

void lp_surface_write(const Surface *surface, Writer *writer) {
    const Kind *kind = &surface->kind;
    const double numbers[] = {kind->size.radius,  kind->size.height, kind->size.length,
                              kind->step_height,  kind->max_slope,   surface->facts.range,
                              surface->facts.snap};
    lp_seal_begin(writer, &format);
    for (size_t i = 0; i < LP_COUNT(numbers); i++) write_double(writer, numbers[i]);
    write_whole(writer, surface->max_nodes, 4);
    write_whole(writer, surface->seeds.count, 4);
    for (size_t i = 0; i < surface->seeds.count; i++) write_vec(writer, surface->seeds.items[i]);
    write_whole(writer, surface->nodes.count - 1, 4);
    for (NodeId id = 1; id < surface->nodes.count; id++) write_node(writer, node_at(surface, id));
    lp_seal_end(writer);
}

/* ---- Reading ---- */

static bool damaged(const char *what, lope_error *error) {
    return lp_fail(error, LOPE_ERROR_FILE, "the surface is damaged: %s", what);
}

static bool read_kind(Reader *reader, Kind *kind, lope_error *error) {
    static const char *const keys[] = {"radius", "height", "length", "step_height", "max_slope"};
    Settings settings;
    lp_settings_preset(&settings, NULL, NULL);
    for (size_t i = 0; i < LP_COUNT(keys); i++) {
        if (!lp_settings_set(&settings, lope_setting_find(keys[i], NULL), read_double(reader),
                             NULL))
            return damaged("its body is out of range", error);
    }
    *kind = lp_kind_of(&settings);
    return settings.height >= 2 * settings.radius || damaged("its body is too flat", error);
}

static bool read_seeds(Reader *reader, Surface *surface, lope_error *error) {
    size_t count = read_whole(reader, 4);
    if (count == 0) return damaged("it has no starting point", error);
    for (size_t i = 0; i < count; i++) {
        lope_point seed = read_vec(reader);
        if (reader->ran_out || !vec_is_sane(seed))
            return damaged("a starting point is wrong", error);
        if (!lp_push(surface->allocator, &surface->seeds, seed)) return lp_no_memory(error);
    }
    return true;
}

static Short3 read_short(Reader *reader) {
    Short3 v;
    v.x = read_float(reader);
    v.y = read_float(reader);
    v.z = read_float(reader);
    return v;
}

static bool is_sound(const Surface *surface, const Node *node) {
    lope_vec up = node_up(node), east = from_short(node->east);
    return vec_is_sane(node->feet) && fabs(vec_length(up) - 1) < UNIT_SLACK &&
           fabs(vec_length(east) - 1) < UNIT_SLACK && fabs(vec_dot(up, east)) < UNIT_SLACK &&
           vec_length(from_short(node->shift)) <= 2 * surface->facts.spacing && node->fits > 0 &&
           node->fits <= ALL_HEADINGS;
}

static bool read_node(Reader *reader, Surface *surface, lope_error *error) {
    NodeId id = (NodeId)surface->nodes.count;
    if (!lp_push(surface->allocator, &surface->nodes, (Node){0})) return lp_no_memory(error);
    Node *node = node_at(surface, id);
    uint64_t links = read_whole(reader, 1);
    if (links == NO_NODE) {
        node->next = surface->first_free;
        surface->first_free = id;
        return true;
    }
    node->feet = read_vec(reader);
    node->up = read_short(reader);
    node->east = read_short(reader);
    node->shift = read_short(reader);
    node->fits = (uint16_t)read_whole(reader, 2);
    if (links > MOST_LINKS || !is_sound(surface, node)) return damaged("a node is wrong", error);
    while (node->link_count < links)
        node->links[node->link_count++] = (NodeId)read_whole(reader, 4);
    return lp_node_file(surface, id) || lp_no_memory(error);
}

static bool links_are_sound(const Surface *surface, NodeId id) {
    Node node = *node_at(surface, id);
    double longest = 16 * surface->facts.spacing + 4 * surface->kind.step_height;
    while (node.link_count > 0) {
        NodeId link = node.links[--node.link_count];
        if (link == id || link >= surface->nodes.count || nodes_linked(&node, link)) return false;
        const Node *other = node_at(surface, link);
        if (!nodes_linked(other, id) || vec_distance(node.feet, other->feet) > longest)
            return false;
    }
    return true;
}

static bool check_whole(Surface *surface, lope_error *error) {
    for (NodeId id = 1; id < surface->nodes.count; id++) {
        if (!links_are_sound(surface, id)) return damaged("a link is wrong", error);
        lp_node_find_open(surface, node_at(surface, id));
    }
    for (size_t tile = 1; tile < surface->tiles.count; tile++) {
        size_t count = 0;
        for (NodeId id = surface->tiles.items[tile].first; id; id = node_at(surface, id)->next)
            count++;
        if (count > MOST_IN_A_TILE) return damaged("its nodes are too close together", error);
    }
    return lp_surface_refresh(surface) || lp_no_memory(error);
}

static bool read_contents(Reader *reader, Surface *surface, lope_error *error) {
    surface->facts.range = read_double(reader);
    surface->facts.snap = read_double(reader);
    surface->max_nodes = read_whole(reader, 4);
    if (!(surface->facts.range > 0 && surface->facts.snap >= 0 &&
          surface->facts.snap <= LOPE_MAX_COORDINATE && surface->max_nodes <= MOST_NODES))
        return damaged("a limit is wrong", error);
    if (!read_seeds(reader, surface, error)) return false;
    size_t count = read_whole(reader, 4);
    if (count > surface->max_nodes) return damaged("it has more nodes than its limit", error);
    for (size_t i = 0; i < count && !reader->ran_out; i++) {
        if (!read_node(reader, surface, error)) return false;
    }
    if (reader->ran_out || reader->at != reader->size) return damaged("its length is wrong", error);
    return check_whole(surface, error);
}

Surface *lp_surface_read(const void *bytes, size_t size, const lope_allocator *allocator,
                         lope_error *error) {
    Reader reader;
    Kind kind;
    if (!lp_seal_open(&reader, bytes, size, &format, error) || !read_kind(&reader, &kind, error))
        return NULL;
    Surface *surface = lp_surface_create(&kind, allocator);
    if (!surface) return (void)lp_no_memory(error), NULL;
    if (read_contents(&reader, surface, error)) return surface;
    lp_surface_destroy(surface);
    return NULL;
}
