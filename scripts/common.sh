# shellcheck shell=bash
# What the scripts share. It moves to the top of the project.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/jolt.sh
. scripts/jolt.sh

# shellcheck disable=SC2034
BUILD_PACKAGES=(gcc libc6-dev meson ninja-build pkg-config libcglm-dev liblua5.4-dev)
# shellcheck disable=SC2034
TEST_PACKAGES=(lua5.4 lua-unit libcmocka-dev libxml2-utils locales)
# lope-play is built only where these are, and tested only where the next are too.
# shellcheck disable=SC2034
PLAY_PACKAGES=(libsdl2-dev libepoxy-dev libstb-dev libpango1.0-dev)
# shellcheck disable=SC2034
PLAY_TEST_PACKAGES=(xvfb xauth xdotool libgl1-mesa-dri netpbm fonts-wqy-microhei)
# Likewise lope-detour, and the benchmark's rows for Recast and Detour.
# shellcheck disable=SC2034
DETOUR_PACKAGES=(g++ librecast-dev)
# Likewise the example server and client.
# shellcheck disable=SC2034
ENET_PACKAGES=(libenet-dev)
# Likewise the reader of glTF.
# shellcheck disable=SC2034
GLTF_PACKAGES=(g++ nlohmann-json3-dev libdraco-dev libmeshoptimizer-dev)

# shellcheck disable=SC2034
LINT_PACKAGES=(binutils clang clang-format clang-tidy lua-check shellcheck)

# For ARM64 in scripts/same-bits.
# shellcheck disable=SC2034
CROSS_PACKAGES=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)

# The Luas of other engines, in scripts/packages.
# shellcheck disable=SC2034
OTHER_LUA_PACKAGES=(luajit libluajit-5.1-dev liblua5.1-0-dev liblua5.2-dev liblua5.3-dev)

# For Windows in scripts/packages.
# shellcheck disable=SC2034
WINDOWS_PACKAGES=(gcc-mingw-w64-x86-64-win32 wine64)
# shellcheck disable=SC2034
WINDOWS_GLTF_PACKAGES=(g++-mingw-w64-x86-64-win32 nlohmann-json3-dev)

# For the add-on for Godot.
# shellcheck disable=SC2034
GODOT_PACKAGES=(patchelf zip unzip)

# Meson's value for the optional features. With "enabled", nothing may be left out or skipped.
export LOPE_FEATURES=${LOPE_FEATURES:-auto}

say() { printf '== %s\n' "$*"; }

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

on_path() { command -v "$1" >/dev/null; }

lua_command() { command -v lua5.4 || command -v lua54 || command -v lua; }

# Debian keeps it off the PATH.
wine_command() { command -v /usr/lib/wine/wine64 || command -v wine64 || command -v wine; }

has_lua_library() {
    local name
    for name in lua5.4 lua-5.4 lua54 lua; do
        if pkg-config "$name >= 5.4" "$name < 5.5"; then return; fi
    done
    return 1
}

