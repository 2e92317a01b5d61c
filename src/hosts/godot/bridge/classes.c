/* Tells Godot of a class's methods, properties, signals and constants. */
#include "hosts/godot/bridge/registry.h"

#include <stdlib.h>
#include <string.h>

#define NIL_IS_VARIANT 131072u

static GdRegistered *newest;

/* A pointer to the value in Godot's layout, which lasts as long as the pool. */
static void *native(Var value) {
    Var *slot = gd_scratch(1, sizeof *slot);
    *slot = value;
    return gd_inside(slot);
}

static void *name_of(const char *text) {
    return native(gd_name(text));
}

static GDExtensionPropertyInfo info_of(GdTyped typed) {
    return (GDExtensionPropertyInfo){
        .type = typed.type,
        .name = name_of(typed.name),
        .class_name = name_of(typed.type == GD_TYPE(OBJECT) ? typed.type_name : ""),
        .hint_string = native(gd_string("")),
        .usage = GD_STORED | GD_SHOWN | (typed.type == GD_TYPE(NIL) ? NIL_IS_VARIANT : 0)};
}

static GDExtensionPropertyInfo *parameters_of(const GdSignature *signature) {
    GDExtensionPropertyInfo *infos = gd_scratch(signature->count, sizeof *infos);
    for (size_t i = 0; i < signature->count; i++) infos[i] = info_of(signature->parameters[i]);
    return infos;
}

static GdBound *bind(GdRegistered *owner, GdMethod method, const GdSignature *signature) {
    GdBound *bound = gd_alloc(1, sizeof *bound);
    *bound = (GdBound){.next = owner->methods,
                       .method = method,
                       .count = signature->count,
                       .result = signature->result.type,
                       .returns = strcmp(signature->result.type_name, "void") != 0};
    for (size_t i = 0; i < signature->count; i++) {
        GdTyped parameter = signature->parameters[i];
        bound->types[i] = parameter.type;
        bound->required += !parameter.initial;
        gd_keep(&bound->defaults[i], gd_initial(parameter));
    }
    return owner->methods = bound;
}

static void add_method(GdRegistered *owner, const char *declared, GdMethod method) {
    GdSignature signature = gd_parse_signature(declared);
    GdBound *bound = bind(owner, method, &signature);
    GDExtensionVariantPtr defaults[GD_MAX_PARAMETERS];
    for (size_t i = 0; i < bound->count; i++) defaults[i] = &bound->defaults[i];
    GDExtensionPropertyInfo result = info_of(signature.result);
    GDExtensionClassMethodArgumentMetadata plain[GD_MAX_PARAMETERS] = {0};
    gd.classdb_register_extension_class_method(
        gd.library, name_of(owner->type->name),
        &(GDExtensionClassMethodInfo){.name = result.name,
                                      .method_userdata = bound,
                                      .call_func = gd_call_method,
                                      .ptrcall_func = gd_call_method_typed,
                                      .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                      .has_return_value = bound->returns,
                                      .return_value_info = &result,
                                      .argument_count = (uint32_t)bound->count,
                                      .arguments_info = parameters_of(&signature),
                                      .arguments_metadata = plain,
                                      .default_argument_count =
                                          (uint32_t)(bound->count - bound->required),
                                      .default_arguments = defaults + bound->required});
}

static Var get_property(const GdCall *call) {
    GdObject *object = call->self;
    size_t index = call->method->with.offset;
    return object->type->get ? object->type->get(object, index) : object->values[index];
}

static Var set_property(const GdCall *call) {
    GdObject *object = call->self;
    size_t index = call->method->with.offset;
    if (object->type->set) {
        object->type->set(object, index, call->arguments[0]);
    } else {
        gd_keep(&object->values[index], call->arguments[0]);
    }
    return GD_NIL;
}

