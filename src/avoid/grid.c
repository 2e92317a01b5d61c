/* Finds members by a spatial hash. The cells of one row along x have consecutive buckets, so a
 * search reads one run of entries for each row. */
#include "avoid/crowd.h"

/* A cell's side, in multiples of the mean reach of a body. */
#define CELL_SIZE 6.0

typedef struct GridCell {
    uint32_t x, y, z;
} GridCell;

static inline uint32_t cell_along(const Crowd *crowd, double offset) {
    return (uint32_t)(int32_t)lp_clamp(offset * crowd->cells_a_metre, 0, INT32_MAX - 1);
}

static inline GridCell cell_at(const Crowd *crowd, lope_point point) {
    lope_vec offset = vec_sub(point, crowd->bounds.min);
    return (GridCell){cell_along(crowd, offset.x), cell_along(crowd, offset.y),
                      cell_along(crowd, offset.z)};
}

static inline uint64_t row_of(GridCell cell) {
    return (uint64_t)cell.y << 32 | cell.z;
}

static inline uint32_t bucket_of(const Crowd *crowd, GridCell cell) {
    return (cell.x + cell.y * 0x2c9277b5U + cell.z * 0x9e3779b1U) & (crowd->buckets - 1);
}

/* ---- Building the grid ---- */

static void measure(Crowd *crowd) {
    const Member *first = crowd->members.items, *end = first + crowd->members.count;
    double sum = 0, square = 0, carried = 0, step = 0, drop = 0;
    lope_bounds bounds = BOUNDS_EMPTY;
    for (const Member *member = first; member < end; member++) {
        sum += member_reach(member);
        bounds = bounds_with(bounds, member->feet);
        square = lp_max(square, vec_dot(member->velocity, member->velocity));
        carried = lp_max(carried, vec_dot(member->carried, member->carried));
        if (member->standing) continue;
        double most = member_most_claim(member);
        step = lp_max(step, lp_min(most, vec_length(vec_flatten(member->step, member->up))));
        drop = lp_max(drop, lp_min(most, fabs(vec_dot(member->step, member->up))));
    }
    crowd->bounds = bounds;
    crowd->cells_a_metre = (double)crowd->members.count / (CELL_SIZE * sum);
    crowd->fastest = sqrt(square);
    crowd->fastest_carried = sqrt(carried);
    crowd->longest_step = step;
    crowd->longest_drop = drop;
}

/* Very large bodies have a bucket of their own, so that they do not widen every search. */
static void place(Crowd *crowd) {
    double cell_size = 1 / crowd->cells_a_metre, widest = 0, tallest = 0;
    Member *first = crowd->members.items, *end = first + crowd->members.count;
    for (Member *member = first; member < end; member++) {
        GridCell cell = cell_at(crowd, member->feet);
        member->row = row_of(cell);
        member->bucket = crowd->buckets;
        if (member_reach(member) <= cell_size / 2 && member->height <= 2 * cell_size) {
            member->bucket = bucket_of(crowd, cell);
            widest = lp_max(widest, member_reach(member) + member_lean(member));
            tallest = lp_max(tallest, member->height);
        }
        crowd->starts.items[member->bucket]++;
    }
    crowd->widest = widest;
    crowd->tallest = tallest;
}

/* A counting sort. Each bucket is filled from its end, which leaves its start behind. */
void lp_crowd_lay_grid(Crowd *crowd) {
    uint32_t *starts = crowd->starts.items, sum = 0;
    size_t count = (size_t)crowd->buckets + 2;
    for (size_t i = 0; i < count; i++) starts[i] = 0;
    measure(crowd);
    place(crowd);
    for (size_t i = 0; i < count; i++) starts[i] = sum += starts[i];
    const Member *first = crowd->members.items, *end = first + crowd->members.count;
    for (const Member *member = first; member < end; member++)
        crowd->entries.items[--starts[member->bucket]] =
            (GridEntry){member->feet, member->row, member};
}

