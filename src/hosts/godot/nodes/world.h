/* The world's node, and its members: the nodes that each stand for one of its objects.
 *
 * A member that enters the tree gets its object only when something needs it, by which time its
 * whole scene is there. One that leaves the tree keeps its object until the next step, so that
 * re-parenting loses nothing. */
#ifndef LOPE_GODOT_WORLD_H
#define LOPE_GODOT_WORLD_H

#include "hosts/godot/bridge/classes.h"

#include <lope/script.h>

/* In the order that they are added: a mover starts upright in its field, a camera behind its mover.
 */
typedef enum Rank { FIELDS, VOLUMES, LINKS, MOVERS, CAMERAS, NAVIGATIONS, RANKS } Rank;

typedef struct Scene Scene;
typedef struct Member Member;

/* Members, oldest first. */
typedef struct Roll {
    Member **items;
    size_t count, capacity;
} Roll;

typedef struct World {
    GdObject object;
    lope_world *core; /* NULL until lg_open */
    lope_script *script;
    Scene *scene;
    Roll members[RANKS];
    Var owners[RANKS];     /* each a Dictionary from an object's id to its node */
    Var old_volumes;       /* the same for the volumes that were removed since the last step */
    Var on_frame, on_tick; /* its Callables on the signals of the tree */
    struct HostFunction *functions;
    uint64_t sketch;    /* the node that shows the drawings; 0 for none */
    bool unsettled;     /* a member may lack its object */
    bool new_bodies;    /* a mover may lack a navigation surface */
    bool marked;        /* what is set or ordered from now on is play, and no part of the level */
    bool interpolates;  /* it has run a tick of its own in the last physics tick */
    bool between_ticks; /* the nodes are drawn short of the last tick */
    int deepest;        /* of its members' depths */
    bool played;        /* what is added from now on is no part of the level */
    bool closed;        /* its node is being freed */
    double retry_time;
} World;

/* What a class of members does. Each but the first three may be NULL. */
typedef struct Kind {
    Rank rank;
    bool (*add)(Member *member, lope_error *error); /* calls lg_bind */
    void (*remove)(Member *member);
    bool (*valid)(const Member *member);
    void (*moved)(Member *member, GdTransform before); /* by the game, to `placed` */
    void (*prepare)(Member *member, double dt);        /* as for lg_prepare */
    void (*pull)(Member *member); /* after a step or a restore: takes what play has changed */
    void (*draw)(Member *member); /* puts the node where its object is to be drawn */
} Kind;

struct Member {
    GdObject object;
    const Kind *kind;
    World *world;       /* NULL for none */
    uint64_t id;        /* of its object; 0 for none */
    GdTransform placed; /* where the node was when Lope last looked or moved it */
    Var failure;        /* the message of an `add` that failed, which is reported once */
    int depth;          /* how many of its ancestors are members */
    bool in_tree;
    bool of_level; /* its object was added before the first step */
    bool gone;     /* a script or a restore has removed its object, and the node is to follow */
};

extern const GdClass lg_world_class, lg_field_class, lg_volume_class, lg_link_class,
    lg_navigation_class, lg_plugin_class;

extern const Kind lg_field_kind, lg_volume_kind, lg_link_kind, lg_mover_kind, lg_camera_kind;

/* These two have a property for each setting, which lg_list_settings must add first. */
extern GdClass lg_mover_class, lg_camera_class;

/* ---- world.c ---- */

/* Makes the core, if there is none yet. */
bool lg_open(World *world);

/* Opens the world, and adds the objects that are waiting. */
bool lg_settle(World *world);

/* Also brings every object, and the collision, up to date with the tree: before a step of `dt`, or
 * with 0 before a query, a save or a restore. */
bool lg_prepare(World *world, double dt);

/* Marks the level as built, once: what _ready has set and ordered is part of it. */
void lg_mark_level(World *world);

/* ---- members.c ---- */

