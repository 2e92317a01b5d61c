/* Moving a body among shapes: collide and slide, step up, find the ground, depenetrate. This layer
 * keeps nothing between ticks, and knows up only from the frame that it is given. */
#ifndef LOPE_WALK_WALK_H
#define LOPE_WALK_WALK_H

#include "collide/contact.h"
#include "collide/nearby.h"
#include "tuning/settings.h"

#include <lope/frame.h>

/* The settings that walking needs, in the form that it needs them. */
typedef struct Body {
    double radius; /* with the skin */
    double half_height, half_length;
    double step_height;
    double ground_cos, ground_sin; /* of max_slope */
    double climb;                  /* the rise allowed for, per metre along the floor */
    uint32_t collides_with;
} Body;

typedef struct Stance {
    lope_point feet;
    lope_frame frame;
    double pitch; /* the sine of the angle; nose up */
} Stance;

/* The id of a wall that can be stood on, and so of the ground that another mover is. */
#define MOVER_AS_SOLID UINT64_MAX

static inline bool is_mover(lope_solid solid) {
    return solid.id == MOVER_AS_SOLID;
}

static inline lope_solid real_solid(lope_solid solid) {
    return is_mover(solid) ? (lope_solid){0} : solid;
}

typedef struct Ground {
    lope_solid solid; /* null in the air */
    lope_point point;
    lope_vec normal; /* of the surface: on a stair's edge, the tread's */
    bool wedged;     /* held between slopes that are each too steep */
    bool movable, dynamic;
} Ground;

/* Something that stopped the body. */
typedef struct Hit {
    lope_solid solid;
    lope_point point;
    lope_vec normal;
    lope_vec velocity; /* the solid's at `point`, relative to the body's ground */
    bool dynamic;
    uint32_t part;
    lope_mover mover; /* the mover that was hit, if the hit is on no solid */
} Hit;

enum { MOST_HITS = 4, MOST_WALLS = 32 };

typedef enum Footing { FOOTING_UNKNOWN, FOOTING_NONE, FOOTING_SLOPE, FOOTING_STEP } Footing;

/* Whether a nearer shape hides a touch; see seams.c. */
typedef enum Exposure { EXPOSURE_UNKNOWN, EXPOSED, HIDDEN } Exposure;

/* What is known of one nearby shape. Its plane stays true as the body moves, so the gap is always
 * a safe lower bound, and is only measured again when it gets in the way. */
typedef struct Touch {
    Candidate candidate;
    Contact contact;
    double gap;
    uint32_t measured; /* the walker's `revision` when the gap was last exact */
    Footing footing;
    Exposure exposure;
    double step_rise; /* for a step: from the contact's point up to the highest top allowed */
    bool active;      /* the plane bounded the last slide */
} Touch;

/* Working memory for one thread. */
typedef struct WalkMemory {
    Nearby nearby;
    LP_ARRAY(Touch) touches;
    uint64_t limits; /* times that a loop stopped at its bound */
} WalkMemory;

/* One body in the course of one tick. */
typedef struct Walker {
    const Body *body;
    Stance stance;
    Ground ground;
    lope_vec constraint; /* the unit normal of a plane that holds the body; zero for none */
    lope_vec carried;    /* the ground's velocity */
    lope_solid floor;    /* gravity pulls toward this solid, so its steep faces are ground too */
    Hit hits[MOST_HITS];
    size_t hit_count;
    lope_vec hits_carried[MOST_HITS]; /* for a hit on a mover: its platform's velocity */
    Hull hull;
    uint32_t revision;    /* rises with each move */
    Touch *touches, *end; /* the shapes that the body can reach */
    const Nearby *nearby; /* those, and the shapes that only rays can reach */
    bool began_inside;    /* the body overlapped a shape at the start */
    double light_below;   /* kg: a lighter solid gives way, and never pins the body */
    lope_point start;
    double most_rise; /* from `start`, up or down, for which shapes were gathered */
    uint64_t *limits;
} Walker;

/* The most that a tick may ask of the body, so that every shape it can meet is gathered. */
typedef struct Travel {
    lope_vec step; /* may be deflected, but not lengthened */
    double turn;   /* degrees */
    double spare;  /* metres in any direction */
    double dt;     /* for which solids have moved */
    double rise;   /* if not 0, the caller sees to it that the body goes no farther up or down */
} Travel;

typedef struct Size {
    double radius, height, length;
} Size;

Body lp_body(const Settings *settings, Size size);
Hull lp_body_hull(const Body *body, const Stance *stance);

/* How far a turn takes the farthest corner of the body's core. */
double lp_body_swing(const Body *body, const Stance *stance, double degrees);

/* Gathers the shapes for a walker whose body, stance and ground are set. False without memory. */
bool lp_walk_begin(Walker *walker, WalkMemory *memory, const CollisionWorld *collision,
                   ShapeCache *cache, Travel travel);

/* The box of all that a walker can meet or see. Once the shapes there are in
 * `memory->nearby.given`, the walker can begin among those alone. */
lope_bounds lp_walk_sight(Walker *walker, Travel travel);
bool lp_walk_begin_among_given(Walker *walker, WalkMemory *memory, const lope_allocator *allocator,
                               Travel travel);
void lp_walk_memory_free(WalkMemory *memory, const lope_allocator *allocator);

/* The first moves the counters of `other` into `memory`. The second grows `memory` to the capacity
 * of `other`, if the allocator allows. */
