#include "survey.h"

#include "geometry.h"
#include "progress.h"
#include "text.h"
#include "watch.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define SAME_PLACE 1e-3     /* m */
#define LEAST_PATIENCE 12.0 /* s, for pivots and for behaviours that dawdle */
#define MOST_PATIENCE 120.0 /* s */
#define DRAWN_LAPS 1.5      /* of an orbit: more would only blacken the map */

const char *const result_names[RESULT_COUNT] = {"reached", "orbit", "slow", "blocked", "diverted"};

/* ---- The body ---- */

static double setting(const lope_tuning *tuning, const char *key) {
    double value = 0;
    lope_tuning_get(tuning, key, &value, NULL);
    return value;
}

/* Twice the time to go once round the turning circle and on to the far corner, and some more. */
static double patience_for(const lope_tuning *tuning, const Course *course) {
    double speed = setting(tuning, "max_speed"), corner = M_SQRT2 * course->steps * course->spacing;
    double lap = fmax(360 / setting(tuning, "turn_rate"),
                      2 * M_PI * setting(tuning, "min_turn_radius") / speed);
    return fmin(ceil(LEAST_PATIENCE + 2 * (lap + corner / speed)), MOST_PATIENCE);
}

bool survey_measure(Survey *survey, const Course *course, Stage *stage, lope_error *error) {
    lope_world *world = stage->world;
    lope_mover mover = stage_add_body(stage, survey->tuning, 0, error);
    if (!mover.id) return false;
    const lope_tuning *tuning = lope_mover_tuning(world, mover);
    survey->radius = setting(tuning, "radius");
    survey->length = fmax(setting(tuning, "length"), 2 * survey->radius);
    survey->speed = isnan(course->speed) ? setting(tuning, "max_speed") : course->speed;
    survey->patience = patience_for(tuning, course);
    if (setting(tuning, "strafe") != 0 && setting(tuning, "min_turn_radius") == 0) return true;
    /* An order brings the facts up to date. */
    lope_mover_set_velocity(world, mover, (lope_vec){0, 0, -survey->speed}, NULL);
    lope_mover_go_to(world, mover, (lope_point){0, 0, -1}, NULL, NULL);
    survey->turn_radius = lope_steering_facts(lope_mover_steering(world, mover))->turn_radius;
    return true;
}

/* ---- One trip ---- */

typedef struct Traveller {
    lope_world *world;
    lope_mover mover;
    Trip *trip;
    double dt;
    bool traced;
    /* As of the last tick: */
    lope_point place;
    double speed;
    bool obedient; /* its order was to our goal */
    double laps;   /* round the goal, with their sign */
} Traveller;

static lope_point on_map(lope_point point) {
    return (lope_point){point.x, -point.z, 0};
}

static const lope_facts *facts_of(const Traveller *traveller) {
    return lope_steering_facts(lope_mover_steering(traveller->world, traveller->mover));
}

static lope_point place_of(const Traveller *traveller) {
    return on_map(lope_mover_position(traveller->world, traveller->mover));
}

static bool is_obedient(const Traveller *traveller) {
    const lope_facts *facts = facts_of(traveller);
    return lope_mover_order(traveller->world, traveller->mover) && facts->has_goal &&
           distance(on_map(facts->goal), traveller->trip->goal) < SAME_PLACE;
}

/* An `arrive` may be that of an order which a behaviour gave in this same tick. A body that does
 * not stop runs on through its goal for the rest of the tick. */
static bool is_at_goal(const Traveller *traveller) {
    lope_point goal = traveller->trip->goal;
    double miss = fmin(distance(traveller->place, goal), distance(place_of(traveller), goal));
    double within = setting(lope_mover_tuning(traveller->world, traveller->mover), "arrive_radius");
    double speed = fmax(traveller->speed, lope_mover_speed(traveller->world, traveller->mover));
    return miss <= within + speed * traveller->dt + SAME_PLACE;
}

