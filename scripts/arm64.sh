# shellcheck shell=bash
# Building for ARM64 on another machine, and running under QEMU. Source it after common.sh.

ARM64_ROOT=$PWD/.tools/arm64
# shellcheck disable=SC2034
ARM64_RUNNER=(qemu-aarch64 -L /usr/aarch64-linux-gnu
    -E "LD_LIBRARY_PATH=$ARM64_ROOT/usr/lib/aarch64-linux-gnu")

# apt keeps its lists for ARM64 in a folder of ours, so the system gains no second architecture.
unpack_arm64() (
    on_path apt-get || die "Unpack these Debian packages for arm64 in $ARM64_ROOT: $*"
    say "Unpacking $* for ARM64 in $ARM64_ROOT"
    work=$ARM64_ROOT.partial
    rm -rf "$work" && mkdir -p "$work/lists/partial" && cd "$work" || exit
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache"
        -o Dir::State::status=/dev/null -o Acquire::Languages=none)
    quietly "${apt[@]}" update || true # as in `need`
    quietly "${apt[@]}" download "$@"
    for package in *.deb; do dpkg-deb -x "$package" root; done
    mv root "$ARM64_ROOT"
    rm -rf "$work"
)

# find_arm64 gcc|clang installs what is missing, and sets cross_file to Meson's file for it.
find_arm64() {
    local -A commands=([gcc]="'aarch64-linux-gnu-gcc'"
        [clang]="['clang', '--target=aarch64-linux-gnu']")
    need "${CROSS_PACKAGES[@]}"
    [ -d "$ARM64_ROOT" ] || unpack_arm64 liblua5.4-0 liblua5.4-dev libcglm-dev
    cross_file=$ARM64_ROOT/$1.ini
    cat >"$cross_file" <<END
[binaries]
c = ${commands[$1]}
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'

[properties]
sys_root = '$ARM64_ROOT'
pkg_config_libdir = '$ARM64_ROOT/usr/lib/aarch64-linux-gnu/pkgconfig'

[built-in options]
c_args = ['-idirafter', '$ARM64_ROOT/usr/include/aarch64-linux-gnu']

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
}
