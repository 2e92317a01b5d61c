/* The settings table. Each setting is declared here and nowhere else: the struct, the presets,
 * validation, Lua access and the reference page all come from these rows. The presets of real
 * animals are in animals.c, as differences from the quadruped. */
#ifndef LOPE_TUNING_SETTINGS_H
#define LOPE_TUNING_SETTINGS_H

#include <lope/tuning.h>

#include <math.h>

// clang-format off
/* NUMBER(name, unit, min, max, biped, quadruped, cart, meaning)
 * FLAG(name, biped, quadruped, cart, meaning) */
#define LP_SETTINGS(NUMBER, FLAG) \
    NUMBER(radius, "m", 0.01, 100, 0.35, 0.4, 0.7, \
        "Half the body's width.") \
    NUMBER(height, "m", 0.02, 200, 1.8, 1.6, 1.4, \
        "From the feet to the top of the body; at least twice the radius.") \
    NUMBER(length, "m", 0, 200, 0, 2.2, 3, \
        "From nose to tail. Up to twice the radius, the body is an upright capsule.") \
    NUMBER(step_height, "m", 0, 100, 0.4, 0.4, 0.15, \
        "The tallest step that it walks up, or down without leaving the ground.") \
    NUMBER(max_slope, "degrees", 0, 89, 45, 45, 25, \
        "The steepest ground that it stands on. Anything steeper is a wall.") \
    NUMBER(max_speed, "m/s", 0, 1000, 6, 6, 6, \
        "Top speed along the floor.") \
    NUMBER(reverse_speed, "m/s", 0, 1000, 3, 1.5, 2, \
        "Top speed tail first. At 0 it never backs up.") \
    NUMBER(acceleration, "m/s^2", 0.001, 1e6, 30, 12, 4, \
        "How quickly it gains speed.") \
    NUMBER(braking, "m/s^2", 0.001, 1e6, 40, 16, 8, \
        "How quickly it loses speed. Low values slide.") \
    FLAG(strafe, true, false, false, \
        "True: velocity follows the input, and facing catches up. False: it moves only along its facing.") \
    NUMBER(turn_rate, "degrees/s", 0, 1e6, 720, 90, 90, \
        "The fastest turn on the move. The turning circle's radius is speed over this.") \
    NUMBER(turn_acceleration, "degrees/s^2", 0, 1e7, 0, 720, 360, \
        "How quickly a turn starts and ends; 0 is no limit. Low values feel heavy.") \
    NUMBER(reverse_turn_scale, "", 0.01, 100, 1, 1.5, 1, \
        "Backing up turns this many times faster.") \
    NUMBER(min_turn_radius, "m", 0, 1e4, 0, 0, 4, \
        "The tightest circle at any speed. Above 0 it can neither pivot, strafe nor tighten by slowing.") \
    NUMBER(pivot_rate, "degrees/s", 0, 1e6, 720, 180, 0, \
        "The turn rate of a pivot. At 0 it does not pivot.") \
    NUMBER(aligned_angle, "degrees", 0, 180, 11.5, 11.5, 11.5, \
        "The heading error within which it counts as aligned, and a pivot ends.") \
    NUMBER(arrive_radius, "m", 0, 1e4, 0.25, 0.25, 0.5, \
        "How near along the floor counts as there, for a goal up to the body's height above or below the feet.") \
    FLAG(ensure_arrival, true, true, true, \
        "After behaviours have run, slow down, back up or loop as the goal needs. False leaves that to behaviours, and may orbit.") \
    NUMBER(blocked_time, "s", 0.01, 1e6, 1, 1, 1, \
        "How long it pushes without getting anywhere before an order ends as blocked.") \
    NUMBER(up_rate, "degrees/s", 0, 1e6, 360, 360, 360, \
        "The fastest that it rolls over to a new gravity; 0 is no limit. On a planet it needs speed over radius.") \
    NUMBER(air_control, "", 0, 1, 0.3, 0.1, 0, \
        "The share of its acceleration that it has in the air, and of its turn rate unless it strafes.") \
    NUMBER(jump_height, "m", 0, 1000, 1.25, 1, 0, \
        "How high a jump lifts the feet.") \
    NUMBER(coyote_time, "s", 0, 10, 0.1, 0.1, 0, \
        "How long after leaving the ground it may still jump.") \
    NUMBER(jump_buffer, "s", 0, 10, 0.1, 0.1, 0, \
        "How long a jump asked for in the air waits for the landing.") \
    NUMBER(crouch_height, "m", 0.02, 200, 1.1, 1.1, 1.4, \
        "The body's height when crouched.") \
    NUMBER(crouch_speed, "m/s", 0, 1000, 3, 3, 6, \
        "Top speed when crouched.") \
    NUMBER(swim_speed, "m/s", 0, 1000, 3, 2.5, 1, \
        "Top speed through water.") \
    NUMBER(buoyancy, "", 0, 10, 1.25, 1.25, 0.5, \
        "The lift when wholly under water, over its weight. Above 1 it floats, with the inverse of this under water.") \
    NUMBER(climb_height, "m", 0, 100, 0.8, 0.6, 0, \
        "The highest bank above the water that it climbs out onto.") \
    NUMBER(drag, "1/s", 0, 1000, 4, 4, 4, \
        "How quickly water slows it, and a flow takes it along.") \
    NUMBER(root_motion_scale, "", 0, 1000, 1, 1, 1, \
        "Multiplies the translation of root motion.") \
    NUMBER(mass, "kg", 0.001, 1e9, 70, 400, 300, \
        "What forces act on.") \
    NUMBER(weight_scale, "", 0, 1000, 1, 1, 1, \
        "Multiplies the weight that it puts on a dynamic solid.") \
    NUMBER(push_scale, "", 0, 1000, 1, 1, 1, \
        "Multiplies the shove that it gives a dynamic solid.") \
    NUMBER(max_bend, "degrees", 0, 180, 0, 45, 0, \
        "The most that the spine bends, from tail to nose. For animation only.") \
    NUMBER(max_lean, "degrees", 0, 89, 20, 15, 0, \
        "The most that it leans into a turn. For animation only.") \
    NUMBER(stride_length, "m", 0.001, 1000, 2, 2.4, 2.2, \
        "The distance of one cycle of stride_phase.") \
    FLAG(avoid, true, true, true, \
        "Steer round other movers while under an order.") \
    FLAG(solid, true, true, true, \
        "Block other movers, and be blocked by them.") \
    NUMBER(priority, "", -1e6, 1e6, 0, 0, 0, \
        "Movers of a lower priority make way for it, and it leaves the dodging to them.") \
    NUMBER(groups, "", 0, 4294967295.0, 1, 1, 1, \
        "The groups that it is in, as a sum of 1, 2, 4 and so on.") \
    NUMBER(ignore_groups, "", 0, 4294967295.0, 0, 0, 0, \
        "It and the movers in these groups pass through each other, and do not dodge.") \
    NUMBER(drop_height, "m", 0, 100, 0, 0, 0, \
        "Routes may walk off drops this high.") \
    NUMBER(jump_distance, "m", 0, 100, 0, 0, 0, \
        "Routes may jump gaps this wide.") \
    NUMBER(grip, "m/s^2", 0, 1e6, 0, 0, 0, \
        "The most sideways acceleration; 0 is no limit. Low values make fast turns wide.") \
    NUMBER(jerk, "m/s^3", 0, 1e9, 0, 0, 0, \
        "How quickly its acceleration changes; 0 is no limit. Low values answer late.") \
    NUMBER(uphill_scale, "", 0.01, 1, 1, 1, 1, \
        "The share of its top speed that is left straight up the steepest ground that it stands on.") \
    NUMBER(pivot_offset, "m", 0, 100, 0, 0, 0, \
        "How far behind its middle it turns on the spot.") \
    NUMBER(legs, "", 0, LOPE_MAX_LEGS, 0, 0, 0, \
        "0, 2, 4, 6 or 8 legs, whose feet are placed on the ground. For animation only.") \
    NUMBER(hip_height, "m", 0, 200, 0, 0, 0, \
        "From the ground to the top of a leg; 0 takes it from the height. For animation only.") \
    FLAG(cling, false, false, false, \
        "Keep to the ground round an outer edge that gravity wraps round, at any speed and whatever the up_rate.") \
    NUMBER(collides_with, "", 0, 4294967295.0, 4294967295.0, 4294967295.0, 4294967295.0, \
        "The layers of the solids that it meets, as a sum of 1, 2, 4 and so on. It passes through the rest.")
