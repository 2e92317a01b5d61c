/* Debian's liblua5.4.a is compiled for programs, and addresses the C library's three streams in a
 * way that a shared library cannot. Its code is otherwise position-independent, so meson.build
 * points it at these copies. */
#include <stdio.h>

FILE *lp_stdin, *lp_stdout, *lp_stderr;

__attribute__((constructor)) static void copy_streams(void) {
    lp_stdin = stdin, lp_stdout = stdout, lp_stderr = stderr;
}
