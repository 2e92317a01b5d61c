/* Where one kind of body can walk: places to stand, and links between those that it has walked.
 *
 * Each node has a site on a hexagonal lattice, which is carried from node to node as a frame is, so
 * it needs no world axis. A node stands on its site, or as near as a wall lets it. On curved ground
 * the lattice has flaws, and nothing relies on it being whole.
 *
 * Space is cut into cubes, called tiles. The nodes of a tile that are linked within it are a patch,
 * and one of them, its hub, stands for it in islands and in the coarse search.
 *
 * A surface in a world starts as a copy of its baseline, which never changes. The baseline's node
 * ids are reserved, so that a repair can put each node back as it was. */
#ifndef LOPE_NAV_SURFACE_H
#define LOPE_NAV_SURFACE_H

#include "base/memory.h"
#include "collide/bounds.h"
#include "walk/walk.h"

#include <lope/navigation.h>

/* Radii between sites. Below sqrt(3), nothing that stops the body can hide between three. */
#define SPACING 1.5

/* In spacings: how far a node may be from its site, within which two sites are one, and the
 * longest link along the floor. */
#define MOST_SHIFT 0.6
#define SAME_SITE 0.7
#define LONGEST_LINK 1.72

#define TILE_SIZE 6.0      /* spacings */
#define MOST_CLEARANCE 4.0 /* spacings */

enum { WAYS = 6, ALL_WAYS = (1 << WAYS) - 1, MOST_LINKS = 8 };

/* What a survey does at a node, in order: it tries the body there, checks each link, probes each
 * way, and weeds each link. */
enum { FIRST_PROBE = 1 + MOST_LINKS, FIRST_WEEDING = FIRST_PROBE + WAYS };
enum { TASKS = FIRST_WEEDING + MOST_LINKS };

/* The headings in half a turn at which a long body is tried. */
enum { HEADINGS = 12, ALL_HEADINGS = (1 << HEADINGS) - 1 };

typedef uint32_t NodeId; /* 0 is none */

typedef struct Float3 {
    float x, y, z;
} Float3;

typedef struct Node {
    lope_point feet;
    Float3 up;
    float clearance; /* metres to the nearest node that is not open every way, up to MOST_ROOM */
    NodeId links[MOST_LINKS];
    NodeId hub;
    uint16_t fits; /* bit n: a long body fits at n / HEADINGS of half a turn left of `east` */
    uint8_t link_count;
    uint8_t open; /* bit n: it is linked to the site n sixths of a turn left of `east` */
    Float3 east;
    Float3 shift;    /* from `feet` to its site */
    NodeId next;     /* in its tile, by falling ids */
    uint32_t tile;   /* from 1; 0 for a node that has been removed */
    uint32_t island; /* of a hub */
    uint32_t seed;   /* one that it is in range of */
    /* A digest of the shapes round it when it was last surveyed; 0 matches none. */
    uint32_t signature;
    bool queued;      /* for the survey */
    bool invalidated; /* its solids have changed since it was linked */
    bool listed;      /* only while room is being worked out */
} Node;

/* A link out of a patch. There is one for each patch that it leads to. */
typedef struct Portal {
    NodeId hub, other_hub;
} Portal;

/* A change of links spoils a tile's patches, and the gates of the tiles beside it. */
enum { VALID, BESIDE_INVALID, INVALID };

typedef struct Tile {
    int64_t place[3];
    NodeId first;
    uint8_t staleness;
    bool altered; /* it may differ from the baseline's */
    LP_ARRAY(Portal) portals;
} Tile;

/* What a surface depends on. */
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
    FROM_RECIPE, /* by what it is built from; see world/baselines.h */
    FROM_NODES   /* it cannot, so it holds every node */
} BaselineOrigin;

typedef struct Surface {
    lope_surface handle; /* a baseline has that of the surface that it was built for */
    const lope_allocator *allocator;
    AgentProfile profile;
    lope_surface_facts facts;
    size_t max_nodes;
    LP_ARRAY(lope_point) seeds;

    LP_ARRAY(Node) nodes;     /* the first is not used */
    NodeId first_free;        /* no free id is lower */
    LP_ARRAY(Tile) tiles;     /* the first is not used */
    LP_ARRAY(uint32_t) table; /* of tiles by place; its count is a power of two */
    LP_ARRAY(uint32_t) stale; /* tiles whose patches are out of date */
    size_t islands;           /* when they were last found */
    bool islands_are_stale;

    /* Boxes in which solids have changed. The first `swept_count` are being swept. */
    lope_bounds changes[2 * MOST_CHANGES];
    size_t change_count, swept_count;
    uint32_t sweep_tile; /* where the sweep has got to */
    NodeId sweep_node;   /* 0 for the start of that tile */
    NodeList queue;
    size_t queue_head;
    unsigned task;       /* the next, at the first node in the queue */
    bool repairing;      /* a repair has begun, and `changed` is its box */
    lope_bounds changed; /* by the last repair */
    uint32_t repairs;    /* that have been finished */
    /* World times: when the last repair ended, and before which every change has been repaired. */
    double repaired_at, true_at;

    struct Surface *baseline; /* NULL while that is being built */
    ByteList image;           /* see image.h; empty when it is out of date */

    /* See world/rebuilds.h. */
    bool building;             /* it waits for its baseline, or for the first repair of that */
    ByteList recipe;           /* of a baseline, or of the one that it waits for */
    double build_steps;        /* that have been granted to that one */
    size_t baseline_nodes;     /* while it is packed, how many that one had */
    lope_surface stand_in;     /* serves its movers meanwhile */
    lope_surface successor_of; /* the one whose body was tuned into this one's */
    bool retired;              /* it is only a stand-in, and the host does not see it */

    /* Of a baseline. */
    BaselineOrigin origin;
    uint64_t digest;       /* of its nodes; with a recipe, of the scene's solids */
    lope_bounds unseen;    /* holds all where it was not built among the scene's solids */
    bool outdated;         /* a mesh of the scene has been replaced since */
    struct Surface *spare; /* a copy that is not in use, and that a restore can reuse */
} Surface;

