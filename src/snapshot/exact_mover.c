/* A mover in the exact part: its parts, and its members before `cache`, but for its tunings. Left
 * out are its handle, serial, name and role, which say who it is, and `drive`, `heading`,
 * `member` and the request but for its aim, which every tick sets before it reads. A part that is
 * as new is not written, so a hash does not tell whether the mover has it. */
#include "base/packed.h"
#include "snapshot/save.h"
#include "tuning/archive.h"

#define AS_STANCE(member) AS_POINT(member.feet), AS_FRAME(member.frame), AS_SIGNED(member.pitch, 1)

#define RECORD_TYPE Mover
RECORD(mover, AS_WORD(random, INFINITY), AS_SPEED(pose.chest), AS_SPEED(pose.hips),
       AS_SPEED(pose.lean), AS_NUMBER(pose.phase, 0, 1), AS_FLAG(reported.pivoting),
       AS_WHOLE(reported.pivots, UINT32_MAX), AS_WHOLE(ending, LAST_ENDING));
#undef RECORD_TYPE

#define RECORD_TYPE Controller
RECORD(motion, AS_WHOLE(mode, MODE_CUSTOM), AS_STANCE(stance), AS_VELOCITY(velocity),
       AS_VELOCITY(gravity), AS_AXIS(true_up), AS_VELOCITY(wanted_velocity),
       AS_NUMBER(age, 0, LARGEST), AS_NUMBER(dt, SHORTEST_TICK, LONGEST_TICK), AS_ID(placings),
       AS_FLAG(thrown), AS_FLAG(placed), AS_FLAG(unseen), AS_FLAG(resized), AS_FLAG(wants_crouch),
       AS_FLAG(crouched), AS_FLAG(righting), AS_FLAG(rolling), AS_WHOLE(hit_count, MOST_HITS),
       AS_ID(field.id), AS_SIGNED(hover, FARTHEST), AS_VELOCITY(carried), AS_SPEED(carried_turn),
       AS_VELOCITY(drift), AS_POINT(setback));

RECORD(body, AS_NUMBER(size.radius, 0.01, 100), AS_NUMBER(size.height, 0.02, 200),
       AS_NUMBER(size.length, 0, 200), AS_NUMBER(body.radius, 0.01, 101),
       AS_NUMBER(body.half_height, 0, 100), AS_NUMBER(body.half_length, 0, 100),
       AS_NUMBER(body.step_height, 0, 100), AS_NUMBER(body.ground_cos, 0.01, 1),
       AS_NUMBER(body.ground_sin, 0, 1), AS_NUMBER(body.climb, 0, 100),
       AS_WHOLE(body.collides_with, UINT32_MAX), AS_WORD(ground.solid.id, INFINITY),
       AS_POINT(ground.point), AS_UNIT(ground.normal), AS_FLAG(ground.wedged),
       AS_FLAG(ground.movable), AS_FLAG(ground.dynamic), AS_POINT(constraint_point),
       AS_POINT(placing.from), AS_FLAG(placing.held_back), AS_UNIT(constraint),
       AS_FLAG(has_own_gravity), AS_VELOCITY(own_gravity));

RECORD(steering, AS_SPEED(steering.state.ahead), AS_SPEED(steering.state.aside),
       AS_SPEED(steering.state.rise), AS_SPEED(steering.state.yaw_rate),
       AS_FLAG(steering.state.backing), AS_WHOLE(steering.state.gait, LOPE_MAX_GAITS - 1),
       AS_FLAG(steering.state.pivoting), AS_SPEED(steering.state.pivot_rate),
       AS_SPEED(steering.state.pivot_within), AS_SPEED(steering.state.pivot_angle),
       AS_WHOLE(steering.state.pivots, UINT32_MAX), AS_FLAG(steering.state.pivot_counted),
       AS_WHOLE(steering.state.manoeuvre, MANOEUVRE_LOOP), AS_SPEED(steering.state.shuffled),
       AS_FLAG(steering.state.arrived), AS_SIGNED(steering.state.surge, LARGEST),
       AS_SPEED(steering.state.veer), AS_SPEED(steering.state.swing),
       AS_SIGNED(steering.state.swing_surge, LARGEST),
       AS_NUMBER(steering.state.gait_time, 0, LARGEST),
       AS_NUMBER(steering.overrides.turn_rate, LOPE_TUNED, INFINITY),
       AS_NUMBER(steering.overrides.speed, 0, INFINITY), AS_POINT(pivot_look));

