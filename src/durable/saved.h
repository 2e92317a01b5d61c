/* The durable part of a snapshot, as plain structs: what a player would miss, in terms that do not
 * depend on how this release simulates it. saved.c gives each member its tag and its range, and
 * docs/formats.md describes them. Every later release reads these.
 *
 * A member named `exact` is the exact part. Only the build that wrote it may read it. */
#ifndef LOPE_DURABLE_SAVED_H
#define LOPE_DURABLE_SAVED_H

#include "base/slots.h"
#include "durable/tagged.h"
#include "tuning/camera_settings.h"

#include <lope/sequence.h>
#include <lope/snapshot.h>

enum { OBJECT_KINDS = LOPE_OBJECT_LINK + 1 };

/* ---- The whole ---- */

/* A mover snapshot has the same shape: one mover, and `solids_digest` in place of the rest. */
typedef struct SavedWorld {
    uint64_t build; /* a digest of the release and of the layout of its exact part */
    Excerpt level, manifest, clock;
    Excerpt lists[OBJECT_KINDS];
    Excerpt platforms, messages; /* each a series of records, with a length before each */
    Excerpt tunings, paths;      /* a series of settings, and of the contents of saved paths */
    uint64_t solids_digest;
    Excerpt mover;
    Excerpt behaviours; /* always there, and last, so that no shorter file is whole */
} SavedWorld;

enum {
    WORLD_TAG_MANIFEST = 3,
    WORLD_TAG_CLOCK,
    WORLD_TAG_LISTS,
    WORLD_TAG_PLATFORMS = WORLD_TAG_LISTS + LOPE_OBJECT_LINK,
    WORLD_TAG_MESSAGES,
    WORLD_TAG_TUNINGS,
    WORLD_TAG_PATHS,
    WORLD_TAG_BEHAVIOURS,
    WORLD_TAG_SOLIDS_DIGEST,
    WORLD_TAG_MOVER,
    WORLD_TAG_LINKS
};

typedef struct SavedClock {
    double time, dt, spare, blend;
    uint64_t ticks, movers_added, seed;
    lope_vec gravity;
    bool gravity_changed; /* play has changed it from the scene's */
    Excerpt exact;
} SavedClock;

enum { CLOCK_TAG_EXACT = 10 };

/* The objects of one kind. Each item is three varints and a record: twice its slot, plus 1 if it
 * was added in play; its generation less 1; and the record's length. */
typedef struct SavedList {
    uint64_t generation; /* that the next new id will have */
    uint64_t count;
    Excerpt padding; /* pays for free slots, so that a few bytes cannot ask for a huge table */
    Excerpt items;
} SavedList;

enum { UNPAID_SLOTS = 16384, SLOTS_A_BYTE = 64 };

/* ---- The scene ---- */

typedef enum SolidType {
    SOLID_BOX,
    SOLID_PLANE,
    SOLID_CAPSULE,
    SOLID_MESH,
    SOLID_HEIGHT_FIELD,
    SOLID_HULL
} SolidType;

/* What an object of the scene is, and where the scene put it. The manifest is a SavedWorld that has
 * only lists of these. */
typedef struct Identity {
    uint64_t id;
    Excerpt name, archetype;
    uint32_t type;        /* a SolidType, or a field's kind */
    uint32_t shape, pose; /* digests */
    uint32_t first_shape; /* before any reload of its mesh */
    float place[3];
    bool dynamic;
    uint64_t target;    /* the mover that a camera follows */
    uint32_t materials; /* a digest, or 0 for none; it plays no part in matching */
} Identity;

/* ---- Solids, volumes, fields and cameras ---- */

/* Empty for a solid of the scene. */
typedef struct SavedSolid {
    uint32_t type;
    lope_pose home;
    lope_vec extent; /* a box's half size, a plane's normal, a capsule's end, or a mesh's scale */
    double radius, spacing_x, spacing_z;
    uint64_t columns, digest;
    Excerpt name;
    Excerpt numbers; /* a mesh's vertices, a hull's points or a field's heights, as doubles */
    Excerpt indices;
    Excerpt material, material_names, material_indices;
    uint64_t material_digest;
    uint32_t changed_layers; /* the bits that differ from the default */
} SavedSolid;

