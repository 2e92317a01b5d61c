/* The parts of a snapshot; docs/formats.md describes the bytes. Each part is written; read into a
 * staging area, which may fail and changes nothing; committed, which cannot fail; and released,
 * which frees what is left in the staging area either way. */
#ifndef LOPE_WORLD_SAVE_H
#define LOPE_WORLD_SAVE_H

#include "base/record.h"
#include "world/world.h"

typedef enum Purpose {
    FOR_SNAPSHOT,
    FOR_HASH,     /* has digests in place of what is large */
    FOR_AGREEMENT /* the same, without the input that a host has given for the coming tick */
} Purpose;

/* Many movers share a tuning or a path, so one that was written lately is only referred to. */
enum { RECENT = 16 };

typedef struct Recent {
    const void *items[RECENT];
    size_t count; /* written in all; the last RECENT are in a ring */
} Recent;

typedef struct Saver {
    lope_world *world;
    Purpose purpose;
    Writer writer;
    Recent tunings, paths;
    lope_error *error;
} Saver;

/* Slots that are being read, and the objects that have claimed them, oldest first. */
typedef struct Roster {
    Slots slots;
    LP_ARRAY(void *) objects;
} Roster;

typedef struct StagedMover {
    Mover *state; /* without its `cache`; it holds its parts and settings until the commit */
    Mover *home;  /* the world's with the same handle, or a new one */
    bool is_new;
    char *name;
    bool renamed;
} StagedMover;

typedef struct StagedMotion {
    Solid *solid;
    Solid state;
} StagedMotion;

typedef struct StagedSurface {
    Surface *surface;
    bool doubted; /* the snapshot's was built otherwise, so the world's own stands in for it */
    Surface status;
} StagedSurface;

typedef struct Loader {
    lope_world *world;
    Source source;
    bool committed;
    size_t input_names, mode_names; /* how many the world had */
    LP_ARRAY(SharedTuning *) tunings;
    LP_ARRAY(lope_path *) paths;
    LP_ARRAY(StagedMover) movers;
    LP_ARRAY(StagedMotion) motions;
    LP_ARRAY(StagedSurface) surfaces;
    LP_ARRAY(uint64_t) tokens;
    Roster mover_slots, solids, volumes, fields, cameras, surface_slots;
    bool solids_differ;
} Loader;

static inline bool loader_starves(const Loader *loader) {
    return lp_no_memory(loader->source.error);
}

/* ---- whole.c ---- */

/* A mover with its messages and its behaviours' state, but with no seal and no scene. */
bool lp_write_one_mover(Saver *saver, const Mover *mover);
bool lp_restore_one_mover(lope_world *world, Mover *mover, Source source);

bool lp_write_world(Saver *saver);
bool lp_restore_world(lope_world *world, Source source);

/* NULL is the whole world. */
bool lp_hash(lope_world *world, const Mover *mover, Purpose purpose, uint64_t *hash,
             lope_error *error);

/* ---- roster.c ---- */

void lp_slots_write(Writer *writer, const Slots *slots);
void lp_roster_write_id(Writer *writer, uint64_t id);

/* Makes room for `count` objects, which each then claim a slot. */
bool lp_roster_read(Source *source, Roster *roster, size_t *count);
bool lp_roster_read_id(Source *source, const Roster *roster, uint64_t *id);
void lp_roster_put(Roster *roster, uint64_t id, void *object);

/* Leaves the world's old slots in the roster. */
void lp_roster_commit(Roster *roster, Slots *slots);
void lp_roster_release(Roster *roster, const lope_allocator *allocator);

/* ---- mover_records.c ---- */

void lp_mover_state_write(Saver *saver, const Mover *mover);
bool lp_mover_state_read(Loader *loader, Mover *mover);

/* Checks the name of a custom mode, and gives the world's copy. */
bool lp_keep_read_mode(lope_world *world, Source *source, Excerpt text, const char **name);

/* ---- input.c ---- */

void lp_scales_write(Writer *writer, const Scales *scales);
bool lp_scales_read(Source *source, Scales *scales);

/* Its input for this tick, and then what is held. */
void lp_inputs_write(Saver *saver, const Mover *mover);
bool lp_inputs_read(Loader *loader, Mover *mover);

/* ---- orders.c ---- */

void lp_reason_write(Writer *writer, const char *reason);
bool lp_reason_read(Source *source, const char **reason);
void lp_order_write(Saver *saver, const Order *order);

/* The order borrows the loader's paths. */
bool lp_order_read(Loader *loader, Order *order);

/* ---- movers.c ---- */

/* Writes 0 for an item that must follow in full, and then returns false. */
bool lp_recent_refer(Writer *writer, Recent *recent, const void *item,
                     bool (*same)(const void *a, const void *b));

void lp_mover_write(Saver *saver, const Mover *mover);
bool lp_mover_read(Loader *loader, Mover *onto);
void lp_movers_write(Saver *saver);
bool lp_movers_read(Loader *loader, uint64_t added);
void lp_movers_commit_states(Loader *loader);
void lp_movers_commit_list(Loader *loader);
void lp_movers_release(Loader *loader);

/* ---- solids.c ---- */

void lp_solids_write(Saver *saver);
bool lp_solids_read(Loader *loader);
void lp_solids_commit(Loader *loader);
void lp_solids_release(Loader *loader);

/* ---- fixtures.c: volumes, gravity fields and cameras ---- */

void lp_fixtures_write(Saver *saver);
bool lp_fixtures_read(Loader *loader);
void lp_fixtures_commit(Loader *loader);
void lp_fixtures_release(Loader *loader);

/* ---- surfaces.c ---- */

bool lp_surfaces_write(Saver *saver);
bool lp_surfaces_read(Loader *loader);
void lp_surfaces_commit(Loader *loader);
void lp_surfaces_release(Loader *loader);

/* ---- messages.c: those sent to one mover, or to all if it is null ---- */

void lp_messages_write(Saver *saver, lope_mover mover);
bool lp_messages_read(Loader *loader, lope_mover mover);
void lp_messages_commit(Loader *loader, lope_mover mover);
void lp_messages_release(Loader *loader);

/* Lists their tokens in the world's scratch. False without memory. */
bool lp_messages_list_tokens(lope_world *world, lope_mover mover);

/* ---- Frames ---- */

#define AS_FRAME(member) AS_AXIS(member.right), AS_AXIS(member.up), AS_AXIS(member.forward)

bool lp_frame_is_sound(Source *source, const lope_frame *frame);

#endif
