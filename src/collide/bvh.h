/* The broad phase: a four-way bounding volume hierarchy (BVH) over static items, which are a mesh's
 * triangles or a world's solids. */
#ifndef LOPE_COLLIDE_BVH_H
#define LOPE_COLLIDE_BVH_H

#include "base/memory.h"
#include "collide/shape.h"

enum { BRANCHES = 4 };

/* The children's boxes are stored axis by axis, so that one SIMD comparison tests all four. They
 * are relative to the BVH's origin and rounded outward. An unused child has an inverted box. */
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

/* Returns false when out of memory, and leaves the BVH empty. */
bool lp_tree_build(Tree *tree, const lope_allocator *allocator, size_t count, TreeBoundsFn *bounds,
                   const void *user);
void lp_tree_free(Tree *tree, const lope_allocator *allocator);

/* Both queries visit every item that may overlap, and some that do not. A visit may shorten the
 * ray. */
void lp_tree_query(const Tree *tree, const lope_bounds *bounds, TreeVisitFn *visit, void *user);
void lp_tree_cast(const Tree *tree, const Ray *ray, TreeVisitFn *visit, void *user);

/* Finds the nodes with an item that overlaps a box, and writes up to `capacity` of them. Returns
 * their count, or a number above `capacity` if they do not fit. */
size_t lp_tree_find_nodes(const Tree *tree, const lope_bounds *bounds, uint32_t *nodes,
                          size_t room);

void lp_tree_prefetch(const Tree *tree, const uint32_t *nodes, size_t count);

/* Tests only `nodes`, which lp_bvh_find_nodes found. Writes their items that may overlap a box, and
 * returns the count. `items` needs BRANCHES places for each node. */
size_t lp_tree_pick(const Tree *tree, const uint32_t *nodes, size_t count,
                    const lope_bounds *bounds, uint32_t *items);

#endif
