/* The parts of a snapshot; docs/formats.md describes the bytes. Each part is written; read into a
 * staging area, which may fail and changes nothing; committed, which cannot fail; and released,
 * which frees what is left in the staging area either way. */
#ifndef LOPE_SNAPSHOT_SAVE_H
#define LOPE_SNAPSHOT_SAVE_H

#include "durable/saved.h"
#include "nav/image.h"
#include "world/world.h"

typedef enum Purpose {
    FOR_SNAPSHOT,
    FOR_PACKET,   /* only the exact part of a mover */
    FOR_HASH,     /* the exact part, with digests in place of large data */
    FOR_AGREEMENT /* as FOR_HASH, without the host's input for the coming tick */
} Purpose;

typedef struct Saver {
    lope_world *world;
    Purpose purpose;
    Writer writer;
    lope_error *error;
} Saver;

static inline bool saver_hashes(const Saver *saver) {
    return saver->purpose >= FOR_HASH;
}

/* What has been done to an object of the scene since the save. */
enum {
    EDIT_NEW = 1,   /* the saved scene did not have the object */
    EDIT_LATER = 2, /* this world added the object after the save, so a rollback removes it */
    EDIT_MOVED = 4, /* or, for a camera, given another target */
    EDIT_RESHAPED = 8,
    EDIT_DYNAMIC = 16,
    LISTED_MOVES = 32,    /* no edit: the solid is among the staged motions */
    LISTED_DISPLACED = 64 /* no edit: play has moved the solid from where the scene put it */
};

#define NO_MATCH UINT64_MAX

/* How the snapshot's scene compares with the world's, for one kind of object. */
typedef struct Matches {
    LP_ARRAY(Keyed) places;    /* a saved id, and its blueprint's place or NO_MATCH */
    LP_ARRAY(uint8_t) edits;   /* for each blueprint */
    LP_ARRAY(lope_vec) shifts; /* for each blueprint: how far the patch has moved its place */
    bool compared; /* false if the two lists are equal; the arrays above are then empty */
} Matches;

/* An object that the world will have. */
typedef struct Listed {
    uint64_t id;
    Excerpt record;       /* NULL for one that is new in the scene */
    Blueprint *blueprint; /* NULL for one that was added in play */
    unsigned edits;
    void *object;
} Listed;

typedef struct Roster {
    LP_ARRAY(Listed) items;       /* oldest first */
    LP_ARRAY(uint64_t) saved_ids; /* for each item of the snapshot, its id now or 0 */
    Slots slots; /* point to the items; after the commit, to the world's old objects */
    Renumbering renumbering;
} Roster;

typedef struct StagedMover {
    Mover *state; /* has no `cache`; owns its parts and settings until the commit */
    Mover *home;  /* the world's mover with the same handle, or a new one */
    bool is_new;
    char *name;
    bool renamed;
    bool from_progress; /* it was read from the durable part, so its solver state must be worked out
                         */
    bool retuned;
    AgentProfile saved_kind; /* the body's profile before it was retuned */
    lope_solid ground;       /* the solid that it was on or over; null if it is at a new start */
    bool ground_stays;       /* where play left it, whatever the patch says */
    double roof;             /* as in SavedBody */
} StagedMover;

typedef struct StagedMotion {
    Solid *solid;
    SavedPlatform state;
    Settling settling; /* from the exact part, if `state` has one and the loader uses it */
} StagedMotion;

typedef struct StagedSurface {
    Surface *surface;
    lope_surface handle;
    Surface *donor;       /* whose tiles it takes over; may be NULL */
    SurfaceStatus status; /* from the exact part, as is the image */
    Excerpt image;
    /* Without the exact part, for a surface of the scene: its profile in the snapshot and in the
     * world. */
    AgentProfile saved_kind, own_kind;
    Excerpt streamed_head, streamed_keys; /* without the exact part, for a streamed surface */
} StagedSurface;

/* Movers that differ in the same way share a message, which lists those that have names, or else
 * gives the first and a count. */
typedef struct Difference {
    size_t subject, text; /* offsets into the report's letters; the subject may be "" */
    size_t movers;        /* how many share the message; 0 if it is not about a mover */
    bool lists_names;
} Difference;

typedef struct Report {
    LP_ARRAY(Difference) differences;
    LP_ARRAY(char) letters;
    bool refused; /* the error says why */
} Report;

