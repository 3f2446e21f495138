find_package(Qt6 REQUIRED COMPONENTS Test)

# The lab runs on Linux only. Windows leaves out what needs it, D-Bus or the openssl program.
if(WIN32)
    file(GLOB_RECURSE linux_only CONFIGURE_DEPENDS
        tests/scoreboard/served/* tests/app/search_http_test.cpp tests/ui/status_notifier_test.cpp)
    set_source_files_properties(${linux_only} PROPERTIES HEADER_FILE_ONLY ON SKIP_AUTOGEN ON)
endif()

add_library(joinwatch_test_support STATIC)
joinwatch_sources(joinwatch_test_support tests/support <QTest>)
target_link_libraries(joinwatch_test_support PUBLIC joinwatch_models Qt6::Network Qt6::Test)

# It plays hours of a pipeline's life in a second, so it is optimised in every build.
add_library(joinwatch_scoreboard STATIC)
joinwatch_sources(joinwatch_scoreboard tests/scoreboard <deque>)
target_link_libraries(joinwatch_scoreboard PUBLIC joinwatch_backend)
target_compile_options(joinwatch_scoreboard PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)

# One executable per folder, and one CTest test per <name>_test.cpp in it.
function(joinwatch_test_folder folder)
    add_executable(test_${folder} tests/support/main.cpp)
    joinwatch_sources(test_${folder} tests/${folder} <QTest> <QSignalSpy>)
    target_link_libraries(test_${folder} PRIVATE joinwatch_test_support ${ARGN})
    target_compile_options(test_${folder} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>) # Builds in half the time.
    file(GLOB_RECURSE suites CONFIGURE_DEPENDS tests/${folder}/*_test.cpp)
    list(REMOVE_ITEM suites ${linux_only})
    foreach(suite IN LISTS suites)
        cmake_path(GET suite STEM name)
        string(REGEX REPLACE "_test$" "" name ${name})
        add_test(NAME ${folder}/${name} COMMAND test_${folder} ${name})
        set_tests_properties(${folder}/${name} PROPERTIES LABELS ${folder} TIMEOUT 600)
    endforeach()
endfunction()

joinwatch_test_folder(models)
joinwatch_test_folder(app joinwatch_scoreboard)
joinwatch_test_folder(ui joinwatch_ui)
if(WIN32)
    return()
endif()

# The lab shares no code with the product, so that its tally is an independent truth.
add_library(joinwatch_lab STATIC)
joinwatch_sources(joinwatch_lab tests/lab <QProcess> <thread>)
target_link_libraries(joinwatch_lab PUBLIC Qt6::Network PkgConfig::Native PRIVATE Qt6::Test)
target_link_libraries(joinwatch_scoreboard PUBLIC joinwatch_lab)
add_executable(joinwatch-lab tests/lab/lab_main.cpp)
target_link_libraries(joinwatch-lab PRIVATE joinwatch_lab)

# A program finds a symbol in any of its libraries. So each folder of app is also linked whole, with only what it lists.
add_library(joinwatch_empty_main OBJECT tests/support/empty_main.cpp)
get_target_property(backend_folders joinwatch_backend INTERFACE_LINK_LIBRARIES)
foreach(folder IN LISTS backend_folders)
    add_executable(${folder}_alone)
    target_link_libraries(${folder}_alone PRIVATE joinwatch_empty_main $<LINK_LIBRARY:WHOLE_ARCHIVE,${folder}>)
    set_target_properties(${folder}_alone PROPERTIES AUTOMOC OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/alone)
endforeach()

joinwatch_test_folder(integration joinwatch_backend joinwatch_lab util) # openpty is there before glibc 2.34.
joinwatch_test_folder(main joinwatch_main joinwatch_lab)

# Benchmarks print figures and pass no judgement on them, so CTest does not run them: tests/bench/run does.
add_executable(bench tests/support/main.cpp)
joinwatch_sources(bench tests/bench <QTest> <QSignalSpy>)
target_link_libraries(bench PRIVATE joinwatch_test_support joinwatch_ui joinwatch_scoreboard)

# These run the built program as a user does, or the one that the variable names.
foreach(target test_integration bench)
    add_dependencies(${target} joinwatch)
    target_compile_definitions(${target} PRIVATE
        "JOINWATCH_BINARY=qEnvironmentVariable(\"JOINWATCH_BINARY\", QStringLiteral(\"$<TARGET_FILE:joinwatch>\"))")
endforeach()
