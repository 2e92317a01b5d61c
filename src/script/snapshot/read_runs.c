/* Reading the runs of one mover, and matching them by name with those that it is to have. */
#include "script/snapshot/reading.h"

#include <math.h>

enum { LONGEST_NAME_SHOWN = 100 };

void lp_stage_runs(Reading *reading, StagedLuaMover *mover, BehaviourRun *first,
                   const TuningVerdict *verdict) {
    lua_State *L = reading->decoder.L;
    Staging *staging = &reading->staging;
    mover->first_run = staging->run_count;
    for (BehaviourRun *run = first; run; run = run->next) {
        if (staging->run_count == reading->run_capacity) {
            reading->run_capacity = lp_reserve_block(L, STAGED_RUNS, staging->run_count,
                                                     staging->run_count + 1, sizeof(StagedRun));
            staging->runs = lua_touserdata(L, STAGED_RUNS);
        }
        StagedRun *staged = &staging->runs[staging->run_count++];
        *staged = (StagedRun){.run = run};
        mover->run_count++;
        if (!verdict->entries) continue;
        lua_rawgeti(L, verdict->entries, (lua_Integer)mover->run_count);
        lua_getfield(L, -1, "params");
        staged->params = stage_value(reading);
        lua_pop(L, 1);
    }
}

/* One run of the snapshot, and the staged one that it is for. */
typedef struct RunMatch {
    const StagedLuaMover *mover;
    StagedRun *staged; /* for a run that is dropped, one whose `run` is NULL */
    size_t place;      /* among the mover's, from 0 */
} RunMatch;

static void push_params(Reading *reading, const RunMatch *match) {
    lua_State *L = reading->decoder.L;
    if (!match->staged->run) {
        lua_pushnil(L);
    } else if (match->staged->params) {
        lua_rawgeti(L, VALUES, match->staged->params);
    } else {
        need_owner(reading);
        lua_getiuservalue(L, OWNER, MOVER_RUNS);
        lua_rawgeti(L, -1, (lua_Integer)match->place + 1);
        lua_getiuservalue(L, -1, RUN_PARAMS);
        lua_copy(L, -1, -3);
        lua_pop(L, 2);
    }
}

static ValueIndex take_table(Reading *reading, const RunMatch *match) {
    Decoder *decoder = &reading->decoder;
    push_params(reading, match);
    decoder->params = lua_gettop(decoder->L);
    lp_decode(decoder);
    decoder->params = 0;
    decoder_expects(decoder, lua_istable(decoder->L, -1), "a behaviour is wrong");
    ValueIndex index = stage_value(reading);
    lua_pop(decoder->L, 1);
    return index;
}

static ValueIndex take_string_or_nil(Reading *reading) {
    lua_State *L = reading->decoder.L;
    lp_decode_tree(&reading->decoder);
    if (lua_type(L, -1) == LUA_TSTRING) return stage_value(reading);
    decoder_expects(&reading->decoder, lua_isnil(L, -1), "a behaviour is wrong");
    lua_pop(L, 1);
    return 0;
}

/* An empty state needs no new table while no script has seen the one that the run has. */
static void take_state(Reading *reading, const RunMatch *match) {
    StagedRun *staged = match->staged;
    staged->empty_state = skip_empty_table(&reading->decoder);
    if (!staged->empty_state) {
        staged->state = take_table(reading, match);
    } else if (staged->run && staged->run->state_lent) {
        lua_newtable(reading->decoder.L);
        lua_rawseti(reading->decoder.L, SEEN, staged->empty_state);
    }
}

static inline void take_run(Reading *reading, const RunMatch *match) {
    Decoder *decoder = &reading->decoder;
    StagedRun *staged = match->staged;
    uint64_t flags = read_varint(&decoder->reader);
    decoder_expects(decoder, flags <= RUN_FLAGS, "a flag is of no known kind");
    staged->flags = (uint8_t)flags;
    staged->found = true;
    if (flags & RUN_PAUSED) staged->signature = take_string_or_nil(reading);
    if (flags & RUN_IN_STATE) staged->current_name = take_string_or_nil(reading);
    take_state(reading, match);
    if (flags & RUN_HAS_BACKLOG) staged->backlog = take_table(reading, match);
    if (!(flags & (RUN_IN_STATE | RUN_TIMED))) return;
    staged->seconds = read_double(&decoder->reader);
    decoder_expects(decoder, staged->seconds >= 0 && isfinite(staged->seconds),
                    "a behaviour is wrong");
}

static bool is_for(const StagedRun *staged, SavedString *name) {
    const Program *program = staged->run->program;
    return !staged->found && string_equals(name, program->name, program->name_length);
}

/* Finds a staged run by name, trying `usual` first. Returns the mover's count of runs if there is
 * none. */
static size_t find_run(const Reading *reading, const StagedLuaMover *mover, SavedString *name,
                       size_t usual) {
    const StagedRun *runs = reading->staging.runs;
    if (usual < mover->run_count && is_for(&runs[mover->first_run + usual], name)) return usual;
    size_t place = 0;
    while (place < mover->run_count && !is_for(&runs[mover->first_run + place], name)) place++;
    return place;
}

/* A world's behaviours may have been edited since, so they need not match; one mover's must. */
static void note_mismatch(Reading *reading, const StagedLuaMover *mover, const char *format,
                          const void *name, size_t size) {
    lua_State *L = reading->decoder.L;
    if (reading->request->mover.id) {
        lp_raise_plain(L, "the saved mover has other behaviours than %s",
                       lp_push_mover_title(L, reading->world, reading->request->mover));
    }
    lua_pushlstring(L, name, size < LONGEST_NAME_SHOWN ? size : LONGEST_NAME_SHOWN);
    lp_note_difference(reading, mover->mover->handle, format, lua_tostring(L, -1));
    lua_pop(L, 1);
}