/* Returns whether the trip is over. */
static bool read_events(const Traveller *traveller) {
    Trip *trip = traveller->trip;
    const lope_event *event = NULL;
    for (size_t i = 0; (event = lope_world_event(traveller->world, i)); i++) {
        if (event->mover.id != traveller->mover.id) continue;
        trip->pivots += event->kind == LOPE_EVENT_PIVOT_START;
        bool arrived = event->kind == LOPE_EVENT_ARRIVE && is_at_goal(traveller);
        if (!traveller->obedient || !(arrived || event->kind == LOPE_EVENT_BLOCKED)) continue;
        trip->result = arrived ? RESULT_REACHED : RESULT_BLOCKED;
        return true;
    }
    return false;
}

static void follow_along(Traveller *traveller) {
    Trip *trip = traveller->trip;
    traveller->obedient = is_obedient(traveller);
    if (!lope_mover_valid(traveller->world, traveller->mover)) return;
    lope_point place = place_of(traveller);
    lope_vec from = subtract(traveller->place, trip->goal), to = subtract(place, trip->goal);
    traveller->laps += atan2(cross(from, to).z, dot(from, to)) / (2 * M_PI);
    trip->travelled += distance(traveller->place, place);
    trip->turned += fabs(facts_of(traveller)->yaw_rate) * traveller->dt;
    if (traveller->traced && fabs(traveller->laps) < DRAWN_LAPS) LIST_ADD(trip->trail, place);
    traveller->place = place;
    traveller->speed = lope_mover_speed(traveller->world, traveller->mover);
}

static bool travel(Traveller *traveller, const Course *course, const Stage *stage) {
    Trip *trip = traveller->trip;
    lope_error error;
    size_t ticks = ticks_in(course->seconds, course->hz);
    if (traveller->traced) LIST_ADD(trip->trail, traveller->place);
    for (size_t tick = 1; tick <= ticks; tick++) {
        if (!lope_world_step(stage->world, traveller->dt, &error)) return show_fault(error.message);
        if (stage_error(stage)) return false; /* the log has shown it */
        bool over = read_events(traveller);
        follow_along(traveller);
        trip->time = (double)tick * traveller->dt;
        if (over) return true;
    }
    bool circled = fabs(traveller->laps) >= 1;
    trip->result = !traveller->obedient ? RESULT_DIVERTED : circled ? RESULT_ORBIT : RESULT_SLOW;
    return true;
}

static lope_mover set_out(Stage *stage, const Survey *survey, const Course *course, lope_point goal,
                          lope_error *error) {
    lope_order_def order = lope_order_defaults();
    order.stop = course->stop;
    lope_mover mover = stage_add_body(stage, survey->tuning, survey->speed, error);
    bool sent = mover.id && lope_mover_go_to(stage->world, mover, (lope_point){goal.x, 0, -goal.y},
                                             &order, error);
    return sent ? mover : (lope_mover){0};
}

/* Each trip has a world and an interpreter of its own, so it cannot depend on the others: not by
 * the time, a random stream, a module's variables or what a behaviour has added. */
static bool make_trip(Trip *trip, bool traced, const Survey *survey, const Course *course,
                      const Sandbox *sandbox) {
    lope_error error;
    Stage stage = {.muted = true}; /* what the files print as they load was shown once already */
    Traveller traveller = {.trip = trip,
                           .dt = 1 / course->hz,
                           .traced = traced,
                           .speed = survey->speed,
                           .obedient = true};
    if (stage_open(&stage, sandbox, course->hz, &error))
        traveller.mover = set_out(&stage, survey, course, trip->goal, &error);
    traveller.world = stage.world;
    stage.muted = false;
    const char *fault = traveller.mover.id ? stage_error(&stage) : error.message;
    bool ok = fault ? show_fault(fault) : travel(&traveller, course, &stage);
    stage_close(&stage);
    return ok;
}

/* ---- All of them ---- */

/* One goal close beside the body, one ahead and one behind. */
static bool is_traced(const Course *course, int right, int ahead) {
    static const double shares[][2] = {{0.4, 0}, {-0.7, 0.8}, {-0.3, -0.7}};
    for (size_t i = 0; i < COUNT(shares); i++)
        if (right == lround(shares[i][0] * course->steps) &&
            ahead == lround(shares[i][1] * course->steps))
            return true;
    return false;
}

