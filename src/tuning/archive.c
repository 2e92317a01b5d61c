#include "tuning/archive.h"

#include "base/error.h"

#define FASTEST_SCALED 1e10 /* m/s */

#define COUNT_ONE(...) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
enum { PLAIN_ROWS = 0 LP_SETTINGS(COUNT_ONE, COUNT_ONE) };

/* The gaits are the table's last row, whose index grows with each new setting. So files store them
 * as bit 0. */
#define GAITS_BIT ((SettingMask)1 << PLAIN_ROWS)

#define RECORD_TYPE lope_gait
RECORD(gait, AS_SIGNED(speed, LARGEST), AS_SIGNED(turn_rate, LARGEST),
       AS_SIGNED(stride_length, LARGEST));
#undef RECORD_TYPE

SettingMask lp_settings_all(void) {
    return GAITS_BIT | (GAITS_BIT - 1);
}

static bool same_bits(double a, double b) {
    return digest_double(0, a) == digest_double(0, b);
}

static bool same_gaits(const Settings *a, const Settings *b) {
    if (a->gait_count != b->gait_count) return false;
    for (size_t i = 0; i < a->gait_count; i++) {
        const lope_gait *x = &a->gaits[i], *y = &b->gaits[i];
        if (strcmp(x->name, y->name) != 0 || !same_bits(x->speed, y->speed) ||
            !same_bits(x->turn_rate, y->turn_rate) ||
            !same_bits(x->stride_length, y->stride_length))
            return false;
    }
    return true;
}

SettingMask lp_settings_differing(const Settings *a, const Settings *b) {
    SettingMask mask = same_gaits(a, b) ? 0 : GAITS_BIT;
    for (size_t row = 0; row < PLAIN_ROWS; row++) {
        const lope_setting *setting = lope_setting_at(row);
        if (!same_bits(lp_settings_get(a, setting), lp_settings_get(b, setting)))
            mask |= (SettingMask)1 << row;
    }
    return mask;
}

bool lp_settings_equal(const Settings *a, const Settings *b) {
    return memcmp((const void *)a, (const void *)b, PLAIN_SETTING_BYTES) == 0 && same_gaits(a, b);
}

uint64_t lp_settings_digest(const Settings *settings) {
    uint64_t digest = 0;
#define DIGEST_ONE(name, ...) digest = digest_double(digest, (double)settings->name);
    LP_SETTINGS(DIGEST_ONE, DIGEST_ONE)
    return digest;
}

uint64_t lp_mask_to_file(SettingMask mask) {
    return (mask & ~GAITS_BIT) << 1 | ((mask & GAITS_BIT) != 0);
}

SettingMask lp_mask_from_file(uint64_t bits) {
    return (bits >> 1 & (GAITS_BIT - 1)) | (bits & 1 ? GAITS_BIT : 0);
}

void lp_settings_write(Writer *writer, const Settings *settings, SettingMask mask) {
    SettingMask plain = mask & ~GAITS_BIT;
    write_varint(writer, lp_mask_to_file(mask));
    for (size_t row = 0; plain >> row; row++) {
        if (plain >> row & 1) write_double(writer, lp_settings_get(settings, lope_setting_at(row)));
    }
    if (mask == plain) return;
    write_varint(writer, settings->gait_count);
    for (size_t i = 0; i < settings->gait_count; i++) {
        lp_text_write(writer, settings->gaits[i].name);
        lp_record_write(writer, &gait_record, &settings->gaits[i]);
    }
}

static bool read_gaits(Source *source, Settings *settings, lope_gait *gaits) {
    if (!gaits) return lp_damaged(source, "gaits cannot be scaled");
    memset(gaits, 0, LOPE_MAX_GAITS * sizeof *gaits);
    uint64_t count = read_varint(&source->reader);
    if (!source_holds(source, count <= LOPE_MAX_GAITS, "there are too many gaits")) return false;
    for (size_t i = 0; i < count; i++) {
        Excerpt name;
        if (!lp_text_read(source, &name) ||
            !source_holds(source, name.length > 0 && name.length < sizeof gaits[i].name,
                          "a gait's name is wrong") ||
            !lp_record_read(source, &gait_record, &gaits[i]))
            return false;
        memcpy(gaits[i].name, name.bytes, name.length);
    }
    settings->gaits = gaits;
    settings->gait_count = (size_t)count;
    return lp_check_gaits(gaits, (size_t)count, NULL) ||
           lp_damaged(source, "a gait is out of range");
}

static bool read_setting(Source *source, Settings *settings, size_t row, bool scaled) {
    const lope_setting *setting = lope_setting_at(row);
    double value = read_double(&source->reader);
    if (lp_settings_set(settings, setting, value, NULL)) return true;
    bool is_speed = strcmp(setting->name, "max_speed") == 0;
    settings->max_speed = value;
    return source_holds(source, scaled && is_speed && value >= 0 && value <= FASTEST_SCALED,
                        "a setting is out of range");
}

/* `room` is NULL for scaled settings, which have no gaits. */
static bool read_some(Source *source, Settings *settings, SettingMask *mask, lope_gait *room) {
    uint64_t bits = read_varint(&source->reader);
    SettingMask plain = bits >> 1;
    if (!source_holds(source, plain < GAITS_BIT, "a setting is of no known kind")) return false;
    for (size_t row = 0; plain >> row; row++) {
        if (plain >> row & 1 && !read_setting(source, settings, row, !room)) return false;
    }
    *mask = lp_mask_from_file(bits);
    return bits & 1 ? read_gaits(source, settings, room) : source_holds(source, true, "");
}

bool lp_settings_read(Source *source, Settings *settings, SettingMask *mask, lope_gait *room) {
    return read_some(source, settings, mask, room) &&
           source_holds(source, lp_settings_check(settings, NULL), "a tuning breaks its rules");
}

bool lp_settings_read_scaled(Source *source, Settings *settings) {
    return read_some(source, settings, &(SettingMask){0}, NULL);
}
