/* A mover of snapshot format 1. The comments name its records. */
#include "migrations/records_1.h"

enum { OLD_CUSTOM_MODE = 7, OLD_FOLLOW = 2, OLD_MOST_BLOCKS = 4 };

/* Seconds within which a go_to counts as given again. */
#define OLD_REPEAT_TIME 0.25

typedef struct OldMover {
    Reader *reader;
    OldShared *tunings, *paths;
    SavedMover saved;
    SavedBody body;
    SavedOrder order;
    uint64_t blocks;
} OldMover;

/* ---- Tunings and paths ---- */

static void skip_settings(Reader *reader) {
    uint64_t mask = read_varint(reader);
    for (uint64_t rows = mask >> 1; rows; rows &= rows - 1) read_bytes(reader, sizeof(double));
    for (size_t gaits = mask & 1 ? read_count(reader, 2) : 0; gaits > 0; gaits--) {
        old_text(reader);
        old_skip_record(reader, "nnn");
    }
}

static void skip_path(Reader *reader) {
    size_t pieces = read_count(reader, 1) + 1;
    old_skip_record(reader, "vf");
    for (; pieces > 0; pieces--) old_skip_record(reader, "vvv nn f");
}

/* Reads a shared tuning or path, and returns its number in the list, from 1. */
static uint64_t take_shared(Reader *reader, OldShared *shared, void (*skip)(Reader *reader)) {
    uint64_t back = read_varint(reader);
    reader->ran_out |= back > shared->count;
    if (back > 0) return shared->count + 1 - back;
    size_t start = reader->at;
    skip(reader);
    write_bytes(&shared->writer, reader->bytes + start, reader->at - start);
    return ++shared->count;
}

static void take_settings(OldMover *old) {
    Reader *reader = old->reader;
    old->saved.tuning = take_shared(reader, old->tunings, skip_settings) - 1;
    size_t start = reader->at;
    skip_settings(reader);
    if (reader->at > start + 1) old->saved.overrides = old_since(reader, start);
    if (read_whole(reader, 1)) skip_settings(reader); /* those that scales had put in force */
}

/* ---- The body ---- */

static void take_mover(OldMover *old) {
    SavedBody *body = &old->body;
    OldRecord record = old_record(old->reader);
    body->random = old_whole(&record);
    body->mode = old_small(&record);
    body->feet = old_vec(&record);
    lope_frame frame = old_frame(&record);
    body->up = frame.up;
    body->forward = frame.forward;
    body->pitch = old_number(&record);
    body->velocity = old_vec(&record);
    old_skip(&record, "vvv");
    body->age = old_number(&record);
    old_skip(&record, "nw");
    body->thrown = old_flag(&record);
    body->placed = old_flag(&record);
    body->unseen = old_flag(&record);
    old_skip(&record, "f");
    body->wants_crouch = old_flag(&record);
    body->crouched = old_flag(&record);
    old_skip(&record, "ff");
    old->blocks = old_whole(&record);
    old_skip(&record, "wwn");
    body->carried = old_vec(&record);
    old_skip(&record, "n");
    body->drift = old_vec(&record);
    old_end(&record, "v");
}

static void take_body(OldMover *old) {
    SavedBody *body = &old->body;
    OldRecord record = old_record(old->reader);
    old_skip(&record, "nnn nnn nnnn");
    body->ground = old_whole(&record);
    old_skip(&record, "v");
    body->ground_normal = old_vec(&record);
    old_skip(&record, "f");
    body->ground_moves = old_flag(&record);
    old_skip(&record, "f");
    body->constraint_point = old_vec(&record);
    old_skip(&record, "vf");
    body->constraint = old_vec(&record);
    body->has_own_gravity = old_flag(&record);
    body->own_gravity = old_vec(&record);
    old_end(&record, "");
}

