#include "stage/output.h"

#include "stage/output_target.h"
#include "stage/progress.h"
#include "support/paths.h"
#include "support/print.h"
#include "support/system/files.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Named {
    const char *option, *path;
} Named;

/* The outputs that the command line asked for. */
typedef struct Asked {
    Named at[5];
    size_t count;
} Asked;

static Asked list_asked(const Outputs *outputs) {
    const Named all[] = {{"--svg", outputs->svg.path},
                         {"--csv", outputs->csv.path},
                         {"--screenshot", outputs->screenshot.path},
                         {"--save", outputs->save.path},
                         {"--record", outputs->record}};
    Asked asked = {0};
    for (size_t i = 0; i < COUNT(all); i++)
        if (all[i].path) asked.at[asked.count++] = all[i];
    return asked;
}

/* ---- Protecting the inputs ---- */

static void refuse(Outputs *outputs, Named output, const char *input, const char *kind) {
    if (output.path == outputs->record) recording_file_discard(&outputs->recording_file);
    if (outputs->refused) return;
    outputs->refused = true;
    char *name = text_clean(input);
    progress_wipe();
    complain("%s is %s, and cannot be an output too (%s %s)", name, kind, output.option,
             output.path);
    free(name);
}

static bool is_input(const char *output, const char *input) {
    return targets_match(output, strcmp(input, "-") == 0 ? "./-" : input);
}

static void check_input(Outputs *outputs, const char *input, const char *kind) {
    Asked asked = list_asked(outputs);
    for (size_t i = 0; i < asked.count; i++)
        if (is_input(asked.at[i].path, input)) refuse(outputs, asked.at[i], input, kind);
}

/* Only --save may name the file of --load, and only when it replaces the file: writing to standard
 * output would overwrite it in place. */
static void check_loaded(Outputs *outputs) {
    Asked asked = list_asked(outputs);
    for (const Named *one = asked.at; outputs->loaded && one < asked.at + asked.count; one++) {
        bool replaces = one->path == outputs->save.path && target_is_file(one->path);
        if (!replaces && is_input(one->path, outputs->loaded))
            refuse(outputs, *one, outputs->loaded, "the game to load");
    }
}

static void add_input(Outputs *outputs, const char *input, const char *kind) {
    if (list_asked(outputs).count == 0) return;
    check_input(outputs, input, kind);
    for (size_t i = 0; i < outputs->inputs.count; i++)
        if (strcmp(outputs->inputs.at[i], input) == 0) return;
    LIST_ADD(outputs->inputs, copy_text(input));
}

void outputs_note_input(void *outputs, const char *path) {
    add_input(outputs, path, "an input");
}

bool outputs_are_safe(Outputs *outputs) {
    for (size_t i = 0; i < outputs->inputs.count; i++)
        check_input(outputs, outputs->inputs.at[i], "an input");
    check_loaded(outputs);
    return !outputs->refused;
}

/* Protects the files that a script names, because a run may end before it has loaded them all. */
static void add_named_inputs(Outputs *outputs, const char *script) {
    outputs->sources = sources_find(script);
    for (size_t i = 0; i < outputs->sources.count; i++) {
        char *full = path_beside(script, outputs->sources.at[i].name);
        outputs_note_input(outputs, full);
        free(full);
    }
}

Sources outputs_take_sources(Outputs *outputs, const char *scene) {
    Sources sources = outputs->sources.count ? outputs->sources : sources_find(scene);
    outputs->sources = (Sources){0};
    sources_read_checksums(&sources, scene);
    return sources;
}

/* Refuses a slip such as `--record horse.lua scene.lua`, which would destroy a script. */
static bool check_name(const char *option, const char *path, const char *example) {
    return !path || !path_is_source(path) ||
           complain("%s is '%s', which is a name for a script or a mesh; try %s", option, path,
                    example);
}

