/* What a mover and a camera share: settings as properties, on top of a preset or a tuning file.
 *
 * Each setting is two properties. The one with its name shows the value in force, and is not
 * stored. "overrides/NAME" is stored, and is null unless the node overrides the setting. So an
 * override survives in a scene even when it equals the class's default. */
#ifndef LOPE_GODOT_TUNED_H
#define LOPE_GODOT_TUNED_H

#include "hosts/godot/nodes/world.h"

typedef struct Tuned Tuned;

typedef struct Settings {
    GdClass *type;
    const GdProperty *own; /* the class's other properties, which come first */
    const lope_setting *(*at)(size_t index);
    const char *word; /* as in world:add_WORD */
    const char *(*tuning)(const Tuned *tuned);
    /* For a node that has its object. A nil value removes the override. */
    Var (*read)(Tuned *tuned, const lope_setting *setting);
    bool (*write)(Tuned *tuned, const lope_setting *setting, Var value, lope_error *error);
    /* lg_list_settings fills these. */
    size_t first, count;
    const lope_setting **rows;
    Var texts;
} Settings;

struct Tuned {
    Member member;
    const Settings *settings;
    Var base; /* a Dictionary of the tuning's own values, for a node without its object */
    int64_t base_time;
};

/* Gives the class its properties; and frees them. */
void lg_list_settings(Settings *settings);
void lg_free_settings(Settings *settings);

extern Settings lg_mover_settings, lg_camera_settings;

/* A Dictionary of the overrides, by their names in Lua. */
Var lg_overrides(const Tuned *tuned);

/* These take a property from `first` on. */
Var lg_get_setting(Tuned *tuned, size_t property);
void lg_set_setting(Tuned *tuned, size_t property, Var value);

/* The preset or the file has changed. */
void lg_retune(Tuned *tuned);

/* Appends why the tuning, with these overrides, would be refused. */
void lg_warn_of_tuning(const Tuned *tuned, Var overrides, Var warnings);

Var lg_setting_reverts_to(void *self, size_t property);
void lg_tuned_destroy(void *self);

extern const GdMethod lg_tuned_methods[];

/* Reads and writes one layer of a mask that is a property, whose name is the row's text. */
Var lg_get_layer(const GdCall *call);
Var lg_set_layer(const GdCall *call);

#endif
