# shellcheck shell=bash disable=SC2154,SC2046
# The checks of scripts/packages for a game that has a Lua of its own. A LUA is a pkg-config name.

declare -A LUA_NAMES=([luajit]=LuaJIT [lua5.1]='Lua 5.1' [lua5.2]='Lua 5.2' [lua5.3]='Lua 5.3')

# lua_libraries LUA shared|static
lua_libraries() {
    if [ "$2" = shared ]; then
        pkg-config --libs "$1"
    else
        echo "-Wl,-Bstatic $(pkg-config --libs "$1") -Wl,-Bdynamic -lm -ldl"
    fi
}

lope_libraries() { in_prefix "$1" pkg-config --static --libs lope-script; }

# compile_with LUA FLAG... makes ./program. Lope's flags come first, and must not choose the headers.
compile_with() {
    "${CC:-cc}" -std=c11 -Wall -Werror $(in_prefix shared pkg-config --cflags lope-script) \
        $(pkg-config --cflags "$1") "$GAMES/lua_game.c" "${@:2}" -o program
}

# refuses TEXT COMMAND... The command must end by itself, with status 1.
refuses() {
    local status=0
    "${@:2}" 2>refusal || status=$?
    cat refusal
    [ $status -eq 1 ] && grep -qF "$1" refusal
}

# in_each_link PREFIX LUA CHECK links the Lua shared and static, before Lope and after it.
in_each_link() {
    local kind
    for kind in shared static; do
        compile_with "$2" $(lope_libraries "$1") $(lua_libraries "$2" $kind)
        "$3" "$1" "$2"
        compile_with "$2" $(lua_libraries "$2" $kind) $(lope_libraries "$1")
        "$3" "$1" "$2"
    done
}

plays_and_refuses() {
    local way
    plays_alike game in_prefix "$1" ./program private "$MEADOW"
    for way in lend coroutine; do
        refuses "the interpreter is ${LUA_NAMES[$2]}" in_prefix "$1" ./program $way "$MEADOW"
    done
}

plays_in_each_way() {
    local way
    for way in private lend coroutine; do plays_alike game in_prefix "$1" ./program $way "$MEADOW"; done
}

lope_plays_beside_and_refuses() { in_each_link "$1" "$2" plays_and_refuses; }

a_game_lends_its_lua() { in_each_link "$1" lua5.4 plays_in_each_way; }

# Its errors are exceptions, so no call into the private copy could catch them.
a_game_lends_a_lua_built_as_c++() {
    compile_with lua5.4-c++ $(lope_libraries "$1") $(lua_libraries lua5.4-c++ shared)
    plays_in_each_way "$1"
    echo 'return function() error "on purpose" end' >wrong.lua
    refuses "on purpose" in_prefix "$1" ./program lend wrong.lua
}

a_game_lends_a_static_lua_with_few_libraries() {
    compile_with lua5.4 -DFEW_LIBRARIES $(lua_libraries lua5.4 static) $(lope_libraries "$1")
    plays_in_each_way "$1"
}

# As a game that was linked before pkg-config's flags asked for all of Lua's libraries.
a_game_lends_a_static_lua_that_lacks_libraries() {
    compile_with lua5.4 -DFEW_LIBRARIES $(lua_libraries lua5.4 static) \
        $(in_prefix shared pkg-config --libs-only-L --libs-only-l lope-script)
    defined program | none grep luaopen_string
    plays_in_each_way shared
}

a_game_that_names_no_headers_gets_those_of_lua_5.4() {
    "${CC:-cc}" "$GAMES/lua_game.c" $(in_prefix shared pkg-config --cflags --libs lope-script) \
        $(lua_libraries lua5.4 shared) -o program
    plays_in_each_way shared
}

# The only Lua that Lope can see is then a 5.4, which did not make the state.
a_hidden_lua_is_refused_by_name() {
    compile_with "$1" $(lua_libraries "$1" static) -Wl,--exclude-libs,ALL $(lope_libraries shared) \
        -Wl,--no-as-needed $(lua_libraries lua5.4 shared)
    plays_and_refuses shared "$1"
}

a_lua_5.4_out_of_reach_is_refused() {
    compile_with lua5.4 $(lua_libraries lua5.4 static) -Wl,--exclude-libs,ALL $(lope_libraries shared)
    plays_alike game in_prefix shared ./program private "$MEADOW"
    refuses "do not hide its names" in_prefix shared ./program lend "$MEADOW"
}

# It makes libgame.so, which links the shared Lua 5.4.
compile_plugin() {
    "${CC:-cc}" -shared -fPIC -Dmain=game_main $(in_prefix shared pkg-config --cflags lope-script) \
        "$GAMES/lua_game.c" $(lope_libraries shared) $(lua_libraries lua5.4 shared) -o libgame.so
}

a_plugin_lends_a_lua_that_is_loaded_after_lope() {
    compile_plugin
    "${CC:-cc}" -std=c11 -Wall -Werror "$GAMES/loader.c" -ldl -o loader
    plays_alike game in_prefix shared ./loader "$work/shared/lib/liblope-script.so" "$1" \
        "$work/libgame.so" lend "$MEADOW"
}

# An engine has one shared Lua, and a library of the game's has 5.4.
a_library_lends_its_lua_behind() {
    compile_plugin
    echo 'int game_main(int, char **); int main(int c, char **v) { return game_main(c, v); }' |
        in_prefix shared "${CC:-cc}" -xc - -xnone -Wl,--no-as-needed $(lua_libraries "$1" shared) \
            "$work/libgame.so" -o program
    plays_in_each_way shared
}

the_module_refuses() {
    compile_with "$1" $(lope_libraries shared) $(lua_libraries "$1" shared)
    refuses "the interpreter is ${LUA_NAMES[$1]}" in_prefix shared ./program run \
        "package.cpath = 'shared/lib/lua/5.4/?.so' require 'lope'"
}

# As LÖVE would. The static libraries first become a plug-in, which must export no Lua either.
luajit_loads_it_by_ffi() {
    local library=$work/shared/lib/liblope-script.so
    if [ "$1" = static ]; then
        library=$work/plugin.so
        "${CC:-cc}" -shared -Wl,--whole-archive static/lib/liblope{,-script}.a \
            -Wl,--no-whole-archive -Wl,--no-undefined -lm -o "$library"
    fi
    defined -D "$library" | none grep -vxE 'lope_.*|luaopen_lope'
    readelf -d "$library" | none grep liblua
    LIBRARY=$library SCENE=$MEADOW luajit "$GAMES/ffi_game.lua" | is_at_the_goal
}

# ---- Windows ----

# windows_lends_its_lua shared|static, each with a Lua of the same kind.
windows_lends_its_lua() {
    local way
    cross_compile "$1" lua_game -I"$MINGW_ROOT/include" -L"$MINGW_ROOT/lib" -llua
    export WINEPATH="$work/windows/bin;$MINGW_ROOT/bin"
    for way in private lend; do plays_alike game under_wine lua_game.exe $way "Z:$MEADOW"; done
}

# windows_plays_beside_lua_5.1 shared|static. That Lua is static, and exports nothing.
windows_plays_beside_lua_5.1() {
    cross_compile "$1" lua_game -I"$MINGW_ROOT/include/lua5.1" "$MINGW_ROOT/lib/liblua5.1.a"
    export WINEPATH="$work/windows/bin"
    plays_alike game under_wine lua_game.exe private "Z:$MEADOW"
    refuses "the interpreter is Lua 5.1" under_wine lua_game.exe lend "Z:$MEADOW"
}
