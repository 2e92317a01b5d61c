/* Godot's values and calls, from C.
 *
 * A Var is a Variant that is passed by value and owns nothing. What the functions here make, texts
 * included, belongs to the thread's pool, and lasts until Godot's call into the extension returns.
 * gd_keep holds a value for longer. */
#ifndef LOPE_GODOT_VARIANT_H
#define LOPE_GODOT_VARIANT_H

#include <lope/frame.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#include <gdextension_interface.h>
#pragma GCC diagnostic pop

#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// clang-format off
#define GD_INTERFACE(X) \
    X(callable_custom_create2, CallableCustomCreate2) \
    X(classdb_construct_object2, ClassdbConstructObject2) \
    X(classdb_register_extension_class5, ClassdbRegisterExtensionClass5) \
    X(classdb_register_extension_class_integer_constant, ClassdbRegisterExtensionClassIntegerConstant) \
    X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod) \
    X(classdb_register_extension_class_property, ClassdbRegisterExtensionClassProperty) \
    X(classdb_register_extension_class_property_group, ClassdbRegisterExtensionClassPropertyGroup) \
    X(classdb_register_extension_class_signal, ClassdbRegisterExtensionClassSignal) \
    X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass) \
    X(editor_add_plugin, EditorAddPlugin) \
    X(editor_remove_plugin, EditorRemovePlugin) \
    X(get_library_path, GetLibraryPath) \
    X(get_variant_from_type_constructor, GetVariantFromTypeConstructor) \
    X(get_variant_to_type_constructor, GetVariantToTypeConstructor) \
    X(global_get_singleton, GlobalGetSingleton) \
    X(object_get_instance_binding, ObjectGetInstanceBinding) \
    X(object_get_instance_from_id, ObjectGetInstanceFromId) \
    X(object_set_instance, ObjectSetInstance) \
    X(object_set_instance_binding, ObjectSetInstanceBinding) \
    X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex) \
    X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst) \
    X(packed_float32_array_operator_index_const, PackedFloat32ArrayOperatorIndexConst) \
    X(packed_int32_array_operator_index_const, PackedInt32ArrayOperatorIndexConst) \
    X(packed_vector3_array_operator_index_const, PackedVector3ArrayOperatorIndexConst) \
    X(print_error, PrintError) \
    X(print_warning, PrintWarning) \
    X(string_name_new_with_utf8_chars, StringNameNewWithUtf8Chars) \
    X(string_new_with_utf8_chars, StringNewWithUtf8Chars) \
    X(string_to_utf8_chars, StringToUtf8Chars) \
    X(variant_booleanize, VariantBooleanize) \
    X(variant_call, VariantCall) \
    X(variant_can_convert_strict, VariantCanConvertStrict) \
    X(variant_construct, VariantConstruct) \
    X(variant_destroy, VariantDestroy) \
    X(variant_get, VariantGet) \
    X(variant_get_object_instance_id, VariantGetObjectInstanceId) \
    X(variant_get_ptr_destructor, VariantGetPtrDestructor) \
    X(variant_get_ptr_internal_getter, GetVariantGetInternalPtrFunc) \
    X(variant_get_ptr_utility_function, VariantGetPtrUtilityFunction) \
    X(variant_get_type, VariantGetType) \
    X(variant_get_type_name, VariantGetTypeName) \
    X(variant_hash_compare, VariantHashCompare) \
    X(variant_new_copy, VariantNewCopy) \
    X(variant_set, VariantSet) \
    X(variant_stringify, VariantStringify)
// clang-format on

/* Godot's own functions. */
extern struct GdInterface {
#define X(name, Type) GDExtensionInterface##Type name;
    GD_INTERFACE(X)
#undef X
    GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars load_help;
    GDExtensionClassLibraryPtr library;
} gd;

void gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);
void gd_unload(void);

typedef struct Var {
    uint64_t opaque[3];
} Var;

#define GD_NIL ((Var){{0}})

/* Godot's Transform3D. The columns of the basis are the axes. */
typedef struct GdTransform {
    float rows[3][3], origin[3];
} GdTransform;

/* ---- The pool ---- */

/* gd_release frees what has been pooled since the mark. A long loop does that in each turn. */
typedef struct GdPooled *GdMark;
GdMark gd_mark(void);
void gd_release(GdMark mark);

/* Zeroed memory, and formatted text, from the pool. */
void *gd_scratch(size_t count, size_t size);
const char *gd_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory for free(). Like Godot itself, the extension does not go on without memory. */
void *gd_alloc(size_t count, size_t size);

