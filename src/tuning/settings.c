#include "tuning/settings.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/spell.h"

#include <math.h>
#include <string.h>

enum { BIPED, QUADRUPED, CART, COLUMNS };

static const struct {
    const char *name;
    size_t column; /* of the table */
    void (*change)(Settings *settings);
} presets[] = {{"biped", BIPED, NULL},
               {"quadruped", QUADRUPED, NULL},
               {"cart", CART, NULL},
               {"horse", QUADRUPED, lp_settings_make_horse},
               {"dog", QUADRUPED, lp_settings_make_dog}};

typedef struct SettingRow {
    lope_setting setting; /* first, so that a setting's address is its row's */
    size_t offset, size;
    double presets[COLUMNS];
} SettingRow;

#define NUMBER_ROW(name, unit, min, max, biped, quadruped, cart, meaning)                          \
    {{#name, unit, meaning, LOPE_SETTING_NUMBER, min, max},                                        \
     offsetof(Settings, name),                                                                     \
     sizeof(double),                                                                               \
     {biped, quadruped, cart}},
#define FLAG_ROW(name, biped, quadruped, cart, meaning)                                            \
    {{#name, "", meaning, LOPE_SETTING_FLAG, 0, 1},                                                \
     offsetof(Settings, name),                                                                     \
     sizeof(bool),                                                                                 \
     {biped, quadruped, cart}},

// clang-format off
static const SettingRow rows[] = {
    LP_SETTINGS(NUMBER_ROW, FLAG_ROW)
    {{"costs", "", "A table such as { road = 0.5, mud = 5, lava = false }. Each number multiplies a route's length on that material or kind of link, and false forbids it. Other ground costs 1.",
      LOPE_SETTING_COSTS, 0, LOPE_MAX_COSTS},
     offsetof(Settings, cost_count), offsetof(Settings, gait_count) - offsetof(Settings, cost_count), {0}},
    {{"gaits", "", "A list of { name, speed, turn_rate, stride_length, acceleration, min_time, footfalls }, slowest first. Each holds up to its speed and for at least its min_time, and its other numbers replace the tuning's.",
      LOPE_SETTING_GAITS, 0, LOPE_MAX_GAITS},
     offsetof(Settings, gait_count), sizeof(Settings) - offsetof(Settings, gait_count), {0}},
};
// clang-format on

_Static_assert(LP_COUNT(rows) <= 8 * sizeof(SettingMask), "every setting needs a bit");

const lope_setting *lope_setting_at(size_t index) {
    return index < LP_COUNT(rows) ? &rows[index].setting : NULL;
}

const lope_setting *lp_setting_search(const lope_setting *(*at)(size_t), const char *what,
                                      const char *name, lope_error *error) {
    if (!lp_check_given(name, "the setting's name", error)) return NULL;
    const lope_setting *setting;
    for (size_t i = 0; (setting = at(i)); i++) {
        if (setting->name[0] == name[0] && strcmp(setting->name, name) == 0) return setting;
    }
    if (!error) return NULL;
    Speller speller = {.word = name};
    for (size_t i = 0; (setting = at(i)); i++) lp_spell_offer(&speller, setting->name);
    lp_set_error(error, LOPE_ERROR_ARGUMENT, "unknown %s '%s'%s", what, name,
                 lp_spell_hint(&speller).text);
    return NULL;
}

const lope_setting *lope_setting_find(const char *name, lope_error *error) {
    return lp_setting_search(lope_setting_at, "setting", name, error);
}

const char *lope_preset_at(size_t index) {
    return index < LP_COUNT(presets) ? presets[index].name : NULL;
}

size_t lp_setting_row(const lope_setting *setting) {
    return (size_t)((const SettingRow *)setting - rows);
}

SettingMask lp_setting_bit(const lope_setting *setting) {
    return (SettingMask)1 << lp_setting_row(setting);
}

void lp_settings_copy(Settings *to, const Settings *from, SettingMask mask) {
    for (const SettingRow *row = rows; mask; row++, mask >>= 1) {
        if (mask & 1) memcpy((char *)to + row->offset, (const char *)from + row->offset, row->size);
    }
}

static void store(Settings *settings, const SettingRow *row, double value) {
    void *member = (char *)settings + row->offset;
    if (row->setting.kind == LOPE_SETTING_NUMBER) *(double *)member = value;
    if (row->setting.kind == LOPE_SETTING_FLAG) *(bool *)member = value != 0;
}

bool lp_check_is_plain(const lope_setting *setting, lope_error *error) {
    return setting->kind == LOPE_SETTING_NUMBER || setting->kind == LOPE_SETTING_FLAG ||
           lp_refuse(error, "%s is a list, not a number", setting->name);
}

bool lp_settings_set(Settings *settings, const lope_setting *setting, double value,
                     lope_error *error) {
    if (!lp_check_is_plain(setting, error)) return false;
    if (setting->kind == LOPE_SETTING_FLAG && value != 0 && value != 1) {
        return lp_refuse(error, "%s is %s, but must be 0 (false) or 1 (true)", setting->name,
                         lp_number(value).text);
    }
    if (!lp_check_range(value, setting->min, setting->max, setting->name, setting->unit, error)) {
        return false;
    }
    store(settings, (const SettingRow *)setting, value);
    return true;
}

double lp_settings_get(const Settings *settings, const lope_setting *setting) {
    const void *member = (const char *)settings + ((const SettingRow *)setting)->offset;
    if (setting->kind == LOPE_SETTING_FLAG) return *(const bool *)member;
    return *(const double *)member;
}

bool lp_settings_preset(Settings *settings, const char *preset, lope_error *error) {
    Speller speller = {.word = preset};
    for (size_t p = 0; p < LP_COUNT(presets); p++) {
        if (preset && strcmp(preset, presets[p].name) != 0) {
            lp_spell_offer(&speller, presets[p].name);
            continue;
        }
        memset(settings, 0, sizeof *settings);
        for (size_t i = 0; i < LP_COUNT(rows); i++)
            store(settings, &rows[i], rows[i].presets[presets[p].column]);
        if (presets[p].change) presets[p].change(settings);
        return true;
    }
    return lp_refuse(error,
                     "unknown preset '%s' (there are biped, quadruped, cart, horse and dog)%s",
                     preset, lp_spell_hint(&speller).text);
}

bool lp_check_whole(double value, const char *name, lope_error *error) {
    return value == floor(value) ||
           lp_refuse(error, "%s is %s, but must be a whole number", name, lp_number(value).text);
}

bool lp_settings_check(const Settings *settings, lope_error *error) {
    if (!lp_check_whole(settings->groups, "groups", error) ||
        !lp_check_whole(settings->ignore_groups, "ignore_groups", error) ||
        !lp_check_whole(settings->collides_with, "collides_with", error))
        return false;
    if (fmod(settings->legs, 2) != 0)
        return lp_refuse(error, "legs is %s, but must be 0, 2, 4, 6 or 8",
                         lp_number(settings->legs).text);
    if (!lp_check_phases(settings, error)) return false;
    if (settings->height >= 2 * settings->radius) return true;
    return lp_refuse(error, "height is %s, but must be at least twice the radius of %s m",
                     lp_number(settings->height).text, lp_number(settings->radius).text);
}

bool lp_settings_take(Settings *settings, const lope_tuning *tuning, lope_error *error) {
    if (!tuning) return lp_settings_preset(settings, NULL, error);
    if (!lp_settings_check(&tuning->settings, error)) return false;
    *settings = tuning->settings;
    return true;
}