RECORD(facts, AS_SPEED(steering.facts.speed), AS_SPEED(steering.facts.yaw_rate),
       AS_POINT(steering.facts.goal), AS_POINT(steering.facts.target),
       AS_ANY(steering.facts.goal_distance), AS_SIGNED(steering.facts.heading_error, 360),
       AS_ANY(steering.facts.turn_radius), AS_ANY(steering.facts.needed_turn_rate),
       AS_SPEED(steering.facts.turn_rate), AS_FLAG(steering.facts.has_goal),
       AS_FLAG(steering.facts.has_target), AS_FLAG(steering.facts.would_orbit),
       AS_FLAG(steering.facts.aligned), AS_FLAG(steering.facts.pivoting),
       AS_FLAG(steering.facts.arrived), AS_SPEED(steering.bearing.ahead),
       AS_SPEED(steering.bearing.left), AS_SPEED(steering.bearing.distance),
       AS_FLAG(steering.facing_taken), AS_WHOLE(request.aim.kind, AIM_TARGET),
       AS_FLAG(request.aim.backing), AS_POINT(request.aim.direction), AS_POINT(request.aim.look),
       AS_NUMBER(request.aim.dt, 0, LONGEST_TICK), AS_FLAG(request.aim.has_goal),
       AS_POINT(request.aim.goal), AS_POINT(request.aim.target), AS_VELOCITY(request.aim.way),
       AS_ANY(request.aim.goal_distance), AS_SPEED(request.aim.within),
       AS_NUMBER(request.aim.speed_limit, 0, INFINITY), AS_ANY(request.aim.stop_in),
       AS_ANY(request.aim.halt_in), AS_SPEED(request.aim.pursuit), AS_FLAG(request.aim.on_path),
       AS_FLAG(request.aim.settled), AS_SPEED(request.aim.spin), AS_SPEED(request.aim.creep),
       AS_NUMBER(request.aim.drift, 0, LARGEST), AS_SPEED(request.aim.curl),
       AS_FLAG(request.aim.tracks));

RECORD(limit, AS_WHOLE(steering.state.limit, LIMIT_COUNT - 1),
       AS_WHOLE(steering.state.limit_author, UINT32_MAX),
       AS_WHOLE(steering.state.pivot_author, UINT32_MAX),
       AS_WHOLE(steering.authors.override, UINT32_MAX),
       AS_WHOLE(steering.authors.top_speed, UINT32_MAX),
       AS_WHOLE(steering.authors.acceleration, UINT32_MAX),
       AS_WHOLE(steering.authors.turning, UINT32_MAX),
       AS_WHOLE(request.aim.slowed_by, LIMIT_COUNT - 1),
       AS_WHOLE(request.aim.stopped_by, LIMIT_COUNT - 1),
       AS_WHOLE(request.aim.halted_by, LIMIT_COUNT - 1));

RECORD(past, AS_STANCE(earlier), AS_WHOLE(last_stick.push, PUSH_BACK), AS_VEC(last_stick.move, 2),
       AS_POINT(last_stick.look), AS_NUMBER(last_overrides.turn_rate, LOPE_TUNED, INFINITY),
       AS_NUMBER(last_overrides.speed, 0, INFINITY));

