#include "nav/profile.h"

AgentProfile lp_profile_of(const Settings *settings) {
    double length = settings->length > 2 * settings->radius ? settings->length : 0;
    bool floats = settings->buoyancy > 1;
    return (AgentProfile){{settings->radius, settings->height, length},
                          settings->step_height,
                          settings->max_slope,
                          {settings->drop_height, settings->jump_distance,
                           settings->jump_distance > 0 ? settings->jump_height : 0,
                           floats ? settings->buoyancy : 0, floats ? settings->climb_height : 0,
                           true},
                          settings_mask(settings)};
}

bool lp_profile_covers(const AgentProfile *profile, const AgentProfile *other) {
    return profile->collides_with == other->collides_with &&
           profile->size.radius >= other->size.radius &&
           profile->size.height >= other->size.height &&
           profile->size.length >= other->size.length &&
           profile->step_height <= other->step_height && profile->max_slope <= other->max_slope;
}

bool lp_profile_leaps_as_far(const AgentProfile *profile, const AgentProfile *other) {
    return profile->can.drop_height >= other->can.drop_height &&
           profile->can.jump_distance >= other->can.jump_distance &&
           profile->can.jump_height >= other->can.jump_height;
}

static bool swim_alike(const Abilities *a, const Abilities *b) {
    return !a->is_known || !b->is_known ||
           (a->buoyancy == b->buoyancy && a->climb_height == b->climb_height);
}

bool lp_same_profile(const AgentProfile *a, const AgentProfile *b) {
    return lp_profile_covers(a, b) && lp_profile_covers(b, a) && lp_profile_leaps_as_far(a, b) &&
           lp_profile_leaps_as_far(b, a) && swim_alike(&a->can, &b->can);
}

static int likeness(const AgentProfile *profile, const AgentProfile *body) {
    return 8 * lp_profile_leaps_as_far(profile, body) +
           4 * (profile_floats(profile) == profile_floats(body)) +
           2 * swim_alike(&profile->can, &body->can) + lp_profile_leaps_as_far(body, profile);
}

bool lp_profile_is_as_near(const AgentProfile *next, const AgentProfile *best,
                           const AgentProfile *body) {
    return lp_same_profile(next, body) ||
           (lp_profile_covers(best, next) &&
            (!lp_profile_covers(next, best) || likeness(next, body) >= likeness(best, body)));
}

Body lp_profile_body(const AgentProfile *profile) {
    Settings settings = {.step_height = profile->step_height,
                         .max_slope = profile->max_slope,
                         .collides_with = profile->collides_with};
    return lp_body(&settings, profile->size);
}

Body lp_profile_capsule(const AgentProfile *profile) {
    Settings settings = {.step_height = profile->step_height,
                         .max_slope = profile->max_slope,
                         .collides_with = profile->collides_with};
    return lp_body(&settings, (Size){profile->size.radius, profile->size.height, 0});
}
