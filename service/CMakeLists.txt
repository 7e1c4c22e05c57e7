# One library a folder, each linking only to what it may include. Only rpc knows gRPC, and only
# http knows Boost.
add_library(tictactoe_base STATIC base/loop.cc)
target_link_libraries(tictactoe_base PUBLIC absl::inlined_vector absl::statusor absl::time Threads::Threads)

add_library(tictactoe_game STATIC
  game/decide.cc game/decide_endings.cc game/decide_offers.cc game/decide_rematch.cc game/game.cc
  game/game_id.cc game/refusal.cc game/settings.cc)
target_link_libraries(tictactoe_game PUBLIC tictactoe_base tictactoe::engine absl::cord absl::flat_hash_map absl::str_format)

add_library(tictactoe_store STATIC
  store/committer.cc store/database.cc store/encoding.cc store/feed.cc store/listing.cc
  store/migrations.cc store/read_pool.cc store/survey.cc)
tictactoe_generate(tictactoe_store ROOT ${PROJECT_SOURCE_DIR} MESSAGES service/store/stored_game.proto)
target_link_libraries(tictactoe_store PUBLIC tictactoe_game PRIVATE ZLIB::ZLIB)

add_library(tictactoe_backends STATIC
  store/backends/address.cc store/backends/libpq.cc store/backends/libpq_sender.cc store/backends/memory.cc
  store/backends/postgres.cc store/backends/postgres_hints.cc store/backends/sql.cc store/backends/sql_commit.cc
  store/backends/sql_copy.cc store/backends/sql_feeds.cc store/backends/sqlite.cc store/backends/sqlite_backup.cc
  store/backends/sqlite_files.cc)
target_link_libraries(tictactoe_backends PUBLIC tictactoe_store PostgreSQL::PostgreSQL
  PRIVATE absl::btree SQLiteCpp SQLite::SQLite3)

add_library(tictactoe_watch STATIC watch/hub.cc)
target_link_libraries(tictactoe_watch PUBLIC tictactoe_game)

add_library(tictactoe_play STATIC
  play/bots.cc play/change_poller.cc play/heartbeat.cc play/referee.cc play/scheduler.cc play/search_pool.cc
  play/secrets.cc play/upkeep.cc)
target_link_libraries(tictactoe_play PUBLIC tictactoe_store tictactoe_watch PRIVATE OpenSSL::Crypto)

add_library(tictactoe_ops STATIC
  ops/acceptor.cc ops/addresses.cc ops/certificates.cc ops/log.cc ops/metrics.cc ops/probes.cc ops/sockets.cc)
target_link_libraries(tictactoe_ops PUBLIC tictactoe_base OpenSSL::SSL
  PRIVATE tictactoe::engine absl::str_format spdlog::spdlog ${MICROHTTPD_LIBRARY} ${PROMETHEUS_CORE_LIBRARY})

add_library(tictactoe_json STATIC json/read.cc json/write.cc)
target_link_libraries(tictactoe_json PUBLIC tictactoe_game protobuf::libprotobuf ${JANSSON_LIBRARY})

add_library(tictactoe_api STATIC
  api/analysis.cc api/api.cc api/call_log.cc api/caller_list.cc api/callers.cc api/calls.cc api/event_cache.cc
  api/feed_stream.cc api/read_requests.cc api/status_message.cc api/write_responses.cc)
tictactoe_generate(tictactoe_api ROOT ${PROJECT_SOURCE_DIR} MESSAGES service/api/callers_file.proto)
target_link_libraries(tictactoe_api PUBLIC tictactoe_json tictactoe_messages tictactoe_ops tictactoe_play)

# Reflection's older version differs only in its name.
set(standard ${CMAKE_CURRENT_SOURCE_DIR}/rpc/standard)
set(renamed ${CMAKE_CURRENT_BINARY_DIR}/renamed)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${standard}/grpc/reflection/v1/reflection.proto)
file(READ ${standard}/grpc/reflection/v1/reflection.proto reflection)
string(REPLACE reflection.v1 reflection.v1alpha reflection "${reflection}")
file(CONFIGURE OUTPUT ${renamed}/grpc/reflection/v1alpha/reflection.proto CONTENT "${reflection}" @ONLY)

add_library(tictactoe_rpc STATIC
  rpc/adapter.cc rpc/reflection.cc rpc/server.cc rpc/transport.cc rpc/wakeful_threads.cc)
tictactoe_generate(tictactoe_rpc ROOT ${standard} MESSAGES grpc/health/v1/health.proto grpc/reflection/v1/reflection.proto)
tictactoe_generate(tictactoe_rpc ROOT ${renamed} MESSAGES grpc/reflection/v1alpha/reflection.proto)
target_link_libraries(tictactoe_rpc PUBLIC tictactoe_api gRPC::grpc++ PRIVATE absl::synchronization tictactoe_glue)

add_library(tictactoe_http STATIC
  http/connection.cc http/embedded.cc http/events.cc http/messages.cc http/openapi.cc http/origins.cc
  http/request_reader.cc http/routes.cc http/server.cc http/site.cc http/socket.cc)
include(http/embed_files.cmake)
set_source_files_properties(http/embedded.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(tictactoe_http SYSTEM PRIVATE ${BEAST_INCLUDE_DIR})
target_link_libraries(tictactoe_http PUBLIC tictactoe_api)

# Parsing their headers takes longer than compiling most of these files.
set_target_properties(tictactoe_api tictactoe_backends tictactoe_game tictactoe_http tictactoe_json
  tictactoe_ops tictactoe_play tictactoe_rpc tictactoe_store
  PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_library(tictactoe_core STATIC core.cc)
target_link_libraries(tictactoe_core PUBLIC tictactoe_api)

add_executable(tictactoe-server caller_files.cc doors.cc flags.cc main.cc maintenance.cc)
set_target_properties(tictactoe-server PROPERTIES UNITY_BUILD ON)
target_link_libraries(tictactoe-server PRIVATE
  tictactoe_backends tictactoe_command_line tictactoe_core tictactoe_http tictactoe_rpc)
install(TARGETS tictactoe-server)
