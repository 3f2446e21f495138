#!/usr/bin/env bash
# Builds the archive that runs on any x86-64 Linux with glibc 2.28 or later, and prints its path.
# It has the layout of the toolchain, in which each library and plugin finds the others relative to itself.
set -euo pipefail
JOINWATCH_CONDA=1
# shellcheck source=tests/setup.sh
source "$(dirname "$0")/../../../tests/setup.sh"
umask 022

oldest_glibc=2.28
# What is loaded rather than linked. The libraries that these and the program need come with them.
loaded=(
    lib/qt6/plugins/platforms/libq{xcb,wayland,offscreen}.so
    lib/qt6/plugins/{wayland-shell-integration/libxdg-shell,wayland-decoration-client/libbradient}.so
    lib/qt6/plugins/platforminputcontexts/lib{compose,ibus}platforminputcontextplugin.so
    lib/qt6/plugins/{iconengines/libqsvgicon,imageformats/libqsvg,sqldrivers/libqsqlite,tls/libqopensslbackend}.so
    lib/mariadb/plugin/{caching_sha2_password,sha256_password,client_ed25519,mysql_clear_password,dialog}.so
)
data=(
    etc/fonts/fonts.conf fonts/{Roboto-{Regular,Medium,Bold},SourceCodePro-Regular,NotoSansCJKsc-VF}.ttf
    share/qt6/translations/qtbase_zh_CN.qm share/X11/locale share/zoneinfo
)
# Packages that own none of those files: one is compiled in, and the other holds the licence of libfreetype6.
also_licensed=(tomlplusplus freetype)

needed_libraries() {
    ldd "$@" | sed -n 's/.* => \(.*\) (0x.*/\1/p' | xargs --delimiter='\n' realpath --no-symlinks |
        sed -n "s|^$toolchain/||p" | sort -u
}

elf_files() {
    find "$stage"/{lib,libexec} -type f \( -name '*.so*' -o -name joinwatch \) "$@"
}

install_program() {
    cmake --install "$build" --prefix "$stage" >/dev/null
    mkdir "$stage/libexec"
    mv "$stage/bin/joinwatch" "$stage/libexec"
    install "$root/resources/packaging/linux/launcher.sh" "$stage/bin/joinwatch"
}

# set_search_path FILE PATH: as an RPATH, which LD_LIBRARY_PATH does not override.
set_search_path() {
    patchelf --force-rpath --set-rpath "$2" "$stage/$1"
}

# Libraries hold the toolchain's path as the default place of settings and modules. On another machine that path could
# belong to anyone, so it becomes /usr, padded with slashes to the same length.
forget_toolchain_path() {
    local usr
    usr=$(printf '%-*s' "$(printf %s "$toolchain" | wc --bytes)" /usr | tr ' ' /)
    grep --recursive --files-with-matches --null --fixed-strings "$toolchain" "$stage" |
        LC_ALL=C xargs --null sed --in-place "s|$toolchain|$usr|g"
}

# gather_licences FILE...: those of the packages that own these files of the toolchain.
gather_licences() {
    local folder=$stage/share/doc/joinwatch/licences records=("$toolchain"/conda-meta/*.json) record package
    mkdir "$folder"
    {
        printf '"%s\n' "$@" | grep --files-with-matches --fixed-strings --file=- "${records[@]}"
        for package in "${also_licensed[@]}"; do
            printf '%s\n' "$toolchain/conda-meta/$package"-[0-9]*.json
        done
    } | sort -u | while read -r record; do
        package=$(basename "$record" .json)
        printf '%s: %s\n' "$package" "$(sed -n 's/^    "license": "\(.*\)",$/\1/p' "$record")"
        if [[ -d $toolchain/licences/$package ]]; then
            cp -R "$toolchain/licences/$package" "$folder"
        fi
    done | cat "$root/resources/packaging/linux/licences.txt" - >"$folder/README.txt"
    cp -R "$toolchain"/licences/qtkeychain-* "$toolchain/share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION" "$folder"
    cp "$toolchain"/lib/qt6/sbom/qt{base,svg,charts}-*.spdx "$folder"
}

check_self_contained() {
    local newest foreign
    newest=$(elf_files -exec x86_64-conda-linux-gnu-objdump --private-headers {} + |
        grep --only-matching 'GLIBC_[0-9A-Z_.]*' | sort --version-sort | tail -n 1)
    if ! printf '%s\n' "$newest" "GLIBC_$oldest_glibc" | sort --version-sort --check=quiet; then
        say "The archive needs $newest, which is newer than glibc $oldest_glibc."
        return 1
    fi
    foreign=$(elf_files -exec ldd {} + | grep ' => ' | grep --invert-match --fixed-strings " => $stage/" |
        grep --invert-match --extended-regexp '^\s(lib(c|m|dl|rt|pthread|resolv|util)\.so|.*/ld-linux)' | sort -u) || true
    if [[ -n $foreign ]]; then
        say "The archive needs libraries that are neither in it nor part of glibc:" "$foreign"
        return 1
    fi
    say "It needs nothing but glibc, and nothing newer than $newest."
}

install_packages build
build joinwatch

name=joinwatch-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")-linux-x86_64
stage=$(realpath "$build")/archive/$name
rm -rf "$build/archive"
install_program

cd "$toolchain"
mapfile -t libraries < <(needed_libraries "$build/bin/joinwatch" "${loaded[@]}")
bundled=("${loaded[@]}" "${libraries[@]}" "${data[@]}")
cp --recursive --dereference --parents --no-preserve=mode "${bundled[@]}" "$stage"
gather_licences "${bundled[@]}"

elf_files -exec x86_64-conda-linux-gnu-strip --strip-unneeded {} +
# shellcheck disable=SC2016 # The loader expands $ORIGIN.
{
    set_search_path libexec/joinwatch '$ORIGIN/../lib:$ORIGIN/../lib/mariadb'
    set_search_path lib/libqt6keychain.so.1 '$ORIGIN'
}
forget_toolchain_path
check_self_contained

tar --create --xz --file "$build/$name.tar.xz" --directory "$build/archive" --owner=0 --group=0 --sort=name "$name"
printf '%s\n' "$build/$name.tar.xz"
