#include "service/app/maintenance.h"

#include "service/app/feature.h"
#include "service/ops/log.h"
#include "service/sql/sqlite_backup.h"
#include "service/sql/survey.h"

namespace tictactoe::service {
namespace {

absl::Status RequireWhole(const Findings& findings) {
  if (findings.faults == 0) return absl::OkStatus();
  return absl::DataLossError("faults found: " + std::to_string(findings.faults));
}

absl::Status RequireLasting(const StoreAddress& store) {
  if (store.kind != StoreAddress::kMemory) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "a store in memory lasts only as long as the server that has it");
}

absl::StatusOr<Findings> Inspect(const StoreAddress& store) {
  RETURN_IF_ERROR(RequireLasting(store));
  ASSIGN_OR_RETURN(const Database database, store.OpenToRead(Purpose::kInspect));
  absl::StatusOr<Findings> findings = CheckDatabase(*database.reader, AllSchemas());
  if (!findings.ok()) return Cannot("check " + store.Name(), findings.status());
  return findings;
}

// A copy would lack the moves that came after it. A SQLite file in use cannot be opened for a copy,
// and PostgreSQL shows its servers by their check-ins.
class IdleCheck {
 public:
  explicit IdleCheck(SqlConnection& sql) : sql_(sql), first_(LastCheckIn(sql)) {}

  absl::Status Require() const {
    if (!sql_.is_postgres() || !first_.ok()) return absl::OkStatus();
    absl::SleepFor(std::min(*first_ + Outage::kShortest - absl::Now(), Outage::kShortest));
    ASSIGN_OR_RETURN(const absl::Time last, LastCheckIn(sql_));
    if (last == *first_) return absl::OkStatus();
    return absl::FailedPreconditionError("a server is using it; stop them all first");
  }

 private:
  SqlConnection& sql_;
  const absl::StatusOr<absl::Time> first_;
};

}  // namespace

absl::Status BackUp(const StoreAddress& store, const std::string& file) {
  if (store.kind != StoreAddress::kSqlite) {
    return absl::InvalidArgumentError("backup is for SQLite; for PostgreSQL use pg_dump");
  }
  // Writing a backup can paper over damage, such as rows that an index has and its table has lost.
  const auto check = [&store](const std::string& copy) -> absl::Status {
    for (const std::string& path : {store.location, copy}) {
      ASSIGN_OR_RETURN(const Findings findings, Inspect({StoreAddress::kSqlite, path}));
      RETURN_IF_ERROR(RequireWhole(findings));
    }
    return absl::OkStatus();
  };
  const absl::Status status = BackUpSqlite(store.location, file, check);
  if (!status.ok()) return Cannot("back up " + store.Name(), status);
  Log(Level::kInfo, "backed up", {{"file", file}});
  return absl::OkStatus();
}

absl::Status Copy(const StoreAddress& source, const std::string& destination) {
  ASSIGN_OR_RETURN(const StoreAddress address, StoreAddress::Parse(destination));
  RETURN_IF_ERROR(RequireLasting(source));
  RETURN_IF_ERROR(RequireLasting(address));
  ASSIGN_OR_RETURN(const Database from, source.OpenToRead(Purpose::kSalvage));
  const IdleCheck idle(*from.slow_reader);
  if (const absl::Status status = idle.Require(); !status.ok()) {
    return Cannot("copy " + source.Name(), status);
  }
  ASSIGN_OR_RETURN(const Database to, address.OpenToServe(AllSchemas()));
  const absl::StatusOr<Findings> findings = CopyDatabase(
      *from.reader, *to.writers.front(), AllSchemas(), [&idle] { return idle.Require(); });
  if (!findings.ok()) return Cannot("copy " + source.Name(), findings.status());
  Log(Level::kInfo, "copied", {{"games", std::to_string(findings->games)}});
  return RequireWhole(*findings);
}

absl::Status Check(const StoreAddress& store) {
  ASSIGN_OR_RETURN(const Findings findings, Inspect(store));
  Log(Level::kInfo, findings.faults == 0 ? "whole" : "readable",
      {{"games", std::to_string(findings.games)}});
  return RequireWhole(findings);
}

}  // namespace tictactoe::service
