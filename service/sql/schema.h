// What each part of the server keeps in the database, and the steps that make its tables.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "service/sql/connection.h"

namespace tictactoe::service {

// A server refuses a database with a higher one. Only a step that older servers would misuse raises
// it.
inline constexpr int kSchemaVersion = 2;

// One step, which runs once on each database. Never change a step that has been released.
struct Migration {
  int step;  // Unique among all parts. Steps run in this order.
  std::string_view script;
  std::string_view postgres_script = {};  // If PostgreSQL needs another.
};

// What `check` and `copy` have found.
struct Findings {
  // Logs the fault, with `details` as its fields.
  void Add(const std::string& table, std::string_view fault,
           std::initializer_list<std::pair<std::string_view, std::string>> details = {});

  std::set<std::string> tables;  // All that the database has. An older release's has fewer.
  std::set<std::string> damaged_tables;
  int64_t faults = 0;
  int64_t games = 0;  // Those read whole or, for a copy, those added.
};

// `check`, `copy` and `backup` find the tables in the database itself, so most parts need to give
// only their migrations. Each table needs a primary key.
struct Schema {
  std::vector<Migration> migrations;
  // Looks for what the database's own checks cannot see.
  std::function<absl::Status(SqlConnection& sql, Findings& findings)> check = {};
  // Tables that are not to be copied row by row, and what fills them instead, after all the others.
  std::set<std::string> special_tables = {};
  std::function<absl::Status(SqlConnection& from, SqlConnection& to, Findings& findings)> copy = {};
};
using Schemas = std::vector<Schema>;

// 0 for an empty database. Fails if it is a newer server's.
absl::StatusOr<int64_t> ReadSchemaVersion(SqlConnection& sql);

// Runs the steps that the database lacks, in one transaction. Replicas that start together take
// turns.
absl::Status Migrate(SqlConnection& sql, const Schemas& schemas);

}  // namespace tictactoe::service
