add_library(tictactoe_client STATIC src/client.cc)
add_library(tictactoe::client ALIAS tictactoe_client)
set_target_properties(tictactoe_client PROPERTIES EXPORT_NAME client)
target_compile_features(tictactoe_client PUBLIC cxx_std_20)
target_include_directories(tictactoe_client
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tictactoe_client PUBLIC tictactoe_proto absl::cord absl::statusor absl::time PRIVATE OpenSSL::SSL)

add_executable(tictactoe
  cli/console.cc cli/course.cc cli/flags.cc cli/keychain.cc cli/main.cc cli/picture.cc cli/records.cc
  cli/review.cc cli/seats.cc cli/sitting.cc cli/words.cc)
target_link_libraries(tictactoe PRIVATE tictactoe::client tictactoe_command_line tictactoe_glue)

install(TARGETS tictactoe)
install(TARGETS tictactoe_client EXPORT client-targets)
install(EXPORT client-targets NAMESPACE tictactoe:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/tictactoe)
install(DIRECTORY include/ TYPE INCLUDE)
