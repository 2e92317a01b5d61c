/* The navigation surface, Lope's counterpart of a navmesh: a graph of the places where one agent
 * profile can stand (nodes), joined by the walks that it can make (links). nav/build makes and
 * repairs a surface, and nav/query does pathfinding on it.
 *
 * Each node has a site on a hexagonal lattice. The lattice is parallel-transported from node to
 * node, so it needs no world axis. A node stands on its site, or as near as a wall allows. On
 * curved ground the lattice has flaws, and nothing relies on it being regular.
 *
 * Space is cut into cubic tiles. The nodes that are connected within a tile form a cluster. The
 * cluster's most central node, its hub, represents it in islands and in the coarse A* search.
 *
 * A surface in a world starts as a copy of its baseline: the result of the build, which never
 * changes. The baseline's node ids are reserved, so that a repair can restore each node exactly. */
#ifndef LOPE_NAV_SURFACE_H
#define LOPE_NAV_SURFACE_H

#include "base/float3.h"
#include "base/memory.h"
#include "collide/bounds.h"
#include "walk/walk.h"

#include <lope/navigation.h>

/* Radii between sites. Below sqrt(3), no obstacle that stops the body fits between three sites. */
#define SPACING 1.5

/* In spacings: how far a node may be from its site, within which two sites are one, and the
 * longest link along the floor. */
#define MOST_SHIFT 0.6
#define SAME_SITE 0.7
#define LONGEST_LINK 1.72

#define TILE_SIZE 6.0      /* spacings */
#define MOST_CLEARANCE 4.0 /* spacings */

enum { WAYS = 6, ALL_WAYS = (1 << WAYS) - 1, MOST_LINKS = 8 };

/* The builder's tasks at a node, in order: stand the body there, check each link, probe each of the
 * six directions, and weed out unreliable links. */
enum { FIRST_PROBE = 1 + MOST_LINKS, FIRST_WEEDING = FIRST_PROBE + WAYS };
enum { TASKS = FIRST_WEEDING + MOST_LINKS };

/* The headings in half a turn at which a long body is tried. */
enum { HEADINGS = 12, ALL_HEADINGS = (1 << HEADINGS) - 1 };

typedef uint32_t NodeId; /* 0 is none */

typedef struct Node {
    lope_point feet;
    Float3 up;
    float clearance; /* metres to the nearest node that is not open every way, up to MOST_ROOM */
    NodeId links[MOST_LINKS];
    NodeId hub;
    uint16_t fits; /* bit n: a long body fits at n / HEADINGS of half a turn left of `east` */
    uint8_t link_count;
    uint8_t open; /* bit n: linked to the site n sixths of a turn left of `east` */
    Float3 east;
    Float3 shift;    /* from `feet` to its site */
    NodeId next;     /* the next node in the tile, in descending order of id */
    uint32_t tile;   /* from 1; 0 for a node that has been removed */
    uint32_t island; /* the connected component; valid only in a hub */
    uint32_t seed;   /* the index of a seed whose range covers the node */
    /* A hash of the shapes round the node when it was last built; 0 matches nothing. */
    uint32_t signature;
    bool queued;      /* in the builder's queue */
    bool invalidated; /* nearby solids have changed since the node was linked */
    bool listed;      /* scratch for the clearance pass */
} Node;

/* An edge of the cluster graph. A cluster has one portal for each cluster that it links to. */
typedef struct Portal {
    NodeId hub, other_hub;
} Portal;

/* A change of links invalidates a tile's clusters, and the portals of the neighbouring tiles. */
enum { VALID, BESIDE_INVALID, INVALID };

typedef struct Tile {
    int64_t place[3];
    NodeId first;
    uint8_t staleness;
    bool altered; /* the tile may differ from the baseline's */
    LP_ARRAY(Portal) portals;
} Tile;

/* The settings of a body that a surface depends on. */
typedef struct AgentProfile {
    Size size;
    double step_height, max_slope;
} AgentProfile;

typedef LP_ARRAY(NodeId) NodeList;

enum { MOST_CHANGES = 16, MOST_NODES = 100000000 };

typedef LP_ARRAY(unsigned char) ByteList;

