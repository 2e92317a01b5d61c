/* The tags and ranges of the durable part. To add a member, give it the next free tag here. */
#include "durable/saved.h"

#include "steer/steering.h"

#include <lope/event.h>
#include <lope/gravity.h>
#include <lope/link.h>

#define MOST_TICKS 0x1p62
#define HIGHEST_JUMP 1e6 /* m */

#define AS_SPEED(member) AS_SIGNED(member, FASTEST)
#define AS_VELOCITY(member) AS_VEC(member, FASTEST)
#define AS_PLACE(member) AS_VEC(member, LOPE_MAX_COORDINATE)

/* These take several tags, from the one that they are given. */
#define FRAME_AT(tag, member)                                                                      \
    [tag] = AS_AXIS(member.right), AS_AXIS(member.up), AS_AXIS(member.forward)
#define POSE_AT(tag, member)                                                                       \
    [tag] = AS_POINT(member.position), AS_SIGNED(member.rotation.x, 2),                            \
    AS_SIGNED(member.rotation.y, 2), AS_SIGNED(member.rotation.z, 2),                              \
    AS_SIGNED(member.rotation.w, 2)
#define COURSE_AT(tag, member)                                                                     \
    [tag] = AS_POINT(member.goal), AS_NUMBER(member.within, LOPE_TUNED, FARTHEST),                 \
    AS_SIGNED(member.progress, FASTEST), AS_WHOLE(member.piece, UINT32_MAX),                       \
    AS_WHOLE(member.loop_piece, UINT32_MAX), AS_FLAG(member.stop), AS_FLAG(member.loop),           \
    AS_FLAG(member.rejoining), AS_FLAG(member.any_level)
#define AS_SETTING(name, unit, least, most, ...) AS_NUMBER(settings.name, least, most),

enum { LIST_TAG_PADDING = 3, LIST_TAG_ITEMS };

/* The members of an Identity that every one has are packed, since a level has thousands. */
typedef struct SavedIdentity {
    Excerpt marks; /* shape, pose and place */
    uint32_t type;
    Excerpt name, archetype;
    uint32_t reshaped; /* first_shape xor shape */
    bool dynamic;
    uint64_t target;
    uint32_t materials;
} SavedIdentity;

enum { MARK_BYTES = 20 };

// clang-format off
#define RECORD_TYPE SavedWorld
RECORD(world,
    [1] = AS_WORD(build, INFINITY),
    [2] = AS_TEXT(level),
    [WORLD_TAG_MANIFEST] = AS_BYTES(manifest),
    [WORLD_TAG_CLOCK] = AS_BYTES(clock),
    [WORLD_TAG_LISTS] = AS_BYTES(lists[LOPE_OBJECT_SOLID]), AS_BYTES(lists[LOPE_OBJECT_VOLUME]),
        AS_BYTES(lists[LOPE_OBJECT_FIELD]), AS_BYTES(lists[LOPE_OBJECT_MOVER]),
        AS_BYTES(lists[LOPE_OBJECT_CAMERA]), AS_BYTES(lists[LOPE_OBJECT_SURFACE]),
    [WORLD_TAG_PLATFORMS] = AS_BYTES(platforms),
    [WORLD_TAG_MESSAGES] = AS_BYTES(messages),
    [WORLD_TAG_TUNINGS] = AS_BYTES(tunings),
    [WORLD_TAG_PATHS] = AS_BYTES(paths),
    [WORLD_TAG_BEHAVIOURS] = AS_BYTES(behaviours),
    [WORLD_TAG_SOLIDS_DIGEST] = AS_WORD(solids_digest, INFINITY),
    [WORLD_TAG_MOVER] = AS_BYTES(mover),
    [WORLD_TAG_LINKS] = AS_BYTES(lists[LOPE_OBJECT_LINK]));
#undef RECORD_TYPE

#define RECORD_TYPE SavedClock
RECORD(clock,
    [1] = AS_NUMBER(time, 0, LARGEST),
    [2] = AS_NUMBER(dt, SHORTEST_TICK, LONGEST_TICK),
    [3] = AS_SIGNED(spare, 1),
    [4] = AS_NUMBER(blend, 0, 1),
    [5] = AS_WORD(ticks, MOST_TICKS),
    [6] = AS_WORD(movers_added, MOST_TICKS),
    [7] = AS_ID(seed),
    [8] = AS_PLACE(gravity),
    [9] = AS_FLAG(gravity_changed),
    [CLOCK_TAG_EXACT] = AS_BYTES(exact));
