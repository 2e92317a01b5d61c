/* What the parts of a manoeuvre's search share; see manoeuvre.h. */
#ifndef LOPE_NAV_MANOEUVRE_SEARCH_H
#define LOPE_NAV_MANOEUVRE_SEARCH_H

#include "base/trig.h"
#include "nav/manoeuvre/manoeuvre.h"
#include "path/curve.h"

/* Metres between the body and the nearest wall: the least that a route may leave, and what is as
 * good as open ground. Both are less for a small body. */
#define LEAST_ROOM 0.008
#define AMPLE_ROOM 0.4

/* In reaches: what is added for ending propped up. */
#define PROPPED_COST 3.0

typedef struct BodyPose {
    Stance stance;
    Ground ground;
    Spot spot;
    double room;
} BodyPose;

/* An arc or a line, or with no travel, a turn on the spot. */
typedef struct Move {
    double travel; /* m; negative when backing */
    double turn;   /* degrees, left positive */
} Move;

/* A call that returns UNFINISHED has driven a part of its move. It must be the next to be made
 * again, with the same arguments. */
enum { NO_STATE = -1, UNFINISHED = -2 };

/* A move that the body is being driven through. */
typedef struct DrivenMove {
    bool is_unfinished;
    BodyPose pose;
    double share; /* of the move that was made */
    double room;  /* the least on that part */
    double cost;  /* of the ground, for each metre */
    bool is_uneven;
    lope_vec bend, owed; /* to end where it must, and what the last stride missed by */
    double fine_until;   /* the share up to which strides are short */
} DrivenMove;

typedef struct State {
    BodyPose pose;
    int32_t parent;
    Move move;        /* from the parent, or in the goal's tree, to it */
    double move_room; /* the least on the way; 0 for a stretch of the line that is plainly wide
                         enough */
    double cost;
    double along;   /* the nearest place on the line */
    double speed;   /* the least that the body can have braked to; negative when backing */
    uint32_t tried; /* bit n: the search has made its choice n */
    bool on_line, is_goal;
    bool is_propped; /* known only for a goal or a root of the goal's tree */
    bool is_uneven;  /* the move crosses a step or a crease */
} State;

enum { THRIFTY, EAGER };

typedef struct Tree {
    LP_ARRAY(State) states;
    Heap open[2]; /* by the whole cost, and by little more than the way left */
} Tree;

/* How often the search has been in a cell of position and heading. */
typedef struct Cell {
    uint64_t key;
    uint32_t visits;
} Cell;

typedef enum StationState { STATION_UNKNOWN, STATION_OPEN, STATION_CLOSED } StationState;

typedef struct Target {
    lope_point feet;
    lope_vec facing; /* zero for any */
    double left;     /* the cost from there to the goal */
    double along;    /* negative unless it is on the line */
    int32_t state;   /* of the goal's tree, or NO_STATE */
} Target;

typedef struct Shot {
    Target target;
    Move moves[CURVE_STEPS];
    int count;
    double estimate;
} Shot;

enum { MOST_SHOTS = 40 };

/* The shots from one state, which are driven best first until one gets there. */
typedef struct Volley {
    int32_t from;
    int count, tries; /* that are left */
    int shot, move, part;
    int32_t at;    /* the state that the shot has come to, */
    int32_t step;  /* and the one of the goal's tree that it goes on from */
    size_t states; /* in the start's tree before the shot */
} Volley;

typedef enum ShuffleStage {
    SHUFFLE_NONE,
    SHUFFLE_FORWARD_FIRST,
    SHUFFLE_BACK_FIRST,
    SHUFFLE_FINDS_FRONT,
    SHUFFLE_FINDS_REAR,
    SHUFFLE_EDGES,
    SHUFFLE_AFTER_EDGING
} ShuffleStage;

typedef struct Shuffle {
    ShuffleStage stage;
    int tree, side; /* 1 is the left */
    int32_t from, at;
    Move stroke;
    int32_t stroke_from;
    int moves_left, strokes;
    double turned, turned_before; /* degrees, and those before the last pair of strokes */
    bool gets_out;
    int32_t front, edged; /* the end of the room ahead, and where it has edged to */
    double half_room;
    int edgings; /* moves */
} Shuffle;

/* The ways to the line's next station, in the order in which they are tried. */
typedef enum FollowStage {
    FOLLOW_LEAPS,
    FOLLOW_DRIVES,
    FOLLOW_PURSUES,
    FOLLOW_PIVOTS,
    FOLLOW_DRIVES_AFTER_PIVOT
} FollowStage;

/* One of the search's own moves, which has come up in an open list. */
typedef struct Choice {
    int tree;
    int32_t from; /* NO_STATE if there is none */
    Move move;
} Choice;

typedef struct ManoeuvreMemory {
    Shot shots[MOST_SHOTS];
    LP_ARRAY(Span) tight; /* stretches of the line, in order */
    LP_ARRAY(unsigned char) stations;
    Tree trees[2];
    LP_ARRAY(Cell) cells; /* a hash table */
    LP_ARRAY(Cell) old_cells;
    LP_ARRAY(int32_t) chain;
} ManoeuvreMemory;

