#include "service/maintenance.h"

#include <filesystem>

#include "service/ops/log.h"
#include "service/store/backends/sqlite.h"

namespace tictactoe::service {
namespace {

// Opening would make an empty store of a mistyped path.
absl::StatusOr<Backend> OpenExisting(const StoreAddress& store) {
  std::error_code ignored;
  if (store.kind == StoreAddress::kSqlite && !std::filesystem::exists(store.location, ignored)) {
    return Cannot("open " + store.Name(), absl::NotFoundError("there is no such file"));
  }
  return store.Open(1);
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
  ASSIGN_OR_RETURN(const Backend from, OpenExisting(source));
  ASSIGN_OR_RETURN(const StoreAddress address, StoreAddress::Parse(destination));
  ASSIGN_OR_RETURN(const Backend to, address.Open(1));
  const absl::StatusOr<int64_t> copied = CopyGames(*from.reader, *to.writers.front());
  if (!copied.ok()) return Cannot("copy", copied.status());
  Log(Level::kInfo, "copied", {{"games", std::to_string(*copied)}});
  return absl::OkStatus();
}

}  // namespace tictactoe::service