#undef RECORD_TYPE

#define RECORD_TYPE SavedList
RECORD(list,
    [1] = COLUMN(FORM_WORD, generation, 1, LAST_GENERATION),
    [2] = AS_WHOLE(count, DEAD_SLOT),
    [LIST_TAG_PADDING] = AS_BYTES(padding),
    [LIST_TAG_ITEMS] = AS_BYTES(items));
#undef RECORD_TYPE

#define RECORD_TYPE SavedIdentity
RECORD(identity,
    [1] = AS_BYTES(marks),
    [2] = AS_WHOLE(type, UINT32_MAX),
    [3] = AS_TEXT(name),
    [4] = AS_TEXT(archetype),
    [5] = AS_WHOLE(reshaped, UINT32_MAX),
    [6] = AS_FLAG(dynamic),
    [7] = AS_ID(target),
    [8] = AS_WHOLE(materials, UINT32_MAX));
#undef RECORD_TYPE

#define RECORD_TYPE SavedSolid
RECORD(solid,
    [1] = AS_WHOLE(type, SOLID_HULL),
    POSE_AT(2, home),
    [7] = AS_PLACE(extent),
    [8] = AS_NUMBER(radius, 0, LOPE_MAX_COORDINATE),
    [9] = AS_SIGNED(spacing_x, LARGEST),
    [10] = AS_SIGNED(spacing_z, LARGEST),
    [11] = AS_WHOLE(columns, UINT32_MAX),
    [12] = AS_WORD(digest, INFINITY),
    [13] = AS_TEXT(name),
    [SOLID_TAG_NUMBERS] = AS_BYTES(numbers),
    [SOLID_TAG_INDICES] = AS_BYTES(indices),
    [16] = AS_TEXT(material),
    [SOLID_TAG_MATERIAL_NAMES] = AS_BYTES(material_names),
    [SOLID_TAG_MATERIAL_INDICES] = AS_BYTES(material_indices),
    [19] = AS_WORD(material_digest, INFINITY),
    [20] = AS_WHOLE(changed_layers, UINT32_MAX));
#undef RECORD_TYPE

#define RECORD_TYPE SavedPlatform
RECORD(platform,
    [1] = AS_ID(solid),
    POSE_AT(2, pose),
    POSE_AT(7, target),
    [12] = AS_NUMBER(ticks_to_go, 0, LARGEST),
    [13] = AS_FLAG(asked),
    [14] = AS_FLAG(was_asked),
    [15] = AS_FLAG(dynamic),
    [16] = AS_POINT(center),
    [17] = AS_VELOCITY(velocity),
    [18] = AS_VELOCITY(spin),
    [19] = AS_FLAG(displaced),
    [PLATFORM_TAG_EXACT] = AS_BYTES(exact));
#undef RECORD_TYPE

#define RECORD_TYPE SavedVolume
RECORD(volume,
    [1] = AS_TEXT(name),
    [2] = AS_PLACE(center),
    [3] = AS_PLACE(extent),
    FRAME_AT(4, frame),
    [7] = AS_FLAG(water),
    [8] = AS_PLACE(flow),
    [9] = AS_TEXT(material));
#undef RECORD_TYPE

#define RECORD_TYPE SavedField
RECORD(field,
    [1] = AS_TEXT(name),
    [2] = AS_ID(changed),
    [3] = AS_WHOLE(kind, LOPE_GRAVITY_SOLID),
    [4] = AS_SIGNED(strength, LARGEST),
    [5] = AS_SIGNED(priority, LARGEST),
    [6] = AS_SIGNED(range, LARGEST),
    [7] = AS_SIGNED(fade, LARGEST),
    [8] = AS_SIGNED(radius, LARGEST),
    [9] = AS_VEC(center, INFINITY),
    [10] = AS_VEC(from, INFINITY),
    [11] = AS_VEC(to, INFINITY),
    [12] = AS_VEC(extent, INFINITY),
    [13] = AS_VEC(direction, INFINITY),
    FRAME_AT(14, frame),
    [17] = AS_ID(solid));
#undef RECORD_TYPE

