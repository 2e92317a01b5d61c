/* A player's input for one tick, quantized to whole numbers. Client and server both run the
 * quantized input, so they get the same result. */
#ifndef LOPE_NET_COMMAND_H
#define LOPE_NET_COMMAND_H

#include "base/record.h"
#include "world/world.h"

/* A packet holds these places. The named inputs follow, in the order of the role's list. */
enum {
    CHANNEL_PUSH,
    CHANNEL_JUMP,
    CHANNEL_CROUCH,
    CHANNEL_MOVE,
    CHANNEL_LOOK = 6,
    CHANNEL_NAMED = 9
};
enum { MOST_CHANNELS = CHANNEL_NAMED + LOPE_MAX_INPUTS };

/* Steps in a length of 1. */
enum { MOVE_STEPS = 1024, LOOK_STEPS = 2048, VALUE_STEPS = 1024 };

typedef struct Command {
    int32_t channels[MOST_CHANNELS];
} Command;

/* The named inputs that are sent. */
typedef struct Controls {
    size_t count;
    uint8_t places[LOPE_MAX_INPUTS]; /* among the world's names */
    double limit;
    uint8_t digest; /* of the names, to tell two ends that differ */
} Controls;

Command lp_command_of(const Mover *mover, const Controls *controls);

/* Lays a command over the mover's input, and clamps values that are too large. */
void lp_command_apply(const Command *command, const Controls *controls, Mover *mover);

enum { MOST_COMMANDS = 64 }; /* in a packet */

/* Commands in a row differ little, so each channel is written as the change of its change. */
void lp_commands_write(Writer *writer, const Command *const *commands, size_t count);
bool lp_commands_read(Source *source, const Controls *controls, Command *commands, size_t count);

#endif
