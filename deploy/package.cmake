# `cpack` in the build folder makes a .deb of all that `cmake --install` installs.
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tictactoe RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The tictactoe authors")
set(CPACK_PACKAGE_DESCRIPTION
    "A game server with a browser board, a terminal client, an engine, and C++ libraries.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)  # For Web Push.
# Only a program that links tictactoe::client needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libgrpc++-dev, libprotobuf-dev, protobuf-compiler-grpc")
include(CPack)
