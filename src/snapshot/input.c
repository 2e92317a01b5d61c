/* A mover's input as bytes. A group of members whose flag is not set is left out. */
#include "snapshot/save.h"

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

/* Named inputs are sorted by name, since two worlds may have met the names in different orders. */
static void write_values(Writer *writer, char *const *names, uint32_t given, const Values *values) {
    Nest nest = nest_begin(writer, INPUT_TAG_NAMED, ROOM_TINY);
    for (uint32_t left = given; left;) {
        size_t first = LOPE_MAX_INPUTS;
        for (size_t i = 0; i < LOPE_MAX_INPUTS; i++) {
            if (left >> i & 1 && (first == LOPE_MAX_INPUTS || strcmp(names[i], names[first]) < 0))
                first = i;
        }
        lp_text_write(writer, names[first]);
        write_double(writer, values->items[first]);
        left &= ~(UINT32_C(1) << first % LOPE_MAX_INPUTS);
    }
    nest_end(writer, nest);
}

void lp_input_write(Writer *writer, const lope_world *world, const Mover *mover, bool held) {
    static const ExtraInput none;
    const Input *input = held ? &mover->controller.held : &mover->controller.input;
    const ExtraInput *both = mover->controller.extras ? mover->controller.extras : &none;
    const Extras *extras = held ? &both->held : &both->input;
    SavedInput saved = {input->stick.push,      input->stick.move,       input->stick.look,
                        .jumps = input->jumps,  .forced = input->forced, .rooted = input->rooted,
                        .driven = input->driven};
    if (input->jumps)
        saved.jumps_in_air = input->jump.in_air, saved.jump_height = input->jump.height;
    if (input->forced) saved.impulse = extras->impulse, saved.force = extras->force;
    if (input->rooted) saved.root_step = extras->root_step, saved.root_yaw = extras->root_yaw;
    if (input->driven) saved.drive = extras->drive, saved.drive_facing = extras->drive_facing;
    lp_saved_input_write(writer, &saved);
    if (input->scaled) {
        Nest nest = nest_begin(writer, INPUT_TAG_SCALES, ROOM_TINY);
        lp_scales_write(writer, &extras->scales);
        nest_end(writer, nest);
    }
    const NamedInput *named = mover->named;
    if (input->given)
        write_values(writer, world->input_names, input->given, held ? &named->held : &named->input);
}

/* ---- Reading ---- */

static bool read_values(Loader *loader, Excerpt bytes, Input *input, Values *values) {
    Source source = source_within(&loader->source, bytes);
    char **names = loader->world->input_names;
    for (Excerpt name; bytes_left(&source.reader) > 0;) {
        if (!lp_text_read(&source, &name) ||
            !source_holds(&source, name.bytes, "an input has no name"))
            return false;
        size_t at = 0;
        while (at < LOPE_MAX_INPUTS && names[at] && !text_is(name, names[at])) at++;
        if (at == LOPE_MAX_INPUTS)
            return lp_fail(source.error, LOPE_ERROR_FILE,
                           "no room for the inputs of the %s: a world can have %d names",
                           source.what, LOPE_MAX_INPUTS);
        if (!names[at] && !lp_text_copy(&source, name, &names[at])) return false;
        values->items[at] = read_double(&source.reader);
        if (!source_holds(&source, isfinite(values->items[at]), "an input is not finite"))
            return false;
        input->given |= UINT32_C(1) << at;
    }
    return true;
}

static bool read_extras(Loader *loader, const SavedInput *saved, Extras *extras) {
    Source scales = source_within(&loader->source, saved->scales);
    *extras = (Extras){.impulse = saved->impulse,
                       .force = saved->force,
                       .root_step = saved->root_step,
                       .root_yaw = saved->root_yaw,
                       .drive = saved->drive,
                       .drive_facing = saved->drive_facing};
    return !saved->scales.bytes ||
           (lp_scales_read(&scales, &extras->scales) && lp_source_end(&scales));
}

bool lp_input_read(Loader *loader, Excerpt bytes, Mover *mover, bool held) {
    Source *source = &loader->source;
    Input *input = held ? &mover->controller.held : &mover->controller.input;
    SavedInput saved;
    if (!lp_saved_input_read(source, bytes, &saved) ||
        !source_holds(source, saved.jump_height >= 0 || saved.jump_height == LOPE_TUNED,
                      "a jump is downward"))
        return false;
    *input = (Input){.jumps = saved.jumps,
                     .scaled = saved.scales.bytes != NULL,
                     .forced = saved.forced,
                     .rooted = saved.rooted,
                     .driven = saved.driven,
                     .stick = {(Push)saved.push, saved.move, saved.look},
                     .jump = {saved.jumps_in_air, saved.jump_height}};
    if ((input_has_extras(input) &&
         !lp_controller_need_extras(&mover->controller, source->allocator)) ||
        (saved.named.bytes && !lp_mover_need_named(mover, source->allocator)))
        return loader_starves(loader);
    return (!input_has_extras(input) || read_extras(loader, &saved,
                                                    held ? &mover->controller.extras->held
                                                         : &mover->controller.extras->input)) &&
           (!saved.named.bytes || read_values(loader, saved.named, input,
                                              held ? &mover->named->held : &mover->named->input));
}
