/* An order in the exact part, with its route and its paths. */
#include "base/packed.h"
#include "path/serialize.h"
#include "snapshot/progress.h"
#include "snapshot/save.h"

#define AS_LEG(index)                                                                              \
    AS_SIGNED(rendezvous.legs.items[index].heading, MOST_HEADING),                                 \
        AS_SPEED(rendezvous.legs.items[index].speed),                                              \
        AS_NUMBER(rendezvous.legs.items[index].seconds, 0, LONGEST_LEG)

#define RECORD_TYPE Order
RECORD(order, AS_WHOLE(kind, ORDER_GO_ALONG), AS_POINT(heading), AS_POINT(origin), AS_FLAG(direct),
       AS_FLAG(partial), AS_ID(tracked.id), AS_POINT(facing), AS_FLAG(turning), AS_FLAG(planned),
       AS_FLAG(missed), AS_FLAG(goal_falls), AS_FLAG(keeps_station), AS_VELOCITY(goal_flow),
       AS_VELOCITY(drift_ahead), AS_FLAG(rendezvous.in_flow), AS_FLAG(rendezvous.active),
       AS_FLAG(rendezvous.was_tried), AS_NUMBER(rendezvous.longest, 0, LARGEST),
       AS_SIGNED(rendezvous.legs.deadline, LARGEST), AS_NUMBER(rendezvous.gusts.spread, 0, LARGEST),
       AS_NUMBER(rendezvous.gusts.pace, 0, LARGEST), AS_NUMBER(rendezvous.wait, 0, LONGEST_LEG),
       AS_LEG(0), AS_LEG(1), AS_LEG(2), AS_SIGNED(rendezvous.legs.start, MOST_HEADING),
       AS_NUMBER(rendezvous.legs.settling, 0, LONGEST_LEG), AS_VELOCITY(rendezvous.gusts.flow),
       AS_VELOCITY(rendezvous.gusts.mean), AS_VELOCITY(rendezvous.gusts.change),
       AS_VELOCITY(rendezvous.gusts.trend), AS_NUMBER(rendezvous.gusts.watched, 0, LARGEST),
       AS_ID(points), AS_FLAG(watch.started), AS_SIGNED(watch.remaining, LARGEST),
       AS_SIGNED(watch.behind, LARGEST), AS_NUMBER(watch.spent, 0, LARGEST),
       AS_WHOLE(watch.cause, LAST_ENDING), AS_POINT(watch.place), AS_UNIT(watch.heading),
       AS_NUMBER(watch.pushed, 0, LARGEST), AS_ID(failed_links[0].id), AS_ID(failed_links[1].id),
       AS_ID(failed_links[2].id), AS_ID(failed_links[3].id), AS_NUMBER(faced_for, 0, LARGEST),
       AS_NUMBER(turned, 0, LARGEST), AS_NUMBER(gait_speed, 0, LARGEST));
RECORD(station, AS_WHOLE(station.phase, STATION_HELD), AS_VEC(station.offset, FARTHEST_STATION),
       AS_FLAG(station.on_trail), AS_FLAG(station.begun), AS_ID(station.placings),
       AS_TIME(station.age), AS_SPEED(station.yaw_rate), AS_SIGNED(station.behind, FASTEST),
       AS_TIME(station.look_at), AS_TIME(station.file_until), AS_TIME(station.lost_until),
       AS_SIGNED(station.side, 1), AS_FLAG(station.hemmed_in), AS_FLAG(station.yields),
       AS_FLAG(station.clears), AS_VEC(station.seen_velocity, LARGEST), AS_FLAG(station.in_sight),
       AS_VEC(station.direction, 2), AS_NUMBER(station.speed, 0, LARGEST),
       AS_SIGNED(station.rise, LARGEST), AS_FLAG(station.backing), AS_FLAG(station.turns),
       AS_VELOCITY(station.held_way), AS_TIME(station.retry_at), AS_NUMBER(station.easing, 0, 1));
_Static_assert(MOST_FAILED_LINKS == 4, "each needs its column");
#undef RECORD_TYPE

