/* Keeps movers from being lost to a level that was read while it was being written. The start of an
 * OBJ file is a valid level with ground missing, and cannot be told from a real edit. So movers do
 * fall. Each notes where the missing triangles would have borne or blocked it, and is put back
 * there by the reload that mends the place.
 *
 * Nothing is kept, and nothing is done in a tick, before a world's first reload. */
#ifndef LOPE_WORLD_FOOTHOLDS_H
#define LOPE_WORLD_FOOTHOLDS_H

#include "mover/mover.h"
#include "world/missing.h"

/* Metres. Heights that differ by less are the same. */
#define SAME_HEIGHT 0.01

typedef struct Footholds {
    bool active;   /* some mover may have a foothold */
    bool returned; /* the reload that is under way brings missing triangles back */
    LP_ARRAY(Missing) missing;
    ShapeCache cache; /* for one trial among missing triangles */
} Footholds;

/* The stages of a reload: before the solids get the new meshes, which is false without memory; just
 * after that; and after movers have been put on top of risen ground. */
bool lp_footholds_begin_reload(lope_world *world, const lope_solid *solids, Mesh *const *meshes,
                               size_t count);
void lp_footholds_note_reload(lope_world *world);
void lp_footholds_end_reload(lope_world *world);

/* After a tick's move, and before its events are reported. */
void lp_footholds_track(lope_world *world);

/* A mover has been given an order, or told to stop. */
void lp_footholds_note_order(lope_world *world, Mover *mover);

/* After the restore of a snapshot that was taken among other meshes. */
void lp_footholds_recover(lope_world *world);

void lp_footholds_free(lope_world *world);

#endif
