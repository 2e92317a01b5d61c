#include "hosts/godot/scene/scene.h"

#include "hosts/godot/scene/proxy.h"
#include "hosts/godot/scene/watch.h"

/* Round each mover, bodies are read in every tick: this far, and as far as it goes in two ticks. */
#define NEAR_DISTANCE 2.0 /* m */

/* Movers in one cube of this size share a query of the space. */
#define GROUP_SIZE 12.0 /* m */

struct Scene {
    World *world;
    Level level;
    Watch watch; /* its level is NULL until the world's node has been in the tree */
    List proxies;
    Var by_mover; /* the proxies */
    bool threaded;
};

static void gather(void *scene, lope_gather *request) {
    level_gather(&((const Scene *)scene)->level, request);
}

Scene *lg_scene_create(World *world, lope_world_def *def) {
    Scene *scene = gd_alloc(1, sizeof *scene);
    scene->world = world;
    world->unsettled = true;
    scene->threaded =
        gd_to_bool(gd_call(gd_singleton("ProjectSettings"), "get_setting_with_override",
                           gd_name("physics/3d/run_on_separate_thread")));
    level_init(&scene->level);
    gd_keep(&scene->by_mover, gd_empty(GD_TYPE(DICTIONARY)));
    def->gather = gather;
    def->gather_user = scene;
    return scene;
}

void lg_scene_destroy(Scene *scene) {
    for (size_t i = 0; i < scene->proxies.count; i++)
        proxy_destroy(&scene->level, scene->proxies.items[i]);
    free(scene->proxies.items);
    gd_keep(&scene->by_mover, GD_NIL);
    watch_free(&scene->watch);
    level_free(&scene->level);
    free(scene);
}

/* ---- Keeping up ---- */

typedef struct Group {
    lope_bounds box;
    Var proxies; /* an Array of their RIDs */
} Group;

static lope_bounds box_near(const Level *level, const Proxy *proxy) {
    lope_point feet = lope_mover_position(level->world, proxy->mover);
    double step = lope_vec_length(lope_mover_velocity(level->world, proxy->mover)) * level->dt;
    double size = larger(proxy->size.y, proxy->size.z);
    return box_grow(box_at(feet), size + NEAR_DISTANCE + 2 * step);
}

static void watch_near_movers(Scene *scene) {
    Group *groups = gd_scratch(scene->proxies.count, sizeof *groups);
    Var by_cube = gd_empty(GD_TYPE(DICTIONARY));
    size_t count = 0;
    for (size_t i = 0; i < scene->proxies.count; i++) {
        const Proxy *proxy = scene->proxies.items[i];
        lope_bounds box = box_near(&scene->level, proxy);
        lope_vec at = lope_vec_scale(lope_vec_add(box.min, box.max), 0.5 / GROUP_SIZE);
        Var cube = gd_vector((lope_vec){round(at.x), round(at.y), round(at.z)});
        Group *group = table_find(by_cube, cube);
        if (!group) {
            group = &groups[count++];
            *group = (Group){NO_BOUNDS, gd_empty(GD_TYPE(ARRAY))};
            table_put(by_cube, cube, group);
        }
        group->box = box_join(group->box, box);
        gd_append(group->proxies, proxy->rid);
    }
    for (size_t i = 0; i < count; i++) {
        GdMark mark = gd_mark();
        watch_box(&scene->watch, groups[i].box, groups[i].proxies);
        gd_release(mark);
    }
}

static void begin(Scene *scene, double dt) {
    Level *level = &scene->level;
    Var node = scene->world->object.node;
    level->world = scene->world->core;
    level->stepping = dt > 0;
    if (level->stepping) level->tick++, level->dt = dt;
    level->can_query =
        !scene->threaded || gd_to_bool(gd_call(gd_singleton("Engine"), "is_in_physics_frame"));
    gd_keep(&level->space, gd_call(gd_call(node, "get_world_3d"), "get_space"));
    level_await_server(level);
    if (!scene->watch.level) watch_start(&scene->watch, level, node, &scene->world->unsettled);
    watch_pending(&scene->watch);
    level_commit(level);
}

void lg_scene_update(Scene *scene, double dt) {
    begin(scene, dt);
    if (!scene->level.stepping) return;
    watch_moving(&scene->watch);
    watch_in_turn(&scene->watch);
    watch_near_movers(scene);
    level_commit(&scene->level);
}

void lg_scene_rewind(Scene *scene) {
    begin(scene, 0);
    watch_moving(&scene->watch);
    level_commit(&scene->level);
}

void lg_scene_refresh(Scene *scene, Var node) {
    begin(scene, 0);
    watch_below(&scene->watch, node);
    level_commit(&scene->level);
}

void lg_scene_stepped(Scene *scene) {
    for (size_t i = 0; i < scene->proxies.count; i++) {
        GdMark mark = gd_mark();
        proxy_follow(&scene->level, scene->proxies.items[i]);
        proxy_spare_bodies(&scene->level, scene->proxies.items[i]);
        gd_release(mark);
    }
    push_bodies(&scene->level);
}

/* ---- Questions ---- */

Var lg_scene_collider(Scene *scene, lope_solid solid) {
    const PhysicsBody *body = level_find(&scene->level, solid);
    return body ? gd_object_by_id(body->node) : GD_NIL;
}

bool lg_scene_has_plane(const Scene *scene, uint32_t collides_with) {
    for (size_t i = 0; i < scene->level.bodies.count; i++) {
        const PhysicsBody *body = scene->level.bodies.items[i];
        if (body->layers & collides_with &&
            box_reach(body->bounds, (lope_point){0}) >= LOPE_MAX_COORDINATE)
            return true;
    }
    return false;
}

/* ---- Movers ---- */

static Var key_of(const Member *mover) {
    return gd_int((int64_t)mover->id);
}

Var lg_scene_mover_rid(const Scene *scene, const Member *mover) {
    const Proxy *proxy = table_find(scene->by_mover, key_of(mover));
    return proxy ? proxy->rid : gd_empty(GD_TYPE(RID));
}

void lg_scene_put_mover(Scene *scene, Member *mover, uint32_t layers) {
    Level *level = &scene->level;
    Proxy *proxy = table_find(scene->by_mover, key_of(mover));
    if (!proxy) {
        proxy = proxy_create(level, mover->object.node);
        proxy->mover = (lope_mover){mover->id};
        proxy->index = list_add(&scene->proxies, proxy);
        table_put(scene->by_mover, key_of(mover), proxy);
    }
    gd_call(level->server, "body_set_collision_layer", proxy->rid, gd_int(layers));
    proxy_follow(level, proxy);
}

void lg_scene_drop_mover(Scene *scene, Member *mover) {
    Proxy *proxy = table_find(scene->by_mover, key_of(mover));
    if (!proxy) return;
    ((Proxy *)list_take(&scene->proxies, proxy->index))->index = proxy->index;
    table_put(scene->by_mover, key_of(mover), NULL);
    proxy_destroy(&scene->level, proxy);
}
