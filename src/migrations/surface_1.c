/* A surface of format 1 is a graph: nodes where the body can stand, 1.5 radii apart, and links that
 * it can walk either way. After the head that every format has come a u32 count, and for each node:
 *
 *   u8      the count of its links, up to 8
 *   point   its feet
 *   vector  up, unit
 *   vector  a level unit vector along its lattice
 *   vector  from the feet to its place on that lattice, at most 2 spacings long
 *   u16     the headings at which a long body fits, 1 to 4095
 *   u32     each node that it is linked to, from 1. Each of the two lists a link once
 *
 * Today's tiles are built where the nodes are. If the world has the file's level, they are built
 * from that. If not, the graph is turned into ground for them: a triangle for each three linked
 * nodes, and a strip for each link at an edge. */
#include "migrations/surface_1.h"

#include "base/error.h"
#include "base/float3.h"
#include "nav/locate.h"
#include "nav/serialize.h"
#include "nav/upkeep.h"

#define SPACING 1.5 /* radii */

/* How far a direction, kept as floats, may be from unit length or from a right angle. */
#define UNIT_SLACK 1e-4

/* Radii from a link to each side of its strip. */
#define STRIP 0.25

/* Degrees. Stairs have become ramps, which may be steeper than any slope that the body walks. */
#define STEEPEST 70.0

/* The world has the file's level if it bears this share of the nodes, and ends at this share of
 * their edge. A low ceiling or a steep slope makes an edge that the rays do not see. */
#define BORNE_SHARE 0.95
#define EDGE_SHARE 0.5

/* Format 1 had at most 2,048 nodes in a cube of 6 spacings. Ground that is far denser is damage. */
enum { MOST_LINKS = 8, NODE_BYTES = 63, MOST_NEAR = 512, ALL_HEADINGS = 4095 };

typedef struct OldNode {
    lope_point feet;
    lope_vec up;
    uint32_t links[MOST_LINKS]; /* from 0 */
    uint32_t link_count;
} OldNode;

typedef struct OldSurface {
    Source *source;
    Recipe recipe;
    double spacing;
    LP_ARRAY(OldNode) nodes;
    Bvh tree;
} OldSurface;

static lope_vec read_vector(Reader *reader) {
    Float3 v;
    for (int i = 0; i < 3; i++) v.at[i] = read_float(reader);
    return f3_widen(v);
}

static bool read_node(OldSurface *old, OldNode *node) {
    Reader *reader = &old->source->reader;
    uint64_t links = read_whole(reader, 1);
    *node = (OldNode){.feet = read_vec(reader)};
    node->up = read_vector(reader);
    lope_vec east = read_vector(reader), shift = read_vector(reader);
    uint64_t fits = read_whole(reader, 2);
    bool sound = links <= MOST_LINKS && vec_is_sane(node->feet) &&
                 fabs(vec_length(node->up) - 1) < UNIT_SLACK &&
                 fabs(vec_length(east) - 1) < UNIT_SLACK &&
                 fabs(vec_dot(node->up, east)) < UNIT_SLACK &&
                 vec_length(shift) <= 2 * old->spacing && fits > 0 && fits <= ALL_HEADINGS;
    while (sound && node->link_count < links)
        node->links[node->link_count++] = (uint32_t)read_whole(reader, 4) - 1;
    return source_holds(old->source, sound, "a node is wrong");
}

static uint32_t count_links_to(const OldNode *node, uint32_t other) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->link_count; i++) count += node->links[i] == other;
    return count;
}

static bool has_sound_links(const OldSurface *old, uint32_t index) {
    const OldNode *node = &old->nodes.items[index];
    double longest = 16 * old->spacing + 4 * old->recipe.profile.step_height;
    for (uint32_t i = 0; i < node->link_count; i++) {
        uint32_t link = node->links[i];
        if (link == index || link >= old->nodes.count || count_links_to(node, link) != 1 ||
            count_links_to(&old->nodes.items[link], index) != 1 ||
            vec_distance(node->feet, old->nodes.items[link].feet) > longest)
            return false;
    }
    return true;
}

/* ---- The graph as ground and gravity ---- */

static lope_bounds bounds_of_node(const void *user, uint32_t index) {
    const OldSurface *old = user;
    const OldNode *node = &old->nodes.items[index];
    lope_bounds bounds = {node->feet, node->feet};
    for (uint32_t i = 0; i < node->link_count; i++)
        bounds = bounds_with(bounds, old->nodes.items[node->links[i]].feet);
    return bounds_grow(bounds, STRIP * old->spacing);
}

typedef struct NodeQuery {
    const OldSurface *old;
    lope_gather *gather;
    lope_point point;
    lope_vec sum;
    size_t count;
} NodeQuery;

static void add_triangle(const NodeQuery *query, lope_point a, lope_point b, lope_point c) {
    query->gather->add(
        query->gather,
        &(lope_shape){.solid = {1}, .kind = LOPE_SHAPE_TRIANGLE, .triangle = {a, b, c}}, NULL);
}

