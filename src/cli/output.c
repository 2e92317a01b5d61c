#include "output.h"

#include "command.h"
#include "list.h"
#include "paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool same_node(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool same_file(const char *a, const char *b) {
    if (!a || !b) return false;
    struct stat first, second;
    if (stat(a, &first) != 0 || stat(b, &second) != 0) return strcmp(a, b) == 0;
    return same_node(&first, &second) && !S_ISCHR(first.st_mode);
}

static bool output_is_stdout(const Output *output) {
    if (!output->path) return false;
    if (strcmp(output->path, "-") == 0) return true;
    struct stat file, out;
    return stat(output->path, &file) == 0 && fstat(STDOUT_FILENO, &out) == 0 &&
           same_node(&file, &out) && !S_ISCHR(file.st_mode);
}

/* A device or a pipe must be written into, not replaced. */
static bool is_special(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode);
}

static mode_t permissions_for(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0) return file.st_mode & 0777;
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool copy(FILE *from, FILE *to) {
    if (fflush(from) != 0 || ferror(from) || fseek(from, 0, SEEK_SET) != 0) return false;
    char block[BUFSIZ];
    size_t size = sizeof block;
    while (size == sizeof block) {
        size = fread(block, 1, sizeof block, from);
        if (fwrite(block, 1, size, to) != size) return false;
    }
    return !ferror(from) && fflush(to) == 0;
}

static bool copy_and_close(FILE *from, FILE *to) {
    if (!to) return false;
    bool copied = copy(from, to);
    return fclose(to) == 0 && copied;
}

/* Copies the draft to a new file beside the target, and renames that over it. With no draft, it
 * only tries whether such a file can be made. */
static bool replace(const char *target, FILE *draft) {
    size_t size = strlen(target) + sizeof ".XXXXXX";
    char *beside = allocate(size, 1);
    (void)snprintf(beside, size, "%s.XXXXXX", target);
    int file = mkstemp(beside);
    bool ok = file >= 0;
    if (ok && draft) {
        (void)fchmod(file, permissions_for(target)); /* some file systems have none */
        ok = copy_and_close(draft, fdopen(file, "wb")) && rename(beside, target) == 0;
    } else if (ok) {
        close(file);
    }
    if (file >= 0 && !(ok && draft)) unlink(beside);
    free(beside);
    return ok;
}

static bool replace_through_links(const char *path, FILE *draft) {
    char *target = realpath(path, NULL);
    bool ok = replace(target ? target : path, draft);
    free(target);
    return ok;
}

static bool can_write(const Output *output) {
    if (output_is_stdout(output)) return true;
    struct stat file;
    if (stat(output->path, &file) == 0 && S_ISDIR(file.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (access(output->path, W_OK) != 0 && errno != ENOENT) return false;
    return is_special(output->path) || replace_through_links(output->path, NULL);
}

static bool cannot_write(const Output *output) {
    return complain("cannot write %s: %s", output->path, strerror(errno));
}

static bool output_open(Output *output) {
    if (!output->path) return true;
    if (can_write(output)) output->draft = tmpfile();
    return output->draft || cannot_write(output);
}

static bool deliver(const Output *output) {
    if (output_is_stdout(output)) return copy(output->draft, stdout);
    if (is_special(output->path)) return copy_and_close(output->draft, fopen(output->path, "wb"));
    return replace_through_links(output->path, output->draft);
}

bool output_keep(Output *output) {
    return !output->draft || deliver(output) || cannot_write(output);
}

static void output_close(Output *output) {
    if (output->draft) (void)fclose(output->draft);
    output->draft = NULL;
}

bool outputs_spare(const Outputs *outputs, const char *input, const char *kind) {
    static const char *const options[] = {"--svg", "--csv", "--record"};
    const char *paths[] = {outputs->svg.path, outputs->csv.path, outputs->record.path};
    for (size_t i = 0; i < COUNT(paths); i++) {
        for (size_t j = 0; j < i; j++)
            if (same_file(paths[j], paths[i]))
                return complain("%s and %s both name %s", options[j], options[i], paths[j]);
        if (same_file(input, paths[i]))
            return complain("%s is the %s, and cannot be an output too", input, kind);
    }
    /* `--record horse.lua scene.lua` is a slip that would cost a script. */
    return !outputs->record.path || !path_is_source(outputs->record.path) ||
           complain("--record is '%s', which is a name for a script or a mesh; try bug.rec",
                    outputs->record.path);
}

bool outputs_open(Outputs *outputs) {
    return output_open(&outputs->svg) && output_open(&outputs->csv) &&
           output_open(&outputs->record);
}

bool outputs_keep(Outputs *outputs) {
    return output_keep(&outputs->svg) && output_keep(&outputs->csv);
}

void outputs_close(Outputs *outputs) {
    output_close(&outputs->svg);
    output_close(&outputs->csv);
    output_close(&outputs->record);
}

FILE *outputs_commentary(const Outputs *outputs) {
    bool taken = output_is_stdout(&outputs->svg) || output_is_stdout(&outputs->csv) ||
                 output_is_stdout(&outputs->record);
    return taken ? stderr : stdout;
}