/* Whether the behaviour of a staged run has the name on top among its "states" or its "modes". */
static bool defines(Reading *reading, const StagedLuaMover *mover, size_t place, const char *part) {
    lua_State *L = reading->decoder.L;
    int name = lua_gettop(L);
    mover->runs ? lua_rawgeti(L, VALUES, mover->runs) : lua_getiuservalue(L, OWNER, MOVER_RUNS);
    lua_rawgeti(L, -1, (lua_Integer)place + 1);
    lua_getiuservalue(L, -1, RUN_BEHAVIOUR);
    bool has_part = push_field_of(L, -1, part) == LUA_TTABLE;
    lua_pushvalue(L, name);
    bool found = has_part && lua_rawget(L, -2) != LUA_TNIL;
    lua_settop(L, name);
    return found;
}

void lp_review_mode(Reading *reading, const StagedLuaMover *mover, const SavedString *mode) {
    lua_State *L = reading->decoder.L;
    const char *name = lua_pushlstring(L, (const char *)mode->bytes, mode->size);
    size_t place = 0;
    while (place < mover->run_count && !defines(reading, mover, place, "modes")) place++;
    if (place == mover->run_count)
        lp_note_difference(reading, mover->mover->handle,
                           "no behaviour has the mode '%s' now, so it leaves that mode", name);
    lua_pop(L, 1);
}

static void review_state(Reading *reading, const RunMatch *match) {
    lua_State *L = reading->decoder.L;
    const Program *program = match->staged->run->program;
    lua_rawgeti(L, VALUES, match->staged->current_name);
    if (!defines(reading, match->mover, match->place, "states"))
        lp_note_difference(reading, match->mover->mover->handle,
                           "the behaviour '%s' no longer has the state '%s'%s", program->name,
                           lua_tostring(L, -1),
                           program->has_states ? ", so it enters its initial state" : "");
    lua_pop(L, 1);
}

static void review_run(Reading *reading, const RunMatch *match, const TuningVerdict *verdict) {
    StagedRun *staged = match->staged;
    lope_mover handle = match->mover->mover->handle;
    const char *name = staged->run->program->name;
    if (reading->decoder.lost_part && !reading->request->mover.id) {
        lp_note_difference(reading, handle,
                           "the state of '%s' keeps its saved copy of a part of the params, since "
                           "no edited part is clearly the same one",
                           name);
    }
    if (staged->flags & RUN_PAUSED && verdict->edited) {
        staged->flags &= (uint8_t)~RUN_PAUSED;
        staged->signature = 0;
        lp_note_difference(reading, handle, "the behaviour '%s' is resumed after its error", name);
    }
    reading->staging.any_paused |= (staged->flags & RUN_PAUSED) != 0;
}

static void note_new_runs(Reading *reading, const StagedLuaMover *mover) {
    for (size_t i = 0; i < mover->run_count; i++) {
        const StagedRun *staged = &reading->staging.runs[mover->first_run + i];
        if (staged->found) continue;
        const Program *program = staged->run->program;
        note_mismatch(reading, mover, "the behaviour '%s' was added", program->name,
                      program->name_length);
    }
}

/* A dropped run is still decoded, since later values may refer to its tables. */
static void drop_run(Reading *reading) {
    StagedRun dropped = {0};
    take_run(reading, &(RunMatch){.staged = &dropped});
}

void lp_drop_saved_runs(Reading *reading) {
    for (size_t count = read_count(&reading->decoder.reader, 1); count > 0; count--) {
        take_shared(reading);
        drop_run(reading);
    }
}

void lp_take_runs(Reading *reading, const StagedLuaMover *mover, const TuningVerdict *verdict) {
    size_t next = 0, found = 0;
    bool in_order = true;
    for (size_t count = read_count(&reading->decoder.reader, 1); count > 0; count--) {
        size_t index = take_shared(reading);
        SavedString *name = &reading->strings[index];
        size_t place = find_run(reading, mover, name, next);
        if (place == mover->run_count) {
            drop_run(reading);
            if (verdict->explained) continue;
            note_mismatch(reading, mover, "the behaviour '%s' was removed, with its state",
                          name->bytes, name->size);
            continue;
        }
        RunMatch match = {mover, &reading->staging.runs[mover->first_run + place], place};
        reading->decoder.lost_part = false;
        take_run(reading, &match);
        if (reading->decoder.lost_part || match.staged->flags & RUN_PAUSED)
            review_run(reading, &match, verdict);
        if (verdict->edited && match.staged->current_name) review_state(reading, &match);
        in_order &= place >= next;
        next = place + 1;
        found++;
    }
    if (!in_order && !reading->request->mover.id)
        lp_note_difference(reading, mover->mover->handle, "the behaviours run in another order");
    if (found == mover->run_count) return;
    note_new_runs(reading, mover);
    lp_start_other_runs(reading, mover, verdict);
}

void lp_start_other_runs(Reading *reading, const StagedLuaMover *mover,
                         const TuningVerdict *verdict) {
    lua_State *L = reading->decoder.L;
    for (size_t i = 0; i < mover->run_count; i++) {
        StagedRun *staged = &reading->staging.runs[mover->first_run + i];
        if (staged->found) continue;
        verdict->entries ? (void)lua_rawgeti(L, verdict->entries, (lua_Integer)i + 1)
                         : lua_pushnil(L);
        if (push_field_of(L, -1, "first_state") == LUA_TNIL) lua_pop(L, 1), lua_newtable(L);
        staged->state = stage_value(reading);
        lua_pop(L, 1);
    }
}
