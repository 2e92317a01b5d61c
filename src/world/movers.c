/* The world's list of movers: adding, removing and finding them. */
#include "base/def.h"
#include "base/random.h"
#include "world/world.h"

#include <string.h>

static const lope_mover no_mover;

Mover *lp_world_check_mover(const lope_world *world, lope_mover handle, lope_error *error) {
    Mover *mover = world_mover(world, handle);
    if (!mover)
        lp_set_error(error, LOPE_ERROR_STALE, "the mover has been removed, or is not this world's");
    return mover;
}

void lope_mover_def_init(lope_mover_def *def, size_t size) {
    lp_def_give(def, size, &(lope_mover_def){.size = sizeof *def});
}

/* Gravity is sampled at the body's middle, which may be in a field that only begins at its feet. */
static bool first_frame(const lope_world *world, const lope_mover_def *def, double height,
                        lope_frame *frame, lope_error *error) {
    lope_vec up =
        lp_gravity_up_for(&world->gravity, def->position, height, lope_frame_identity().up);
    return lp_world_frame_at(world, def->position, up, def->facing, frame, error);
}

static size_t mover_bytes(const lope_world *world) {
    return sizeof(Mover) + (world->collision.host ? sizeof(HostCache) : 0);
}

Mover *lp_world_new_mover(const lope_world *world) {
    Mover *mover = lp_alloc(&world->allocator, 1, mover_bytes(world));
    if (!mover) return NULL;
    if (world->collision.host) mover->controller.cache.hosts = (HostCache *)(mover + 1);
    if (!world->keeps_visits || lp_visits_reserve(&mover->controller.visits, 0, &world->allocator))
        return mover;
    return lp_free(&world->allocator, mover, 1, mover_bytes(world)), NULL;
}

static Mover *enlist(lope_world *world, const char *name, const Settings *settings) {
    const lope_allocator *allocator = &world->allocator;
    Mover *mover = lp_world_new_mover(world);
    if (!mover) return NULL;
    if (name) mover->name = lp_copy_text(allocator, name);
    mover->controller.base = lp_tuning_share(&world->tunings, settings);
    bool ready = mover->controller.base && (mover->name || !name) &&
                 (settings->legs == 0 || lp_mover_need_legs(mover, allocator)) &&
                 lp_scene_prepare(world, LOPE_OBJECT_MOVER, name) &&
                 lp_reserve(allocator, &world->movers, world->movers.count + 1);
    if (ready) mover->handle.id = lp_slots_add(&world->slots, allocator, mover);
    if (!ready || !mover->handle.id) return lp_world_free_mover(world, mover), NULL;
    world->movers.items[world->movers.count++] = mover;
    mover->serial = world->added++;
    mover->controller.tuned = tuning_hold(mover->controller.base);
    return mover;
}

/* Hashing the seed first keeps the streams of neighbouring seeds and movers apart. */
static void seed(Mover *mover, uint64_t world_seed) {
    mover->random = world_seed;
    mover->random = (uint64_t)(lp_random(&mover->random) * 0x1p53) << 11 ^ mover->serial;
    mover->random = (uint64_t)(lp_random(&mover->random) * 0x1p53) << 11;
}

void lp_mover_start(Mover *mover, double dt, lope_point feet, const lope_frame *frame) {
    mover->controller.mode = MODE_FALL;
    mover->controller.unseen = true;
    mover->controller.jumping.waits = -1;
    mover->controller.last_overrides = (SteerOverrides){LOPE_TUNED, INFINITY};
    mover->controller.dt = dt;
    mover->controller.size.height = mover_tuned(mover)->height;
    lp_steering_init(&mover->controller.steering, mover_tuned(mover));
    lp_mover_place(mover, feet, frame);
}

lope_mover lope_world_add_mover(lope_world *world, const lope_mover_def *given, lope_error *error) {
    lope_mover_def def = lope_mover_defaults();
    Settings settings;
    lope_frame frame;
    if (!lp_check_given(world, "the world", error) ||
        !lp_def_take(&def, given, "lope_mover_def", error) ||
        !lp_settings_take(&settings, def.tuning, error) ||
        !lp_check_vec(def.position, "position", error) ||
        !lp_check_vec(def.velocity, "velocity", error) ||
        !first_frame(world, &def, settings.height, &frame, error)) {
        return no_mover;
    }
    Mover *mover = enlist(world, def.name, &settings);
    if (!mover) return (void)lp_no_memory(error), no_mover;
    mover->user = def.user;
    seed(mover, world->def.seed);
    lp_mover_start(mover, world->dt, def.position, &frame);
    lp_controller_feel_gravity(&mover->controller, &world->gravity);
    lp_controller_set_velocity(&mover->controller, def.velocity);
    lp_mover_configure(mover);
    Surroundings around = lp_world_surroundings(world);
    lp_controller_look_round(&mover->controller, &around); /* the first tick finds the ground */
    mover->reported.mode = lp_controller_mode_name(&mover->controller);
    lp_world_fit_legs(world, mover);
    lp_scene_add(world, LOPE_OBJECT_MOVER, mover->handle.id);
    lp_world_count(world);
    return mover->handle;
}