void lp_walk_memory_take_counts(WalkMemory *memory, WalkMemory *other);
void lp_walk_memory_match(WalkMemory *memory, const WalkMemory *other,
                          const lope_allocator *allocator);

/* Puts a plane `gap` from the body, up to MOST_WALLS of them. This fills in `shape`, which must
 * last as long as the walker. The body can stand on the plane only if that shape's solid is
 * MOVER_AS_SOLID. */
void lp_walk_add_wall(Walker *walker, lope_shape *shape, lope_vec normal, double gap);

/* Moves the body out of the added walls that it overlaps, by at most `most`. Returns the move. */
lope_vec lp_walk_leave_walls(Walker *walker, double most);

/* Undoes a move. */
void lp_walk_go_back(Walker *walker, const Stance *stance, const Ground *ground);

/* Whether the body's middle is past an edge that it could not step down from. With no
 * `collision`, only the shapes in its sight count. */
bool lp_walk_overhangs(const Walker *walker, const CollisionWorld *collision);

/* Whether ground is as near in a unit direction along the floor as in any other. */
bool lp_walk_regains_ground(const Walker *walker, const CollisionWorld *collision,
                            lope_vec direction);

/* Finds the ground within `depth` of the feet, without moving the body. */
void lp_walk_find_ground(Walker *walker, double depth);

typedef enum Overlap { OVERLAP_NONE, OVERLAP_EASING, OVERLAP_STUCK } Overlap;

/* Depenetration: eases the body out of the still shapes that it overlaps, by at most `distance`. */
Overlap lp_walk_recover(Walker *walker, double distance);

/* The depth of the body's deepest overlap; 0 when it is clear. */
double lp_walk_overlap(Walker *walker);

/* Moves the body clear of every shape, if that takes no more than `distance` along the floor. */
bool lp_walk_fit(Walker *walker, double distance);

/* The same by the shortest way, for a body whose up is not yet the true one. */
bool lp_walk_push_out(Walker *walker, double distance);

/* Whether a long body could turn right round where it stands. Travel.spare must cover its half
 * length. */
bool lp_walk_has_room(Walker *walker);

/* Carries the body with a solid that has already moved, as far as other shapes allow. Returns the
 * turn made. */
double lp_walk_ride(Walker *walker, lope_solid solid, lope_vec step, double turn);

/* The farthest that any nearby solid, other than the ground, moved in a tick. */
double lp_walk_fastest_solid(const Walker *walker, double dt);

/* Gives way to the other solids that have moved. Returns how far they pushed the body. */
lope_vec lp_walk_give_way(Walker *walker, double dt);

/* A solid that has moved into the body, which could not give way. */
typedef struct Pin {
    lope_solid solid; /* null for none */
    lope_vec normal;  /* the direction of the push */
} Pin;

/* Slips out from between such a solid and anything else, by at most `distance`. Returns what still
 * pins the body. */
Pin lp_walk_slip_out(Walker *walker, double distance, Pin pin);

/* One tick on the ground. */
typedef struct Stride {
    lope_vec step; /* along the floor */
    double turn;   /* degrees */
    double dt;
    double gravity; /* m/s^2; decides whether the body follows an edge down or flies off */
} Stride;

/* Walks, and steps up and down. Returns the share of the stride that was made before the body left
 * the ground, and adds the turn that was made to `turned`. */
double lp_walk_stride(Walker *walker, const Stride *stride, double *turned);

/* Turns a walking body to a new frame about the centre of its round foot, and stands it on the
 * ground again. Where there is no room or no ground, nothing changes. */
void lp_walk_tilt(Walker *walker, const lope_frame *frame);

/* The most radians that a stride in the open tips by. Over that, a tip is straight to within a
 * millimetre. */
#define OPEN_TIP 0.04

/* The whole of a stride at a fraction of the cost, for a body that stands on a fixed solid.
 * `turned` is its frame after the turn. False, with nothing changed, unless the ground is gentle
 * and nothing is in the way. */
bool lp_walk_in_the_open(const Body *body, Stance *stance, Ground *ground, const Stride *stride,
                         const lope_frame *turned, WalkMemory *memory,
                         const CollisionWorld *collision, ShapeCache *cache);

/* Moves through the air. Returns the share of the step that was made before the body met ground.
 * For a rising body, an edge counts as ground only with `edges`. */
double lp_walk_fall(Walker *walker, lope_vec step, bool edges);

/* Collides and slides, with no regard for ground. */
void lp_walk_glide(Walker *walker, lope_vec step);

/* Lowers the body by at most `depth`, until it rests on something. */
void lp_walk_sink(Walker *walker, double depth);

/* The height of a wall's top above the feet, if there is ground there no higher than `most`. Else
 * 0. */
double lp_walk_ledge(const Walker *walker, const Hit *wall, double most);

/* Turns about up as far as there is room, and returns how far that was. */
double lp_walk_turn(Walker *walker, double degrees);

/* Brings the pitch back toward level, where there is room. */
void lp_walk_level(Walker *walker, double dt);

/* A velocity without the part that runs into what blocked the body. */
lope_vec lp_walk_clip(const Walker *walker, lope_vec velocity);

/* The same for a body that glides: by every hit as it is, and by the steep ones as walls. */
lope_vec lp_walk_deflect(const Walker *walker, lope_vec velocity);
lope_vec lp_walk_deflect_level(const Walker *walker, lope_vec velocity);

#endif
