# Install rules, and a Debian package from `cpack` in the build folder.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/joinwatch)

set(packaging ${CMAKE_CURRENT_LIST_DIR})
if(WIN32)
    set(CMAKE_INSTALL_DOCDIR manual)
    include(${packaging}/windows/windows.cmake)
else()
    install(TARGETS joinwatch)
endif()
# The manual keeps the layout of the source tree, so that its links work.
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES resources/examples/shop.toml resources/examples/joinwatch.rules.yml
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/resources/examples)

if(UNIX AND NOT APPLE)
    set(share ${CMAKE_INSTALL_DATADIR})
    install(FILES ${packaging}/joinwatch.desktop DESTINATION ${share}/applications)
    install(FILES ${packaging}/joinwatch.mime.xml DESTINATION ${share}/mime/packages RENAME joinwatch.xml)
    install(FILES ${packaging}/local.joinwatch.joinwatch.metainfo.xml DESTINATION ${share}/metainfo)
    install(FILES resources/icons/joinwatch.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
    install(FILES ${packaging}/joinwatch.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${packaging}/joinwatch@.service DESTINATION lib/systemd/system)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME joinwatch)
# The project has no address. Whoever publishes a package gives theirs: cpack -D CPACK_PACKAGE_CONTACT="Name <address>".
set(CPACK_PACKAGE_CONTACT "The JoinWatch maintainers")
set(CPACK_PACKAGE_DESCRIPTION "A desktop dashboard for DBAs. It reads MySQL's binlog, shows update rates and
join fan-out against the sync limits of Alibaba Cloud OpenSearch, and drafts
the support ticket. It also runs with no display, as a check or a recorder.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PRE_BUILD_SCRIPTS ${packaging}/debian/arrange_docs.cmake)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${packaging}/debian/postinst ${packaging}/debian/prerm ${packaging}/debian/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# What is loaded rather than linked: Qt's plugins, the trusted roots, fonts, and QtKeychain's way to the keyring.
# Without a Chinese font, Chinese table names and keys would be boxes in every picture.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libqt6sql6-sqlite, qt6-qpa-plugins, ca-certificates, fonts-inter, \
fonts-wqy-microhei | fonts-noto-cjk, libsecret-1-0")
# my_print_defaults reads option files. It is not required, since its package would displace Oracle's client.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mariadb-client-core | virtual-mysql-client-core, qt6-translations-l10n, qt6-wayland")
include(CPack)
