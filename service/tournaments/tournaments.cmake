# LEMON's headers use parts of std::allocator that C++20 has removed.
add_library(tictactoe_matching STATIC ${CMAKE_CURRENT_LIST_DIR}/matching/matching.cc)
set_target_properties(tictactoe_matching PROPERTIES CXX_STANDARD 17)
target_compile_options(tictactoe_matching PRIVATE $<$<CONFIG:Release,Check>:-O2>)
target_include_directories(tictactoe_matching PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(tictactoe_matching SYSTEM PRIVATE ${LEMON_INCLUDE_DIR})
target_link_libraries(tictactoe_matching PRIVATE ${LEMON_LIBRARY})

tictactoe_feature(tournaments tictactoe_matching ZLIB::ZLIB)
tictactoe_generate(tictactoe_tournaments ROOT ${PROJECT_SOURCE_DIR}
  MESSAGES service/tournaments/stored_tournament.proto)
