# The terminal client's tests, most of them in a real terminal. They share the end-to-end program.
target_sources(end_to_end_tests PRIVATE
  commands_test.cc engine_seat_test.cc full_screen_test.cc menu_test.cc ways_out_test.cc)
add_dependencies(tests tictactoe-sample)
