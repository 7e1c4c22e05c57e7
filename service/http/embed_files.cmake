# Generates what embedded.cc includes, and adds it to tictactoe_http.
set(embedded ${PROJECT_BINARY_DIR}/generated/embedded)
file(MAKE_DIRECTORY ${embedded})

set(clients ${PROJECT_SOURCE_DIR}/clients)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${clients}/web/* ${clients}/js/*.js)
add_custom_command(OUTPUT ${embedded}/page_files.inc
  COMMAND ${CMAKE_COMMAND} -DESBUILD=${ESBUILD_PROGRAM} -DFOLDER=${PROJECT_BINARY_DIR}/page
          -DOUT=${embedded}/page_files.inc -P ${clients}/web/bundle.cmake
  DEPENDS ${page_sources} VERBATIM)
target_sources(tictactoe_http PRIVATE ${embedded}/page_files.inc)

file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/tictactoe/v1/*.proto)
add_custom_command(OUTPUT ${embedded}/protos.binpb
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --include_source_info --include_imports
          --descriptor_set_out=${embedded}/protos.binpb ${protos}
  DEPENDS ${protos} VERBATIM)
tictactoe_embed(${embedded}/protos.binpb ${embedded}/protos.inc)
target_sources(tictactoe_http PRIVATE ${embedded}/protos.inc)
