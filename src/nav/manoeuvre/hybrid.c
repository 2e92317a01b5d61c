/* Hybrid A*. A move is driven only when it comes up in the open list. A cell of position and
 * heading that has been visited is not closed but costs more each time, so that the search is
 * coarse in the open, and as fine as it must be in a tight place. */
#include "nav/manoeuvre/search.h"

/* The estimate is this many times the way left. */
#define GREED 1.7

/* The estimate grows by these shares of the distance from the line, and of the turn onto it. */
#define OFF_LINE_WEIGHT 0.8
#define TURN_WEIGHT 0.45

/* A cell's size in strides and in degrees; how many times finer the cells are that close; and the
 * strides that each visit adds. */
#define CELL_SIZE 0.7
#define CELL_TURN 15.0
#define FINER 8.0
#define VISIT_COST 2.0

/* The work after which a search that has come no nearer gives up: about 45 ms. A mover's own search
 * goes on for this many times as long, since it may start from anywhere on a route. */
#define PATIENCE 4.5e7
#define PERSISTENCE 2.5

/* The estimate does not know what a tight place costs, so A* would try every way up to it before it
 * went in. After this share of the patience, most turns go to a list that forgets this share of the
 * cost so far, as in multi-heuristic A*. */
#define EAGER_AFTER 0.03
#define FORGOTTEN 0.8

/* The work that is spent on finding a better way, for each flaw in the best so far, and at most. */
#define WORK_A_FLAW 2.5e6
#define MOST_IMPROVING 1.2e7

/* The tree in the tighter place gets this many times the work of the other. */
#define TIGHTER_SHARE 3.0

/* The work after which shuffles are first tried, and how many times more until they are again, with
 * less room. */
#define FIRST_SHUFFLES 1e6
#define LATER_SHUFFLES 7.0

/* The room that is insisted on at first, as a share of ample room. It falls to the least as this
 * share of the patience goes. */
#define WANTED_ROOM 0.15
#define INSISTS_FOR 0.1

/* Degrees by which a plan may miss its facing. */
#define FACED 2.0

/* In reaches: what is added for ending short of the goal, where the body did not seem to fit. */
#define SHORT_COST 4.0

/* A fallback is chosen by its way left, and this share of what it costs beyond the line. */
#define FALLBACK_COST_SHARE 0.15

/* An entry of an open list is a state and one of its moves, or else the state itself. */
enum { CHOICES = 16, ITSELF = CHOICES - 1 };

/* States between shots, and after the first way to the goal has been found. */
enum { SHOT_INTERVAL = 5, FIRST_SHOTS = 6, SECOND_THOUGHTS = 40 };
enum { SHUFFLED_ENDS = 3 };
enum { WORK_A_CHOICE = 250 };

/* ---- Cells ---- */

static Cell *find_cell(const Manoeuvre *search, uint64_t key) {
    size_t mask = search->memory->cells.count - 1, at = (size_t)(key >> 24) & mask;
    while (search->memory->cells.items[at].key && search->memory->cells.items[at].key != key)
        at = (at + 1) & mask;
    return &search->memory->cells.items[at];
}

static bool resize_cells(Manoeuvre *search, size_t size) {
    ManoeuvreMemory *memory = search->memory;
    size_t count = memory->cells.count;
    if (!query_reserve(search->query, &memory->old_cells, count + 1) ||
        !query_reserve(search->query, &memory->cells, size))
        return false;
    memcpy(memory->old_cells.items, memory->cells.items, count * sizeof(Cell));
    memset(memory->cells.items, 0, size * sizeof(Cell));
    memory->cells.count = size;
    for (size_t i = 0; i < count; i++) {
        if (memory->old_cells.items[i].key)
            *find_cell(search, memory->old_cells.items[i].key) = memory->old_cells.items[i];
    }
    return true;
}

