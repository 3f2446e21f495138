cmake_minimum_required(VERSION 3.25)
project(JoinWatch VERSION 0.1.0 DESCRIPTION "Update rates and join fan-out between MySQL and OpenSearch" LANGUAGES CXX)

option(JOINWATCH_TESTS "Build the tests, the lab and the benchmarks" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_AUTOMOC ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets Charts Network Sql LinguistTools)
find_package(Qt6Keychain REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(absl REQUIRED)
find_package(simdjson REQUIRED)
find_package(PkgConfig REQUIRED)
# Connector/C 3.4 skips its checks of a certificate on loopback, and may log in before it makes them.
pkg_check_modules(Native REQUIRED IMPORTED_TARGET libmariadb<3.4 libzstd libdeflate)

find_program(CCACHE ccache)
if(CCACHE AND CMAKE_DISABLE_PRECOMPILE_HEADERS)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD AND NOT WIN32)
    add_link_options(-fuse-ld=mold)
endif()
if(LINUX)
    add_link_options(LINKER:-z,relro,-z,now)
endif()
if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endif()
add_compile_definitions(QT_NO_FOREACH QT_DISABLE_DEPRECATED_BEFORE=0x060400 JOINWATCH_VERSION="${PROJECT_VERSION}")
if(WIN32)
    add_compile_definitions(NOMINMAX NOGDI WIN32_LEAN_AND_MEAN)
endif()
include_directories(${PROJECT_SOURCE_DIR})

# Gives a target every source below a folder. Unity builds compile each subfolder as one unit.
function(joinwatch_sources target folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    list(FILTER sources EXCLUDE REGEX "/(main|[a-z_]+_main)\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH parent)
        cmake_path(GET parent FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    target_sources(${target} PRIVATE ${sources})
    # Without the second property, moc misses a file that the glob finds in an existing build folder.
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP AUTOGEN_TARGET_DEPENDS "${sources}")
    target_precompile_headers(${target} PRIVATE
        <QDateTime> <QHash> <QJsonObject> <QObject> <QCoreApplication> <algorithm> <chrono> <map> <span> ${ARGN})
endfunction()

add_library(joinwatch_models STATIC)
joinwatch_sources(joinwatch_models models)
target_link_libraries(joinwatch_models PUBLIC Qt6::Core PRIVATE tomlplusplus::tomlplusplus ${YAML_CPP_LIBRARIES})
file(GLOB_RECURSE resources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    resources/icons/* resources/templates/* resources/examples/*)
qt_add_resources(joinwatch_models resources PREFIX / BASE resources FILES ${resources})

# The only calls of the system's own. The headers in app/platform say what each system's folder provides.
add_library(joinwatch_platform STATIC)
if(WIN32)
    joinwatch_sources(joinwatch_platform app/platform/windows)
    target_link_libraries(joinwatch_platform PRIVATE ws2_32)
else()
    joinwatch_sources(joinwatch_platform app/platform/posix)
endif()
target_link_libraries(joinwatch_platform PUBLIC Qt6::Core)

# What all of the back end shares: the files at the top of app.
add_library(joinwatch_app STATIC app/files.cpp app/files.h app/source.h app/worker_failure.h)
target_link_libraries(joinwatch_app PUBLIC joinwatch_models joinwatch_platform)

# A library for one folder of app, which may use those that are listed and what they use. tests.cmake holds it to that.
add_library(joinwatch_backend INTERFACE)
function(joinwatch_backend_folder folder)
    add_library(joinwatch_${folder} STATIC)
    joinwatch_sources(joinwatch_${folder} app/${folder} <thread>)
    target_link_libraries(joinwatch_${folder} PUBLIC joinwatch_app ${ARGN})
    target_link_libraries(joinwatch_backend INTERFACE joinwatch_${folder})
endfunction()

joinwatch_backend_folder(mysql Qt6::Network PkgConfig::Native)
joinwatch_backend_folder(login joinwatch_mysql Qt6Keychain::Qt6Keychain)
joinwatch_backend_folder(binlog joinwatch_mysql absl::flat_hash_map absl::flat_hash_set)
joinwatch_backend_folder(counting joinwatch_binlog)
joinwatch_backend_folder(fanout joinwatch_counting)
joinwatch_backend_folder(authors joinwatch_binlog)
joinwatch_backend_folder(watch joinwatch_fanout joinwatch_authors)
joinwatch_backend_folder(search joinwatch_fanout joinwatch_login)
target_link_libraries(joinwatch_search PRIVATE simdjson::simdjson)
joinwatch_backend_folder(recording Qt6::Sql PkgConfig::Native)
joinwatch_backend_folder(monitor joinwatch_watch joinwatch_search joinwatch_recording)
joinwatch_backend_folder(plan joinwatch_fanout)
joinwatch_backend_folder(verify joinwatch_watch joinwatch_search)
joinwatch_backend_folder(doctor joinwatch_search)
joinwatch_backend_folder(setup joinwatch_doctor)
joinwatch_backend_folder(commands joinwatch_monitor joinwatch_setup joinwatch_plan joinwatch_verify)

add_library(joinwatch_ui STATIC)
joinwatch_sources(joinwatch_ui ui <QApplication> <QBoxLayout> <QLabel> <QPainter> <QTableView>)
target_link_libraries(joinwatch_ui PUBLIC joinwatch_models Qt6::Widgets PRIVATE Qt6::Charts)
if(NOT WIN32)
    find_package(Qt6 REQUIRED COMPONENTS Svg)
    target_link_libraries(joinwatch_ui PUBLIC Qt6::Svg)
endif()
if(UNIX AND NOT APPLE)
    find_package(Qt6 REQUIRED COMPONENTS DBus)
    target_link_libraries(joinwatch_ui PUBLIC Qt6::DBus)
endif()

# app/main is the only place that knows both the window and the back end.
add_library(joinwatch_main STATIC)
joinwatch_sources(joinwatch_main app/main <QApplication>)
target_link_libraries(joinwatch_main PUBLIC joinwatch_backend joinwatch_ui)
add_executable(joinwatch app/main/main.cpp)
target_link_libraries(joinwatch PRIVATE joinwatch_main)

# This also makes the target update_translations, which brings the .ts file up to date with the sources.
file(GLOB_RECURSE translated_sources app/*.cpp app/*.h models/*.cpp models/*.h ui/*.cpp ui/*.h)
qt_add_translations(joinwatch TS_FILES resources/translations/joinwatch_zh_CN.ts RESOURCE_PREFIX /translations
    SOURCES ${translated_sources} INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}
    LUPDATE_OPTIONS -locations none -no-obsolete LRELEASE_OPTIONS -silent -nounfinished)

include(resources/packaging/packaging.cmake)

if(JOINWATCH_TESTS)
    enable_testing()
    include(tests/tests.cmake)
endif()
