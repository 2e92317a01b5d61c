#include "hosts/godot/nodes/tuned.h"

#include "hosts/godot/nodes/files.h"
#include "hosts/godot/nodes/output.h"
#include "hosts/godot/nodes/values.h"

#include <stdlib.h>
#include <string.h>

/* Milliseconds for which the inspector shows a tuning's values without reading its files again. */
#define BASE_LIFE 1000

/* ---- The properties ---- */

static bool is_collision_mask(const lope_setting *setting) {
    return strcmp(setting->name, "collides_with") == 0;
}

static bool is_mask(const lope_setting *setting) {
    return setting->kind == LOPE_SETTING_NUMBER && setting->max == UINT32_MAX;
}

static const char *property_name(const lope_setting *setting) {
    return is_collision_mask(setting) ? "collision_mask" : setting->name;
}

static GDExtensionVariantType type_of(const lope_setting *setting) {
    if (setting->kind == LOPE_SETTING_FLAG) return GD_TYPE(BOOL);
    if (setting->kind == LOPE_SETTING_GAITS) return GD_TYPE(ARRAY);
    if (setting->kind == LOPE_SETTING_COSTS) return GD_TYPE(DICTIONARY);
    return is_mask(setting) || strcmp(setting->name, "legs") == 0 ? GD_TYPE(INT) : GD_TYPE(FLOAT);
}

/* A copy that lasts as long as the class. */
static const char *lasting(Settings *settings, const char *text) {
    size_t size = strlen(text) + 1;
    Var bytes = gd_bytes(text, size);
    gd_append(settings->texts, bytes);
    return gd_to_bytes(bytes, &size);
}

static const char *range_hint(const lope_setting *setting) {
    Var unit = gd_call(gd_string(setting->unit), "replace", gd_string("degrees"), gd_string("°"));
    unit = gd_call(gd_call(unit, "replace", gd_string("^2"), gd_string("²")), "replace",
                   gd_string("^3"), gd_string("³"));
    return gd_format("%s,%s,%s%s%s%s", gd_to_text(gd_float(setting->min)),
                     gd_to_text(gd_float(setting->max)),
                     type_of(setting) == GD_TYPE(INT) ? "1" : "0.001",
                     setting->max - setting->min > 180 ? ",hide_control" : "",
                     *setting->unit ? ",suffix:" : "", gd_to_text(unit));
}

static GdProperty shown_property(Settings *settings, const lope_setting *setting) {
    GdProperty property = {lasting(settings, gd_format("%s: %s", property_name(setting),
                                                       gd_type_name(type_of(setting)))),
                           setting->meaning, .without = GD_STORED};
    if (is_mask(setting)) {
        property.hint = is_collision_mask(setting) ? GD_HINT_LAYERS : GD_HINT_FLAGS;
        property.hint_text = is_collision_mask(setting) ? "" : "1,2,4,8,16,32,64,128";
    } else if (setting->kind == LOPE_SETTING_NUMBER) {
        property.hint = GD_HINT_RANGE;
        property.hint_text = lasting(settings, range_hint(setting));
        property.help = lasting(settings, gd_format("%s From %s to %s%s%s.", setting->meaning,
                                                    gd_to_text(gd_float(setting->min)),
                                                    gd_to_text(gd_float(setting->max)),
                                                    *setting->unit ? " " : "", setting->unit));
    }
    return property;
}

/* The collision mask comes first, so that it is in the last group of the class's own. */
static void list_rows(Settings *settings) {
    size_t count = 0;
    while (settings->at(count)) count++;
    settings->rows = gd_alloc(count, sizeof(const lope_setting *));
    settings->count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < count; i++)
            if (is_collision_mask(settings->at(i)) == (pass == 0))
                settings->rows[settings->count++] = settings->at(i);
}

void lg_list_settings(Settings *settings) {
    gd_keep(&settings->texts, gd_empty(GD_TYPE(ARRAY)));
    list_rows(settings);
    size_t first = 0, count = settings->count;
    while (settings->own[first].signature) first++;
    settings->first = first;
    GdProperty *properties = gd_alloc(first + 2 * count + 1, sizeof *properties);
    memcpy(properties, settings->own, first * sizeof *properties);
    for (size_t i = 0; i < count; i++) {
        const char *stored = gd_format("overrides/%s", property_name(settings->rows[i]));
        properties[first + i] = shown_property(settings, settings->rows[i]);
        properties[first + count + i] =
            (GdProperty){lasting(settings, stored), .without = GD_SHOWN};
    }
    if (!settings->own[first - 1].group) properties[first].group = "Collision";
    properties[first + 1].group = "Settings";
    settings->type->properties = properties;
}