static void take_steering(OldMover *old) {
    SavedBody *body = &old->body;
    OldRecord record = old_record(old->reader);
    body->ahead = old_number(&record);
    body->aside = old_number(&record);
    body->rise = old_number(&record);
    body->yaw_rate = old_number(&record);
    body->backing = old_flag(&record);
    body->gait = old_small(&record);
    body->pivoting = old_flag(&record);
    body->pivot_rate = old_number(&record);
    body->pivot_within = old_number(&record);
    old_skip(&record, "n wf wn");
    body->arrived = old_flag(&record);
    old_skip(&record, "nn");
    body->pivot_look = old_vec(&record);
    old_end(&record, "fw");
}

static void take_past(OldMover *old) {
    SavedBody *body = &old->body;
    OldRecord record = old_record(old->reader);
    old_skip(&record, "v vvv n wvv nn nnn");
    body->stride_phase = old_number(&record);
    lope_point goal = old_vec(&record);
    lope_vec facing = old_vec(&record);
    if (body->age - old_number(&record) <= OLD_REPEAT_TIME)
        body->last_goal = goal, body->last_facing = facing;
    old_end(&record, "fn");
}

static void take_state(OldMover *old) {
    Reader *reader = old->reader;
    take_mover(old);
    take_body(old);
    take_steering(old);
    old_skip_record(reader, "nn vv nnnnn ffffff nnn f wf vv n f vvv nnnnn ff"); /* facts */
    take_past(old);
    old_skip_record(reader, "nn v f n nnn nn ff v wv ff n vv");       /* hazards */
    old_skip_record(reader, "nnn ff v w nn w nn f n w f v w nnnn f"); /* dodge */
    old_skip_record(reader, "vn vn vn vn");                           /* met */
    OldRecord pending = old_record(reader);
    old_skip(&pending, "fff");
    old->body.left_ground = old_flag(&pending);
    old_end(&pending, "f n ww");
    reader->ran_out |= old->blocks > OLD_MOST_BLOCKS;
    for (uint64_t i = 0; i < old->blocks && !reader->ran_out; i++)
        old_skip_record(reader, "w vvv f ww");
}

static void take_modes(OldMover *old) {
    static const char *const names[OLD_CUSTOM_MODE] = {"none", "walk",     "fall",    "fly",
                                                       "swim", "external", "nav_walk"};
    if (old->body.mode == OLD_CUSTOM_MODE) old->body.custom_mode = old_text(old->reader);
    uint64_t reported = read_varint(old->reader);
    old->body.reported_mode =
        reported < OLD_CUSTOM_MODE ? excerpt_of(names[reported]) : old_text(old->reader);
}

/* Format 1 has three lists of volumes: those that the mover is in, has crossed, and was last
 * reported in. Only the last is kept. */
static void take_volumes(OldMover *old) {
    for (int set = 0; set < 3; set++) {
        size_t count = read_count(old->reader, 1), start = old->reader->at;
        for (; count > 0; count--) read_varint(old->reader);
        old->body.volumes = old_since(old->reader, start);
    }
}

/* ---- The order ---- */

/* Returns the number of its path, or 0. */
static uint64_t take_course(OldMover *old, SavedCourse *course) {
    OldRecord record = old_record(old->reader);
    course->goal = old_vec(&record);
    old_skip(&record, "vf");
    course->any_level = old_flag(&record);
    old_skip(&record, "nnnf");
    course->within = old_number(&record);
    old_skip(&record, "n");
    course->stop = old_flag(&record);
    course->progress = old_number(&record);
    course->piece = old_small(&record);
    course->loop = old_flag(&record);
    course->loop_piece = old_small(&record);
    course->rejoining = old_flag(&record);
    old_end(&record, "nf");
    return read_whole(old->reader, 1) ? take_shared(old->reader, old->paths, skip_path) : 0;
}

