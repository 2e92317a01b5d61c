/* One body: its settings, input and order, and its part in each phase of the tick. It knows no
 * world and no other mover, and in a phase it writes only itself. */
#ifndef LOPE_MOVER_MOVER_H
#define LOPE_MOVER_MOVER_H

#include "mover/input.h"
#include "mover/order.h"
#include "walk/walk.h"

/* m/s. No body goes faster, whatever it is told. */
#define SPEED_LIMIT 2000.0

typedef enum Mode { MODE_WALK, MODE_FALL } Mode;

/* What happened to it in a tick, for the world to raise as events. */
typedef struct Happenings {
    Outcome outcome;
    bool left_ground, landed;
    double landing_speed;
    lope_solid landed_on;
    double hit_speeds[MOST_BLOCKS]; /* above 0 for each of its blocks that is new */
} Happenings;

/* What the events have said of it so far. */
typedef struct Reported {
    Mode mode;
    bool pivoting;
    uint32_t pivots;
} Reported;

typedef struct Mover {
    lope_mover handle; /* null once it is removed */
    uint64_t serial;   /* how many movers were added before it */
    char *name;
    uint64_t random;

    Mode mode;
    Stance stance;
    lope_vec velocity;
    lope_vec gravity;
    Ground ground;
    Block blocks[MOST_BLOCKS];
    size_t block_count;
    bool placed;     /* it was put here, and has yet to look for the ground */
    bool unseen;     /* it has yet to have a tick */
    uint64_t asleep; /* the scenery's version while standing still would change nothing; else 0 */
    double dt;       /* of the tick that its facts are for */

    lope_steering steering;
    Aim aim;
    Drive drive;
    lope_frame heading; /* the frame after the turn that steering asks for */
    Order order;
    Input input; /* for this tick */
    Input held;  /* the host's, for every tick of an advance */

    Happenings happenings;
    Reported reported;
    Stance earlier; /* before the last tick, for drawing */

    Body body;
    lope_tuning tuning; /* in force: `base` with the overrides on top */
    Settings base;
    SettingMask overridden;
    ShapeCache cache;
} Mover;

/* What a mover needs of its world. */
typedef struct Surroundings {
    const Scenery *scenery;
    WalkMemory *memory;
} Surroundings;

const char *lp_mode_name(Mode mode);

/* Puts settings in force. They must pass lp_settings_check. */
void lp_mover_configure(Mover *mover, const Settings *settings);

/* Puts it somewhere at once, as when it is added. */
void lp_mover_place(Mover *mover, lope_point feet, const lope_frame *frame);

void lp_mover_set_velocity(Mover *mover, lope_vec velocity);

/* Finds out whether a mover that was placed is standing. False without memory. */
bool lp_mover_find_ground(Mover *mover, const Surroundings *around);

Traveller lp_mover_traveller(const Mover *mover);

/* The phases, in order. Sensing may be repeated: it is, after every change of input or order. */
void lp_mover_sense(Mover *mover);
void lp_mover_steer(Mover *mover);
bool lp_mover_move(Mover *mover, const Surroundings *around);

/* The move itself, in whichever mode. False without memory. */
bool lp_mover_travel(Mover *mover, const Surroundings *around, Hindrance *hindrance);

double lp_mover_random(Mover *mover);

/* Between its last two ticks: 0 is the earlier, and 1 the later. */
lope_pose lp_mover_drawn(const Mover *mover, double blend);

#endif
