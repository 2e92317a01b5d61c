/* A mover's state as bytes: its parts, and its members before `cache`, but for its settings. Left
 * out are its handle, serial, name and role, which say who it is, and `drive`, `heading` and
 * `member`, which every tick sets before it reads. A part that it lacks is written as a new one,
 * and one that is read as new is not allocated. */
#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 64")
#endif

#include "base/record_code.h"
#include "world/save/save.h"

#define AS_SPEED(member) AS_SIGNED(member, FASTEST)
#define AS_VELOCITY(member) AS_VEC(member, FASTEST)
#define AS_TIME(member) AS_SIGNED(member, LARGEST)
#define AS_ANY(member) AS_NUMBER(member, -FASTEST, INFINITY)
#define AS_STANCE(member) AS_POINT(member.feet), AS_FRAME(member.frame), AS_SIGNED(member.pitch, 1)

#define RECORD_TYPE Mover
RECORD(mover, AS_ID(random), AS_WHOLE(mode, MODE_CUSTOM), AS_STANCE(stance), AS_VELOCITY(velocity),
       AS_VELOCITY(gravity), AS_AXIS(true_up), AS_VELOCITY(wanted_velocity),
       AS_NUMBER(age, 0, LARGEST), AS_NUMBER(dt, SHORTEST_TICK, LONGEST_TICK), AS_ID(placings),
       AS_FLAG(thrown), AS_FLAG(placed), AS_FLAG(unseen), AS_FLAG(resized), AS_FLAG(wants_crouch),
       AS_FLAG(crouched), AS_FLAG(righting), AS_FLAG(rolling), AS_WHOLE(block_count, MOST_BLOCKS),
       AS_ID(field.id), AS_WHOLE(node, UINT32_MAX), AS_SIGNED(hover, FARTHEST),
       AS_VELOCITY(carried), AS_SPEED(carried_turn), AS_VELOCITY(drift), AS_POINT(setback));

RECORD(body, AS_NUMBER(size.radius, 0.01, 100), AS_NUMBER(size.height, 0.02, 200),
       AS_NUMBER(size.length, 0, 200), AS_NUMBER(body.radius, 0.01, 101),
       AS_NUMBER(body.half_height, 0, 100), AS_NUMBER(body.half_length, 0, 100),
       AS_NUMBER(body.step_height, 0, 100), AS_NUMBER(body.ground_cos, 0.01, 1),
       AS_NUMBER(body.ground_sin, 0, 1), AS_NUMBER(body.climb, 0, 100), AS_ID(ground.solid.id),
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
       AS_FLAG(steering.state.arrived), AS_NUMBER(steering.levers.turn_rate, LOPE_TUNED, INFINITY),
       AS_NUMBER(steering.levers.speed, 0, INFINITY), AS_POINT(pivot_look),
       AS_FLAG(reported.pivoting), AS_WHOLE(reported.pivots, UINT32_MAX));

RECORD(facts, AS_SPEED(steering.facts.speed), AS_SPEED(steering.facts.yaw_rate),
       AS_POINT(steering.facts.goal), AS_POINT(steering.facts.target),
       AS_ANY(steering.facts.goal_distance), AS_SIGNED(steering.facts.heading_error, 360),
       AS_ANY(steering.facts.turn_radius), AS_ANY(steering.facts.needed_turn_rate),
       AS_SPEED(steering.facts.turn_rate), AS_FLAG(steering.facts.has_goal),
       AS_FLAG(steering.facts.has_target), AS_FLAG(steering.facts.would_orbit),
       AS_FLAG(steering.facts.aligned), AS_FLAG(steering.facts.pivoting),
       AS_FLAG(steering.facts.arrived), AS_SPEED(steering.bearing.ahead),
       AS_SPEED(steering.bearing.left), AS_SPEED(steering.bearing.distance),
       AS_FLAG(steering.facing_taken), AS_WHOLE(aim.kind, AIM_TARGET), AS_FLAG(aim.backing),
       AS_POINT(aim.direction), AS_POINT(aim.look), AS_NUMBER(aim.dt, 0, LONGEST_TICK),
       AS_FLAG(aim.has_goal), AS_POINT(aim.goal), AS_POINT(aim.target), AS_VELOCITY(aim.way),
       AS_ANY(aim.goal_distance), AS_SPEED(aim.within), AS_NUMBER(aim.speed_limit, 0, INFINITY),
       AS_ANY(aim.stop_in), AS_SPEED(aim.pursuit), AS_FLAG(aim.on_path), AS_FLAG(aim.settled));

