/* Who may enter a bottleneck. Each mover has measured its own, so those that share one are matched
 * by its mouths: two are opposed if one goes in where the other comes out. A mover is admitted at
 * both its mouths or at neither, so no two can wait for each other. Nothing is kept here from one
 * decision to the next. */
#include "avoid/crowd.h"

/* A direction keeps the turn for this many seconds, and this many times as long as it takes to
 * cross, while the other waits. */
#define TURN_TIME 8.0
#define TURN_CROSSINGS 2.0

/* The most seconds for which a mover that will park in the way lets others go first. */
#define GOES_LAST_FOR 30.0

/* Seconds before it must brake, at which a mover is admitted. */
#define NOTICE 0.4

/* The reaches by which an unwieldy body follows another into a bottleneck, and the lanes that one
 * such file takes up. */
#define HEADWAY 3.5
#define LANES_A_FILE 3.0

/* A bottleneck that has two lanes or more is left to avoidance, until a direction has this many
 * movers for each lane. */
#define THRONG 2.0

/* The same for a herd of bodies that can pivot, with nobody coming the other way. */
#define HERD 8.0

/* Two mouths are the same within this cosine between their axes, and these lanes of width. */
#define SAME_AXIS 0.5
#define FLARE 3.0

/* How strong a direction's claim to the next turn is. */
typedef struct Urgency {
    double priority, waited;
    bool any, overdue;
} Urgency;

/* The movers that pass one mouth in one direction. */
typedef struct Stream {
    struct Stream *opposite;
    size_t count, admitted;
    bool flows, has_queue;
    Admission last;      /* of the nearest mover that has had to wait */
    double last_to_go;   /* of the farthest that has been admitted */
    double last_to_exit; /* the same for those that leave by this mouth, and to it */
    Urgency urgency;
    Urgency passers; /* of those that have yet to come in, and will go on beyond the exit */
    double lanes, apron, berth; /* for the largest of them */
} Stream;

typedef struct Junction {
    const Claim *first;
    const Mouth *mouth;
    uint32_t next; /* in its bucket, from 1 */
    Stream streams[2];
} Junction;

/* ---- Matching mouths ---- */

static double match_distance(const Claim *claim, const Mouth *mouth) {
    return mouth->width + 2 * member_reach(claim->member);
}

/* Two movers may meet a mouth at different places of its flare, but a room is not its door. */
static bool has_like_width(const Junction *junction, const Claim *claim, const Mouth *mouth) {
    double lane = lp_max(lane_of(claim->controller), lane_of(junction->first->controller));
    return fabs(mouth->width - junction->mouth->width) <
           FLARE * lane + lp_min(mouth->width, junction->mouth->width) / 2;
}

static bool is_same_mouth(const Junction *junction, const Claim *claim, const Mouth *mouth) {
    const Member *member = claim->member;
    lope_vec apart = vec_sub(mouth->middle, junction->mouth->middle);
    lope_vec level = vec_flatten(apart, member->up);
    return fabs(vec_dot(mouth->way, junction->mouth->way)) > SAME_AXIS &&
           vec_length(apart) < match_distance(claim, mouth) &&
           fabs(vec_dot(apart, member->up)) < member->height &&
           vec_length(vec_flatten(level, mouth->way)) < mouth->width / 2 + 2 * member->radius &&
           has_like_width(junction, claim, mouth) &&
           !members_ignore(member, junction->first->member);
}

static uint32_t *bucket_at(const Arbiter *arbiter, lope_point point, double cell) {
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++)
        key = (key + (uint64_t)(int64_t)floor(vec_part(point, axis) / cell)) *
              UINT64_C(0x9e3779b97f4a7c15);
    return &arbiter->buckets.items[(key >> 32) % arbiter->buckets.count];
}

/* Cells are twice as wide as any match, so a match is in a cell that a corner of its box is in. */
static Junction *find_junction(const Arbiter *arbiter, const Claim *claim, const Mouth *mouth,
                               double cell) {
    Junction *found = NULL;
    for (int corner = 0; corner < 8; corner++) {
        lope_vec way = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        uint32_t at = *bucket_at(arbiter, vec_add_scaled(mouth->middle, way, cell / 2), cell);
        for (; at; at = arbiter->junctions.items[at - 1].next) {
            Junction *junction = &arbiter->junctions.items[at - 1];
            if ((!found || junction < found) && is_same_mouth(junction, claim, mouth))
                found = junction;
        }
    }
    return found;
}