static uint64_t cell_key(const Manoeuvre *search, int tree, const Stance *stance, double fineness) {
    const Chart *axes = &search->query->start.slot->frame.axes;
    lope_vec at = vec_scale(chart_to_local(axes, vec_sub(stance->feet, search->query->start_feet)),
                            fineness / (CELL_SIZE * search->stride));
    lope_vec heading = vec_scale(chart_to_local(axes, stance->frame.forward),
                                 search->strafes ? 0 : fineness * LP_DEGREES / CELL_TURN);
    const double parts[] = {at.x, at.y, at.z / (3 * fineness), heading.x, heading.y, heading.z};
    uint64_t key = (uint64_t)tree + 2 * (uint64_t)fineness;
    for (size_t i = 0; i < LP_COUNT(parts); i++)
        key = key * 1000003 + (uint64_t)(int64_t)floor(parts[i] + 0.5);
    return digest_whole(0, key) | 1;
}

/* Returns how many visits there were before. */
static uint32_t visit_cell(Manoeuvre *search, uint64_t key) {
    if (2 * search->cell_count >= search->memory->cells.count &&
        !resize_cells(search, 4 * search->memory->cells.count))
        return 0;
    Cell *cell = find_cell(search, key);
    search->cell_count += !cell->key;
    cell->key = key;
    return cell->visits++;
}

/* ---- Estimates ---- */

static double turn_cost(const Manoeuvre *search, const Stance *stance, lope_vec way) {
    double cosine = vec_dot(stance->frame.forward, vec_unit(vec_flatten(way, stance->frame.up)));
    /* The chord is near enough to the angle. */
    return TURN_WEIGHT * search->turn_cost * LP_PI * sqrt(lp_max(0, 1 - cosine) / 2);
}

static double way_left(const Manoeuvre *search, const Stance *stance, double along) {
    double left = search->line->length - along,
           off = vec_distance(stance->feet, line_at(search, along).position);
    lope_vec ahead = vec_sub(line_at(search, along + search->reach / 2).position, stance->feet);
    double turn = turn_cost(search, stance, ahead),
           near = lp_min(1, lp_max(left, off) / search->reach);
    double at_goal =
        vec_is_zero(search->arrive_facing) ? 0 : turn_cost(search, stance, search->arrive_facing);
    return left + (OFF_LINE_WEIGHT * near + 1 - near) * off + near * turn + (1 - near) * at_goal;
}

/* The goal's tree makes for the line, a little way back, and for room. */
static double way_out(const Manoeuvre *search, const Stance *stance, double room) {
    lope_point point = line_at(search, search->line->length - 1.5 * search->reach).position;
    return vec_distance(stance->feet, point) / 2 +
           search->half_length * (1 - room / search->ample_room);
}

static Move choice_of(const Manoeuvre *search, const State *state, uint32_t choice) {
    Move move = search->moves[choice];
    double share = state->pose.room < search->ample_room / 3 ? 0.5 : 1;
    return (Move){move.travel * share, search->strafes ? move.turn : move.turn * share};
}

/* Infinite for a move that leads where the search has been. */
static double estimate_of(Manoeuvre *search, int tree, const State *state, Move move) {
    Stance stance = lp_stance_after_choice(search, &state->pose.stance, move);
    search->query->scout.work += WORK_A_CHOICE;
    if (!lp_can_move(search, state->speed, move) ||
        find_cell(search, cell_key(search, tree, &stance, FINER))->visits > 0)
        return INFINITY;
    double visits =
        find_cell(search, cell_key(search, tree, &stance, 1))->visits * VISIT_COST * search->stride;
    if (tree == FROM_GOAL)
        return state->cost + lp_move_cost(search, state->move, (Move){-move.travel, -move.turn}) +
               visits + GREED * way_out(search, &stance, state->pose.room);
    double along = lp_project_on_line(search, stance.feet, state->along, 2 * fabs(move.travel));
    return state->cost + lp_move_cost(search, state->move, move) + visits +
           GREED * way_left(search, &stance, along);
}

