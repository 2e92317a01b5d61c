# shellcheck shell=bash
# Building for Windows on Linux, and running under Wine. Source it after common.sh.

MINGW=x86_64-w64-mingw32
MINGW_ROOT=$PWD/.tools/mingw

# Wine asks for neither a display, nor its versions of .NET and a browser.
export WINEPREFIX=$MINGW_ROOT/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='

wine_server() { "$(dirname "$(wine_command)")/wineserver" "$@" &>/dev/null; }

# Left alone, Wine would start and stop for each program, which takes seconds. It ends by itself
# after two idle minutes. Each WINEPREFIX has a server of its own.
start_wine() {
    mkdir -p "$WINEPREFIX"
    wine_server -p120 || true
    under_wine cmd /c exit &>/dev/null || true
}

stop_wine() { wine_server -k || true; }

under_wine() { DISPLAY='' "$(wine_command)" "$@" </dev/null | tr -d '\r'; }

# describe NAME VERSION [LIBRARY] writes a pkg-config file.
describe() {
    printf '%s\n' "libdir=$MINGW_ROOT/lib" "Name: $1" "Description: $1 for Windows" "Version: $2" \
        "Cflags: -I$MINGW_ROOT/include" "Libs: ${3:+-L$MINGW_ROOT/lib -l$3}" \
        >"$MINGW_ROOT/lib/pkgconfig/$1.pc"
}

add_cmocka() {
    local source=(cmocka-*/)
    quietly $MINGW-gcc -c -I"${source[0]}include" -DHAVE_{SIGNAL,INTTYPES,MALLOC,IO,STRINGS}_H \
        -DHAVE_{,V}SNPRINTF "${source[0]}src/cmocka.c"
    $MINGW-ar rcs "$MINGW_ROOT/lib/libcmocka.a" cmocka.o
    cp "${source[0]}include/cmocka.h" "$MINGW_ROOT/include"
    describe cmocka 1 cmocka
}

add_lua() {
    local source=(lua-5.4*/src)
    printf '%s\n' "${source[0]}"/*.c | grep -v luac.c |
        quietly xargs -n 6 -P "$(nproc)" $MINGW-gcc -c -O2 -DLUA_BUILD_AS_DLL
    mv lua.o main.o
    $MINGW-ar rcs "$MINGW_ROOT/lib/liblua.a" l*.o
    $MINGW-gcc -shared l*.o -o "$MINGW_ROOT/bin/lua54.dll" \
        -Wl,--out-implib,"$MINGW_ROOT/lib/liblua.dll.a"
    $MINGW-gcc main.o -L"$MINGW_ROOT/lib" -llua -o "$MINGW_ROOT/bin/lua.exe"
    cp "${source[0]}"/{lua,luaconf,lualib,lauxlib}.h "$MINGW_ROOT/include"
    describe lua5.4 5.4 lua
}

# For the tests of a game that has another Lua.
add_old_lua() (
    cd lua-5.1*/src || exit
    printf '%s\n' l*.c | grep -vxE 'luac?.c' | quietly xargs -n 6 -P "$(nproc)" $MINGW-gcc -c
    $MINGW-ar rcs "$MINGW_ROOT/lib/liblua5.1.a" l*.o
    install -D -t "$MINGW_ROOT/include/lua5.1" {lua,luaconf,lualib,lauxlib}.h
)

# Lope uses only its headers, which are the same everywhere.
add_cglm() {
    cp -r "$(pkg-config --variable=includedir cglm)/cglm" "$MINGW_ROOT/include"
    describe cglm "$(pkg-config --modversion cglm)"
}

# Debian has no libraries for MinGW, so this makes those that Lope needs.
find_mingw() (
    ! grep -qs ^libdir= "$MINGW_ROOT/lib/pkgconfig/cglm.pc" || return 0
    say "Building Lua and cmocka for Windows in $MINGW_ROOT"
    rm -rf "$MINGW_ROOT"
    mkdir -p "$MINGW_ROOT"/{bin,include,lib/pkgconfig,work}
    cd "$MINGW_ROOT/work" || exit
    unpack_sources lua5.4 lua5.1 cmocka
    add_lua
    add_old_lua
    add_cmocka
    add_cglm
    rm -rf "$MINGW_ROOT/work"
)

# As `describe`. The headers are kept from Lua's, which a game with another Lua must not get.
describe_for_gltf() {
    describe "$@"
    sed -i '/^Cflags/s,$,/gltf,' "$MINGW_ROOT/lib/pkgconfig/$1.pc"
    echo 'Libs.private: -l:libstdc++.a' >>"$MINGW_ROOT/lib/pkgconfig/$1.pc"
}

# Only the decoder of meshes. As one file it compiles in a fraction of the time.
add_draco() (
    cd ./*draco-*/src || exit
    printf '#define DRACO_%s_SUPPORTED\n' MESH_COMPRESSION STANDARD_EDGEBREAKER \
        PREDICTIVE_EDGEBREAKER NORMAL_ENCODING >draco/draco_features.h
    find draco/{attributes,compression,core,mesh,metadata,point_cloud} -name '*.cc' |
        grep -vE 'test|encod|_tree|cleanup|stripifier|equivalent|builder|splitter|structural|property|mesh_utils|features' |
        LC_ALL=C sort | sed 's/.*/#include "&"/' >decoder.cc
    quietly $MINGW-g++ -c -O1 -DNDEBUG -I. decoder.cc
    $MINGW-ar rcs "$MINGW_ROOT/lib/libdraco.a" decoder.o
    find draco -name '*.h' -exec cp --parents -t "$MINGW_ROOT/include/gltf" {} +
    describe_for_gltf draco "$(sed -n 's/.*kDracoVersion.*"\(.*\)".*/\1/p' draco/core/draco_version.h)" draco
)

add_meshoptimizer() (
    cd meshoptimizer-*/src || exit
    quietly $MINGW-g++ -c -O2 -DNDEBUG {index,vertex}codec.cpp vertexfilter.cpp
    $MINGW-ar rcs "$MINGW_ROOT/lib/libmeshoptimizer.a" ./*.o
    cp meshoptimizer.h "$MINGW_ROOT/include/gltf"
    describe_for_gltf meshoptimizer 0 meshoptimizer
)

# Adds what the reader of glTF needs to what find_mingw has made.
find_mingw_gltf() (
    [ ! -f "$MINGW_ROOT/lib/pkgconfig/nlohmann_json.pc" ] || return 0
    say "Building Draco and meshoptimizer for Windows in $MINGW_ROOT"
    rm -rf "$MINGW_ROOT/work"
    mkdir -p "$MINGW_ROOT"/{work,include/gltf}
    cd "$MINGW_ROOT/work" || exit
    unpack_sources draco meshoptimizer
    add_draco
    add_meshoptimizer
    cp -r /usr/include/nlohmann "$MINGW_ROOT/include/gltf"
    describe_for_gltf nlohmann_json "$(pkg-config --modversion nlohmann_json)"
    rm -rf "$MINGW_ROOT/work"
)
