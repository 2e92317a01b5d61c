/* A Jolt system and a world on it, for tests in C. Only rig.cpp has to compile Jolt's headers. */
#ifndef LOPE_TESTS_JOLT_RIG_H
#define LOPE_TESTS_JOLT_RIG_H

#include <lope/jolt.h>
#include <lope/lope.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum FormKind {
    BOX,              /* size: the whole extent */
    SPHERE,           /* radius */
    CAPSULE,          /* radius, size.y: between the centres of its ends */
    TAPERED_CAPSULE,  /* the same, and top_radius */
    CYLINDER,         /* radius, size.y */
    TAPERED_CYLINDER, /* the same, and top_radius */
    PLANE,            /* size: the normal; radius: how far along it */
    TRIANGLE,         /* points */
    HULL,             /* points, count */
    MESH,             /* points, count: three for each triangle */
    HEIGHT_FIELD,     /* heights, count: along a side; size: the spacing */
    COMPOUND,         /* inner, count */
    MUTABLE_COMPOUND, /* likewise */
    MOVED,            /* inner */
    SCALED,           /* inner, size */
    OFF_CENTER,       /* inner, size: where its centre of mass is */
    EMPTY
} FormKind;

typedef struct Form {
    FormKind kind;
    lope_vec size;
    double radius, top_radius;
    const lope_point *points;
    const float *heights; /* FLT_MAX is a hole */
    const struct Form *inner;
    size_t count;
    const char *material; /* of a box, or of a mesh's first triangle */
    unsigned block_size;  /* of a height field; zero is Jolt's default */
    lope_point at;        /* in its compound, or in the world */
    lope_quat rotation;   /* zero is none */
} Form;

typedef enum Motion { STATIC, KINEMATIC, DYNAMIC, SOFT } Motion;

/* Each of the adapter's filters refuses one of these. */
typedef enum Layer { SEEN, NOT_BY_BROAD_PHASE, NOT_BY_LAYER, NOT_BY_BODY, NOT_BY_ID } Layer;

typedef struct Item {
    Form form;
    Motion motion;
    Layer layer;
    bool sensor, asleep, weightless;
    uint32_t layers; /* Lope's; zero is the default */
    double mass, friction;
    lope_vec velocity, spin; /* spin in radians/s */
    lope_vec hinge;          /* an axis through its centre; zero leaves it free */
} Item;

typedef struct Rig {
    struct Physics *physics;
    lope_jolt_def def;
    lope_jolt *jolt;
    lope_world *world;
    int collision_steps; /* in each update */
} Rig;

Rig rig_open(lope_vec gravity, size_t threads);
void rig_close(Rig *rig);
/* A definition whose system has had no Init. It lasts as long as the rig. */
lope_jolt_def rig_raw_def(const Rig *rig);

lope_solid rig_add(const Rig *rig, const Item *item);
void rig_remove(const Rig *rig, lope_solid solid);
/* It becomes kinematic, and gets there in the next update. */
void rig_move(const Rig *rig, lope_solid solid, lope_pose pose, double dt);
void rig_teleport(const Rig *rig, lope_solid solid, lope_point position);
void rig_set_velocity(const Rig *rig, lope_solid solid, lope_vec velocity);

lope_pose rig_pose(const Rig *rig, lope_solid solid);
lope_vec rig_velocity(const Rig *rig, lope_solid solid);
lope_vec rig_spin(const Rig *rig, lope_solid solid);

/* Jolt's own answer. */
lope_hit rig_raycast(const Rig *rig, lope_point from, lope_point to);

/* Until it is rebuilt, Jolt's broad phase also has a body where it was in the last collision step.
 */
void rig_forget_old_places(const Rig *rig);

/* Jolt's half of a tick, and then a whole one. */
void rig_update(const Rig *rig, double dt);
void rig_tick(const Rig *rig, double dt);

#ifdef __cplusplus
}
#endif

#endif
