add_library(tictactoe_client STATIC src/backoff.cc src/channel.cc src/client.cc src/connection.cc)
set_target_properties(tictactoe_client PROPERTIES UNITY_BUILD ON)
add_library(tictactoe::client ALIAS tictactoe_client)
set_target_properties(tictactoe_client PROPERTIES EXPORT_NAME client)
target_compile_features(tictactoe_client PUBLIC cxx_std_20)
target_include_directories(tictactoe_client
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tictactoe_client PUBLIC tictactoe_proto absl::cord absl::statusor absl::time PRIVATE OpenSSL::SSL)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(tictactoe ${cli_sources})
target_link_libraries(tictactoe
  PRIVATE tictactoe::client tictactoe_command_line tictactoe_files tictactoe_glue ${NCURSES_LIBRARY} ${EDIT_LIBRARY})
# The client spends its time waiting, so it is built for a short compile. ncurses' macros stay in one file.
set_target_properties(tictactoe PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(tictactoe PRIVATE $<$<CONFIG:Release>:-Og>)
set_source_files_properties(cli/screen/terminal.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(tictactoe-match match/main.cc match/player.cc cli/signals.cc cli/ugi/engine_process.cc)
target_link_libraries(tictactoe-match PRIVATE tictactoe_command_line absl::str_format absl::time Threads::Threads)
set_target_properties(tictactoe-match PROPERTIES UNITY_BUILD ON)

add_executable(tictactoe-sample sample/play_a_bot.cc)
target_link_libraries(tictactoe-sample PRIVATE tictactoe::client)
target_compile_options(tictactoe-sample PRIVATE -O0)

install(TARGETS tictactoe tictactoe-match)
install(TARGETS tictactoe_client EXPORT client-targets)
install(EXPORT client-targets NAMESPACE tictactoe:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/tictactoe)
install(DIRECTORY include/ TYPE INCLUDE)
