# The folder that make_packages.sh packs.
enable_language(RC)
configure_file(${CMAKE_CURRENT_LIST_DIR}/joinwatch.rc.in joinwatch.rc @ONLY)
target_sources(joinwatch PRIVATE ${PROJECT_BINARY_DIR}/joinwatch.rc)

# A program either gets a console, which its shell waits for, or never has one. So there are two copies that differ in
# that flag alone. A shell tries .com before .exe.
set_target_properties(joinwatch PROPERTIES SUFFIX .com)
set(window_program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/joinwatch.exe)
add_custom_command(TARGET joinwatch POST_BUILD BYPRODUCTS ${window_program}
    COMMAND ${CMAKE_OBJCOPY} --strip-all --subsystem windows $<TARGET_FILE:joinwatch> ${window_program})
install(TARGETS joinwatch DESTINATION .)
install(PROGRAMS ${window_program} DESTINATION .)

install(IMPORTED_RUNTIME_ARTIFACTS Qt6::Core Qt6::Gui Qt6::Widgets Qt6::Network Qt6::Sql Qt6::Charts
    qt6keychain RUNTIME DESTINATION .)
install(FILES $<TARGET_FILE:Qt6::QWindowsIntegrationPlugin> DESTINATION plugins/platforms)
install(FILES $<TARGET_FILE:Qt6::QSchannelBackendPlugin> DESTINATION plugins/tls)
install(FILES $<TARGET_FILE:Qt6::QSQLiteDriverPlugin> DESTINATION plugins/sqldrivers)
install(FILES ${CMAKE_FIND_ROOT_PATH}/lib/libmariadb.dll ${CMAKE_CURRENT_LIST_DIR}/qt.conf DESTINATION .)
install(FILES ${QT_HOST_PATH}/share/qt6/translations/qtbase_zh_CN.qm DESTINATION translations)
foreach(runtime libstdc++-6 libgcc_s_seh-1 libssp-0 libwinpthread-1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime}.dll
        OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    install(FILES ${path} DESTINATION .)
endforeach()
