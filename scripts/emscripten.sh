# shellcheck shell=bash
# Building for WebAssembly, and the npm package. Source it after common.sh.

EMSCRIPTEN_VERSION=4.0.9
EMSCRIPTEN=$(realpath -m ".tools/emscripten-$EMSCRIPTEN_VERSION")
WASM_ROOT=$(realpath -m .tools/wasm)
WEB_PACKAGE=src/hosts/web/package

WEB_PACKAGES=("${BUILD_PACKAGES[@]}" nlohmann-json3-dev npm patch)

# Lua's errors and those of the glTF reader both unwind by WebAssembly's own exceptions.
UNWINDING=(-fwasm-exceptions -sSUPPORT_LONGJMP=wasm)

# What Draco needs to decode the meshes of glTF, under its src/draco.
DRACO_SOURCES=(
    attributes/{attribute_{,octahedron_,quantization_}transform,{geometry,point}_attribute}
    compression/attributes/sequential_{,integer_,normal_,quantization_}attribute_decoder
    compression/attributes/{attributes_decoder,sequential_attribute_decoders_controller}
    compression/{decode,bit_coders/rans_bit_decoder,entropy/symbol_decoding}
    compression/mesh/mesh_{decoder,edgebreaker_decoder{,_impl},sequential_decoder}
    compression/point_cloud/point_cloud_decoder
    core/{bit_utils,data_buffer,decoder_buffer,draco_types,options,quantization_utils}
    mesh/{corner_table,mesh,mesh_attribute_corner_table}
    metadata/{geometry_metadata,metadata,metadata_decoder}
    point_cloud/point_cloud
)

# Its folder also has a Python, a Node.js and a linker, which must not hide the system's.
emscripten() { PATH=$EMSCRIPTEN/bin:$PATH "$@"; }

# emcc is a Python program, which takes as long to start as most files take to compile. So it is
# asked once for its flags, and clang compiles.
wasm_flags() { emscripten emcc --cflags "${UNWINDING[@]}"; }

wasm_compile() { quietly "$EMSCRIPTEN/bin/clang" "${flags[@]}" -Os -DNDEBUG -c "$@"; }

