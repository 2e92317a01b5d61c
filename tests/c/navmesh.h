/* Recast's navigation mesh of a level, for the tests and the benchmark. It is built as the
 * reference routes' was: one tile, watershed regions, and the agent below. */
#ifndef LOPE_TESTS_NAVMESH_H
#define LOPE_TESTS_NAVMESH_H

#include <lope/detour.h>
#include <lope/solid.h>

#define AGENT_RADIUS 0.6 /* m */
#define AGENT_HEIGHT 2.0 /* m */
#define AGENT_CLIMB 0.9  /* m */
#define AGENT_SLOPE 45.0 /* degrees */

#ifdef __cplusplus
extern "C" {
#endif

/* `link` is NULL, or the two ends of an off-mesh connection. NULL is failure. */
dtNavMesh *navmesh_build(const lope_mesh_def *level, const lope_point *link);
void navmesh_destroy(dtNavMesh *mesh);

/* A filter that leaves out the link. */
const dtQueryFilter *navmesh_ground_only(void);

/* Squares of this side, each a tile with one polygon, from the origin along +x and +z. */
#define SQUARE 10.0 /* m */

dtNavMesh *navmesh_grid(void);

/* `link` is NULL, or the two ends of an off-mesh connection that starts in the square. */
void navmesh_add_square(dtNavMesh *mesh, int x, int z, double height, const lope_point *link);
void navmesh_remove_square(dtNavMesh *mesh, int x, int z);

/* Clears the flags of the square's polygon, or of its link. */
void navmesh_close(dtNavMesh *mesh, int x, int z, bool link);

/* Lays out the square's tile, and makes a filter, as a Detour with the other flags would. */
void navmesh_feign_long_refs(dtNavMesh *mesh, int x, int z);
const dtQueryFilter *navmesh_virtual_filter(void);

#ifdef __cplusplus
}
#endif

#endif
