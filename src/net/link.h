/* What a mover with a role keeps; docs/network.md explains the scheme, and docs/formats.md the
 * packets. Inputs are numbered from 1. A stamp is a world's count of ticks at the end of a tick. */
#ifndef LOPE_NET_LINK_H
#define LOPE_NET_LINK_H

#include "net/command.h"

/* Inputs that are kept, to be run or to be run again. */
enum { KEPT_TURNS = 256 };

/* A number that no real count reaches. */
#define MOST_TICKS (UINT64_C(1) << 53)

/* One tick of a player's mover. */
typedef struct Turn {
    Command command;
    uint64_t stamp;
    uint32_t hash; /* of the predicted mover after this tick */
    bool hashed;
} Turn;

typedef struct Turns {
    Turn ring[KEPT_TURNS];
    uint64_t newest; /* the last input that has been made, or has arrived */
    uint64_t done;   /* the last input that the authority has run or dropped */
    uint64_t ticks;  /* that the authority has run, guesses included */

    /* Only the authority uses the rest. */
    uint64_t stamp;       /* of the mover's last tick */
    double owed;          /* ticks that the world is ahead by */
    int64_t behind;       /* ticks by which the newest input was late on arrival */
    uint64_t may_go_back; /* guessed ticks, whose stamps the client may still have */
    bool guessing, disputed;
    uint64_t told_at; /* 1 + the world's ticks when the whole mover was last sent */
} Turns;

/* The authority's pose at one time, as a remote mover interpolates it. */
typedef struct Sighting {
    double age;
    lope_pose pose; /* relative to `ground`, if `rides` */
    lope_vec velocity;
    double pitch;
    lope_solid ground;
    Mode mode;
    const char *custom_mode;
    uint8_t placings;
    bool rides, crouched;
} Sighting;

enum { KEPT_SIGHTINGS = 96 };

typedef struct Sightings {
    Sighting items[KEPT_SIGHTINGS]; /* oldest first */
    size_t count;
    double shown;   /* the authority's age that is being shown */
    double silence; /* seconds since the newest sample came */
    uint8_t placings;
    bool has_shown;
} Sightings;

/* The decaying prediction error: from where the mover is to where it is drawn. */
typedef struct Lag {
    lope_vec offset;
    lope_vec turn; /* an axis, with a length in degrees */
} Lag;

typedef struct Link {
    lope_role role;
    double patience, smoothing, delay, extrapolation;
    Controls controls;
    lope_network_facts facts;
    Lag lag, earlier_lag;
    bool complained; /* that the mover cannot be hashed */
    union {
        Turns turns;
        Sightings sightings;
    };
} Link;

static inline Turn *turn_at(Turns *turns, uint64_t input) {
    return &turns->ring[input % KEPT_TURNS];
}

/* ---- link.c ---- */

/* The hash of a mover's state, which client and server compare. */
uint32_t lp_link_hash(lope_world *world, Mover *mover);

/* Adds a correction to the error offset, so that the mover is still drawn at `before`. */
void lp_link_hide_jump(Link *link, lope_pose before, lope_pose after);

/* ---- predicted.c ---- */

void lp_predicted_begin_tick(lope_world *world, Mover *mover);
void lp_predicted_end_tick(lope_world *world, Mover *mover);
void lp_predicted_write(const Mover *mover, Writer *writer);
bool lp_predicted_read(lope_world *world, Mover *mover, Source *source);

/* ---- authority.c ---- */

void lp_authority_tick(lope_world *world, Mover *mover);
bool lp_authority_read(const lope_world *world, Mover *mover, Source *source);
bool lp_authority_write(lope_world *world, Mover *mover, Writer *writer, lope_error *error);

/* A state packet's flags. */
enum { STATE_AGREED = 1, STATE_HAS_MOVER = 2 };

/* The bytes of a packet's checksum. */
enum { PACKET_TAIL = 4 };

/* ---- rider.c ---- */

/* The first moves a rider with its platform, to where the platform was at `stamp`. The second says
 * whether that move is free of fixed solids. */
void lp_rider_carry(const lope_world *world, Mover *mover, uint64_t stamp);
bool lp_rider_has_a_way(const lope_world *world, const Mover *mover, uint64_t stamp);

/* Moves a rider's pose to where its platform is now. */
lope_pose lp_rider_drawn(const lope_world *world, const Mover *mover, lope_pose pose);

/* ---- sighting.c ---- */

void lp_sighting_write(const lope_world *world, const Mover *mover, Writer *writer);
bool lp_sighting_read(lope_world *world, Source *source, Sighting *sighting);

/* ---- remote.c ---- */

void lp_remote_tick(lope_world *world, Mover *mover);
bool lp_remote_read(lope_world *world, Mover *mover, Source *source);

#endif
