/* A bounding volume tree over things that stay put: a mesh's triangles, or a world's solids. */
#ifndef LOPE_COLLIDE_TREE_H
#define LOPE_COLLIDE_TREE_H

#include "base/memory.h"
#include "collide/shape.h"

/* Nodes are in depth-first order, so a walk needs no stack. */
typedef struct TreeNode {
    float min[3], max[3]; /* from the tree's origin, rounded outward */
    uint32_t after;       /* the first node that is not under this one */
    uint32_t first;       /* a leaf's items run from here to the next node's `first` */
} TreeNode;

typedef struct Tree {
    lope_point origin;
    LP_ARRAY(TreeNode) nodes;
    uint32_t *items; /* indices, in the order of the leaves */
    size_t count;
} Tree;

typedef lope_bounds TreeBoundsFn(const void *user, uint32_t item);
typedef void TreeVisitFn(void *user, uint32_t item);

/* On failure the tree is empty. */
bool lp_tree_build(Tree *tree, const lope_allocator *allocator, size_t count, TreeBoundsFn *bounds,
                   const void *user);
void lp_tree_free(Tree *tree, const lope_allocator *allocator);

/* Both visit every item that may be touched, and some that are not. A visit may shorten the ray. */
void lp_tree_query(const Tree *tree, const lope_bounds *bounds, TreeVisitFn *visit, void *user);
void lp_tree_cast(const Tree *tree, const Ray *ray, TreeVisitFn *visit, void *user);

#endif
