#include "support/system/process.h"

#include <ctype.h>
#include <fcntl.h>
#include <io.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* The shells of Windows leave `*.lua` to the program. This has MinGW's start-up code expand it. */
int _dowildcard = 1; // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* The console outlives the process, so its settings are put back. */
static struct {
    UINT code_page;
    DWORD mode;
    bool shows_stdout, takes_codes;
} console;

static atomic_bool catching, asked_to_end;

static void restore_console(void) {
    if (console.code_page) SetConsoleOutputCP(console.code_page);
    if (console.takes_codes) SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), console.mode);
}

/* Runs on a thread of its own. The process ends when this returns false, and also when it returns
 * from the closing of the console's window. */
static BOOL WINAPI on_interrupt(DWORD event) {
    if (catching) {
        bool again = atomic_exchange(&asked_to_end, true);
        if (!again && (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT)) return TRUE;
        Sleep(INTERRUPT_GRACE * 1000);
    }
    restore_console();
    return FALSE;
}

static void take_console(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    console.code_page = GetConsoleOutputCP();
    console.shows_stdout = GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &(DWORD){0});
    console.takes_codes = GetConsoleMode(errors, &console.mode) &&
                          SetConsoleMode(errors, console.mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
    (void)atexit(restore_console);
}

/* Without a buffer, the bytes of one letter would reach the console one by one. */
static void take_stream(FILE *file) {
    (void)_setmode(_fileno(file), _O_BINARY);
    (void)setvbuf(file, NULL, _IOFBF, 1 << 14);
}

/* "C:horse.lua" is in the working directory of its drive, which only Windows knows. */
static char *tidy_argument(char *word) {
    bool is_on_drive =
        isalpha((unsigned char)*word) && word[1] == ':' && word[2] != '/' && word[2] != '\\';
    char *full = is_on_drive ? _fullpath(NULL, word, 0) : NULL, *path = full ? full : word;
    for (char *slash = path; (slash = strchr(slash, '\\'));) *slash = '/';
    return path;
}

void process_begin(char **argv) {
    take_console();
    take_stream(stdout);
    take_stream(stderr);
    for (; *argv; argv++) *argv = tidy_argument(*argv);
}

void process_printed(FILE *file) {
    if (file == stderr || (file == stdout && console.shows_stdout)) (void)fflush(file);
}

bool has_terminal(void) {
    return console.takes_codes;
}

void catch_interrupts(void) {
    catching = true;
}

bool interrupted(void) {
    return asked_to_end;
}

double clock_now(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

void clock_sleep(double seconds) {
    if (seconds > 0) Sleep((DWORD)ceil(seconds * 1000));
}
