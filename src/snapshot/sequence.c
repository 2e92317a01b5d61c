/* A mover's sequence. Its durable form is exact too, so it has no other. */
#include "snapshot/progress.h"
#include "snapshot/save.h"

void lp_sequence_write(Writer *writer, const Mover *mover) {
    const Sequence *own = &mover_agent(mover)->sequence;
    if (own->phase == SEQUENCE_NONE) return;
    Nest nest = nest_begin(writer, MOVER_TAG_SEQUENCE, ROOM_SMALL);
    lp_saved_sequence_write(writer, &(SavedSequence){own->phase,
                                                     own->index,
                                                     own->loop,
                                                     own->repeated,
                                                     own->left,
                                                     own->given_at,
                                                     {own->steps, own->size}});
    nest_end(writer, nest);
}

static bool is_sound(const SavedStep *step) {
    Reader points = {(const unsigned char *)step->points.bytes, step->points.length, 0, false};
    bool is_sane = step->points.length % sizeof(lope_point) == 0;
    while (is_sane && bytes_left(&points) > 0)
        is_sane = fabs(read_double(&points)) <= LOPE_MAX_COORDINATE;
    return is_sane && (step->within >= 0 || step->within == LOPE_TUNED) &&
           step->message.kind != LOPE_VALUE_TOKEN &&
           (step->kind != LOPE_STEP_KEEP_WITH || vec_length(step->point) <= FARTHEST_STATION) &&
           (step->kind != LOPE_STEP_FOLLOW || step->path.length + step->points.length > 0);
}

static bool copy_step(Loader *loader, SavedStep *step, bool is_saved, Writer *writer) {
    MessageData data;
    bool good = lp_message_read_data(&loader->source, &step->message, &data);
    if (good && is_saved) {
        step->message.mover = restored_id(loader, LOPE_OBJECT_MOVER, step->message.mover);
        lp_message_renumber(loader, &data);
    }
    if (good) {
        Nest nest = nest_begin_bare(writer, ROOM_TINY);
        lp_message_put_value(&step->message, &data.value);
        lp_saved_step_write(writer, step);
        lp_message_write_table(writer, STEP_TAG_TABLE, &data.value);
        nest_end(writer, nest);
    }
    lp_message_free_data(loader->source.allocator, &data);
    return good;
}

/* Checks the steps, and gives their movers and solids the ids that those have now. */
static bool copy_steps(Loader *loader, Excerpt steps, bool is_saved, Writer *writer) {
    Source source = source_within(&loader->source, steps);
    for (size_t count = 1; bytes_left(&source.reader) > 0; count++) {
        SavedStep step;
        Excerpt bytes = read_excerpt(&source.reader);
        if (!source_holds(&source, count <= LOPE_MAX_STEPS, "a sequence is too long") ||
            !lp_saved_step_read(&source, bytes, &step) ||
            !source_holds(&source, is_sound(&step), "a step is wrong") ||
            !copy_step(loader, &step, is_saved, writer))
            return false;
    }
    return true;
}

bool lp_sequence_read(Loader *loader, Mover *mover, Excerpt bytes, bool is_saved) {
    const lope_allocator *allocator = &loader->world->allocator;
    SavedSequence saved;
    Writer measure = {0};
    if (!bytes.bytes) return true;
    if (!lp_saved_sequence_read(&loader->source, bytes, &saved) ||
        !source_holds(&loader->source,
                      saved.phase > SEQUENCE_NONE && saved.phase <= SEQUENCE_FINISHED &&
                          saved.steps.length > 0 &&
                          (saved.index < LOPE_MAX_STEPS || saved.phase == SEQUENCE_DUE),
                      "a sequence is wrong") ||
        !copy_steps(loader, saved.steps, is_saved, &measure))
        return false;
    char *steps =
        lp_mover_need_agent(mover, allocator) ? lp_alloc(allocator, measure.size, 1) : NULL;
    if (!steps) return loader_starves(loader);
    mover->agent->sequence = (Sequence){(SequencePhase)saved.phase,
                                        saved.index,
                                        saved.loop,
                                        saved.repeated,
                                        saved.left,
                                        saved.given_at,
                                        steps,
                                        measure.size,
                                        allocator};
    return copy_steps(loader, saved.steps, is_saved,
                      &(Writer){(unsigned char *)steps, measure.size, 0});
}
