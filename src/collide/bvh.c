#include "collide/bvh.h"

#include "base/prefetch.h"
#include "base/simd.h"

enum {
    /* Past this depth, items are split by count and not by position, which bounds the depth for any
     * input. */
    DEEPEST_BY_PLACE = 40,
    MOST_WAITING = (BRANCHES - 1) * (DEEPEST_BY_PLACE + 32) + 2 * BRANCHES,
    BATCH = 64 /* items in one visit */
};

/* Boxes are padded by more than a float's rounding: a relative part, and a part in metres. */
#define OUTWARD 2e-7
#define OUTWARD_LEAST 1e-6

typedef struct Item {
    float min[3], max[3];
    uint32_t index;
} Item;

static inline float outward(double offset, double sign) {
    return (float)(offset + sign * (fabs(offset) * OUTWARD + OUTWARD_LEAST));
}

static inline Item item_from(const Tree *tree, const lope_bounds *bounds, uint32_t index) {
    lope_vec low = vec_sub(bounds->min, tree->origin), high = vec_sub(bounds->max, tree->origin);
    return (Item){{outward(low.x, -1), outward(low.y, -1), outward(low.z, -1)},
                  {outward(high.x, 1), outward(high.y, 1), outward(high.z, 1)},
                  index};
}

/* ---- Building ---- */

typedef struct Group {
    Item *items;
    size_t count;
} Group;

static lope_point middle_of(const Item *item) {
    return (lope_point){item->min[0] + item->max[0], item->min[1] + item->max[1],
                        item->min[2] + item->max[2]};
}

static size_t split_at(Group group, int axis, double cut) {
    size_t front = 0;
    for (size_t i = 0; i < group.count; i++) {
        if (vec_part(middle_of(&group.items[i]), axis) >= cut) continue;
        Item moved = group.items[i];
        group.items[i] = group.items[front];
        group.items[front++] = moved;
    }
    return front;
}

/* Sorts a small group and splits it at a multiple of BRANCHES, since full nodes keep the BVH
 * small. */
static size_t split_few(Group group, int axis) {
    for (size_t i = 1; i < group.count; i++) {
        Item moved = group.items[i], *at = &group.items[i];
        double place = vec_part(middle_of(&moved), axis);
        for (; at > group.items && place < vec_part(middle_of(at - 1), axis); at--) *at = at[-1];
        *at = moved;
    }
    return (group.count + BRANCHES - 1) / BRANCHES / 2 * BRANCHES;
}

/* Splits a group across the axis on which its centres spread most. Returns the size of the front
 * part. */
static size_t split(Group group, int depth) {
    lope_bounds spread = BOUNDS_EMPTY;
    for (size_t i = 0; i < group.count; i++)
        spread = bounds_with(spread, middle_of(&group.items[i]));
    lope_vec half = bounds_half(spread);
    int axis = half.x >= half.y && half.x >= half.z ? 0 : half.y >= half.z ? 1 : 2;
    if (group.count <= (size_t)BRANCHES * BRANCHES) return split_few(group, axis);
    size_t front =
        depth < DEEPEST_BY_PLACE ? split_at(group, axis, vec_part(bounds_center(spread), axis)) : 0;
    return front == 0 || front == group.count ? group.count / 2 : front;
}

/* Divides the items into one group for each child of a node. */
static void share_out(Group all, int depth, Group groups[BRANCHES]) {
    for (size_t i = 0; i < BRANCHES; i++) groups[i] = (Group){0};
    for (size_t i = 0; all.count <= BRANCHES && i < all.count; i++)
        groups[i] = (Group){all.items + i, 1};
    if (all.count > BRANCHES) groups[0] = all;
    for (size_t made = 1; made < BRANCHES; made++) {
        Group *largest = groups;
        for (size_t i = 1; i < made; i++)
            largest = groups[i].count > largest->count ? &groups[i] : largest;
        if (largest->count <= BRANCHES) return;
        size_t front = split(*largest, depth);
        groups[made] = (Group){largest->items + front, largest->count - front};
        largest->count = front;
    }
}

static void enclose(TreeNode *node, size_t child, Group group) {
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < group.count; i++) {
            if (group.items[i].min[axis] < low) low = group.items[i].min[axis];
            if (group.items[i].max[axis] > high) high = group.items[i].max[axis];
        }
        node->min[axis][child] = low, node->max[axis][child] = high;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static bool add_node(Tree *tree, const lope_allocator *allocator, Group all, int depth) {
    size_t index = tree->nodes.count;
    Group groups[BRANCHES];
    TreeNode node = {.children = {0}};
    if (!lp_push(allocator, &tree->nodes, node)) return false;
    share_out(all, depth, groups);
    for (size_t i = 0; i < BRANCHES; i++) {
        enclose(&node, i, groups[i]);
        node.children[i] =
            groups[i].count == 1 ? groups[i].items->index : (uint32_t)tree->nodes.count;
        node.items |= (uint32_t)(groups[i].count == 1) << i;
        if (groups[i].count > 1 && !add_node(tree, allocator, groups[i], depth + 1)) return false;
    }
    tree->nodes.items[index] = node;
    return true;
}

/* Shrinks the node array to fit. If the allocator refuses, the larger array is kept. */
static void trim(Tree *tree, const lope_allocator *allocator) {
    TreeNode *nodes =
        allocator->resize(allocator->user, tree->nodes.items, tree->nodes.capacity * sizeof *nodes,
                          tree->nodes.count * sizeof *nodes);
    if (nodes) tree->nodes.items = nodes, tree->nodes.capacity = tree->nodes.count;
}

