/* Messages over ENet on 127.0.0.1, on a line that is as bad as the options ask. */
#ifndef WIRE_H
#define WIRE_H

#include "options.h"

#include <enet/enet.h>
#include <stdbool.h>
#include <stdint.h>

enum { SEATS = 8 };

typedef enum Kind {
    /* These are reliable, and in order. */
    WELCOME, /* to a client: its seat, and a snapshot of the world */
    JOINED,  /* to the others */
    LEFT,
    ADRIFT, /* to the server: the client needs another welcome */
    /* Lope's own packets, which may be lost or reordered. */
    INPUT,
    STATE,
    POSE
} Kind;

typedef struct Message {
    uint8_t kind, seat;
    uint8_t round; /* counts welcomes, so that a packet from before the last can be dropped */
    const void *bytes;
    size_t size;
} Message;

typedef struct Wire {
    ENetHost *host;
    const Options *options;
    uint64_t dice;
    struct Held *held;     /* messages that are being delayed, soonest first */
    double sent, received; /* bytes of messages */
} Wire;

/* A server listens on the options' port, and a client starts to connect to it. */
bool wire_open(Wire *wire, Side side, const Options *options);
void wire_close(Wire *wire);

void wire_send(Wire *wire, ENetPeer *peer, Message message);

/* Sends what is due. */
void wire_flush(Wire *wire);

typedef struct Listener {
    void (*connected)(void *user, ENetPeer *peer); /* may be NULL */
    void (*received)(void *user, ENetPeer *peer, Message message);
    void (*disconnected)(void *user, ENetPeer *peer);
} Listener;

/* Passes on what has arrived, without waiting. */
void wire_poll(Wire *wire, const Listener *listener, void *user);

#endif
