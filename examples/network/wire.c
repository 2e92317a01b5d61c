#include "wire.h"

#include <enet/time.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD = 3 }; /* bytes: kind, seat and round */

typedef struct Held {
    struct Held *next;
    enet_uint32 due; /* ms */
    ENetPeer *peer;
    enet_uint32 connection; /* ENet gives a peer out again */
    ENetPacket *packet;
} Held;

bool wire_open(Wire *wire, Side side, const Options *options) {
    ENetAddress server = {ENET_HOST_TO_NET_32(INADDR_LOOPBACK), (enet_uint16)options->port};
    ENetAddress own = {server.host, side == SERVER ? server.port : 0};
    *wire = (Wire){.options = options, .dice = enet_time_get()};
    if (enet_initialize() != 0) return false;
    wire->host = enet_host_create(&own, side == SERVER ? SEATS : 1, 1, 0, 0);
    return wire->host && (side == SERVER || enet_host_connect(wire->host, &server, 1, 0));
}

static void release_first(Wire *wire, bool send) {
    Held *held = wire->held;
    send = send && held->peer->connectID == held->connection;
    if (!send || enet_peer_send(held->peer, 0, held->packet) != 0)
        enet_packet_destroy(held->packet);
    wire->held = held->next;
    free(held);
}

void wire_close(Wire *wire) {
    while (wire->held) release_first(wire, false);
    for (size_t i = 0; i < wire->host->peerCount; i++)
        enet_peer_disconnect_now(&wire->host->peers[i], 0);
    enet_host_destroy(wire->host);
    enet_deinitialize();
}

/* ---- Sending ---- */

/* In [0, 1), by Knuth's linear congruential generator. */
static double chance(Wire *wire) {
    wire->dice = wire->dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(wire->dice >> 11) * 0x1p-53;
}

static ENetPacket *pack(Message message, bool reliable) {
    enet_uint32 loose = ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
    ENetPacket *packet =
        enet_packet_create(NULL, HEAD + message.size, reliable ? ENET_PACKET_FLAG_RELIABLE : loose);
    if (!packet) abort();
    memcpy(packet->data, (uint8_t[HEAD]){message.kind, message.seat, message.round}, HEAD);
    if (message.size > 0) memcpy(packet->data + HEAD, message.bytes, message.size);
    return packet;
}

/* A reliable message is only delayed: ENet would mend its loss and its order. */
void wire_send(Wire *wire, ENetPeer *peer, Message message) {
    const Options *line = wire->options;
    bool reliable = message.kind < INPUT;
    wire->sent += (double)(HEAD + message.size);
    if (!reliable && 100 * chance(wire) < line->loss) return;
    double delay = line->delay + (reliable ? 0 : chance(wire) * line->jitter);
    enet_uint32 due = enet_time_get() + (enet_uint32)delay;
    Held *held = malloc(sizeof *held), **place = &wire->held;
    if (!held) abort();
    while (*place && ENET_TIME_LESS_EQUAL((*place)->due, due)) place = &(*place)->next;
    *held = (Held){*place, due, peer, peer->connectID, pack(message, reliable)};
    *place = held;
}

void wire_flush(Wire *wire) {
    enet_uint32 now = enet_time_get();
    while (wire->held && ENET_TIME_LESS_EQUAL(wire->held->due, now)) release_first(wire, true);
    enet_host_flush(wire->host);
}

/* ---- Receiving ---- */

static void receive(Wire *wire, const ENetEvent *event, const Listener *listener, void *user) {
    const uint8_t *data = event->packet->data;
    size_t size = event->packet->dataLength;
    wire->received += (double)size;
    if (size >= HEAD && data[1] < SEATS)
        listener->received(user, event->peer,
                           (Message){data[0], data[1], data[2], data + HEAD, size - HEAD});
    enet_packet_destroy(event->packet);
}

void wire_poll(Wire *wire, const Listener *listener, void *user) {
    for (ENetEvent event; enet_host_service(wire->host, &event, 0) > 0;) {
        if (event.type == ENET_EVENT_TYPE_RECEIVE) receive(wire, &event, listener, user);
        if (event.type == ENET_EVENT_TYPE_DISCONNECT) listener->disconnected(user, event.peer);
        if (event.type != ENET_EVENT_TYPE_CONNECT) continue;
        /* Or ENet would drop packets of its own accord whenever the round trip grows. */
        enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                     ENET_PEER_PACKET_THROTTLE_SCALE, 0);
        if (listener->connected) listener->connected(user, event.peer);
    }
}
