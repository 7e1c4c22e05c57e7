add_executable(tictactoe-quality quality_main.cc)
target_link_libraries(tictactoe-quality PRIVATE tictactoe_command_line Threads::Threads)

add_executable(tictactoe-engine-bench engine_bench.cc)
target_link_libraries(tictactoe-engine-bench PRIVATE tictactoe::engine benchmark::benchmark_main)

add_executable(tictactoe-bench
  bench_main.cc feed.cc floor.cc generator.cc http.cc http_players.cc lobby.cc neighbours.cc people.cc
  players.cc replicas.cc review.cc scale.cc site.cc speed.cc stress.cc)
set_target_properties(tictactoe-bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(tictactoe-bench PRIVATE -O1)
target_link_libraries(tictactoe-bench PRIVATE test_server tictactoe_command_line tictactoe_rpc ${NGHTTP2_LIBRARY})
add_dependencies(tictactoe-bench tictactoe-server)
