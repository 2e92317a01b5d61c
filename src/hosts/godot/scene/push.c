#include "hosts/godot/scene/level.h"

#include <lope/event.h>

enum { MOST_SLIDES = 3, STATE_TRANSFORM = 0 };

static lope_vec along_free_axes(const PhysicsBody *body, lope_vec v) {
    return (lope_vec){v.x * body->free_axes.x, v.y * body->free_axes.y, v.z * body->free_axes.z};
}

/* Moves `place` by as much of `wanted` as is left after sliding along other bodies. */
static void slide(const Level *level, const PhysicsBody *body, Affine *place, lope_vec wanted) {
    Var test = gd_new("PhysicsTestMotionParameters3D"),
        result = gd_new("PhysicsTestMotionResult3D");
    for (int i = 0; i < MOST_SLIDES; i++) {
        wanted = along_free_axes(body, wanted);
        if (lope_vec_length(wanted) < 1e-6) return;
        gd_call(test, "set_from", affine_var(place));
        gd_call(test, "set_motion", gd_vector(wanted));
        bool hit = gd_to_bool(gd_call(level->server, "body_test_motion", body->rid, test, result));
        double share = hit ? gd_to_float(gd_call(result, "get_collision_safe_fraction")) : 1;
        place->origin = lope_vec_add(place->origin, lope_vec_scale(wanted, share));
        if (!hit) return;
        lope_vec normal = gd_to_vector(gd_call(result, "get_collision_normal"));
        wanted = lope_vec_scale(wanted, 1 - share);
        wanted = lope_vec_sub(wanted, lope_vec_scale(normal, lope_vec_dot(wanted, normal)));
    }
}

static void push_body(const Level *level, const PhysicsBody *body, const lope_event *event) {
    Var key = gd_int(STATE_TRANSFORM);
    Affine place = affine_of(gd_call(level->server, "body_get_state", body->rid, key));
    /* The event's position is where the whole shift takes the contact. */
    lope_vec arm = lope_vec_sub(event->position, lope_vec_add(place.origin, event->shift));
    if (lope_vec_length(event->shift) > 0) {
        slide(level, body, &place, event->shift);
        gd_call(level->server, "body_set_state", body->rid, key, affine_var(&place));
    }
    gd_call(level->server, "body_apply_impulse", body->rid, gd_vector(event->impulse),
            gd_vector(arm));
}

/* One mover's events are contiguous. */
static void count_pusher(const Level *level, PhysicsBody *body, lope_mover mover) {
    if (body->pushed != level->tick) body->pushers = 0, body->last_pusher = (lope_mover){0};
    body->pushers += body->last_pusher.id != mover.id;
    body->pushed = level->tick;
    body->last_pusher = mover;
}

void push_bodies(Level *level) {
    const lope_event *event;
    for (size_t i = 0; level->can_query && (event = lope_world_event(level->world, i)); i++) {
        if (event->kind != LOPE_EVENT_PUSH || event->replayed) continue;
        PhysicsBody *body = level_find(level, event->solid);
        if (!body || !body->rigid) continue;
        GdMark mark = gd_mark();
        push_body(level, body, event);
        count_pusher(level, body, event->mover);
        gd_release(mark);
    }
}