enum { FROM_START, FROM_GOAL, MOST_MOVES = 14, MOST_SNAGS = 4 };

/* The search's own progress. */
typedef struct Progress {
    int32_t nearest; /* the state with the least way left */
    double least_left, fallback_worth;
    double marked_left, marked_work; /* when it last came a stride nearer */
    size_t visits[2], visits_at_goal;
    int32_t best_goal;     /* as last seen, */
    double improves_until; /* and the work after which that will do */
    bool has_goal_tree;
    int ends_to_shuffle;
    double owed;           /* work, to the tree in the tighter place */
    double shuffles_after; /* work without coming nearer */
    size_t turns;
    bool has_turn; /* one has begun, and its entry is yet to be taken from an open list */
    bool wants_more, may_be_eager, is_tighters_turn; /* of that turn */
} Progress;

typedef enum ManoeuvreStage {
    MANOEUVRE_BEGINS,
    MANOEUVRE_SEARCHES,
    MANOEUVRE_CHECKS,
    MANOEUVRE_DONE,
    MANOEUVRE_UNTRIED /* there are no solids to try the body among, so the line stands */
} ManoeuvreStage;

typedef struct Manoeuvre {
    PathQuery *query;
    ManoeuvreMemory *memory;
    const lope_path *line;
    double half_length; /* of the whole body */
    double stride;      /* the length of a move, and between stations on the line */
    double reach;       /* that the body needs to change its heading and its place */
    double leash;       /* the farthest that the search goes from the line */
    double turn_cost;   /* metres for each radian: a tight arc is driven slowly */
    double ample_room, least_room;
    double tolerance; /* by which the goal may be missed */
    bool strafes, pivots, reverses;
    bool makes_do; /* the line falls short of the goal, so any place near its end will do */
    bool is_exact; /* uneven ground is crossed in strides as short as a slow body's */
    lope_vec arrive_facing;
    Move moves[MOST_MOVES];
    size_t move_count, cell_count;
    lope_point snags[MOST_SNAGS]; /* it is exact round these, where long strides have misled it */
    size_t snag_count;
    int32_t best_goal;
    int32_t
        fallback; /* where to stop if there is no way: near the goal, but not wedged in for that */

    /* Where the work has got to. */
    ManoeuvreStage stage;
    bool starts_on_line;
    Progress progress;
    bool persists;                    /* beyond the work at which a query gives up */
    double stuck_along;               /* as it was then */
    int32_t following, followed_from; /* the last state and the first, while it follows the line */
    FollowStage follow_stage;
    int32_t pivoted;
    DrivenMove driven;
    Choice choice;
    Volley volley;
    Shuffle shuffle;
    bool is_planting;  /* the goal's tree, whose roots have been tried at */
    int goal_headings; /* this many headings */
    BodyPose checked;  /* the body, while the moves are checked */
    bool has_drifted;  /* from the poses of the search */
} Manoeuvre;

static inline State *state_at(const Manoeuvre *search, int tree, int32_t index) {
    return &search->memory->trees[tree].states.items[index];
}

static inline double yaw_to(const BodyPose *pose, lope_vec facing) {
    return lope_frame_yaw_to(&pose->stance.frame, facing);
}

static inline lope_vec way_to(const BodyPose *pose, lope_point point) {
    return vec_flatten(vec_sub(point, pose->stance.feet), pose->stance.frame.up);
}

static inline lope_path_sample line_at(const Manoeuvre *search, double along) {
    return lope_path_at(search->line, along);
}

/* ---- manoeuvre.c ---- */

/* Works until the scout's work passes `until`, and says whether all is done. */
bool lp_manoeuvre_work(Manoeuvre *search, double until);

/* Then gives the result, as lp_manoeuvre does. */
bool lp_manoeuvre_result(Manoeuvre *search, Plan *plan, lope_point *stuck_at);

/* ---- long_plan.c ---- */

/* Both of those, for a search of the request's long plan. It may put the plan off. */
bool lp_manoeuvre_in_instalments(const Manoeuvre *fresh, Plan *plan, lope_point *stuck_at);

/* ---- tight.c ---- */

/* Lists the tight stretches, each with the run-up to it. */
void lp_find_tight(Manoeuvre *search);

/* The same for a capsule that turns on the spot: the narrow gaps on rough ground. The build crossed
 * each on one line only. */
void lp_find_rough_gaps(Manoeuvre *search);
void lp_add_tight(Manoeuvre *search, Span span);

/* Where the next tight stretch begins: at `along` itself inside one, and at infinity if there is
 * none. */
double lp_next_tight(const Manoeuvre *search, double along);

/* Whether open ground lies all round a spot. */
bool lp_is_open_round(Manoeuvre *search, Spot spot, double radius);

