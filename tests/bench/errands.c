#include "errands.h"

#include "instructions.h"
#include "support.h"

#include <lope/script.h>

#include <inttypes.h>
#include <stdio.h>

enum { SETTLING_TICKS = 60, PAUSE_TICKS = 30 };

#define CRATE 1.0 /* m along a side */

typedef struct Errands {
    const Workload *level;
    lope_world *world;
    lope_script *script;
    lope_mover movers[BODIES];
    lope_solid crate;
    int places; /* that have been drawn */
    int arrived, blocked, refused;
} Errands;

/* A level's starts are spread evenly, in no order. */
static lope_point draw_place(Errands *errands) {
    return to_vec(start_of(errands->level, errands->places++));
}

static lope_mover add_mover(Errands *errands, bool quadruped) {
    lope_error error;
    lope_mover_def def = lope_mover_defaults();
    def.position = draw_place(errands);
    lope_mover mover = quadruped
                           ? lope_script_add_mover(errands->script, QUADRUPED_FILE, &def, &error)
                           : lope_world_add_mover(errands->world, &def, &error);
    require(mover.id && lope_mover_set(errands->world, mover, "solid", true, &error), &error);
    return mover;
}

static void build_surface(const Errands *errands, const char *preset) {
    lope_error error;
    lope_tuning *tuning = lope_tuning_create(preset, NULL, &error);
    lope_surface_def def = lope_surface_defaults();
    def.tuning = tuning;
    require(tuning && lope_world_build_navigation(errands->world, &def, &error).id, &error);
    lope_tuning_destroy(tuning);
}

static void set_up(Errands *errands) {
    lope_error error;
    errands->world = world_with_scenery(errands->level);
    errands->script = lope_script_create(errands->world, NULL, &error);
    require(errands->script, &error);
    for (int i = 0; i < errands->level->bodies; i++)
        errands->movers[i] = add_mover(errands, i % QUADRUPED_IN == 0);
    for (int i = 0; i < SETTLING_TICKS; i++)
        require(lope_world_step(errands->world, TICK, &error), &error);
    build_surface(errands, "biped");
    build_surface(errands, "quadruped");
}

/* One that has no way anywhere must not ask in every tick, which would raise the median. */
static void give_orders(Errands *errands, int tick) {
    lope_error error;
    for (int i = 0; i < errands->level->bodies; i++) {
        lope_mover mover = errands->movers[i];
        if (tick % RECALL_TICKS == 0 ||
            ((tick + i) % PAUSE_TICKS == 0 && !lope_mover_order(errands->world, mover)))
            require(lope_mover_go_to(errands->world, mover, draw_place(errands), NULL, &error),
                    &error);
    }
}

static void move_crate(Errands *errands, int place) {
    lope_error error;
    if (errands->crate.id)
        require(lope_solid_remove(errands->world, errands->crate, &error), &error);
    lope_point center = to_vec(start_of(errands->level, errands->level->bodies + place));
    center.y += CRATE / 2 - START_LIFT;
    errands->crate =
        lope_world_add_box(errands->world, center, (lope_vec){CRATE, CRATE, CRATE}, NULL, &error);
    require(errands->crate.id, &error);
}

static void count_events(Errands *errands) {
    const lope_event *event;
    for (size_t i = 0; (event = lope_world_event(errands->world, i)); i++) {
        errands->arrived += event->kind == LOPE_EVENT_ARRIVE;
        if (event->kind != LOPE_EVENT_BLOCKED) continue;
        bool no_way = is(event->reason, "unreachable") || is(event->reason, "goal_off_surface");
        errands->refused += no_way;
        errands->blocked += !no_way;
    }
}

void run_errands(const Workload *level, double *counts, int ticks) {
    Errands errands = {.level = level};
    set_up(&errands);
    for (int tick = 0; tick < ticks; tick++) {
        if (tick % CRATE_TICKS == 0) move_crate(&errands, tick / CRATE_TICKS);
        give_orders(&errands, tick);
        counts[tick] = counted_step(errands.world);
        count_events(&errands);
    }
    printf(
        "%" PRIu64 " routes were planned. %d orders arrived, %d had no way, and %d were blocked.\n",
        lope_world_stats(errands.world)->routes, errands.arrived, errands.refused, errands.blocked);
    lope_script_destroy(errands.script);
    lope_world_destroy(errands.world);
}
