/* A pose packet: what it takes to draw a mover. */
#include "net/link.h"
#include "snapshot/save.h"

/* Steps in a second, a metre, a m/s, and the whole of a quaternion's part or a sine. */
enum {
    AGE_STEPS = 6000,
    PLACE_STEPS = 1024,
    SPEED_STEPS = 128,
    TURN_STEPS = 8191,
    PITCH_STEPS = 256
};

/* The mode is in the bits below these. */
enum { CROUCHED = 8, RIDES = 16, OWN_GROUND = 32, HOST_GROUND = 64 };
_Static_assert((int)MODE_CUSTOM < (int)CROUCHED, "every mode needs its bits");

static void put(Writer *writer, double value, double steps) {
    write_varint(writer,
                 zigzag((int64_t)floor(lp_clamp(value, -FARTHEST, FARTHEST) * steps + 0.5)));
}

static double get(Reader *reader, double steps) {
    return (double)unzigzag(read_varint(reader)) / steps;
}

static void put_vec(Writer *writer, lope_vec v, double steps) {
    for (int axis = 0; axis < 3; axis++) put(writer, vec_part(v, axis), steps);
}

static lope_vec get_vec(Reader *reader, double steps) {
    lope_vec v;
    v.x = get(reader, steps);
    v.y = get(reader, steps);
    v.z = get(reader, steps);
    return v;
}

/* A mover that a client drives is some ticks behind, and so is the platform that it is on. */
static lope_pose platform_pose(const lope_world *world, const Mover *mover, const Solid *solid) {
    return lp_moment_pose(
        mover->link ? lp_history_at(world->history, mover->link->inputs.stamp) : NULL, solid);
}

void lp_pose_sample_write(const lope_world *world, const Mover *mover, Writer *writer) {
    uint64_t ground = mover->controller.ground.solid.id;
    const Solid *solid = lp_store_find(&world->collision.store, mover->controller.ground.solid);
    bool rides = solid && solid->movable;
    lope_pose pose = lp_controller_drawn(&mover->controller, 1);
    lope_vec velocity =
        rides ? controller_own_velocity(&mover->controller) : mover->controller.velocity;
    if (rides) {
        lope_pose platform = platform_pose(world, mover, solid);
        lope_quat back = quat_inverse(platform.rotation);
        pose =
            (lope_pose){pose_to_local(platform, pose.position), lp_quat_times(back, pose.rotation)};
        velocity = lp_quat_rotate(back, velocity);
    }
    write_whole(writer,
                mover->controller.mode | (mover->controller.crouched ? CROUCHED : 0) |
                    (rides ? RIDES : 0) |
                    (ground & OWN_ID ? OWN_GROUND
                     : ground        ? HOST_GROUND
                                     : 0),
                1);
    write_whole(writer, mover->controller.placings, 1);
    put(writer, mover->controller.age, AGE_STEPS);
    put_vec(writer, pose.position, PLACE_STEPS);
    put_vec(writer, (lope_vec){pose.rotation.x, pose.rotation.y, pose.rotation.z}, TURN_STEPS);
    put(writer, pose.rotation.w, TURN_STEPS);
    put_vec(writer, velocity, SPEED_STEPS);
    put(writer, mover->controller.stance.pitch, PITCH_STEPS);
    if (ground & OWN_ID) write_varint(writer, (ground & ~OWN_ID) >> 32), ground = (uint32_t)ground;
    if (mover->controller.ground.solid.id) write_varint(writer, ground);
    if (mover->controller.mode == MODE_CUSTOM) lp_text_write(writer, mover->controller.custom_mode);
}

static lope_solid get_ground(Reader *reader, uint64_t flags) {
    uint64_t id = flags & (OWN_GROUND | HOST_GROUND) ? read_varint(reader) : 0;
    if (flags & OWN_GROUND) id = OWN_ID | id << 32 | (uint32_t)read_varint(reader);
    return (lope_solid){id};
}

static bool get_rotation(Reader *reader, lope_quat *rotation) {
    lope_vec v = get_vec(reader, TURN_STEPS);
    double w = get(reader, TURN_STEPS), length = sqrt(vec_dot(v, v) + w * w);
    if (fabs(length - 1) > 0.01) return false;
    *rotation = (lope_quat){v.x / length, v.y / length, v.z / length, w / length};
    return true;
}

/* The name of a mode is kept only once all the rest is known to be sound. */
bool lp_pose_sample_read(lope_world *world, Source *source, PoseSample *sample) {
    Reader *reader = &source->reader;
    uint64_t flags = read_whole(reader, 1);
    *sample = (PoseSample){
        .mode = (Mode)(flags % CROUCHED), .crouched = flags & CROUCHED, .rides = flags & RIDES};
    sample->placings = (uint8_t)read_whole(reader, 1);
    sample->age = get(reader, AGE_STEPS);
    sample->pose.position = get_vec(reader, PLACE_STEPS);
    bool turned = get_rotation(reader, &sample->pose.rotation);
    sample->velocity = get_vec(reader, SPEED_STEPS);
    sample->pitch = get(reader, PITCH_STEPS);
    sample->ground = get_ground(reader, flags);
    Excerpt name = {0};
    if (sample->mode == MODE_CUSTOM && !lp_text_read(source, &name)) return false;
    bool sound = turned && flags < 2 * HOST_GROUND && sample->age >= 0 && sample->age <= FARTHEST &&
                 vec_length(sample->pose.position) <= FARTHEST &&
                 vec_length(sample->velocity) <= 2 * SPEED_LIMIT && fabs(sample->pitch) <= 1;
    return source_holds(source, sound, "a pose is out of range") && lp_source_end(source) &&
           (sample->mode != MODE_CUSTOM ||
            lp_keep_read_mode(world, source, name, &sample->custom_mode));
}
