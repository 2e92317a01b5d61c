/* How behaviours plug into the tick. lope_script_create fills this table with Lua's; a game in
 * plain C may fill it instead. Hooks run on the thread that steps the world. */
#ifndef LOPE_HOOKS_H
#define LOPE_HOOKS_H

#include <lope/event.h>
#include <lope/snapshot.h>
#include <lope/tuning.h>

/* A request for the behaviours' part of a snapshot. The world owns the request, which may grow at
 * its end. */
typedef struct lope_saving lope_saving;
struct lope_saving {
    size_t size;
    lope_mover mover;       /* the mover being saved; null for the whole world */
    bool hashing;           /* only for a hash: leave out what may differ between two machines */
    const uint64_t *tokens; /* of the sent messages that are in the snapshot, in order */
    size_t token_count;
    void (*write)(lope_saving *saving, const void *bytes, size_t size);
    void *user; /* the caller's */
};

/* The behaviours' part of a snapshot, whose other parts have been validated. The world owns the
 * request, which may grow at its end. */
typedef struct lope_restoring lope_restoring;
struct lope_restoring {
    size_t size;
    lope_mover mover;  /* the mover being restored; null for the whole world */
    const void *bytes; /* what `save` wrote; untrusted, so validate it */
    size_t byte_count;
    const lope_mover *movers; /* the world's movers after the restore, oldest first; or `mover` */
    size_t mover_count;
    const lope_camera *cameras; /* the world's cameras after it; none for one mover */
    size_t camera_count;
    uint64_t *tokens; /* for `check` to fill */
    size_t token_count;

    /* One for each mover and camera that the world had when `save` ran, in that order: its handle
     * now, or null if an edit of the level has taken it away. One of `movers` or `cameras` that is
     * not among these is new in the scene, and is to be as the scene made it. */
    const lope_mover *saved_movers;
    size_t saved_mover_count;
    const lope_camera *saved_cameras;
    size_t saved_camera_count;

    /* These are for `check`. When one returns false, `check` must too, and need give no message. */
    /* As lope_world_restored_id, for an id in `bytes`. */
    uint64_t (*restored_id)(lope_restoring *restoring, lope_object_kind kind, uint64_t saved_id);
    /* Notes a difference, which an exact restore refuses. The text follows the mover's name, and
     * movers with equal texts share one message. `mover` may be null. */
    bool (*differs)(lope_restoring *restoring, lope_mover mover, const char *text);
    /* Gives one of `movers` the tuning that its files have now, and notes any difference. */
    bool (*retune)(lope_restoring *restoring, lope_mover mover, const lope_tuning *tuning);
    void *user; /* the caller's */
};

/* Any hook may be NULL. In `behave`, `deliver` and `hear` every call on the world is allowed but
 * step, advance, and those of snapshot.h and network.h that take an error. A hook must return: it
 * may not leave by longjmp or an exception. */
typedef struct lope_hooks {
    size_t size;
    void *user;
    /* Before the first tick of a step or advance: the time to swap tunings. */
    void (*prepare)(void *user, lope_world *world);
    /* Once a tick, after the facts are worked out: read them, and override speed and turn rate with
     * the calls of steering.h. Skip the movers for which lope_mover_ticking is false. */
    void (*behave)(void *user, lope_world *world, double dt);
    /* An event for its mover's behaviours: a sent message before `behave`, or one of the mover's
     * own after the move. */
    void (*deliver)(void *user, lope_world *world, const lope_event *event);
    /* The mover has just been removed. */
    void (*removed)(void *user, lope_world *world, lope_mover mover);
    /* The world no longer holds this LOPE_VALUE_TOKEN. It must not call into the world. */
    void (*release)(void *user, uint64_t token);
    /* The world is being destroyed. No hook is called after this one. */
    void (*closing)(void *user, lope_world *world);
    /* Writes the behaviours' state. This and `check` may only read the world. */
    bool (*save)(void *user, lope_world *world, lope_saving *saving, lope_error *error);
    /* Reads the behaviours' state and prepares everything that could fail, but changes nothing. If
     * it returns true, `commit` follows. */
    bool (*check)(void *user, lope_world *world, lope_restoring *restoring, lope_error *error);
    /* The world has been restored. `removed` is not called for the movers that this took away. */
    void (*commit)(void *user, lope_world *world, const lope_restoring *restoring);
    /* As `behave`, for a tick that one mover runs alone: a client's input, or a replay of one. */
    void (*behave_alone)(void *user, lope_world *world, lope_mover mover, double dt);
    /* Whether the mover's behaviours may hold a link. If not, its orders keep to the links that it
     * can walk. NULL is always true. It must not call into the world. */
    bool (*handles_links)(void *user, lope_world *world, lope_mover mover);
    /* At the end of each of the world's ticks, each event that the tick has raised or a behaviour
     * has emitted. Events of a replay are left out, and so are those that this hook raises. */
    void (*hear)(void *user, lope_world *world, const lope_event *event);
    /* The name for a number from lope_steering_set_author, which limits this mover; NULL if there
     * is none any more. It must not call into the world. */
    const char *(*author_name)(void *user, lope_mover mover, uint32_t author);
} lope_hooks;

/* Copies the table. Fails if the world has hooks already. NULL takes them away, after releasing
 * every token; that is allowed inside a hook. */
LOPE_API bool lope_world_set_hooks(lope_world *world, const lope_hooks *hooks, lope_error *error);

/* As lope_mover_emit, for data that behaviours share by a token, which is not 0. The event has the
 * token as its `token`, and `copy` as its `data` for the host. If `copy` is NULL, `data` is the
 * token, and `message` is `why_not`. */
LOPE_API bool lope_mover_emit_token(lope_world *world, lope_mover mover, const char *name,
                                    uint64_t token, const lope_value *copy, const char *why_not,
                                    lope_error *error);

/* Raises an `error` event, and logs the message. `mover` may be null. */
LOPE_API bool lope_world_report_error(lope_world *world, lope_mover mover, const char *message,
                                      lope_error *error);

/* An error with its place. The members are those of lope_event, and all but `message` may be 0. */
typedef struct lope_fault {
    size_t size;
    lope_mover mover;
    const char *message;
    const char *behaviour;
    const char *file;
    int line;
    bool repeated;
} lope_fault;

/* Raises an `error` event, and logs the message unless it is `repeated`. */
LOPE_API bool lope_world_report_fault(lope_world *world, const lope_fault *fault,
                                      lope_error *error);

/* Raises a `reload` event. `message` and `changed` may be NULL. */
LOPE_API bool lope_world_report_reload(lope_world *world, const char *file, const char *message,
                                       const lope_value *changed, lope_error *error);

#endif
