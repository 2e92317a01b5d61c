/* Stands in for a game's engine, and knows nothing of Lope. Its space is left-handed and in
 * centimetres: +x is forward, +y is right and +z is up. */
#ifndef ENGINE_H
#define ENGINE_H

typedef struct Vector {
    double x, y, z;
} Vector;

typedef struct Quat {
    double x, y, z, w;
} Quat;

/* An upright capsule. */
typedef struct Character {
    Vector center;
    Quat rotation;
    Vector velocity; /* cm/s */
    double radius, half_height;
} Character;

/* Degrees from +x toward +y, so right is positive. */
double character_yaw(const Character *character);

/* The controller: follows the ground, slides round the tree and along the fence, and keeps the
 * velocity that it really made. */
void character_move(Character *character, Vector wanted_velocity, double dt);

#endif
