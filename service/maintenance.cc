#include "service/maintenance.h"

#include <filesystem>

#include "service/ops/log.h"
#include "service/store/backends/sql_copy.h"
#include "service/store/backends/sqlite.h"
#include "service/store/survey.h"

namespace tictactoe::service {
namespace {

// Opening would make an empty store of a mistyped path.
absl::StatusOr<Backend> OpenExisting(const StoreAddress& store, Purpose purpose) {
  std::error_code ignored;
  if (store.kind == StoreAddress::kSqlite && !std::filesystem::exists(store.location, ignored)) {
    return Cannot("open " + store.Name(), absl::NotFoundError("there is no such file"));
  }
  return store.Open(1, purpose);
}

// Names each game that could not be read, and fails if there is one.
absl::Status ReportUnread(const Survey& survey) {
  for (const GameId& id : survey.damaged) Log(Level::kError, "damaged", {{"game", id.ToString()}});
  for (const GameId& id : survey.newer) {
    Log(Level::kError, "stored by a newer server", {{"game", id.ToString()}});
  }
  const size_t unread = survey.damaged.size() + survey.newer.size();
  if (unread == 0) return absl::OkStatus();
  return absl::DataLossError("games that could not be read: " + std::to_string(unread));
}

}  // namespace

absl::Status BackUp(const StoreAddress& store, const std::string& file) {
  if (store.kind != StoreAddress::kSqlite) {
    return absl::InvalidArgumentError("backup is for SQLite; for PostgreSQL use pg_dump");
  }
  const absl::Status status = BackUpSqlite(store.location, file);
  if (!status.ok()) return Cannot("back up " + store.Name(), status);
  Log(Level::kInfo, "backed up", {{"file", file}});
  return absl::OkStatus();
}

absl::Status Copy(const StoreAddress& source, const std::string& destination) {
  ASSIGN_OR_RETURN(const Backend from, OpenExisting(source, Purpose::kSalvage));
  ASSIGN_OR_RETURN(const StoreAddress address, StoreAddress::Parse(destination));
  ASSIGN_OR_RETURN(const Backend to, address.Open(1));
  const absl::StatusOr<Survey> survey = CopyGames(*from.reader, *to.writers.front());
  if (!survey.ok()) return Cannot("copy", survey.status());
  if (from.tables && to.tables) {
    const absl::Status status = CopyTablesBesideGames(*from.tables, *to.tables);
    if (!status.ok()) return Cannot("copy", status);
  }
  Log(Level::kInfo, "copied", {{"games", std::to_string(survey->games)}});
  return ReportUnread(*survey);
}

absl::Status Check(const StoreAddress& store) {
  ASSIGN_OR_RETURN(const Backend backend, OpenExisting(store, Purpose::kInspect));
  const absl::StatusOr<Survey> survey = CheckGames(*backend.reader);
  if (!survey.ok()) return Cannot("check " + store.Name(), survey.status());
  Log(Level::kInfo, "whole", {{"games", std::to_string(survey->games)}});
  return ReportUnread(*survey);
}

}  // namespace tictactoe::service
