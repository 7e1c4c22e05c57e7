# Generates what embedded.cc includes, and adds it to tictactoe_http.
set(embedded ${PROJECT_BINARY_DIR}/generated/embedded)
file(MAKE_DIRECTORY ${embedded})

function(tictactoe_embed input output)
  add_custom_command(OUTPUT ${embedded}/${output}
    COMMAND ${CMAKE_COMMAND} -DIN=${input} -DOUT=${embedded}/${output} -P ${PROJECT_SOURCE_DIR}/engine/cmake/embed.cmake
    DEPENDS ${input} VERBATIM)
  target_sources(tictactoe_http PRIVATE ${embedded}/${output})
endfunction()

set(page ${PROJECT_SOURCE_DIR}/clients/web)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${page} ${page}/*.css ${page}/*.html ${page}/*.js ${page}/*.svg)
set(entries "")
foreach(file IN LISTS files)
  tictactoe_embed(${page}/${file} page/${file}.inc)
  string(APPEND entries "{\"/${file}\",\n#include \"embedded/page/${file}.inc\"\n\"\"sv},\n")
endforeach()
file(GENERATE OUTPUT ${embedded}/page_files.inc CONTENT "${entries}")

file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/tictactoe/v1/*.proto)
add_custom_command(OUTPUT ${embedded}/protos.binpb
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --include_source_info --include_imports
          --descriptor_set_out=${embedded}/protos.binpb ${protos}
  DEPENDS ${protos} VERBATIM)
tictactoe_embed(${embedded}/protos.binpb protos.inc)