bool lp_tree_build(Tree *tree, const lope_allocator *allocator, size_t count, TreeBoundsFn *bounds,
                   const void *user) {
    *tree = (Tree){0};
    if (count == 0) return true;
    Item *items = lp_alloc(allocator, count, sizeof *items);
    if (!items) return false;
    tree->origin = bounds_center(bounds(user, (uint32_t)(count / 2)));
    for (uint32_t i = 0; i < count; i++) {
        lope_bounds own = bounds(user, i);
        items[i] = item_from(tree, &own, i);
    }
    bool built = add_node(tree, allocator, (Group){items, count}, 0);
    lp_free(allocator, items, count, sizeof *items);
    (built ? trim : lp_tree_free)(tree, allocator);
    return built;
}

void lp_tree_free(Tree *tree, const lope_allocator *allocator) {
    lp_free_array(allocator, &tree->nodes);
    *tree = (Tree){0};
}

/* ---- Searching ---- */

typedef struct Query {
    Lanes min[3], max[3];
} Query;

/* Rounding to float is monotonic, so it cannot separate boxes that touch. */
static inline Lanes from_origin(double place, double origin) {
    return lanes_all((float)lp_clamp(place - origin, -1e30, 1e30));
}

static inline Query query_of(const Tree *tree, const lope_bounds *bounds) {
    lope_point low = bounds->min, high = bounds->max, origin = tree->origin;
    return (Query){
        {from_origin(low.x, origin.x), from_origin(low.y, origin.y), from_origin(low.z, origin.z)},
        {from_origin(high.x, origin.x), from_origin(high.y, origin.y),
         from_origin(high.z, origin.z)}};
}

static inline Mask touches_along(const TreeNode *node, const Query *query, int axis) {
    return mask_and(lanes_at_most(lanes_load(node->min[axis]), query->max[axis]),
                    lanes_at_most(query->min[axis], lanes_load(node->max[axis])));
}

static inline unsigned children_touched(const TreeNode *node, const Query *query) {
    return mask_bits(
        mask_and(mask_and(touches_along(node, query, 0), touches_along(node, query, 1)),
                 touches_along(node, query, 2)));
}

/* Branch-free, since a loop over the bits would be mispredicted. `to` needs four free places. */
static inline size_t take_children(const TreeNode *node, unsigned which, uint32_t *to) {
    size_t count = 0;
    for (unsigned i = 0; i < BRANCHES; i++) to[count] = node->children[i], count += which >> i & 1;
    return count;
}

size_t lp_tree_pick(const Tree *tree, const uint32_t *nodes, size_t count,
                    const lope_bounds *bounds, uint32_t *items) {
    Query query = query_of(tree, bounds);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const TreeNode *node = &tree->nodes.items[nodes[i]];
        unsigned touched = children_touched(node, &query) & node->items;
        if (touched) found += take_children(node, touched, items + found);
    }
    return found;
}

void lp_tree_prefetch(const Tree *tree, const uint32_t *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) prefetch(&tree->nodes.items[nodes[i]], sizeof(TreeNode));
}

size_t lp_tree_find_nodes(const Tree *tree, const lope_bounds *bounds, uint32_t *nodes,
                          size_t room) {
    uint32_t waiting[MOST_WAITING];
    size_t waiting_count = tree->nodes.count > 0, count = 0;
    Query query = query_of(tree, bounds);
    for (waiting[0] = 0; waiting_count > 0 && count <= 2 * room;) {
        uint32_t index = waiting[--waiting_count];
        const TreeNode *node = &tree->nodes.items[index];
        unsigned touched = children_touched(node, &query);
        waiting_count += take_children(node, touched & ~node->items, waiting + waiting_count);
        if (count < room) nodes[count] = index;
        count += (touched & node->items) != 0;
    }
    return count;
}

void lp_tree_query(const Tree *tree, const lope_bounds *bounds, TreeVisitFn *visit, void *user) {
    uint32_t waiting[MOST_WAITING], found[BATCH + BRANCHES];
    size_t waiting_count = tree->nodes.count > 0, count = 0;
    Query query = query_of(tree, bounds);
    for (waiting[0] = 0; waiting_count > 0;) {
        const TreeNode *node = &tree->nodes.items[waiting[--waiting_count]];
        unsigned touched = children_touched(node, &query);
        waiting_count += take_children(node, touched & ~node->items, waiting + waiting_count);
        count += take_children(node, touched & node->items, found + count);
        if (count >= BATCH) visit(user, found, count), count = 0;
    }
    if (count > 0) visit(user, found, count);
}

static bool ray_touches(const TreeNode *node, unsigned i, lope_point from, const Ray *ray) {
    lope_bounds bounds = {{node->min[0][i], node->min[1][i], node->min[2][i]},
                          {node->max[0][i], node->max[1][i], node->max[2][i]}};
    return bounds_clip(&bounds, from, ray->direction, &(Span){0, ray->length});
}

void lp_tree_cast(const Tree *tree, const Ray *ray, TreeVisitFn *visit, void *user) {
    uint32_t waiting[MOST_WAITING];
    size_t waiting_count = tree->nodes.count > 0;
    lope_point from = vec_sub(ray->from, tree->origin);
    lope_bounds around = ray_bounds(ray);
    Query query = query_of(tree, &around);
    for (waiting[0] = 0; waiting_count > 0;) {
        const TreeNode *node = &tree->nodes.items[waiting[--waiting_count]];
        for (unsigned touched = children_touched(node, &query); touched;) {
            unsigned i = take_lane(&touched);
            if (!ray_touches(node, i, from, ray)) continue;
            if (!(node->items >> i & 1)) {
                waiting[waiting_count++] = node->children[i];
            } else {
                visit(user, &(uint32_t){node->children[i]}, 1);
            }
        }
    }
}
