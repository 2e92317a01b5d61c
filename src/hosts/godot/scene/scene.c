#include "hosts/godot/scene/scene.h"

Scene *lg_scene_create(World *world, lope_world_def *def) {
    (void)world, (void)def;
    return NULL;
}

void lg_scene_destroy(Scene *scene) {
    (void)scene;
}

void lg_scene_update(Scene *scene, double dt) {
    (void)scene, (void)dt;
}

bool lg_scene_has_plane(const Scene *scene) {
    (void)scene;
    return false;
}

void lg_scene_stepped(Scene *scene) {
    (void)scene;
}

Var lg_scene_collider(Scene *scene, lope_solid solid) {
    (void)scene, (void)solid;
    return GD_NIL;
}

void lg_scene_put_mover(Scene *scene, Member *mover, uint32_t layers) {
    (void)scene, (void)mover, (void)layers;
}

void lg_scene_drop_mover(Scene *scene, Member *mover) {
    (void)scene, (void)mover;
}
