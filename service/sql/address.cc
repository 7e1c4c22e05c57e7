#include "service/sql/address.h"

#include "absl/strings/str_cat.h"
#include "service/sql/libpq.h"
#include "service/sql/sqlite.h"

namespace tictactoe::service {
namespace {

constexpr std::string_view kSqliteScheme = "sqlite:";

absl::StatusOr<Database> Connect(const StoreAddress& address, Purpose purpose, int writers) {
  if (address.kind == StoreAddress::kMemory) return OpenSqliteInMemory();
  if (address.kind == StoreAddress::kSqlite) return OpenSqlite(address.location, purpose);
  const auto connect = [&] { return std::make_shared<PostgresConnection>(address.location); };
  Database database = {.reader = connect(), .slow_reader = connect(), .shared = true};
  for (int i = 0; i < writers; ++i) database.writers.push_back(connect());
  return database;
}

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

absl::StatusOr<Database> StoreAddress::OpenToServe(const Schemas& schemas, int writers) const {
  absl::StatusOr<Database> database = Connect(*this, Purpose::kServe, writers);
  const absl::Status status =
      database.ok() ? Migrate(*database->writers.front(), schemas) : database.status();
  if (!status.ok()) return Cannot("open " + Name(), status);
  return database;
}

absl::StatusOr<Database> StoreAddress::OpenToRead(Purpose purpose) const {
  absl::StatusOr<Database> database = Connect(*this, purpose, 1);
  if (!database.ok()) return Cannot("open " + Name(), database.status());
  return database;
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
