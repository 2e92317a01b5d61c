/* A bounding volume hierarchy (BVH) over numbered items. It never changes once it is built. */
#ifndef LOPE_GODOT_TREE_H
#define LOPE_GODOT_TREE_H

#include "hosts/godot/scene/affine.h"

typedef struct Tree {
    struct TreeNode *nodes;
    uint32_t *items;
    uint32_t node_count;
} Tree;

typedef lope_bounds TreeBoundsFn(const void *user, size_t item);
typedef void TreeVisitFn(void *user, size_t item);

/* Replaces the tree. Items with empty bounds are left out. */
void tree_build(Tree *tree, size_t count, TreeBoundsFn *bounds_of, const void *user);
void tree_free(Tree *tree);
lope_bounds tree_bounds(const Tree *tree);

/* Visits each item that touches the box, and a few that are only near it. */
void tree_search(const Tree *tree, const lope_bounds *box, TreeVisitFn *visit, void *user);

#endif
