#!/bin/sh
# Prints a checksum of the source code that decides how a world runs, in the project at $1.
cd "$1" || exit
find src lua/runtime lua/behaviours -type f ! -path 'src/support/*' ! -path 'src/plot/*' \
    ! -path 'src/stage/*' ! -path 'src/cli/*' ! -path 'src/play/*' \
    \( -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.lua' \) ! -name '.*' |
    LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | cksum | cut -d ' ' -f 1
