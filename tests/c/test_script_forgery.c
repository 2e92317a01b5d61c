/* Snapshots and packets that are wrong in every place, but have the right checksum. Each is either
 * refused with the world unchanged, or leaves a world that runs. */
#define _XOPEN_SOURCE 700

#include "host.h"

#include <math.h>

static const char scene[] =
    "local function live(m, _, params, state)\n"
    "  local w = m.world\n"
    "  state.ticks = (tonumber(state.ticks) or 0) + 1\n"
    "  m:send('news', { m, 'text', { 0.5 } })\n"
    "  m:scale { max_speed = 0.9 }\n"
    "  params.deck:move_to { -3, 0.1, w.time }\n"
    "  if state.ticks ~= 20 then return end\n"
    "  local late = w:add_mover { tuning = { behaviours = { 'wander' } }, position = { 2, 0, 2 } "
    "}\n"
    "  late:set { gaits = { { name = 'amble', speed = 2 } }, wander = { radius = 2 } }\n"
    "  late:follow({ { 2, 0, 1 }, { 1, 0, 2 }, { 2, 0, 2 } }, { loop = true })\n"
    "  state.all = { late, params.list, lope.frame(), lope.vec(), [late] = late.path }\n"
    "  w:add_mesh { vertices = { { 1, 0, 3 }, { 2, 0.1, 3 }, { 1, 0, 4 } }, triangles = { { 1, 2, "
    "3 } } }\n"
    "  w:add_height_field { heights = { { 0, 0 }, { 0, 0.1 } }, position = { 2, 0, 0 } }\n"
    "  w:add_capsule { from = { 9, 0, 0 }, to = { 9, 1, 0 }, radius = 1 }\n"
    "  w:add_camera { target = m }\n"
    "  w:build_navigation { tuning = { radius = 1, height = 2 }, from = { { 0, 0, 9 } }, range = 2 "
    "}\n"
    "  m:go_to({ 0, 0, -3 }, { facing = { 1, 0, 0 } })\n"
    "end\n"
    "return function(w)\n"
    "  w:add_plane()\n"
    "  local deck = w:add_box { center = { -3, 0.1, 0 }, size = { 1, 0.2, 1 } }\n"
    "  w:add_box { center = { 0, 1, -1 }, size = { 1, 2, 0.2 } }\n"
    "  w:add_volume { name = 'pond', center = { 0, 0, 0 }, size = { 3, 1, 3 }, water = true }\n"
    "  w:add_gravity { kind = 'uniform', direction = { 0, -1, 0 } }\n"
    "  local it = { name = 'live', params = { deck = deck, list = { 1 } }, update = live }\n"
    "  w:add_mover { name = 'hero', tuning = { behaviours = { it } }, position = { 0, 0, 0.5 } }\n"
    "  w:build_navigation { range = 3.5 }\n"
    "end\n";

enum { ROOM = 1 << 16, TAIL = 4 };

typedef struct Bytes {
    size_t size;
    unsigned char at[ROOM];
} Bytes;

/* Bit by bit, as the standard has it. */
static void seal(Bytes *bytes) {
    static uint32_t table[256];
    for (uint32_t i = 0; !table[255] && i < 256; i++) {
        uint32_t crc = i;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
        table[i] = crc;
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < bytes->size - TAIL; i++)
        crc = table[(crc ^ bytes->at[i]) & 255] ^ crc >> 8;
    for (int i = 0; i < TAIL; i++)
        bytes->at[bytes->size - TAIL + i] = (unsigned char)(~crc >> 8 * i);
}

static uint32_t roll(uint64_t *seed, size_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 33) % limit);
}

