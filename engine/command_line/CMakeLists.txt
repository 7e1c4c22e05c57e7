# Flags and help, for every program in the project. It is below them all, and is not installed.
add_library(tictactoe_command_line STATIC command_line.cc)
target_include_directories(tictactoe_command_line INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(tictactoe_command_line PUBLIC tictactoe::engine absl::flags absl::flags_parse absl::str_format)
target_compile_definitions(tictactoe_command_line PRIVATE TICTACTOE_VERSION="${PROJECT_VERSION}")