RECORD(past, AS_STANCE(earlier), AS_WHOLE(last_helm.push, PUSH_BACK), AS_VEC(last_helm.move, 2),
       AS_POINT(last_helm.look), AS_NUMBER(last_levers.turn_rate, LOPE_TUNED, INFINITY),
       AS_NUMBER(last_levers.speed, 0, INFINITY), AS_SPEED(animation.chest),
       AS_SPEED(animation.hips), AS_SPEED(animation.lean), AS_NUMBER(animation.phase, 0, 1),
       AS_POINT(last_go_to.goal), AS_POINT(last_go_to.facing), AS_TIME(last_go_to.time),
       AS_FLAG(last_go_to.reached), AS_TIME(last_go_to.refused_until));

RECORD(hazards, AS_TIME(jumping.waits), AS_TIME(jumping.coyote), AS_VEC(trouble.lane, 2),
       AS_FLAG(jumping.asked.in_air), AS_NUMBER(jumping.asked.height, LOPE_TUNED, 1e6),
       AS_SIGNED(clamber.rise, FARTHEST), AS_SIGNED(clamber.across, FARTHEST),
       AS_TIME(clamber.time), AS_TIME(trouble.inside_for), AS_TIME(trouble.next_search),
       AS_FLAG(trouble.escaping), AS_FLAG(trouble.reported), AS_POINT(trouble.way_out),
       AS_ID(trouble.pin.solid.id), AS_VEC(trouble.pin.normal, 2), AS_FLAG(trouble.cramped),
       AS_FLAG(trouble.turning_round), AS_SIGNED(medium.immersion, 2), AS_VELOCITY(medium.current),
       AS_VELOCITY(medium.wind), AS_NUMBER(jumping.gravity_scale, 0, LARGEST_FACTOR),
       AS_NUMBER(jumping.share, 0, 1), AS_FLAG(jumping.uphill));

#define AS_MET(index) AS_VEC(met[index].normal, 2), AS_ANY(met[index].age)
OPTIONAL_RECORD(met, AS_MET(0), AS_MET(1), AS_MET(2), AS_MET(3));
_Static_assert(MOST_BLOCKS == 4, "each needs its columns");

/* The speeds and shoves of hits are reported in the tick that has them. */
OPTIONAL_RECORD(happenings, AS_FLAG(happenings.any), AS_FLAG(happenings.outcome.arrived),
                AS_FLAG(happenings.jumped), AS_FLAG(happenings.left_ground),
                AS_FLAG(happenings.landed), AS_SPEED(happenings.landing_speed),
                AS_ID(happenings.landed_on.id), AS_ID(happenings.crushed_by.id));
#undef RECORD_TYPE

#define RECORD_TYPE Errand
RECORD(dodge, AS_NUMBER(dodge.speed, 0, INFINITY), AS_TIME(dodge.next),
       AS_NUMBER(dodge.sight, 0, 1e6), AS_FLAG(dodge.steers), AS_FLAG(dodge.backing),
       AS_VEC(dodge.direction, 2), AS_WHOLE(dodge.company, COMPANY_BUSY), AS_TIME(dodge.wary_until),
       AS_NUMBER(dodge.stalled, 0, LARGEST), AS_WHOLE(dodge.place, 1000),
       AS_TIME(dodge.leads_until), AS_SPEED(dodge.off_lane), AS_FLAG(dodge.opposed),
       AS_SIGNED(dodge.side, 1), AS_ID(dodge.yields_to.id), AS_FLAG(dodge.hemmed_in),
       AS_VEC(dodge.away, 2), AS_WHOLE(dodge.depth, 100), AS_TIME(dodge.yield_until),
       AS_TIME(dodge.stubborn_until), AS_ANY(dodge.nearest), AS_TIME(dodge.nearest_at),
       AS_FLAG(dodge.gives_up), AS_POINT(open_ground.place), AS_ANY(open_ground.behind),
       AS_FLAG(open_ground.known), AS_FLAG(open_ground.underfoot));
#undef RECORD_TYPE

#define RECORD_TYPE Block
RECORD(block, AS_ID(solid.id), AS_POINT(point), AS_VEC(normal, 2), AS_VELOCITY(velocity),
       AS_FLAG(dynamic), AS_WHOLE(part, UINT32_MAX), AS_ID(mover.id));
