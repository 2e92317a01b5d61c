# shellcheck shell=bash disable=SC2154
# The checks of `scripts/packages godot`. They run in $work; $project is the checkout.

ADDON=addons/lope
PACKED_SUITES=('scene_*/*' 'skeleton/*' 'demo/*' 'pack/*')

# glibc spoils memory as it is freed, so that a later use shows.
godot() {
    HOME=$work XDG_CONFIG_HOME=$work/config XDG_DATA_HOME=$work/data MALLOC_PERTURB_=165 \
        timeout 900 "$GODOT" --headless "$@"
}

# Godot ends with 0 after most errors, so this looks at what it printed.
without_errors() {
    "$@" 2>&1 | tee "$work/output" | sed '/% \]/d'
    if grep -qE '^(SCRIPT )?(ERROR|WARNING)' "$work/output"; then return 1; fi
}

the_addon_builds() { env -u CFLAGS "$project/scripts/godot-addon"; }

the_addon_imports_in_a_fresh_project() {
    cp -r "$project/examples/godot" godot
    cp "$project/examples/horse/horse.glb" godot/demo
    cp -r "$project/tests/godot" godot/tests
    install -D -t godot/manual "$project"/{README.md,docs/*.md}
    unzip -q "$project/build/godot/lope-godot.zip" -d godot
    printf '[editor_plugins]\nenabled=PackedStringArray("res://tests/editor/plugin.cfg")\n' \
        >>godot/project.godot
    without_errors godot --path godot --import
    grep "Lope's editor checks have run" output
}

# With nothing to import, the editor quits at the soonest.
the_addon_imports_in_an_empty_project() {
    unzip -q "$project/build/godot/lope-godot.zip" -d empty
    echo config_version=5 >empty/project.godot
    without_errors godot --path empty --import
}

the_addon_has_its_licences() {
    grep 'Permission is hereby granted' godot/$ADDON/LICENSE
    grep -r PUC-Rio godot/$ADDON/licenses
    grep -r 'Niels Lohmann' godot/$ADDON/licenses
    grep -r Kapoulkine godot/$ADDON/licenses
    grep -r 'Apache License' godot/$ADDON/licenses
    grep -ri 'mingw-w64' godot/$ADDON/licenses
}

the_addon_for_linux_needs_only_the_c_library_and_hides_its_lua() {
    local library=godot/$ADDON/bin/liblope-godot.so
    diff <(nm -D --defined-only $library | cut -d' ' -f3) <(echo lope_godot_init)
    diff <(readelf -d $library | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' |
        grep -vE '^(lib[cm]\.so\.6|ld-linux-x86-64\.so\.2)$') /dev/null
    diff <(nm -D --undefined-only $library | grep -iE ' U lua|@GLIBC_2\.(3[6-9]|[4-9][0-9])') /dev/null
}

the_addon_for_windows_needs_only_windows_and_hides_its_lua() {
    local library=godot/$ADDON/bin/lope-godot.dll
    diff <(exported $library) <(echo lope_godot_init)
    diff <("$MINGW-objdump" -p $library | sed -n 's/.*DLL Name: //p' |
        grep -vixE '(kernel32|msvcrt)\.dll') /dev/null
}

# Debian has no Godot for Windows, so this goes only as far as Godot's first call.
the_addon_loads_under_wine() {
    "$MINGW-gcc" "$project/tests/packages/godot_windows.c" -I"$project/build/godot-windows/src/hosts/godot" \
        -o godot_windows.exe
    under_wine godot_windows.exe godot/$ADDON/bin/lope-godot.dll | grep -x 'it starts with the scene'
}

# godot_cases LABEL COMMAND... adds the cases that the runner prints to the log.
godot_cases() {
    local label=$1 status=0
    "${@:2}" >"$label.tap" 2>"$label.err" || status=$?
    sed -nE "s/^((not )?ok - )/\1$label: /p" "$label.tap" >>"$log"
    [ $status -eq 0 ] || { grep -v '^ok' "$label.tap" && tail -n 40 "$label.err"; } >&2
    check godot_ran_to_its_end_and_leaked_nothing "$label"
}

godot_ran_to_its_end_and_leaked_nothing() {
    grep -x '1\.\.[1-9][0-9]*' "$1.tap"
    if grep -E 'leaked|still in use|handle_crash' "$1.err"; then return 1; fi
}

# The exported game runs the tests, on Jolt.
the_project_exports() {
    sed -i 's|demo/meadow.tscn|tests/runner.tscn|; s|^\[physics\]|&\n3d/physics_engine="Jolt Physics"|' \
        godot/project.godot
    cat >godot/export_presets.cfg <<END
[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
custom_template/release="$GODOT_TEMPLATE"
END
    mkdir game
    without_errors godot --path godot --export-release Linux "$work/game/game"
    rm -r godot
}

way_godot() {
    check the_addon_builds
    check the_addon_imports_in_a_fresh_project
    check the_addon_imports_in_an_empty_project
    check the_addon_has_its_licences
    check the_addon_for_linux_needs_only_the_c_library_and_hides_its_lua
    check the_addon_for_windows_needs_only_windows_and_hides_its_lua
    start_wine
    check the_addon_loads_under_wine
    stop_wine
    godot_cases godot godot --path godot --fixed-fps 60 res://tests/runner.tscn
    if [ -z "${GODOT_TEMPLATE:-}" ]; then
        echo "ok - the project exports # SKIP GODOT_TEMPLATE is not set" >>"$log"
        return
    fi
    check the_project_exports
    GODOT=game/game godot_cases exported godot --fixed-fps 60 -- "${PACKED_SUITES[@]}"
}