/* The settings come last, so that their table can grow at its end. */
#define RECORD_TYPE SavedCamera
RECORD(camera,
    [1] = AS_ID(changed),
    [2] = AS_ID(target),
    [3] = AS_POINT(position),
    [4] = AS_UNIT(given_up),
    FRAME_AT(5, frame),
    [8] = AS_SIGNED(pitch, 90),
    [9] = AS_NUMBER(since_orbit, 0, INFINITY),
    [10] = AS_VELOCITY(trail),
    [11] = AS_SIGNED(slack, FARTHEST),
    [CAMERA_TAG_EXACT] = AS_BYTES(exact),
    [13] = AS_FLAG(redirected),
    [14] = AS_SIGNED(rise, FARTHEST),
    [15] = AS_VEC(ahead, LARGEST),
    [20] = LP_CAMERA_SETTINGS(AS_SETTING));
#undef RECORD_TYPE

#define RECORD_TYPE SavedSurface
RECORD(surface,
    [SURFACE_TAG_RECIPE] = AS_BYTES(recipe),
    [SURFACE_TAG_EXACT] = AS_BYTES(exact),
    [SURFACE_TAG_TILES] = AS_BYTES(tiles));
#undef RECORD_TYPE

#define RECORD_TYPE SavedLink
RECORD(link,
    [1] = AS_TEXT(name),
    [2] = AS_TEXT(kind),
    [3] = AS_ID(changed),
    [4] = AS_PLACE(from),
    [5] = AS_PLACE(to),
    [6] = AS_NUMBER(cost, LOPE_TUNED, LARGEST),
    [7] = AS_FLAG(one_way),
    [8] = AS_FLAG(enabled));
#undef RECORD_TYPE

#define RECORD_TYPE SavedMover
RECORD(mover,
    [1] = AS_TEXT(name),
    [2] = AS_WHOLE(serial, MOST_TICKS),
    [3] = AS_ID(tuning),
    [MOVER_TAG_OVERRIDES] = AS_BYTES(overrides),
    [5] = AS_ID(changed),
    [6] = AS_ID(changed_settings),
    [7] = AS_ID(changed_overrides),
    [8] = AS_ID(path),
    [9] = AS_ID(detour),
    [MOVER_TAG_BODY] = AS_BYTES(body),
    [MOVER_TAG_ORDER] = AS_BYTES(order),
    [MOVER_TAG_INPUT] = AS_BYTES(input),
    [MOVER_TAG_EXACT] = AS_BYTES(exact),
    [MOVER_TAG_SEQUENCE] = AS_BYTES(sequence));
#undef RECORD_TYPE

#define RECORD_TYPE SavedBody
RECORD(body,
    [1] = AS_POINT(feet),
    [2] = AS_AXIS(up),
    [3] = AS_AXIS(forward),
    [4] = AS_VELOCITY(velocity),
    [5] = AS_WHOLE(mode, UINT8_MAX),
    [6] = AS_WHOLE(gait, LOPE_MAX_GAITS - 1),
    [7] = AS_WORD(random, INFINITY),
    [8] = AS_WORD(ground, INFINITY),
    [9] = AS_UNIT(ground_normal),
    [10] = AS_NUMBER(age, 0, LARGEST),
    [11] = AS_SPEED(ahead),
    [12] = AS_SPEED(aside),
    [13] = AS_SPEED(yaw_rate),
    [14] = AS_SIGNED(pitch, 1),
    [15] = AS_NUMBER(stride_phase, 0, 1),
    [16] = AS_SPEED(rise),
    [17] = AS_VELOCITY(carried),
    [18] = AS_VELOCITY(drift),
    [19] = AS_FLAG(ground_moves),
    [20] = AS_FLAG(backing),
    [21] = AS_FLAG(thrown),
    [22] = AS_FLAG(wants_crouch),
    [23] = AS_FLAG(crouched),
    [24] = AS_FLAG(placed),
    [25] = AS_FLAG(unseen),
    [26] = AS_TEXT(custom_mode),
    [27] = AS_TEXT(reported_mode),
    [BODY_TAG_VOLUMES] = AS_BYTES(volumes),
    [29] = AS_UNIT(constraint),
    [30] = AS_POINT(constraint_point),
    [31] = AS_FLAG(has_own_gravity),
    [32] = AS_VELOCITY(own_gravity),
    [33] = AS_FLAG(pivoting),
    [34] = AS_SPEED(pivot_rate),
    [35] = AS_SPEED(pivot_within),
    [36] = AS_POINT(pivot_look),
    [37] = AS_FLAG(arrived),
    [38] = AS_POINT(last_goal),
    [39] = AS_POINT(last_facing),
    [40] = AS_FLAG(left_ground),
    [41] = AS_WORD(beneath, INFINITY),
    [42] = AS_NUMBER(roof, 0, FARTHEST),
    [43] = AS_SIGNED(surge, LARGEST),
    [44] = AS_NUMBER(gait_time, 0, LARGEST));
