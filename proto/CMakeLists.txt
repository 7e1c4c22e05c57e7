# Adds to `target` the messages of the MESSAGES files and the gRPC stubs of the STUBS files. Both are
# relative to ROOT.
function(tictactoe_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" ROOT "MESSAGES;STUBS")
  set(out ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${out})
  foreach(proto IN LISTS arg_MESSAGES arg_STUBS)
    string(REGEX REPLACE "\\.proto$" "" stem ${out}/${proto})
    set(options --cpp_out=${out})
    if(proto IN_LIST arg_STUBS)
      string(APPEND stem .grpc)
      set(options --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    endif()
    set(files ${stem}.pb.cc ${stem}.pb.h)
    add_custom_command(OUTPUT ${files}
      COMMAND protobuf::protoc -I ${arg_ROOT} ${options} ${arg_ROOT}/${proto}
      DEPENDS ${arg_ROOT}/${proto} VERBATIM)
    target_sources(${target} PRIVATE ${files})
    set(flags -w -g0)
    # Only a game's own messages are worth a long compile.
    if(proto IN_LIST arg_STUBS OR NOT proto MATCHES game)
      list(APPEND flags $<$<CONFIG:Release>:-O1>)
    endif()
    set_source_files_properties(${files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${flags}")
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()

file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tictactoe/v1/*.proto)
set(services ${protos})
list(FILTER services INCLUDE REGEX "_service[.]proto$")

add_library(tictactoe_messages STATIC)
tictactoe_generate(tictactoe_messages ROOT ${CMAKE_CURRENT_SOURCE_DIR} MESSAGES ${protos})
tictactoe_generate(tictactoe_messages ROOT ${TICTACTOE_GOOGLEAPIS_DIR}
  MESSAGES google/rpc/error_details.proto google/rpc/status.proto)
target_include_directories(tictactoe_messages INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(tictactoe_messages PROPERTIES EXPORT_NAME messages)

add_library(tictactoe_proto STATIC)
tictactoe_generate(tictactoe_proto ROOT ${CMAKE_CURRENT_SOURCE_DIR} STUBS ${services})
target_link_libraries(tictactoe_proto PUBLIC tictactoe_messages gRPC::grpc++)
set_target_properties(tictactoe_proto PROPERTIES EXPORT_NAME proto)

# What the server and the clients both need around gRPC. It is private to them, and only headers.
add_library(tictactoe_glue INTERFACE)
if(TARGET absl::log_sink_registry AND gRPC_VERSION VERSION_GREATER_EQUAL 1.65)
  target_compile_definitions(tictactoe_glue INTERFACE TICTACTOE_LIBRARIES_USE_ABSEIL_LOG)
  target_link_libraries(tictactoe_glue INTERFACE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()

install(TARGETS tictactoe_messages tictactoe_proto EXPORT client-targets)
install(DIRECTORY tictactoe ${PROJECT_BINARY_DIR}/generated/tictactoe TYPE INCLUDE
        FILES_MATCHING PATTERN *.proto PATTERN *.h)
install(FILES find_grpc.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/tictactoe)
install(FILES service_config.json DESTINATION ${CMAKE_INSTALL_DATADIR}/tictactoe)