RECORD(hazards, AS_TIME(jumping.waits), AS_TIME(jumping.coyote), AS_VEC(room.lane, 2),
       AS_FLAG(jumping.asked.in_air), AS_NUMBER(jumping.asked.height, LOPE_TUNED, 1e6),
       AS_SIGNED(clamber.rise, FARTHEST), AS_SIGNED(clamber.across, FARTHEST),
       AS_TIME(clamber.time), AS_TIME(inside.inside_for), AS_TIME(inside.next_search),
       AS_FLAG(inside.escaping), AS_FLAG(inside.reported), AS_POINT(inside.way_out),
       AS_ID(inside.pin.solid.id), AS_VEC(inside.pin.normal, 2), AS_FLAG(room.cramped),
       AS_FLAG(room.faces), AS_VELOCITY(room.way), AS_FLAG(room.turning_round),
       AS_SIGNED(medium.immersion, 2), AS_VELOCITY(medium.current), AS_VELOCITY(medium.wind),
       AS_NUMBER(jumping.gravity_scale, 0, LARGEST_FACTOR), AS_NUMBER(jumping.share, 0, 1),
       AS_FLAG(jumping.uphill));

#define AS_MET(index) AS_VEC(met[index].normal, 2), AS_ANY(met[index].age)
RECORD(met, AS_MET(0), AS_MET(1), AS_MET(2), AS_MET(3));
_Static_assert(MOST_HITS == 4, "each needs its columns");

/* The speeds and shoves of hits are reported in the tick that has them. */
RECORD(pending, AS_FLAG(pending.any), AS_FLAG(pending.jumped), AS_FLAG(pending.left_ground),
       AS_FLAG(pending.landed), AS_SPEED(pending.landing_speed), AS_ID(pending.landed_on.id),
       AS_ID(pending.crushed_by.id));
#undef RECORD_TYPE

#define RECORD_TYPE Agent
RECORD(dodge_speed, AS_NUMBER(dodge.swerve.speed, 0, INFINITY)); /* it starts as infinite */
RECORD(dodge, AS_TIME(dodge.next), AS_NUMBER(dodge.sight, 0, 1e6), AS_FLAG(dodge.swerve.steers),
       AS_FLAG(dodge.swerve.backing), AS_VEC(dodge.swerve.direction, 2),
       AS_WHOLE(dodge.company, COMPANY_BUSY), AS_TIME(dodge.wary_until),
       AS_TIME(dodge.traffic_until), AS_NUMBER(dodge.stalled, 0, LARGEST),
       AS_WHOLE(dodge.place, 1000), AS_TIME(dodge.leads_until), AS_SPEED(dodge.off_lane),
       AS_FLAG(dodge.opposed), AS_SIGNED(dodge.side, 1), AS_ID(dodge.yields_to.id),
       AS_FLAG(dodge.hemmed_in), AS_VEC(dodge.away, 2), AS_WHOLE(dodge.depth, 100),
       AS_TIME(dodge.yield_until), AS_TIME(dodge.stubborn_until), AS_FLAG(dodge.joins),
       AS_FLAG(dodge.goal_taken), AS_POINT(open_ground.place), AS_ANY(open_ground.behind),
       AS_FLAG(open_ground.known), AS_FLAG(open_ground.underfoot), AS_POINT(last_go_to.goal),
       AS_POINT(last_go_to.facing), AS_TIME(last_go_to.time), AS_FLAG(last_go_to.reached),
       AS_TIME(last_go_to.refused_until));
