# shellcheck shell=bash
# Jolt Physics, which Debian does not have. Source it after common.sh.

JOLT_VERSION=5.5.0

# Sets jolt_prefix to Jolt's folder, and installs it if need be. If Jolt cannot be used here, it
# says why and leaves jolt_prefix empty.
# shellcheck disable=SC2034
find_jolt() {
    local folder=$PWD/.tools/jolt-physics-$JOLT_VERSION
    jolt_prefix=
    if ! grep -qsw avx2 /proc/cpuinfo; then
        say "Skipping Jolt: this build of it needs Linux and a processor with AVX2"
    elif [ -f "$folder/lib/libJolt.so" ] || install_jolt "$folder"; then
        need g++
        jolt_prefix=$folder
    fi
}

install_jolt() {
    if ! on_path micromamba; then
        say "Skipping Jolt: it comes from conda-forge, and there is no micromamba here"
        return 1
    fi
    say "Installing Jolt $JOLT_VERSION in $1"
    quietly micromamba create -y -p "$1" --override-channels -c conda-forge \
        "jolt-physics=$JOLT_VERSION" && return
    say "Skipping Jolt: it could not be installed"
    return 1
}