#define RECORD_TYPE Course
RECORD(course, AS_POINT(goal), AS_UNIT(goal_up), AS_FLAG(round_sideways), AS_FLAG(any_level),
       AS_NUMBER(watch.shift, 0, LARGEST), AS_NUMBER(watch.still_for, 0, LARGEST),
       AS_SIGNED(watch.moves_for, LARGEST), AS_FLAG(watch.has_moved),
       AS_NUMBER(within, LOPE_TUNED, FARTHEST), AS_NUMBER(touching, 0, FARTHEST), AS_FLAG(stop),
       AS_SIGNED(progress, FASTEST), AS_WHOLE(piece, UINT32_MAX), AS_FLAG(loop),
       AS_WHOLE(loop_piece, UINT32_MAX), AS_FLAG(rejoining), AS_SIGNED(reach, FASTEST),
       AS_FLAG(gave_up_backing), AS_FLAG(halts), AS_FLAG(exact));
#undef RECORD_TYPE

#define RECORD_TYPE Routing
RECORD(routing, AS_WHOLE(stage, ROUTE_LAST_LEG), AS_FLAG(asked), AS_FLAG(wanted), AS_FLAG(stalled),
       AS_FLAG(careful), AS_FLAG(is_long), AS_SIGNED(last_leg, INFINITY), AS_POINT(facing),
       AS_POINT(goal), AS_SIGNED(planned_at, LARGEST), AS_SIGNED(checked_at, LARGEST),
       AS_SIGNED(not_before, LARGEST), AS_ID(placings), AS_FLAG(runs_out), AS_ID(surface.id),
       AS_WHOLE(repairs, UINT32_MAX), AS_WHOLE(refusal, LAST_ENDING),
       AS_WHOLE(shortfall, LAST_ENDING), AS_FLAG(starts_closed), AS_POINT(stance.feet),
       AS_VEC(stance.frame.right, 2), AS_VEC(stance.frame.up, 2), AS_VEC(stance.frame.forward, 2),
       AS_SIGNED(stance.pitch, 1));
RECORD(stretches, AS_WORD(rules, INFINITY), AS_WORD(links, INFINITY),
       AS_SIGNED(whole_last_leg, INFINITY), AS_NUMBER(entry_speed, 0, LARGEST),
       AS_NUMBER(waited, 0, LARGEST), AS_FLAG(at_crossing), AS_FLAG(shuns), AS_POINT(shunned));
#undef RECORD_TYPE

#define RECORD_TYPE Crossing
RECORD(crossing, AS_WHOLE(phase, CROSSING_WALK), AS_WHOLE(kind, LOPE_CROSSING_CLIMB),
       AS_ID(link.id), AS_POINT(from), AS_POINT(to), AS_NUMBER(speed, 0, LARGEST),
       AS_NUMBER(peak, 0, FARTHEST), AS_NUMBER(beyond, 0, LARGEST), AS_FLAG(was_held),
       AS_FLAG(was_placed));
#undef RECORD_TYPE

#define RECORD_TYPE Trail
RECORD(trail, AS_POINT(head), AS_NUMBER(lead, 0, FASTEST),
       AS_NUMBER(spacing, CLOSEST_CRUMBS, FARTHEST_STATION));
#undef RECORD_TYPE

typedef struct Crumb {
    lope_point point;
} Crumb;

#define RECORD_TYPE Crumb
RECORD(crumb, AS_POINT(point));
#undef RECORD_TYPE

uint64_t lp_exact_order_layout(uint64_t digest) {
    digest = digest_record(digest_record(digest + CRUMBS, &station_record), &trail_record);
    digest = digest_record(digest_record(digest, &stretches_record), &crossing_record);
    return digest_record(digest_record(digest_record(digest, &order_record), &course_record),
                         &routing_record);
}

enum { NO_PATH, OWN_PATH, LISTED_PATH };

static bool write_course(Saver *saver, const Course *course, bool listed) {
    Writer *writer = &saver->writer;
    bool any = packed_write(writer, &course_record, course);
    write_whole(writer, !course->path ? NO_PATH : listed ? LISTED_PATH : OWN_PATH, 1);
    if (!course->path || listed) return any || course->path;
    if (saver_hashes(saver)) return write_whole(writer, course->path->digest, 8), true;
    lp_path_write(writer, course->path);
    lp_path_write_care(writer, course->path);
    return true;
}

