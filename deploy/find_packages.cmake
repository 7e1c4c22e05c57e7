# Looks for everything that the service needs, and names all that is missing in one message.
set(missing "")

# `found` is the variable that the search has set, and `package` is Debian's name.
macro(tictactoe_need found package)
  if(NOT ${found})
    list(APPEND missing ${package})
  endif()
endmacro()

find_package(OpenSSL 3 QUIET)
tictactoe_need(OpenSSL_FOUND libssl-dev)
find_package(ZLIB QUIET)
tictactoe_need(ZLIB_FOUND zlib1g-dev)
find_package(PostgreSQL 14 QUIET)
tictactoe_need(PostgreSQL_FOUND libpq-dev)
find_package(SQLite3 3.35 QUIET)
tictactoe_need(SQLite3_FOUND libsqlite3-dev)
if(SQLite3_FOUND)
  find_package(SQLiteCpp CONFIG QUIET)
endif()
tictactoe_need(SQLiteCpp_FOUND libsqlitecpp-dev)
find_package(spdlog CONFIG QUIET)
tictactoe_need(spdlog_FOUND libspdlog-dev)
find_package(absl CONFIG QUIET)
tictactoe_need(absl_FOUND libabsl-dev)
find_library(MICROHTTPD_LIBRARY microhttpd)
tictactoe_need(MICROHTTPD_LIBRARY libmicrohttpd-dev)
find_library(PROMETHEUS_CORE_LIBRARY prometheus-cpp-core)
tictactoe_need(PROMETHEUS_CORE_LIBRARY prometheus-cpp-dev)

# The package files of these two stop at the first part that they lack, so the parts are sought here.
find_library(PROTOBUF_PRESENT protobuf)
tictactoe_need(PROTOBUF_PRESENT libprotobuf-dev)
find_program(PROTOC_PRESENT protoc)
tictactoe_need(PROTOC_PRESENT protobuf-compiler)
find_library(GRPC_PRESENT grpc++)
tictactoe_need(GRPC_PRESENT libgrpc++-dev)
find_program(GRPC_PLUGIN_PRESENT grpc_cpp_plugin)
tictactoe_need(GRPC_PLUGIN_PRESENT protobuf-compiler-grpc)

find_path(TICTACTOE_GOOGLEAPIS_DIR google/rpc/error_details.proto
  PATHS /usr/share/gocode/src/github.com/gogo/googleapis
  DOC "The folder that holds google/rpc/error_details.proto")
tictactoe_need(TICTACTOE_GOOGLEAPIS_DIR golang-github-gogo-googleapis-dev)

if(TICTACTOE_BUILD_TESTS)
  find_package(GTest CONFIG QUIET)
  tictactoe_need(GTest_FOUND "libgmock-dev;libgtest-dev")
  find_package(benchmark CONFIG QUIET)
  tictactoe_need(benchmark_FOUND libbenchmark-dev)
  find_library(NGHTTP2_LIBRARY nghttp2)
  tictactoe_need(NGHTTP2_LIBRARY libnghttp2-dev)
endif()

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "These packages are missing, by their Debian names: ${missing}\n"
    "On Debian or Ubuntu, `deploy/install-packages build test` installs them.")
endif()
