# Someone else's project, which check-packages builds in three ways.
cmake_minimum_required(VERSION 3.25)
project(outside CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(tictactoe GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_COMMIT})
  FetchContent_MakeAvailable(tictactoe)
elseif(CLIENT)
  find_package(tictactoe 1 REQUIRED COMPONENTS client)
  add_executable(first_move first_move.cc)
  target_link_libraries(first_move PRIVATE tictactoe::client)
else()
  find_package(tictactoe 1 REQUIRED)
endif()

add_executable(best_move best_move.cc)
target_link_libraries(best_move PRIVATE tictactoe::engine)