/* ---- States ---- */

static double rank_in(int list, const State *state, double estimate) {
    return list == EAGER ? estimate - FORGOTTEN * state->cost : estimate;
}

static void push_on(Manoeuvre *search, int tree, int list, uint32_t id, double estimate) {
    PathQuery *query = search->query;
    if (isinf(estimate)) return;
    Open open = {rank_in(list, state_at(search, tree, (int32_t)(id / CHOICES)), estimate), id};
    query->scout.out_of_memory |=
        !heap_push(&search->memory->trees[tree].open[list], query->planner->allocator, open);
}

static void push(Manoeuvre *search, int tree, int32_t index, uint32_t choice, double estimate) {
    for (int list = THRIFTY; list <= EAGER; list++)
        push_on(search, tree, list, (uint32_t)index * CHOICES + choice, estimate);
}

int32_t lp_add_state(Manoeuvre *search, int tree, const State *state) {
    Tree *own = &search->memory->trees[tree];
    return query_push(search->query, &own->states, *state) ? (int32_t)own->states.count - 1
                                                           : NO_STATE;
}

static bool falls_short(const Manoeuvre *search, const State *state) {
    return vec_length(way_to(&state->pose, search->line->end)) > search->tolerance + INSIDE;
}

static void note_goal(Manoeuvre *search, int32_t index) {
    State *state = state_at(search, FROM_START, index);
    const Body *body = &search->query->scout.body;
    double within = search->makes_do ? search->half_length + search->ample_room : search->tolerance;
    state->is_goal =
        state->is_goal || (vec_length(way_to(&state->pose, search->line->end)) <= within &&
                           is_near_goal(search, state->along) &&
                           vec_distance(state->pose.stance.feet, search->line->end) <=
                               within + search->query->scout.height / 2 + body->step_height &&
                           (vec_is_zero(search->arrive_facing) ||
                            fabs(yaw_to(&state->pose, search->arrive_facing)) <= FACED));
    if (!state->is_goal) return;
    /* A leap along the line ends on open ground. */
    state->is_propped = state->move_room > 0 && lp_is_propped(search, &state->pose);
    state->cost += GREED * 2 * vec_length(way_to(&state->pose, search->line->end)) +
                   (falls_short(search, state) ? SHORT_COST * search->reach : 0) +
                   (state->is_propped ? PROPPED_COST * search->reach : 0);
    if (search->best_goal == NO_STATE ||
        state->cost < state_at(search, FROM_START, search->best_goal)->cost)
        search->best_goal = index;
}

void lp_open_state(Manoeuvre *search, int tree, int32_t index) {
    if (tree == FROM_START) note_goal(search, index);
    const State *state = state_at(search, tree, index);
    if (state->is_goal) return;
    double left = tree == FROM_GOAL ? way_out(search, &state->pose.stance, state->pose.room)
                  : state->on_line  ? 0
                                    : way_left(search, &state->pose.stance, state->along);
    push(search, tree, index, ITSELF, state->cost + GREED * left);
}

static bool note_progress(Manoeuvre *search, Progress *progress, int32_t index) {
    const State *state = state_at(search, FROM_START, index);
    double left = way_left(search, &state->pose.stance, state->along);
    double worth = left + FALLBACK_COST_SHARE * (state->cost - state->along);
    if (worth < progress->fallback_worth)
        progress->fallback_worth = worth, search->fallback = index;
    if (left >= progress->least_left) return false;
    progress->least_left = left, progress->nearest = index;
    if (left < progress->marked_left - search->stride && search->best_goal == NO_STATE)
        progress->marked_left = left, progress->marked_work = search->query->scout.work;
    return true;
}

/* Whether a way through a state could be better than the best so far. */
static bool can_win(const Manoeuvre *search, int tree, const State *state) {
    if (search->best_goal == NO_STATE) return true;
    double left = tree == FROM_START
                      ? way_left(search, &state->pose.stance, state->along)
                      : vec_distance(state->pose.stance.feet, search->query->start_feet);
    return state->cost + left < state_at(search, FROM_START, search->best_goal)->cost;
}