#undef RECORD_TYPE

#define RECORD_TYPE SavedOrder
RECORD(order,
    [1] = AS_WHOLE(kind, UINT8_MAX),
    COURSE_AT(2, course),
    [11] = AS_POINT(origin),
    [12] = AS_POINT(facing),
    [13] = AS_ID(tracked),
    [14] = AS_WORD(points, INFINITY),
    [15] = AS_FLAG(direct),
    [16] = AS_FLAG(turning),
    COURSE_AT(17, detour),
    [26] = AS_FLAG(partial),
    [27] = AS_WHOLE(crossing.phase, UINT8_MAX),
    [28] = AS_WHOLE(crossing.kind, LOPE_CROSSING_CLIMB),
    [29] = AS_ID(crossing.link),
    [30] = AS_POINT(crossing.from),
    [31] = AS_POINT(crossing.to),
    [32] = AS_NUMBER(crossing.speed, 0, LARGEST),
    [33] = AS_FLAG(crossing.was_held),
    [34] = AS_FLAG(crossing.was_placed),
    [35] = AS_TEXT(gait),
    [36] = AS_NUMBER(gait_speed, 0, LARGEST),
    [37] = AS_FLAG(keeps_with),
    [38] = AS_VEC(offset, 1000),
    [39] = AS_FLAG(trail));
#undef RECORD_TYPE

#define RECORD_TYPE SavedInput
RECORD(input,
    [1] = AS_WHOLE(push, 2),
    [2] = AS_VEC(move, 2),
    [3] = AS_POINT(look),
    [4] = AS_FLAG(jumps),
    [5] = AS_FLAG(jumps_in_air),
    [6] = AS_NUMBER(jump_height, LOPE_TUNED, HIGHEST_JUMP),
    [7] = AS_FLAG(forced),
    [8] = AS_VEC(impulse, LARGEST),
    [9] = AS_VEC(force, LARGEST),
    [10] = AS_FLAG(rooted),
    [11] = AS_VELOCITY(root_step),
    [12] = AS_SPEED(root_yaw),
    [13] = AS_FLAG(driven),
    [14] = AS_POINT(drive),
    [15] = AS_POINT(drive_facing),
    [INPUT_TAG_SCALES] = AS_BYTES(scales),
    [INPUT_TAG_NAMED] = AS_BYTES(named));
#undef RECORD_TYPE

#define RECORD_TYPE SavedMessage
RECORD(message,
    [1] = AS_TEXT(name),
    [2] = AS_ID(mover),
    [3] = AS_SIGNED(time, LARGEST),
    [4] = AS_WHOLE(kind, LOPE_VALUE_TABLE),
    [5] = AS_ID(whole),
    [6] = AS_VEC(vec, INFINITY),
    [7] = AS_TEXT(text),
    [MESSAGE_TAG_TABLE] = AS_BYTES(table));
#undef RECORD_TYPE

#define RECORD_TYPE SavedStep
RECORD(step,
    [1] = AS_WHOLE(kind, LOPE_STEP_KEEP_WITH),
    [2] = AS_VEC(point, LOPE_MAX_COORDINATE),
    [3] = AS_VEC(facing, LOPE_MAX_COORDINATE),
    [4] = AS_NUMBER(within, LOPE_TUNED, LOPE_MAX_COORDINATE),
    [5] = AS_NUMBER(seconds, 0, LARGEST),
    [6] = AS_NUMBER(height, LOPE_TUNED, LOPE_MAX_COORDINATE),
    [7] = AS_FLAG(stop),
    [8] = AS_FLAG(direct),
    [9] = AS_FLAG(partial),
    [10] = AS_FLAG(loop),
    [11] = AS_FLAG(smooth),
    [12] = AS_FLAG(in_air),
    [13] = AS_TEXT(gait),
    [STEP_TAG_PATH] = AS_BYTES(path),
    [STEP_TAG_POINTS] = AS_BYTES(points),
    [16] = AS_TEXT(message.name),
    [17] = AS_ID(message.mover),
    [18] = AS_WHOLE(message.kind, LOPE_VALUE_TABLE),
    [19] = AS_ID(message.whole),
    [20] = AS_VEC(message.vec, LOPE_MAX_COORDINATE),
    [21] = AS_TEXT(message.text),
    [22] = AS_FLAG(trail),
    [STEP_TAG_TABLE] = AS_BYTES(message.table));
