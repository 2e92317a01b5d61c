# shellcheck shell=bash
# Building for WebAssembly, and the npm package. Source it after common.sh.

EMSCRIPTEN_VERSION=4.0.9
EMSCRIPTEN=$(realpath -m ".tools/emscripten-$EMSCRIPTEN_VERSION")
WASM_ROOT=$(realpath -m .tools/wasm)
WEB_PACKAGE=src/hosts/web/package
# shellcheck disable=SC2034
WEB_TARBALL=$PWD/build/lope-$(sed -n "s/^  version: '\(.*\)',/\1/p" meson.build).tgz

WEB_PACKAGES=("${BUILD_PACKAGES[@]}" nlohmann-json3-dev npm patch xz-utils)

# Lua's errors and those of the glTF reader both unwind by WebAssembly's own exceptions.
UNWINDING=(-fwasm-exceptions -sSUPPORT_LONGJMP=wasm)

WASM_FEATURES=(--enable-{bulk-memory,exception-handling,multivalue,mutable-globals,reference-types}
    --enable-{nontrapping-float-to-int,sign-ext,simd})

# Its folder also has a Python, a Node.js and a linker, which must not hide the system's.
emscripten() { PATH=$EMSCRIPTEN/bin:$PATH "$@"; }

# emcc is a Python program, which takes as long to start as most files take to compile. So it is
# asked once for its flags, and clang compiles.
wasm_flags() { emscripten emcc --cflags -msimd128 "${UNWINDING[@]}"; }

wasm_compile() { quietly "$EMSCRIPTEN/bin/clang" "${flags[@]}" -Oz -DNDEBUG -c "$@"; }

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
    sed -Ei '/^  \{"(a?(sin|cos|tan)|exp|log)",/d' src/lmathlib.c # the sandbox has its own
    wasm_compile src/*.c
    cp src/{lua,luaconf,lualib,lauxlib}.h "$WASM_ROOT/include"
    wasm_library lua5.4 5.4 ./*.o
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
    say "Building Lua and meshoptimizer for WebAssembly in $WASM_ROOT"
    read -ra flags < <(wasm_flags)
    rm -rf "$WASM_ROOT"
    mkdir -p "$WASM_ROOT"/{include,lib/pkgconfig,work}
    cd "$WASM_ROOT/work" || exit
    unpack_sources lua5.4 meshoptimizer
    wasm_lua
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

# Beyond -Oz, the passes that move code about are off. Lope's many like stretches of vector arithmetic
# then stay alike, and pack smaller.
SMALL=(-Oz -fno-slp-vectorize -mllvm=-enable-{,load-}pre=false
    -mllvm=-disable-{licm-promotion,machine-licm,machine-cse})

build_wasm_libraries() {
    [ -f build/wasm/build.ninja ] ||
        quietly meson setup build/wasm --cross-file "$WASM_ROOT/cross.ini" -Dauto_features=disabled \
            -Dgltf=enabled -Dprivate_lua=false -Ddefault_library=static -Db_staticpic=false \
            -Doptimization=s -Ddebug=false -Dc{,pp}_args="${SMALL[*]}"
    quietly ninja -C build/wasm "${WASM_LIBRARIES[@]#build/wasm/}"
}

# The stack comes first in memory, so an overflow is a trap and harms no data. Above -O1, em++ would
# give its Binaryen options that it is too old for, so that is run apart.
link_wasm() {
    quietly emscripten em++ -O1 "${UNWINDING[@]}" "${WASM_LIBRARIES[@]}" "$WASM_ROOT"/lib/*.a \
        -o build/wasm/runtime.js --no-entry -sEXPORTED_FUNCTIONS=@build/wasm/exports \
        -sEXPORTED_RUNTIME_METHODS=addFunction,removeFunction,wasmMemory,wasmTable \
        -sMODULARIZE -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 \
        -sINCOMING_MODULE_JS_API=instantiateWasm -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH \
        -sSTACK_SIZE=4MB -Wl,--stack-first \
        --js-library $WEB_PACKAGE/tools/iconv.js
    quietly "$EMSCRIPTEN/bin/wasm-opt" -Oz --low-memory-unused --zero-filled-memory --strip-target-features "${WASM_FEATURES[@]}" \
        build/wasm/runtime.wasm -o build/wasm/lope.wasm
    xz --force --keep --check=crc32 --lzma2=preset=9e,dict=2MiB,lc=4,pb=1 build/wasm/lope.wasm
}

# Writes what the package needs of the C API, and leaves the list of exports alone if it is the same.
describe_c_api() {
    node $WEB_PACKAGE/tools/abi.js "$EMSCRIPTEN/bin/clang" src/include $WEB_PACKAGE/src >build/wasm/wanted
    printf '_%s\n' calloc free mallinfo >>build/wasm/wanted
    cmp -s build/wasm/{wanted,exports} || cp build/wasm/{wanted,exports}
}

# is_stale FILE SOURCE...
is_stale() { [ ! -f "$1" ] || [ -n "$(find "${@:2}" -type f -newer "$1" -print -quit)" ]; }

build_javascript() {
    local dist=$WEB_PACKAGE/dist
    cp build/wasm/runtime.js $WEB_PACKAGE/src/generated/runtime.cjs
    cp build/wasm/lope.wasm.xz $dist
    quietly npx esbuild $WEB_PACKAGE/src/index.ts --bundle --format=esm --target=es2022 --minify \
        --keep-names --outfile=$dist/lope.js
    node $WEB_PACKAGE/tools/settings.js >$WEB_PACKAGE/src/generated/settings.ts
    rm -rf $dist/types
    npx tsc -p $WEB_PACKAGE --noCheck
}

# The licences of all that is linked in. Lua's and meshoptimizer's end their headers.
web_notices() {
    local emscripten=$EMSCRIPTEN/lib/emscripten-$EMSCRIPTEN_VERSION file
    for file in LICENSE /usr/share/doc/{libcglm,nlohmann-json3}-dev/copyright \
        "$emscripten"/{LICENSE,system/lib/libc/musl/COPYRIGHT}; do
        cat "$file" && echo
    done
    tail -qn 26 "$WASM_ROOT"/include/{lua,meshoptimizer}.h
    head -n 5 node_modules/xz-decompress/dist/package/xz-decompress.js
}

# Installs what is missing, and builds the package's dist folder. Scripts may call it at once: one
# builds, and the others wait and then write nothing.
build_web_package() (
    local notices=$WEB_PACKAGE/dist/NOTICES.txt linked=("${WASM_LIBRARIES[@]}" scripts/emscripten.sh "$WEB_PACKAGE/tools/iconv.js")
    mkdir -p build $WEB_PACKAGE/dist
    exec 9>build/wasm.lock
    flock 9
    find_emscripten
    find_node_modules
    say "Building the npm package in $WEB_PACKAGE/dist"
    build_wasm_libraries
    is_stale $notices "${linked[@]}" src/include $WEB_PACKAGE/{src,tools} package-lock.json || return 0
    describe_c_api
    if is_stale build/wasm/lope.wasm.xz "${linked[@]}" build/wasm/exports; then link_wasm; fi
    build_javascript
    web_notices >$notices
)

pack_web_package() {
    build_web_package
    quietly npm pack --workspace lope --pack-destination build
}
