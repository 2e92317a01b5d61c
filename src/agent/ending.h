/* The ways in which an order ends. */
#ifndef LOPE_AGENT_ENDING_H
#define LOPE_AGENT_ENDING_H

typedef enum Ending {
    ENDING_NONE,
    ENDING_ARRIVED,
    ENDING_BACK_ON_STATION, /* an arrival that raises no event; see Order.keeps_station */
    BLOCKED_WALL,
    BLOCKED_NO_ROOM_TO_TURN,
    BLOCKED_STUCK,
    BLOCKED_LEDGE,
    BLOCKED_CROWD,
    BLOCKED_OCCUPIED,
    BLOCKED_OTHER_LEVEL,
    BLOCKED_GOAL_REMOVED,
    BLOCKED_FELL,
    BLOCKED_SWEPT_AWAY,
    BLOCKED_NO_SURFACE,
    BLOCKED_START_OFF_SURFACE,
    BLOCKED_GOAL_OFF_SURFACE,
    BLOCKED_UNREACHABLE,
    LAST_ENDING = BLOCKED_UNREACHABLE
} Ending;

/* The `reason` of a `blocked` event. */
const char *lp_blocked_reason(Ending ending);

#endif
