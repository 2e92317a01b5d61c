/* One shape of a body, as Lope's shapes. */
#ifndef LOPE_GODOT_PIECE_H
#define LOPE_GODOT_PIECE_H

#include "hosts/godot/scene/geometry.h"

typedef struct Piece {
    Geometry *geometry;
    Affine local;  /* as Godot has it */
    int64_t owner; /* the shape owner, in a CollisionObject3D */
    bool disabled;
    const char *material;
    /* These are in the space of the body's pose, which has no scale. The shape of a mesh or a
     * height map has only its first part's number. */
    lope_bounds bounds;
    lope_shape shape;
    lope_hull *hull;
} Piece;

/* Works out the last three members. After an error the bounds are empty. */
bool piece_place(Piece *piece, const Affine *stretch, lope_error *error);

/* A gather, at one body. */
typedef struct BodyGather {
    lope_gather *gather;
    lope_solid solid;
    const lope_motion *motion;
    const Affine *pose, *stretch;
    lope_quat rotation;
    lope_bounds box, local_box; /* in the world, and in the space of the pose */
    const Piece *pieces;
} BodyGather;

/* A TreeVisitFn for a BodyGather. */
void piece_gather(void *user, size_t index);

#endif
