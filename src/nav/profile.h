/* The settings of a body that a surface depends on. */
#ifndef LOPE_NAV_PROFILE_H
#define LOPE_NAV_PROFILE_H

#include "walk/walk.h"

/* What a body can do beside walking. Each is 0 where it makes no difference. */
typedef struct Abilities {
    double drop_height, jump_distance, jump_height;
    double buoyancy, climb_height; /* of a body that floats */
    bool is_known; /* a surface of format 1 does not say how its body swims, and is any such body's
                    */
} Abilities;

typedef struct AgentProfile {
    Size size;
    double step_height, max_slope;
    Abilities can;
    uint32_t collides_with;
} AgentProfile;

AgentProfile lp_profile_of(const Settings *settings);
bool lp_same_profile(const AgentProfile *a, const AgentProfile *b);

/* Whether all ground that is walkable for `profile` is walkable for `other` too. */
bool lp_profile_covers(const AgentProfile *profile, const AgentProfile *other);

/* Whether a surface for `profile` has every drop and jump that `other` can make. */
bool lp_profile_leaps_as_far(const AgentProfile *profile, const AgentProfile *other);

/* Of two profiles that cover a body's, whether `next` serves it no worse than `best`. */
bool lp_profile_is_as_near(const AgentProfile *next, const AgentProfile *best,
                           const AgentProfile *body);

static inline bool profile_leaps(const AgentProfile *profile) {
    return profile->can.drop_height > 0 || profile->can.jump_distance > 0;
}

static inline bool profile_floats(const AgentProfile *profile) {
    return profile->can.buoyancy > 0;
}

/* The profile's body without its length: the upright capsule that a surface is built for. */
Body lp_profile_capsule(const AgentProfile *profile);

/* The whole body. */
Body lp_profile_body(const AgentProfile *profile);

#endif
