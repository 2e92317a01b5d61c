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

/* Of the numbers and flags, and the same on every machine. */
uint64_t lp_settings_digest(const Settings *settings);

/* A mask as files hold it, where the gaits are bit 0; and back, without the bits of no setting. */
uint64_t lp_mask_to_file(SettingMask mask);
SettingMask lp_mask_from_file(uint64_t bits);

void lp_settings_write(Writer *writer, const Settings *settings, SettingMask mask);

/* Replaces those that were written, and says which. Gaits go in `room`, for LOPE_MAX_GAITS. */
bool lp_settings_read(Source *source, Settings *settings, SettingMask *mask, lope_gait *room);

/* These need not keep the rules between settings, and may have any top speed that a scale gives. */
bool lp_settings_read_scaled(Source *source, Settings *settings);

#endif
