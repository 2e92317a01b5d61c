#include "tuning/camera_settings.h"

#include "base/error.h"
#include "base/memory.h"
#include "tuning/settings.h"

#include <string.h>

typedef struct CameraSettingRow {
    lope_setting setting; /* first, so that a setting's address is its row's */
    size_t offset;
} CameraSettingRow;

#define ROW(name, unit, min, max, usual, meaning)                                                  \
    {{#name, unit, meaning, LOPE_SETTING_NUMBER, min, max}, offsetof(CameraSettings, name)},
#define USUAL(name, unit, min, max, usual, meaning) .name = (usual),

static const CameraSettingRow rows[] = {LP_CAMERA_SETTINGS(ROW)};

CameraSettings lp_camera_default_settings(void) {
    return (CameraSettings){LP_CAMERA_SETTINGS(USUAL)};
}

const lope_setting *lope_camera_setting_at(size_t index) {
    return index < LP_COUNT(rows) ? &rows[index].setting : NULL;
}

const lope_setting *lope_camera_setting_find(const char *name, lope_error *error) {
    return lp_setting_search(lope_camera_setting_at, "camera setting", name, error);
}

bool lp_camera_settings_get(const CameraSettings *settings, const char *key, double *value,
                            lope_error *error) {
    const CameraSettingRow *row = (const CameraSettingRow *)lope_camera_setting_find(key, error);
    if (!row || !lp_check_given(value, "value", error)) return false;
    memcpy(value, (const char *)settings + row->offset, sizeof *value);
    return true;
}

double lope_camera_setting_default(const char *name) {
    CameraSettings settings = lp_camera_default_settings();
    double value = 0;
    lp_camera_settings_get(&settings, name, &value, NULL);
    return value;
}

bool lp_camera_settings_set(CameraSettings *settings, lope_camera_settings changes,
                            lope_error *error) {
    CameraSettings next = *settings;
    if (changes.count > 0 && !(lp_check_given(changes.keys, "keys", error) &&
                               lp_check_given(changes.values, "values", error)))
        return false;
    for (size_t i = 0; i < changes.count; i++) {
        const lope_setting *setting = lope_camera_setting_find(changes.keys[i], error);
        if (!setting || !lp_check_range(changes.values[i], setting->min, setting->max,
                                        setting->name, setting->unit, error))
            return false;
        memcpy((char *)&next + ((const CameraSettingRow *)setting)->offset, &changes.values[i],
               sizeof(double));
    }
    if (!lp_check_whole(next.collides_with, "collides_with", error)) return false;
    if (next.min_pitch > next.max_pitch) {
        return lp_refuse(error,
                         "min_pitch is %s, but must not be above the max_pitch of %s degrees",
                         lp_number(next.min_pitch).text, lp_number(next.max_pitch).text);
    }
    *settings = next;
    return true;
}

bool lope_camera_check(lope_camera_settings settings, lope_error *error) {
    CameraSettings usual = lp_camera_default_settings();
    return lp_camera_settings_set(&usual, settings, error);
}
