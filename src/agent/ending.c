#include "agent/ending.h"

const char *lp_blocked_reason(Ending ending) {
    static const char *const reasons[LAST_ENDING + 1] = {
        [BLOCKED_WALL] = "wall",
        [BLOCKED_NO_ROOM_TO_TURN] = "no_room_to_turn",
        [BLOCKED_STUCK] = "stuck",
        [BLOCKED_LEDGE] = "ledge",
        [BLOCKED_CROWD] = "crowd",
        [BLOCKED_OCCUPIED] = "occupied",
        [BLOCKED_OTHER_LEVEL] = "other_level",
        [BLOCKED_GOAL_REMOVED] = "goal_removed",
        [BLOCKED_FELL] = "fell",
        [BLOCKED_SWEPT_AWAY] = "swept_away",
        [BLOCKED_NO_SURFACE] = "no_surface",
        [BLOCKED_START_OFF_SURFACE] = "start_off_surface",
        [BLOCKED_GOAL_OFF_SURFACE] = "goal_off_surface",
        [BLOCKED_UNREACHABLE] = "unreachable"};
    return reasons[ending];
}
