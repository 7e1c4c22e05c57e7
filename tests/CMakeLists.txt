option(TICTACTOE_BUILD_FUZZERS "Build the libFuzzer targets; needs Clang and a sanitizer" OFF)

add_subdirectory(bench)

# Tests compile much sooner with less optimisation.
add_compile_options(-O0)

add_library(test_support STATIC support/postgres.cc support/process.cc)
target_compile_definitions(test_support PRIVATE TICTACTOE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC Threads::Threads)

find_package(CURL 7.84 REQUIRED)
add_library(test_server STATIC
  support/api.cc support/http_call.cc support/http_rpc.cc support/leaks.cc support/server.cc)
set_target_properties(test_server PROPERTIES UNITY_BUILD ON)
target_link_libraries(test_server PUBLIC test_support tictactoe_proto absl::status absl::str_format PRIVATE CURL::libcurl)

add_library(test_faulty_database STATIC faults/faulty_database.cc)
target_link_libraries(test_faulty_database PUBLIC tictactoe_store)

add_library(test_faulty_disk STATIC faults/faulty_disk.cc)
target_link_libraries(test_faulty_disk PRIVATE SQLite::SQLite3)
add_library(faulty_disk MODULE faults/preload.cc)
target_link_libraries(faulty_disk PRIVATE test_faulty_disk)
set_target_properties(faulty_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_library(test_checkers STATIC robustness/acts.cc robustness/checkers.cc)
target_link_libraries(test_checkers PUBLIC tictactoe_messages tictactoe::engine absl::strings)

add_executable(tictactoe-robustness robustness/clusters.cc robustness/cutter.cc robustness/main.cc robustness/users.cc)
target_link_libraries(tictactoe-robustness PRIVATE test_checkers test_faulty_disk test_server tictactoe::client tictactoe_command_line)
add_test(NAME robustness COMMAND tictactoe-robustness --moves=1000 --faults=9)
add_test(NAME robustness_on_sqlite COMMAND tictactoe-robustness --moves=1000 --faults=7 --sqlite)
add_test(NAME rolling_restart COMMAND tictactoe-robustness --moves=500 --faults=3 --rolling)

# All that ctest needs, without the benchmarks.
add_custom_target(tests DEPENDS faulty_disk tictactoe tictactoe-engine tictactoe-match tictactoe-robustness tictactoe-server)

# A GoogleTest program, run in SHARDS parts at once.
function(tictactoe_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SHARDS "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  add_dependencies(tests ${name})
  target_link_libraries(${name} PRIVATE GTest::gmock_main test_support tictactoe::engine ${arg_LIBRARIES})
  foreach(shard RANGE 1 ${arg_SHARDS})
    math(EXPR index "${shard} - 1")
    add_test(NAME ${name}.${shard} COMMAND ${name})
    set_tests_properties(${name}.${shard} PROPERTIES TIMEOUT 600
      ENVIRONMENT "TICTACTOE_LOG_EVERY_CALL=1;GTEST_TOTAL_SHARDS=${arg_SHARDS};GTEST_SHARD_INDEX=${index}")
  endforeach()
endfunction()

add_subdirectory(engine)
tictactoe_test(core_tests SHARDS 1
  SOURCES robustness/checkers_test.cc service/base_test.cc service/core_test.cc service/decide_test.cc
          service/expiry_pace_test.cc service/faults_test.cc service/feed_store_test.cc service/json_test.cc
          service/libpq_test.cc service/model_test.cc service/store_test.cc
  LIBRARIES test_checkers test_faulty_database test_faulty_disk tictactoe_backends tictactoe_core)
tictactoe_test(simulation_tests SHARDS 1
  SOURCES simulation/crowd.cc simulation/simulation_test.cc simulation/world.cc
  LIBRARIES test_checkers test_faulty_database tictactoe_backends tictactoe_core)
target_compile_options(simulation_tests PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(core_tests simulation_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
tictactoe_test(end_to_end_tests SHARDS 4
  SOURCES end_to_end/agreements_test.cc end_to_end/analysis_test.cc
          end_to_end/bad_day_test.cc end_to_end/bots_test.cc
          end_to_end/callers_file_test.cc end_to_end/callers_test.cc end_to_end/cli_agreements_test.cc end_to_end/damage_test.cc
          end_to_end/durability_test.cc end_to_end/feed_test.cc end_to_end/host_test.cc
          end_to_end/http_limits_test.cc end_to_end/http_test.cc
          end_to_end/life_test.cc end_to_end/operation_test.cc end_to_end/outage_test.cc
          end_to_end/play_test.cc end_to_end/programs_test.cc end_to_end/prompt_test.cc
          end_to_end/races_test.cc end_to_end/released_test.cc end_to_end/replicas_test.cc
          end_to_end/security_test.cc end_to_end/terminal_test.cc end_to_end/watch_test.cc
  LIBRARIES test_faulty_disk test_server)
set_target_properties(end_to_end_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_subdirectory(terminal)

# The tests of the contract run once more, through the other door.
set(contract Agreements Analysis Analyst Bots CallersFile Expiry Feed FeedRetention Heartbeat Life Play Security Watch)
list(JOIN contract ".*:" contract)
add_test(NAME contract_over_http COMMAND end_to_end_tests --gtest_filter=${contract}.*)
set_tests_properties(contract_over_http PROPERTIES TIMEOUT 600 ENVIRONMENT
  "TICTACTOE_LOG_EVERY_CALL=1;TICTACTOE_TEST_DOOR=http;TICTACTOE_REPLIES=${PROJECT_BINARY_DIR}/replies.jsonl")

if(TICTACTOE_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
