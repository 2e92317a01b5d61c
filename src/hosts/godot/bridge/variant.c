#include "hosts/godot/bridge/variant.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct GdInterface gd;

/* Godot's converters, by type. Nil has none. */
static struct {
    GDExtensionVariantFromTypeConstructorFunc from;
    GDExtensionTypeFromVariantConstructorFunc to;
    GDExtensionVariantGetInternalPtrFunc inside;
} types[GD_TYPE(VARIANT_MAX)];

static GDExtensionPtrDestructor destroy_string, destroy_name, destroy_callable;

void gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
#define X(name, Type) gd.name = (GDExtensionInterface##Type)(void (*)(void))find(#name);
    GD_INTERFACE(X)
#undef X
    gd.load_help = (GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars)(void (*)(void))find(
        "editor_help_load_xml_from_utf8_chars");
    gd.library = library;
    for (GDExtensionVariantType type = GD_TYPE(BOOL); type < GD_TYPE(VARIANT_MAX); type++) {
        types[type].from = gd.get_variant_from_type_constructor(type);
        types[type].to = gd.get_variant_to_type_constructor(type);
        types[type].inside = gd.variant_get_ptr_internal_getter(type);
    }
    destroy_string = gd.variant_get_ptr_destructor(GD_TYPE(STRING));
    destroy_name = gd.variant_get_ptr_destructor(GD_TYPE(STRING_NAME));
    destroy_callable = gd.variant_get_ptr_destructor(GD_TYPE(CALLABLE));
}

/* ---- The pool ---- */

struct GdPooled {
    struct GdPooled *older;
    Var value;
    max_align_t memory[];
};

/* Godot may load a scene on any thread. */
static _Thread_local struct GdPooled *pool;

void *gd_alloc(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) abort();
    return memory;
}

void *gd_scratch(size_t count, size_t size) {
    struct GdPooled *entry = gd_alloc(1, sizeof *entry + count * size);
    entry->older = pool;
    pool = entry;
    return entry->memory;
}

static Var pooled(Var value) {
    GDExtensionVariantType type = gd_type(value);
    if (type <= GD_TYPE(FLOAT) || type == GD_TYPE(VECTOR3) || type == GD_TYPE(RID)) return value;
    gd_scratch(0, 0);
    return pool->value = value;
}

GdMark gd_mark(void) {
    return pool;
}

void gd_release(GdMark mark) {
    while (pool != mark) {
        struct GdPooled *entry = pool;
        pool = entry->older;
        gd.variant_destroy(&entry->value);
        free(entry);
    }
}

const char *gd_format(const char *format, ...) {
    va_list measuring, writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measuring) + 1;
    char *text = gd_scratch(size, 1);
    vsnprintf(text, size, format, writing);
    va_end(writing);
    va_end(measuring);
    return text;
}

void gd_keep(Var *slot, Var value) {
    Var old = *slot;
    gd.variant_new_copy(slot, &value);
    gd.variant_destroy(&old);
}

Var gd_copy(Var value) {
    Var copy;
    gd.variant_new_copy(&copy, &value);
    return pooled(copy);
}

/* ---- To Godot ---- */

Var gd_from(GDExtensionVariantType type, const void *native) {
    Var value = GD_NIL;
    types[type].from(&value, (void *)native);
    return pooled(value);
}

Var gd_bool(bool value) {
    return gd_from(GD_TYPE(BOOL), &(GDExtensionBool){value});
}

Var gd_int(int64_t value) {
    return gd_from(GD_TYPE(INT), &value);
}

Var gd_float(double value) {
    return gd_from(GD_TYPE(FLOAT), &value);
}

static Var take_string(void **string) {
    Var value = gd_from(GD_TYPE(STRING), string);
    destroy_string(string);
    return value;
}

Var gd_string(const char *text) {
    void *string;
    gd.string_new_with_utf8_chars(&string, text ? text : "");
    return take_string(&string);
}

Var gd_name(const char *text) {
    void *name;
    gd.string_name_new_with_utf8_chars(&name, text ? text : "");
    Var value = gd_from(GD_TYPE(STRING_NAME), &name);
    destroy_name(&name);
    return value;
}

Var gd_vector(lope_vec vec) {
    return gd_from(GD_TYPE(VECTOR3), (float[]){(float)vec.x, (float)vec.y, (float)vec.z});
}

Var gd_basis(lope_frame frame) {
    lope_vec x = frame.right, y = frame.up, z = frame.forward;
    float rows[3][3] = {{(float)x.x, (float)y.x, (float)-z.x},
                        {(float)x.y, (float)y.y, (float)-z.y},
                        {(float)x.z, (float)y.z, (float)-z.z}};
    return gd_from(GD_TYPE(BASIS), rows);
}

Var gd_transform(GdTransform transform) {
    return gd_from(GD_TYPE(TRANSFORM3D), &transform);
}

Var gd_bytes(const void *bytes, size_t size) {
    Var array = gd_empty(GD_TYPE(PACKED_BYTE_ARRAY));
    gd_call(array, "resize", gd_int((int64_t)size));
    if (size > 0) memcpy(gd.packed_byte_array_operator_index(gd_inside(&array), 0), bytes, size);
    return array;
}

