# `cpack` in the build folder makes a .deb of all that `cmake --install` installs, with a
# systemd service and man pages.
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tictactoe RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The tictactoe authors <nobody@tictactoe.invalid>" CACHE STRING
    "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "A game server with a browser board, a terminal client, an engine,\nand C++ libraries.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE 1)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_DEPENDS adduser)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)  # For Web Push.
# Only a program that links tictactoe::client needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libgrpc++-dev, libprotobuf-dev, protobuf-compiler-grpc")

set(debian ${CMAKE_CURRENT_LIST_DIR}/debian)
set(CPACK_PRE_BUILD_SCRIPTS ${debian}/add_files.cmake)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${debian}/postinst ${debian}/prerm ${debian}/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