/* Whether the long body's ends are over the surface at a place on the line. */
bool lp_line_may_fit(Manoeuvre *search, double along);

/* ---- drive.c ---- */

/* Stands the body near a point of the surface. It may shift `aside` metres. */
bool lp_place_body(Manoeuvre *search, lope_point feet, lope_vec facing, double aside,
                   BodyPose *pose);

/* Moves a body that has just been placed up to `margin` away from the walls. */
void lp_ease_off_walls(Manoeuvre *search, BodyPose *pose, double margin);

/* Takes a mover's own stance. */
bool lp_take_stance(Manoeuvre *search, const Stance *stance, BodyPose *pose);

/* Whether a long body's ends hold its middle well above the ground. */
bool lp_is_propped(Manoeuvre *search, const BodyPose *pose);

/* Drives the body as far as it keeps its room, or a part of that. With `end`, the small errors of
 * earlier moves are made good, so that it ends there. */
const DrivenMove *lp_drive_body(Manoeuvre *search, const BodyPose *from, Move move,
                                const lope_point *end);

/* Where a move would end, on level ground. */
Stance lp_stance_after(const Stance *stance, Move move);

/* ---- moves.c ---- */

void lp_list_moves(Manoeuvre *search);

/* Whether the body can make a move at a speed, and the speed after it. */
bool lp_can_move(const Manoeuvre *search, double speed, Move move);
double lp_speed_after(const Manoeuvre *search, double speed, Move move);

/* In metres of open ground. `before` is the move that comes first in time. */
double lp_move_cost(const Manoeuvre *search, Move before, Move move);

/* Drives a move from a state, and adds the state at its end. With `whole`, all of it must be made.
 * Returns NO_STATE if it cannot be, or UNFINISHED. */
int32_t lp_add_move(Manoeuvre *search, int tree, int32_t from, Move move, const lope_point *end,
                    bool whole);

/* The same for one of the search's own moves, as far as it can be made; and where that would end. A
 * body that strafes makes the turn first, and then goes straight. */
int32_t lp_add_choice(Manoeuvre *search, int tree, int32_t from, Move move);
Stance lp_stance_after_choice(const Manoeuvre *search, const Stance *stance, Move move);

/* The place on the line that is nearest a point, near another place. */
double lp_project_on_line(const Manoeuvre *search, lope_point point, double along, double window);

/* ---- follow.c ---- */

static inline size_t station_of(const Manoeuvre *search, double along) {
    return (size_t)(along / search->stride + 1e-6);
}

/* Follows the line toward its next station, and ends the following if the body cannot. */
void lp_follow_line(Manoeuvre *search);

/* ---- shots.c ---- */

/* Loads a volley with the most promising few curves from a state of the start's tree: onto the
 * line, and to the goal. */
void lp_shoot_from(Manoeuvre *search, int32_t from, int tries);

/* Loads one that would join the start's tree to a state of the goal's. */
void lp_shoot_to(Manoeuvre *search, int32_t target);

static inline bool is_shooting(const Manoeuvre *search) {
    return search->volley.tries > 0 && search->volley.count > 0;
}

/* Drives the volley's next move. */
void lp_shoot_on(Manoeuvre *search);

/* ---- shuffle.c ---- */

/* Begins a shuffle, and drives its next move. */
void lp_shuffle_from(Manoeuvre *search, int tree, int32_t from);
void lp_shuffle_on(Manoeuvre *search);

/* ---- roots.c ---- */

/* Whether the body starts on the line, or can be left to steer onto it. */
bool lp_starts_on_line(Manoeuvre *search);

void lp_plant_start_tree(Manoeuvre *search, bool on_line);

/* Tries the next heading at the goal. After the last, the tree has its roots. */
void lp_plant_goal_tree(Manoeuvre *search);

/* ---- hybrid.c ---- */

/* False if there are no solids to try the body among. */
bool lp_search_begin(Manoeuvre *search);

/* Does a small part of the search: at most one part of one move. False once it has ended, with or
 * without a `best_goal`. */
bool lp_search_on(Manoeuvre *search);

/* The place on the line that the search could not get past; negative if it has no state. */
double lp_stuck_along(const Manoeuvre *search);

int32_t lp_add_state(Manoeuvre *search, int tree, const State *state);

/* Lets the search go on from a state. One of the start's tree that is at the goal is noted. */
void lp_open_state(Manoeuvre *search, int tree, int32_t index);

/* Whether the goal is near enough along the line for a shot to reach it. */
static inline bool is_near_goal(const Manoeuvre *search, double along) {
    return search->line->length - along <= 3 * search->reach;
}

/* ---- pieces.c ---- */

/* The check makes the moves that lead to the best goal again, exactly, until one state is left in
 * the chain. The place of a move that fails becomes a snag. */
void lp_check_begin(Manoeuvre *search);
bool lp_check_next_move(Manoeuvre *search);

/* Replaces the plan's path by the moves that lead to a state. */
void lp_take_moves(Manoeuvre *search, int32_t last, Plan *plan);

#endif
