# The readers report their coverage. The search does not, which would slow every test beside these.
foreach(library IN ITEMS tictactoe_game tictactoe_http tictactoe_json tictactoe_store tictactoe_ugi)
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
file(GLOB readers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/src/notation/*.cc)
set_source_files_properties(${readers}
  TARGET_DIRECTORY tictactoe_engine PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

add_custom_target(fuzzers)
foreach(name IN ITEMS http_request page_token record socket_frame stored_game ugi)
  add_executable(fuzz_${name} ${name}.cc)
  target_link_libraries(fuzz_${name} PRIVATE tictactoe_store tictactoe_ugi)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
target_link_libraries(fuzz_http_request PRIVATE tictactoe_http tictactoe_features)
target_link_libraries(fuzz_socket_frame PRIVATE tictactoe_http tictactoe_features)