Var gd_object(GDExtensionObjectPtr object) {
    return object ? gd_from(GD_TYPE(OBJECT), &object) : GD_NIL;
}

Var gd_object_by_id(uint64_t id) {
    return gd_object(gd.object_get_instance_from_id(id));
}

static Var construct(GDExtensionVariantType type, const Var *from) {
    Var value = GD_NIL;
    GDExtensionCallError error;
    gd.variant_construct(type, &value, (GDExtensionConstVariantPtr[]){from}, from != NULL, &error);
    return pooled(value);
}

Var gd_empty(GDExtensionVariantType type) {
    return construct(type, NULL);
}

Var gd_convert(GDExtensionVariantType type, Var value) {
    return gd_type(value) == type ? value : construct(type, &value);
}

typedef struct Callback {
    void (*run)(void *user);
    void (*listen)(void *user, Var argument);
    void *user;
} Callback;

static void call_back(void *data, const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                      GDExtensionVariantPtr result, GDExtensionCallError *error) {
    (void)result;
    const Callback *callback = data;
    GdMark mark = gd_mark();
    error->error = GDEXTENSION_CALL_OK;
    if (callback->run) {
        callback->run(callback->user);
    } else if (count > 0) {
        callback->listen(callback->user, *(const Var *)arguments[0]);
    }
    gd_release(mark);
}

static Var callable_of(Var owner, Callback given) {
    Callback *callback = gd_alloc(1, sizeof *callback);
    *callback = given;
    uint64_t callable[2];
    gd.callable_custom_create2(callable,
                               &(GDExtensionCallableCustomInfo2){.callable_userdata = callback,
                                                                 .token = gd.library,
                                                                 .object_id = gd_to_id(owner),
                                                                 .call_func = call_back,
                                                                 .free_func = free});
    Var value = gd_from(GD_TYPE(CALLABLE), callable);
    destroy_callable(callable);
    return value;
}

Var gd_callback(Var owner, void (*run)(void *user), void *user) {
    return callable_of(owner, (Callback){.run = run, .user = user});
}

Var gd_listener(Var owner, void (*run)(void *user, Var argument), void *user) {
    return callable_of(owner, (Callback){.listen = run, .user = user});
}

/* ---- From Godot ---- */

GDExtensionVariantType gd_type(Var value) {
    return gd.variant_get_type(&value);
}

const char *gd_type_name(GDExtensionVariantType type) {
    void *string;
    gd.variant_get_type_name(type, &string);
    return gd_to_text(take_string(&string));
}

bool gd_is_nil(Var value) {
    return gd_type(value) == GD_TYPE(NIL) ||
           (gd_type(value) == GD_TYPE(OBJECT) && !gd_to_object(value));
}

bool gd_equal(Var a, Var b) {
    return gd.variant_hash_compare(&a, &b);
}

bool gd_to_bool(Var value) {
    return gd.variant_booleanize(&value);
}

int64_t gd_to_int(Var value) {
    int64_t number;
    types[GD_TYPE(INT)].to(&number, &value);
    return number;
}

double gd_to_float(Var value) {
    double number;
    types[GD_TYPE(FLOAT)].to(&number, &value);
    return number;
}

const char *gd_to_text(Var value) {
    void *string;
    gd.variant_stringify(&value, &string);
    GDExtensionInt length = gd.string_to_utf8_chars(&string, NULL, 0);
    char *text = gd_scratch((size_t)length + 1, 1);
    gd.string_to_utf8_chars(&string, text, length);
    destroy_string(&string);
    return text;
}

const char *gd_to_text_or_null(Var value) {
    const char *text = gd_is_nil(value) ? "" : gd_to_text(value);
    return *text ? text : NULL;
}

lope_vec gd_to_vector(Var value) {
    float parts[3];
    types[GD_TYPE(VECTOR3)].to(parts, &value);
    return (lope_vec){parts[0], parts[1], parts[2]};
}

GdTransform gd_to_transform(Var value) {
    GdTransform transform;
    types[GD_TYPE(TRANSFORM3D)].to(&transform, &value);
    return transform;
}

uint64_t gd_to_id(Var object) {
    return gd_type(object) == GD_TYPE(OBJECT) ? gd.variant_get_object_instance_id(&object) : 0;
}

GDExtensionObjectPtr gd_to_object(Var value) {
    return gd.object_get_instance_from_id(gd_to_id(value));
}

const void *gd_to_bytes(Var bytes, size_t *size) {
    *size = gd_size(bytes);
    return *size ? (const void *)gd.packed_byte_array_operator_index_const(gd_inside(&bytes), 0)
                 : "";
}

const void *gd_to_items(Var array, size_t *count) {
    *count = gd_size(array);
    if (*count == 0) return NULL;
    const void *inside = gd_inside(&array);
    if (gd_type(array) == GD_TYPE(PACKED_INT32_ARRAY))
        return gd.packed_int32_array_operator_index_const(inside, 0);
    if (gd_type(array) == GD_TYPE(PACKED_FLOAT32_ARRAY))
        return gd.packed_float32_array_operator_index_const(inside, 0);
    return gd.packed_vector3_array_operator_index_const(inside, 0);
}