static Stream *stream_at(Arbiter *arbiter, const Claim *claim, const Mouth *mouth, double cell) {
    Junction *junction = find_junction(arbiter, claim, mouth, cell);
    if (!junction) {
        uint32_t *bucket = bucket_at(arbiter, mouth->middle, cell);
        junction = &arbiter->junctions.items[arbiter->junctions.count++];
        *junction = (Junction){claim,
                               mouth,
                               *bucket,
                               {{&junction->streams[1], .last_to_go = -INFINITY,
                                 .last_to_exit = -INFINITY, .lanes = INFINITY},
                                {&junction->streams[0], .last_to_go = -INFINITY,
                                 .last_to_exit = -INFINITY, .lanes = INFINITY}}};
        *bucket = (uint32_t)arbiter->junctions.count;
    }
    return &junction->streams[vec_dot(mouth->way, junction->mouth->way) < 0];
}

static Claim *claim_at(const Arbiter *arbiter, size_t place) {
    return &arbiter->claims.items[arbiter->order.items[place].value];
}

static bool is_inside(const Claim *claim) {
    return claim->bottleneck->to_go <= 0;
}

/* Those inside come first, then those that have been admitted, and then the rest: nearest first. */
static uint64_t rank_of(const Claim *claim) {
    const Bottleneck *bottleneck = claim->bottleneck;
    uint64_t class = is_inside(claim) ? 0 : bottleneck->admission == ADMISSION_GRANTED ? 1 : 2;
    uint64_t millimetres = (uint64_t)lp_clamp(1e3 * bottleneck->to_go, 0, 1e9);
    return class << 62 | millimetres << 32 | (uint32_t)claim->member->serial;
}

static void join(Stream *stream, const Claim *claim) {
    stream->count++;
    stream->lanes = lp_min(stream->lanes, claim->bottleneck->lanes);
    stream->apron = lp_max(stream->apron, apron_of(claim->controller));
    stream->berth = lp_max(stream->berth, berth_of(claim->controller));
}

static void match_mouths(Arbiter *arbiter) {
    size_t count = arbiter->order.count = arbiter->claims.count;
    double cell = 0;
    for (size_t i = 0; i < count; i++) {
        const Claim *claim = &arbiter->claims.items[i];
        arbiter->order.items[i] = (Keyed){rank_of(claim), i};
        cell = lp_max(cell, 2 * lp_max(match_distance(claim, &claim->bottleneck->entry),
                                       match_distance(claim, &claim->bottleneck->exit)));
    }
    lp_sort(arbiter->order.items, count);
    arbiter->junctions.count = 0;
    arbiter->buckets.count = 4 * count;
    for (size_t i = 0; i < arbiter->buckets.count; i++) arbiter->buckets.items[i] = 0;
    for (size_t i = 0; i < count; i++) {
        Claim *claim = claim_at(arbiter, i);
        claim->in = stream_at(arbiter, claim, &claim->bottleneck->entry, cell);
        claim->out = stream_at(arbiter, claim, &claim->bottleneck->exit, cell);
        join(claim->in, claim);
        if (claim->out != claim->in) join(claim->out, claim);
        claim->in->has_queue |= bottleneck_is_closed(claim->bottleneck);
    }
}

/* ---- Whose turn it is ---- */

static double headway_of(const Claim *claim) {
    double files = lp_max(1, claim->bottleneck->lanes / LANES_A_FILE);
    /* The one in front must have landed, since a body that brakes on its run-up cannot jump. */
    return claim->bottleneck->leap + HEADWAY * member_reach(claim->member) / files;
}

/* What goes for the largest body at a mouth goes for all. */
static bool takes_one(const Stream *stream) {
    return lp_min(stream->lanes, stream->opposite->lanes) < 2;
}

static double apron_at(const Stream *stream) {
    return lp_max(stream->apron, stream->opposite->apron);
}

static bool is_thronged(const Stream *stream) {
    return (double)stream->count >= THRONG * stream->lanes;
}

