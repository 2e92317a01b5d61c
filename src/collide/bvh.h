/* A bounding volume tree over things that stay put: a mesh's triangles, or a world's solids. */
#ifndef LOPE_COLLIDE_BVH_H
#define LOPE_COLLIDE_BVH_H

#include "base/memory.h"
#include "collide/shape.h"

enum { BRANCHES = 4 };

/* The boxes of its children lie side by side, so that all are tested at once. They are from the
 * tree's origin, rounded outward, and inside out where there is no child. */
typedef struct TreeNode {
    float min[3][BRANCHES], max[3][BRANCHES];
    uint32_t children[BRANCHES];
    uint32_t items; /* a bit for each child that is an item, and not a node */
} TreeNode;

typedef struct Tree {
    lope_point origin;
    LP_ARRAY(TreeNode) nodes;
} Tree;

typedef lope_bounds TreeBoundsFn(const void *user, uint32_t item);

typedef void TreeVisitFn(void *user, const uint32_t *items, size_t count);

/* On failure the tree is empty. */
bool lp_tree_build(Tree *tree, const lope_allocator *allocator, size_t count, TreeBoundsFn *bounds,
                   const void *user);
void lp_tree_free(Tree *tree, const lope_allocator *allocator);

/* Both visit every item that may be touched, and some that are not. A visit may shorten the ray. */
void lp_tree_query(const Tree *tree, const lope_bounds *bounds, TreeVisitFn *visit, void *user);
void lp_tree_cast(const Tree *tree, const Ray *ray, TreeVisitFn *visit, void *user);

/* Writes up to `room` of the nodes whose own items touch a box, and returns how many there are, or
 * a number above `room`. */
size_t lp_tree_find_nodes(const Tree *tree, const lope_bounds *bounds, uint32_t *nodes,
                          size_t room);

void lp_tree_prefetch(const Tree *tree, const uint32_t *nodes, size_t count);

/* Writes the items of such nodes that may touch a box, and returns how many. `items` must have room
 * for BRANCHES for each node. */
size_t lp_tree_pick(const Tree *tree, const uint32_t *nodes, size_t count,
                    const lope_bounds *bounds, uint32_t *items);

#endif