static void visit(Manoeuvre *search, Progress *progress, int tree, int32_t index) {
    State *state = state_at(search, tree, index);
    bool is_root = state->parent == NO_STATE,
         is_due = progress->visits[tree]++ % SHOT_INTERVAL == 0;
    if (state->on_line) {
        state->on_line = false;
        search->following = search->followed_from = index;
        return;
    }
    state->tried |= 1u << ITSELF;
    if (!can_win(search, tree, state)) return;
    visit_cell(search, cell_key(search, tree, &state->pose.stance, 1));
    visit_cell(search, cell_key(search, tree, &state->pose.stance, FINER));
    bool is_out = tree == FROM_GOAL && state->pose.room >= search->ample_room &&
                  vec_distance(state->pose.stance.feet, search->line->end) > search->reach;
    for (uint32_t i = 0; i < search->move_count && !is_out; i++) {
        Move move = choice_of(search, state, i);
        if (tree == FROM_GOAL) move.travel = -move.travel;
        push(search, tree, index, i, estimate_of(search, tree, state, move));
    }
    if (tree == FROM_GOAL) {
        if (is_due || is_root) lp_shoot_to(search, index);
    } else if (note_progress(search, progress, index) || is_due || is_root) {
        lp_shoot_from(search, index, is_root ? FIRST_SHOTS : 1);
    }
}

static void make_choice(Manoeuvre *search) {
    Choice choice = search->choice;
    int32_t index = lp_add_choice(search, choice.tree, choice.from, choice.move);
    if (index == UNFINISHED) return;
    search->choice.from = NO_STATE;
    if (index == NO_STATE) {
        Stance tried = lp_stance_after_choice(
            search, &state_at(search, choice.tree, choice.from)->pose.stance, choice.move);
        visit_cell(search, cell_key(search, choice.tree, &tried, 1));
        return;
    }
    if (choice.tree == FROM_START) note_goal(search, index);
    if (!state_at(search, choice.tree, index)->is_goal)
        visit(search, &search->progress, choice.tree, index);
}

static void take_next(Manoeuvre *search, Progress *progress, int tree, int list) {
    Open open = heap_pop(&search->memory->trees[tree].open[list]);
    int32_t index = (int32_t)(open.id / CHOICES);
    uint32_t choice = open.id % CHOICES;
    State *state = state_at(search, tree, index);
    if (state->tried >> choice & 1 || !can_win(search, tree, state)) return;
    if (choice == ITSELF) {
        if (!state->is_goal) visit(search, progress, tree, index);
        return;
    }
    Move move = choice_of(search, state, choice);
    if (tree == FROM_GOAL) move.travel = -move.travel;
    double estimate = estimate_of(search, tree, state, move);
    if (rank_in(list, state, estimate) > open.estimate) {
        push_on(search, tree, list, open.id, estimate);
        return;
    }
    state->tried |= 1u << choice;
    search->choice = (Choice){tree, index, move};
}

/* ---- The search ---- */

/* How much is wrong with a way: its stops, a miss of the goal, a propped end, and a graze of a
 * wall. */
static int count_flaws(const Manoeuvre *search, int32_t last) {
    const State *end = state_at(search, FROM_START, last);
    int stops = 3 * falls_short(search, end) + 2 * end->is_propped;
    bool grazes = false;
    for (const State *state = state_at(search, FROM_START, last); state->parent != NO_STATE;) {
        const State *parent = state_at(search, FROM_START, state->parent);
        stops += !search->strafes && parent->move.travel != 0 &&
                 parent->move.travel * state->move.travel <= 0;
        grazes |= state->move_room > 0 && state->move_room < WANTED_ROOM / 2 * search->ample_room &&
                  parent->parent != NO_STATE;
        state = parent;
    }
    return stops + 2 * grazes;
}