#undef RECORD_TYPE

#define EACH_RECORD(DO) DO(mover) DO(body) DO(steering) DO(facts) DO(past) DO(hazards)
#define WRITE_RECORD(name) record_write(writer, &name##_record, mover);
#define READ_RECORD(name) record_read(source, &name##_record, mover) &&

/* ---- Modes ---- */

static void write_reported_mode(Writer *writer, const char *name) {
    size_t mode = 0;
    while (mode < MODE_CUSTOM && lope_mode_at(mode) != name) mode++;
    write_varint(writer, mode);
    if (mode == MODE_CUSTOM) lp_text_write(writer, name);
}

bool lp_keep_read_mode(lope_world *world, Source *source, Excerpt text, const char **name) {
    bool good = text.length > 0;
    for (size_t mode = 0; mode < MODE_CUSTOM; mode++) good &= !text_is(text, lope_mode_at(mode));
    if (!good) return lp_damaged(source, "a mode's name is wrong");
    *name = lp_world_keep_mode_name(world, text.bytes, text.length, source->error);
    if (!*name && source->error && source->error->code == LOPE_ERROR_STATE)
        source->error->code = LOPE_ERROR_FILE; /* the bytes ask for too much, not the caller */
    return *name != NULL;
}

static bool read_custom_mode(Loader *loader, const char **name) {
    Excerpt text;
    return lp_text_read(&loader->source, &text) &&
           lp_keep_read_mode(loader->world, &loader->source, text, name);
}

static bool read_reported_mode(Loader *loader, const char **name) {
    uint64_t mode = read_varint(&loader->source.reader);
    if (mode == MODE_CUSTOM) return read_custom_mode(loader, name);
    *name = mode < MODE_CUSTOM ? lope_mode_at((size_t)mode) : NULL;
    return source_holds(&loader->source, *name != NULL, "a mode is of no known kind");
}

/* ---- Volumes ---- */

static void write_volumes(Writer *writer, const VolumeSet *set) {
    write_varint(writer, set->count);
    for (size_t i = 0; i < set->count; i++) write_varint(writer, set->items[i].id);
}

static void write_visits(Writer *writer, const Visits *visits) {
    static const Visits none;
    if (!visits) visits = &none;
    write_volumes(writer, &visits->inside);
    write_volumes(writer, &visits->crossed);
    write_volumes(writer, &visits->reported);
}

static bool read_visits(Loader *loader, Parts *parts) {
    Source *source = &loader->source;
    for (int i = 0; i < 3; i++) {
        uint64_t count = read_varint(&source->reader);
        if (!source_holds(source, count <= bytes_left(&source->reader), "it ends too soon"))
            return false;
        if (count == 0) continue;
        if (!lp_visits_reserve(&parts->visits, (size_t)count, source->allocator))
            return loader_starves(loader);
        Visits *visits = parts->visits;
        VolumeSet *set = i == 0 ? &visits->inside : i == 1 ? &visits->crossed : &visits->reported;
        while (set->count < count) set->items[set->count++].id = read_varint(&source->reader);
    }
    return source_holds(source, true, "");
}

/* ---- Scales and the errand ---- */

static bool read_last_scales(Loader *loader, Parts *parts) {
    Scales scales;
    if (!lp_scales_read(&loader->source, &scales)) return false;
    if (scales.count == 0) return true;
    if (!lp_parts_need_extras(parts, loader->source.allocator)) return loader_starves(loader);
    parts->extras->last_scales = scales;
    return true;
}

/* The padding of both is zeros. One that has a target may dodge, whatever its order. */
static bool keep_errand(Loader *loader, Mover *mover, const Errand *errand) {
    Parts *parts = &mover->parts;
    if (mover->aim.kind != AIM_TARGET &&
        memcmp((const void *)errand, (const void *)&lp_no_errand, sizeof *errand) == 0)
        return true;
    if (!lp_parts_need_errand(parts, loader->source.allocator)) return loader_starves(loader);
    *parts->errand = *errand;
    lp_order_retain(&parts->errand->order);
    return true;
}

/* ---- The foothold ---- */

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

/* A hash leaves it out, since it comes from earlier versions of the meshes. */
static bool saves_foothold(const Saver *saver, const Foothold *hold) {
    return saver->purpose == FOR_SNAPSHOT && hold && (hold->count > 0 || hold->cut_short);
}