# wasm_library NAME VERSION [OBJECT...] archives the objects, and writes a pkg-config file.
wasm_library() {
    [ $# -eq 2 ] || "$EMSCRIPTEN/bin/llvm-ar" rcs "$WASM_ROOT/lib/lib$1.a" "${@:3}"
    printf '%s\n' "Name: $1" "Description: $1 for WebAssembly" "Version: $2" \
        "Cflags: -I$WASM_ROOT/include" >"$WASM_ROOT/lib/pkgconfig/$1.pc"
}

# With Debian's security fixes. Its other patches are for its own build and paths.
wasm_lua() (
    local patch
    cd lua-5.4*/ || exit
    tar -xf ../lua5.4_*.debian.tar.xz
    for patch in debian/patches/*cve*; do patch -sp1 <"$patch"; done
    rm src/{lua,luac,linit,liolib,loslib,loadlib,ldblib}.c
    wasm_compile -O2 src/*.c
    cp src/{lua,luaconf,lualib,lauxlib}.h "$WASM_ROOT/include"
    wasm_library lua5.4 5.4 ./*.o
)

# As one file, because most of the time would go on reading the same headers.
wasm_draco() (
    cd ./*draco-*/src || exit
    printf '#define DRACO_%s_SUPPORTED\n' MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER \
        >draco/draco_features.h
    printf '#include "draco/%s.cc"\n' "${DRACO_SOURCES[@]}" >decoder.cpp
    wasm_compile -Oz -I. decoder.cpp
    find draco -name '*.h' -exec cp --parents -t "$WASM_ROOT/include" {} +
    wasm_library draco 1.5 decoder.o
)

wasm_meshoptimizer() (
    cd meshoptimizer-*/src || exit
    wasm_compile {index,vertex}codec.cpp vertexfilter.cpp
    cp meshoptimizer.h "$WASM_ROOT/include"
    wasm_library meshoptimizer 0 ./*.o
)

# wasm_headers PACKAGE FOLDER, for a library that is only headers.
wasm_headers() {
    cp -r "/usr/include/$2" "$WASM_ROOT/include"
    wasm_library "$1" "$(pkg-config --modversion "$1")"
}

wasm_cross_file() {
    local arguments
    arguments=$(printf ", '%s'" "${flags[@]}")
    cat <<END
[binaries]
c = ['$EMSCRIPTEN/bin/clang'$arguments]
cpp = ['$EMSCRIPTEN/bin/clang++'$arguments]
ar = '$EMSCRIPTEN/bin/llvm-ar'
pkgconfig = 'pkg-config'

[properties]
pkg_config_libdir = '$WASM_ROOT/lib/pkgconfig'

[host_machine]
system = 'emscripten'
cpu_family = 'wasm32'
cpu = 'wasm32'
endian = 'little'
END
}

# Debian has no libraries for WebAssembly, so this makes those that Lope needs.
make_wasm_root() (
    local flags
    say "Building Lua, Draco and meshoptimizer for WebAssembly in $WASM_ROOT"
    read -ra flags < <(wasm_flags)
    rm -rf "$WASM_ROOT"
    mkdir -p "$WASM_ROOT"/{include,lib/pkgconfig,work}
    cd "$WASM_ROOT/work" || exit
    unpack_sources lua5.4 draco meshoptimizer
    wasm_lua
    wasm_draco
    wasm_meshoptimizer
    wasm_headers cglm cglm
    wasm_headers nlohmann_json nlohmann
    wasm_cross_file >"$WASM_ROOT/cross.ini"
    rm -rf "$WASM_ROOT/work"
)

find_emscripten() {
    need "${WEB_PACKAGES[@]}"
    if [ ! -x "$EMSCRIPTEN/bin/emcc" ]; then
        on_path micromamba || die "Install micromamba: Emscripten comes from conda-forge"
        say "Installing Emscripten $EMSCRIPTEN_VERSION in $EMSCRIPTEN"
        quietly micromamba create -y -p "$EMSCRIPTEN" -c conda-forge "emscripten=$EMSCRIPTEN_VERSION"
    fi
    [ -f "$WASM_ROOT/cross.ini" ] || make_wasm_root
}

find_node_modules() {
    need npm
    ! cmp -s package-lock.json node_modules/.installed || return 0
    say "Installing the npm workspace in node_modules"
    quietly npm ci
    cp package-lock.json node_modules/.installed
}

WASM_LIBRARIES=(build/wasm/src/script/liblope-script.a build/wasm/liblope.a)

build_wasm_libraries() {
    [ -f build/wasm/build.ninja ] ||
        quietly meson setup build/wasm --cross-file "$WASM_ROOT/cross.ini" -Dauto_features=disabled \
            -Dgltf=enabled -Dprivate_lua=false -Ddefault_library=static -Db_staticpic=false \
            -Doptimization=s -Ddebug=false
    quietly ninja -C build/wasm "${WASM_LIBRARIES[@]#build/wasm/}"
}

# Emscripten's own Binaryen is too old for what its clang writes, so npm's optimises.
# The stack comes first in memory, so an overflow is a trap and harms no data.
link_wasm() {
    local generated=$WEB_PACKAGE/src/generated
    EM_BINARYEN_ROOT=$PWD/node_modules/binaryen quietly emscripten em++ -O1 "${UNWINDING[@]}" \
        "${WASM_LIBRARIES[@]}" "$WASM_ROOT"/lib/*.a -o "$generated/lope.js" --no-entry \
        -sEXPORTED_FUNCTIONS=@build/wasm/exports \
        -sEXPORTED_RUNTIME_METHODS=addFunction,removeFunction,wasmMemory,wasmTable \
        -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 \
        -sINCOMING_MODULE_JS_API=instantiateWasm -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH \
        -sSTACK_SIZE=4MB -Wl,--stack-first
    mv "$generated/lope.wasm" "$WEB_PACKAGE/dist/lope.wasm"
}

# Writes what the package needs of the C API, and leaves the list of exports alone if it is the same.
describe_c_api() {
    node $WEB_PACKAGE/tools/abi.js "$EMSCRIPTEN/bin/clang" src/include $WEB_PACKAGE/src >build/wasm/wanted
    printf '_%s\n' calloc free mallinfo >>build/wasm/wanted
    cmp -s build/wasm/{wanted,exports} || cp build/wasm/{wanted,exports}
}

# newer_than FILE SOURCE...
newer_than() { [ ! -f "$1" ] || [ -n "$(find "${@:2}" -type f -newer "$1" -print -quit)" ]; }

build_javascript() {
    local dist=$WEB_PACKAGE/dist
    quietly npx esbuild $WEB_PACKAGE/src/index.ts --bundle --format=esm --target=es2022 \
        --outfile=$dist/lope.js
    node $WEB_PACKAGE/tools/settings.js >$WEB_PACKAGE/src/generated/settings.ts
    rm -rf $dist/types
    npx tsc -p $WEB_PACKAGE --noCheck
}

# Installs what is missing, and builds the package's dist folder. The lock lets scripts run at once.
build_web_package() (
    mkdir -p build $WEB_PACKAGE/dist
    exec 9>build/wasm.lock
    flock 9
    find_emscripten
    find_node_modules
    say "Building the npm package in $WEB_PACKAGE/dist"
    build_wasm_libraries
    describe_c_api
    if newer_than $WEB_PACKAGE/dist/lope.wasm "${WASM_LIBRARIES[@]}" build/wasm/exports \
        scripts/emscripten.sh; then
        link_wasm
    fi
    build_javascript
)
