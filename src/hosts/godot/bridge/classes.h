/* Classes for Godot, from tables. A row declares a member as GDScript would, and carries its help
 * in the markup of Godot's class reference. */
#ifndef LOPE_GODOT_CLASSES_H
#define LOPE_GODOT_CLASSES_H

#include "hosts/godot/bridge/variant.h"

enum {
    GD_POSTINITIALIZE = 0,
    GD_PREDELETE = 1,
    GD_ENTER_TREE = 10,
    GD_EXIT_TREE = 11,
    GD_READY = 13,
    GD_INTERNAL_PROCESS = 25,
    GD_INTERNAL_PHYSICS_PROCESS = 26,
    GD_TRANSFORM_CHANGED = 2000
};

enum {
    GD_HINT_RANGE = 1,
    GD_HINT_ENUM = 2,
    GD_HINT_FLAGS = 6,
    GD_HINT_LAYERS = 11,
    GD_HINT_FILE = 13,
    GD_HINT_RESOURCE = 17,
    GD_HINT_TYPE_STRING = 23,
    GD_HINT_NODE = 34
};

enum { GD_STORED = 2, GD_SHOWN = 4 };

typedef struct GdClass GdClass;
typedef struct GdMethod GdMethod;

/* The first member of each instance's struct. */
typedef struct GdObject {
    const GdClass *type;
    Var node;    /* the object itself; not a RefCounted */
    Var *values; /* one for each property */
    int holds;   /* the struct outlasts its object while this is above 0 */
    bool freed;
} GdObject;

typedef struct GdCall {
    void *self;
    const Var *arguments; /* all of them, each of its declared type */
    size_t count;
    const GdMethod *method;
} GdCall;

struct GdMethod {
    const char *signature; /* such as "jump(height: float = -1.0) -> bool"; NULL ends a table */
    Var (*run)(const GdCall *call);
    const char *help;
    /* For a `run` that serves several rows. */
    union {
        void (*function)(void);
        const char *text;
        size_t offset;
    } with;
};

typedef struct GdProperty {
    const char *signature; /* such as "strength: float = 9.81"; NULL ends a table */
    const char *help;      /* NULL leaves it out of the help */
    int hint;
    const char *hint_text;
    const char *group; /* starts a group of the inspector */
    int without;       /* GD_STORED, GD_SHOWN or both */
} GdProperty;

typedef struct GdSignal {
    const char *signature; /* such as "landed(speed: float)"; NULL ends a table */
    const char *help;
} GdSignal;

/* Its arguments and result are in Godot's layouts. */
typedef struct GdVirtual {
    const char *name; /* NULL ends a table */
    void (*run)(void *self, const void *const *arguments, void *result);
} GdVirtual;

/* Only the name, the parent and the size are needed. */
struct GdClass {
    const char *name, *parent;
    const char *brief, *help;
    size_t size;
    const GdMethod *const *methods; /* tables, up to a NULL */
    const GdProperty *properties;
    const GdSignal *signals;
    const GdVirtual *virtuals;
    const char *constants; /* an enum's name and its members: "Kind KIND_SPHERE KIND_LINE" */
    void (*create)(void *self);
    void (*destroy)(void *self); /* the object is gone by now: see GD_PREDELETE */
    void (*notify)(void *self, int what);
    /* These replace the plain reading and writing of `values`. */
    Var (*get)(void *self, size_t property);
    void (*set)(void *self, size_t property, Var value);
    /* For the inspector: whether it shows a property now; what its arrow puts back, or nil for the
     * default; and the node's warnings, which are appended. */
    bool (*shows)(void *self, size_t property);
    Var (*reverts_to)(void *self, size_t property);
    void (*warn)(void *self, Var warnings);
};

/* The class and its tables must last until it is unregistered. */
void gd_register(const GdClass *type);
void gd_unregister(const GdClass *type);

/* Hands the editor the help of every class that has a `brief`. */
void gd_load_help(void);

/* The struct of an object of that class, or with NULL of any of ours; else NULL. */
void *gd_instance(Var value, const GdClass *type);

/* Round whatever may run a script, which may free the object: look at `freed` afterwards. A call of
 * a method holds its object already. */
void gd_hold(GdObject *object);
void gd_drop(GdObject *object);

/* gd_emit(object, "signal", arguments...) */
#define gd_emit(object, ...) GD_EMIT(object, __VA_ARGS__, GD_NIL)
#define GD_EMIT(object, signal, ...) GD_CALL(object, "emit_signal", gd_name(signal), __VA_ARGS__)

#endif