/* How a snapshot names a baseline. */
typedef enum BaselineOrigin {
    FROM_SCENE,  /* by its digest, since the scene builds it */
    FROM_RECIPE, /* by what it is built from; see world/navigation/baselines.h */
    FROM_NODES   /* by nothing: the snapshot holds every node */
} BaselineOrigin;

typedef struct Surface {
    lope_surface handle; /* a baseline has the handle of the surface it was built for */
    const lope_allocator *allocator;
    AgentProfile profile;
    lope_surface_facts facts;
    size_t max_nodes;
    LP_ARRAY(lope_point) seeds;

    LP_ARRAY(Node) nodes;     /* the first is not used */
    NodeId first_free;        /* no free id is lower */
    LP_ARRAY(Tile) tiles;     /* the first is not used */
    LP_ARRAY(uint32_t) table; /* hash table of tiles by place; its size is a power of two */
    LP_ARRAY(uint32_t) stale; /* tiles whose clusters or portals are out of date */
    size_t islands;           /* the count of connected components, when last labelled */
    bool islands_are_stale;

    /* The invalidated boxes, in which solids have changed. A repair is sweeping the first
     * `swept_count`. */
    lope_bounds changes[2 * MOST_CHANGES];
    size_t change_count, swept_count;
    uint32_t sweep_tile; /* where the sweep has got to */
    NodeId sweep_node;   /* 0 for the start of that tile */
    NodeList queue;
    size_t queue_head;
    unsigned task;       /* the next task, at the first node in the queue */
    bool repairing;      /* a repair has begun, and `changed` is its box */
    lope_bounds changed; /* the box of the latest repair */
    uint32_t repairs;    /* the count of finished repairs */
    /* World times: when the last repair ended, and before which every change has been repaired. */
    double repaired_at, true_at;

    struct Surface *baseline; /* NULL while the baseline is being built */
    ByteList image;           /* see image.h; empty when it is out of date */

    /* See world/navigation/rebuilds.h. */
    bool building;             /* waiting for the baseline, or for its first repair */
    ByteList recipe;           /* of this baseline, or of the awaited one */
    double build_steps;        /* granted so far to the awaited baseline */
    size_t baseline_nodes;     /* while packed: the baseline's count of nodes */
    lope_surface stand_in;     /* the surface that movers use during the rebuild */
    lope_surface successor_of; /* the surface that this one replaced after a retuning */
    bool retired;              /* only a stand-in, and hidden from the host */

    /* The rest is used only in a baseline. */
    BaselineOrigin origin;
    uint64_t digest;       /* of its nodes; with a recipe, of the scene's solids */
    lope_bounds unseen;    /* covers wherever the build's solids differed from the scene's */
    bool outdated;         /* a mesh of the scene has been replaced since */
    struct Surface *spare; /* a copy that is not in use, and that a restore can reuse */
} Surface;

static inline Node *node_at(const Surface *surface, NodeId id) {
    return &surface->nodes.items[id];
}

static inline lope_vec node_up(const Node *node) {
    return f3_widen(node->up);
}

static inline lope_point node_site(const Node *node) {
    return vec_add(node->feet, f3_widen(node->shift));
}

/* From the node to a point, along its floor. */
static inline lope_vec node_offset(const Node *node, lope_point point) {
    return vec_flatten(vec_sub(point, node->feet), node_up(node));
}

static inline uint32_t island_of(const Surface *surface, NodeId id) {
    return node_at(surface, node_at(surface, id)->hub)->island;
}

static inline bool nodes_linked(const Node *node, NodeId other) {
    for (int i = 0; i < node->link_count; i++) {
        if (node->links[i] == other) return true;
    }
    return false;
}

/* Whether a restored surface is still only its `image`, its `recipe` and the recipe's `digest`. */
static inline bool surface_is_packed(const Surface *surface) {
    return !surface->baseline && surface->image.count > 0;
}

/* The baseline's node with that id; NULL if it has none. */
static inline const Node *baseline_node(const Surface *surface, NodeId id) {
    const Surface *baseline = surface->baseline;
    return baseline && id < baseline->nodes.count && node_at(baseline, id)->tile
               ? node_at(baseline, id)
               : NULL;
}