RECORD(traffic, AS_FLAG(dodge.has_route), AS_FLAG(dodge.waits), AS_FLAG(dodge.keeps_route),
       AS_FLAG(dodge.obstructed), AS_FLAG(dodge.boxed_in), AS_FLAG(dodge.outwaits_queue),
       AS_TIME(dodge.bypass_at), AS_ID(bottleneck.route), AS_NUMBER(bottleneck.scanned, 0, FASTEST),
       AS_ID(lay_by.passer.id), AS_FLAG(lay_by.is_wanted), AS_ID(lay_by.route),
       AS_NUMBER(lay_by.along, 0, FASTEST), AS_TIME(lay_by.until), AS_TIME(lay_by.refused_until),
       AS_FLAG(bottleneck.found), AS_FLAG(bottleneck.has_next),
       AS_NUMBER(bottleneck.lanes, 0, FARTHEST), AS_POINT(bottleneck.entry.middle),
       AS_UNIT(bottleneck.entry.way), AS_NUMBER(bottleneck.entry.width, 0, FARTHEST),
       AS_SIGNED(bottleneck.entry.along, FASTEST), AS_FLAG(bottleneck.in_neck),
       AS_POINT(bottleneck.neck.middle), AS_UNIT(bottleneck.neck.way),
       AS_NUMBER(bottleneck.neck.width, 0, FARTHEST), AS_SIGNED(bottleneck.neck.along, FASTEST),
       AS_POINT(bottleneck.exit.middle), AS_UNIT(bottleneck.exit.way),
       AS_NUMBER(bottleneck.exit.width, 0, FARTHEST), AS_SIGNED(bottleneck.exit.along, FASTEST),
       AS_SIGNED(bottleneck.to_go, FASTEST), AS_WHOLE(bottleneck.admission, ADMISSION_OPPOSED),
       AS_FLAG(bottleneck.contested), AS_NUMBER(bottleneck.apron, 0, FARTHEST),
       AS_NUMBER(bottleneck.berth, 0, FARTHEST), AS_ID(dodge.held_by.id), AS_FLAG(bottleneck.flows),
       AS_NUMBER(bottleneck.waited, 0, LARGEST), AS_NUMBER(bottleneck.leap, 0, FASTEST));
#undef RECORD_TYPE

#define RECORD_TYPE Hit
RECORD(hit, AS_ID(solid.id), AS_POINT(point), AS_VEC(normal, 2), AS_VELOCITY(velocity),
       AS_FLAG(dynamic), AS_WHOLE(part, UINT32_MAX), AS_ID(mover.id));
#undef RECORD_TYPE

#define RECORD_TYPE Foothold
RECORD(foothold, AS_WHOLE(count, MOST_MISHAPS), AS_ID(placings), AS_NUMBER(steered, 0, LARGEST),
       AS_FLAG(cut_short), AS_FLAG(awaits_surface));
#undef RECORD_TYPE

#define RECORD_TYPE Mishap
RECORD(mishap, AS_ID(solid.id), AS_POINT(feet), AS_FRAME(frame), AS_UNIT(wall),
       AS_NUMBER(reach, 0, FARTHEST), AS_SIGNED(ground, FARTHEST), AS_SPEED(ahead),
       AS_SPEED(yaw_rate), AS_FLAG(played_on), AS_SIGNED(progress, FASTEST),
       AS_WHOLE(piece, UINT32_MAX));
#undef RECORD_TYPE

#define EACH_RECORD(DO)                                                                            \
    DO(motion) DO(body) DO(steering) DO(facts) DO(limit) DO(past) DO(hazards) DO(met) DO(pending)
#define WRITE_RECORD(name) packed_write(writer, &name##_record, &mover->controller);
#define READ_RECORD(name) packed_read(source, &name##_record, &mover->controller) &&
#define DIGEST_RECORD(name) digest = digest_record(digest, &name##_record);

uint64_t lp_exact_mover_layout(uint64_t digest) {
    EACH_RECORD(DIGEST_RECORD)
    DIGEST_RECORD(mover)
    DIGEST_RECORD(dodge)
    DIGEST_RECORD(traffic)
    DIGEST_RECORD(hit)
    DIGEST_RECORD(foothold) DIGEST_RECORD(mishap) return lp_exact_legs_layout(digest);
}

/* It begins with a byte of these, and the parts that they announce come last. Any bytes after those
 * are the legs. */
enum {
    ASLEEP = 1,
    SENSED = 2,
    HAS_OTHER_SETTINGS = 4, /* in force, as when it crouches */
    HAS_VISITS = 8,
    HAS_LAST_SCALES = 16,
    HAS_AGENT = 32,
    HAS_FOOTHOLD = 64,
    HAS_INPUT = 128
};

/* ---- Writing ---- */