/* for (Each each = lg_each(world, MOVERS); lg_next(&each);) visits each.member, and must run to its
 * end. Members may be freed meanwhile. What a turn has pooled is released after it. */
typedef struct Each {
    Member **held;
    size_t index, count;
    GdMark mark;
    Member *member;
} Each;

Each lg_each(const World *world, Rank rank);
bool lg_next(Each *each);

/* A member's class calls these from its `create`, `destroy`, `notify` and `warn`. */
void lg_member_create(Member *member, const Kind *kind);
void lg_member_destroy(void *self);
void lg_member_notify(void *self, int what);
void lg_member_warn(void *self, Var warnings);

/* NULL unless the node is a member. */
Member *lg_member_of(Var node);

/* Stores a property. `push` gives it to the object, and if that fails the old value stays. With
 * NULL, the object is made anew. */
void lg_set_property(Member *member, size_t property, Var value,
                     bool (*push)(Member *member, lope_error *error));

/* A method of every member's class. */
extern const GdMethod lg_member_methods[];

/* For a class whose object cannot be scaled. */
void lg_warn_of_scale(const Member *member, Var warnings);

/* A world has entered the tree, or is being freed. */
void lg_world_arrives(World *world);
void lg_world_leaves(World *world);

/* Gives each member that has entered the tree to its nearest world. */
void lg_place_arrivals(void);
void lg_forget_arrivals(void);

/* Adds the object of each member that lacks one. With `retry`, also of those that have failed. */
void lg_add_objects(World *world, bool retry);

/* Whether the member has its object, which is then where the node is. */
bool lg_ready(Member *member);

/* The same for a method, which reports why not. */
bool lg_ready_for(const GdCall *call);

/* Makes an object the member's own; and leaves the member without, but the object in the world. */
void lg_bind(Member *member, uint64_t id);
void lg_unbind(Member *member);

/* Removes the object, so that a new one is added from the node's properties. */
void lg_renew(Member *member);

/* Removes the object, and takes the member from its world. */
void lg_leave(Member *member);

/* For a member whose object is no more. Its node is freed, unless a restore binds it first. */
void lg_lose(Member *member);

/* Reports a failure, unless it is the one that the member had last. */
void lg_note_failure(Member *member, const lope_error *error);

/* The node of an object; nil for none. */
Var lg_node_of(const World *world, Rank rank, uint64_t id);

/* The node's name, or NULL if Godot made it up, as it would be another in the next run. */
const char *lg_name_of(const Member *member);

/* ---- placement.c ---- */

lope_point lg_origin(GdTransform transform);
lope_frame lg_frame(GdTransform transform);
bool lg_same_origin(GdTransform a, GdTransform b);
bool lg_same_basis(GdTransform a, GdTransform b);

/* Calls the kind's `moved`, if the game has moved the node. */
void lg_follow_node(Member *member);

/* Moves the node, which keeps its scale. */
void lg_place_node(Member *member, lope_point position, lope_frame frame);

/* The same, unless the node is there already, but for rounding. */
void lg_agree_on_place(Member *member, lope_point position, lope_frame frame);

/* Puts the movers and the cameras `share` of the way from the last tick but one to the last. */
void lg_draw_nodes(World *world, double share);

/* After a step or a restore: moves each node to its object, and has it take what has changed. */
void lg_pull_nodes(World *world, bool restored);

/* ---- drawings.c ---- */

/* Shows what the world keeps of `lope.draw`, in each frame. */
void lg_show_drawings(World *world);

/* ---- events.c ---- */

extern const GdSignal lg_world_signals[], lg_mover_signals[];

/* Emits the signals for the world's events. A handler may do anything, such as free the world. */
void lg_emit_events(World *world, bool stepped);

/* ---- saves.c, queries.c and functions.c ---- */

extern const GdMethod lg_save_methods[], lg_query_methods[], lg_function_methods[];
void lg_free_functions(World *world);

#endif