static void take_order(OldMover *old) {
    SavedOrder *order = &old->order;
    SavedCourse *course = &order->course;
    OldRecord record = old_record(old->reader);
    order->kind = old_small(&record);
    order->origin = old_vec(&record);
    old_skip(&record, "w");
    order->direct = old_flag(&record);
    order->tracked = old_whole(&record);
    order->facing = old_vec(&record);
    order->turning = old_flag(&record);
    old_skip(&record, "fw");
    order->points = old_whole(&record);
    old_end(&record, "vv nnn");
    old->saved.path = take_course(old, course);
    if (order->kind != OLD_FOLLOW) { /* the curve onto a facing is laid again */
        *course =
            (SavedCourse){.goal = course->goal, .within = course->within, .stop = course->stop};
        old->saved.path = 0;
    }
    old->saved.detour = take_course(old, &order->detour);
    old_skip_record(old->reader, "w fff n vv nnn w f www nn w"); /* routing */
    take_course(old, &(SavedCourse){0});
    read_varint(old->reader); /* why its route falls short */
}

/* ---- Input ---- */

static Excerpt take_scales(Reader *reader) {
    size_t start = reader->at, count = (size_t)read_whole(reader, 1);
    read_bytes(reader, count * (1 + sizeof(double)));
    return count ? old_since(reader, start) : (Excerpt){0};
}

static Excerpt take_named(Reader *reader) {
    size_t start = reader->at, end = start;
    for (; old_text(reader).bytes && read_bytes(reader, sizeof(double)); end = reader->at) continue;
    return end > start ? (Excerpt){(const char *)reader->bytes + start, end - start} : (Excerpt){0};
}

static SavedInput take_input(Reader *reader) {
    SavedInput input = {0};
    OldRecord record = old_record(reader);
    input.jumps = old_flag(&record);
    input.forced = old_flag(&record);
    input.rooted = old_flag(&record);
    input.driven = old_flag(&record);
    old_skip(&record, "f");
    input.push = old_small(&record);
    input.move = old_vec(&record);
    input.look = old_vec(&record);
    old_end(&record, "");
    record = input.jumps ? old_record(reader) : record;
    input.jumps_in_air = old_flag(&record);
    input.jump_height = old_number(&record);
    record = input.forced ? old_record(reader) : record;
    input.impulse = old_vec(&record);
    input.force = old_vec(&record);
    record = input.rooted ? old_record(reader) : record;
    input.root_step = old_vec(&record);
    input.root_yaw = old_number(&record);
    record = input.driven ? old_record(reader) : record;
    input.drive = old_vec(&record);
    input.drive_facing = old_vec(&record);
    input.scales = take_scales(reader);
    input.named = take_named(reader);
    return input;
}

/* ---- All of it ---- */

/* Format 1 does not say what play has changed, so all of it counts as changed. */
void lp_migrate_mover(Reader *reader, Writer *writer, OldShared *tunings, OldShared *paths) {
    OldMover old = {reader, tunings, paths,
                    .saved = {.changed = UINT64_MAX,
                              .changed_settings = UINT64_MAX,
                              .changed_overrides = UINT64_MAX}};
    take_settings(&old);
    take_state(&old);
    take_modes(&old);
    read_varint(reader); /* a reason that was yet to be reported */
    take_volumes(&old);
    take_scales(reader); /* those of its last tick */
    take_order(&old);
    read_varint(reader); /* whether it slept */
    SavedInput input = take_input(reader);
    take_input(reader); /* the same, for the ticks after the first of an advance */
    lp_saved_mover_write(writer, &old.saved);
    Nest nest = nest_begin(writer, MOVER_TAG_BODY, ROOM_SMALL);
    lp_saved_body_write(writer, &old.body);
    nest_end(writer, nest);
    nest = nest_begin(writer, MOVER_TAG_ORDER, ROOM_SMALL);
    lp_saved_order_write(writer, &old.order);
    nest_end(writer, nest);
    nest = nest_begin(writer, MOVER_TAG_INPUT, ROOM_SMALL);
    lp_saved_input_write(writer, &input);
    nest_end(writer, nest);
}