enum {
    SOLID_TAG_NUMBERS = 14,
    SOLID_TAG_INDICES,
    SOLID_TAG_MATERIAL_NAMES = 17,
    SOLID_TAG_MATERIAL_INDICES
};

/* A solid that has been moved, or made dynamic. */
typedef struct SavedPlatform {
    uint64_t solid;
    lope_pose pose, target;
    double ticks_to_go;
    bool asked, was_asked, dynamic;
    lope_point center;
    lope_vec velocity, spin;
    bool displaced; /* from where the scene put it */
    Excerpt exact;
} SavedPlatform;

enum { PLATFORM_TAG_EXACT = 20 };

/* Empty for a volume of the scene. */
typedef struct SavedVolume {
    Excerpt name;
    lope_point center;
    lope_vec extent, flow;
    lope_frame frame;
    bool water;
    Excerpt material;
} SavedVolume;

/* What a field has had changed since its scene made it. */
enum {
    FIELD_CHANGED_PLACE = 1, /* with its kind, its size and its direction */
    FIELD_CHANGED_STRENGTH = 2,
    FIELD_CHANGED_PRIORITY = 4,
    FIELD_CHANGED_RANGE = 8,
    FIELD_CHANGED_FADE = 16,
    FIELD_CHANGED_RADIUS = 32
};

typedef struct SavedField {
    Excerpt name;
    uint64_t changed;
    uint32_t kind;
    double strength, priority, range, fade, radius;
    lope_point center, from, to;
    lope_vec extent, direction;
    lope_frame frame;
    uint64_t solid;
} SavedField;

typedef struct SavedCamera {
    uint64_t changed; /* bit n: setting n is not the scene's */
    uint64_t target;
    lope_point position; /* of the camera's subject */
    lope_vec given_up;   /* zero if gravity says which way is up */
    lope_frame frame;
    double pitch, since_orbit;
    lope_vec trail;  /* from `position` to the lagging pivot */
    double slack;    /* metres that the arm has yet to ease out by */
    bool redirected; /* play has given it another mover or place to follow */
    Excerpt exact;
    CameraSettings settings;
    double rise;    /* of the subject within the vertical dead zone */
    lope_vec ahead; /* how far the camera looks ahead */
} SavedCamera;

enum { CAMERA_TAG_EXACT = 12 };

typedef struct SavedSurface {
    Excerpt recipe; /* the head of a saved surface */
    Excerpt exact;
    Excerpt tiles; /* the keys of a streamed surface's */
} SavedSurface;

enum { SURFACE_TAG_RECIPE = 1, SURFACE_TAG_EXACT, SURFACE_TAG_TILES };

/* What a link has had changed since its scene made it. */
enum {
    LINK_CHANGED_FROM = 1,
    LINK_CHANGED_TO = 2,
    LINK_CHANGED_KIND = 4,
    LINK_CHANGED_COST = 8,
    LINK_CHANGED_ONE_WAY = 16,
    LINK_CHANGED_ENABLED = 32
};

typedef struct SavedLink {
    Excerpt name, kind;
    uint64_t changed;
    lope_point from, to;
    double cost; /* negative for its length */
    bool one_way, enabled;
} SavedLink;

/* ---- Movers ---- */

/* What a mover has had changed since its scene made it. */
enum {
    MOVER_CHANGED_PLACE = 1,
    MOVER_CHANGED_FACING = 2,
    MOVER_CHANGED_ORDER = 4,
    MOVER_CHANGED_RULES = 8 /* a mode that was set, its constraint, or its own gravity */
};