typedef struct Loader {
    lope_world *world;
    Source source; /* for its allocator and its error */
    lope_restore_def def;
    SavedWorld saved;
    bool named;      /* the snapshot and the world are of one named level */
    bool uses_exact; /* both are also of the same build and the same scene */
    bool is_packet;
    bool reshaped; /* a mesh has been reloaded */
    double dt;     /* of the restored world's last tick */
    bool committed;
    size_t input_names, mode_names; /* how many the world had */
    Report report;
    Matches matches[OBJECT_KINDS];
    Roster rosters[OBJECT_KINDS];
    LP_ARRAY(SharedTuning *) tunings;
    LP_ARRAY(lope_path *) paths; /* the snapshot's list, and then those in the exact part */
    size_t listed_paths;
    LP_ARRAY(StagedMover) movers;
    LP_ARRAY(StagedMotion) motions;
    LP_ARRAY(StagedSurface) surfaces;
    bool surfaces_are_exact;
    LP_ARRAY(uint64_t) tokens;
    bool solids_differ;
} Loader;

static inline bool loader_starves(const Loader *loader) {
    return lp_no_memory(loader->source.error);
}

static inline uint64_t restored_id(const Loader *loader, lope_object_kind kind, uint64_t id) {
    return lp_renumbered(&loader->rosters[kind].renumbering, kind, id);
}

/* Finds an object by its id in the restored world, or returns NULL. Call this only before the
 * commit, which swaps the slots. */
static inline Listed *listed_as(const Loader *loader, lope_object_kind kind, uint64_t id) {
    return slots_get(&loader->rosters[kind].slots, id & ~OWN_ID);
}

/* ---- whole.c ---- */

/* A mover with its messages and its behaviours' state, but with no seal. */
bool lp_write_one_mover(Saver *saver, const Mover *mover);
bool lp_write_world(Saver *saver);

/* The bytes that are left in the source are a SavedWorld. */
bool lp_restore_one_mover(lope_world *world, Mover *mover, Source source, Purpose purpose);
bool lp_restore_world(lope_world *world, Source source, const lope_restore_def *def);

/* A NULL mover stands for the whole world. */
bool lp_hash(lope_world *world, const Mover *mover, Purpose purpose, uint64_t *hash,
             lope_error *error);

/* ---- clock.c ---- */

typedef struct Clock {
    SavedClock saved;
    double time_error, solids_dt, route_credit;
    PlanInHand in_hand;
    size_t route_turn;
    bool has_routed;
} Clock;

void lp_clock_write(Saver *saver);
bool lp_clock_read(Loader *loader, Clock *clock);
void lp_clock_commit(Loader *loader, const Clock *clock);
uint64_t lp_clock_layout(uint64_t digest);

/* ---- report.c ---- */

typedef struct Title {
    char text[200];
} Title;

/* Such as "mover 'wolf'", or "the box at (5, 1, 5)". */
Title lp_title(lope_object_kind kind, const Identity *identity);
Title lp_place_text(lope_point place);

/* Such as "the camera of mover 'wolf'". The identity's target is an id of this world. */
Title lp_camera_title(const lope_world *world, const Identity *identity);

/* Each of these notes a difference, and returns false if the restore is refused for it. `subject`
 * may be NULL. A difference of layout is refused in a level that has no name. */
bool lp_differs(Loader *loader, const char *subject, const char *format, ...) LP_PRINTF(3, 4);
bool lp_layout_differs(Loader *loader, const char *format, ...) LP_PRINTF(2, 3);
bool lp_mover_differs(Loader *loader, const StagedMover *staged, const char *format, ...)
    LP_PRINTF(3, 4);

void lp_report_deliver(const Loader *loader);
void lp_report_release(Loader *loader);

/* ---- edits.c ---- */

/* Compares the snapshot's level and manifest with the world's, and fills `matches`. */
bool lp_edits_find(Loader *loader);
void lp_edits_release(Loader *loader);

/* ---- roster.c ---- */

typedef struct ListWriter {
    ListNest nest;
    lope_object_kind kind;
    size_t hint;
    const Blueprint *blueprint; /* of the latest item; NULL if that was added in play */
} ListWriter;

ListWriter lp_roster_begin(Saver *saver, lope_object_kind kind);
Nest lp_roster_begin_item(Saver *saver, ListWriter *list, uint64_t id, Room room);

/* Decides which objects of every kind the world will have, and their ids. */
bool lp_rosters_read(Loader *loader);