/* Numbers at the ends of the ranges that a reader might allow. */
static void spoil(Bytes *bytes, size_t at, uint64_t *seed) {
    static const double numbers[] = {0,     1,    -1,       1e-300,    0.25, 89,
                                     199,   1e6,  1e9,      -1e9,      1e12, 1e16,
                                     -1e16, 1e30, INFINITY, -INFINITY, NAN,  1e-6};
    static const unsigned char huge[] = {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f};
    size_t left = bytes->size - TAIL - at, kind = roll(seed, 10),
           length = 1 + roll(seed, sizeof huge);
    if (kind < 5 && left >= sizeof(double)) {
        memcpy(bytes->at + at, &numbers[roll(seed, sizeof numbers / sizeof *numbers)],
               sizeof(double));
    } else if (kind == 5) {
        memmove(bytes->at + at + length, bytes->at + at + 1, left + TAIL - 1);
        memcpy(bytes->at + at, huge + sizeof huge - length, length);
        bytes->size += length - 1;
    } else if (kind < 8) {
        bytes->at[at] ^= (unsigned char)(1 << roll(seed, 8));
    } else {
        bytes->at[at] = (unsigned char)roll(seed, kind == 8 ? 4 : 24);
    }
}

static void save_world(const Host *host, Bytes *bytes) {
    bytes->size = lope_world_save(host->world, bytes->at, ROOM, NULL);
    assert_in_range(bytes->size, 1, ROOM - 64);
}

static lope_mover hero(const Host *host) {
    return lope_world_find(host->world, "hero");
}

static void begin(Host *host, Bytes *saved) {
    assert_true(start(host, NULL) && play(host, scene));
    step(host, 24);
    assert_string_equal(host->log, "");
    save_world(host, saved);
}

static void runs_soundly(Host *host, size_t at) {
    lope_mover movers[4];
    step(host, 3);
    size_t count = lope_world_movers(host->world, movers, 4);
    for (size_t i = 0; i < count && i < 4; i++) {
        lope_point p = lope_mover_drawn(host->world, movers[i]).position;
        lope_vec v = lope_mover_velocity(host->world, movers[i]);
        lope_vec f = lope_mover_frame(host->world, movers[i]).forward;
        if (!isfinite(p.x + p.y + p.z + v.x + v.y + v.z + f.x + f.y + f.z))
            fail_msg("not finite, after a change at byte %zu", at);
    }
}

typedef bool TakeFn(Host *host, const Bytes *bytes);

static int rounds(void) {
    const char *more = getenv("LOPE_SEEDS");
    return more ? (int)strtol(more, NULL, 10) : 1;
}

/* `saved` is the world that each attempt starts from. */
static void forge(Host *host, const Bytes *saved, const Bytes *original, int times, TakeFn *take) {
    static Bytes forged, after;
    uint64_t seed = 1;
    size_t taken = 0, refused = 0, usual = host->bytes;
    for (int round = 0; round < times * rounds(); round++) {
        for (size_t at = 0; at < original->size - TAIL; at++) {
            memcpy(&forged, original, offsetof(Bytes, at) + original->size);
            spoil(&forged, at, &seed);
            if (roll(&seed, 4) == 0) spoil(&forged, roll(&seed, forged.size - TAIL), &seed);
            seal(&forged);
            if (take(host, &forged)) {
                runs_soundly(host, at);
                assert_true(lope_world_restore(host->world, saved->at, saved->size, NULL));
                taken++;
                continue;
            }
            assert_int_equal(host->error.code, LOPE_ERROR_FILE);
            save_world(host, &after);
            assert_int_equal(after.size, saved->size);
            assert_memory_equal(after.at, saved->at, saved->size);
            refused++;
        }
    }
    assert_true(taken > 10 && refused > 10);
    assert_in_range(host->peak, 0, usual + (8 << 20));
}

static bool take_world(Host *host, const Bytes *bytes) {
    return lope_world_restore(host->world, bytes->at, bytes->size, &host->error);
}

static bool take_mover(Host *host, const Bytes *bytes) {
    return lope_mover_restore(host->world, hero(host), bytes->at, bytes->size, &host->error);
}

static Bytes saved, original;

static void a_forged_world(void **state) {
    begin(*state, &saved);
    original = saved;
    seal(&original);
    assert_memory_equal(original.at, saved.at, saved.size);
    forge(*state, &saved, &original, 1, take_world);
}

