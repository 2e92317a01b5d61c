#include "game.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Seconds. After a longer hitch, the missed frames are not made up. */
#define LONGEST_CATCH_UP 0.25

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    interrupted = number;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void game_open(Game *game, Side side, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    game->options = read_options(side, argv);
    must(game, (game->world = lope_world_create(NULL, &game->error)));
    must(game, (game->script = lope_script_create(game->world, NULL, &game->error)));
    must(game, lope_script_run_scene(game->script, game->options.scene, &game->error));
    if (!wire_open(&game->wire, side, &game->options)) {
        fprintf(stderr, "cannot open port %.0f of 127.0.0.1; is it in use?\n", game->options.port);
        exit(1);
    }
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    game->due = now();
}

void game_close(Game *game) {
    wire_close(&game->wire);
    lope_script_destroy(game->script);
    lope_world_destroy(game->world);
}

bool game_wait(Game *game) {
    for (wire_flush(&game->wire); now() < game->due; wire_flush(&game->wire))
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    if (now() > game->due + LONGEST_CATCH_UP) game->due = now();
    game->due += 1.0 / TICK_RATE;
    return !interrupted && (double)game->frames++ < game->options.seconds * TICK_RATE;
}

/* ---- Horses ---- */

static const char *const names[SEATS] = {"Ash", "Bay", "Cob", "Dun", "Elm", "Fen", "Gem", "Hob"};

void game_add_horse(Game *game, int seat) {
    const char *scene = game->options.scene, *slash = strrchr(scene, '/');
    char tuning[FILENAME_MAX];
    snprintf(tuning, sizeof tuning, "%.*shorse.lua", slash ? (int)(slash + 1 - scene) : 0, scene);
    lope_mover_def def = lope_mover_defaults();
    def.name = names[seat];
    def.position = (lope_point){seat - 3.5, 1, 0};
    game->horses[seat] = lope_script_add_mover(game->script, tuning, &def, &game->error);
    must(game, game->horses[seat].id);
    printf("%s joined\n", names[seat]);
}

void game_remove_horse(Game *game, int seat) {
    if (lope_mover_remove(game->world, game->horses[seat], NULL)) printf("%s left\n", names[seat]);
    game->horses[seat] = (lope_mover){0};
}

void game_find_horses(Game *game) {
    for (int seat = 0; seat < SEATS; seat++)
        game->horses[seat] = lope_world_find(game->world, names[seat]);
}

/* ---- Packets ---- */

void game_send(Game *game, ENetPeer *peer, Message message, lope_packet kind) {
    uint8_t bytes[1 << 14]; /* the largest holds the whole mover, with its behaviours' state */
    message.bytes = bytes;
    message.size = lope_mover_write_packet(game->world, game->horses[message.seat], kind, bytes,
                                           sizeof bytes, &game->error);
    must(game, message.size > 0);
    if (message.size <= sizeof bytes) {
        wire_send(&game->wire, peer, message);
    } else {
        fprintf(stderr, "a packet of %zu bytes is too large to send\n", message.size);
    }
}

/* A bad packet changes nothing, so the game goes on. */
void game_receive(Game *game, Message message) {
    lope_mover horse = game->horses[message.seat];
    if (horse.id &&
        !lope_mover_read_packet(game->world, horse, message.bytes, message.size, &game->error))
        fprintf(stderr, "%s: %s\n", names[message.seat], game->error.message);
}

void game_report(Game *game, void (*add_facts)(void *user, int seat), void *user) {
    if (game->frames % TICK_RATE != 0) return;
    printf("%.2f s: %.0f bytes/s out, %.0f in\n", lope_world_time(game->world), game->wire.sent,
           game->wire.received);
    game->wire.sent = game->wire.received = 0;
    for (int seat = 0; seat < SEATS; seat++) {
        if (!game->horses[seat].id) continue;
        printf("  %s: ", names[seat]);
        add_facts(user, seat);
    }
}