void *gd_inside(Var *value) {
    return types[gd_type(*value)].inside(value);
}

/* ---- Calls ---- */

/* Making a StringName takes longer than most calls, so that of each method is kept. Any thread may
 * add to a bucket. */
typedef struct MethodName {
    struct MethodName *next;
    void *name;
    char text[];
} MethodName;

static MethodName *_Atomic method_names[512];

static void *const *method_name(const char *text) {
    size_t hash = 0, length = 0;
    for (; text[length]; length++) hash = 33 * hash + (unsigned char)text[length];
    MethodName *_Atomic *bucket = &method_names[hash % COUNT_OF(method_names)];
    for (MethodName *entry = *bucket; entry; entry = entry->next)
        if (strcmp(entry->text, text) == 0) return &entry->name;
    MethodName *entry = gd_alloc(1, sizeof *entry + length + 1);
    memcpy(entry->text, text, length + 1);
    gd.string_name_new_with_utf8_chars(&entry->name, text);
    while (!atomic_compare_exchange_weak(bucket, &entry->next, entry)) continue;
    return &entry->name;
}

void gd_unload(void) {
    for (size_t i = 0; i < COUNT_OF(method_names); i++) {
        for (MethodName *entry = atomic_exchange(&method_names[i], NULL), *next; entry;
             entry = next) {
            next = entry->next;
            destroy_name(&entry->name);
            free(entry);
        }
    }
}

Var gd_call_with(Var self, const char *method, const Var *arguments, size_t count) {
    GDExtensionConstVariantPtr pointers[GD_MAX_ARGUMENTS];
    for (size_t i = 0; i < count; i++) pointers[i] = &arguments[i];
    Var result = GD_NIL;
    GDExtensionCallError error = {0};
    gd.variant_call(&self, method_name(method), pointers, (GDExtensionInt)count, &result, &error);
    if (error.error != GDEXTENSION_CALL_OK) {
        gd.print_error(gd_format("cannot call '%s' of %s (error %d)", method, gd_to_text(self),
                                 (int)error.error),
                       "Lope", "", 0, false);
    }
    return pooled(result);
}

Var gd_singleton(const char *name) {
    Var key = gd_name(name);
    return gd_object(gd.global_get_singleton(gd_inside(&key)));
}

Var gd_new(const char *class_name) {
    return gd_call(gd_singleton("ClassDB"), "instantiate", gd_name(class_name));
}

bool gd_is_class(Var value, const char *class_name) {
    return gd_to_object(value) && gd_to_bool(gd_call(value, "is_class", gd_string(class_name)));
}

bool gd_in_editor(void) {
    return gd_to_bool(gd_call(gd_singleton("Engine"), "is_editor_hint"));
}

Var gd_lookup(Var self, Var key) {
    Var value = GD_NIL;
    GDExtensionBool valid;
    gd.variant_get(&self, &key, &value, &valid);
    return pooled(value);
}

void gd_store(Var self, Var key, Var value) {
    GDExtensionBool valid;
    gd.variant_set(&self, &key, &value, &valid);
}

Var gd_get(Var self, const char *key) {
    return gd_lookup(self, gd_string(key));
}

void gd_set(Var self, const char *key, Var value) {
    gd_store(self, gd_string(key), value);
}

size_t gd_size(Var array) {
    return (size_t)gd_to_int(gd_call(array, "size"));
}

Var gd_at(Var array, size_t index) {
    return gd_lookup(array, gd_int((int64_t)index));
}

void gd_append(Var array, Var value) {
    gd_call(array, "append", value);
}

/* Godot knows a global function by its name and the hash of its signature. */
static void call_global(const char *name, GDExtensionInt hash, void *result, const void *argument) {
    Var key = gd_name(name);
    gd.variant_get_ptr_utility_function(gd_inside(&key), hash)(result, &argument, 1);
}

Var gd_str_to_var(const char *text) {
    Var string = gd_string(text), value = GD_NIL;
    call_global("str_to_var", 1891498491, &value, gd_inside(&string));
    return pooled(value);
}

const char *gd_var_to_str(Var value) {
    void *string = NULL;
    call_global("var_to_str", 866625479, &string, &value);
    return gd_to_text(take_string(&string));
}

Var gd_var_to_bytes(Var value) {
    Var bytes = gd_empty(GD_TYPE(PACKED_BYTE_ARRAY));
    call_global("var_to_bytes", 2947269930, gd_inside(&bytes), &value);
    return bytes;
}

Var gd_bytes_to_var(Var bytes) {
    Var value = GD_NIL;
    call_global("bytes_to_var", 4249819452, &value, gd_inside(&bytes));
    return pooled(value);
}

void gd_print(const char *text) {
    Var string = gd_string(text);
    call_global("print", 2648703342, NULL, &string);
}
