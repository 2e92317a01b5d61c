/* An index of the bodies in Godot's physics space. A gather reads only this, so it may run on any
 * thread and at any time.
 *
 *     level.c    holds the bodies, and searches them
 *     shapes.c   reads a body's shapes
 *     body.c     follows a body's state and motion
 *     watch.c    decides which bodies to look at
 *     proxy.c    stands in for movers, for Godot's areas and rays
 *     push.c     gives rigid bodies their half of each contact */
#ifndef LOPE_GODOT_LEVEL_H
#define LOPE_GODOT_LEVEL_H

#include "hosts/godot/scene/list.h"
#include "hosts/godot/scene/piece.h"

typedef enum BodyKind {
    BODY_NODE, /* a PhysicsBody3D */
    BODY_CSG,
    BODY_GRID, /* one octant of a GridMap */
    BODY_BARE  /* made with PhysicsServer3D */
} BodyKind;

typedef struct PhysicsBody {
    BodyKind kind;
    Var rid;
    uint64_t node;
    struct PhysicsBody *sibling; /* the next of the same node */
    lope_solid solid;
    bool gone;       /* it is freed by level_commit */
    bool conveys;    /* it has a constant velocity, which may be zero */
    uint32_t layers; /* 0 while it is out of the space */

    Piece *pieces;
    size_t piece_count, next_piece;
    Tree tree;
    uint64_t mesh; /* the RID of what a CSG shape draws, which is new after each edit */

    Affine transform, pose, stretch; /* Godot's, and its two factors */
    lope_quat rotation;
    lope_bounds bounds, swept;

    uint64_t followed;   /* the last tick in which it was read */
    lope_vec step, turn; /* in that tick: metres, and radians about an axis */
    double still;        /* seconds since it last moved */
    bool rigid, movable; /* a movable body is gathered with its motion */
    bool active;         /* it is read in each tick */
    bool fresh;          /* it was found between ticks, and the game may not have placed it yet */
    lope_motion motion;
    lope_vec free_axes; /* of a rigid body: 1 or 0 for each */
    size_t pushers;     /* movers that pushed it in the tick `pushed` */
    uint64_t pushed;
    lope_mover last_pusher;

    lope_bounds settled; /* where a navigation surface may have it */
    double slow;         /* seconds for which it has been slow enough for that */
    bool unreported;

    size_t index, slot; /* in `bodies`; and in `loose` or `resting` */
    bool loose;
} PhysicsBody;

typedef struct Level {
    lope_world *world;
    Var server, space;
    bool stepping;  /* bodies that have moved did so over `dt`; otherwise they were put there */
    bool can_query; /* false between the ticks of physics that has a thread of its own */
    uint64_t tick;
    double dt;

    List bodies, graveyard;
    Var by_rid, by_node, by_solid, geometries, materials;

    /* Bodies that have changed of late are in a tree of their own, so that the large one is seldom
     * built again. A body that has left `resting` leaves a NULL there. */
    List resting, loose;
    Tree resting_tree, loose_tree;
    bool loose_changed;
    size_t waste; /* bodies at rest that `loose_tree` has been built over */
} Level;

/* ---- level.c ---- */

void level_init(Level *level);
void level_free(Level *level);
PhysicsBody *level_add(Level *level, BodyKind kind, Var rid, Var node);
void level_remove(Level *level, PhysicsBody *body);
PhysicsBody *level_find(const Level *level, lope_solid solid);

/* The first is for a body whose `swept` has changed. The second must follow before any search. */
void level_loosen(Level *level, PhysicsBody *body);
void level_commit(Level *level);

/* Physics on a thread of its own queues what it is told, but queries do not wait for that. */
void level_await_server(const Level *level);

/* Tells the world that its caches and its surfaces are out of date in a box. */
void level_report(const Level *level, lope_bounds bounds);

/* Returns, from the pool, the bodies whose `swept` touches the box, up to a NULL. */
PhysicsBody **level_near(const Level *level, lope_bounds box);
void level_gather(const Level *level, lope_gather *gather);

/* ---- shapes.c ---- */

/* Reads all the shapes, and keeps those that have not changed. */
void shapes_read(Level *level, PhysicsBody *body);

/* After the body's stretch has changed. */
void shapes_place(Level *level, PhysicsBody *body);
void shapes_free(Level *level, PhysicsBody *body);

/* These call shapes_read if anything has changed: in the number of shapes, in those that touch a
 * box, and in the next few with their materials. */
void shapes_check_count(Level *level, PhysicsBody *body);
void shapes_check_near(Level *level, PhysicsBody *body, lope_bounds box);
void shapes_check_next(Level *level, PhysicsBody *body);

/* ---- body.c ---- */

/* Reads a body's layers, pose and motion, at most once in a tick. False if the body is gone. */
bool body_follow(Level *level, PhysicsBody *body);

/* Works out the body's bounds from its pose and its shapes. */
void body_bound(Level *level, PhysicsBody *body);

/* How far any point of the box has moved with the body in this tick, at most. */
double body_sweep(const PhysicsBody *body, lope_bounds box, double dt);

/* ---- push.c ---- */

void push_bodies(Level *level);

#endif