// clang-format on

#define LP_NUMBER_MEMBER(name, ...) double name;
#define LP_FLAG_MEMBER(name, ...) bool name;
#define LP_SKIP(...)

typedef struct Gait {
    lope_gait band;
    lope_gait_style style;
} Gait;

/* A plain copy shares the costs and gaits of its source. Call lp_settings_keep_costs and
 * lp_settings_keep_gaits on a copy that will outlive the source. */
typedef struct Settings {
    LP_SETTINGS(LP_NUMBER_MEMBER, LP_SKIP)
    LP_SETTINGS(LP_SKIP, LP_FLAG_MEMBER)
    size_t cost_count;
    const lope_cost *costs; /* sorted by name */
    size_t gait_count;
    const Gait *gaits;
} Settings;

#define LP_NUMBER_BYTES(...) +sizeof(double) // NOLINT(bugprone-macro-parentheses): a term of a sum
#define LP_FLAG_BYTES(...) +sizeof(bool)     // NOLINT(bugprone-macro-parentheses)

/* The numbers and then the flags lie together at the start, with no padding. */
enum { PLAIN_SETTING_BYTES = 0 LP_SETTINGS(LP_NUMBER_BYTES, LP_FLAG_BYTES) };

struct lope_tuning {
    Settings settings;
    lope_allocator allocator;
};

