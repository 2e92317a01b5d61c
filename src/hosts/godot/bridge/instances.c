/* Godot's calls into an instance of one of our classes. */
#include "hosts/godot/bridge/registry.h"

#include <stdlib.h>
#include <string.h>

/* Lies just before each instance's struct. */
typedef union Header {
    const GdRegistered *registered;
    max_align_t alignment;
} Header;

static const GdRegistered *registered_of(const void *self) {
    return ((const Header *)self - 1)->registered;
}

void *gd_instance(Var value, const GdClass *type) {
    GDExtensionObjectPtr pointer = gd_to_object(value);
    GdObject *object = pointer ? gd.object_get_instance_binding(pointer, gd.library, NULL) : NULL;
    return object && (!type || object->type == type) ? object : NULL;
}

/* ---- Life ---- */

void gd_hold(GdObject *object) {
    object->holds++;
}

void gd_drop(GdObject *object) {
    if (--object->holds > 0) return;
    GdMark mark = gd_mark();
    if (object->type->destroy) object->type->destroy(object);
    for (size_t i = 0; i < registered_of(object)->property_count; i++)
        gd_keep(&object->values[i], GD_NIL);
    free(object->values);
    free((Header *)object - 1);
    gd_release(mark);
}

static GDExtensionObjectPtr create(void *data, GDExtensionBool postinitialize) {
    static const GDExtensionInstanceBindingCallbacks no_callbacks = {0};
    const GdRegistered *registered = data;
    const GdClass *type = registered->type;
    GdMark mark = gd_mark();
    Var name = gd_name(type->name), parent = gd_name(type->parent);
    GDExtensionObjectPtr pointer = gd.classdb_construct_object2(gd_inside(&parent));
    Header *header = gd_alloc(1, sizeof *header + type->size);
    header->registered = registered;
    GdObject *object = (GdObject *)(header + 1);
    *object = (GdObject){type, gd_object(pointer), NULL, 1, false};
    object->values = gd_alloc(registered->property_count, sizeof(Var));
    Var initials = gd_call(registered->initials, "duplicate", gd_bool(true));
    for (size_t i = 0; i < registered->property_count; i++)
        gd_keep(&object->values[i], gd_at(initials, i));
    gd.object_set_instance(pointer, gd_inside(&name), object);
    gd.object_set_instance_binding(pointer, gd.library, object, &no_callbacks);
    if (type->create) type->create(object);
    if (postinitialize) gd_call(object->node, "notification", gd_int(GD_POSTINITIALIZE));
    gd_release(mark);
    return pointer;
}

static void free_instance(void *data, void *self) {
    (void)data;
    GdObject *object = self;
    object->freed = true;
    gd_drop(object);
}

static void notify(void *self, int32_t what, GDExtensionBool reversed) {
    (void)reversed;
    GdObject *object = self;
    GdMark mark = gd_mark();
    gd_hold(object);
    object->type->notify(self, what);
    gd_drop(object);
    gd_release(mark);
}

/* ---- Methods ---- */

/* A method that fails may return nil, which becomes the zero of its result's type. */
static Var run(const GdBound *bound, void *self, const Var *arguments) {
    gd_hold(self);
    Var result =
        gd_copy(bound->method.run(&(GdCall){self, arguments, bound->count, &bound->method}));
    gd_drop(self);
    if (bound->result == GD_TYPE(NIL) || bound->result == GD_TYPE(OBJECT)) return result;
    return gd.variant_can_convert_strict(gd_type(result), bound->result)
               ? gd_convert(bound->result, result)
               : gd_empty(bound->result);
}

static bool take_argument(GDExtensionVariantType type, Var *value) {
    if (type == GD_TYPE(NIL)) return true;
    if (!gd.variant_can_convert_strict(gd_type(*value), type)) return false;
    if (type != GD_TYPE(OBJECT)) *value = gd_convert(type, *value);
    return true;
}

static GDExtensionCallError take_arguments(const GdBound *bound, size_t count,
                                           const GDExtensionConstVariantPtr *given, Var *taken) {
    if (count < bound->required)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0,
                                      (int32_t)bound->required};
    if (count > bound->count)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0,
                                      (int32_t)bound->count};
    for (size_t i = 0; i < bound->count; i++) {
        taken[i] = i < count ? *(const Var *)given[i] : bound->defaults[i];
        if (!take_argument(bound->types[i], &taken[i]))
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, (int32_t)i,
                                          (int32_t)bound->types[i]};
    }
    return (GDExtensionCallError){GDEXTENSION_CALL_OK, 0, 0};
}

