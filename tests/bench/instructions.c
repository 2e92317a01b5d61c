#include "instructions.h"

#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/syscall.h>
#endif

enum { MOST_ARGUMENTS = 32 };

/* Where callgrind writes: a pipe, since the profiles of all the ticks would fill a disk. */
#define PROFILE_FD 9

static int counter = -1;

bool open_counter(void) {
#ifdef __linux__
    struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_HW_INSTRUCTIONS,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
    counter = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
#endif
    return counter >= 0;
}

static uint64_t read_counter(void) {
    uint64_t count = 0;
    if (counter >= 0 && read(counter, &count, sizeof count) != sizeof count)
        die("the counter of instructions cannot be read");
    return count;
}

/* Never inlined, because callgrind finds it by this name. */
__attribute__((noinline)) double counted_step(lope_world *world) {
    lope_error error;
    uint64_t before = read_counter();
    require(lope_world_step(world, TICK, &error), &error);
    return (double)(read_counter() - before);
}

static _Noreturn void become_callgrind(char **command, const char *argument, int out) {
    char file[64];
    snprintf(file, sizeof file, "--callgrind-out-file=/dev/fd/%d", PROFILE_FD);
    const char *words[MOST_ARGUMENTS] = {"valgrind",
                                         "--quiet",
                                         "--tool=callgrind",
                                         "--toggle-collect=counted_step",
                                         "--dump-after=counted_step",
                                         "--combine-dumps=yes",
                                         file};
    size_t count = 0;
    while (words[count]) count++;
    for (; *command; command++) {
        if (count + 2 == MOST_ARGUMENTS) die("too many options");
        words[count++] = *command;
    }
    words[count] = argument;
    if (dup2(out, PROFILE_FD) >= 0) execvp(words[0], (char *const *)words);
    die("there is no counter of instructions here, and valgrind cannot be run");
}

static int read_totals(FILE *profile, double *counts, int count) {
    static const char key[] = "totals:";
    char line[4096];
    int found = 0;
    while (fgets(line, sizeof line, profile)) {
        if (found < count && strncmp(line, key, strlen(key)) == 0)
            counts[found++] = strtod(line + strlen(key), NULL);
    }
    return found;
}

void count_by_callgrind(char **command, const char *argument, double *counts, int count) {
    int ends[2], status;
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) die("cannot start valgrind");
    if (child == 0) become_callgrind(command, argument, ends[1]);
    close(ends[1]);
    FILE *profile = fdopen(ends[0], "r");
    if (!profile) die("out of memory");
    int found = read_totals(profile, counts, count);
    fclose(profile);
    if (waitpid(child, &status, 0) != child || status != 0 || found < count)
        die("callgrind counted %d ticks of %d", found, count);
}
