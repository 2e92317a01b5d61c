/* What the server and the client share: the world, its horses and the clock. */
#ifndef GAME_H
#define GAME_H

#include "wire.h"

#include <lope/script.h>
#include <stdio.h>
#include <stdlib.h>

enum { TICK_RATE = 60 };

typedef struct Game {
    Options options;
    Wire wire;
    lope_world *world;
    lope_script *script;
    lope_error error;
    lope_mover horses[SEATS]; /* null for an empty seat */
    long frames;
    double due; /* when the next frame is, in seconds */
} Game;

/* Exits with the game's error unless `good`. */
static inline void must(const Game *game, bool good) {
    if (good) return;
    fprintf(stderr, "%s\n", game->error.message);
    exit(1);
}

void game_open(Game *game, Side side, char **argv);
void game_close(Game *game);

/* Sends what is due until it is time for a frame. False at the end, or after Ctrl-C. */
bool game_wait(Game *game);

void game_add_horse(Game *game, int seat);
void game_remove_horse(Game *game, int seat);

/* Fills `horses` again, after a restore. */
void game_find_horses(Game *game);

/* Sends one of Lope's packets, from the horse in the message's seat. */
void game_send(Game *game, ENetPeer *peer, Message message, lope_packet kind);
void game_receive(Game *game, Message message);

/* A report, once a second: the time and the traffic, and then a line for each horse. */
void game_report(Game *game, void (*add_facts)(void *user, int seat), void *user);

#endif