typedef struct SavedMover {
    Excerpt name;
    uint64_t serial;
    uint64_t tuning; /* a place among the tunings, from 0 */
    Excerpt overrides;
    uint64_t changed;
    uint64_t changed_settings, changed_overrides; /* as the masks of settings in a file are */
    uint64_t path, detour;                        /* places among the paths, from 1 */
    Excerpt body, order, input, exact, sequence;
} SavedMover;

enum {
    MOVER_TAG_OVERRIDES = 4,
    MOVER_TAG_BODY = 10,
    MOVER_TAG_ORDER,
    MOVER_TAG_INPUT,
    MOVER_TAG_EXACT,
    MOVER_TAG_SEQUENCE
};

typedef struct SavedBody {
    lope_point feet;
    lope_vec up, forward, velocity;
    uint32_t mode, gait;
    uint64_t random, ground;
    lope_vec ground_normal;
    double age, ahead, aside, rise, yaw_rate, pitch, stride_phase;
    lope_vec carried, drift; /* the parts of its velocity from a platform and from a flow */
    bool ground_moves, backing, thrown, wants_crouch, crouched;
    bool placed, unseen; /* the mover has yet to look for the ground, and to have a tick */
    bool left_ground;    /* the `leave_ground` event has yet to be raised */
    Excerpt custom_mode;
    Excerpt reported_mode; /* the previous mode, if the `mode` event has yet to be raised */
    Excerpt volumes;       /* the ids of the volumes that the mover has entered, as varints */
    lope_vec constraint;
    lope_point constraint_point;
    bool has_own_gravity;
    lope_vec own_gravity;
    double surge, gait_time;
    bool pivoting;
    double pivot_rate, pivot_within;
    lope_vec pivot_look;
    bool arrived; /* at `last_goal`; repeating that go_to in every tick raises no second `arrive` */
    lope_point last_goal;
    lope_vec last_facing;
    uint64_t beneath; /* the solid under a mover that has no `ground` */
    double
        roof; /* metres from its head up to another part of the mesh that it is on or over, or 0 */
} SavedBody;

enum { BODY_TAG_VOLUMES = 28 };

typedef struct SavedCourse {
    lope_point goal;
    double within, progress;
    uint32_t piece, loop_piece;
    bool stop, loop, rejoining, any_level;
} SavedCourse;

/* A drop, jump, climb or link that is under way. */
typedef struct SavedCrossing {
    uint32_t phase, kind; /* the phase is 0 for none, then as docs/formats.md lists them */
    uint64_t link;
    lope_point from, to;
    double speed;
    bool was_held, was_placed;
} SavedCrossing;

typedef struct SavedOrder {
    uint32_t kind;
    SavedCourse course, detour;
    lope_point origin;
    lope_vec facing;
    uint64_t tracked, points;
    bool direct, turning, partial;
    SavedCrossing crossing;
    Excerpt gait;
    double gait_speed;
    bool keeps_with, trail; /* a go_to of a station beside `tracked` */
    lope_vec offset;
} SavedOrder;

/* What a host has given for the coming tick. */
typedef struct SavedInput {
    uint32_t push;
    lope_vec move, look;
    bool jumps, jumps_in_air, forced, rooted, driven;
    double jump_height, root_yaw;
    lope_vec impulse, force, root_step, drive, drive_facing;
    Excerpt scales, named;
} SavedInput;

enum { INPUT_TAG_SCALES = 16, INPUT_TAG_NAMED };

typedef struct SavedMessage {
    Excerpt name;
    uint64_t mover;
    double time;
    uint32_t kind;
    uint64_t whole; /* a boolean, an id, the zigzag of an integer, or the bits of a number */
    lope_vec vec;
    Excerpt text, table;
} SavedMessage;

enum { MESSAGE_TAG_TABLE = 8 };

/* A message's data as it was read. The text in a table borrows the saved bytes. */
typedef struct MessageData {
    lope_value value;
    char *text;
    lope_pair *pairs; /* of all its tables */
    size_t pair_count;
} MessageData;