static inline lope_vec from_float3(Float3 v) {
    return (lope_vec){v.x, v.y, v.z};
}

static inline Float3 to_float3(lope_vec v) {
    return (Float3){(float)v.x, (float)v.y, (float)v.z};
}

static inline Node *node_at(const Surface *surface, NodeId id) {
    return &surface->nodes.items[id];
}

static inline lope_vec node_up(const Node *node) {
    return from_float3(node->up);
}

static inline lope_point node_site(const Node *node) {
    return vec_add(node->feet, from_float3(node->shift));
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

/* It has been restored, but is still only an `image`, a `recipe` and that one's `digest`. */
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

/* Whether all that is walkable for `profile` is for `other` too. */
bool lp_profile_covers(const AgentProfile *profile, const AgentProfile *other);

typedef LP_ARRAY(Surface *) SurfaceList;

/* That kind's own, or else the smallest that covers it; NULL for none. */
Surface *lp_surface_for(const SurfaceList *surfaces, const AgentProfile *profile);

/* The surface itself, or else its stand-in. NULL gives NULL. */
Surface *lp_surface_in_service(const SurfaceList *surfaces, Surface *surface);

/* One with no nodes; NULL without memory. Add its seeds before any node. */
Surface *lp_surface_create(const AgentProfile *profile, const lope_allocator *allocator);

/* One for that kind with another's seeds and limits, and no nodes. */
Surface *lp_surface_create_like(const Surface *other, const AgentProfile *profile);
void lp_surface_destroy(Surface *surface);

/* Copies a node, without its links. 0 without memory. It may move the others in memory. */
NodeId lp_node_add(Surface *surface, const Node *node);

/* For a node that is in the array already. False without memory. */
bool lp_node_file(Surface *surface, NodeId id);

/* Takes a node out of its tile, and leaves its links alone. */
void lp_node_unfile(Surface *surface, NodeId id);

/* It keeps its signature and its place in the queue. */
void lp_node_remove(Surface *surface, NodeId id);

/* Closes the gaps among the nodes and the tiles that the baseline lacks, and refreshes the
 * surface. The queue must be empty. False without memory. */
bool lp_surface_compact(Surface *surface);

/* False if either has no link to spare. */
bool lp_nodes_link(Surface *surface, NodeId a, NodeId b);
void lp_nodes_unlink(Surface *surface, NodeId a, NodeId b);
void lp_node_find_open(const Surface *surface, Node *node);

/* The site that is `way` sixths of a turn left of east. */
lope_point lp_node_way(const Surface *surface, const Node *node, int way);

/* Some of a node's headings, as those of a neighbour. */
unsigned lp_carry_headings(const Node *from, const Node *to, unsigned headings);

/* Visits the nodes in a box, and others of the same tiles. */
typedef void NodeFn(void *user, NodeId id, const Node *node);
void lp_surface_visit(const Surface *surface, lope_bounds bounds, NodeFn *visit, void *user);

/* Finds or makes the tile at a place. 0 without memory. */
uint32_t lp_tile_at(Surface *surface, const int64_t place[3]);

/* A box that holds the feet of a tile's nodes. */
lope_bounds lp_tile_bounds(const Surface *surface, uint32_t tile);

/* Brings room, patches and islands up to date. They follow from the links alone, whatever the
 * order of the changes, so no snapshot holds them. Each is false without memory. */
bool lp_surface_refresh(Surface *surface);

/* The same without the islands, for at most so many of the spoilt tiles. */
bool lp_surface_refresh_tiles(Surface *surface, size_t most);

/* The room of the nodes in some tiles, and of all that depended on those. */
bool lp_surface_find_clearance(Surface *surface, const uint32_t *tiles, size_t count);

/* Makes the table again, after tiles have been written directly. False without memory. */
bool lp_surface_index_tiles(Surface *surface);

/* Marks a tile's patches as out of date. */
void lp_tile_invalidate(Surface *surface, uint32_t tile);

#endif
