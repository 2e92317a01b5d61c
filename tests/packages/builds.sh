# shellcheck shell=bash disable=SC2154
# The builds of scripts/packages. They run in the scratch folder $work; $project is the checkout.

PLAIN=(--buildtype=plain -Dauto_features=disabled --libdir=lib)

# Both `meson dist` and a wrap take the last commit, so the files as they are get one of their own.
commit_project() {
    local git=(git -c user.name=test -c user.email= -c commit.gpgsign=false --git-dir="$work/git/.git")
    git init -q git
    "${git[@]}" --work-tree="$project" add -A "$project"
    "${git[@]}" --work-tree="$project" commit -qm "The files as they are"
    git -C git checkout -q .
}

the_tarball_is_made() {
    commit_project
    meson setup dist git "${PLAIN[@]}"
    meson dist -C dist --no-tests --formats gztar
    mkdir source
    tar -xf dist/meson-dist/lope-*.tar.gz -C source --strip-components=1
}

the_rock_installs() {
    cd source || exit
    luarocks --lua-version 5.4 make --tree "$work/rock" CFLAGS="$CFLAGS"
}

# meson_installs shared|static. Both go on in the rock's build folder, to compile each file once.
meson_installs() {
    local again=
    [ ! -f source/build/rock/build.ninja ] || again=--reconfigure
    meson setup $again source/build/rock source "${PLAIN[@]}" --prefix "$work/$1" -Ddefault_library="$1"
    meson install -C source/build/rock
}

a_subproject_builds_from_git() {
    mkdir -p parent/subprojects
    cp "$project"/tests/packages/{parent/meson.build,game.c,herd.c} parent
    printf '%s\n' '[wrap-git]' "url = file://$work/git" 'revision = HEAD' \
        '[provide]' 'dependency_names = lope, lope-script' >parent/subprojects/lope.wrap
    CFLAGS="$CFLAGS -ffast-math" meson setup parent/build parent --buildtype=plain \
        --force-fallback-for=lope -Dlope:tests=true -Dlope:bench=true
    ninja -C parent/build
}

# At -O0 its tests would take longer than the optimising does.
windows_builds_and_installs() {
    CFLAGS=-O1 CXXFLAGS=-O0 meson setup windows-build git "${PLAIN[@]}" --prefix "$work/windows" \
        --cross-file "$project/scripts/mingw.ini" -Dpkg_config_path="$MINGW_ROOT/lib/pkgconfig" \
        -Ddefault_library=both -Dgltf=enabled -Dtests=true -Dwerror=true
    meson install -C windows-build
}

# Every C test that needs no script or adapter. The list is not the build's, which could drop one.
windows_tests() {
    find "$project/tests/c" -name 'test_*.c' ! -name 'test_script*' ! -name test_detour.c \
        -exec basename {} .c ';' | sort
}
