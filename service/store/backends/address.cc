#include "service/store/backends/address.h"

#include "absl/strings/str_cat.h"
#include "service/store/backends/memory.h"
#include "service/store/backends/postgres.h"
#include "service/store/backends/sqlite.h"

namespace tictactoe::service {
namespace {

constexpr std::string_view kSqliteScheme = "sqlite:";

}  // namespace

absl::StatusOr<StoreAddress> StoreAddress::Parse(const std::string& text) {
  if (text == "memory") return StoreAddress{kMemory};
  if (text.starts_with("postgresql://") || text.starts_with("postgres://")) {
    return StoreAddress{kPostgres, text};
  }
  if (text.starts_with(kSqliteScheme) && text != kSqliteScheme) {
    return StoreAddress{kSqlite, text.substr(kSqliteScheme.size())};
  }
  return absl::InvalidArgumentError("a store is sqlite:PATH, memory or postgresql://...");
}

absl::StatusOr<Backend> StoreAddress::Open(int connections, Purpose purpose) const {
  if (kind == kMemory) return OpenMemory();
  absl::StatusOr<Backend> backend = kind == kSqlite ? OpenSqlite(location, purpose)
                                                    : OpenPostgres(location, connections, purpose);
  if (!backend.ok()) return Cannot("open " + Name(), backend.status());
  return backend;
}

std::string StoreAddress::Name() const {
  if (kind == kMemory) return "memory";
  if (kind == kPostgres) return "PostgreSQL";
  return std::string(kSqliteScheme) + location;
}

absl::Status Cannot(const std::string& what, const absl::Status& cause) {
  return absl::UnavailableError(absl::StrCat("cannot ", what, ": ", cause.message()));
}

}  // namespace tictactoe::service
