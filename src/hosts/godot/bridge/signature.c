#include "hosts/godot/bridge/signature.h"

#include <string.h>

static const char *piece(const char *text, size_t length) {
    return memcpy(gd_scratch(length + 1, 1), text, length);
}

static GDExtensionVariantType type_named(const char *name) {
    if (strcmp(name, "Variant") == 0 || strcmp(name, "void") == 0) return GD_TYPE(NIL);
    for (GDExtensionVariantType type = GD_TYPE(BOOL); type < GD_TYPE(VARIANT_MAX); type++)
        if (strcmp(name, gd_type_name(type)) == 0) return type;
    return GD_TYPE(OBJECT);
}

static GdTyped split(const char *text) {
    const char *colon = strstr(text, ": "), *equals = strstr(text, " = ");
    GdTyped typed = {piece(text, strcspn(text, ": ")), "Variant", equals ? equals + 3 : NULL, 0};
    if (colon) typed.type_name = piece(colon + 2, strcspn(colon + 2, " "));
    return typed;
}

GdTyped gd_parse_typed(const char *text) {
    GdTyped typed = split(text);
    typed.type = type_named(typed.type_name);
    return typed;
}

/* Up to the comma or bracket that ends a parameter. A default may have brackets of its own. */
static size_t parameter_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; depth > 0 || !strchr(",)", text[length]); length++)
        depth += (text[length] == '(') - (text[length] == ')');
    return length;
}

GdSignature gd_parse_names(const char *text) {
    size_t name_length = strcspn(text, "(");
    const char *arrow = strstr(text, " -> ");
    GdSignature signature = {
        .result = split(gd_format("%s: %s", piece(text, name_length), arrow ? arrow + 4 : "void"))};
    for (const char *next = text + name_length + 1; *next != ')'; next += strspn(next, ", ")) {
        size_t length = parameter_length(next);
        signature.parameters[signature.count++] = split(piece(next, length));
        next += length;
    }
    return signature;
}

GdSignature gd_parse_signature(const char *text) {
    GdSignature signature = gd_parse_names(text);
    signature.result.type = type_named(signature.result.type_name);
    for (size_t i = 0; i < signature.count; i++)
        signature.parameters[i].type = type_named(signature.parameters[i].type_name);
    return signature;
}

Var gd_initial(GdTyped typed) {
    if (typed.type == GD_TYPE(OBJECT)) return GD_NIL;
    if (!typed.initial) return gd_empty(typed.type);
    Var value = gd_str_to_var(typed.initial);
    return typed.type == GD_TYPE(NIL) ? value : gd_convert(typed.type, value);
}
