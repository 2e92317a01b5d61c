/* The server: it has the last word on every horse, and runs each by its client's input. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Player {
    ENetPeer *peer; /* NULL for an empty seat */
    uint8_t round;
    double welcomed_at, shove_at; /* by the world's time */
    bool shoved;
} Player;

typedef struct Server {
    Game game;
    Player players[SEATS];
} Server;

static uint8_t seat_of(const ENetPeer *peer) {
    return (uint8_t)peer->incomingPeerID; /* its place among the host's peers */
}

static void tell_others(Server *server, Message message) {
    for (int seat = 0; seat < SEATS; seat++) {
        ENetPeer *peer = server->players[seat].peer;
        if (!peer || seat == message.seat) continue;
        if (message.kind == POSE) {
            game_send(&server->game, peer, message, LOPE_PACKET_POSE);
        } else {
            wire_send(&server->game.wire, peer, message);
        }
    }
}

/* The snapshot gives the client the clock, the deck and every horse. Both ends start the role from
 * that same tick, so the client's first input is for the next one. */
static void welcome(Server *server, uint8_t seat) {
    Game *game = &server->game;
    Player *player = &server->players[seat];
    lope_role_def role = lope_role_defaults();
    role.client = true;
    must(game, lope_mover_set_role(game->world, game->horses[seat], LOPE_ROLE_AUTHORITY, &role,
                                   &game->error));
    size_t size = lope_world_save(game->world, NULL, 0, &game->error);
    must(game, size > 0);
    void *bytes = malloc(size);
    if (!bytes) abort();
    must(game, lope_world_save(game->world, bytes, size, &game->error) == size);
    wire_send(&game->wire, player->peer, (Message){WELCOME, seat, ++player->round, bytes, size});
    free(bytes);
    player->welcomed_at = lope_world_time(game->world);
}

static void connected(void *user, ENetPeer *peer) {
    Server *server = user;
    Game *game = &server->game;
    uint8_t seat = seat_of(peer);
    server->players[seat] =
        (Player){peer, .shove_at = lope_world_time(game->world) + game->options.shove};
    game_add_horse(game, seat);
    welcome(server, seat);
    tell_others(server, (Message){.kind = JOINED, .seat = seat});
}

/* A new role forgets the ticks that a horse is owed. A client that could ask for one at any time
 * would hang in the air, and keep the server busy with snapshots. */
static bool may_start_again(const Server *server, uint8_t seat) {
    const Game *game = &server->game;
    return lope_mover_grounded(game->world, game->horses[seat]) &&
           lope_world_time(game->world) > server->players[seat].welcomed_at + 1;
}

/* The seat is the connection's, whatever the message says. */
static void received(void *user, ENetPeer *peer, Message message) {
    Server *server = user;
    message.seat = seat_of(peer);
    if (message.round != server->players[message.seat].round) return;
    if (message.kind == INPUT) game_receive(&server->game, message);
    if (message.kind == ADRIFT && may_start_again(server, message.seat))
        welcome(server, message.seat);
}

static void disconnected(void *user, ENetPeer *peer) {
    Server *server = user;
    server->players[seat_of(peer)].peer = NULL;
    game_remove_horse(&server->game, seat_of(peer));
    tell_others(server, (Message){.kind = LEFT, .seat = seat_of(peer)});
}

/* No client can foresee this, so it is corrected. */
static void shove(Game *game, Player *player, lope_mover horse) {
    if (!player->peer || player->shoved || lope_world_time(game->world) < player->shove_at) return;
    must(game, lope_mover_add_impulse(game->world, horse, (lope_vec){1600, 1200, 0}, &game->error));
    player->shoved = true;
    printf("%s is shoved\n", lope_mover_name(game->world, horse));
}

static void tick(Server *server) {
    Game *game = &server->game;
    for (int seat = 0; seat < SEATS; seat++)
        shove(game, &server->players[seat], game->horses[seat]);
    must(game, lope_world_step(game->world, 1.0 / TICK_RATE, &game->error));
    for (int seat = 0; seat < SEATS; seat++) {
        const Player *player = &server->players[seat];
        if (!player->peer) continue;
        Message state = {.kind = STATE, .seat = (uint8_t)seat, .round = player->round};
        game_send(game, player->peer, state, LOPE_PACKET_STATE);
        tell_others(server, (Message){.kind = POSE, .seat = (uint8_t)seat});
    }
}

static void add_facts(void *user, int seat) {
    const Game *game = user;
    const lope_network_facts *facts = lope_mover_network(game->world, game->horses[seat]);
    printf("%s, guessed ticks %.0f, dropped inputs %.0f\n", facts->agreed ? "agreed" : "disputed",
           (double)facts->guessed_ticks, (double)facts->dropped_inputs);
}

int main(int argc, char **argv) {
    static Server server;
    Game *game = &server.game;
    (void)argc;
    game_open(game, SERVER, argv);
    printf("listening on 127.0.0.1, port %d\n", game->wire.host->address.port);
    while (game_wait(game)) {
        wire_poll(&game->wire, &(Listener){connected, received, disconnected}, &server);
        tick(&server);
        game_report(game, add_facts, game);
    }
    game_close(game);
    return 0;
}
