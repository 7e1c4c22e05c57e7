option(TICTACTOE_BUILD_FUZZERS "Build the libFuzzer targets; needs Clang and a sanitizer" OFF)

add_subdirectory(bench)

# Tests compile much sooner with less optimisation.
add_compile_options(-O0)

add_library(test_support STATIC support/postgres.cc support/process.cc)
target_compile_definitions(test_support PRIVATE TICTACTOE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC Threads::Threads)

add_library(test_server STATIC
  support/api.cc support/greedy_peer.cc support/http_call.cc support/http_rpc.cc support/leaks.cc
  support/server.cc support/socket_rpc.cc)
set_source_files_properties(support/socket_rpc.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_server SYSTEM PRIVATE ${BEAST_INCLUDE_DIR})
set_target_properties(test_server PROPERTIES UNITY_BUILD ON)
target_link_libraries(test_server PUBLIC test_support tictactoe_proto absl::status absl::str_format PRIVATE CURL::libcurl OpenSSL::SSL)

add_library(test_faulty_database STATIC faults/faulty_database.cc)
target_link_libraries(test_faulty_database PUBLIC tictactoe_sql)

add_library(test_faulty_disk STATIC faults/faulty_disk.cc)
target_link_libraries(test_faulty_disk PRIVATE SQLite::SQLite3)
add_library(faulty_disk MODULE faults/preload.cc)
target_link_libraries(faulty_disk PRIVATE test_faulty_disk)
set_target_properties(faulty_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_library(test_checkers STATIC robustness/acts.cc robustness/checkers.cc robustness/evenings.cc
  robustness/evening_checkers.cc robustness/lives.cc)
set_target_properties(test_checkers PROPERTIES UNITY_BUILD ON)
target_link_libraries(test_checkers PUBLIC tictactoe_messages tictactoe::engine absl::statusor absl::strings absl::time)

add_executable(tictactoe-robustness robustness/clusters.cc robustness/cutter.cc robustness/main.cc robustness/users.cc)
target_link_libraries(tictactoe-robustness PRIVATE test_checkers test_faulty_disk test_server tictactoe::client tictactoe_command_line)
add_test(NAME robustness COMMAND tictactoe-robustness --moves=1000 --faults=10)
add_test(NAME robustness_on_sqlite COMMAND tictactoe-robustness --moves=1000 --faults=8 --sqlite)
add_test(NAME rolling_restart COMMAND tictactoe-robustness --moves=500 --faults=3 --rolling)

# All that ctest needs, without the benchmarks.
add_custom_target(tests DEPENDS faulty_disk tictactoe tictactoe-engine tictactoe-match tictactoe-robustness
  tictactoe-sample tictactoe-server)

# A GoogleTest program, run in SHARDS parts at once.
function(tictactoe_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SHARDS "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  add_dependencies(tests ${name})
  target_link_libraries(${name} PRIVATE GTest::gmock_main test_support tictactoe::engine ${arg_LIBRARIES})
  foreach(shard RANGE 1 ${arg_SHARDS})
    math(EXPR index "${shard} - 1")
    add_test(NAME ${name}.${shard} COMMAND ${name})
    set_tests_properties(${name}.${shard} PROPERTIES TIMEOUT 1200
      ENVIRONMENT "TICTACTOE_LOG_EVERY_CALL=1;GTEST_TOTAL_SHARDS=${arg_SHARDS};GTEST_SHARD_INDEX=${index}")
  endforeach()
endfunction()

# A test that walks the RPCs needs every proto's descriptors, also of those that it does not name.
add_library(test_all_messages INTERFACE)
target_link_libraries(test_all_messages INTERFACE tictactoe_messages $<TARGET_OBJECTS:tictactoe_messages>)

foreach(folder contract end_to_end features neighbours service terminal)
  file(GLOB ${folder}_sources CONFIGURE_DEPENDS ${folder}/*.cc)
endforeach()

add_subdirectory(engine)
tictactoe_test(core_tests SHARDS 1
  SOURCES robustness/checkers_test.cc ${service_sources}
  LIBRARIES test_all_messages test_checkers test_faulty_database test_faulty_disk tictactoe_core)
tictactoe_test(simulation_tests SHARDS 1
  SOURCES simulation/crowd.cc simulation/simulation_test.cc simulation/world.cc
  LIBRARIES test_checkers test_faulty_database tictactoe_lobby tictactoe_players tictactoe_ratings
    tictactoe_tournaments)
set_tests_properties(simulation_tests.1 PROPERTIES COST 1000 TIMEOUT 1800)  # It is the longest.
target_compile_options(simulation_tests PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(core_tests simulation_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
tictactoe_test(feature_tests SHARDS 1
  SOURCES ${features_sources} LIBRARIES tictactoe_lobby tictactoe_ratings tictactoe_tournaments)
set_target_properties(feature_tests PROPERTIES UNITY_BUILD ON)
tictactoe_test(end_to_end_tests SHARDS 4
  SOURCES ${end_to_end_sources} ${terminal_sources}
  LIBRARIES test_all_messages test_faulty_disk test_server tictactoe::client)
tictactoe_test(contract_tests SHARDS 1 SOURCES ${contract_sources} LIBRARIES test_all_messages test_server)
tictactoe_test(neighbour_tests SHARDS 1 SOURCES ${neighbours_sources} LIBRARIES test_server)
set_tests_properties(neighbour_tests.1 PROPERTIES RUN_SERIAL ON)  # It brings its own load.
set_target_properties(contract_tests end_to_end_tests neighbour_tests
  PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Every test of the contract runs again through each other door.
add_test(NAME contract_over_http COMMAND contract_tests)
set_tests_properties(contract_over_http PROPERTIES TIMEOUT 1200 ENVIRONMENT
  "TICTACTOE_LOG_EVERY_CALL=1;TICTACTOE_TEST_DOOR=http;TICTACTOE_REPLIES=${PROJECT_BINARY_DIR}/replies.jsonl")
add_test(NAME contract_over_socket COMMAND contract_tests)
set_tests_properties(contract_over_socket PROPERTIES TIMEOUT 1200 ENVIRONMENT
  "TICTACTOE_LOG_EVERY_CALL=1;TICTACTOE_TEST_DOOR=socket")

if(TICTACTOE_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