static bool is_settled(const Manoeuvre *search, Progress *progress) {
    const Heap *open = &search->memory->trees[FROM_START].open[THRIFTY];
    double work = search->query->scout.work;
    if (search->best_goal == NO_STATE) return false;
    if (search->best_goal != progress->best_goal) {
        if (progress->best_goal == NO_STATE)
            progress->visits_at_goal = progress->visits[FROM_START], progress->marked_work = work;
        progress->best_goal = search->best_goal;
        progress->improves_until =
            progress->marked_work +
            lp_min(WORK_A_FLAW * count_flaws(search, search->best_goal), MOST_IMPROVING);
    }
    if (work < progress->improves_until) return false;
    return open->count == 0 ||
           open->items[0].estimate >= state_at(search, FROM_START, search->best_goal)->cost ||
           progress->visits[FROM_START] > progress->visits_at_goal + SECOND_THOUGHTS;
}

/* At the start, at the goal, and where the search has come nearest. */
static void shuffle_at_next_end(Manoeuvre *search, Progress *progress) {
    int tree = SHUFFLED_ENDS - progress->ends_to_shuffle--;
    if (tree > FROM_GOAL) {
        if (progress->nearest > 0 && search->best_goal == NO_STATE)
            lp_shuffle_from(search, FROM_START, progress->nearest);
        return;
    }
    bool is_posed =
        !vec_is_zero(tree == FROM_GOAL ? search->arrive_facing : search->query->request->facing);
    if (is_posed && search->memory->trees[tree].states.count > 0) lp_shuffle_from(search, tree, 0);
}

static void charge_turn(Manoeuvre *search, double work_before) {
    if (search->memory->trees[FROM_GOAL].open[THRIFTY].count > 0)
        search->progress.owed += (search->query->scout.work - work_before) *
                                 (search->progress.is_tighters_turn ? -1 : TIGHTER_SHARE);
}

/* Sets the goal's tree to be planted, and the ends to be shuffled at, when those are due. */
static void begin_turn(Manoeuvre *search, Progress *progress, double spent) {
    search->least_room = WANTED_ROOM * search->ample_room * lp_max(0, 1 - spent / INSISTS_FOR);
    progress->may_be_eager = spent > EAGER_AFTER;
    progress->has_turn = true;
    progress->wants_more =
        search->best_goal == NO_STATE || search->query->scout.work < progress->improves_until;
    if (!progress->wants_more) return;
    bool is_near = progress->nearest != NO_STATE &&
                   is_near_goal(search, state_at(search, FROM_START, progress->nearest)->along);
    if (is_near && !progress->has_goal_tree && !search->makes_do)
        search->is_planting = progress->has_goal_tree = true;
    if ((!search->makes_do || search->best_goal == NO_STATE) &&
        search->query->scout.work - progress->marked_work > progress->shuffles_after)
        progress->shuffles_after *= LATER_SHUFFLES, progress->ends_to_shuffle = SHUFFLED_ENDS;
}

static void take_turn(Manoeuvre *search, Progress *progress) {
    const Tree *trees = search->memory->trees;
    progress->has_turn = false;
    /* The tree with fewer ways open is in the tighter place, and gets most of the work. */
    bool goal_is_tighter =
        trees[FROM_GOAL].open[THRIFTY].count < trees[FROM_START].open[THRIFTY].count;
    bool from_goal = goal_is_tighter == (progress->owed >= 0) &&
                     trees[FROM_GOAL].open[THRIFTY].count > 0 && progress->wants_more;
    int tree = from_goal ? FROM_GOAL : FROM_START;
    bool is_eager = progress->may_be_eager && progress->turns % 4 > 0 &&
                    search->best_goal == NO_STATE && trees[tree].open[EAGER].count > 0;
    progress->turns++;
    progress->is_tighters_turn = from_goal == goal_is_tighter;
    take_next(search, progress, tree, is_eager ? EAGER : THRIFTY);
}

