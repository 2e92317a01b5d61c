/* A mover's input as bytes. A group of members whose flag is not set is left out. */
#include "world/save/save.h"

#define RECORD_TYPE Input
OPTIONAL_RECORD(input, AS_FLAG(jumps), AS_FLAG(forced), AS_FLAG(rooted), AS_FLAG(driven),
                AS_FLAG(old_force), AS_WHOLE(helm.push, PUSH_BACK), AS_VEC(helm.move, 2),
                AS_POINT(helm.look));
RECORD(jump, AS_FLAG(jump.in_air), AS_NUMBER(jump.height, LOPE_TUNED, 1e6));
#undef RECORD_TYPE

#define RECORD_TYPE Extras
RECORD(forces, AS_VEC(impulse, LARGEST), AS_VEC(force, LARGEST));
RECORD(root_motion, AS_VEC(root_step, FASTEST), AS_SIGNED(root_yaw, FASTEST));
RECORD(drive, AS_POINT(drive), AS_POINT(drive_facing));
#undef RECORD_TYPE

void lp_scales_write(Writer *writer, const Scales *scales) {
    write_whole(writer, scales->count, 1);
    for (size_t i = 0; i < scales->count; i++) {
        write_whole(writer, scales->rows[i], 1);
        write_double(writer, scales->factors[i]);
    }
}

bool lp_scales_read(Source *source, Scales *scales) {
    scales->count = (uint8_t)read_whole(&source->reader, 1);
    bool good = scales->count <= LOPE_MAX_SCALES;
    for (size_t i = 0; good && i < scales->count; i++) {
        scales->rows[i] = (uint8_t)read_whole(&source->reader, 1);
        scales->factors[i] = read_double(&source->reader);
        const lope_setting *setting = lope_setting_at(scales->rows[i]);
        good =
            (setting ? setting->kind == LOPE_SETTING_NUMBER : scales->rows[i] == SCALES_GRAVITY) &&
            scales->factors[i] >= 0 && scales->factors[i] <= LARGEST_FACTOR &&
            !memchr(scales->rows, scales->rows[i], i);
    }
    return source_holds(source, good, "a scale is wrong");
}

/* In order of name, since two worlds may have met the names in different orders. */
static void write_values(Saver *saver, const Input *input, const Values *values) {
    char *const *names = saver->world->input_names;
    for (uint32_t left = input->given; left;) {
        size_t first = LOPE_MAX_INPUTS;
        for (size_t i = 0; i < LOPE_MAX_INPUTS; i++) {
            if (left >> i & 1 && (first == LOPE_MAX_INPUTS || strcmp(names[i], names[first]) < 0))
                first = i;
        }
        lp_text_write(&saver->writer, names[first]);
        write_double(&saver->writer, values->items[first]);
        left &= ~(UINT32_C(1) << first % LOPE_MAX_INPUTS);
    }
    lp_text_write(&saver->writer, NULL);
}

static bool read_values(Loader *loader, Input *input, Values *values) {
    Source *source = &loader->source;
    char **names = loader->world->input_names;
    for (Excerpt name; lp_text_read(source, &name);) {
        if (!name.bytes) return true;
        size_t at = 0;
        while (at < LOPE_MAX_INPUTS && names[at] && !text_is(name, names[at])) at++;
        if (at == LOPE_MAX_INPUTS)
            return lp_fail(source->error, LOPE_ERROR_FILE,
                           "no room for the inputs of the %s: a world can have %d names",
                           source->what, LOPE_MAX_INPUTS);
        if (!names[at] && !lp_text_copy(source, name, &names[at])) return false;
        values->items[at] = read_double(&source->reader);
        if (!isfinite(values->items[at])) return lp_damaged(source, "an input is not finite");
        input->given |= UINT32_C(1) << at;
    }
    return false;
}

static void write_input(Saver *saver, const Input *input, const Extras *extras,
                        const Values *values) {
    Writer *writer = &saver->writer;
    lp_record_write(writer, &input_record, input);
    if (input->jumps) lp_record_write(writer, &jump_record, input);
    if (input->forced) lp_record_write(writer, &forces_record, extras);
    if (input->rooted) lp_record_write(writer, &root_motion_record, extras);
    if (input->driven) lp_record_write(writer, &drive_record, extras);
    lp_scales_write(writer, input->scaled ? &extras->scales : &lp_no_scales);
    write_values(saver, input, values);
}

void lp_inputs_write(Saver *saver, const Mover *mover) {
    static const ExtraInput no_extras;
    static const NamedInput no_names;
    const ExtraInput *extras = mover->parts.extras ? mover->parts.extras : &no_extras;
    const NamedInput *named = mover->parts.named ? mover->parts.named : &no_names;
    write_input(saver, &mover->input, &extras->input, &named->input);
    write_input(saver, &mover->held, &extras->held, &named->held);
}

static bool read_extras(Source *source, Input *input, Extras *extras) {
    if (input_has_extras(input)) *extras = (Extras){0};
    if ((input->forced && !lp_record_read(source, &forces_record, extras)) ||
        (input->rooted && !lp_record_read(source, &root_motion_record, extras)) ||
        (input->driven && !lp_record_read(source, &drive_record, extras)) ||
        !lp_scales_read(source, &extras->scales))
        return false;
    input->scaled = extras->scales.count > 0;
    return true;
}

static bool read_jump(Source *source, Input *input) {
    return lp_record_read(source, &jump_record, input) &&
           source_holds(source, input->jump.height >= 0 || input->jump.height == LOPE_TUNED,
                        "a jump is downward");
}

static bool read_input(Loader *loader, Mover *mover, bool held) {
    Source *source = &loader->source;
    Input *input = held ? &mover->held : &mover->input;
    Parts *parts = &mover->parts;
    Extras extras;
    Values values;
    if (!lp_record_read(source, &input_record, input) ||
        (input->jumps && !read_jump(source, input)) || !read_extras(source, input, &extras) ||
        !read_values(loader, input, &values))
        return false;
    if (input_has_extras(input)) {
        if (!lp_parts_need_extras(parts, source->allocator)) return loader_starves(loader);
        *(held ? &parts->extras->held : &parts->extras->input) = extras;
    }
    if (input->given) {
        if (!lp_parts_need_named(parts, source->allocator)) return loader_starves(loader);
        *(held ? &parts->named->held : &parts->named->input) = values;
    }
    return true;
}

bool lp_inputs_read(Loader *loader, Mover *mover) {
    return read_input(loader, mover, false) && read_input(loader, mover, true);
}