static bool is_one_way(const Stream *stream) {
    const Stream *other = stream->opposite;
    return takes_one(stream) || stream->has_queue || other->has_queue ||
           (is_thronged(stream) && is_thronged(other));
}

/* Whether the mover would soon have to brake, to wait short of the apron. */
static bool is_due(const Claim *claim) {
    const Settings *settings = controller_settings(claim->controller);
    double speed = lp_min(vec_distance(claim->member->velocity, claim->member->carried) +
                              NOTICE * settings->acceleration,
                          settings->max_speed);
    return claim->bottleneck->to_go < apron_at(claim->in) + member_reach(claim->member) +
                                          speed * NOTICE + stopping_room(settings, speed);
}

static Urgency urgency_of(const Claim *claim) {
    const Bottleneck *bottleneck = claim->bottleneck;
    double length = bottleneck->exit.along - bottleneck->entry.along + apron_of(claim->controller);
    double speed = controller_settings(claim->controller)->max_speed;
    return (Urgency){claim->member->priority, bottleneck->waited, true,
                     (bottleneck->waited - TURN_TIME) * speed > TURN_CROSSINGS * length};
}

static bool is_more_urgent(Urgency a, Urgency b) {
    if (!a.any || !b.any) return a.any;
    return a.priority != b.priority ? a.priority > b.priority : a.waited > b.waited;
}

static void raise_urgency(Stream *stream, Urgency urgency) {
    if (is_more_urgent(urgency, stream->urgency)) stream->urgency = urgency;
}

/* A direction that has the turn keeps it until the other is overdue, or has a higher priority. */
static bool is_opposed_at(const Claim *claim, const Stream *stream) {
    const Stream *other = stream->opposite;
    if (!is_one_way(stream)) return false;
    if (other->admitted > 0) return true;
    Urgency own = claim->in->urgency;
    return is_more_urgent(other->urgency, own) &&
           (stream->admitted == 0 || other->urgency.overdue ||
            other->urgency.priority > claim->member->priority);
}

/* Whether the mover, on its goal, would leave no way through for another. */
static bool parks_in_the_way(const Claim *claim) {
    const Bottleneck *bottleneck = claim->bottleneck;
    return has_one_lane(bottleneck) &&
           vec_distance(claim->member->goal, bottleneck->exit.middle) <
               member_reach(claim->member) + lane_of(claim->controller) / 2;
}

static bool goes_last(const Claim *claim) {
    Urgency own = {claim->member->priority, -1, .any = true};
    return parks_in_the_way(claim) && claim->bottleneck->waited < GOES_LAST_FOR &&
           (is_more_urgent(claim->in->passers, own) ||
            is_more_urgent(claim->out->opposite->passers, own));
}

static void note_passers(const Arbiter *arbiter) {
    for (size_t i = 0; i < arbiter->claims.count; i++) {
        const Claim *claim = claim_at(arbiter, i);
        if (!is_inside(claim) && !parks_in_the_way(claim) &&
            is_more_urgent(urgency_of(claim), claim->in->passers))
            claim->in->passers = urgency_of(claim);
    }
}

static double way_to_exit(const Claim *claim) {
    const Bottleneck *bottleneck = claim->bottleneck;
    return bottleneck->to_go + bottleneck->exit.along - bottleneck->entry.along;
}

static void admit(const Claim *claim) {
    claim->out->last_to_exit = lp_max(claim->out->last_to_exit, way_to_exit(claim));
    claim->bottleneck->admission = ADMISSION_GRANTED;
    claim->in->admitted++;
    claim->out->admitted++;
    claim->in->flows |= claim->advances;
    claim->out->flows |= claim->advances;
    claim->in->last_to_go = lp_max(claim->in->last_to_go, claim->bottleneck->to_go);
}

static bool is_taken(const Stream *stream) {
    return is_one_way(stream) && stream->opposite->admitted > 0;
}

/* An admission is withdrawn if another has got in first from the other end. */
static bool stays_admitted(const Claim *claim) {
    return is_inside(claim) || (claim->bottleneck->admission == ADMISSION_GRANTED &&
                                !is_taken(claim->in) && !is_taken(claim->out) && !goes_last(claim));
}