void lg_free_settings(Settings *settings) {
    free((void *)settings->type->properties);
    free(settings->rows);
    gd_keep(&settings->texts, GD_NIL);
}

/* ---- The tuning's own values ---- */

static const char TRIAL[] =
    "local word, tuning, overrides = ...\n"
    "local object, values = world['add_' .. word](world, { tuning = tuning }), {}\n"
    "for _, setting in ipairs(word == 'mover' and lope.settings() or lope.camera_settings()) do\n"
    "  values[setting.name] = object:get(setting.name)\n"
    "end\n"
    "if overrides then object:set(overrides) end\n"
    "return values";

static void keep_quiet(void *user, lope_log_level level, const char *message) {
    (void)user, (void)level, (void)message;
}

/* A file that the game names may be outside res://, as a mod's is. */
static bool let_in(lope_script *script, const char *tuning, lope_error *error) {
    const char *folder = gd_to_text_or_null(gd_call(gd_string(tuning), "get_base_dir"));
    return !folder || lope_script_add_root(script, folder, error);
}

/* Tries the tuning in a world of its own. */
static bool try_tuning(const Tuned *tuned, Var overrides, Var *values, lope_error *error) {
    lope_world_def def = lope_world_defaults();
    def.log = keep_quiet;
    lope_world *core = lope_world_create(&def, error);
    lope_script *script = core ? lg_create_script(core, false, error) : NULL;
    const char *tuning = tuned->settings->tuning(tuned);
    Var arguments[] = {gd_string(tuned->settings->word), tuning ? gd_string(tuning) : GD_NIL,
                       overrides};
    bool ran = script && let_in(script, tuning, error) &&
               lg_run_lua(script, NULL, TRIAL, arguments, COUNT_OF(arguments), values, error);
    lope_script_destroy(script);
    lope_world_destroy(core);
    return ran;
}

/* An empty Lua table comes as a Dictionary. */
static Var typed(const lope_setting *setting, Var value) {
    bool fits = gd.variant_can_convert_strict(gd_type(value), type_of(setting));
    return fits ? gd_convert(type_of(setting), value) : gd_empty(type_of(setting));
}

static Var base_value(Tuned *tuned, const lope_setting *setting) {
    int64_t now = gd_to_int(gd_call(gd_singleton("Time"), "get_ticks_msec"));
    if (gd_is_nil(tuned->base) || now - tuned->base_time > BASE_LIFE) {
        Var values = gd_empty(GD_TYPE(DICTIONARY));
        lope_error error;
        try_tuning(tuned, GD_NIL, &values, &error);
        gd_keep(&tuned->base, values);
        tuned->base_time = now;
    }
    return typed(setting, gd_get(tuned->base, setting->name));
}

void lg_retune(Tuned *tuned) {
    gd_keep(&tuned->base, GD_NIL);
    lg_renew(&tuned->member);
    gd_call(tuned->member.object.node, "notify_property_list_changed");
    gd_call(tuned->member.object.node, "update_configuration_warnings");
    gd_call(tuned->member.object.node, "update_gizmos");
}

void lg_warn_of_tuning(const Tuned *tuned, Var overrides, Var warnings) {
    lope_error error;
    if (!try_tuning(tuned, overrides, NULL, &error)) gd_append(warnings, gd_string(error.message));
}

/* ---- Overrides ---- */

static Var *override_of(const Tuned *tuned, size_t row) {
    return &tuned->member.object.values[tuned->settings->first + tuned->settings->count + row];
}

static Var unshared(Var value) {
    return gd_type(value) >= GD_TYPE(DICTIONARY) ? gd_call(value, "duplicate", gd_bool(true))
                                                 : value;
}

Var lg_overrides(const Tuned *tuned) {
    Var overrides = gd_empty(GD_TYPE(DICTIONARY));
    for (size_t row = 0; row < tuned->settings->count; row++)
        if (!gd_is_nil(*override_of(tuned, row)))
            gd_set(overrides, tuned->settings->rows[row]->name, *override_of(tuned, row));
    return overrides;
}

