# shellcheck shell=bash
# Sourced by tests/setup.sh: the compiler and libraries from conda-forge, with which JoinWatch builds on any Linux.

toolchain=${cache:?}/toolchain

# glib, zlib and libsecret are for QtKeychain, and freetype holds the licence of its library.
toolchain_packages=(
    gxx_linux-64=16 sysroot_linux-64=2.28 cmake ninja pkg-config mold ccache patchelf curl xz
    qt6-main=6.11 qt6-charts libgl-devel tomlplusplus yaml-cpp zstd libdeflate libabseil simdjson
    glib zlib libsecret freetype font-ttf-roboto font-ttf-source-code-pro font-ttf-noto-cjk
)
# Version 3.4 sends a login before it has verified the server's certificate, and checks less on loopback, where SSH
# tunnels end. 3.3 is installed without its dependencies, since its Kerberos plugin wants an older Kerberos than Qt does.
connector=mariadb-connector-c=3.3.10
qtkeychain_release=https://github.com/frankosterfeld/qtkeychain/archive/v0.13.2.tar.gz
qtkeychain_sha256=20beeb32de7c4eb0af9039b21e18370faf847ac8697ab3045906076afbc4caa5

use_toolchain() {
    export PATH=$toolchain/bin:$PATH CMAKE_PREFIX_PATH=$toolchain PKG_CONFIG_LIBDIR=$toolchain/lib/pkgconfig
    export CXX=$toolchain/bin/x86_64-conda-linux-gnu-g++
    # This glibc would warn in each of the tests' units that it cannot fortify what is not optimised.
    export CXXFLAGS="-isystem $toolchain/include -Wno-cpp"
    # GCC 16.2 can answer this builtin one way while it inlines and the other way later, and then runs into code that it
    # has deleted. QStringView uses it, as in startsWith(). "Not known to be constant" is always a valid answer.
    CXXFLAGS+=" '-D__builtin_constant_p(x)=0'"
    # mold cannot read the script by which GCC 16 offers libatomic to every program.
    export LDFLAGS="-L$toolchain/lib -fno-link-libatomic"
    unset PKG_CONFIG_PATH
}

install_toolchain() {
    local wanted="${toolchain_packages[*]} $connector $qtkeychain_sha256"
    if [[ -f $toolchain/installed && $(<"$toolchain/installed") == "$wanted" ]]; then
        return
    fi
    if [[ $(uname -sm) != "Linux x86_64" ]]; then
        say "JoinWatch builds on Debian 12, and on other Linux for x86-64. This is $(uname -sm)."
        return 1
    fi
    if ! command -v micromamba >/dev/null; then
        say "This build takes its compiler and Qt from conda-forge, and needs micromamba to fetch them."
        say "It is one file, and needs no root. Put it on the PATH as its manual says, and run this again:"
        say "    https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
        return 1
    fi
    local keychain_source
    say "Installing from conda-forge into $toolchain, where they take 2 GB: ${toolchain_packages[*]} $connector"
    rm -rf "$toolchain"
    local options=(--quiet --yes --prefix "$toolchain" --override-channels --channel conda-forge)
    micromamba create "${options[@]}" "${toolchain_packages[@]}"
    micromamba install "${options[@]}" --no-deps "$connector"
    keep_licences
    install -m 644 "${root:?}/resources/packaging/linux/fonts.conf" "$toolchain/etc/fonts"
    fetch_qtkeychain
    build_qtkeychain "$keychain_source"
    printf '%s\n' "$wanted" >"$toolchain/installed"
} >&2

# They are otherwise only in micromamba's cache, which may be cleaned before an archive is made.
keep_licences() {
    local record unpacked
    for record in "$toolchain"/conda-meta/*.json; do
        unpacked=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",$/\1/p' "$record")
        if [[ -d $unpacked/info/licenses ]]; then
            mkdir -p "$toolchain/licences"
            cp -RL "$unpacked/info/licenses" "$toolchain/licences/$(basename "$record" .json)"
        fi
    done
}

# Sets keychain_source. conda-forge builds QtKeychain for Qt 5 only. Debian 12 and its makers have the same version.
fetch_qtkeychain() {
    if is_debian_12; then
        install_from_debian source
        # shellcheck source=resources/packaging/debian_source.sh
        source "$root/resources/packaging/debian_source.sh"
        keychain_source=$(debian_source qtkeychain)
        return
    fi
    local release=$cache/qtkeychain.tar.gz
    if [[ ! -f $release ]] && ! curl --fail --silent --show-error --location --remove-on-error \
        --output "$release" "$qtkeychain_release"; then
        say "Fetch $qtkeychain_release some other way, save it as $release, and run this again."
        return 1
    fi
    if ! sha256sum --check --status <<<"$qtkeychain_sha256  $release"; then
        say "$release is not the expected file. Delete it, and run this again."
        return 1
    fi
    keychain_source=$toolchain/qtkeychain/source
    mkdir -p "$keychain_source"
    tar --extract --file "$release" --directory "$keychain_source" --strip-components 1
}

# build_qtkeychain SOURCE
build_qtkeychain() {
    say "Building QtKeychain"
    local work=$toolchain/qtkeychain
    CC=$toolchain/bin/x86_64-conda-linux-gnu-gcc cmake -S "$1" -B "$work/build" -G Ninja --log-level=ERROR \
        -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$toolchain" \
        -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_WITH_QT6=ON -DBUILD_TRANSLATIONS=OFF -DBUILD_TEST_APPLICATION=OFF
    cmake --build "$work/build" --target install >"$work/log" || { cat "$work/log" && false; }
    install -D -m 644 "$1/COPYING" "$toolchain/licences/qtkeychain-0.13.2/COPYING"
    rm -r "$work"
}
