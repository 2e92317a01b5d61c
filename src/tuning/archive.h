/* Settings as bytes. They are named by their rows, so a new one goes at the end of the table, and
 * a file that lacks it gets the first preset's. */
#ifndef LOPE_TUNING_ARCHIVE_H
#define LOPE_TUNING_ARCHIVE_H

#include "base/record.h"
#include "tuning/settings.h"

SettingMask lp_settings_all(void);

/* Those whose bits differ. */
SettingMask lp_settings_differing(const Settings *a, const Settings *b);
bool lp_settings_equal(const Settings *a, const Settings *b);

void lp_settings_write(Writer *writer, const Settings *settings, SettingMask mask);

/* Replaces those that were written, and says which. Gaits go in `room`, for LOPE_MAX_GAITS. */
bool lp_settings_read(Source *source, Settings *settings, SettingMask *mask, lope_gait *room);

/* These need not keep the rules between settings, and may have any top speed that a scale gives. */
bool lp_settings_read_scaled(Source *source, Settings *settings);

#endif