static void tally(Survey *survey, const Trip *trip) {
    size_t count = ++survey->counts[trip->result];
    if (trip->result != RESULT_REACHED) return;
    survey->mean += (trip->time - survey->mean) / (double)count;
    survey->worst = fmax(survey->worst, trip->time);
}

bool survey_run(Survey *survey, const Course *course, const Sandbox *sandbox) {
    int steps = course->steps, side = 2 * steps + 1;
    bool ok = true;
    for (int cell = 0; ok && cell < side * side; cell++) {
        int right = cell % side - steps, ahead = steps - cell / side;
        if (right == 0 && ahead == 0) continue;
        progress_show("reaching", (double)survey->trips.count, side * side - 1, "goals");
        Trip trip = {.goal = {right * course->spacing, ahead * course->spacing, 0}};
        ok = !interrupted() &&
             make_trip(&trip, is_traced(course, right, ahead), survey, course, sandbox);
        LIST_ADD(survey->trips, trip);
        tally(survey, &trip);
    }
    progress_wipe();
    return ok;
}

void survey_free(Survey *survey) {
    for (size_t i = 0; i < survey->trips.count; i++) free(survey->trips.at[i].trail.at);
    free(survey->trips.at);
}

const Trip *survey_trip(const Survey *survey, const Course *course, int right, int ahead) {
    size_t middle = survey->trips.count / 2;
    int cell = (course->steps - ahead) * (2 * course->steps + 1) + course->steps + right;
    return (size_t)cell == middle ? NULL : &survey->trips.at[cell - ((size_t)cell > middle)];
}

Contrast survey_contrast(const Survey *first, const Survey *second) {
    Contrast contrast = {0};
    for (size_t i = 0; i < first->trips.count; i++) {
        const Trip *a = &first->trips.at[i], *b = &second->trips.at[i];
        bool by_first = a->result == RESULT_REACHED, by_second = b->result == RESULT_REACHED;
        contrast.gained += by_second && !by_first;
        contrast.lost += by_first && !by_second;
        if (!by_first || !by_second) continue;
        double delay = b->time - a->time;
        contrast.sooner += delay < 0;
        contrast.later += delay > 0;
        contrast.mean += (delay - contrast.mean) / (double)++contrast.both;
        contrast.widest = fmax(contrast.widest, fabs(delay));
    }
    return contrast;
}

/* ---- In words ---- */

PRINTF_LIKE(2) static void add_clause(Sentence *sentence, const char *format, ...) {
    char *end = sentence->text + strlen(sentence->text);
    if (end > sentence->text) end = stpcpy(end, ", ");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(end, sizeof sentence->text - (size_t)(end - sentence->text), format, arguments);
    va_end(arguments);
}

Sentence survey_score(const Survey *survey) {
    Sentence score = {""};
    add_clause(&score, "reached %zu of %zu goals", survey->counts[RESULT_REACHED],
               survey->trips.count);
    return score;
}

Sentence survey_times(const Survey *survey) {
    Sentence times = {""};
    if (survey->counts[RESULT_REACHED])
        add_clause(&times, "mean %.2f s, worst %.2f s", survey->mean, survey->worst);
    return times;
}

Sentence survey_misses(const Survey *survey) {
    Sentence misses = {""};
    for (int result = RESULT_REACHED + 1; result < RESULT_COUNT; result++)
        if (survey->counts[result])
            add_clause(&misses, "%zu %s", survey->counts[result], result_names[result]);
    return misses;
}

Sentence contrast_goals(Contrast contrast) {
    Sentence goals = {""};
    add_clause(&goals, "%zu goals gained, %zu lost", contrast.gained, contrast.lost);
    return goals;
}

Sentence contrast_times(Contrast contrast) {
    Sentence times = {""};
    if (contrast.both)
        add_clause(&times, "of %zu shared, %zu sooner and %zu later, mean %+.2f s", contrast.both,
                   contrast.sooner, contrast.later, rounded(contrast.mean, 2));
    return times;
}
