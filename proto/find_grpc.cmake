# Used by the build and by the installed package.
find_package(Threads REQUIRED)
# Debian's Protobuf has no package file of its own, so CMake's module stands in.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(absl CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(gRPC CONFIG REQUIRED)