Var lg_get_setting(Tuned *tuned, size_t property) {
    const Settings *settings = tuned->settings;
    size_t row = property - settings->first;
    if (row >= settings->count) return tuned->member.object.values[property];
    const lope_setting *setting = settings->rows[row];
    if (lg_ready(&tuned->member)) return typed(setting, settings->read(tuned, setting));
    Var override = *override_of(tuned, row);
    return unshared(gd_is_nil(override) ? base_value(tuned, setting) : override);
}

static bool check_range(const lope_setting *setting, Var value, lope_error *error) {
    if (setting->kind != LOPE_SETTING_NUMBER || gd_is_nil(value)) return true;
    double number = gd_to_float(value);
    return (number >= setting->min && number <= setting->max) ||
           lg_refuse(error,
                     gd_format("%s is %s, but must be from %s to %s %s", property_name(setting),
                               gd_to_text(value), gd_to_text(gd_float(setting->min)),
                               gd_to_text(gd_float(setting->max)), setting->unit));
}

static bool override(Tuned *tuned, size_t row, Var value, lope_error *error) {
    const lope_setting *setting = tuned->settings->rows[row];
    Member *member = &tuned->member;
    if (!check_range(setting, value, error)) return false;
    if (member->id && !tuned->settings->write(tuned, setting, value, error)) return false;
    gd_keep(override_of(tuned, row), unshared(value));
    if (!member->id) lg_renew(member);
    if (member->in_tree && gd_in_editor()) {
        gd_call(member->object.node, "update_configuration_warnings");
        gd_call(member->object.node, "update_gizmos");
    }
    return true;
}

void lg_set_setting(Tuned *tuned, size_t property, Var value) {
    const Settings *settings = tuned->settings;
    size_t place = property - settings->first, row = place % settings->count;
    /* That is how the inspector's arrow, and an undo, put a value back. */
    if (place == row && gd_in_editor() && gd_equal(value, base_value(tuned, settings->rows[row])))
        value = GD_NIL;
    lope_error error;
    if (!override(tuned, row, value, &error)) lg_report(&tuned->member.object, error.message);
}

Var lg_setting_reverts_to(void *self, size_t property) {
    Tuned *tuned = self;
    size_t row = property - tuned->settings->first;
    if (property < tuned->settings->first || row >= tuned->settings->count) return GD_NIL;
    return unshared(base_value(tuned, tuned->settings->rows[row]));
}

void lg_tuned_destroy(void *self) {
    Tuned *tuned = self;
    gd_keep(&tuned->base, GD_NIL);
    lg_member_destroy(self);
}

/* ---- Methods ---- */

static Var unset(const GdCall *call) {
    Tuned *tuned = call->self;
    const char *name = gd_to_text(call->arguments[0]);
    lope_error error;
    for (size_t row = 0; row < tuned->settings->count; row++)
        if (strcmp(name, property_name(tuned->settings->rows[row])) == 0)
            return lg_outcome(call, override(tuned, row, GD_NIL, &error), &error);
    return lg_outcome(call, lg_refuse(&error, gd_format("there is no setting '%s'", name)), &error);
}

static int64_t layer_bit(const GdCall *call) {
    int64_t layer = gd_to_int(call->arguments[0]);
    if (layer >= 1 && layer <= 32) return (int64_t)1 << (layer - 1);
    lope_error error;
    lg_outcome(call, lg_refuse(&error, "a layer's number must be from 1 to 32"), &error);
    return 0;
}

Var lg_get_layer(const GdCall *call) {
    const GdObject *object = call->self;
    return gd_bool(gd_to_int(gd_get(object->node, call->method->with.text)) & layer_bit(call));
}

Var lg_set_layer(const GdCall *call) {
    const GdObject *object = call->self;
    int64_t mask = gd_to_int(gd_get(object->node, call->method->with.text)), bit = layer_bit(call);
    gd_set(object->node, call->method->with.text,
           gd_int(gd_to_bool(call->arguments[1]) ? mask | bit : mask & ~bit));
    return GD_NIL;
}

const GdMethod lg_tuned_methods[] = {
    {"unset(setting: String) -> bool", unset,
     "Removes the override of a setting, so that it follows the tuning again."},
    {"get_collision_mask_value(layer_number: int) -> bool",
     lg_get_layer,
     "Whether a layer, from 1 to 32, is in [member collision_mask].",
     {.text = "collision_mask"}},
    {"set_collision_mask_value(layer_number: int, value: bool)",
     lg_set_layer,
     "Puts a layer in [member collision_mask], or takes it out.",
     {.text = "collision_mask"}},
    {0}};
