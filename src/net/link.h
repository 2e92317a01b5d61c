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
    uint32_t hash; /* of the predicted mover after it */
    bool hashed;
} Turn;

typedef struct Turns {
    Turn ring[KEPT_TURNS];
    uint64_t newest; /* input that has been made, or has arrived */
    uint64_t done;   /* the last that the authority has run, or passed over */
    uint64_t ticks;  /* that the authority has run for it, guesses included */

    /* The rest is the authority's. */
    uint64_t stamp;       /* of its last tick */
    double owed;          /* ticks that the world is ahead by */
    int64_t behind;       /* ticks, of the newest input when it arrived */
    uint64_t may_go_back; /* guessed ticks, whose stamps the client may still have */
    bool guessing, disputed;
    uint64_t told_at; /* the world's ticks, plus 1, when it last sent the whole mover */
} Turns;

/* An authority at one time. */
typedef struct Sighting {
    double age;
    lope_pose pose; /* relative to its ground, if it rides that */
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
    double shown;   /* the authority's age that it is at */
    double silence; /* seconds since the newest came */
    uint8_t placings;
    bool has_shown;
} Sightings;

/* From where it is to where it is drawn. */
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
    bool complained; /* that it cannot be hashed */
    union {
        Turns turns;
        Sightings sightings;
    };
} Link;

static inline Turn *turn_at(Turns *turns, uint64_t input) {
    return &turns->ring[input % KEPT_TURNS];
}

/* ---- link.c ---- */

/* What the two ends compare. */
uint32_t lp_link_hash(lope_world *world, Mover *mover);

/* Keeps it drawn where it was, though it has been moved from `before`. */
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

/* Keeps it in its place on its platform, which is to be as it was at `stamp`; and whether no fixed
 * solid is in the way of that. */
void lp_rider_carry(const lope_world *world, Mover *mover, uint64_t stamp);
bool lp_rider_has_a_way(const lope_world *world, const Mover *mover, uint64_t stamp);

/* A pose of its own, on its platform as that is now. */
lope_pose lp_rider_drawn(const lope_world *world, const Mover *mover, lope_pose pose);

/* ---- sighting.c ---- */

void lp_sighting_write(const lope_world *world, const Mover *mover, Writer *writer);
bool lp_sighting_read(lope_world *world, Source *source, Sighting *sighting);

/* ---- remote.c ---- */

void lp_remote_tick(lope_world *world, Mover *mover);
bool lp_remote_read(lope_world *world, Mover *mover, Source *source);

#endif