/* Gives the world the items' objects, and leaves its old slots in the roster. */
void lp_roster_commit(Loader *loader, lope_object_kind kind);
void lp_rosters_release(Loader *loader);

bool lp_frame_is_sound(Source *source, const lope_frame *frame);

/* ---- solids.c ---- */

void lp_solids_write(Saver *saver);
bool lp_solids_read(Loader *loader);
void lp_solids_commit(Loader *loader);
void lp_solids_release(Loader *loader);
uint64_t lp_solids_layout(uint64_t digest);

/* ---- later_solids.c: those that were added in play ---- */

void lp_later_solid_write(Writer *writer, const Solid *solid);

/* Returns the world's own solid if it equals the saved one, or else a new solid. */
Solid *lp_later_solid_read(Loader *loader, const Listed *listed);
bool lp_rotation_is_sound(Source *source, lope_quat turn);
bool lp_material_read(Source *source, Excerpt text, MaterialName *name);

/* ---- fixtures.c: volumes, gravity fields, cameras and links ---- */

/* The functions for one kind of object. `blueprint` is NULL for an object that was added in play.
 * `read` fills a zeroed object. `take` copies the staged object over the world's own, and leaves in
 * the staged one whatever must be freed. */
typedef struct Fixture {
    lope_object_kind kind;
    size_t size;
    void (*write)(Saver *saver, const void *object, const Blueprint *blueprint);
    bool (*read)(Loader *loader, const Listed *listed);
    void (*take)(void *own, void *made);
    void (*free)(lope_world *world, void *object);
} Fixture;

extern const Fixture lp_volume_fixture, lp_field_fixture, lp_camera_fixture, lp_link_fixture;

void lp_fixtures_write(Saver *saver);
bool lp_fixtures_read(Loader *loader);
void lp_fixtures_commit(Loader *loader);
void lp_fixtures_release(Loader *loader);

/* ---- cameras.c ---- */

/* Call this once the movers are in place. */
void lp_cameras_settle(Loader *loader);
uint64_t lp_camera_layout(uint64_t digest);

/* ---- surfaces.c ---- */

bool lp_surfaces_write(Saver *saver);
bool lp_surfaces_read(Loader *loader);
void lp_surfaces_commit(Loader *loader);
void lp_surfaces_release(Loader *loader);

/* Call this once everything is committed and the old surfaces are released. */
void lp_surfaces_settle(Loader *loader);

/* ---- movers.c ---- */

/* These write one mover, or all of them. They return false without memory. */
bool lp_mover_write(Saver *saver, const Mover *mover);
bool lp_movers_write(Saver *saver);

bool lp_mover_read(Loader *loader, Mover *onto);
bool lp_movers_read(Loader *loader, Clock *clock);
void lp_movers_commit_list(Loader *loader);
void lp_movers_commit_states(Loader *loader);

/* Call this once everything is committed. */
void lp_movers_settle(Loader *loader);
void lp_movers_release(Loader *loader);

/* ---- shared.c: the tunings and paths that movers refer to by number ---- */

void lp_shared_begin(Saver *saver);

/* Fills the indices of the mover's tuning, from 0, and of its paths, from 1 with 0 for none.
 * Returns false without memory. */
bool lp_shared_number(Saver *saver, const Mover *mover, SavedMover *saved);
void lp_shared_write(Saver *saver);

bool lp_shared_read(Loader *loader);
bool lp_shared_path(Loader *loader, uint64_t number, lope_path **path);

/* Reads a path, which the loader owns until it is released. */
bool lp_read_kept_path(Loader *loader, Source *source, lope_path **path);
void lp_shared_release(Loader *loader);

/* ---- tunings.c ---- */

/* Fills the masks of what play has changed. */
void lp_tuning_note_changes(const Mover *mover, const MoverBlueprint *blueprint, SavedMover *saved);

/* The first gives the staged mover its saved settings. The second applies the scene's edits to
 * them. */
bool lp_tuning_read(Loader *loader, StagedMover *staged, const SavedMover *saved,
                    SharedTuning *base);
bool lp_tuning_follow_scene(Loader *loader, StagedMover *staged, const SavedMover *saved,
                            const MoverBlueprint *blueprint);

/* Replaces the staged mover's base settings, and keeps its overrides on top. */
bool lp_tuning_replace(Loader *loader, StagedMover *staged, const Settings *base);

/* ---- exact_mover.c ---- */

void lp_exact_mover_write(Saver *saver, const Mover *mover);

