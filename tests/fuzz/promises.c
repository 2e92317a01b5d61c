/* What must hold whatever the input. */
#include "fuzz.h"

#include <math.h>
#include <stdio.h>

lope_error fault;

#ifdef LOPE_FUZZER
__attribute__((section("__libfuzzer_extra_counters")))
#endif
unsigned char message_counts[MESSAGE_KINDS];

void broken(const char *file, int line, const char *promise) {
    (void)fprintf(stderr, "%s:%d: broken promise: %s\nthe last message: %s\n", file, line, promise,
                  fault.message);
    abort();
}

/* Its kind is its words, without numbers and what is quoted. */
void note_message(const char *message) {
    uint32_t kind = 0;
    bool quoted = false;
    for (int left = 80; *message && *message != '\n' && left > 0; message++) {
        if (*message == '\'') quoted = !quoted;
        if (quoted || *message < 'a' || *message > 'z') continue;
        kind = kind * 31 + (uint32_t)*message;
        left--;
    }
    message_counts[kind % MESSAGE_KINDS] = 1;
}

/* The bytes in the character that starts here, or 0 if it is none. */
static size_t character_size(const unsigned char *at, size_t left) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*at < 0x80) return 1;
    size_t size = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;
    if (*at < 0xc0 || *at >= 0xf8 || size > left) return 0;
    uint32_t code = *at & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    return code >= least[size] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? size : 0;
}

bool is_utf8(const char *text, size_t size) {
    for (size_t at = 0, step; at < size; at += step) {
        step = character_size((const unsigned char *)text + at, size - at);
        if (step == 0) return false;
    }
    return true;
}

void check_refusal(void) {
    PROMISE(fault.code == LOPE_ERROR_FILE);
    PROMISE(fault.message[0] && is_utf8(fault.message, strlen(fault.message)));
    note_message(fault.message);
}

static bool is_finite(lope_vec v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static void check_mover(lope_world *world, lope_mover mover) {
    lope_pose drawn = lope_mover_drawn(world, mover);
    lope_frame frame = lope_mover_frame(world, mover);
    PROMISE(is_finite(lope_mover_position(world, mover)) && is_finite(drawn.position));
    PROMISE(isfinite(drawn.rotation.x + drawn.rotation.y + drawn.rotation.z + drawn.rotation.w));
    PROMISE(is_finite(lope_mover_velocity(world, mover)));
    PROMISE(is_finite(frame.forward) && is_finite(frame.up));
    PROMISE(isfinite(lope_mover_bend(world, mover) + lope_mover_lean(world, mover) +
                     lope_mover_pitch(world, mover) + lope_mover_stride_phase(world, mover)));
}

static void check_camera(const lope_world *world, lope_camera camera) {
    PROMISE(is_finite(lope_camera_position(world, camera)));
    PROMISE(is_finite(lope_camera_look(world, camera)));
}

void run_soundly(lope_world *world, int ticks) {
    lope_mover movers[16];
    lope_camera cameras[4];
    while (ticks-- > 0) PROMISE(lope_world_step(world, TICK, &fault));
    size_t count = lope_world_movers(world, movers, COUNT(movers));
    for (size_t i = 0; i < count && i < COUNT(movers); i++) check_mover(world, movers[i]);
    count = lope_world_cameras(world, cameras, COUNT(cameras));
    for (size_t i = 0; i < count && i < COUNT(cameras); i++) check_camera(world, cameras[i]);
}

uint64_t hash_of(lope_world *world) {
    uint64_t hash = 0;
    PROMISE(lope_world_hash(world, &hash, &fault));
    return hash;
}
