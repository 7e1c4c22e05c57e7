# For every program in the project. It is below them all, and is not installed.
add_library(tictactoe_files STATIC files.cc)
target_include_directories(tictactoe_files INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(tictactoe_files PRIVATE absl::strings)
