#!/usr/bin/env bash
# Parses each source file of the product by itself. In the build, a file sees what the others in its folder include.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

read -ra flags <<<"$(pkg-config --cflags Qt6Charts Qt6DBus Qt6Network Qt6Sql Qt6Svg libmariadb tomlplusplus)"
compile=(clang++-19 -std=c++20 -fPIC -w -I. '-DJOINWATCH_VERSION=""' "${flags[@]}")

# Parsing these again for each file would take most of the time. Their absence from a file goes unnoticed.
# check FOLDER HEADER...
check() {
    printf '#include <%s>\n' algorithm chrono functional map optional variant vector QCoreApplication QMap "${@:2}" \
        >"$work/common.h"
    "${compile[@]}" -fpch-instantiate-templates -x c++-header "$work/common.h" -o "$work/common.pch"
    find "$1" -name '*.cpp' -print0 |
        xargs -0 -n 1 -P "$(nproc)" "${compile[@]}" -include-pch "$work/common.pch" -fsyntax-only
}

check models
check app
check ui QWidget
