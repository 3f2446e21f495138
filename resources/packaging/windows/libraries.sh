# shellcheck shell=bash
# Cross-builds the libraries from Debian's sources, once, into the cache. Sourced after tests/setup.sh.
# shellcheck source=resources/packaging/debian_source.sh
source "${root:?}/resources/packaging/debian_source.sh"

# In the order in which they build.
# shellcheck disable=SC2034 # For the script that sources this.
libraries=(sqlite3 qt6-base qt6-charts qtkeychain mariadb libzstd libdeflate simdjson yaml-cpp abseil tomlplusplus)
prefix=${cache:?}/windows
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
cross=(-G Ninja --log-level=WARNING -Wno-dev --no-warn-unused-cli --toolchain "$root/resources/packaging/windows/toolchain.cmake"
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_INSTALL_PREFIX="$prefix"
    -DQT_HOST_PATH=/usr -DQT_HOST_PATH_CMAKE_DIR="$(qmake6 -query QT_INSTALL_LIBS)/cmake")

# cross_build SOURCE OPTION...
cross_build() {
    cmake -S "$1" -B . "${cross[@]}" -DBUILD_TESTING=OFF "${@:2}"
    cmake --build . --parallel "$jobs"
    cmake --install . --strip >/dev/null
}

# describe_library NAME VERSION INCLUDE_FOLDER LIBRARY, for one that gives pkg-config no file on Windows.
describe_library() {
    printf '%s\n' "Name: $1" "Description:" "Version: $2" "Cflags: -I$prefix/$3" "Libs: -L$prefix/lib -l$4" \
        >"$PKG_CONFIG_LIBDIR/$1.pc"
}

# Each recipe is named after a source package, gets its folder, and runs in a build folder of its own.

recipe_sqlite3() {
    "$1/configure" --quiet --disable-tcl
    make --silent sqlite3.c
    x86_64-w64-mingw32-gcc-posix -O2 -DSQLITE_ENABLE_COLUMN_METADATA -DSQLITE_OMIT_LOAD_EXTENSION -c sqlite3.c
    x86_64-w64-mingw32-ar rcs "$prefix/lib/libsqlite3.a" sqlite3.o
    cp sqlite3.h "$prefix/include"
}

recipe_qt6-base() {
    # MinGW frees a thread_local before its destructor runs, so a thread that has used a regular expression could crash
    # as it ends. This leaves those destructors out. Qt has three: for two animation timers and a rarely needed stack.
    echo 'int __cxa_thread_atexit(void) { return 0; }' | x86_64-w64-mingw32-gcc-posix -x c -c - -o thread_exit.o
    cross_build "$1" -DCMAKE_SHARED_LINKER_FLAGS="$PWD/thread_exit.o" \
        -DINPUT_opengl=no -DFEATURE_{optimize_size,schannel,system_sqlite}=ON \
        -DFEATURE_{concurrent,dbus,printsupport,xml,pkg_config,openssl,vulkan,tabletevent,tuiotouch,freetype}=OFF \
        -DFEATURE_{mimetype,jalalicalendar,islamiccivilcalendar,transposeproxymodel,concatenatetablesproxymodel}=OFF \
        -DFEATURE_{gif,jpeg,movie,textmarkdownwriter,textodfwriter,undocommand,direct2d,directwrite3}=OFF \
        -DFEATURE_{dtls,dnslookup,networkdiskcache,networklistmanager,sqlmodel,sql_odbc,sql_mysql,zstd,style_windowsvista}=OFF \
        -DFEATURE_{mdiarea,wizard,colordialog,fontdialog,fontcombobox,errormessage,columnview,datawidgetmapper}=OFF \
        -DFEATURE_{lcdnumber,dial,splashscreen,toolbox,commandlinkbutton,keysequenceedit}=OFF
}

recipe_qt6-charts() {
    cross_build "$1" -DFEATURE_charts_{spline,area,scatter,bar,pie,boxplot,candlestick}_chart=OFF \
        -DFEATURE_charts_datetime_axis=OFF
}

recipe_qtkeychain() {
    cross_build "$1" -DBUILD_WITH_QT6=ON -DBUILD_TRANSLATIONS=OFF
}

# Connector/C alone, on Schannel. Its ways to log in are built in, so that no plugin has to be found.
# It needs nothing newer than Windows 7's headers, and Wine refuses an authority's file in the later ones' structure.
recipe_mariadb() {
    CFLAGS=-D_WIN32_WINNT=0x0601 cross_build "$1/libmariadb" \
        -DWITH_UNIT_TESTS=OFF -DWITH_CURL=OFF -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF \
        -DINSTALL_LIBDIR=lib -DINSTALL_PLUGINDIR=lib/plugin \
        -DCLIENT_PLUGIN_{CACHING_SHA2_PASSWORD,SHA256_PASSWORD,CLIENT_ED25519,MYSQL_CLEAR_PASSWORD,DIALOG}=STATIC \
        -DCLIENT_PLUGIN_{AUTH_GSSAPI_CLIENT,ZSTD}=OFF
    describe_library libmariadb "$(grep -oP 'PACKAGE_VERSION "\K[^"]+' include/mariadb_version.h)" include/mariadb libmariadb
}

recipe_libzstd() {
    cross_build "$1/build/cmake" -DZSTD_{BUILD_PROGRAMS,BUILD_SHARED,LEGACY_SUPPORT,MULTITHREAD_SUPPORT}=OFF
}

recipe_libdeflate() {
    x86_64-w64-mingw32-gcc-posix -O2 -Wa,-muse-unaligned-vector-move -I"$1" -c "$1"/lib/{,x86/}*.c
    x86_64-w64-mingw32-ar rcs "$prefix/lib/libdeflate.a" ./*.o
    cp "$1/libdeflate.h" "$prefix/include"
    describe_library libdeflate "$(grep -oP 'VERSION_STRING\s+"\K[^"]+' "$1/libdeflate.h")" include deflate
}

recipe_simdjson() {
    cross_build "$1" -DSIMDJSON_DEVELOPER_MODE=OFF
}

recipe_yaml-cpp() {
    cross_build "$1" -DYAML_CPP_BUILD_{TESTS,TOOLS,CONTRIB}=OFF
}

recipe_abseil() {
    cross_build "$1" -DCMAKE_CXX_STANDARD=20 -DABSL_PROPAGATE_CXX_STD=ON
}

recipe_tomlplusplus() {
    cross_build "$1"
}

# build_library PACKAGE. Its stamp holds the recipe, so that a changed recipe runs again.
build_library() {
    local stamp=$prefix/stamps/$1 work=$prefix/work/$1 recipe sources
    recipe=$(declare -f "recipe_$1")
    if [[ -f $stamp && $(<"$stamp") == "$recipe" ]]; then
        return
    fi
    say "Building $1 for Windows in $prefix"
    sources=$(debian_source "$1")
    mkdir -p "$prefix"/{stamps,include,lib/pkgconfig} "$work"
    (
        cd "$work" || exit
        "recipe_$1" "$sources"
    ) >&2
    printf '%s\n' "$recipe" >"$stamp"
    rm -rf "$work"
}
