/* Where one kind of body can walk: places to stand, and links between those that it has walked.
 *
 * Each node has a site on a hexagonal lattice, which is carried from node to node as a frame is, so
 * it needs no world axis. A node stands on its site, or as near as a wall lets it. On curved ground
 * the lattice has flaws, and nothing relies on it being whole.
 *
 * Space is cut into cubes, called tiles. The nodes of a tile that are linked within it are a patch,
 * and one of them, its hub, stands for it in islands and in the coarse search. */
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

#define TILE_SIZE 6.0 /* spacings */
#define MOST_ROOM 4.0 /* spacings */

enum { WAYS = 6, ALL_WAYS = (1 << WAYS) - 1, MOST_LINKS = 8 };

/* What a survey does at a node, in order: it tries the body there, checks each link, probes each
 * way, and weeds each link. */
enum { FIRST_PROBE = 1 + MOST_LINKS, FIRST_WEEDING = FIRST_PROBE + WAYS };
enum { CHORES = FIRST_WEEDING + MOST_LINKS };

/* The headings in half a turn at which a long body is tried. */
enum { HEADINGS = 12, ALL_HEADINGS = (1 << HEADINGS) - 1 };

typedef uint32_t NodeId; /* 0 is none */

typedef struct Short3 {
    float x, y, z;
} Short3;

typedef struct Node {
    lope_point feet;
    Short3 up;
    float room; /* metres to the nearest node that is not open every way, up to MOST_ROOM */
    NodeId links[MOST_LINKS];
    NodeId hub;
    uint16_t fits; /* bit n: a long body fits at n / HEADINGS of half a turn left of `east` */
    uint8_t link_count;
    uint8_t open; /* bit n: it is linked to the site n sixths of a turn left of `east` */
    Short3 east;
    Short3 shift;    /* from `feet` to its site */
    NodeId next;     /* in its tile, or among the free ones */
    uint32_t tile;   /* from 1; 0 for a free node */
    uint32_t island; /* of a hub */
    uint32_t seed;   /* one that it is in range of */
    bool queued;     /* for the survey */
    bool doubted;    /* its solids have changed since it was linked */
} Node;

/* A link out of a patch. There is one for each patch that it leads to. */
typedef struct Gate {
    NodeId hub, other_hub;
} Gate;

/* A change of links spoils a tile's patches, and the room and gates of the tiles beside it. */
enum { FRESH, BESIDE_SPOILT, SPOILT };

typedef struct Tile {
    int64_t place[3];
    NodeId first;
    uint8_t staleness;
    LP_ARRAY(Gate) gates;
} Tile;

/* What a surface depends on. */
typedef struct Kind {
    Size size;
    double step_height, max_slope;
} Kind;

typedef LP_ARRAY(NodeId) NodeList;

enum { MOST_CHANGES = 16, MOST_NODES = 100000000 };

typedef struct Surface {
    lope_surface handle;
    const lope_allocator *allocator;
    Kind kind;
    Kind refused;              /* one that it could not be built again for */
    lope_surface successor_of; /* the one whose body was tuned into this one's */
    lope_surface_facts facts;
    size_t max_nodes;
    LP_ARRAY(lope_point) seeds;

    LP_ARRAY(Node) nodes; /* the first is not used */
    NodeId first_free;
    LP_ARRAY(Tile) tiles;     /* likewise */
    LP_ARRAY(uint32_t) table; /* of tiles by place; its count is a power of two */
    LP_ARRAY(uint32_t) stale; /* tiles whose patches are out of date */

    lope_bounds changes[MOST_CHANGES]; /* of solids, that the survey has yet to take up */
    size_t change_count;
    NodeList queue;
    size_t queue_head;
    unsigned chore;      /* the next, at the first node in the queue */
    bool mending;        /* `changed` is still growing */
    lope_bounds changed; /* by the last repair */
    uint32_t repairs;    /* that have been finished */

    /* See image.h. */
    struct Surface *baseline;
    uint64_t digest;               /* of a baseline */
    LP_ARRAY(unsigned char) image; /* empty when it is out of date */
} Surface;

static inline lope_vec from_short(Short3 v) {
    return (lope_vec){v.x, v.y, v.z};
}

static inline Short3 to_short(lope_vec v) {
    return (Short3){(float)v.x, (float)v.y, (float)v.z};
}

static inline Node *node_at(const Surface *surface, NodeId id) {
    return &surface->nodes.items[id];
}

static inline lope_vec node_up(const Node *node) {
    return from_short(node->up);
}

static inline lope_point node_site(const Node *node) {
    return vec_add(node->feet, from_short(node->shift));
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

Kind lp_kind_of(const Settings *settings);
bool lp_same_kind(const Kind *a, const Kind *b);

/* Whether all that is walkable for `kind` is for `other` too. */
bool lp_kind_covers(const Kind *kind, const Kind *other);

typedef LP_ARRAY(Surface *) SurfaceList;

/* That kind's own, or else the smallest that covers it; NULL for none. */
Surface *lp_surface_for(const SurfaceList *surfaces, const Kind *kind);

/* One with no nodes; NULL without memory. Add its seeds before any node. */
Surface *lp_surface_create(const Kind *kind, const lope_allocator *allocator);
void lp_surface_destroy(Surface *surface);

/* Copies a node, without its links. 0 without memory. It may move the others in memory. */
NodeId lp_node_add(Surface *surface, const Node *node);

/* For a node that is in the array already. False without memory. */
bool lp_node_file(Surface *surface, NodeId id);
void lp_node_remove(Surface *surface, NodeId id);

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

/* Brings room, patches and islands up to date. False without memory. */
bool lp_surface_refresh(Surface *surface);

/* For a surface whose tiles and nodes have been written directly: the table of tiles; and hubs,
 * gates and islands. False without memory. */
bool lp_surface_index_tiles(Surface *surface);
bool lp_surface_find_patches(Surface *surface);

/* Marks a tile's patches as out of date. */
void lp_tile_spoil(Surface *surface, uint32_t tile);

#endif
