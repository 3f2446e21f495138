# shellcheck shell=bash
# Sourced by ./run, tests/run and the other scripts: installs what they need, and builds.
# It prints to stderr only, since ./run passes on joinwatch's own output.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian 12 packages, by what they are needed for.
declare -A packages=(
    [build]="g++ cmake ninja-build pkgconf mold ccache dpkg-dev file
             qt6-base-dev qt6-charts-dev qt6-svg-dev libqt6opengl6-dev libgl-dev qtkeychain-qt6-dev
             qt6-tools-dev qt6-tools-dev-tools qt6-l10n-tools qt6-translations-l10n libqt6sql6-sqlite qt6-qpa-plugins
             libmariadb-dev libtomlplusplus-dev libyaml-cpp-dev libzstd-dev libdeflate-dev libabsl-dev libsimdjson-dev
             mariadb-client-core ca-certificates fonts-inter fonts-wqy-microhei"
    [lab]="mariadb-server-core"
    [tests]="dbus-daemon openssl xvfb xauth faketime galera-4"
    [checks]="python3 clang-19 libclang-rt-19-dev clang-tools-19 clang-tidy-19 clang-format-19 shellcheck"
    [bench]="sysbench time"
    [npm]="npm"
    [source]="dpkg-dev"
    [archive_check]="debootstrap xvfb xauth xdotool imagemagick openssl socat"
    [windows]="g++-mingw-w64-x86-64-posix qt6-base-private-dev make tcl nsis"
    [wine]="wine wine64 xdotool imagemagick"
    [tsan]="dpkg-dev libglib2.0-dev libicu-dev libpcre2-dev libdouble-conversion-dev libb2-dev libssl-dev"
)

# The same folder as in tests/lab/machine.cpp.
if ((EUID == 0)); then
    cache=/var/cache/joinwatch-lab
else
    cache=${XDG_CACHE_HOME:-$HOME/.cache}/joinwatch-lab
fi
servers=${JOINWATCH_LAB_SERVERS:-$cache}

say() {
    printf '%s\n' "$*" >&2
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        say "This needs root, and sudo is not installed. As root, run: $*"
        return 1
    fi
}

is_debian_12() {
    grep --quiet --no-messages --line-regexp 'VERSION_CODENAME=bookworm' /etc/os-release
}

# install_from_debian PURPOSE...
install_from_debian() {
    if ! is_debian_12; then
        say "This command runs on Debian 12 only."
        return 1
    fi
    local purpose package missing=()
    for purpose in "$@"; do
        for package in ${packages[$purpose]}; do
            if [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
                missing+=("$package")
            fi
        done
    done
    if ((${#missing[@]} > 0)); then
        say "Installing from Debian: ${missing[*]}"
        # One unreachable third-party source fails the update, but need not fail the installation.
        as_root apt-get update -qq >&2 || true
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --yes --no-remove --no-install-recommends "${missing[@]}" >&2
    fi
}

# install_packages PURPOSE...: off Debian 12 that is what the build needs, and tests skip what they do not find.
install_packages() {
    if [[ $build_with == debian ]]; then
        install_from_debian "$@"
    else
        install_toolchain
    fi
}

# Unpacks promtool alone, since installing its package would start a Prometheus service.
install_promtool() {
    PATH=$PATH:$cache/usr/bin
    if command -v promtool >/dev/null || ! is_debian_12; then
        return
    fi
    say "Unpacking promtool from Debian's prometheus package into $cache"
    mkdir -p "$cache"
    (
        cd "$cache" || exit
        apt-get download -qq prometheus || { as_root apt-get update -qq && apt-get download -qq prometheus; }
        dpkg-deb --fsys-tarfile prometheus_*.deb | tar --extract ./usr/bin/promtool
        rm prometheus_*.deb
    ) >&2
}

# install_server FOLDER PROGRAM PURPOSE CONDA_PACKAGE...
install_server() {
    local prefix=$servers/$1 program=$2 purpose=$3
    shift 3
    if [[ -x $prefix/bin/$program ]]; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        say "Going on without $purpose. To add it, put micromamba (from conda-forge) on the PATH and run this again."
        return
    fi
    say "Installing from conda-forge into $prefix: $*"
    # Readable by all, because OpenSearch does not run as root.
    (umask 022 && micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2) ||
        say "That failed, so going on without $purpose."
}

install_servers() {
    local version=${JOINWATCH_LAB_MYSQL:-8.4}
    if [[ $version == 5.7 ]]; then
        install_server mysql-5.7 mysqld MySQL mysql=5.7
    else
        install_server "mysql-$version" mysqld MySQL "mysql-server=$version" "mysql-client=$version"
    fi
    PATH=$PATH:$servers/mysql-$version/bin # For my_print_defaults, on a machine with no client of its own.
    version=${JOINWATCH_LAB_OPENSEARCH:-3.5}
    if [[ $version == 3.5 ]]; then
        install_server opensearch opensearch "the search side" opensearch=3.5
    else
        # Version 2 needs the security manager, which Java 24 has dropped.
        install_server "opensearch-$version" opensearch "the search side" "opensearch=$version" openjdk=21
    fi
}

# build TARGET...
build() {
    [[ -f $build/build.ninja ]] || cmake -S "$root" -B "$build" --preset release --log-level=WARNING \
        -DCMAKE_COMPILE_WARNING_AS_ERROR="$are_warnings_errors" >&2
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@" >&2
}

# Debian 12 builds with its own packages, and any other Linux with conda-forge's.
build=$root/build
if is_debian_12 && [[ -z ${JOINWATCH_CONDA:-} ]]; then
    build_with=debian
    # Only here, where the compiler's version is fixed: a newer one's new warning must not stop a user's build.
    are_warnings_errors=ON
else
    build_with=conda
    are_warnings_errors=OFF
    if is_debian_12; then
        build=$root/build-conda
    fi
    # shellcheck source=resources/packaging/linux/toolchain.sh
    source "$root/resources/packaging/linux/toolchain.sh"
    use_toolchain
fi
