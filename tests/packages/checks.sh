# shellcheck shell=bash disable=SC2154
# The checks of scripts/packages. An argument is the name of a prefix in the scratch folder $work.

MEADOW=$PWD/examples/meadow/meadow.lua
GAMES=$PWD/tests/packages

# The last three numbers of its input. With no stock behaviour the horse would orbit that goal.
is_at_the_goal() {
    tr -d '(),' | awk '{ print; x = $(NF - 2) - 3; y = $(NF - 1); z = $NF - 1 }
        END { exit !(NR && x * x + y * y + z * z < 0.3 * 0.3) }'
}

# plays_alike NAME COMMAND... holds what a build of NAME.c prints against the shared install's.
plays_alike() { "${@:2}" >played && diff "$1.expected" played; }

in_prefix() {
    PKG_CONFIG_PATH=$work/$1/lib/pkgconfig:${PKG_CONFIG_PATH:-} LD_LIBRARY_PATH=$work/$1/lib "${@:2}"
}

# compile PREFIX SOURCE PACKAGE makes ./program. A static one takes nothing from a shared library.
compile() {
    local flags static=
    [ "$1" != static ] || static=--static
    flags=$(in_prefix "$1" pkg-config $static --cflags --libs "$3")
    # shellcheck disable=SC2086
    "${CC:-cc}" -std=c11 -Wall -Werror ${static#-} "$2" $flags -o program
}

the_reference_plays() {
    compile shared "$GAMES/game.c" lope-script
    in_prefix shared ./program "$MEADOW" >game.expected
    cut -d ' ' -f 1-3 game.expected | is_at_the_goal
    compile shared "$GAMES/herd.c" lope
    in_prefix shared ./program >herd.expected
    [ "$(cut -d ' ' -f 2 herd.expected | sort -u | wc -l)" -gt 1 ]
}

the_tarball_has_every_file_and_the_version() {
    local name
    name=lope-$(in_prefix shared pkg-config --modversion lope)
    diff <(git -C git ls-files | grep -vx .gitattributes | sort) \
        <(tar -tf "dist/meson-dist/$name.tar.gz" | sed -n "s|^$name/\(.*[^/]\)$|\1|p" | sort)
    shared/bin/lope --version | grep -F "${name#lope-}"
}

a_game_builds_with_pkg-config() {
    compile "$1" "$project/examples/host/host.c" lope-script
    in_prefix "$1" ./program "$MEADOW" | is_at_the_goal
}

# Neither Lua nor cglm: pkg-config is shown no folder but ours.
the_core_needs_no_other_package() {
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR='' compile "$1" "$GAMES/herd.c" lope
    plays_alike herd in_prefix "$1" ./program
}

the_command_runs_from_a_moved_prefix() {
    mv "$1" moved
    moved/bin/lope run "$MEADOW" >played || true
    mv moved "$1"
    is_at_the_goal <played
}

plain_lua_loads_the_module() {
    LUA_CPATH="$1/lib/lua/5.4/?.so" "$(lua_command)" "$GAMES/game.lua" "$MEADOW" | is_at_the_goal
    diff <(echo luaopen_lope) <(defined -D "$1/lib/lua/5.4/lope.so")
}

the_types_are_there_for_an_editor() { diff -r "$project/lua/types" shared/share/lope/types; }

a_cmake_game_builds() {
    cmake -S "$GAMES" -B "cmake-$1" -G Ninja -DCMAKE_PREFIX_PATH="$work/$1"
    cmake --build "cmake-$1"
    plays_alike game in_prefix "$1" "cmake-$1/game" "$MEADOW"
}

# ---- Symbols ----

defined() { nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort; }

declared() { sed -n 's/^LOPE_API [^(]*[ *]\([a-z_0-9]*\)(.*/\1/p' "$1"/include/lope/*.h | sort; }

the_libraries_export_their_headers_and_no_more() {
    declared shared | grep -x luaopen_lope
    diff <(declared shared) <(defined -D shared/lib/liblope{,-script}.so)
    declared shared | none grep -vxE 'lope_.*|luaopen_lope'
}

# none COMMAND... fails if the command prints anything.
none() { ! { "$@" || true; } | grep .; }

# An archive cannot hide a name, so a game's own are safe only if all of ours have a prefix.
the_archives_define_only_our_names_and_each_once() {
    defined static/lib/liblope{,-script}.a >names
    grep -x luaopen_lope names
    none grep -vxE '(lope|lp)_.*|luaopen_lope' names
    none uniq -d names
}

# ---- A subproject ----

a_subproject_builds_only_its_libraries() {
    meson introspect parent/build --targets --tests --indent >targets
    grep 'subprojects/lope/src/' targets
    none grep -E 'subprojects/lope/(tests|examples)/' targets
    none find parent/build -type f '(' -name lope -o -name lope.so ')'
}

a_subproject_gives_the_same_bits_under_fast_math() {
    grep -e '-ffast-math.*subprojects/lope/src/world/tick.c' parent/build/compile_commands.json
    plays_alike herd parent/build/herd
    plays_alike game parent/build/game "$MEADOW"
    # That is GCC's code to make the process flush tiny numbers to zero.
    nm parent/build/subprojects/lope/{liblope,src/script/liblope-script}.so | none grep set_fast_math
}

# ---- Windows ----

exported() {
    "$MINGW-objdump" -p "$@" | sed -n '/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p' | sort
}

the_dlls_export_their_headers_and_no_more() {
    declared windows | grep -x luaopen_lope
    diff <(declared windows) <(exported windows/bin/liblope{,-script}-0.dll)
    exported windows/lib/lua/5.4/lope.dll | none grep -vxE 'lope_.*|luaopen_lope'
}

# That one changes the bits, and only a debug build would call it.
windows_takes_no_square_root_from_its_library() {
    "$MINGW-gcc" -O0 -I"$project"/src{,/include} -c "$project/src/base/vec.c" -o vec.o
    "$MINGW-objdump" -d vec.o | grep sqrtsd
    "$MINGW-nm" -u vec.o | none grep -w sqrt
}

# cross_compile shared|static NAME [FLAG...] makes NAME.exe.
cross_compile() {
    local flags static=
    [ "$1" != static ] || static=--static
    flags=$(PKG_CONFIG_LIBDIR=windows/lib/pkgconfig:$MINGW_ROOT/lib/pkgconfig PKG_CONFIG_PATH='' \
        pkg-config $static --cflags --libs lope-script)
    # shellcheck disable=SC2086
    "$MINGW-gcc" -std=c11 -Wall -Werror ${static#-} "$GAMES/$2.c" $flags "${@:3}" -o "$2.exe"
}

# Only the shared games are told where the DLLs are.
windows_gives_the_same_bits() {
    cross_compile "$1" herd
    cross_compile "$1" game
    if [ "$1" = shared ]; then
        "$MINGW-objdump" -p game.exe | grep 'DLL Name: liblope-script-0.dll'
        export WINEPATH=$work/windows/bin
    fi
    plays_alike herd under_wine herd.exe
    plays_alike game under_wine game.exe "Z:$MEADOW"
}

lua_for_windows_loads_the_module() {
    LUA_CPATH='windows/lib/lua/5.4/?.dll' under_wine "$MINGW_ROOT/bin/lua.exe" "$GAMES/game.lua" \
        "Z:$MEADOW" | is_at_the_goal
}

under_wine_passes() {
    CMOCKA_MESSAGE_OUTPUT=TAP under_wine "windows-build/tests/$1.exe" | tee played
    grep -q '^ok ' played
}
