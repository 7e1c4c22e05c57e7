# Makes `output` hold the bytes of the file `input` as a C++ string literal.
function(tictactoe_embed input output)
  cmake_path(ABSOLUTE_PATH input)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_literal.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DIN=${input} -DOUT=${output} -P ${script}
    DEPENDS ${input} ${script} VERBATIM)
endfunction()
