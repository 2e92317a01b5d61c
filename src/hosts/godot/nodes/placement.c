/* Keeps a member's node and its object in one place. */
#include "hosts/godot/nodes/world.h"

#include <math.h>

/* Re-parenting rounds a global transform by less than this share, which is no move. */
#define ROUNDING 2e-6
#define LEAST_MOVE 5e-5

lope_point lg_origin(GdTransform transform) {
    return (lope_point){transform.origin[0], transform.origin[1], transform.origin[2]};
}

static lope_vec axis(GdTransform transform, int column) {
    return (lope_vec){transform.rows[0][column], transform.rows[1][column],
                      transform.rows[2][column]};
}

lope_frame lg_frame(GdTransform transform) {
    lope_vec up = axis(transform, 1), forward = lope_vec_scale(axis(transform, 2), -1);
    lope_frame frame = lope_frame_identity();
    lope_frame_init(&frame, &up, &forward, NULL);
    return frame;
}

static bool same(lope_vec a, lope_vec b) {
    return lope_vec_distance(a, b) <= LEAST_MOVE + ROUNDING * lope_vec_length(a);
}

bool lg_same_origin(GdTransform a, GdTransform b) {
    return same(lg_origin(a), lg_origin(b));
}

bool lg_same_basis(GdTransform a, GdTransform b) {
    return same(axis(a, 1), axis(b, 1)) && same(axis(a, 2), axis(b, 2));
}

static GdTransform where_is(const Member *member) {
    return gd_to_transform(gd_call(member->object.node, "get_global_transform"));
}

void lg_follow_node(Member *member) {
    if (!member->in_tree || !member->kind->moved) return;
    /* A volume that a mover carries goes from tick to tick, whatever frames are drawn between. */
    if (member->depth > 0 && !member->kind->draw && member->world->between_ticks) return;
    GdTransform before = member->placed, now = where_is(member);
    if (lg_same_origin(before, now) && lg_same_basis(before, now)) return;
    member->placed = now;
    member->kind->moved(member, before);
}

/* Rounding would add up, as each scale is read from the last transform. */
static double scale_along(GdTransform transform, int column) {
    double scale = lope_vec_length(axis(transform, column));
    return isfinite(scale) ? round(scale * 1e5) / 1e5 : 1;
}

void lg_place_node(Member *member, lope_point position, lope_frame frame) {
    if (!member->in_tree) return;
    GdTransform transform = {.origin = {(float)position.x, (float)position.y, (float)position.z}};
    const lope_vec axes[] = {frame.right, frame.up, lope_vec_scale(frame.forward, -1)};
    for (int column = 0; column < 3; column++) {
        lope_vec scaled = lope_vec_scale(axes[column], scale_along(member->placed, column));
        transform.rows[0][column] = (float)scaled.x;
        transform.rows[1][column] = (float)scaled.y;
        transform.rows[2][column] = (float)scaled.z;
    }
    gd_call(member->object.node, "set_global_transform", gd_transform(transform));
    member->placed = where_is(member);
}

void lg_agree_on_place(Member *member, lope_point position, lope_frame frame) {
    lope_frame own = lg_frame(member->placed);
    if (!same(position, lg_origin(member->placed)) || !same(frame.up, own.up) ||
        !same(frame.forward, own.forward))
        lg_place_node(member, position, frame);
}

/* A node is put in place after the members above it, since they carry it along. */
static void visit_from_the_top(World *world, Rank first, void (*visit)(Member *member)) {
    for (int depth = 0; depth <= world->deepest; depth++)
        for (Rank rank = first; rank < NAVIGATIONS; rank++)
            for (Each each = lg_each(world, rank); lg_next(&each);)
                if (each.member->id && each.member->depth == depth) visit(each.member);
}

static void draw(Member *member) {
    member->kind->draw(member);
}

void lg_draw_nodes(World *world, double share) {
    if (!world->script || world->closed || lope_world_stepping(world->core)) return;
    if (share == 1 && !world->between_ticks) return;
    lg_place_arrivals();
    for (Each each = lg_each(world, MOVERS); lg_next(&each);)
        if (each.member->id) lg_follow_node(each.member);
    lope_world_draw_between(world->core, share, NULL);
    world->between_ticks = share < 1;
    visit_from_the_top(world, MOVERS, draw);
}

static void pull(Member *member) {
    if (!member->kind->valid(member)) lg_lose(member);
    if (member->id && member->kind->pull) member->kind->pull(member);
    if (member->id && member->kind->draw) member->kind->draw(member);
}

/* What has carried the node along has gone back too, so that is no move to follow. */
static void pull_back(Member *member) {
    if (member->in_tree) member->placed = where_is(member);
    pull(member);
    gd_call(member->object.node, "reset_physics_interpolation");
}

void lg_pull_nodes(World *world, bool restored) {
    lope_world_draw_between(world->core, 1, NULL);
    world->between_ticks = false;
    visit_from_the_top(world, FIELDS, restored ? pull_back : pull);
}

void lg_warn_of_scale(const Member *member, Var warnings) {
    if (!member->in_tree) return;
    GdTransform transform = where_is(member);
    for (int column = 0; column < 3; column++) {
        if (fabs(scale_along(transform, column) - 1) < 1e-3) continue;
        gd_append(warnings, gd_string("Lope ignores this node's scale. Change its sizes instead."));
        return;
    }
}