static void write_modes(Writer *writer, const Mover *mover) {
    size_t mode = mover->reported.mode == lp_controller_mode_name(&mover->controller)
                      ? mover->controller.mode
                      : 0;
    while (mode < MODE_CUSTOM && lope_mode_at(mode) != mover->reported.mode) mode++;
    if (mover->controller.mode == MODE_CUSTOM) lp_text_write(writer, mover->controller.custom_mode);
    write_varint(writer, mode);
    if (mode == MODE_CUSTOM) lp_text_write(writer, mover->reported.mode);
}

static void write_volumes(Writer *writer, const VolumeSet *set) {
    write_varint(writer, set->count);
    for (size_t i = 0; i < set->count; i++) write_varint(writer, set->items[i].id);
}

/* False if it is as new, and then nothing is written. */
static bool write_agent(Saver *saver, const Agent *agent) {
    Writer *writer = &saver->writer;
    size_t start = writer->size;
    packed_write(writer, &dodge_speed_record, agent);
    bool any = packed_write(writer, &dodge_record, agent);
    any |= packed_write(writer, &traffic_record, agent);
    any |=
        lp_exact_order_write(saver, &agent->order, true) || agent->dodge.swerve.speed != INFINITY;
    if (!any) writer->size = start;
    return any;
}

static void write_foothold(Saver *saver, const Foothold *hold) {
    packed_write(&saver->writer, &foothold_record, hold);
    for (size_t i = 0; i < hold->count; i++)
        packed_write(&saver->writer, &mishap_record, &hold->mishaps[i]);
    lp_exact_order_write(saver, &hold->order, false);
}

static void write_input(Saver *saver, const Mover *mover, bool held) {
    Nest nest = nest_begin_bare(&saver->writer, ROOM_TINY);
    lp_input_write(&saver->writer, saver->world, mover, held);
    nest_end(&saver->writer, nest);
    write_whole(&saver->writer, (held ? mover->controller.held : mover->controller.input).old_force,
                1);
}

/* A hash leaves out the foothold, since that comes from earlier versions of the meshes. */
static unsigned flags_of(const Saver *saver, const Mover *mover) {
    const Foothold *hold = saver_hashes(saver) ? NULL : mover->foothold;
    unsigned flags = (mover_settings(mover) != mover_tuned(mover) ? HAS_OTHER_SETTINGS : 0) |
                     (visits_are_empty(mover->controller.visits) ? 0 : HAS_VISITS) |
                     (controller_last_scales(&mover->controller)->count > 0 ? HAS_LAST_SCALES : 0) |
                     (hold && (hold->count > 0 || hold->cut_short) ? HAS_FOOTHOLD : 0);
    if (saver->purpose == FOR_AGREEMENT) return flags;
    return flags |
           (mover->controller.settled_version == saver->world->collision.version ? ASLEEP : 0) |
           (mover->controller.sensed ? SENSED : 0) |
           (input_is_empty(&mover->controller.input) && input_is_empty(&mover->controller.held)
                ? 0
                : HAS_INPUT);
}

void lp_exact_mover_write(Saver *saver, const Mover *mover) {
    Writer *writer = &saver->writer;
    const Settings *in_force = mover_settings(mover);
    const Visits *visits = mover->controller.visits;
    unsigned flags = flags_of(saver, mover);
    Writer flags_writer = *writer;
    writer->size++;
    packed_write(writer, &mover_record, mover);
    EACH_RECORD(WRITE_RECORD)
    for (size_t i = 0; i < mover->controller.hit_count; i++)
        packed_write(writer, &hit_record, &mover->controller.hits[i]);
    write_modes(writer, mover);
    if (flags & HAS_OTHER_SETTINGS)
        lp_settings_write(writer, in_force, lp_settings_differing(in_force, mover_tuned(mover)));
    if (flags & HAS_VISITS) {
        write_volumes(writer, &visits->inside);
        write_volumes(writer, &visits->crossed);
        write_volumes(writer, &visits->reported);
    }
    if (flags & HAS_LAST_SCALES)
        lp_scales_write(writer, controller_last_scales(&mover->controller));
    if (mover->agent && write_agent(saver, mover->agent)) flags |= HAS_AGENT;
    if (mover_order(mover)->station.begun) lp_exact_trail_write(saver, mover->trail);
    if (flags & HAS_FOOTHOLD) write_foothold(saver, mover->foothold);
    if (flags & HAS_INPUT) write_input(saver, mover, false), write_input(saver, mover, true);
    if (saver->purpose == FOR_SNAPSHOT && mover_leg_count(mover) > 0)
        lp_exact_legs_write(saver, mover->legs);
    write_whole(&flags_writer, flags, 1);
}

