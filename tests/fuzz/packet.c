/* A connection. The input is a byte for the role that receives, and then packets: each is a byte
 * for the ticks that follow it, a u16 size, and its bytes without their checksum. */
#include "base/bytes.h"
#include "fuzz.h"

#include <math.h>

enum { ROLES = 3, MOST_PACKETS = 12, MOST_TICKS = 4, ROOM = 1 << 14 };

/* What each role writes; a remote mover writes nothing. */
static const lope_packet written[] = {LOPE_PACKET_STATE, LOPE_PACKET_INPUT};

typedef struct End {
    lope_world *world;
    lope_mover mover;
    lope_role role;
    Input saved;
} End;

static End connect(lope_role role) {
    End end = {.role = role};
    end.world = staged_game(&end.saved)->world;
    end.mover = lope_world_find(end.world, "hero");
    lope_role_def def = lope_role_defaults();
    def.client = role == LOPE_ROLE_AUTHORITY;
    def.patience = 2 * TICK;
    def.inputs = (const char *[]){"sprint"};
    def.input_count = role != LOPE_ROLE_REMOTE;
    PROMISE(lope_mover_set_role(end.world, end.mover, role, &def, &fault));
    return end;
}

static void hang_up(const End *end) {
    lope_mover_set_role(end->world, end->mover, LOPE_ROLE_AUTHORITY, NULL, NULL);
    PROMISE(lope_world_restore(end->world, end->saved.at, end->saved.size, &fault));
}

static void play(const End *end, size_t ticks) {
    if (end->role == LOPE_ROLE_PREDICTED) {
        lope_vec stick = {sin(40 * lope_world_time(end->world)), 0, 0.5};
        lope_mover_move(end->world, end->mover, stick, NULL);
        lope_mover_set_input(end->world, end->mover, "sprint", stick.x, NULL);
    }
    run_soundly(end->world, (int)ticks);
}

static bool same_facts(const lope_network_facts *a, const lope_network_facts *b) {
    return a->corrections == b->corrections && a->waiting_inputs == b->waiting_inputs &&
           a->dropped_inputs == b->dropped_inputs && a->agreed == b->agreed;
}

static void receive(const End *end, Input packet) {
    uint64_t before = hash_of(end->world);
    lope_network_facts facts = *lope_mover_network(end->world, end->mover);
    Buffer bytes = sealed(packet);
    bool taken = lope_mover_read_packet(end->world, end->mover, bytes.at, bytes.size, &fault);
    free(bytes.at);
    if (taken) return;
    check_refusal();
    PROMISE(hash_of(end->world) == before);
    PROMISE(same_facts(&facts, lope_mover_network(end->world, end->mover)));
}

static void take(Input input) {
    Reader reader = {input.at, input.size, 0, false};
    End end = connect((lope_role)(read_whole(&reader, 1) % ROLES));
    play(&end, 2);
    for (int i = 0; i < MOST_PACKETS && bytes_left(&reader) > 3; i++) {
        size_t ticks = read_whole(&reader, 1) % MOST_TICKS, size = read_whole(&reader, 2);
        if (size > bytes_left(&reader)) size = bytes_left(&reader);
        receive(&end, (Input){read_bytes(&reader, size), size});
        play(&end, ticks);
        if (end.role == LOPE_ROLE_REMOTE) continue;
        lope_mover_write_packet(end.world, end.mover, written[end.role], NULL, 0, NULL);
    }
    hang_up(&end);
}

static void add_packet(Writer *writer, const End *end, lope_packet kind) {
    unsigned char bytes[ROOM];
    size_t size = lope_mover_write_packet(end->world, end->mover, kind, bytes, ROOM, &fault);
    PROMISE(size > 4 && size <= ROOM);
    write_whole(writer, 2, 1);
    write_whole(writer, size - 4, 2);
    write_bytes(writer, bytes, size - 4);
}

static void sow_connection(SeedFn *seed, lope_role receiver, int packets, const char *deed) {
    static const lope_packet kinds[] = {LOPE_PACKET_INPUT, LOPE_PACKET_STATE, LOPE_PACKET_POSE};
    static unsigned char bytes[MOST_PACKETS * ROOM];
    Writer writer = {bytes, sizeof bytes, 0};
    Input saved;
    PROMISE(lope_script_run_text(staged_game(&saved)->script, "deed", deed, NULL, 0, NULL, &fault));
    End end = connect(receiver == LOPE_ROLE_AUTHORITY ? LOPE_ROLE_PREDICTED : LOPE_ROLE_AUTHORITY);
    write_whole(&writer, receiver, 1);
    for (int i = 0; i < packets; i++) {
        play(&end, i == 0 ? 5 : 2);
        add_packet(&writer, &end, kinds[receiver]);
    }
    hang_up(&end);
    seed((Input){bytes, writer.size});
}

static void sow(SeedFn *seed) {
    for (lope_role role = 0; role <= LOPE_ROLE_REMOTE; role++) {
        sow_connection(seed, role, 1, "");
        sow_connection(seed, role, 4, "world:find('hero'):teleport { -2, 0.2, 0.4 }");
        sow_connection(seed, role, 3, "world:find('hero'):set_mode 'glide'");
    }
}

const Target packet_target = {"packet", take, sow, true};