/* Accessors begin with "_", since a setting's plain one may be Node's, as get_groups is. */
static void add_property(GdRegistered *owner, const GdProperty *property) {
    void *class_name = name_of(owner->type->name);
    GdTyped typed = gd_parse_typed(property->signature);
    size_t index = owner->property_count++;
    gd_append(owner->initials, gd_initial(typed));
    gd_set(owner->indices, typed.name, gd_int((int64_t)index));
    const char *getter = gd_format("_lope_get_%s", typed.name);
    const char *setter = gd_format("_lope_set_%s", typed.name);
    add_method(owner, gd_format("%s() -> %s", getter, typed.type_name),
               (GdMethod){.run = get_property, .with.offset = index});
    add_method(owner, gd_format("%s(value: %s)", setter, typed.type_name),
               (GdMethod){.run = set_property, .with.offset = index});
    if (property->group) {
        gd.classdb_register_extension_class_property_group(
            gd.library, class_name, native(gd_string(property->group)), native(gd_string("")));
    }
    GDExtensionPropertyInfo info = info_of(typed);
    info.hint = (uint32_t)property->hint;
    info.hint_string = native(gd_string(property->hint_text));
    info.usage &= ~(uint32_t)property->without;
    gd.classdb_register_extension_class_property(gd.library, class_name, &info, name_of(setter),
                                                 name_of(getter));
}

static void add_signal(const GdClass *type, const GdSignal *signal) {
    GdSignature signature = gd_parse_signature(signal->signature);
    gd.classdb_register_extension_class_signal(
        gd.library, name_of(type->name), name_of(signature.result.name), parameters_of(&signature),
        (GDExtensionInt)signature.count);
}

static void add_constants(const GdClass *type) {
    Var words = gd_call(gd_string(type->constants), "split", gd_string(" "));
    for (size_t i = 1; i < gd_size(words); i++) {
        gd.classdb_register_extension_class_integer_constant(
            gd.library, name_of(type->name), name_of(gd_to_text(gd_at(words, 0))),
            name_of(gd_to_text(gd_at(words, i))), (GDExtensionInt)i - 1, false);
    }
}

void gd_register(const GdClass *type) {
    GdMark mark = gd_mark();
    GdRegistered *owner = gd_alloc(1, sizeof *owner);
    *owner = (GdRegistered){.older = newest, .type = type};
    newest = owner;
    gd_keep(&owner->initials, gd_empty(GD_TYPE(ARRAY)));
    gd_keep(&owner->indices, gd_empty(GD_TYPE(DICTIONARY)));
    GDExtensionClassCreationInfo5 callbacks = gd_instance_callbacks(owner);
    gd.classdb_register_extension_class5(gd.library, name_of(type->name), name_of(type->parent),
                                         &callbacks);
    for (const GdMethod *const *table = type->methods; table && *table; table++)
        for (const GdMethod *method = *table; method->signature; method++)
            add_method(owner, method->signature, *method);
    for (const GdProperty *property = type->properties; property && property->signature; property++)
        add_property(owner, property);
    for (const GdSignal *signal = type->signals; signal && signal->signature; signal++)
        add_signal(type, signal);
    add_constants(type);
    gd_release(mark);
}

void gd_unregister(const GdClass *type) {
    GdRegistered **link = &newest;
    while ((*link)->type != type) link = &(*link)->older;
    GdRegistered *owner = *link;
    *link = owner->older;
    gd.classdb_unregister_extension_class(gd.library, name_of(owner->type->name));
    for (GdBound *bound = owner->methods, *next; bound; bound = next) {
        next = bound->next;
        for (size_t i = 0; i < bound->count; i++) gd_keep(&bound->defaults[i], GD_NIL);
        free(bound);
    }
    gd_keep(&owner->initials, GD_NIL);
    gd_keep(&owner->indices, GD_NIL);
    free(owner);
}

void gd_load_help(void) {
    for (const GdRegistered *owner = newest; owner; owner = owner->older)
        if (owner->type->brief) gd.load_help(gd_help_xml(owner->type));
}