# Whether what a Debian package provides is here, however it was installed.
has() {
    case $1 in
    gcc) on_path "${CC:-cc}" ;;
    libc6-dev) echo '#include <stdio.h>' | "${CC:-cc}" -E - ;;
    g++) on_path "${CXX:-c++}" ;;
    librecast-dev) echo '#include <recastnavigation/DetourStatus.h>' | "${CC:-cc}" -E - ;;
    ninja-build) on_path ninja ;;
    libcglm-dev) pkg-config cglm ;;
    libcmocka-dev) pkg-config cmocka ;;
    liblua5.4-dev) has_lua_library ;;
    libluajit-5.1-dev) pkg-config luajit ;;
    liblua5.[123]-*dev) pkg-config "${1:3:6}" ;;
    lua5.4) "$(lua_command)" -e 'assert(_VERSION == "Lua 5.4")' ;;
    lua-unit) "$(lua_command)" -e 'require "luaunit"' ;;
    lua-check) on_path luacheck ;;
    libxml2-utils) on_path xmllint ;;
    libsdl2-dev) pkg-config sdl2 ;;
    libepoxy-dev) pkg-config epoxy ;;
    libstb-dev) pkg-config stb ;;
    libpango1.0-dev) pkg-config pangocairo ;;
    webp) on_path img2webp ;;
    netpbm) on_path pngtopnm ;;
    fonts-wqy-microhei) fc-list :lang=zh-cn | grep . ;;
    libenet-dev) pkg-config libenet ;;
    nlohmann-json3-dev) pkg-config nlohmann_json ;;
    libdraco-dev) pkg-config draco ;;
    libmeshoptimizer-dev) echo '#include <meshoptimizer.h>' | "${CC:-cc}" -E - ;;
    xvfb) on_path Xvfb ;;
    libgl1-mesa-dri) find /usr/lib*/ -maxdepth 3 -name swrast_dri.so | grep . ;;
    locales) [ -f /usr/share/i18n/locales/de_DE ] || ! on_path apt-get ;;
    gcc-aarch64-linux-gnu) on_path aarch64-linux-gnu-gcc ;;
    libc6-dev-arm64-cross) echo '#include <stdio.h>' | aarch64-linux-gnu-gcc -fsyntax-only -xc - ;;
    qemu-user) on_path qemu-aarch64 ;;
    gcc-mingw-w64-x86-64-win32) on_path x86_64-w64-mingw32-gcc ;;
    g++-mingw-w64-x86-64-win32) on_path x86_64-w64-mingw32-g++ ;;
    wine64) wine_command ;;
    binutils) on_path nm ;;
    procps) on_path ps ;;
    xz-utils) on_path xz ;;
    libclang-rt-dev) find "$(clang -print-resource-dir)/" -name 'libclang_rt.fuzzer*' | grep . ;;
    llvm) on_path llvm-symbolizer ;;
    *) on_path "$1" ;;
    esac >/dev/null 2>&1
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif on_path sudo; then
        sudo "$@"
    else
        die "There is no sudo here. As root, run: apt-get update && apt-get install ${missing[*]}"
    fi
}

# Installs those of the named Debian packages that are missing.
need() {
    local package missing=()
    for package; do has "$package" || missing+=("$package"); done
    [ ${#missing[@]} -gt 0 ] || return 0
    on_path apt-get || die "Install what these Debian packages hold, then try again: ${missing[*]}"
    say "Installing ${missing[*]}"
    # One unreachable source fails the update, though the packages may be in another.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Like need, for a feature that can be left out where its packages cannot be installed.
want() { (need "$@") 2>/dev/null || true; }

# skipped WHAT PACKAGE... says what was left out for want of packages. It fails if none is missing.
skipped() {
    local package missing=()
    for package in "${@:2}"; do has "$package" || missing+=("$package"); done
    [ ${#missing[@]} -gt 0 ] && say "Skipped $1. Add it with: apt-get install ${missing[*]}"
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    return 1
}

# Unpacks Debian's sources in the working directory. apt keeps its lists for them there too.
unpack_sources() {
    local file apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/from"
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o APT::Sandbox::User="$(id -un)")
    on_path apt-get || die "It takes apt-get to fetch the sources of these Debian packages: $*"
    mkdir -p from lists/partial
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
        [ ! -f "$file" ] || sed -E 's/^(Types: )?deb( |$)/\1deb-src\2/' "$file" >"from/${file##*/}"
    done
    quietly "${apt[@]}" update || true # as in `need`
    quietly "${apt[@]}" source --download-only "$@"
    for file in *.orig.tar.[gx]z; do tar -xf "$file"; done
}

# configure NAME [MESON_OPTION...] sets up build/NAME, also if it is there, to find new test files.
configure() {
    local folder=build/$1
    local jolt=(-Djolt=disabled -Djolt_prefix=)
    if has_jolt; then jolt=(-Djolt=auto "-Djolt_prefix=$JOLT_PREFIX"); fi
    set -- "-Dauto_features=$LOPE_FEATURES" "${jolt[@]}" "${@:2}"
    if [ ! -f "$folder/build.ninja" ] || ! meson setup --reconfigure "$folder" "$@" &>/dev/null; then
        rm -rf "$folder"
        quietly meson setup "$folder" "$@"
    fi
}

# build NAME [MESON_OPTION...]
build() {
    say "Building in build/$1"
    configure "$@" && quietly ninja -C "build/$1" -k 0
}