/* Puts a reference of its own in `slot`, and drops the one that was there. A zeroed slot is nil,
 * and gd_keep(slot, GD_NIL) empties one. */
void gd_keep(Var *slot, Var value);

/* A pooled reference, which outlasts the slot that `value` is from. */
Var gd_copy(Var value);

/* ---- To Godot ---- */

Var gd_bool(bool value);
Var gd_int(int64_t value);
Var gd_float(double value);
Var gd_string(const char *text); /* NULL is "" */
Var gd_name(const char *text);   /* a StringName */
Var gd_vector(lope_vec vec);
Var gd_basis(lope_frame frame);
Var gd_transform(GdTransform transform);
Var gd_bytes(const void *bytes, size_t size);
Var gd_object(GDExtensionObjectPtr object);
Var gd_object_by_id(uint64_t id); /* nil once it is freed */

/* Wraps a value that is in Godot's layout for that type, such as an AABB's six floats. */
Var gd_from(GDExtensionVariantType type, const void *native);

/* An empty Array, Dictionary or the like; and Godot's own conversion to a type. */
Var gd_empty(GDExtensionVariantType type);
Var gd_convert(GDExtensionVariantType type, Var value);

/* A Callable that calls `run(user)`, and is dead once `owner` is freed. */
Var gd_callback(Var owner, void (*run)(void *user), void *user);

/* The same for a signal with an argument. */
Var gd_listener(Var owner, void (*run)(void *user, Var argument), void *user);

/* ---- From Godot ---- */

GDExtensionVariantType gd_type(Var value);
const char *gd_type_name(GDExtensionVariantType type);
bool gd_is_nil(Var value); /* also for a null or freed object */
bool gd_equal(Var a, Var b);
bool gd_to_bool(Var value);
int64_t gd_to_int(Var value);
double gd_to_float(Var value);
const char *gd_to_text(Var value);
const char *gd_to_text_or_null(Var value); /* NULL for "" */
lope_vec gd_to_vector(Var value);
GdTransform gd_to_transform(Var value);
uint64_t gd_to_id(Var object);
GDExtensionObjectPtr gd_to_object(Var value); /* NULL for a freed object, or another type */

/* The bytes of a PackedByteArray, which last as long as it does. */
const void *gd_to_bytes(Var bytes, size_t *size);

/* The same for a packed array of 32-bit integers, floats or Vector3s. NULL if it is empty. */
const void *gd_to_items(Var array, size_t *count);

/* The value inside, in Godot's layout for its type. It lasts as long as `*value`. */
void *gd_inside(Var *value);

/* ---- Calls ---- */

/* gd_call(value, "method", arguments...) calls a method of an object or of a built-in type, and
 * gd_call_static("FileAccess", "method", arguments...) one of a class. */
#define gd_call(self, ...) GD_CALL(self, __VA_ARGS__, GD_NIL)
#define GD_CALL(self, method, ...)                                                                 \
    gd_call_with(self, method, (Var[]){__VA_ARGS__}, COUNT_OF(((Var[]){__VA_ARGS__})) - 1)
#define gd_call_static(class_name, ...) GD_CALL_STATIC(class_name, __VA_ARGS__, GD_NIL)
#define GD_CALL_STATIC(class_name, method, ...)                                                    \
    GD_CALL(gd_singleton("ClassDB"), "class_call_static", gd_name(class_name), gd_name(method),    \
            __VA_ARGS__)

#define GD_MAX_ARGUMENTS 12
Var gd_call_with(Var self, const char *method, const Var *arguments, size_t count);

Var gd_singleton(const char *name);
Var gd_new(const char *class_name);
bool gd_is_class(Var value, const char *class_name);
bool gd_in_editor(void);

/* A property of an object, or a text key of a Dictionary; nil if there is none. */
Var gd_get(Var self, const char *key);
void gd_set(Var self, const char *key, Var value);

/* The same for any key; and the items of an array of any kind. */
Var gd_lookup(Var self, Var key);
void gd_store(Var self, Var key, Var value);
size_t gd_size(Var array);
Var gd_at(Var array, size_t index);
void gd_append(Var array, Var value);

/* Godot's global functions of these names. Neither reader makes objects of bytes. */
Var gd_str_to_var(const char *text);
const char *gd_var_to_str(Var value);
Var gd_var_to_bytes(Var value);
Var gd_bytes_to_var(Var bytes);
void gd_print(const char *text);

#endif
