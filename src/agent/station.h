/* The order keep_with: a go_to whose goal is a station beside a leader, and which never arrives.
 *
 *   place.c    where the station is: in the leader's frame, on its trail, or in file behind it
 *   swing.c    how it and the follower go round a corner that the leader is known to take
 *   pacing.c   the velocity that holds a station which is moving
 *   station.c  the phase that the order is in, and its aim */
#ifndef LOPE_AGENT_STATION_H
#define LOPE_AGENT_STATION_H

#include "agent/trail.h"
#include "avoid/crowd.h"
#include "steer/course.h"

typedef enum StationPhase {
    STATION_NONE,       /* the order is no keep_with */
    STATION_TRAVELLING, /* as any go_to, by a route if the station is out of sight */
    STATION_PACING,     /* the station moves, and the body moves with it */
    STATION_RESTING,    /* both have stopped, or the body has a last step to make */
    STATION_HELD        /* the body has found no way there, and will try again */
} StationPhase;

typedef struct Station {
    StationPhase phase;
    lope_vec offset; /* as it was given; zero for just behind */
    bool on_trail;

    bool begun;             /* the trail has been laid */
    uint64_t placings;      /* the leader's, then */
    double age;             /* the follower's, at the last update */
    double yaw_rate;        /* the leader's, smoothed */
    lope_vec seen_velocity; /* the leader's, from its positions alone */
    double behind;          /* metres from the leader back to the follower, along the trail */

    double look_at;    /* the age at the next look for walls */
    double file_until; /* the age until which it keeps behind the leader, for want of room */
    double easing; /* the least share of the leader's speed that it keeps as it drops into file */
    double lost_until; /* the age until which it goes by a route, since it was held back */
    double side; /* on which there is room to pass the leader: 1 for the right, or -1; 0 for any */
    bool hemmed_in; /* the leader is between the body and its station, with no room to pass */
    bool in_sight;  /* nothing lies between the body and its station */

    lope_vec direction; /* in which to go; at rest, in which to face */
    double speed, rise; /* m/s along the floor, and up */
    bool backing;
    bool yields; /* the body is in its leader's way, and is getting out of it */
    bool clears; /* it does that by driving straight off the leader's path */
    bool turns;  /* it has come to its station, and has yet to face as the leader does */

    lope_vec held_way; /* to the station, when it was held */
    double retry_at;
} Station;

/* A follower and its leader, at the start of a tick. */
typedef struct Couple {
    const Controller *follower, *leader;
    Member own, its;
    bool collide;
    const Course *course; /* the leader's, if that is along a path to a fixed goal */
} Couple;

/* The station in one tick. Velocities are relative to what carries the follower. They and `way` are
 * unfolded into its own plane, where the ground bends. */
typedef struct StationPlace {
    lope_point point;
    lope_point next; /* what the body must have in sight: the point, or the trail before that */
    lope_vec up;     /* at the point */
    lope_vec pace;   /* the velocity that would hold the station, if the body were on it */
    lope_vec way;    /* from the body. A trail is rolled out straight along `pace` */
    lope_vec leader_velocity;
    double margin; /* metres to keep between the two bodies */
} StationPlace;

#define FARTHEST_STATION 1000.0 /* m from the leader */

/* m/s. A leader that is slower has stopped. */
#define LEADER_RESTS 0.05

#define FILE_GAP 0.6 /* m between two bodies in file */

static inline double file_distance(const Couple *couple) {
    return member_reach(&couple->own) + member_reach(&couple->its) + FILE_GAP;
}

/* ---- place.c ---- */

/* Brings the trail up to date, and looks for walls when that is due. */
StationPlace lp_station_place(Station *station, Trail *trail, const Couple *couple,
                              const Surroundings *around);

/* The couple with the leader unfolded into the follower's plane. */
Couple lp_couple_unfolded(const Couple *couple);

/* ---- swing.c ---- */

typedef struct StationSwing {
    lope_vec shift;    /* from the station to where the follower should be */
    lope_vec velocity; /* of that place, over the leader's */
} StationSwing;

/* Leaves `swing` as it is if the leader's way ahead is not known. `velocity` is the leader's own.
 */
void lp_station_swing(const Couple *couple, const Trail *trail, lope_vec offset, lope_vec velocity,
                      StationSwing *swing);

/* Where the leader's way ahead crosses the line that a long follower is on. */
typedef struct Junction {
    double room; /* metres that the follower can go before it is in that way; may be infinite */
    lope_vec direction; /* of the leader's way there */
} Junction;

Junction lp_station_junction(const Couple *couple, const StationPlace *place);

/* ---- pacing.c ---- */

/* The speed at which to close on a station, over its own. */
double lp_closing_speed(const Settings *settings, double distance);

/* Sets the station's direction, speed, rise and gear. */
void lp_station_pace(Station *station, const Couple *couple, const StationPlace *place);

/* The side on which to pass a leader that is in the way to the station; 0 if it is not. */
double lp_passing_side(const Couple *couple, const StationPlace *place);

/* Whether the leader has walked into the follower. */
bool lp_leader_pushes(const Couple *couple);

#endif