static void a_forged_mover(void **state) {
    Host *host = *state;
    begin(host, &saved);
    original.size = lope_mover_save(host->world, hero(host), original.at, ROOM, NULL);
    forge(host, &saved, &original, 4, take_mover);
}

static bool take_packet(Host *host, lope_role role, const Bytes *bytes) {
    lope_role_def def = lope_role_defaults();
    def.client = role == LOPE_ROLE_AUTHORITY;
    assert_true(lope_mover_set_role(host->world, hero(host), role, &def, NULL));
    if (lope_mover_read_packet(host->world, hero(host), bytes->at, bytes->size, &host->error))
        return true;
    assert_memory_equal(lope_mover_network(host->world, hero(host)), &(lope_network_facts){0},
                        offsetof(lope_network_facts, agreed));
    assert_true(lope_mover_set_role(host->world, hero(host), LOPE_ROLE_PREDICTED, NULL, NULL));
    assert_true(role != LOPE_ROLE_REMOTE ||
                lope_world_restore(host->world, saved.at, saved.size, NULL));
    return false;
}

static bool take_input(Host *host, const Bytes *bytes) {
    return take_packet(host, LOPE_ROLE_AUTHORITY, bytes);
}

static bool take_state(Host *host, const Bytes *bytes) {
    return take_packet(host, LOPE_ROLE_PREDICTED, bytes);
}

static bool take_pose(Host *host, const Bytes *bytes) {
    return take_packet(host, LOPE_ROLE_REMOTE, bytes);
}

/* An authority that has had no input for long enough sends the whole mover. */
static void write_packet(Host *host, lope_packet kind) {
    lope_role_def def = lope_role_defaults();
    def.client = kind != LOPE_PACKET_INPUT;
    begin(host, &saved);
    assert_true(lope_mover_set_role(host->world, hero(host),
                                    def.client ? LOPE_ROLE_AUTHORITY : LOPE_ROLE_PREDICTED, &def,
                                    NULL));
    for (int tick = 0; tick < 30; tick++) {
        lope_mover_move(host->world, hero(host), (lope_vec){sin(tick), 0, 0.5}, NULL);
        step(host, 1);
    }
    original.size = lope_mover_write_packet(host->world, hero(host), kind, original.at, ROOM, NULL);
    assert_in_range(original.size, kind == LOPE_PACKET_STATE ? 500 : 20, ROOM);
    assert_true(lope_world_restore(host->world, saved.at, saved.size, NULL));
}

static void a_forged_input(void **state) {
    write_packet(*state, LOPE_PACKET_INPUT);
    forge(*state, &saved, &original, 20, take_input);
}

static void a_forged_state(void **state) {
    write_packet(*state, LOPE_PACKET_STATE);
    forge(*state, &saved, &original, 1, take_state);
}

static void a_forged_pose(void **state) {
    write_packet(*state, LOPE_PACKET_POSE);
    forge(*state, &saved, &original, 30, take_pose);
}

/* Into a world that has yet to run, so that nearly all of it must be made. */
static void a_restore_without_memory_changes_nothing(void **state) {
    static Bytes after;
    Host *host = *state;
    begin(host, &saved);
    uint64_t hash, restored = 0;
    assert_true(lope_world_hash(host->world, &hash, NULL));
    quit(host);
    assert_true(start(host, NULL) && play(host, scene));
    save_world(host, &original);
    long allowed = 0;
    for (; host->allowed = allowed, !take_world(host, &saved); allowed++) {
        host->allowed = -1;
        assert_int_equal(host->error.code, LOPE_ERROR_MEMORY);
        save_world(host, &after);
        assert_memory_equal(after.at, original.at, original.size);
    }
    host->allowed = -1;
    assert_true(allowed > 100 && lope_world_hash(host->world, &restored, NULL));
    assert_int_equal(restored, hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_forged_world), TEST(a_forged_mover), TEST(a_forged_input),
        TEST(a_forged_state), TEST(a_forged_pose),  TEST(a_restore_without_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