/* `path` and `detour` are the paths that the mover's SavedMover names. */
bool lp_exact_mover_read(Loader *loader, Source *source, Mover *mover, lope_path *path,
                         lope_path *detour);
uint64_t lp_exact_mover_layout(uint64_t digest);

/* From exact_legs.c. The reader leaves `version` as 0 or 1. */
void lp_exact_legs_write(Saver *saver, const Legs *legs);
bool lp_exact_legs_read(Source *source, Legs *legs);
uint64_t lp_exact_legs_layout(uint64_t digest);

/* Checks the name of a custom mode, and gives the world's copy. */
bool lp_keep_read_mode(lope_world *world, Source *source, Excerpt text, const char **name);

/* ---- exact_order.c ---- */

/* With `listed`, the followed path and the detour's path are left to the mover's record. Returns
 * false if the whole order is zero. */
bool lp_exact_order_write(Saver *saver, const Order *order, bool listed);

/* The order borrows the loader's paths. */
void lp_exact_trail_write(Saver *saver, const Trail *trail);
bool lp_exact_trail_read(Source *source, Trail *trail);
bool lp_exact_order_read(Loader *loader, Source *source, Order *order, lope_path *path,
                         lope_path *detour);
uint64_t lp_exact_order_layout(uint64_t digest);

/* Whether each course of the order has the path that it needs, and a place on that path. */
bool lp_order_is_sound(Source *source, const Order *order);

/* ---- input.c ---- */

void lp_scales_write(Writer *writer, const Scales *scales);
bool lp_scales_read(Source *source, Scales *scales);

/* Writes a SavedInput: the mover's input for this tick, or the input that is held through an
 * advance. */
void lp_input_write(Writer *writer, const lope_world *world, const Mover *mover, bool held);
bool lp_input_read(Loader *loader, Excerpt bytes, Mover *mover, bool held);

/* ---- resume.c ---- */

/* Gives a staged mover, which has its tunings, the progress in its record. The edits of a scene's
 * mover hold where play has not changed the value. */
bool lp_progress_read(Loader *loader, StagedMover *staged, const SavedMover *saved,
                      const Listed *listed);

/* Stages a mover that is new in the scene, as its blueprint starts it. */
bool lp_progress_start(Loader *loader, StagedMover *staged, const MoverBlueprint *blueprint);

/* Whether the scene now gives the mover a value that differs from the saved one, and that play has
 * not changed. */
bool lp_progress_is_outdated(const Mover *state, const SavedMover *saved, const Listed *listed);

/* Works out the mover's solver state in the restored world. */
void lp_progress_settle(lope_world *world, Mover *mover);

/* ---- edited_path.c ---- */

/* Gives a course along an edited path the place that the old course had reached. */
void lp_course_keep_place(SavedCourse *course, const lope_path *path, const Course *old);

/* ---- ground.c: movers among edited solids ---- */

/* Fills `beneath` and `roof`, in a level that has a name. */
void lp_ground_note(const lope_world *world, const Mover *mover, SavedBody *saved);

/* Fills the staged `ground` and `roof`, and marks a rider's place as changed by play. */
bool lp_ground_read(Loader *loader, StagedMover *staged, SavedMover *saved);

/* Call this once the solids and the mover are in place. */
void lp_ground_settle(const Loader *loader, const StagedMover *staged);

/* ---- messages.c: those sent to one mover, or to all if it is null ---- */

void lp_messages_write(Saver *saver, lope_mover mover);
bool lp_messages_read(Loader *loader, lope_mover mover);
void lp_messages_commit(Loader *loader, lope_mover mover);
/* Gives a mover or a solid in the message's data the id that it has now. */
void lp_message_renumber(Loader *loader, MessageData *data);

/* sequence.c. `is_saved` is false for the start of a blueprint, which has this world's ids. */
bool lp_sequence_read(Loader *loader, Mover *mover, Excerpt bytes, bool is_saved);

void lp_messages_release(Loader *loader);

/* Lists the messages' tokens in the world's scratch. Returns false without memory. */
bool lp_messages_list_tokens(lope_world *world, lope_mover mover);

/* ---- behaviours.c: the hooks ---- */

bool lp_behaviours_write(Saver *saver, lope_mover mover);

/* Calls the `check` hook, which is the last step that can fail. `restoring` is kept for the commit
 * hook. */
bool lp_behaviours_check(Loader *loader, lope_mover mover, lope_restoring *restoring);

#endif
