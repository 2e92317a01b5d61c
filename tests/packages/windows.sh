# shellcheck shell=bash disable=SC2154
# The checks of lope.exe under Wine, for scripts/packages. Each works in a folder of its own, whose
# name has a space and letters that no code page but UTF-8 holds together.

LEVEL='Wiese für 馬 🐎'

# Enters a new folder that has a copy of lope.exe, and the meadow in $LEVEL as Notepad saves it.
enter_game() {
    cd "$(mktemp -d "$work/game.XXXXXX")" || exit
    cp "$work/windows/bin/lope.exe" .
    cp -r "${MEADOW%/*}" "$LEVEL"
    sed -i 's/$/\r/' "$LEVEL"/*.{lua,obj}
    export LC_ALL=C.UTF-8 DISPLAY=
}

# The limit only ends a test that has failed.
lope_exe() { timeout 120 "$(wine_command)" "$work/windows/bin/lope.exe" "$@" </dev/null; }

on_drive() { printf 'Z:%s' "${1//\//\\}"; }

# lope_exe_refuses TEXT ARGUMENT...
lope_exe_refuses() {
    if lope_exe "${@:2}" >said 2>&1; then return 1; fi
    cat said
    grep -qF -- "$1" said
}

prints_alike() {
    "$work/shared/bin/lope" "$@" >linux.out
    lope_exe "$@" | cmp - linux.out
}

# wait_for COUNT TEXT FILE. The limit only ends a test that has failed.
wait_for() {
    local tries
    for ((tries = 0; tries < 1200; tries++)); do
        [ "$(grep -cF -- "$2" "$3")" -lt "$1" ] || return 0
        sleep 0.1
    done
    cat "$3"
    return 1
}

windows_needs_no_dll_but_its_own() {
    "$MINGW-objdump" -p windows/bin/*.{exe,dll} windows/lib/lua/5.4/lope.dll |
        sed -n 's/.*DLL Name: //p' | none grep -viE '^(kernel32|msvcrt|liblope-0)\.dll$'
    "$MINGW-objdump" -p windows/bin/lope.exe | none grep 'DLL Name: liblope'
}

# Each error of Lua's walks the table that says where each function begins and ends.
windows_can_unwind_every_function() {
    "$MINGW-objdump" -p "windows/bin/$1" | sed -n '/^The Function Table/,/^$/p' |
        awk 'NR > 2 && NF == 4 { rows++; wrong += $2 "" < end || $3 "" < $2 ""; end = $3 "" }
            END { print wrong " of " rows " overlap"; exit !(rows > 1000 && !wrong) }'
}

lope_exe_writes_what_linux_does() {
    enter_game
    local kind outputs=(--svg 'é.svg' --csv 'é.csv' --save 'é.save' --record 'é.rec')
    "$work/shared/bin/lope" run "$LEVEL/ride.lua" --seconds 4 "${outputs[@]}" >linux.out
    for kind in svg csv save rec; do cp "é.$kind" "linux.$kind" && echo old >"é.$kind"; done
    lope_exe run "$LEVEL\\ride.lua" --seconds 4 "${outputs[@]}" >é.out
    for kind in svg csv save rec out; do cmp "linux.$kind" "é.$kind"; done
    [ "$(find . -name 'é.*' | wc -l)" -eq 5 ]
    lope_exe run "$LEVEL\\ride.lua" --seconds 4 --save - 2>/dev/null | cmp - linux.save
    prints_alike replay linux.rec
    prints_alike run "$LEVEL/ride.lua" --load linux.save --seconds 1 --csv -
    prints_alike reach "$LEVEL/horse.lua" --range 2 --spacing 2 --svg -
    prints_alike settings "$LEVEL/horse.lua"
}

lope_exe_checks_files_and_reads_gltf() {
    enter_game
    cp "$project"/examples/horse/*.{glb,lua} .
    cp "$project/tests/fuzz/kept/gltf/draco-glb" draco.glb
    # That one is a file's JSON, a zero byte, and its buffer.
    head -zn 1 "$project/tests/fuzz/kept/gltf/meshopt" | tr -d '\0' >meshopt.gltf
    tail -zn +2 "$project/tests/fuzz/kept/gltf/meshopt" >a
    lope_exe check '*.gl*' horse.lua | tee said
    grep -F 'draco.glb: ok (mesh)' said
    grep -F 'meshopt.gltf: ok (mesh)' said
    grep -F 'horse.glb: ok (model)' said
    grep -F 'horse.lua: ok (tuning)' said
    printf 'mass = 1\r\nmax_sped = 2\r\n' >"$LEVEL/böse.lua"
    lope_exe_refuses "Z:$PWD/$LEVEL/böse.lua:2: unknown setting" check "$(on_drive "$PWD/$LEVEL/böse.lua")"
}

lope_exe_spares_its_inputs_and_open_files() {
    enter_game
    lope_exe_refuses 'cannot be an output too' run "$LEVEL/meadow.lua" --csv "$(on_drive "$PWD/$LEVEL/HORSE.LUA")"
    lope_exe_refuses 'both name' run "$LEVEL/meadow.lua" --svg Ä.out --csv '.\ä.OUT'
    lope_exe run "$LEVEL/meadow.lua" --svg NUL --csv NUL
    echo old >held.csv
    echo 'return function(world) world:add_plane() world:add_mover {} end' >scene.lua
    "$(wine_command)" "$MINGW_ROOT/bin/lua.exe" -e "local held <close> = assert(io.open 'held.csv')
        os.execute [[lope.exe run scene.lua --csv held.csv 2>said]]" </dev/null || true
    grep -F 'cannot write held.csv: another program has it open' said
    [ "$(cat held.csv*)" = old ]
}

lope_exe_keeps_scripts_under_their_roots() {
    enter_game
    mkdir game game2
    echo 'mass = 1' | tee game/own.lua >game2/secret.lua
    cd game || exit
    local name
    for name in '..\game2\secret.lua' "$(on_drive "$PWD")2\\secret.lua" "\\\\?\\$(on_drive "$PWD")2\\secret.lua" \
        '\\.\pipe\lope.lua'; do
        echo "base = [[$name]]" >cub.lua
        lope_exe_refuses 'outside the roots' check cub.lua
    done
    printf '%s\n' 'base = [[..\GAME2\secret.lua]]' >cub.lua
    lope_exe check cub.lua --root '..\game2'
    # The folder of a file at the top of a drive is not that drive's working directory.
    ln -sfn "${PWD%/*}" "$WINEPREFIX/dosdevices/q:"
    echo 'base = "game2/secret.lua"' >../top.lua
    lope_exe check 'Q:\top.lua'
    rm "$WINEPREFIX/dosdevices/q:"
}

lope_exe_watches_until_ctrl-c() {
    enter_game
    echo 'mass = 70' >"$LEVEL/ü.lua"
    echo 'return function(world) world:add_plane()
        world:add_mover { tuning = "ü.lua", name = "Jörð" } end' >"$LEVEL/a.lua"
    : >said
    "$(wine_command)" lope.exe run "$(on_drive "$PWD/$LEVEL/a.lua")" --watch --svg a.svg \
        </dev/null >>said 2>&1 &
    local watcher=$!
    # shellcheck disable=SC2064
    trap "kill -KILL $watcher 2>/dev/null || true" EXIT
    wait_for 1 'waiting for a save' said
    echo 'mass = 80' >new && mv new "$LEVEL/ü.lua"
    wait_for 2 'waiting for a save' said
    grep -F 'ü.lua: mass 70 -> 80' said
    kill -INT $watcher
    wait $watcher
    trap - EXIT
    grep -qF 'Jörð' a.svg
}
