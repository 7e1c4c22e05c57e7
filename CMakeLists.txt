cmake_minimum_required(VERSION 3.25)
include(engine/cmake/version.cmake)
project(tictactoe VERSION ${TICTACTOE_VERSION} LANGUAGES CXX
        DESCRIPTION "gRPC service for classic and Ultimate tic-tac-toe")
include(engine/cmake/settings.cmake)

# Both are off inside another project, which then gets the engine and needs no gRPC.
option(TICTACTOE_BUILD_SERVICE "Build the server, the client and their protos" ${PROJECT_IS_TOP_LEVEL})
option(TICTACTOE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

add_subdirectory(engine)
if(NOT TICTACTOE_BUILD_SERVICE)
  return()
endif()

include(deploy/find_packages.cmake)
include(proto/find_grpc.cmake)
include_directories(${PROJECT_SOURCE_DIR})
add_subdirectory(proto)
add_subdirectory(service)
add_subdirectory(clients)
if(PROJECT_IS_TOP_LEVEL)
  include(deploy/package.cmake)
endif()
if(TICTACTOE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
