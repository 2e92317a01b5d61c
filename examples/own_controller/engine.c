/* The level is a paddock with one tree, which rises toward +x. */
#include "engine.h"

#include <math.h>

#define DEGREES 57.29577951308232 /* in a radian */

#define FENCE 2000.0 /* cm from the origin, on all four sides */
#define SLOPE 0.1
#define TREE_X 900.0
#define TREE_Y 170.0
#define TREE_RADIUS 40.0

static Vector outside_tree(Vector at, double radius) {
    double angle = atan2(at.y - TREE_Y, at.x - TREE_X), reach = TREE_RADIUS + radius;
    if (hypot(at.x - TREE_X, at.y - TREE_Y) >= reach) return at;
    return (Vector){TREE_X + reach * cos(angle), TREE_Y + reach * sin(angle), at.z};
}

static Vector inside_fence(Vector at, double radius) {
    double most = FENCE - radius;
    return (Vector){fmax(-most, fmin(at.x, most)), fmax(-most, fmin(at.y, most)), at.z};
}

double character_yaw(const Character *character) {
    return 2 * atan(character->rotation.z / character->rotation.w) * DEGREES;
}

void character_move(Character *character, Vector wanted_velocity, double dt) {
    Vector from = character->center;
    Vector to = {from.x + wanted_velocity.x * dt, from.y + wanted_velocity.y * dt, from.z};
    to = inside_fence(outside_tree(to, character->radius), character->radius);
    to.z = SLOPE * to.x + character->half_height;
    character->center = to;
    character->velocity =
        (Vector){(to.x - from.x) / dt, (to.y - from.y) / dt, (to.z - from.z) / dt};
}