static void write_foothold(Saver *saver, const Foothold *hold) {
    lp_record_write(&saver->writer, &foothold_record, hold);
    for (size_t i = 0; i < hold->count; i++)
        lp_record_write(&saver->writer, &mishap_record, &hold->mishaps[i]);
    lp_order_write(saver, &hold->order);
}

static bool read_foothold(Loader *loader, Parts *parts) {
    Source *source = &loader->source;
    Foothold *hold = parts->foothold = lp_alloc(source->allocator, 1, sizeof *hold);
    if (!hold) return loader_starves(loader);
    if (!lp_record_read(source, &foothold_record, hold)) return false;
    for (Mishap *mishap = hold->mishaps; mishap < hold->mishaps + hold->count; mishap++) {
        if (!lp_record_read(source, &mishap_record, mishap) ||
            !lp_frame_is_sound(source, &mishap->frame))
            return false;
    }
    Order order = {0};
    if (!lp_order_read(loader, &order)) return false;
    hold->order = order;
    lp_order_retain(&hold->order);
    loader->world->footholds.active = true;
    return true;
}

/* ---- All of it ---- */

enum { ASLEEP = 1, SENSED = 2, HAS_FOOTHOLD = 4 };

void lp_mover_state_write(Saver *saver, const Mover *mover) {
    Writer *writer = &saver->writer;
    EACH_RECORD(WRITE_RECORD)
    record_write(writer, &dodge_record, mover_errand(mover));
    lp_record_write(writer, &met_record, mover);
    lp_record_write(writer, &happenings_record, mover);
    for (size_t i = 0; i < mover->block_count; i++)
        lp_record_write(writer, &block_record, &mover->blocks[i]);
    if (mover->mode == MODE_CUSTOM) lp_text_write(writer, mover->custom_mode);
    write_reported_mode(writer, mover->reported.mode);
    lp_reason_write(writer, mover->happenings.outcome.blocked);
    write_visits(writer, mover->parts.visits);
    lp_scales_write(writer, mover_last_scales(mover));
    lp_order_write(saver, mover_order(mover));
    if (saver->purpose == FOR_AGREEMENT) return;
    bool has_foothold = saves_foothold(saver, mover->parts.foothold);
    write_varint(writer, (mover->asleep == saver->world->scenery.version ? ASLEEP : 0) |
                             (mover->sensed ? SENSED : 0) | (has_foothold ? HAS_FOOTHOLD : 0));
    if (has_foothold) write_foothold(saver, mover->parts.foothold);
    lp_inputs_write(saver, mover);
}

static bool read_records(Source *source, Mover *mover, Errand *errand) {
    if (!(EACH_RECORD(READ_RECORD) record_read(source, &dodge_record, errand) &&
          lp_record_read(source, &met_record, mover) &&
          lp_record_read(source, &happenings_record, mover)))
        return false;
    for (size_t i = 0; i < mover->block_count; i++) {
        if (!lp_record_read(source, &block_record, &mover->blocks[i])) return false;
    }
    return lp_frame_is_sound(source, &mover->stance.frame) &&
           lp_frame_is_sound(source, &mover->earlier.frame);
}

/* `asleep` is left as 0 or 1. */
static bool read_flags(Loader *loader, Mover *mover) {
    Source *source = &loader->source;
    uint64_t flags = read_varint(&source->reader);
    mover->asleep = flags & ASLEEP;
    mover->sensed = flags & SENSED;
    return source_holds(source, flags <= (ASLEEP | SENSED | HAS_FOOTHOLD),
                        "a flag is of no known kind") &&
           (!(flags & HAS_FOOTHOLD) || read_foothold(loader, &mover->parts));
}

bool lp_mover_state_read(Loader *loader, Mover *mover) {
    Source *source = &loader->source;
    Errand errand;
    memset(&errand, 0, sizeof errand);
    return read_records(source, mover, &errand) &&
           (mover->mode != MODE_CUSTOM || read_custom_mode(loader, &mover->custom_mode)) &&
           read_reported_mode(loader, &mover->reported.mode) &&
           lp_reason_read(source, &mover->happenings.outcome.blocked) &&
           read_visits(loader, &mover->parts) && read_last_scales(loader, &mover->parts) &&
           lp_order_read(loader, &errand.order) && keep_errand(loader, mover, &errand) &&
           read_flags(loader, mover) && lp_inputs_read(loader, mover);
}