/* ---- Searching ---- */

/* Whether an entry is near is as good as random, so those that are go in a list without a branch.
 */
typedef struct GridQuery {
    const Member *body;
    lope_point feet;
    lope_vec up;
    double square; /* of the distance along the floor */
    MembersFn *visit;
    void *user;
    const Member **found;
    size_t count;
} GridQuery;

enum { MOST_FOUND = 64 };

static inline void offer(GridQuery *query, const GridEntry *entry, bool eligible) {
    lope_vec offset = vec_sub(entry->feet, query->feet);
    double rise = vec_dot(offset, query->up);
    int near = vec_dot(offset, offset) - rise * rise <= query->square;
    query->found[query->count] = entry->member;
    query->count += (size_t)(near & eligible & (entry->member != query->body));
    if (query->count < MOST_FOUND) return;
    query->visit(query->user, query->found, MOST_FOUND);
    query->count = 0;
}

static inline void query_buckets(const Crowd *crowd, GridQuery *query, uint64_t row, size_t first,
                                 size_t end) {
    const GridEntry *entries = crowd->entries.items, *last = entries + crowd->starts.items[end];
    for (const GridEntry *entry = entries + crowd->starts.items[first]; entry < last; entry++)
        offer(query, entry, entry->row == row);
}

static inline void query_row(const Crowd *crowd, GridQuery *query, GridCell start, size_t cells) {
    size_t first = bucket_of(crowd, start), end = first + cells;
    if (end > crowd->buckets) {
        query_buckets(crowd, query, row_of(start), 0, end - crowd->buckets);
        end = crowd->buckets;
    }
    query_buckets(crowd, query, row_of(start), first, end);
}

/* The half extents of the box round a cylinder. Most cylinders stand along an axis, and need no
 * square roots. */
static inline lope_vec cylinder_extents(lope_vec axis, double radius, double height) {
    lope_vec along = vec_abs(axis), across = vec_sub((lope_vec){1, 1, 1}, along);
    if (along.x + along.y + along.z != 1)
        across = (lope_vec){lp_hypot(axis.y, axis.z), lp_hypot(axis.x, axis.z),
                            lp_hypot(axis.x, axis.y)};
    return vec_add_scaled(vec_scale(across, radius), along, height);
}

static inline void query_box(const Crowd *crowd, GridQuery *query, lope_vec half, size_t ordinary) {
    GridCell low = cell_at(crowd, vec_sub(query->feet, half));
    GridCell high = cell_at(crowd, vec_min(vec_add(query->feet, half), crowd->bounds.max));
    if (high.x < low.x || high.y < low.y || high.z < low.z) return;
    size_t cells = high.x - low.x + 1;
    if (cells > crowd->buckets ||
        (uint64_t)(high.y - low.y + 1) * (high.z - low.z + 1) > ordinary) {
        for (size_t i = 0; i < ordinary; i++) offer(query, &crowd->entries.items[i], true);
        return;
    }
    for (GridCell at = low; at.y <= high.y; at.y++) {
        for (at.z = low.z; at.z <= high.z; at.z++) query_row(crowd, query, at, cells);
    }
}

void lp_crowd_visit(const Crowd *crowd, lope_point feet, const Member *body, double distance,
                    double rise, MembersFn *visit, void *user) {
    const Member *found[MOST_FOUND];
    double radius = distance + crowd->widest;
    size_t ordinary = crowd->starts.items[crowd->buckets];
    GridQuery query = {body, feet, body->up, radius * radius, visit, user, found, 0};
    query_box(crowd, &query,
              cylinder_extents(body->up, radius, lp_max(body->height, crowd->tallest) + rise),
              ordinary);
    if (query.count > 0) visit(user, found, query.count);
    for (size_t i = ordinary; i < crowd->members.count; i++) {
        if (crowd->entries.items[i].member != body) visit(user, &crowd->entries.items[i].member, 1);
    }
}
