# shellcheck shell=bash disable=SC2154
# The checks of the npm package. They run in the scratch folder $work; $project is the checkout.

MOST_WEB_BYTES=700000
# shellcheck disable=SC2034
WEB_TEST_PACKAGES=("${WEB_PACKAGES[@]}" "${GLTF_PACKAGES[@]}" chromium)

# The native programs that the package is held against. LOPE_BUILD names a build that has them all.
NATIVE=$(realpath -m "${LOPE_BUILD:-build/native}")

the_native_programs_build() {
    cd "$project" || exit
    [ -z "${LOPE_BUILD:-}" ] || return 0
    configure native -Dauto_features=disabled -Dgltf=enabled -Dbuildtype=plain
    ninja -C "$NATIVE" tests/same_bits/trace src/cli/lope
    mkdir -p "$NATIVE/tests/gltf"
    # shellcheck disable=SC2046
    "${CXX:-c++}" tests/gltf/compress.cpp $(pkg-config --cflags --libs draco) -lmeshoptimizer \
        -o "$NATIVE/tests/gltf/compress"
}

the_npm_package_builds_and_packs() {
    cd "$project" || exit
    unset CFLAGS
    pack_web_package
}

# All that a browser fetches: the tarball's other files are types and licences.
the_npm_package_is_under_700_kB_gzipped() {
    local size name
    size=$(for name in lope.js lope.wasm.xz; do
        tar -xOf "$WEB_TARBALL" "package/dist/$name" | gzip -9
    done | wc -c)
    echo "It is $size bytes"
    [ "$size" -lt $MOST_WEB_BYTES ]
}

a_fresh_project_installs_the_npm_package() {
    mkdir web && cd web || exit
    echo '{ "type": "module" }' >package.json
    npm install --offline "$WEB_TARBALL"
    cp -r "$project/node_modules/three" node_modules
    cp "$project"/examples/web/* "$project"/tests/packages/web/* .
    node --input-type=module -e 'console.log("lope " + (await (await import("lope")).load()).version)' |
        grep -Fx "$(node -p '"lope " + require("lope/package.json").version')"
}

its_types_accept_a_game_and_refuse_its_mistakes() {
    cd web || exit
    "$project/node_modules/.bin/tsc" --noEmit --strict --target es2022 --module nodenext use.ts
}

the_playground_builds() {
    unset CFLAGS
    "$project/scripts/playground" --build
}

# node_tests FOLDER FILE adds the file's cases to the log.
node_tests() {
    local output status=0
    output=$(cd "$1" && LOPE_PROJECT=$project WEB_GAME=$work/web LOPE_COMMAND=$NATIVE/src/cli/lope \
        LOPE_TRACE=$NATIVE/tests/same_bits/trace LOPE_COMPRESS=$NATIVE/tests/gltf/compress \
        node --test-reporter=tap "$2" 2>&1) || status=$?
    sed -nE 's/^ *((not )?ok) [0-9]+ - /\1 - web: /p' <<<"$output" >>"$log"
    [ $status -ne 0 ] || return 0
    echo "not ok - $2 passes" >>"$log"
    printf '%s\n' "$output" >&2
}

way_web() {
    local name
    check the_native_programs_build
    check the_npm_package_builds_and_packs
    check the_npm_package_is_under_700_kB_gzipped
    check a_fresh_project_installs_the_npm_package
    check its_types_accept_a_game_and_refuse_its_mistakes
    for name in game scripts memory manual same_bits; do node_tests web $name.test.js; done
    node_tests "$project" tests/packages/web/browser.test.js
    check the_playground_builds
    node_tests "$project" tests/web/playground.test.js
}
