/* What a mover with a role keeps; docs/network.md explains the scheme, and docs/formats.md the
 * packets. Inputs are numbered from 1. A stamp is a world's count of ticks at the end of a tick. */
#ifndef LOPE_NET_LINK_H
#define LOPE_NET_LINK_H

#include "net/command.h"

/* Inputs that are kept, to be run or to be run again. */
enum { KEPT_INPUTS = 256 };

/* A number that no real count reaches. */
#define MOST_TICKS (UINT64_C(1) << 53)

/* One tick of a player's mover. */
typedef struct InputFrame {
    Command command;
    uint64_t stamp;
    uint32_t hash; /* of the predicted mover after this tick */
    bool hashed;
} InputFrame;

typedef struct InputBuffer {
    InputFrame ring[KEPT_INPUTS];
    uint64_t newest; /* the last input that has been made, or has arrived */
    uint64_t done;   /* the last input that the authority has run or dropped */
    uint64_t ticks;  /* that the authority has run, guesses included */

    /* Only the authority uses the rest. */
    uint64_t stamp;       /* of the mover's last tick */
    double owed;          /* ticks that the world is ahead by */
    int64_t behind;       /* ticks by which the newest input was late on arrival */
    uint64_t may_go_back; /* guessed ticks, whose stamps the client may still have */
    bool guessing, disputed;
    uint64_t full_state_at; /* 1 + the world's ticks when the whole mover was last sent */
} InputBuffer;

/* The authority's pose at one time, as a remote mover interpolates it. */
typedef struct PoseSample {
    double age;
    lope_pose pose; /* relative to `ground`, if `rides` */
    lope_vec velocity;
    double pitch;
    lope_solid ground;
    Mode mode;
    const char *custom_mode;
    uint8_t placings;
    bool rides, crouched;
} PoseSample;

enum { KEPT_SAMPLES = 96 };

typedef struct PoseBuffer {
    PoseSample items[KEPT_SAMPLES]; /* oldest first */
    size_t count;
    double shown;   /* the authority's age that is being shown */
    double silence; /* seconds since the newest sample came */
    uint8_t placings;
    bool has_shown;
} PoseBuffer;

/* The decaying prediction error: from where the mover is to where it is drawn. */
typedef struct ErrorOffset {
    lope_vec offset;
    lope_vec turn; /* an axis, with a length in degrees */
} ErrorOffset;

typedef struct Link {
    lope_role role;
    double patience, smoothing, delay, extrapolation;
    Controls controls;
    lope_network_facts facts;
    ErrorOffset error_offset, earlier_error_offset;
    bool complained; /* that the mover cannot be hashed */
    union {
        InputBuffer inputs;
        PoseBuffer samples;
    };
} Link;

static inline InputFrame *input_at(InputBuffer *inputs, uint64_t input) {
    return &inputs->ring[input % KEPT_INPUTS];
}

/* ---- link.c ---- */

/* The hash of a mover's state, which client and server compare. */
uint32_t lp_link_hash(lope_world *world, Mover *mover);

/* Adds a correction to the error offset, so that the mover is still drawn at `before`. */
void lp_link_smooth_correction(Link *link, lope_pose before, lope_pose after);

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

/* ---- pose_sample.c ---- */

void lp_pose_sample_write(const lope_world *world, const Mover *mover, Writer *writer);
bool lp_pose_sample_read(lope_world *world, Source *source, PoseSample *sample);

/* ---- remote.c ---- */

void lp_remote_tick(lope_world *world, Mover *mover);
bool lp_remote_read(lope_world *world, Mover *mover, Source *source);

#endif