#undef RECORD_TYPE

#define RECORD_TYPE SavedSequence
RECORD(sequence,
    [1] = AS_WHOLE(phase, UINT8_MAX),
    [2] = AS_WHOLE(index, LOPE_MAX_STEPS),
    [3] = AS_FLAG(loop),
    [4] = AS_FLAG(repeated),
    [5] = AS_NUMBER(left, 0, LARGEST),
    [6] = AS_NUMBER(given_at, 0, LARGEST),
    [SEQUENCE_TAG_STEPS] = AS_BYTES(steps));
#undef RECORD_TYPE
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): a type
#define DEFINE_SAVED(name, Type)                                                                   \
    void lp_saved_##name##_write(Writer *writer, const Type *saved) {                              \
        tagged_write(writer, &name##_record, saved);                                               \
    }                                                                                              \
    bool lp_saved_##name##_read(const Source *source, Excerpt bytes, Type *saved) {                \
        *saved = (Type){0};                                                                        \
        return tagged_read(source, bytes, &name##_record, saved);                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)
SAVED_TYPES(DEFINE_SAVED)

/* ---- Identities ---- */

void lp_identity_write(Writer *writer, const Identity *identity) {
    unsigned char bytes[MARK_BYTES];
    Writer marks = {bytes, sizeof bytes, 0};
    write_whole(&marks, identity->shape, 4);
    write_whole(&marks, identity->pose, 4);
    for (int axis = 0; axis < 3; axis++) write_float(&marks, identity->place[axis]);
    SavedIdentity saved = {{(const char *)bytes, sizeof bytes},
                           identity->type,
                           identity->name,
                           identity->archetype,
                           identity->first_shape ^ identity->shape,
                           identity->dynamic,
                           identity->target,
                           identity->materials};
    tagged_write(writer, &identity_record, &saved);
}

bool lp_identity_read(const Source *source, Excerpt bytes, Identity *identity) {
    SavedIdentity saved = {0};
    if (!tagged_read(source, bytes, &identity_record, &saved)) return false;
    Source marks = source_within(source, saved.marks);
    *identity = (Identity){.name = saved.name,
                           .archetype = saved.archetype,
                           .type = saved.type,
                           .dynamic = saved.dynamic,
                           .target = saved.target,
                           .materials = saved.materials};
    identity->shape = (uint32_t)read_whole(&marks.reader, 4);
    identity->first_shape = identity->shape ^ saved.reshaped;
    identity->pose = (uint32_t)read_whole(&marks.reader, 4);
    bool near = true;
    for (int axis = 0; axis < 3; axis++) {
        identity->place[axis] = read_float(&marks.reader);
        near &= isfinite(identity->place[axis]);
    }
    return source_holds(&marks, near, "an object of its scene is nowhere");
}

/* ---- Lists ---- */

ListNest lp_list_begin(Writer *writer, lope_object_kind kind, uint32_t generation, size_t count,
                       size_t slots) {
    unsigned tag = kind == LOPE_OBJECT_LINK ? WORLD_TAG_LINKS : WORLD_TAG_LISTS + kind;
    Nest list = nest_begin(writer, tag, ROOM_LARGE);
    lp_saved_list_write(writer, &(SavedList){.generation = generation, .count = count});
    if (slots > count + UNPAID_SLOTS) {
        Nest padding = nest_begin(writer, LIST_TAG_PADDING, ROOM_LARGE);
        for (size_t paid = count + UNPAID_SLOTS; paid < slots; paid += SLOTS_A_BYTE)
            write_whole(writer, 0, 1);
        nest_end(writer, padding);
    }
    return (ListNest){list, nest_begin(writer, LIST_TAG_ITEMS, ROOM_LARGE)};
}

void lp_list_end(Writer *writer, ListNest nest) {
    nest_end(writer, nest.items);
    nest_end(writer, nest.list);
}