/* ---- Reading ---- */

bool lp_keep_read_mode(lope_world *world, Source *source, Excerpt text, const char **name) {
    bool good = text.length > 0;
    for (size_t mode = 0; mode < MODE_CUSTOM; mode++) good &= !text_is(text, lope_mode_at(mode));
    if (!good) return lp_damaged(source, "a mode's name is wrong");
    *name = lp_world_keep_mode_name(world, text.bytes, text.length, source->error);
    if (!*name && source->error && source->error->code == LOPE_ERROR_STATE)
        source->error->code = LOPE_ERROR_FILE; /* the bytes ask for too much, not the caller */
    return *name != NULL;
}

static bool read_custom_mode(Loader *loader, Source *source, const char **name) {
    Excerpt text;
    return lp_text_read(source, &text) && lp_keep_read_mode(loader->world, source, text, name);
}

static bool read_modes(Loader *loader, Source *source, Mover *mover) {
    if (mover->controller.mode == MODE_CUSTOM &&
        !read_custom_mode(loader, source, &mover->controller.custom_mode))
        return false;
    uint64_t mode = read_varint(&source->reader);
    if (mode == MODE_CUSTOM) return read_custom_mode(loader, source, &mover->reported.mode);
    mover->reported.mode = mode < MODE_CUSTOM ? lope_mode_at((size_t)mode) : NULL;
    return source_holds(source, mover->reported.mode != NULL, "a mode is of no known kind");
}

/* A copy that lasts as long as the mover's tuning. NULL without memory. */
static const Settings *keep_adjusted(const Source *source, Mover *mover, const Settings *adjusted) {
    if (lp_settings_equal(adjusted, &mover->controller.tuned->crouching))
        return &mover->controller.tuned->crouching;
    if (lp_settings_equal(adjusted, &mover->controller.tuned->swimming))
        return &mover->controller.tuned->swimming;
    if (!lp_controller_need_extras(&mover->controller, source->allocator)) return NULL;
    mover->controller.extras->scaled = *adjusted;
    return &mover->controller.extras->scaled;
}

static bool read_in_force(Source *source, Mover *mover) {
    Settings adjusted = *mover_tuned(mover);
    if (!lp_settings_read_scaled(source, &adjusted)) return false;
    mover->controller.steering.settings = keep_adjusted(source, mover, &adjusted);
    return mover->controller.steering.settings || lp_no_memory(source->error);
}

static bool read_visits(Source *source, Mover *mover) {
    for (int i = 0; i < 3; i++) {
        size_t count = read_count(&source->reader, 1);
        if (!lp_visits_reserve(&mover->controller.visits, count, source->allocator))
            return lp_no_memory(source->error);
        Visits *visits = mover->controller.visits;
        VolumeSet *set = i == 0 ? &visits->inside : i == 1 ? &visits->crossed : &visits->reported;
        while (set->count < count) set->items[set->count++].id = read_varint(&source->reader);
    }
    return source_holds(source, true, "");
}

static bool read_last_scales(Source *source, Mover *mover) {
    return lp_controller_need_extras(&mover->controller, source->allocator)
               ? lp_scales_read(source, &mover->controller.extras->last_scales)
               : lp_no_memory(source->error);
}

static bool read_order(Loader *loader, Source *source, Order *order, lope_path *path,
                       lope_path *detour) {
    if (!lp_exact_order_read(loader, source, order, path, detour))
        return *order = (Order){0}, false;
    lp_order_retain(order);
    return true;
}