/* A set of settings: bit n is row n. */
typedef uint64_t SettingMask;

/* Finds a name in a table. `what` is for the error, which offers the nearest real name. */
const lope_setting *lp_setting_search(const lope_setting *(*at)(size_t), const char *what,
                                      const char *name, lope_error *error);

size_t lp_setting_row(const lope_setting *setting);
SettingMask lp_setting_bit(const lope_setting *setting);

/* Copies the settings in `mask`. */
void lp_settings_copy(Settings *to, const Settings *from, SettingMask mask);

/* Copies the gaits into `room`, which holds LOPE_MAX_GAITS, and points the settings at it. */
void lp_settings_keep_gaits(Settings *settings, Gait *room);
bool lp_check_gaits(const Gait *gaits, size_t count, lope_error *error);

/* Checks that each list of phases suits the number of legs. */
bool lp_check_phases(const Settings *settings, lope_error *error);

/* Copies the costs into `room`, which must hold them, and points the settings at it. */
void lp_settings_keep_costs(Settings *settings, lope_cost *room);

/* Checks a list of costs in any order, and sorts one by name. */
bool lp_check_costs(const lope_cost *costs, size_t count, lope_error *error);
void lp_sort_costs(lope_cost *costs, size_t count);

/* The factor on a route's length over a material: 1 for NULL or a name that is not listed, and
 * INFINITY for a forbidden one. */
double lp_settings_cost(const Settings *settings, const char *material);

static inline bool settings_forbid_any(const Settings *settings) {
    for (size_t i = 0; i < settings->cost_count; i++) {
        if (isinf(settings->costs[i].cost)) return true;
    }
    return false;
}

/* Refuses the costs and the gaits, which are lists. */
bool lp_check_is_plain(const lope_setting *setting, lope_error *error);

/* Writes a number or a flag, if the value is in range. */
bool lp_settings_set(Settings *settings, const lope_setting *setting, double value,
                     lope_error *error);
double lp_settings_get(const Settings *settings, const lope_setting *setting);

/* These turn the quadruped's settings into an animal's. */
void lp_settings_make_horse(Settings *settings);
void lp_settings_make_dog(Settings *settings);

/* NULL is the first preset. */
bool lp_settings_preset(Settings *settings, const char *preset, lope_error *error);

/* Checks the rules between settings. */
bool lp_settings_check(const Settings *settings, lope_error *error);

/* Copies a tuning's settings, after checking the rules between them. NULL gives the first
 * preset. */
bool lp_settings_take(Settings *settings, const lope_tuning *tuning, lope_error *error);

/* For a bit mask. */
bool lp_check_whole(double value, const char *name, lope_error *error);

static inline uint32_t settings_mask(const Settings *settings) {
    return (uint32_t)settings->collides_with;
}

#endif