/* Each further search for one plan gets less, so that together they stay short. A mover's own
 * search then persists, but keeps the place at which a query would have stuck. So its plan tries
 * the same other ways round, and finds every route that a query does. */
static bool gives_up(Manoeuvre *search, double spent) {
    double tries = (double)(1 + search->query->ban_count);
    if (!search->persists) {
        if (spent <= 1 / (tries + (double)search->snag_count)) return false;
        if (!search->query->request->is_for_order || search->makes_do ||
            search->best_goal != NO_STATE)
            return true;
        search->stuck_along = lp_stuck_along(search);
        search->persists = true;
    }
    return spent > PERSISTENCE / tries;
}

double lp_stuck_along(const Manoeuvre *search) {
    int32_t nearest = search->progress.nearest;
    if (search->persists) return search->stuck_along;
    return nearest == NO_STATE ? -1
                               : state_at(search, FROM_START, nearest)->along + search->half_length;
}

/* Goes on with what comes before a turn. False if there is nothing. */
static bool prepare_turn(Manoeuvre *search) {
    if (search->is_planting) return lp_plant_goal_tree(search), true;
    if (is_shooting(search)) return lp_shoot_on(search), true;
    if (search->shuffle.stage != SHUFFLE_NONE) return lp_shuffle_on(search), true;
    if (search->progress.ends_to_shuffle == 0) return false;
    return shuffle_at_next_end(search, &search->progress), true;
}

/* Goes on with a turn, or with what has come of it. False if that is done. */
static bool go_on_with_turn(Manoeuvre *search) {
    if (search->progress.has_turn) return take_turn(search, &search->progress), true;
    if (search->choice.from != NO_STATE) return make_choice(search), true;
    if (is_shooting(search)) return lp_shoot_on(search), true;
    return search->following != NO_STATE && (lp_follow_line(search), true);
}

bool lp_search_on(Manoeuvre *search) {
    Progress *progress = &search->progress;
    double work = search->query->scout.work;
    if (progress->has_turn && prepare_turn(search)) return true;
    if (go_on_with_turn(search)) return charge_turn(search, work), true;
    if (is_settled(search, progress)) return false;
    double spent = (work - progress->marked_work) / PATIENCE;
    if (gives_up(search, spent) || search->memory->trees[FROM_START].open[THRIFTY].count == 0)
        return false;
    begin_turn(search, progress, spent);
    return true;
}

static bool prepare(Manoeuvre *search) {
    PathQuery *query = search->query;
    ManoeuvreMemory *memory = search->memory;
    size_t stations = station_of(search, search->line->length) + 2;
    for (int i = 0; i < 2; i++)
        memory->trees[i].states.count = memory->trees[i].open[THRIFTY].count =
            memory->trees[i].open[EAGER].count = 0;
    memory->cells.count = search->cell_count = 0;
    search->best_goal = search->fallback = search->following = search->choice.from = NO_STATE;
    search->goal_headings = 0;
    lp_list_moves(search);
    if (!query_reserve(query, &memory->stations, stations) || !resize_cells(search, 256))
        return false;
    memset(memory->stations.items, STATION_UNKNOWN, stations);
    return true;
}

bool lp_search_begin(Manoeuvre *search) {
    const PathQuery *query = search->query;
    if (!prepare(search)) return false;
    lp_plant_start_tree(search, search->starts_on_line);
    search->progress = (Progress){.nearest = NO_STATE,
                                  .shuffles_after = FIRST_SHUFFLES,
                                  .best_goal = NO_STATE,
                                  .least_left = INFINITY,
                                  .fallback_worth = INFINITY,
                                  .marked_left = INFINITY,
                                  .marked_work = query->scout.work};
    return search->memory->trees[FROM_START].states.count > 0 ||
           (!query->request->stance && query->memory->shapes.count > 0);
}