static bool read_trail(Loader *loader, Source *source, Mover *mover) {
    const Station *station = &mover_order(mover)->station;
    if (!station->phase && !station->begun) return true;
    if (!lp_mover_need_trail(mover, source->allocator)) return loader_starves(loader);
    return !station->begun || lp_exact_trail_read(source, mover->trail);
}

static bool read_agent(Loader *loader, Source *source, Agent *agent, lope_path *path,
                       lope_path *detour) {
    agent->dodge.swerve.speed = 0;
    return packed_read(source, &dodge_speed_record, agent) &&
           packed_read(source, &dodge_record, agent) &&
           packed_read(source, &traffic_record, agent) &&
           read_order(loader, source, &agent->order, path, detour);
}

static bool read_foothold(Loader *loader, Source *source, Mover *mover) {
    Foothold *hold = mover->foothold = lp_alloc(source->allocator, 1, sizeof *hold);
    if (!hold) return loader_starves(loader);
    if (!packed_read(source, &foothold_record, hold)) return false;
    for (Mishap *mishap = hold->mishaps; mishap < hold->mishaps + hold->count; mishap++) {
        if (!packed_read(source, &mishap_record, mishap) ||
            !lp_frame_is_sound(source, &mishap->frame))
            return false;
    }
    return read_order(loader, source, &hold->order, NULL, NULL);
}

static bool read_input(Loader *loader, Source *source, Mover *mover, bool held) {
    Excerpt bytes = read_excerpt(&source->reader);
    if (!source_holds(source, true, "") || !lp_input_read(loader, bytes, mover, held)) return false;
    (held ? &mover->controller.held : &mover->controller.input)->old_force =
        read_whole(&source->reader, 1) != 0;
    return source_holds(source, true, "");
}

static bool read_legs(Loader *loader, Source *source, Mover *mover) {
    return lp_mover_need_legs(mover, source->allocator) ? lp_exact_legs_read(source, mover->legs)
                                                        : loader_starves(loader);
}

static bool read_records(Source *source, Mover *mover) {
    if (!(packed_read(source, &mover_record, mover) && EACH_RECORD(READ_RECORD) true)) return false;
    for (size_t i = 0; i < mover->controller.hit_count; i++) {
        mover->controller.hits[i] = (Hit){0};
        if (!packed_read(source, &hit_record, &mover->controller.hits[i])) return false;
    }
    return lp_frame_is_sound(source, &mover->controller.stance.frame) &&
           lp_frame_is_sound(source, &mover->controller.earlier.frame);
}

/* `settled_version` is left as 0 or 1. One that has a target may dodge, whatever its order. */
bool lp_exact_mover_read(Loader *loader, Source *source, Mover *mover, lope_path *path,
                         lope_path *detour) {
    uint64_t flags = read_whole(&source->reader, 1);
    mover->controller.settled_version = flags & ASLEEP;
    mover->controller.sensed = flags & SENSED;
    mover->controller.steering.settings = mover_tuned(mover);
    if (!read_records(source, mover) || !read_modes(loader, source, mover)) return false;
    if ((flags & HAS_AGENT || mover->controller.request.aim.kind == AIM_TARGET) &&
        !lp_mover_need_agent(mover, source->allocator))
        return loader_starves(loader);
    return (!(flags & HAS_OTHER_SETTINGS) || read_in_force(source, mover)) &&
           (!(flags & HAS_VISITS) || read_visits(source, mover)) &&
           (!(flags & HAS_LAST_SCALES) || read_last_scales(source, mover)) &&
           (!(flags & HAS_AGENT) || read_agent(loader, source, mover->agent, path, detour)) &&
           read_trail(loader, source, mover) &&
           (!(flags & HAS_FOOTHOLD) || read_foothold(loader, source, mover)) &&
           (!(flags & HAS_INPUT) || (read_input(loader, source, mover, false) &&
                                     read_input(loader, source, mover, true))) &&
           (bytes_left(&source->reader) == 0 || read_legs(loader, source, mover));
}
