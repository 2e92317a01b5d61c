/* Each node's clearance: the length of the shortest way along links to an edge of the surface. */
#include "nav/surface.h"

/* Spacings that a link counts for at least. No clearance then depends on more than MOST_CLEARANCE /
 * SHORTEST_LINK links, which bounds the work. */
#define SHORTEST_LINK 0.25

typedef struct Update {
    Surface *surface;
    float most;
    NodeList list;
    bool out_of_memory;
} Update;

static void list_node(Update *update, NodeId id) {
    Surface *surface = update->surface;
    Node *node = node_at(surface, id);
    if (node->listed) return;
    node->listed = lp_push(surface->allocator, &update->list, id);
    update->out_of_memory |= !node->listed;
    surface->tiles.items[node->tile].altered = true;
}

/* A node with more clearance than a listed neighbour may have derived its value from that
 * neighbour. */
static void list_dependants(Update *update) {
    for (size_t done = 0; done < update->list.count; done++) {
        const Node *node = node_at(update->surface, update->list.items[done]);
        for (int i = 0; node->clearance < update->most && i < node->link_count; i++) {
            float clearance = node_at(update->surface, node->links[i])->clearance;
            if (clearance > node->clearance && clearance < update->most)
                list_node(update, node->links[i]);
        }
    }
}

/* True if the way by `other` is shorter. */
static bool relax(const Surface *surface, Node *node, const Node *other) {
    if (other->clearance >= node->clearance) return false;
    double length = vec_length(node_offset(node, other->feet));
    float clearance =
        other->clearance + (float)lp_max(length, SHORTEST_LINK * surface->facts.spacing);
    if (clearance >= node->clearance) return false;
    node->clearance = clearance;
    return true;
}

/* Bellman-Ford, with a queue. */
static void spread(Update *update) {
    const Surface *surface = update->surface;
    for (size_t done = 0; done < update->list.count; done++) {
        Node *node = node_at(surface, update->list.items[done]);
        node->listed = false;
        for (int i = 0; i < node->link_count; i++)
            relax(surface, node, node_at(surface, node->links[i]));
        for (int i = 0; node->clearance < update->most && i < node->link_count; i++) {
            if (relax(surface, node_at(surface, node->links[i]), node))
                list_node(update, node->links[i]);
        }
    }
}

bool lp_surface_find_clearance(Surface *surface, const uint32_t *tiles, size_t count) {
    Update update = {.surface = surface, .most = (float)(MOST_CLEARANCE * surface->facts.spacing)};
    for (size_t i = 0; i < count; i++) {
        for (NodeId id = surface->tiles.items[tiles[i]].first; id; id = node_at(surface, id)->next)
            list_node(&update, id);
    }
    list_dependants(&update);
    for (size_t i = 0; i < update.list.count; i++) {
        Node *node = node_at(surface, update.list.items[i]);
        node->clearance = node->open == ALL_WAYS ? update.most : 0;
    }
    spread(&update);
    lp_free_array(surface->allocator, &update.list);
    return !update.out_of_memory;
}
