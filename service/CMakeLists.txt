find_package(OpenSSL 3 REQUIRED)
find_package(PostgreSQL 14 REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
find_package(SQLiteCpp CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_library(CIVETWEB_LIBRARY civetweb REQUIRED)
find_library(PROMETHEUS_CORE_LIBRARY prometheus-cpp-core REQUIRED)

# One library a folder, each linking only to what it may include. The first four know no gRPC.
add_library(tictactoe_game STATIC game/decide.cc game/game.cc game/game_id.cc game/refusal.cc game/settings.cc)
target_link_libraries(tictactoe_game PUBLIC tictactoe::engine absl::cord absl::flat_hash_map absl::statusor absl::str_format absl::time)

add_library(tictactoe_store STATIC
  store/database.cc store/encoding.cc store/libpq.cc store/listing.cc store/memory.cc store/postgres.cc
  store/sql.cc store/sqlite.cc store/store.cc)
tictactoe_generate(tictactoe_store ROOT ${PROJECT_SOURCE_DIR} MESSAGES service/store/stored_game.proto)
target_link_libraries(tictactoe_store PUBLIC tictactoe_game Threads::Threads
  PRIVATE absl::btree PostgreSQL::PostgreSQL SQLiteCpp SQLite::SQLite3)

add_library(tictactoe_watch STATIC watch/cursor.cc watch/hub.cc)
target_link_libraries(tictactoe_watch PUBLIC tictactoe_game Threads::Threads)

add_library(tictactoe_play STATIC play/lookout.cc play/referee.cc play/scheduler.cc play/search_pool.cc play/secrets.cc)
target_link_libraries(tictactoe_play PUBLIC tictactoe_store tictactoe_watch PRIVATE OpenSSL::Crypto)

add_library(tictactoe_ops STATIC ops/log.cc ops/metrics.cc ops/probes.cc)
target_link_libraries(tictactoe_ops PUBLIC tictactoe_play PRIVATE spdlog::spdlog ${CIVETWEB_LIBRARY} ${PROMETHEUS_CORE_LIBRARY})

add_library(tictactoe_rpc STATIC
  rpc/analysis_service.cc rpc/api_keys.cc rpc/convert.cc rpc/game_service.cc rpc/method.cc rpc/server.cc
  rpc/transport.cc rpc/watch_streams.cc)
target_link_libraries(tictactoe_rpc PUBLIC tictactoe_ops tictactoe_proto PRIVATE absl::synchronization gRPC::grpc++_reflection OpenSSL::SSL)

add_executable(tictactoe-server flags.cc main.cc)
set_target_properties(tictactoe-server PROPERTIES UNITY_BUILD OFF)
target_link_libraries(tictactoe-server PRIVATE tictactoe_command_line tictactoe_health_proto tictactoe_rpc)
install(TARGETS tictactoe-server)
