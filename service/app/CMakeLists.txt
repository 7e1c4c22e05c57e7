# No plain move runs through what is built here, so it is built for a short compile.
add_compile_options($<$<CONFIG:Release>:-O1>)

add_library(tictactoe_core STATIC core.cc)
target_link_libraries(tictactoe_core PUBLIC tictactoe_api)

add_library(tictactoe_features INTERFACE)

add_executable(tictactoe-server caller_files.cc flags.cc listeners.cc main.cc maintenance.cc memory.cc)
set_target_properties(tictactoe-server PROPERTIES UNITY_BUILD ON)
target_link_libraries(tictactoe-server PRIVATE tictactoe_command_line tictactoe_features tictactoe_files tictactoe_http tictactoe_rpc)
# Much that a call allocates is freed on another thread, at which the C library's allocator is slow.
# A sanitizer brings its own.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_link_libraries(tictactoe-server PRIVATE ${TCMALLOC_LIBRARY})
endif()
install(TARGETS tictactoe-server)

# Builds the folder service/NAME into the server, where it registers itself.
function(tictactoe_feature name)
  tictactoe_folder(${name} OBJECT PUBLIC tictactoe_core ${ARGN})
  target_link_libraries(tictactoe_features INTERFACE tictactoe_${name} $<TARGET_OBJECTS:tictactoe_${name}>)
endfunction()

tictactoe_feature(analysis PNG::PNG ${AGG_LIBRARY})
target_include_directories(tictactoe_analysis SYSTEM PRIVATE ${AGG_INCLUDE_DIR})
tictactoe_feature(players absl::flags CURL::libcurl OpenSSL::Crypto)
tictactoe_feature(ratings)
tictactoe_feature(lobby)
include(../tournaments/tournaments.cmake)
include(../puzzles/puzzles.cmake)
