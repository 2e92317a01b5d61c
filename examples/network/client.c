/* A client: it predicts its own horse, and shows the others as the server reports them. */
#include "game.h"

#include <stdio.h>

/* Seconds by which the server's clock may be past this one's. Beyond these, the server cannot run
 * an input with the deck where the client had it. */
#define LEAST_BEHIND (-1.5 / TICK_RATE)
#define MOST_BEHIND 1.5

enum {
    ADRIFT_TICKS = TICK_RATE / 2, /* for which it must be outside them: more than a hitch */
    WELCOME_FRAMES = 10 * TICK_RATE,
    LEG_TICKS = 3 * TICK_RATE
};

typedef struct Client {
    Game game;
    ENetPeer *server; /* NULL until the first welcome */
    uint8_t seat, round;
    bool cut_off;
    long ticks, adrift, pivots;
} Client;

static void set_role(Client *client, int seat) {
    Game *game = &client->game;
    lope_role role = seat == client->seat ? LOPE_ROLE_PREDICTED : LOPE_ROLE_REMOTE;
    if (game->horses[seat].id)
        must(game, lope_mover_set_role(game->world, game->horses[seat], role, NULL, &game->error));
}

static void take_welcome(Client *client, ENetPeer *server, Message message) {
    Game *game = &client->game;
    /* Prediction needs the server's very bits, so a client with other files must not join. */
    lope_restore_def def = lope_restore_defaults();
    def.exact = true;
    must(game,
         lope_world_restore_with(game->world, message.bytes, message.size, &def, &game->error));
    client->server = server;
    client->seat = message.seat;
    client->round = message.round;
    client->adrift = 0;
    game_find_horses(game);
    for (int seat = 0; seat < SEATS; seat++) set_role(client, seat);
    printf("welcomed at %.2f s, with a snapshot of %zu bytes\n", lope_world_time(game->world),
           message.size);
}

static void received(void *user, ENetPeer *server, Message message) {
    Client *client = user;
    Game *game = &client->game;
    if (message.kind == WELCOME) take_welcome(client, server, message);
    if (message.kind == JOINED) game_add_horse(game, message.seat), set_role(client, message.seat);
    if (message.kind == LEFT) game_remove_horse(game, message.seat);
    if (message.kind == POSE || (message.kind == STATE && message.round == client->round))
        game_receive(game, message);
}

static void disconnected(void *user, ENetPeer *server) {
    (void)server;
    ((Client *)user)->cut_off = true;
}

/* Where a horse is in the frame of its ground: two clients, at different times, agree on that. */
static lope_vec place_of(const Game *game, int seat) {
    lope_solid ground = lope_mover_ground(game->world, game->horses[seat]);
    lope_point feet = lope_mover_position(game->world, game->horses[seat]);
    if (!ground.id) return feet;
    lope_point origin = lope_solid_position(game->world, ground);
    lope_frame frame = lope_solid_frame(game->world, ground);
    return lope_frame_to_local(&frame,
                               (lope_vec){feet.x - origin.x, feet.y - origin.y, feet.z - origin.z});
}

/* In place of a player: to and fro along the deck, with a pivot at each end. */
static void ride(Client *client, lope_mover horse) {
    Game *game = &client->game;
    lope_solid deck = lope_mover_ground(game->world, horse);
    if (!deck.id || (double)client->ticks >= game->options.ride * TICK_RATE) return;
    double end = client->ticks / LEG_TICKS % 2 ? -8 : 8;
    lope_vec place = place_of(game, client->seat);
    lope_frame frame = lope_solid_frame(game->world, deck);
    lope_vec way =
        lope_frame_to_world(&frame, (lope_vec){client->seat - 3.5 - place.x, 0, end - place.z});
    must(game, lope_mover_move(game->world, horse, way, &game->error));
}

/* A game would play its sounds here, and likewise pass over a tick that it has seen before. */
static void count_pivots(Client *client, lope_mover horse) {
    const lope_event *event;
    for (size_t i = 0; (event = lope_world_event(client->game.world, i)); i++)
        client->pivots += event->kind == LOPE_EVENT_PIVOT_START && event->mover.id == horse.id &&
                          !event->replayed;
}

/* After a long hitch at either end, the clocks have parted. A new snapshot sets this one. */
static void keep_in_step(Client *client, lope_mover horse) {
    double behind = lope_mover_network(client->game.world, horse)->behind;
    client->adrift = behind < LEAST_BEHIND || behind > MOST_BEHIND ? client->adrift + 1 : 0;
    if (client->adrift % ADRIFT_TICKS == ADRIFT_TICKS - 1)
        wire_send(&client->game.wire, client->server,
                  (Message){.kind = ADRIFT, .round = client->round});
}

static void tick(Client *client) {
    Game *game = &client->game;
    lope_mover horse = game->horses[client->seat];
    ride(client, horse);
    must(game, lope_world_step(game->world, 1.0 / TICK_RATE, &game->error));
    Message input = {.kind = INPUT, .seat = client->seat, .round = client->round};
    game_send(game, client->server, input, LOPE_PACKET_INPUT);
    count_pivots(client, horse);
    keep_in_step(client, horse);
    client->ticks++;
}

static void add_facts(void *user, int seat) {
    const Client *client = user;
    const lope_network_facts *facts =
        lope_mover_network(client->game.world, client->game.horses[seat]);
    lope_vec place = place_of(&client->game, seat);
    printf("at %.2f %.2f %.2f, ", place.x, place.y, place.z);
    if (seat == client->seat) {
        printf("%s, corrections %.0f, pivots %ld, behind %.0f ms\n",
               facts->agreed ? "agreed" : "disputed", (double)facts->corrections, client->pivots,
               1000 * facts->behind);
    } else {
        printf("remote\n");
    }
}

int main(int argc, char **argv) {
    static Client client;
    Game *game = &client.game;
    (void)argc;
    game_open(game, CLIENT, argv);
    while (!client.cut_off && (client.server || game->frames < WELCOME_FRAMES) && game_wait(game)) {
        wire_poll(&game->wire, &(Listener){NULL, received, disconnected}, &client);
        if (client.server) tick(&client), game_report(game, add_facts, &client);
    }
    if (!client.server)
        fprintf(stderr, "no server with a free seat answered on port %.0f\n", game->options.port);
    if (client.server && client.cut_off) printf("the server has gone\n");
    game_close(game);
    return !client.server;
}