bool lp_exact_order_write(Saver *saver, const Order *order, bool listed) {
    bool any = packed_write(&saver->writer, &order_record, order);
    if (order->gait_speed > 0) lp_text_write(&saver->writer, order->gait.text);
    any |= write_course(saver, &order->course, listed && followed_path(order));
    any |= write_course(saver, &order->detour, listed);
    any |= packed_write(&saver->writer, &routing_record, &order->routing);
    any |= write_course(saver, &order->routing.course, false);
    any |= packed_write(&saver->writer, &stretches_record, &order->routing);
    any |= write_course(saver, &order->routing.whole, false);
    any |= packed_write(&saver->writer, &crossing_record, &order->crossing);
    any |= packed_write(&saver->writer, &station_record, order);
    return any;
}

void lp_exact_trail_write(Saver *saver, const Trail *trail) {
    packed_write(&saver->writer, &trail_record, trail);
    for (int i = 0; i < CRUMBS; i++)
        packed_write(&saver->writer, &crumb_record, &(Crumb){trail->crumbs[i]});
}

bool lp_exact_trail_read(Source *source, Trail *trail) {
    *trail = (Trail){0};
    if (!packed_read(source, &trail_record, trail)) return false;
    for (int i = 0; i < CRUMBS; i++) {
        Crumb crumb = {0};
        if (!packed_read(source, &crumb_record, &crumb)) return false;
        trail->crumbs[i] = crumb.point;
    }
    return source_holds(source, trail->spacing > 0, "a trail has no length");
}

static bool read_course(Loader *loader, Source *source, Course *course, lope_path *listed) {
    if (!packed_read(source, &course_record, course)) return false;
    uint64_t path = read_whole(&source->reader, 1);
    if (path == OWN_PATH)
        return lp_read_kept_path(loader, source, &course->path) &&
               lp_path_read_care(source, course->path);
    course->path = path == LISTED_PATH ? listed : NULL;
    return source_holds(source, path == NO_PATH || course->path, "a path is missing");
}

static bool is_sound(const Course *course) {
    const lope_path *path = course->path;
    return (course->within >= 0 || course->within == LOPE_TUNED) &&
           (!path || (course->piece < path->count && course->loop_piece < path->count &&
                      (!course->loop || path->length > path->pieces[course->loop_piece].offset)));
}

/* The stretch that is followed must end where a crossing, or the whole route, does. */
static bool has_sound_stretch(const Order *order) {
    const Routing *routing = &order->routing;
    const lope_path *whole = routing->whole.path, *stretch = routing->course.path;
    size_t end = routing->whole.piece;
    if (!whole) return true;
    if (!stretch || !routing_has_path(routing) || end > whole->count ||
        end != lp_path_next_crossing(whole, end))
        return false;
    if (order->kind != ORDER_FOLLOW) return end < whole->count || !order->crossing.phase;
    return end < whole->count && order->course.path && order->course.path->count == whole->count &&
           (stretch->length == 0 || stretch->count <= end);
}

bool lp_order_is_sound(Source *source, const Order *order) {
    bool has_paths = (order->course.path || (order->kind != ORDER_FOLLOW && !order->points)) &&
                     (order->routing.course.path || !routing_has_path(&order->routing));
    bool has_leader = order->kind == ORDER_GO_TO && order->tracked.id;
    return source_holds(source, has_paths, "an order has no path to follow") &&
           source_holds(source, has_leader || !order->station.phase, "a station has no leader") &&
           source_holds(source,
                        is_sound(&order->course) && is_sound(&order->detour) &&
                            is_sound(&order->routing.course) && has_sound_stretch(order),
                        "a place on a path is off its end, or an arrival radius is negative");
}

static bool read_gait(Source *source, Order *order) {
    Excerpt name = {0};
    if (order->gait_speed > 0 && !lp_text_read(source, &name)) return false;
    order->gait = gait_name_of(name);
    return true;
}

bool lp_exact_order_read(Loader *loader, Source *source, Order *order, lope_path *path,
                         lope_path *detour) {
    return packed_read(source, &order_record, order) && read_gait(source, order) &&
           read_course(loader, source, &order->course, path) &&
           read_course(loader, source, &order->detour, detour) &&
           packed_read(source, &routing_record, &order->routing) &&
           read_course(loader, source, &order->routing.course, NULL) &&
           packed_read(source, &stretches_record, &order->routing) &&
           read_course(loader, source, &order->routing.whole, NULL) &&
           packed_read(source, &crossing_record, &order->crossing) &&
           packed_read(source, &station_record, order) && lp_order_is_sound(source, order);
}