bool outputs_check(Outputs *outputs, const char *input, const char *kind) {
    Asked asked = list_asked(outputs);
    for (const Named *one = asked.at; one < asked.at + asked.count; one++) {
        for (const Named *other = asked.at; other < one; other++)
            if (targets_match(other->path, one->path))
                return complain("%s and %s both name %s", other->option, one->option, other->path);
    }
    char phrase[32];
    (void)snprintf(phrase, sizeof phrase, "the %s", kind);
    add_input(outputs, input, phrase);
    sources_free(&outputs->sources);
    if (asked.count > 0 && path_ends_in(input, ".lua")) add_named_inputs(outputs, input);
    check_loaded(outputs);
    if (outputs->refused) return false;
    if (outputs->record && outputs->loaded)
        return complain("--record cannot go with --load: a replay starts where the scene does");
    return check_name("--record", outputs->record, "bug.rec") &&
           check_name("--save", outputs->save.path, "game.save");
}

bool outputs_check_sources(const Outputs *outputs) {
    Asked asked = list_asked(outputs);
    for (const Named *one = asked.at; one < asked.at + asked.count; one++) {
        char *target = path_followed(one->path);
        bool is_source = (path_is_source(one->path) || path_is_source(target) ||
                          path_is_buffer(target) || path_is_surface(target)) &&
                         access(target, F_OK) == 0;
        free(target);
        if (is_source)
            return complain("%s is a script, a mesh or a surface, which a saved file may come to "
                            "name, and cannot be an output too (%s)",
                            one->path, one->option);
    }
    return true;
}

int outputs_status(const Outputs *outputs, int status) {
    return outputs->refused ? EXIT_USAGE : status;
}

/* ---- Writing ---- */

static bool cannot_write(const char *path) {
    return complain("cannot write %s: %s", path, file_failure());
}

static bool open_draft(Output *output) {
    if (!output->path) return true;
    if (target_can_be_written(output->path)) output->draft = file_temporary();
    return output->draft || cannot_write(output->path);
}

static bool keep_draft(const Output *output) {
    return !output->draft || target_fill(output->path, output->draft) || cannot_write(output->path);
}

void output_close(Output *output) {
    if (output->draft) (void)fclose(output->draft);
    output->draft = NULL;
}

bool outputs_open(Outputs *outputs) {
    const char *record = outputs->record;
    return open_draft(&outputs->svg) && open_draft(&outputs->csv) &&
           open_draft(&outputs->screenshot) && open_draft(&outputs->save) &&
           (!record || target_can_be_written(record) || cannot_write(record));
}

/* The saved game is written last, so that a run that fails here can be repeated from the old
 * one. */
bool outputs_keep(Outputs *outputs) {
    return outputs_are_safe(outputs) && keep_draft(&outputs->svg) && keep_draft(&outputs->csv) &&
           keep_draft(&outputs->screenshot) && keep_draft(&outputs->save);
}

bool outputs_keep_recording(Outputs *outputs) {
    if (outputs_are_safe(outputs))
        return recording_file_keep(&outputs->recording_file) || cannot_write(outputs->record);
    recording_file_discard(&outputs->recording_file);
    return false;
}

void outputs_close(Outputs *outputs) {
    output_close(&outputs->svg);
    output_close(&outputs->csv);
    output_close(&outputs->screenshot);
    output_close(&outputs->save);
}

void outputs_free(Outputs *outputs) {
    outputs_close(outputs);
    recording_file_close(&outputs->recording_file);
    for (size_t i = 0; i < outputs->inputs.count; i++) free(outputs->inputs.at[i]);
    free(outputs->inputs.at);
    sources_free(&outputs->sources);
}

FILE *outputs_commentary(const Outputs *outputs) {
    Asked asked = list_asked(outputs);
    for (size_t i = 0; i < asked.count; i++)
        if (target_is_stdout(asked.at[i].path)) return stderr;
    return stdout;
}
