/* Reads the declarations in a class's tables. What it returns is pooled. */
#ifndef LOPE_GODOT_SIGNATURE_H
#define LOPE_GODOT_SIGNATURE_H

#include "hosts/godot/bridge/classes.h"

#define GD_MAX_PARAMETERS 6

/* "name: Type = default", where the last two may be left out. */
typedef struct GdTyped {
    const char *name;
    const char *type_name;       /* "Variant" for any, "void" for no result */
    const char *initial;         /* NULL for none */
    GDExtensionVariantType type; /* nil for those two */
} GdTyped;

typedef struct GdSignature {
    GdTyped result; /* has the name of the method or signal */
    GdTyped parameters[GD_MAX_PARAMETERS];
    size_t count;
} GdSignature;

GdTyped gd_parse_typed(const char *text);
GdSignature gd_parse_signature(const char *text);

/* The same without each `type`, which is slow to look up. */
GdSignature gd_parse_names(const char *text);

/* The declared default, or else the zero of its type. */
Var gd_initial(GdTyped typed);

/* The help of one class, in the XML of Godot's class reference. */
const char *gd_help_xml(const GdClass *type);

#endif
