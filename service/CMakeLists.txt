# The first game waits for this build. -O3 takes longer, and makes no move quicker.
add_compile_options($<$<CONFIG:Release>:-O2>)

# A library for each folder, of all the sources in it. Each links only to what it may include. Only
# rpc knows gRPC, and only http knows Boost.
function(tictactoe_folder name type)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/service/${name}/*.cc)
  add_library(tictactoe_${name} ${type} ${sources})
  target_link_libraries(tictactoe_${name} ${ARGN})
  # Parsing their headers takes longer than compiling most of these files.
  set_target_properties(tictactoe_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

tictactoe_folder(base STATIC PUBLIC absl::inlined_vector absl::statusor absl::time Threads::Threads)
tictactoe_folder(ops STATIC PUBLIC tictactoe_base
  PRIVATE tictactoe::engine absl::str_format spdlog::spdlog ${PROMETHEUS_CORE_LIBRARY})
tictactoe_folder(net STATIC PUBLIC tictactoe_ops OpenSSL::SSL PRIVATE tictactoe::engine)
tictactoe_folder(sql STATIC PUBLIC tictactoe_ops PRIVATE PostgreSQL::PostgreSQL SQLiteCpp SQLite::SQLite3)
tictactoe_folder(jobs STATIC PUBLIC tictactoe_sql)
tictactoe_folder(game STATIC PUBLIC tictactoe_base tictactoe::engine absl::cord absl::flat_hash_map absl::str_format)
tictactoe_folder(store STATIC PUBLIC tictactoe_game tictactoe_jobs PRIVATE ZLIB::ZLIB)
tictactoe_folder(watch STATIC PUBLIC tictactoe_store)
tictactoe_folder(search STATIC PUBLIC tictactoe_game)
tictactoe_folder(play STATIC PUBLIC tictactoe_search tictactoe_watch PRIVATE OpenSSL::Crypto)
tictactoe_folder(json STATIC PUBLIC tictactoe_game protobuf::libprotobuf ${JANSSON_LIBRARY})
tictactoe_folder(api STATIC PUBLIC tictactoe_json tictactoe_messages tictactoe_net tictactoe_play)
tictactoe_folder(rpc STATIC PUBLIC tictactoe_api gRPC::grpc++ PRIVATE absl::synchronization tictactoe_glue)
tictactoe_folder(http STATIC PUBLIC tictactoe_api PRIVATE ZLIB::ZLIB ${BROTLI_LIBRARY} ${QRENCODE_LIBRARY})

tictactoe_generate(tictactoe_store ROOT ${PROJECT_SOURCE_DIR} MESSAGES service/store/stored_game.proto)
tictactoe_generate(tictactoe_api ROOT ${PROJECT_SOURCE_DIR} MESSAGES service/api/callers_file.proto)

# Reflection's older version differs only in its name.
set(standard ${CMAKE_CURRENT_SOURCE_DIR}/rpc/standard)
set(renamed ${CMAKE_CURRENT_BINARY_DIR}/renamed)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${standard}/grpc/reflection/v1/reflection.proto)
file(READ ${standard}/grpc/reflection/v1/reflection.proto reflection)
string(REPLACE reflection.v1 reflection.v1alpha reflection "${reflection}")
file(CONFIGURE OUTPUT ${renamed}/grpc/reflection/v1alpha/reflection.proto CONTENT "${reflection}" @ONLY)
tictactoe_generate(tictactoe_rpc ROOT ${standard} MESSAGES grpc/health/v1/health.proto grpc/reflection/v1/reflection.proto)
tictactoe_generate(tictactoe_rpc ROOT ${renamed} MESSAGES grpc/reflection/v1alpha/reflection.proto)

include(http/embed_files.cmake)
set_source_files_properties(http/embedded.cc http/web_socket.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(tictactoe_http SYSTEM PRIVATE ${BEAST_INCLUDE_DIR})

add_subdirectory(app)
