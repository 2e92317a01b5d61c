/* What happened during a step, and messages to and from behaviours.
 *
 * Threads: as for any call on a world; see world.h. */
#ifndef LOPE_EVENT_H
#define LOPE_EVENT_H

#include <lope/base.h>

typedef enum lope_value_kind {
    LOPE_VALUE_NONE,
    LOPE_VALUE_BOOLEAN,
    LOPE_VALUE_INTEGER,
    LOPE_VALUE_NUMBER,
    LOPE_VALUE_TEXT,
    LOPE_VALUE_VEC,
    LOPE_VALUE_MOVER,
    LOPE_VALUE_SOLID,
    LOPE_VALUE_TOKEN, /* owned by whoever set the hooks: for scripts, what no other kind can hold */
    LOPE_VALUE_TABLE
} lope_value_kind;

/* The limits of one value: how deep its tables lie, and their pairs and bytes of text in all. */
#define LOPE_MAX_TABLE_DEPTH 32
#define LOPE_MAX_TABLE_PAIRS 65536
#define LOPE_MAX_TABLE_TEXT 4194304

typedef struct lope_pair lope_pair;

/* A tree of values, with no token or NaN in it. A key is a boolean, an integer, a number, text, a
 * mover or a solid. A list has the integer keys 1 to n. Of two equal keys, the later one counts.
 *
 * A table from a script has its list first and in order. Its other keys follow by kind, and then by
 * value: text as strcmp sorts it, and handles by id. A table from the host keeps its order. */
typedef struct lope_table {
    const lope_pair *pairs;
    size_t count;
} lope_table;

/* The data of a message. Text and tables are copied, to any depth. A token goes to the `release`
 * hook when the world is done with it; after a refused call it is still the caller's. */
typedef struct lope_value {
    lope_value_kind kind;
    union {
        bool boolean;
        int64_t integer;
        double number;
        const char *text;
        lope_vec vec;
        lope_mover mover;
        lope_solid solid;
        uint64_t token;
        lope_table table;
    };
} lope_value;

struct lope_pair {
    lope_value key, value;
};

/* The value that a table has for a text key. It is never NULL, so calls can be nested: for a
 * missing key, or if `table` is no table, it is of the kind LOPE_VALUE_NONE. */
LOPE_API const lope_value *lope_value_get(const lope_value *table, const char *key);

/* Each kind is listed with the members of lope_event that it fills. Later versions add kinds. */
typedef enum lope_event_kind {
    LOPE_EVENT_MESSAGE, /* from lope_mover_send or lope_mover_emit: data; message, if a script's
                           `data` is a token: why it could not be copied */
    LOPE_EVENT_ERROR,   /* message, repeated; where they are known: behaviour, file, line */
    LOPE_EVENT_RELOAD,  /* file; message, such as "mass 70 -> 80"; data, a list of names */
    LOPE_EVENT_ARRIVE,
    LOPE_EVENT_BLOCKED,     /* reason, destination, step */
    LOPE_EVENT_PIVOT_START, /* angle */
    LOPE_EVENT_PIVOT_END,
    LOPE_EVENT_LAND, /* speed, solid */
    LOPE_EVENT_LEAVE_GROUND,
    LOPE_EVENT_HIT,  /* solid, normal, position, speed, material: when a contact begins */
    LOPE_EVENT_MODE, /* from, to */
    LOPE_EVENT_JUMP,
    LOPE_EVENT_ENTER,   /* volume */
    LOPE_EVENT_EXIT,    /* volume, which may have been removed */
    LOPE_EVENT_CRUSH,   /* solid: when a moving solid begins to pin the mover */
    LOPE_EVENT_PUSH,    /* solid, position, impulse, shift: its weight, a shove or an impact */
    LOPE_EVENT_BUMP,    /* other, normal, position, speed: when another mover begins to block it */
    LOPE_EVENT_LINK,    /* link, position, destination: when a route has led to one of its ends */
    LOPE_EVENT_FOOTFALL /* foot, solid, position, normal, material */
} lope_event_kind;

/* The world owns an event, and may add members at its end. Members that do not apply are zero. */
typedef struct lope_event {
    lope_event_kind kind;
    const char *name; /* as in Lua: "arrive", "pivot_start", or a message's own */
    lope_mover mover;
    double time; /* the world's time at the end of the tick */
    const char *reason;
    const char *message;
    const char *file;
    const char *from, *to;
    double angle;
    double speed;
    lope_solid solid;
    lope_point position;
    lope_vec normal;
    lope_value data;
    lope_volume volume;
    lope_vec impulse; /* N s */
    lope_mover other;
    bool replayed; /* its tick was run again after a correction, so it may have been seen before */
    const char *behaviour; /* the behaviour that the error has paused for `mover` */
    int line;              /* in `file`, from 1 */
    bool repeated;         /* such an error was logged already, so this one was not */
    lope_vec shift;        /* moves a solid with a mass out of the mover; apply before `impulse` */
    const char *material;
    lope_link link;
    lope_point destination; /* the link's other end; or the goal of the order, else the feet */
    size_t foot;            /* the leg's index; see legs.h */
    size_t step;            /* of the sequence that was blocked, from 1 */
    uint64_t token;         /* for the hooks: what `data` is a copy of; see lope_mover_emit_token */
    /* The host's pointers for `mover` and `other` as they are now: NULL once one is removed. */
    void *user, *other_user;
} lope_event;

/* The names of Lope's own events; NULL past the last. */
LOPE_API const char *lope_event_name_at(size_t index);

/* The events of the last step or advance, in order; NULL past the last. An event raised between
 * steps joins the list at once, and stays for the next step's list unless it has been read.
 * The pointer is good until the next call that changes the world. */
LOPE_API const lope_event *lope_world_event(lope_world *world, size_t index);

/* Drops the events that have been read. Does nothing during a step. */
LOPE_API void lope_world_drop_read_events(lope_world *world);

/* Gives a message to the mover's behaviours, at the start of the next tick. `data` may be NULL. */
LOPE_API bool lope_mover_send(lope_world *world, lope_mover mover, const char *name,
                              const lope_value *data, lope_error *error);

/* Adds a message to the world's events, for the host. `data` may be NULL. */
LOPE_API bool lope_mover_emit(lope_world *world, lope_mover mover, const char *name,
                              const lope_value *data, lope_error *error);

#endif