/* Unwieldy bodies that come from all sides would wedge each other, so they go in single file. */
static bool follows_too_closely(const Claim *claim) {
    const Stream *in = claim->in;
    /* Jumps from different places may end at one, where neither body can give way. */
    if (claim->bottleneck->leap > 0 && is_unwieldy(claim->controller) &&
        way_to_exit(claim) < claim->out->last_to_exit + headway_of(claim))
        return true;
    bool is_herd = in->opposite->count + claim->out->opposite->count == 0 &&
                   controller_settings(claim->controller)->min_turn_radius == 0;
    bool is_dense = is_herd ? (double)in->count >= HERD * in->lanes : is_thronged(in);
    return is_unwieldy(claim->controller) &&
           (has_one_lane(claim->bottleneck) || is_dense || in->has_queue) &&
           claim->bottleneck->to_go < in->last_to_go + headway_of(claim);
}

static Admission admission_of(const Claim *claim) {
    if (claim->in->last) return claim->in->last;
    if (is_opposed_at(claim, claim->in) || is_opposed_at(claim, claim->out))
        return ADMISSION_OPPOSED;
    if (!is_due(claim)) return ADMISSION_NONE;
    return follows_too_closely(claim) ? ADMISSION_QUEUED : ADMISSION_GRANTED;
}

static void weigh_claims(const Arbiter *arbiter) {
    size_t count = arbiter->claims.count;
    for (size_t i = 0; i < count; i++) {
        const Claim *claim = claim_at(arbiter, i);
        if (stays_admitted(claim)) {
            admit(claim);
            continue;
        }
        claim->bottleneck->admission = goes_last(claim) ? ADMISSION_OPPOSED : ADMISSION_NONE;
        if (bottleneck_is_closed(claim->bottleneck)) continue;
        if (claim->in->admitted > 0 && !is_taken(claim->in) && !is_taken(claim->out))
            claim->bottleneck->waited = 0;
        if (is_due(claim)) raise_urgency(claim->in, urgency_of(claim));
    }
    for (size_t i = 0; i < count; i++) {
        const Claim *claim = claim_at(arbiter, i);
        if (claim->bottleneck->admission == ADMISSION_NONE && is_due(claim))
            raise_urgency(claim->out, claim->in->urgency);
    }
}

static void admit_next(const Arbiter *arbiter) {
    for (size_t i = 0; i < arbiter->claims.count; i++) {
        const Claim *claim = claim_at(arbiter, i);
        if (claim->bottleneck->admission != ADMISSION_NONE) continue;
        Admission admission = claim->bottleneck->admission = admission_of(claim);
        if (admission == ADMISSION_GRANTED) {
            admit(claim);
        } else {
            claim->in->last = admission;
        }
    }
}

static void tell_movers(const Arbiter *arbiter) {
    for (size_t i = 0; i < arbiter->claims.count; i++) {
        const Claim *claim = &arbiter->claims.items[i];
        const Stream *in = claim->in, *out = claim->out;
        Bottleneck *bottleneck = claim->bottleneck;
        bottleneck->contested |= bottleneck_is_closed(bottleneck) || in->last ||
                                 in->opposite->last || out->opposite->last;
        bottleneck->apron = bottleneck_is_closed(bottleneck) ? apron_at(in) : 0;
        bottleneck->berth =
            bottleneck_is_closed(bottleneck) ? lp_max(in->berth, in->opposite->berth) : 0;
        bottleneck->flows = bottleneck_is_closed(bottleneck) &&
                            (in->flows || in->opposite->flows || out->opposite->flows);
    }
}

bool lp_arbiter_decide(Arbiter *arbiter, const lope_allocator *allocator) {
    size_t count = arbiter->claims.count;
    if (!lp_reserve(allocator, &arbiter->order, count) ||
        !lp_reserve(allocator, &arbiter->junctions, 2 * count) ||
        !lp_reserve(allocator, &arbiter->buckets, 4 * count))
        return false;
    match_mouths(arbiter);
    note_passers(arbiter);
    weigh_claims(arbiter);
    admit_next(arbiter);
    tell_movers(arbiter);
    return true;
}

void lp_arbiter_free(Arbiter *arbiter, const lope_allocator *allocator) {
    lp_free_array(allocator, &arbiter->claims);
    lp_free_array(allocator, &arbiter->order);
    lp_free_array(allocator, &arbiter->junctions);
    lp_free_array(allocator, &arbiter->buckets);
}