/* The lowest node id, and the lowest tile, that is not the baseline's. */
static inline NodeId first_own_node(const Surface *surface) {
    return surface->baseline ? (NodeId)surface->baseline->nodes.count : 1;
}

static inline uint32_t first_own_tile(const Surface *surface) {
    return surface->baseline ? (uint32_t)surface->baseline->tiles.count : 1;
}

AgentProfile lp_profile_of(const Settings *settings);
bool lp_same_profile(const AgentProfile *a, const AgentProfile *b);

/* Whether all ground that is walkable for `profile` is walkable for `other` too. */
bool lp_profile_covers(const AgentProfile *profile, const AgentProfile *other);

typedef LP_ARRAY(Surface *) SurfaceList;

/* The profile's own surface, or else the one with the smallest profile that covers it; NULL for
 * none. */
Surface *lp_surface_for(const SurfaceList *surfaces, const AgentProfile *profile);

/* The surface itself, or else its stand-in. NULL gives NULL. */
Surface *lp_surface_in_service(const SurfaceList *surfaces, Surface *surface);

/* Creates an empty surface; NULL when out of memory. Add the seeds before any node. */
Surface *lp_surface_create(const AgentProfile *profile, const lope_allocator *allocator);

/* Creates an empty surface for a profile, with another surface's seeds and limits. */
Surface *lp_surface_create_like(const Surface *other, const AgentProfile *profile);
void lp_surface_destroy(Surface *surface);

/* Adds a copy of a node, without its links, and may reallocate the others. Returns 0 when out of
 * memory. */
NodeId lp_node_add(Surface *surface, const Node *node);

/* Inserts a node that is already in the array into its tile. Returns false when out of memory. */
bool lp_tile_add_node(Surface *surface, NodeId id);

/* Takes a node out of its tile, and leaves its links alone. */
void lp_tile_remove_node(Surface *surface, NodeId id);

/* Unlinks and removes a node. The node keeps its signature and its place in the queue. */
void lp_node_remove(Surface *surface, NodeId id);

/* Closes the gaps among the nodes and the tiles that the baseline lacks, and refreshes the
 * surface. The queue must be empty. False without memory. */
bool lp_surface_compact(Surface *surface);

/* Returns false if either node already has MOST_LINKS. */
bool lp_nodes_link(Surface *surface, NodeId a, NodeId b);
void lp_nodes_unlink(Surface *surface, NodeId a, NodeId b);
void lp_node_find_open(const Surface *surface, Node *node);

/* The site that is `way` sixths of a turn left of east. */
lope_point lp_node_way(const Surface *surface, const Node *node, int way);

/* Converts a mask of headings from one node's frame to a neighbour's. */
unsigned lp_carry_headings(const Node *from, const Node *to, unsigned headings);

/* Visits the nodes in a box, and others of the same tiles. */
typedef void NodeFn(void *user, NodeId id, const Node *node);
void lp_surface_visit(const Surface *surface, lope_bounds bounds, NodeFn *visit, void *user);

/* Finds or makes the tile at a place. 0 without memory. */
uint32_t lp_tile_at(Surface *surface, const int64_t place[3]);

/* A box that holds the feet of a tile's nodes. */
lope_bounds lp_tile_bounds(const Surface *surface, uint32_t tile);

/* Recomputes clearance, clusters and islands. These follow from the links alone, in any order of
 * changes, so no snapshot holds them. This and the next two return false when out of memory. */
bool lp_surface_refresh(Surface *surface);

/* Recomputes clearance and clusters, but not islands, for at most `most` invalid tiles. */
bool lp_surface_refresh_tiles(Surface *surface, size_t most);

/* Recomputes the clearance of the nodes in some tiles, and of all nodes that depended on them. */
bool lp_surface_find_clearance(Surface *surface, const uint32_t *tiles, size_t count);

/* Rebuilds the hash table after tiles were written directly. Returns false when out of memory. */
bool lp_surface_index_tiles(Surface *surface);

/* Marks a tile's clusters as out of date. */
void lp_tile_invalidate(Surface *surface, uint32_t tile);

#endif
