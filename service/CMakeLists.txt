find_package(OpenSSL 3 REQUIRED)
find_package(PostgreSQL 14 REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
find_package(SQLiteCpp CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_library(CIVETWEB_LIBRARY civetweb REQUIRED)
find_library(PROMETHEUS_CORE_LIBRARY prometheus-cpp-core REQUIRED)

# One library a folder, each linking only to what it may include. Only rpc knows gRPC.
add_library(tictactoe_base STATIC base/loop.cc)
target_link_libraries(tictactoe_base PUBLIC absl::inlined_vector absl::statusor absl::time Threads::Threads)

add_library(tictactoe_game STATIC game/decide.cc game/game.cc game/game_id.cc game/refusal.cc game/settings.cc)
target_link_libraries(tictactoe_game PUBLIC tictactoe_base tictactoe::engine absl::cord absl::flat_hash_map absl::str_format)

add_library(tictactoe_store STATIC
  store/committer.cc store/database.cc store/encoding.cc store/listing.cc store/migrations.cc store/read_pool.cc)
tictactoe_generate(tictactoe_store ROOT ${PROJECT_SOURCE_DIR} MESSAGES service/store/stored_game.proto)
target_link_libraries(tictactoe_store PUBLIC tictactoe_game)

add_library(tictactoe_backends STATIC
  store/backends/address.cc store/backends/libpq.cc store/backends/memory.cc store/backends/postgres.cc
  store/backends/postgres_hints.cc store/backends/sql.cc store/backends/sqlite.cc)
target_link_libraries(tictactoe_backends PUBLIC tictactoe_store PostgreSQL::PostgreSQL
  PRIVATE absl::btree SQLiteCpp SQLite::SQLite3)

add_library(tictactoe_watch STATIC watch/hub.cc)
target_link_libraries(tictactoe_watch PUBLIC tictactoe_game)

add_library(tictactoe_play STATIC
  play/bots.cc play/change_poller.cc play/referee.cc play/scheduler.cc play/search_pool.cc play/secrets.cc)
target_link_libraries(tictactoe_play PUBLIC tictactoe_store tictactoe_watch PRIVATE OpenSSL::Crypto)

add_library(tictactoe_ops STATIC ops/log.cc ops/metrics.cc ops/probes.cc)
target_link_libraries(tictactoe_ops PUBLIC tictactoe_base
  PRIVATE tictactoe::engine absl::str_format spdlog::spdlog ${CIVETWEB_LIBRARY} ${PROMETHEUS_CORE_LIBRARY})

add_library(tictactoe_api STATIC api/api.cc api/api_keys.cc api/convert.cc api/event_cache.cc)
target_link_libraries(tictactoe_api PUBLIC tictactoe_messages tictactoe_ops tictactoe_play)

add_library(tictactoe_rpc STATIC rpc/adapter.cc rpc/server.cc rpc/transport.cc)
target_link_libraries(tictactoe_rpc PUBLIC tictactoe_api gRPC::grpc++
  PRIVATE absl::synchronization gRPC::grpc++_reflection OpenSSL::SSL)

add_library(tictactoe_core STATIC core.cc)
target_link_libraries(tictactoe_core PUBLIC tictactoe_api)

add_executable(tictactoe-server flags.cc main.cc maintenance.cc)
set_target_properties(tictactoe-server PROPERTIES UNITY_BUILD OFF)
target_link_libraries(tictactoe-server PRIVATE
  tictactoe_backends tictactoe_command_line tictactoe_core tictactoe_health_proto tictactoe_rpc)
install(TARGETS tictactoe-server)
