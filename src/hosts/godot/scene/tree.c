#include "hosts/godot/scene/tree.h"

#include <stdlib.h>

enum { LEAF_ITEMS = 4, DEEPEST_CUT = 48 };

/* The nodes are in depth-first order, so a search needs no stack. */
typedef struct TreeNode {
    lope_bounds bounds;
    uint32_t after; /* the first node that is not below this one */
    uint32_t first;
    uint32_t count; /* 0 for a branch */
} TreeNode;

typedef struct Builder {
    Tree *tree;
    const lope_bounds *bounds; /* by item */
} Builder;

static lope_point doubled_middle(const lope_bounds *box) {
    return (lope_point){box->min.x + box->max.x, box->min.y + box->max.y, box->min.z + box->max.z};
}

static double along(lope_vec v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* Cuts the box round the items' middles in half, and returns how many are in the first half. */
static uint32_t partition(const Builder *builder, uint32_t *items, uint32_t count) {
    lope_bounds spread = NO_BOUNDS;
    for (uint32_t i = 0; i < count; i++)
        spread = box_join(spread, box_at(doubled_middle(&builder->bounds[items[i]])));
    lope_vec size = lope_vec_sub(spread.max, spread.min);
    int axis = size.x >= larger(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    double cut = along(doubled_middle(&spread), axis) / 2;
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t item = items[i];
        if (along(doubled_middle(&builder->bounds[item]), axis) >= cut) continue;
        items[i] = items[below];
        items[below++] = item;
    }
    return below;
}

// NOLINTNEXTLINE(misc-no-recursion)
static lope_bounds add_node(const Builder *builder, uint32_t first, uint32_t count, int depth) {
    Tree *tree = builder->tree;
    TreeNode *node = &tree->nodes[tree->node_count++];
    *node = (TreeNode){.bounds = NO_BOUNDS, .first = first};
    if (count <= LEAF_ITEMS) {
        node->count = count;
        for (uint32_t i = first; i < first + count; i++)
            node->bounds = box_join(node->bounds, builder->bounds[tree->items[i]]);
    } else {
        uint32_t below = depth < DEEPEST_CUT ? partition(builder, tree->items + first, count) : 0;
        if (below == 0 || below == count) below = count / 2;
        node->bounds = add_node(builder, first, below, depth + 1);
        node->bounds =
            box_join(node->bounds, add_node(builder, first + below, count - below, depth + 1));
    }
    node->after = tree->node_count;
    return node->bounds;
}

void tree_build(Tree *tree, size_t count, TreeBoundsFn *bounds_of, const void *user) {
    tree_free(tree);
    lope_bounds *bounds = gd_alloc(count, sizeof *bounds);
    tree->items = gd_alloc(count, sizeof *tree->items);
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bounds[i] = bounds_of(user, i);
        if (!box_is_empty(bounds[i])) tree->items[kept++] = (uint32_t)i;
    }
    if (kept > 0) {
        tree->nodes = gd_alloc(2 * (size_t)kept, sizeof *tree->nodes);
        add_node(&(Builder){tree, bounds}, 0, kept, 0);
        TreeNode *trimmed = realloc(tree->nodes, tree->node_count * sizeof *tree->nodes);
        if (trimmed) tree->nodes = trimmed;
    }
    free(bounds);
}

void tree_free(Tree *tree) {
    free(tree->nodes);
    free(tree->items);
    *tree = (Tree){0};
}

lope_bounds tree_bounds(const Tree *tree) {
    return tree->node_count > 0 ? tree->nodes[0].bounds : NO_BOUNDS;
}

void tree_search(const Tree *tree, const lope_bounds *box, TreeVisitFn *visit, void *user) {
    for (uint32_t at = 0; at < tree->node_count;) {
        const TreeNode *node = &tree->nodes[at];
        if (!box_touches(&node->bounds, box)) {
            at = node->after;
            continue;
        }
        for (uint32_t i = 0; i < node->count; i++) visit(user, tree->items[node->first + i]);
        at++;
    }
}