static void add_link(const NodeQuery *query, uint32_t index, uint32_t link) {
    const OldNode *nodes = query->old->nodes.items, *node = &nodes[index], *other = &nodes[link];
    int triangles = 0;
    for (uint32_t i = 0; i < node->link_count; i++) {
        if (!count_links_to(other, node->links[i])) continue;
        if (node->links[i] > link)
            add_triangle(query, node->feet, other->feet, nodes[node->links[i]].feet);
        triangles++;
    }
    if (triangles >= 2) return;
    double half = STRIP * query->old->recipe.profile.size.radius;
    lope_vec along = vec_scale(vec_unit(vec_sub(other->feet, node->feet)), half),
             side = vec_cross(node->up, along);
    lope_point first = vec_sub(node->feet, along), last = vec_add(other->feet, along);
    add_triangle(query, vec_sub(first, side), vec_add(first, side), vec_add(last, side));
    add_triangle(query, vec_sub(first, side), vec_add(last, side), vec_sub(last, side));
}

static void add_ground(void *user, const uint32_t *items, size_t count) {
    const NodeQuery *query = user;
    for (size_t i = 0; i < count; i++) {
        const OldNode *node = &query->old->nodes.items[items[i]];
        for (uint32_t k = 0; k < node->link_count; k++) {
            if (node->links[k] > items[i]) add_link(query, items[i], node->links[k]);
        }
    }
}

static void gather_ground(void *user, lope_gather *gather) {
    const OldSurface *old = user;
    if (gather->fixed && old->nodes.count > 0)
        lp_bvh_query(&old->tree, &gather->bounds, add_ground,
                     &(NodeQuery){.old = old, .gather = gather});
}

static void weigh_nodes(void *user, const uint32_t *items, size_t count) {
    NodeQuery *query = user;
    for (size_t i = 0; i < count; i++) {
        const OldNode *node = &query->old->nodes.items[items[i]];
        lope_vec offset = vec_scale(vec_flatten(vec_sub(query->point, node->feet), node->up),
                                    1 / query->old->spacing);
        double weight = 1 / (0.1 + vec_dot(offset, offset));
        query->sum = vec_add_scaled(query->sum, node->up, weight * weight);
        query->count += vec_distance(query->point, node->feet) < query->old->spacing;
    }
}

static NodeQuery look_round(const OldSurface *old, lope_point point, double reach) {
    NodeQuery query = {.old = old, .point = point};
    lope_bounds near = bounds_grow((lope_bounds){point, point}, reach);
    if (old->nodes.count > 0) lp_bvh_query(&old->tree, &near, weigh_nodes, &query);
    return query;
}

static lope_vec gravity_of_nodes(void *user, lope_point point, lope_vec pull) {
    const OldSurface *old = user;
    lope_vec up = vec_unit(look_round(old, point, old->recipe.profile.size.height / 2).sum);
    return vec_is_zero(up) ? pull : vec_negate(up);
}

static bool read_graph(OldSurface *old) {
    Source *source = old->source;
    if (!lp_recipe_read_start(source, &old->recipe) ||
        !source_holds(source, old->recipe.seeds.count > 0, "it has no starting point"))
        return false;
    old->spacing = SPACING * old->recipe.profile.size.radius;
    size_t count = read_whole(&source->reader, 4);
    if (!source_holds(source, count <= old->recipe.max_nodes, "it has more nodes than its limit"))
        return false;
    source->reader.ran_out = count > bytes_left(&source->reader) / NODE_BYTES;
    if (source->reader.ran_out) return lp_damaged(source, "it is cut short");
    if (!lp_reserve(source->allocator, &old->nodes, count)) return lp_no_memory(source->error);
    while (old->nodes.count < count) {
        if (!read_node(old, &old->nodes.items[old->nodes.count++])) return false;
    }
    if (!lp_source_end(source)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!has_sound_links(old, i)) return lp_damaged(source, "a link is wrong");
    }
    if (!lp_bvh_build(&old->tree, source->allocator, count, bounds_of_node, old))
        return lp_no_memory(source->error);
    for (uint32_t i = 0; i < count; i++) {
        if (look_round(old, old->nodes.items[i].feet, 0).count > MOST_NEAR)
            return lp_damaged(source, "its nodes are too close together");
    }
    return true;
}

/* ---- Whether the world has the level ---- */

static bool is_hit(const Terrain *level, lope_point from, lope_vec direction, double length) {
    return collision_raycast(level->collision, LOPE_ALL_LAYERS, from, direction, length).solid.id !=
           0;
}

static bool has_ground(const OldSurface *old, const Terrain *level, lope_point feet, lope_vec up) {
    double reach = old->spacing + old->recipe.profile.step_height;
    return is_hit(level, vec_add_scaled(feet, up, old->spacing), vec_negate(up),
                  old->spacing + reach);
}

/* Away from a node's links; zero if it is not at an edge. */
static lope_vec way_out(const OldSurface *old, const OldNode *node) {
    lope_vec sum = VEC_ZERO;
    for (uint32_t i = 0; i < node->link_count; i++)
        sum = vec_add(sum, vec_unit(vec_sub(node->feet, old->nodes.items[node->links[i]].feet)));
    sum = vec_flatten(sum, node->up);
    return vec_length(sum) > 1 ? vec_unit(sum) : VEC_ZERO;
}

