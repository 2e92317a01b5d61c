/* What is kept of each class while it is registered. */
#ifndef LOPE_GODOT_REGISTRY_H
#define LOPE_GODOT_REGISTRY_H

#include "hosts/godot/bridge/signature.h"

/* A method of a table, or an accessor of a property. */
typedef struct GdBound {
    struct GdBound *next;
    GdMethod method;
    size_t count, required;
    GDExtensionVariantType types[GD_MAX_PARAMETERS], result;
    bool returns;
    Var defaults[GD_MAX_PARAMETERS];
} GdBound;

typedef struct GdRegistered {
    struct GdRegistered *older;
    const GdClass *type;
    GdBound *methods;
    size_t property_count;
    Var initials; /* an Array of the properties' defaults */
    Var indices;  /* a Dictionary from their names */
} GdRegistered;

/* What Godot calls for the instances of a class. */
GDExtensionClassCreationInfo5 gd_instance_callbacks(GdRegistered *registered);

/* What Godot calls for a method: with Variants, and with values of the declared types. */
void gd_call_method(void *bound, void *self, const GDExtensionConstVariantPtr *given,
                    GDExtensionInt count, GDExtensionVariantPtr result,
                    GDExtensionCallError *error);
void gd_call_method_typed(void *data, void *self, const GDExtensionConstTypePtr *given,
                          GDExtensionTypePtr result);

#endif