bool lope_mover_set_user(lope_world *world, lope_mover handle, void *user, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (mover) mover->user = user;
    return mover != NULL;
}

void *lope_mover_user(const lope_world *world, lope_mover handle) {
    const Mover *mover = world_mover(world, handle);
    return mover ? mover->user : NULL;
}

void lp_world_strip_mover(lope_world *world, Mover *mover) {
    lp_mover_free_parts(mover, &world->allocator);
    lp_tuning_release(&world->tunings, mover->controller.tuned);
    lp_tuning_release(&world->tunings, mover->controller.base);
}

void lp_world_free_mover(lope_world *world, Mover *mover) {
    lp_world_unlink(world, mover);
    lp_world_strip_mover(world, mover);
    lp_host_cache_empty(mover->controller.cache.hosts);
    lp_free_text(&world->allocator, mover->name);
    lp_free(&world->allocator, mover, 1, mover_bytes(world));
}

void lp_world_sweep(lope_world *world) {
    if (world->movers.count == world->slots.live) return;
    size_t kept = 0;
    for (size_t i = 0; i < world->movers.count; i++) {
        Mover *mover = world->movers.items[i];
        if (mover->handle.id) {
            world->movers.items[kept++] = mover;
        } else {
            lp_world_free_mover(world, mover);
        }
    }
    world->movers.count = kept;
}

bool lope_mover_remove(lope_world *world, lope_mover handle, lope_error *error) {
    Mover *mover = lp_world_check_mover(world, handle, error);
    if (!mover) return false;
    lp_slots_remove(&world->slots, handle.id);
    mover->handle = no_mover;
    /* Sweeping only when half are gone keeps removing them all from costing n^2. */
    if (world->phase == PHASE_IDLE && world->slots.live <= world->movers.count / 2)
        lp_world_sweep(world);
    lp_world_count(world);
    if (world->hooks.removed) world->hooks.removed(world->hooks.user, world, handle);
    return true;
}

bool lope_mover_valid(const lope_world *world, lope_mover mover) {
    return world_mover(world, mover) != NULL;
}

lope_mover lope_world_find(const lope_world *world, const char *name) {
    for (size_t i = 0; world && name && i < world->movers.count; i++) {
        const Mover *mover = world->movers.items[i];
        if (mover->handle.id && mover->name && strcmp(mover->name, name) == 0) return mover->handle;
    }
    return no_mover;
}

size_t lope_world_movers(const lope_world *world, lope_mover *movers, size_t capacity) {
    if (!world) return 0;
    for (size_t i = 0, count = 0; movers && i < world->movers.count && count < capacity; i++) {
        if (world->movers.items[i]->handle.id) movers[count++] = world->movers.items[i]->handle;
    }
    return world->slots.live;
}

/* The nearest movers so far, with the farthest of them on top. */
typedef struct Heap {
    const lope_world *world;
    lope_point point;
    lope_mover *items;
    size_t count;
} Heap;

static bool is_farther(const Heap *heap, lope_mover first, lope_mover second) {
    const Mover *a = world_mover(heap->world, first), *b = world_mover(heap->world, second);
    double to_a = vec_distance(a->controller.stance.feet, heap->point),
           to_b = vec_distance(b->controller.stance.feet, heap->point);
    return to_a != to_b ? to_a > to_b : a->serial > b->serial;
}

static void heap_push(Heap *heap, lope_mover mover) {
    size_t at = heap->count++;
    for (; at > 0 && is_farther(heap, mover, heap->items[(at - 1) / 2]); at = (at - 1) / 2) {
        heap->items[at] = heap->items[(at - 1) / 2];
    }
    heap->items[at] = mover;
}

static void heap_replace_top(Heap *heap, lope_mover mover) {
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * child + 1) {
        if (child + 1 < heap->count && is_farther(heap, heap->items[child + 1], heap->items[child]))
            child++;
        if (!is_farther(heap, heap->items[child], mover)) break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = mover;
}

size_t lope_world_movers_near(const lope_world *world, lope_point point, double radius,
                              lope_mover *movers, size_t capacity) {
    Heap heap = {world, point, movers, 0};
    size_t found = 0;
    for (size_t i = 0; world && i < world->movers.count; i++) {
        const Mover *mover = world->movers.items[i];
        if (!mover->handle.id || !(vec_distance(mover_feet(mover), point) <= radius)) continue;
        found++;
        if (movers && heap.count < capacity) {
            heap_push(&heap, mover->handle);
        } else if (heap.count > 0 && is_farther(&heap, movers[0], mover->handle)) {
            heap_replace_top(&heap, mover->handle);
        }
    }
    while (heap.count > 1) {
        lope_mover farthest = movers[0];
        heap_replace_top(&heap, movers[--heap.count]);
        movers[heap.count] = farthest;
    }
    return found;
}
