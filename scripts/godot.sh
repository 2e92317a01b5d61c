# shellcheck shell=bash
# Godot 4, which among Debian's releases only `sid` has. Source it after common.sh.

GODOT_ROOT=$PWD/.tools/godot

# SDL depends on Mesa's drivers, which are a third of the download. Godot draws with the system's.
GODOT_UNUSED='^(mesa-libgallium|libllvm[0-9]+|libz3-[0-9]+)$'

# Unpacks packages of `sid`, with all that they depend on, in ./root. apt keeps its lists in the
# working directory, so the system is left as it is.
unpack_sid() {
    local mirror names apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sid.list"
        -o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$PWD/lists"
        -o "Dir::Cache=$PWD/cache" -o Dir::State::status=/dev/null -o Acquire::Languages=none
        -o APT::Sandbox::User="$(id -un)")
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sed -n 1p) || true
    [ -n "$mirror" ] || die "apt knows no mirror of Debian. Set GODOT to the program of Godot 4.6."
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >sid.list
    mkdir -p lists/partial root
    quietly "${apt[@]}" update
    mapfile -t names < <("${apt[@]}" install --no-install-recommends --print-uris "$@" |
        sed -E "s/^[^ ]+ ([^_]+)_.*/\1/" | grep -vE "$GODOT_UNUSED")
    quietly "${apt[@]}" download "${names[@]}"
    printf '%s\n' ./*.deb | xargs -P "$(nproc)" -I{} dpkg-deb -x {} root
}

# relocate_godot DESTINATION
# The programs need the newer C library that came with them. A wrapper round its loader would do,
# but then the editor could not start itself again to play a scene.
relocate_godot() {
    local libraries=$1/usr/lib/x86_64-linux-gnu program
    patchelf --remove-rpath root/usr/lib/x86_64-linux-gnu/libpulse*.so.0 \
        root/usr/lib/x86_64-linux-gnu/pulseaudio/*.so
    for program in root/usr/bin/godot*; do
        patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" "$program"
        patchelf --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "$program"
    done
}

install_godot() (
    mkdir -p "${GODOT_ROOT%/*}"
    # The lint and the packages may ask at the same time.
    exec 9>"$GODOT_ROOT.lock" && flock 9
    [ ! -d "$GODOT_ROOT" ] || return 0
    need patchelf
    say "Unpacking Godot in $GODOT_ROOT"
    root=$(realpath "$GODOT_ROOT")
    partial=$root.partial
    rm -rf "$partial" && mkdir "$partial" && cd "$partial" || exit
    unpack_sid godot godot-template-release
    relocate_godot "$root"
    mv root "$root"
    rm -rf "$partial"
)

# Sets GODOT to the editor's program, and GODOT_TEMPLATE to its export template for Linux, and
# installs both if need be. A GODOT that is set already is kept, and may come without a template.
find_godot() {
    [ -z "${GODOT:-}" ] || return 0
    [ -d "$GODOT_ROOT" ] || install_godot
    export GODOT=$GODOT_ROOT/usr/bin/godot GODOT_TEMPLATE=$GODOT_ROOT/usr/bin/godot-template-release
}
