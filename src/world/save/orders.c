/* An order as bytes, with its route and its paths. */
#include "path/archive.h"
#include "world/save/save.h"

#define OFTEN 1e9 /* times; far below the most that an int holds */

#define RECORD_TYPE Order
OPTIONAL_RECORD(order, AS_WHOLE(kind, ORDER_FACE), AS_POINT(origin), AS_WHOLE(returns, OFTEN),
                AS_FLAG(direct), AS_ID(tracked.id), AS_POINT(facing), AS_FLAG(turning),
                AS_FLAG(planned), AS_WHOLE(misses, OFTEN), AS_ID(points), AS_POINT(stall.place),
                AS_UNIT(stall.heading), AS_NUMBER(stall.still, 0, LARGEST),
                AS_SIGNED(stall.nearest, INFINITY), AS_NUMBER(stall.futile, 0, LARGEST));
#undef RECORD_TYPE

#define RECORD_TYPE Course
OPTIONAL_RECORD(course, AS_POINT(goal), AS_UNIT(goal_up), AS_FLAG(round_sideways),
                AS_FLAG(any_level), AS_NUMBER(watch.shift, 0, LARGEST),
                AS_NUMBER(watch.still_for, 0, LARGEST), AS_SIGNED(watch.moves_for, LARGEST),
                AS_FLAG(watch.has_moved), AS_NUMBER(within, LOPE_TUNED, FARTHEST),
                AS_NUMBER(touching, 0, FARTHEST), AS_FLAG(stop), AS_SIGNED(progress, FASTEST),
                AS_WHOLE(piece, UINT32_MAX), AS_FLAG(loop), AS_WHOLE(loop_piece, UINT32_MAX),
                AS_FLAG(rejoining), AS_SIGNED(reach, FASTEST), AS_FLAG(gave_up_backing));
#undef RECORD_TYPE

#define RECORD_TYPE Routing
OPTIONAL_RECORD(routing, AS_WHOLE(stage, ROUTE_LAST_LEG), AS_FLAG(asked), AS_FLAG(wanted),
                AS_FLAG(stalled), AS_SIGNED(last_leg, INFINITY), AS_VEC(heading, 2), AS_POINT(goal),
                AS_SIGNED(planned_at, LARGEST), AS_SIGNED(checked_at, LARGEST),
                AS_SIGNED(not_before, LARGEST), AS_ID(placings), AS_FLAG(runs_out),
                AS_ID(surface.id), AS_WHOLE(repairs, UINT32_MAX), AS_WHOLE(retries, OFTEN),
                AS_SIGNED(retry_distance, INFINITY), AS_SIGNED(least_way, INFINITY),
                AS_WHOLE(fruitless, MOST_FRUITLESS), AS_FLAG(starts_closed));
#undef RECORD_TYPE

/* A file holds their places, so a new one goes at the end. */
static const char *const reasons[] = {
    NULL,           "wall",       "no_room_to_turn",   "stuck",
    "ledge",        "crowd",      "other_level",       "occupied",
    "goal_removed", "no_surface", "start_off_surface", "goal_off_surface",
    "unreachable"};

void lp_reason_write(Writer *writer, const char *reason) {
    size_t place = reason ? 1 : 0;
    while (place && place < LP_COUNT(reasons) && strcmp(reasons[place], reason) != 0) place++;
    write_varint(writer, place);
}

bool lp_reason_read(Source *source, const char **reason) {
    uint64_t place = read_varint(&source->reader);
    if (place < LP_COUNT(reasons)) *reason = reasons[place];
    return source_holds(source, place < LP_COUNT(reasons), "a reason is of no known kind");
}

static bool same_path(const void *a, const void *b) {
    return lope_path_equal(a, b);
}

static void write_course(Saver *saver, const Course *course) {
    Writer *writer = &saver->writer;
    lp_record_write(writer, &course_record, course);
    write_whole(writer, course->path != NULL, 1);
    if (!course->path) return;
    if (saver->purpose != FOR_SNAPSHOT) {
        write_whole(writer, course->path->digest, 8);
    } else if (!lp_recent_refer(writer, &saver->paths, course->path, same_path)) {
        lp_path_write(writer, course->path);
    }
}

static bool read_path(Loader *loader, lope_path **path) {
    Source *source = &loader->source;
    uint64_t back = read_varint(&source->reader);
    if (back > loader->paths.count) return lp_damaged(source, "a path is missing");
    if (back > 0) return *path = loader->paths.items[loader->paths.count - back], true;
    if (!lp_reserve(source->allocator, &loader->paths, loader->paths.count + 1))
        return loader_starves(loader);
    *path = lp_path_read(source);
    if (*path) loader->paths.items[loader->paths.count++] = *path;
    return *path != NULL;
}

static bool fits_its_path(const Course *course) {
    const lope_path *path = course->path;
    return course->piece < path->count && course->loop_piece < path->count &&
           (!course->loop || path->length > path->pieces[course->loop_piece].offset);
}

static bool read_course(Loader *loader, Course *course) {
    Source *source = &loader->source;
    if (!lp_record_read(source, &course_record, course) ||
        !source_holds(source, course->within >= 0 || course->within == LOPE_TUNED,
                      "an arrival radius is negative"))
        return false;
    uint64_t paths = read_whole(&source->reader, 1);
    if (paths != 1) return source_holds(source, paths == 0, "a course has several paths");
    return read_path(loader, &course->path) &&
           source_holds(source, fits_its_path(course), "a place on a path is off its end");
}

void lp_order_write(Saver *saver, const Order *order) {
    lp_record_write(&saver->writer, &order_record, order);
    write_course(saver, &order->course);
    write_course(saver, &order->detour);
    lp_record_write(&saver->writer, &routing_record, &order->routing);
    write_course(saver, &order->routing.course);
    lp_reason_write(&saver->writer, order->routing.shortfall);
}

static bool has_its_paths(const Order *order) {
    return (order->course.path || (order->kind != ORDER_FOLLOW && !order->points)) &&
           (order->routing.course.path || !routing_has_path(&order->routing));
}

bool lp_order_read(Loader *loader, Order *order) {
    Source *source = &loader->source;
    return lp_record_read(source, &order_record, order) && read_course(loader, &order->course) &&
           read_course(loader, &order->detour) &&
           lp_record_read(source, &routing_record, &order->routing) &&
           read_course(loader, &order->routing.course) &&
           lp_reason_read(source, &order->routing.shortfall) &&
           source_holds(source, has_its_paths(order), "an order has no path to follow");
}
