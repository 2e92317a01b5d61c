/* Inner edges, which cause ghost collisions. A box gives one contact, but a mesh of it gives one
 * more for each edge nearby, with a tilted normal. Those triangles lie wholly behind the plane of
 * the nearest contact, so a body that keeps to that plane cannot touch them. They are hidden, and
 * take that plane as their own. This needs no adjacency, so it holds for a host's triangles and for
 * flush boxes too. */
#include "collide/motion.h"
#include "walk/walker.h"

/* Metres that a shape may stand out of a plane and still be flush with it. Vertices that have been
 * floats are about that far off at 500 m from their origin. */
#define FLUSH 5e-5

static bool move_together(const Touch *a, const Touch *b) {
    lope_solid own = a->candidate.shape->solid, other = b->candidate.shape->solid;
    return own.id == other.id || (touch_is_solid(b) && !motion_moves(a->candidate.motion) &&
                                  !motion_moves(b->candidate.motion));
}

static bool may_hide(const Walker *walker, Touch *cover, const Touch *touch, double nearer_than) {
    if (cover->gap >= nearer_than || !move_together(touch, cover) ||
        !walker_within(walker, cover, nearer_than) || cover->exposure == HIDDEN)
        return false;
    const Contact *plane = &cover->contact;
    return lp_shape_height_over(touch->candidate.shape, plane->point, plane->normal) <= FLUSH;
}

static Touch *nearest_cover(const Walker *walker, const Touch *touch) {
    Touch *nearest = NULL;
    for (Touch *other = walker->touches; other < walker->end; other++) {
        if (may_hide(walker, other, touch, (nearest ? nearest : touch)->gap)) nearest = other;
    }
    return nearest;
}

/* Each cover is nearer than what it hides, so the recursion ends. */
void lp_walker_find_exposure(const Walker *walker, Touch *touch) {
    Touch *cover = nearest_cover(walker, touch);
    while (cover && walker_is_hidden(walker, cover)) cover = nearest_cover(walker, touch);
    touch->exposure = cover ? HIDDEN : EXPOSED;
    if (cover) touch->contact = cover->contact, touch->gap = cover->gap;
}