void gd_call_method(void *bound, void *self, const GDExtensionConstVariantPtr *given,
                    GDExtensionInt count, GDExtensionVariantPtr result,
                    GDExtensionCallError *error) {
    GdMark mark = gd_mark();
    Var arguments[GD_MAX_PARAMETERS];
    *error = take_arguments(bound, (size_t)count, given, arguments);
    if (error->error == GDEXTENSION_CALL_OK) gd_keep(result, run(bound, self, arguments));
    gd_release(mark);
}

/* Godot has put an empty value of the type in `slot`. */
static void give_typed(GDExtensionVariantType type, void *slot, Var value) {
    if (type == GD_TYPE(NIL)) {
        gd_keep(slot, value);
        return;
    }
    GDExtensionPtrDestructor destroy = gd.variant_get_ptr_destructor(type);
    if (destroy) destroy(slot);
    gd.get_variant_to_type_constructor(type)(slot, &value);
}

void gd_call_method_typed(void *data, void *self, const GDExtensionConstTypePtr *given,
                          GDExtensionTypePtr result) {
    const GdBound *bound = data;
    GdMark mark = gd_mark();
    Var arguments[GD_MAX_PARAMETERS];
    for (size_t i = 0; i < bound->count; i++) {
        GDExtensionVariantType type = bound->types[i];
        arguments[i] = type == GD_TYPE(NIL) ? *(const Var *)given[i] : gd_from(type, given[i]);
    }
    Var value = run(bound, self, arguments);
    if (bound->returns) give_typed(bound->result, result, value);
    gd_release(mark);
}

/* ---- Virtual methods ---- */

static void give_warnings(void *self, const void *const *arguments, void *result) {
    (void)arguments;
    Var warnings = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    ((GdObject *)self)->type->warn(self, warnings);
    give_typed(GD_TYPE(PACKED_STRING_ARRAY), result, warnings);
}

static void *find_virtual(void *data, GDExtensionConstStringNamePtr name, uint32_t hash) {
    static const GdVirtual warnings = {"_get_configuration_warnings", give_warnings};
    (void)hash;
    const GdClass *type = ((const GdRegistered *)data)->type;
    GdMark mark = gd_mark();
    const char *wanted = gd_to_text(gd_from(GD_TYPE(STRING_NAME), name));
    const GdVirtual *found = type->warn && strcmp(wanted, warnings.name) == 0 ? &warnings : NULL;
    for (const GdVirtual *row = type->virtuals; row && row->name; row++)
        if (strcmp(wanted, row->name) == 0) found = row;
    gd_release(mark);
    return (void *)found;
}

static void call_virtual(void *self, GDExtensionConstStringNamePtr name, void *row,
                         const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result) {
    (void)name;
    GdMark mark = gd_mark();
    ((const GdVirtual *)row)->run(self, arguments, result);
    gd_release(mark);
}

/* ---- The inspector ---- */

/* The index of one of the class's own properties; else nil. */
static Var index_of(const void *self, GDExtensionConstStringNamePtr name) {
    return gd_lookup(registered_of(self)->indices, gd_from(GD_TYPE(STRING_NAME), name));
}

static GDExtensionBool validate_property(void *self, GDExtensionPropertyInfo *info) {
    GdMark mark = gd_mark();
    Var index = index_of(self, info->name);
    bool hidden =
        !gd_is_nil(index) && !((GdObject *)self)->type->shows(self, (size_t)gd_to_int(index));
    if (hidden) info->usage &= ~(uint32_t)GD_SHOWN;
    gd_release(mark);
    return hidden;
}

static GDExtensionBool get_revert(void *self, GDExtensionConstStringNamePtr name,
                                  GDExtensionVariantPtr result) {
    GdMark mark = gd_mark();
    Var index = index_of(self, name), value = GD_NIL;
    if (!gd_is_nil(index))
        value = ((GdObject *)self)->type->reverts_to(self, (size_t)gd_to_int(index));
    bool reverts = !gd_is_nil(value);
    if (result) gd_keep(result, value);
    gd_release(mark);
    return reverts;
}

static GDExtensionBool can_revert(void *self, GDExtensionConstStringNamePtr name) {
    return get_revert(self, name, NULL);
}

GDExtensionClassCreationInfo5 gd_instance_callbacks(GdRegistered *registered) {
    const GdClass *type = registered->type;
    return (GDExtensionClassCreationInfo5){
        .is_exposed = true,
        .property_can_revert_func = type->reverts_to ? can_revert : NULL,
        .property_get_revert_func = type->reverts_to ? get_revert : NULL,
        .validate_property_func = type->shows ? validate_property : NULL,
        .notification_func = type->notify ? notify : NULL,
        .create_instance_func = create,
        .free_instance_func = free_instance,
        .get_virtual_call_data_func = find_virtual,
        .call_virtual_with_data_func = call_virtual,
        .class_userdata = registered};
}
