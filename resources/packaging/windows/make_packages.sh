#!/usr/bin/env bash
# On Debian 12, builds the zip and the installer for Windows into build-windows.
set -euo pipefail
# shellcheck source=tests/setup.sh
source "$(dirname "$0")/../../../tests/setup.sh"
here=$root/resources/packaging/windows
out=$root/build-windows
package_folder=$out/JoinWatch

install_from_debian build source windows
# shellcheck source=resources/packaging/windows/libraries.sh
source "$here/libraries.sh"
for library in "${libraries[@]}"; do
    build_library "$library"
done

cmake -S "$root" -B "$out" --preset release "${cross[@]}" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
    -DCMAKE_CROSSCOMPILING_EMULATOR=wine >&2
cmake --build "$out" --parallel "$jobs" --target joinwatch >&2
rm -rf "$package_folder" "$out"/joinwatch-*-windows*
cmake --install "$out" --prefix "$package_folder" --strip >/dev/null
x86_64-w64-mingw32-strip "$package_folder"/*.dll

# Debian's copyright files name each library's authors and terms, and refer to its common licences.
licences=$package_folder/licences
mkdir "$licences"
cp --recursive --dereference /usr/share/common-licenses "$licences"
for library in "${libraries[@]}"; do
    cp "$(debian_source "$library")/debian/copyright" "$licences/$library.txt"
    head --lines=1 "$(debian_source "$library")/debian/changelog" | cut --delimiter=' ' --fields=1,2
done >"$licences/debian-sources.txt"
cp "$(debian_source mariadb)/libmariadb/COPYING.LIB" "$licences/mariadb-connector-c.txt"
for package in gcc-mingw-w64-base mingw-w64-common qt6-translations-l10n nsis-common; do
    cp "/usr/share/doc/$package/copyright" "$licences/$package.txt"
    dpkg-query --show --showformat='${source:Package} (${source:Version})\n' "$package"
done >>"$licences/debian-sources.txt"

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$out/CMakeCache.txt")
name=$out/joinwatch-$version-windows-x64
cmake -E chdir "$out" cmake -E tar cf "$name.zip" --format=zip JoinWatch
# shellcheck disable=SC2016 # NSIS expands it.
find "$package_folder" -mindepth 1 -depth -type d -printf 'RMDir "$INSTDIR/%P"\n' -o -printf 'Delete "$INSTDIR/%P"\n' |
    tr / '\134' >"$out/removals.nsh"
makensis -V2 -DVERSION="$version" -DFOLDER="$package_folder" -DREMOVALS="$out/removals.nsh" -DOUTPUT="$name-setup.exe" \
    "$here/installer.nsi" >&2
printf '%s\n' "$name.zip" "$name-setup.exe"