static bool has_level(const OldSurface *old, const Terrain *level) {
    double borne = 0, edges = 0, ends = 0, look = 2 * old->spacing;
    for (size_t i = 0; i < old->nodes.count; i++) {
        const OldNode *node = &old->nodes.items[i];
        lope_vec out = way_out(old, node);
        lope_point beyond = vec_add_scaled(node->feet, out, look);
        borne +=
            has_ground(old, level, vec_add_scaled(node->feet, out, -old->spacing / 8), node->up);
        if (vec_is_zero(out) || !lp_recipe_covers(&old->recipe, beyond)) continue;
        lope_point knee = vec_add_scaled(node->feet, node->up, old->recipe.profile.step_height);
        edges++;
        ends += is_hit(level, knee, out, look) || !has_ground(old, level, beyond, node->up);
    }
    return borne >= BORNE_SHARE * (double)old->nodes.count && ends >= EDGE_SHARE * edges;
}

/* ---- Building ---- */

static void run_in_turn(void *user, TileTaskFn *task, void *data, size_t count) {
    (void)user;
    for (size_t i = 0; i < count; i++) task(data, i, 0);
}

static bool build_all(Surface *surface, const Builders *builders) {
    double spent = 0;
    surface->building = surface->facts.repairing = true;
    while (surface->facts.repairing) {
        if (!lp_surface_work_at_once(surface, builders, &spent)) return false;
    }
    return true;
}

/* Every linked node is reached, whichever seed led to it. */
static bool build_at_nodes(const OldSurface *old, Surface *surface, const Builders *builders) {
    const Lattice *lattice = &surface->recipe.lattice;
    for (size_t i = 0; i < old->nodes.count; i++) {
        const OldNode *node = &old->nodes.items[i];
        lope_point ball = vec_add_scaled(node->feet, node->up, lp_recipe_radius(&surface->recipe));
        if (node->link_count > 0)
            lp_surface_want(surface,
                            lp_lattice_key(lattice, lp_lattice_chart(lattice, node->up), ball));
    }
    if (!build_all(surface, builders)) return false;
    for (size_t i = 0; i < old->nodes.count; i++) {
        const OldNode *node = &old->nodes.items[i];
        Whereabouts where = {
            .feet = node->feet, .up = node->up, .reach = old->spacing, .unreached_too = true};
        Spot spot = lp_surface_nearest(surface, &where);
        if (spot.slot)
            lp_surface_reach(surface, (PartRef){spot.slot, spot_region(spot)->component}, true);
    }
    return build_all(surface, builders) && !surface->tiles.is_torn;
}

/* The graph has already kept to the body's slope and the range, so those are lifted meanwhile. */
static bool build_on_graph(OldSurface *old, Surface *surface) {
    Recipe *recipe = &surface->recipe;
    CollisionWorld ground = {
        .store.allocator = surface->allocator, .host = gather_ground, .host_user = old};
    Gravity gravity = {.usual = vec_negate(recipe->lattice.up), .host_user = old};
    for (size_t i = 0; i < old->nodes.count; i++) {
        if (vec_distance(old->nodes.items[i].up, recipe->lattice.up) > UNIT_SLACK)
            gravity.host = gravity_of_nodes;
    }
    recipe->profile.max_slope = lp_max(recipe->profile.max_slope, STEEPEST);
    recipe->range = INFINITY;
    bool ok = build_at_nodes(
        old, surface,
        &(Builders){{&ground, &gravity, &(VolumeList){0}, &(OffMeshLinks){.digest = 0}},
                    {0},
                    {1, run_in_turn, NULL}});
    recipe->profile = old->recipe.profile;
    recipe->range = old->recipe.range;
    return ok;
}

/* A node needs at most a tile, and a few regions. The file's own limit comes back afterwards. */
static bool convert(OldSurface *old, Surface *surface, const Builders *world) {
    Builders builders = {world->terrain, {0}, world->workers};
    surface->recipe.max_nodes = NODES_A_TILE * (old->nodes.count + 1);
    bool ok = has_level(old, &world->terrain) ? build_at_nodes(old, surface, &builders)
                                              : build_on_graph(old, surface);
    surface->recipe.max_nodes = old->recipe.max_nodes;
    surface->facts.surveyed = 0;
    surface->upkeep.is_full = false;
    return ok;
}

Surface *lp_migrate_surface(Source *source, const Builders *world, lope_vec up) {
    OldSurface old = {.source = source, .recipe.lattice.up = up};
    Surface *surface = NULL;
    if (read_graph(&old)) {
        surface = lp_surface_create(&old.recipe, world->terrain.gravity, source->allocator);
        if (!surface || !convert(&old, surface, world))
            lp_surface_destroy(surface), surface = NULL, (void)lp_no_memory(source->error);
    }
    lp_free_array(source->allocator, &old.recipe.seeds);
    lp_free_array(source->allocator, &old.nodes);
    lp_bvh_free(&old.tree, source->allocator);
    return surface;
}
