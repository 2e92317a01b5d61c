#include "collide/tree.h"

enum {
    LEAF_ITEMS = 4,
    /* Past this depth, items are split by count, which bounds the recursion whatever they are. */
    DEEPEST_BY_PLACE = 40
};

/* More than a float's rounding, as a share of the number and in metres. */
#define OUTWARD 2e-7
#define OUTWARD_LEAST 1e-6

typedef struct Item {
    float min[3], max[3];
    uint32_t index;
} Item;

static Item item_from(const Tree *tree, lope_bounds bounds, uint32_t index) {
    Item item = {.index = index};
    for (int axis = 0; axis < 3; axis++) {
        double low = vec_part(bounds.min, axis) - vec_part(tree->origin, axis);
        double high = vec_part(bounds.max, axis) - vec_part(tree->origin, axis);
        item.min[axis] = (float)(low - fabs(low) * OUTWARD - OUTWARD_LEAST);
        item.max[axis] = (float)(high + fabs(high) * OUTWARD + OUTWARD_LEAST);
    }
    return item;
}

static TreeNode node_around(const Item *items, size_t count) {
    TreeNode node = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0, 0};
    for (const Item *item = items; item < items + count; item++) {
        for (int axis = 0; axis < 3; axis++) {
            if (item->min[axis] < node.min[axis]) node.min[axis] = item->min[axis];
            if (item->max[axis] > node.max[axis]) node.max[axis] = item->max[axis];
        }
    }
    return node;
}

static lope_point middle_of(const Item *item) {
    return (lope_point){item->min[0] + item->max[0], item->min[1] + item->max[1],
                        item->min[2] + item->max[2]};
}

/* Splits the longest spread of middles in half. Returns how many went to the front. */
static size_t split(Item *items, size_t count) {
    lope_bounds spread = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) spread = bounds_with(spread, middle_of(&items[i]));
    lope_vec half = bounds_half(spread);
    int axis = half.x >= half.y && half.x >= half.z ? 0 : half.y >= half.z ? 1 : 2;
    double cut = vec_part(bounds_center(spread), axis);
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        if (vec_part(middle_of(&items[i]), axis) >= cut) continue;
        Item moved = items[i];
        items[i] = items[front];
        items[front++] = moved;
    }
    return front;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static bool add_nodes(Tree *tree, const lope_allocator *allocator, Item *all, size_t first,
                      size_t count, int depth) {
    size_t index = tree->nodes.count;
    if (!lp_push(allocator, &tree->nodes, node_around(all + first, count))) return false;
    if (count > LEAF_ITEMS) {
        size_t front = depth < DEEPEST_BY_PLACE ? split(all + first, count) : 0;
        if (front == 0 || front == count) front = count / 2;
        if (!add_nodes(tree, allocator, all, first, front, depth + 1)) return false;
        if (!add_nodes(tree, allocator, all, first + front, count - front, depth + 1)) return false;
    }
    tree->nodes.items[index].first = (uint32_t)first;
    tree->nodes.items[index].after = (uint32_t)tree->nodes.count;
    return true;
}

bool lp_tree_build(Tree *tree, const lope_allocator *allocator, size_t count, TreeBoundsFn *bounds,
                   const void *user) {
    *tree = (Tree){.count = count};
    if (count == 0) return true;
    Item *items = lp_alloc(allocator, count, sizeof *items);
    tree->items = lp_alloc(allocator, count, sizeof *tree->items);
    bool built = items && tree->items;
    if (built) {
        tree->origin = bounds_center(bounds(user, (uint32_t)(count / 2)));
        for (uint32_t i = 0; i < count; i++) items[i] = item_from(tree, bounds(user, i), i);
        built = add_nodes(tree, allocator, items, 0, count, 0);
        for (size_t i = 0; i < count; i++) tree->items[i] = items[i].index;
    }
    lp_free(allocator, items, count, sizeof *items);
    if (!built) lp_tree_free(tree, allocator);
    return built;
}

void lp_tree_free(Tree *tree, const lope_allocator *allocator) {
    lp_free(allocator, tree->items, tree->count, sizeof *tree->items);
    lp_free_array(allocator, &tree->nodes);
    *tree = (Tree){0};
}

/* Visits the node's items if it is a leaf, and returns the next node to try. */
static size_t enter(const Tree *tree, size_t index, TreeVisitFn *visit, void *user) {
    const TreeNode *node = &tree->nodes.items[index];
    if (node->after > index + 1) return index + 1;
    size_t end = node->after < tree->nodes.count ? node[1].first : tree->count;
    for (size_t i = node->first; i < end; i++) visit(user, tree->items[i]);
    return index + 1;
}

void lp_tree_query(const Tree *tree, const lope_bounds *bounds, TreeVisitFn *visit, void *user) {
    lope_bounds clipped = {vec_max(bounds->min, (lope_vec){-1e30, -1e30, -1e30}),
                           vec_min(bounds->max, (lope_vec){1e30, 1e30, 1e30})}; /* to fit floats */
    Item box = item_from(tree, clipped, 0);
    for (size_t index = 0; index < tree->nodes.count;) {
        const TreeNode *node = &tree->nodes.items[index];
        bool touches = node->min[0] <= box.max[0] && box.min[0] <= node->max[0] &&
                       node->min[2] <= box.max[2] && box.min[2] <= node->max[2] &&
                       node->min[1] <= box.max[1] && box.min[1] <= node->max[1];
        index = touches ? enter(tree, index, visit, user) : node->after;
    }
}

static bool ray_touches(const TreeNode *node, lope_point from, const Ray *ray) {
    lope_bounds bounds = {{node->min[0], node->min[1], node->min[2]},
                          {node->max[0], node->max[1], node->max[2]}};
    return bounds_clip(&bounds, from, ray->direction, &(Span){0, ray->length});
}

void lp_tree_cast(const Tree *tree, const Ray *ray, TreeVisitFn *visit, void *user) {
    lope_point from = vec_sub(ray->from, tree->origin);
    for (size_t index = 0; index < tree->nodes.count;) {
        const TreeNode *node = &tree->nodes.items[index];
        index = ray_touches(node, from, ray) ? enter(tree, index, visit, user) : node->after;
    }
}
