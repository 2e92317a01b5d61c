/* The editor's help for a class, from the same tables that register it. */
#include "hosts/godot/bridge/signature.h"

static const char *escaped(const char *text) {
    return gd_to_text(gd_call(gd_string(text), "xml_escape", gd_bool(true)));
}

static void add(Var xml, const char *text) {
    gd_append(xml, gd_string(text));
}

/* The attributes of a parameter or a property. */
static const char *attributes(GdTyped typed, bool with_default) {
    const char *text = gd_format("name=\"%s\" type=\"%s\"", typed.name, typed.type_name);
    if (!with_default) return text;
    return gd_format("%s default=\"%s\"", text, escaped(gd_var_to_str(gd_initial(typed))));
}

static void add_function(Var xml, const char *tag, const char *declared, const char *help) {
    GdSignature signature = gd_parse_signature(declared);
    add(xml, gd_format("<%s name=\"%s\"><return type=\"%s\"/>", tag, signature.result.name,
                       signature.result.type_name));
    for (size_t i = 0; i < signature.count; i++) {
        GdTyped parameter = signature.parameters[i];
        add(xml, gd_format("<param index=\"%d\" %s/>", (int)i,
                           attributes(parameter, parameter.initial != NULL)));
    }
    add(xml, gd_format("<description>%s</description></%s>", escaped(help), tag));
}

static void add_property(Var xml, const GdProperty *property) {
    GdTyped typed = gd_parse_typed(property->signature);
    add(xml, gd_format("<member %s setter=\"\" getter=\"\">%s</member>",
                       attributes(typed, typed.initial != NULL), escaped(property->help)));
}

static void add_constants(Var xml, const char *constants) {
    Var words = gd_call(gd_string(constants), "split", gd_string(" "));
    for (size_t i = 1; i < gd_size(words); i++) {
        add(xml, gd_format("<constant name=\"%s\" value=\"%d\" enum=\"%s\"> </constant>",
                           gd_to_text(gd_at(words, i)), (int)i - 1, gd_to_text(gd_at(words, 0))));
    }
}

const char *gd_help_xml(const GdClass *type) {
    Var xml = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    add(xml, gd_format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>"
                       "<class name=\"%s\" inherits=\"%s\">"
                       "<brief_description>%s</brief_description>"
                       "<description>%s</description><methods>",
                       type->name, type->parent, escaped(type->brief), escaped(type->help)));
    for (const GdMethod *const *table = type->methods; table && *table; table++)
        for (const GdMethod *method = *table; method->signature; method++)
            add_function(xml, "method", method->signature, method->help);
    add(xml, "</methods><members>");
    for (const GdProperty *property = type->properties; property && property->signature; property++)
        if (property->help) add_property(xml, property);
    add(xml, "</members><signals>");
    for (const GdSignal *signal = type->signals; signal && signal->signature; signal++)
        add_function(xml, "signal", signal->signature, signal->help);
    add(xml, "</signals><constants>");
    add_constants(xml, type->constants);
    add(xml, "</constants></class>");
    return gd_to_text(gd_call(gd_string(""), "join", xml));
}
