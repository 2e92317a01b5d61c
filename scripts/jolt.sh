# shellcheck shell=bash
# Jolt Physics, which Debian does not have. Once it is here, every build takes it.

JOLT_VERSION=5.5.0
JOLT_PREFIX=$PWD/.tools/jolt-physics-$JOLT_VERSION

has_jolt() { [ -f "$JOLT_PREFIX/lib/libJolt.so" ]; }

# Installs it if need be. If it cannot be used here, this says why.
want_jolt() {
    if has_jolt; then
        need g++
    elif ! grep -qsw avx2 /proc/cpuinfo; then
        say "Skipping Jolt: this build of it needs Linux and a processor with AVX2"
    elif ! on_path micromamba; then
        say "Skipping Jolt: it comes from conda-forge, and there is no micromamba here"
    else
        need g++
        say "Installing Jolt $JOLT_VERSION in $JOLT_PREFIX"
        quietly micromamba create -y -p "$JOLT_PREFIX" --override-channels -c conda-forge \
            "jolt-physics=$JOLT_VERSION" || say "Skipping Jolt: it could not be installed"
    fi
}
