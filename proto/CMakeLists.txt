find_path(TICTACTOE_GOOGLEAPIS_DIR google/rpc/error_details.proto REQUIRED
  PATHS /usr/share/gocode/src/github.com/gogo/googleapis
  DOC "The folder that holds google/rpc/error_details.proto")
find_path(TICTACTOE_GRPC_PROTO_DIR grpc/health/v1/health.proto REQUIRED
  PATHS /usr/share/grpc-proto
  DOC "The folder that holds grpc/health/v1/health.proto")

# Adds to `target` the code for the MESSAGES and SERVICES files, which are relative to ROOT.
function(tictactoe_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" ROOT "MESSAGES;SERVICES")
  set(out ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${out})
  foreach(proto IN LISTS arg_MESSAGES arg_SERVICES)
    string(REGEX REPLACE "\\.proto$" "" stem ${out}/${proto})
    set(files ${stem}.pb.cc ${stem}.pb.h)
    set(grpc "")
    if(proto IN_LIST arg_SERVICES)
      list(APPEND files ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
      set(grpc --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    endif()
    add_custom_command(OUTPUT ${files}
      COMMAND protobuf::protoc -I ${arg_ROOT} --cpp_out=${out} ${grpc} ${arg_ROOT}/${proto}
      DEPENDS ${arg_ROOT}/${proto} VERBATIM)
    target_sources(${target} PRIVATE ${files})
    set_source_files_properties(${files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-w;-g0")
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()

add_library(tictactoe_proto STATIC)
tictactoe_generate(tictactoe_proto ROOT ${CMAKE_CURRENT_SOURCE_DIR}
  MESSAGES tictactoe/v1/game.proto
  SERVICES tictactoe/v1/analysis_service.proto tictactoe/v1/game_service.proto)
tictactoe_generate(tictactoe_proto ROOT ${TICTACTOE_GOOGLEAPIS_DIR}
  MESSAGES google/rpc/error_details.proto google/rpc/status.proto)
target_link_libraries(tictactoe_proto PUBLIC gRPC::grpc++)
target_include_directories(tictactoe_proto INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(tictactoe_proto PROPERTIES EXPORT_NAME proto)

# Only reflection uses this, by name, so an archive would drop it.
add_library(tictactoe_health_proto OBJECT)
tictactoe_generate(tictactoe_health_proto ROOT ${TICTACTOE_GRPC_PROTO_DIR} MESSAGES grpc/health/v1/health.proto)

install(TARGETS tictactoe_proto EXPORT client-targets)
install(DIRECTORY tictactoe ${PROJECT_BINARY_DIR}/generated/tictactoe TYPE INCLUDE
        FILES_MATCHING PATTERN *.proto PATTERN *.h)
install(FILES find_grpc.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/tictactoe)
install(FILES service_config.json DESTINATION ${CMAKE_INSTALL_DATADIR}/tictactoe)