/* message.c. The first leaves a table out, and the second writes one after the record's other
 * fields. Free the data also after a failed read. */
void lp_message_put_value(SavedMessage *saved, const lope_value *value);
void lp_message_write_table(Writer *writer, unsigned tag, const lope_value *value);
bool lp_message_read_data(Source *source, const SavedMessage *saved, MessageData *data);
void lp_message_free_data(const lope_allocator *allocator, MessageData *data);

/* A sequence keeps its steps in this form in play too. */
typedef struct SavedStep {
    uint32_t kind;
    lope_vec point, facing;
    double within, seconds, height;
    bool stop, direct, partial, loop, smooth, in_air, trail;
    Excerpt gait, path, points;
    SavedMessage message; /* its `mover` is that of any kind of step */
} SavedStep;

enum { STEP_TAG_PATH = 14, STEP_TAG_POINTS, STEP_TAG_TABLE = 23 };

typedef struct SavedSequence {
    uint32_t phase, index;
    bool loop, repeated;
    double left, given_at;
    Excerpt steps;
} SavedSequence;

enum { SEQUENCE_TAG_STEPS = 7 };

/* ---- Writing and reading ---- */

/* A reader fills the whole struct, and leaves its Excerpts pointing into the bytes. */
#define SAVED_TYPES(DO)                                                                            \
    DO(world, SavedWorld)                                                                          \
    DO(clock, SavedClock)                                                                          \
    DO(list, SavedList)                                                                            \
    DO(solid, SavedSolid)                                                                          \
    DO(platform, SavedPlatform)                                                                    \
    DO(volume, SavedVolume)                                                                        \
    DO(field, SavedField)                                                                          \
    DO(camera, SavedCamera)                                                                        \
    DO(surface, SavedSurface)                                                                      \
    DO(link, SavedLink)                                                                            \
    DO(step, SavedStep)                                                                            \
    DO(sequence, SavedSequence)                                                                    \
    DO(mover, SavedMover)                                                                          \
    DO(body, SavedBody) DO(order, SavedOrder) DO(input, SavedInput) DO(message, SavedMessage)

// NOLINTBEGIN(bugprone-macro-parentheses): a type
#define DECLARE_SAVED(name, Type)                                                                  \
    void lp_saved_##name##_write(Writer *writer, const Type *saved);                               \
    bool lp_saved_##name##_read(const Source *source, Excerpt bytes, Type *saved);
// NOLINTEND(bugprone-macro-parentheses)
SAVED_TYPES(DECLARE_SAVED)

/* An identity's id is in its Item, and not in the record. */
void lp_identity_write(Writer *writer, const Identity *identity);
bool lp_identity_read(const Source *source, Excerpt bytes, Identity *identity);

/* A list is written as its head, its items, and its end. `slots` is its highest slot plus 1. */
typedef struct ListNest {
    Nest list, items;
} ListNest;

ListNest lp_list_begin(Writer *writer, lope_object_kind kind, uint32_t generation, size_t count,
                       size_t slots);
void lp_list_end(Writer *writer, ListNest nest);

typedef struct Item {
    uint64_t id; /* without its top bit */
    bool of_scene;
    Excerpt record;
} Item;

/* The item's record follows, and then nest_end. */
static inline Nest item_begin(Writer *writer, uint64_t id, bool of_scene, Room room) {
    write_varint(writer, (id & UINT32_MAX) << 1 | !of_scene);
    write_varint(writer, (id >> 32 & LAST_GENERATION) - 1);
    return nest_begin_bare(writer, room);
}

static inline bool item_read(Source *items, Item *item) {
    uint64_t slot = read_varint(&items->reader), generation = read_varint(&items->reader);
    *item = (Item){(generation + 1) << 32 | slot >> 1, !(slot & 1), read_excerpt(&items->reader)};
    return source_holds(items, slot >> 1 <= UINT32_MAX && generation < LAST_GENERATION,
                        "a handle is wrong");
}

#endif
