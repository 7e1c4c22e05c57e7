#include "service/app/maintenance.h"

#include <fstream>
#include <iostream>

#include "service/app/feature.h"
#include "service/ops/log.h"
#include "service/sql/sqlite_backup.h"
#include "service/sql/sqlite_restore.h"
#include "service/sql/survey.h"
#include "service/sql/work_folder.h"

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

// The name of standard input or output, for an image that has no other way to pass a file.
constexpr std::string_view kPipe = "-";

absl::Status WriteWholeCopy(const std::string& source, const std::string& file) {
  // Writing a copy can paper over damage, such as rows that an index has and its table has lost.
  const auto check = [&source](const std::string& copy) -> absl::Status {
    for (const std::string& path : {source, copy}) {
      ASSIGN_OR_RETURN(const Findings findings, Inspect({StoreAddress::kSqlite, path}));
      RETURN_IF_ERROR(RequireWhole(findings));
    }
    return absl::OkStatus();
  };
  return BackUpSqlite(source, file, check);
}

absl::Status BackUpToOutput(const StoreAddress& store) {
  if (isatty(STDOUT_FILENO) == 1)
    return absl::InvalidArgumentError("standard output is a terminal");
  const WorkFolder work(store.location);
  RETURN_IF_ERROR(work.status());
  RETURN_IF_ERROR(WriteWholeCopy(store.location, work / "backup.db"));
  std::ifstream backup(work / "backup.db", std::ios::binary);
  std::remove((work / "backup.db").c_str());  // The reader may take long, or never finish.
  std::cout << backup.rdbuf() << std::flush;
  if (std::cout && backup.peek() == EOF) return absl::OkStatus();
  return absl::UnavailableError("standard output did not take all of it");
}

absl::Status SaveInput(const std::string& file) {
  std::ofstream saved(file, std::ios::binary);
  saved << std::cin.rdbuf() << std::flush;
  if (saved && std::cin.peek() == EOF) return absl::OkStatus();
  return absl::UnavailableError("standard input is empty, or the disk is full");
}

// Gives the name under which the old file is kept.
absl::StatusOr<std::string> RestoreSqlite(const StoreAddress& store, const std::string& file) {
  const WorkFolder work(store.location);
  RETURN_IF_ERROR(work.status());
  const std::string backup = file == kPipe ? work / "input.db" : file;
  if (file == kPipe) RETURN_IF_ERROR(SaveInput(backup));
  RETURN_IF_ERROR(CheckNotCutShort(backup));
  RETURN_IF_ERROR(WriteWholeCopy(backup, work / "restored.db"));
  return ReplaceSqlite(store.location, work / "restored.db");
}

}  // namespace

absl::Status BackUp(const StoreAddress& store, const std::string& file) {
  if (store.kind != StoreAddress::kSqlite) {
    return absl::InvalidArgumentError("backup is for SQLite; for PostgreSQL use pg_dump");
  }
  const absl::Status status =
      file == kPipe ? BackUpToOutput(store) : WriteWholeCopy(store.location, file);
  if (!status.ok()) return Cannot("back up " + store.Name(), status);
  Log(Level::kInfo, "backed up", {{"file", file}});
  return absl::OkStatus();
}

absl::Status Restore(const StoreAddress& store, const std::string& file) {
  if (store.kind != StoreAddress::kSqlite) {
    return absl::InvalidArgumentError("restore is for SQLite; for PostgreSQL use pg_restore");
  }
  const absl::StatusOr<std::string> kept = RestoreSqlite(store, file);
  if (!kept.ok()) return Cannot("restore " + store.Name() + " from " + file, kept.status());
  if (!kept->empty()) Log(Level::kInfo, "kept the store that was there", {{"file", *kept}});
  Log(Level::kInfo, "restored", {{"file", file}});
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
