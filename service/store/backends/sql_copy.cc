#include "service/store/backends/sql_copy.h"

namespace tictactoe::service {
namespace {

struct TableCopy {
  std::string_view select;          // The next rows after a key, which is their first columns.
  std::vector<SqlValue> least_key;  // Less than any.
  std::string_view insert;          // Changes one row, unless another is in its way.
};

std::vector<TableCopy> TableCopies() {
  return {
      {"SELECT feed, last_place, trimmed_place, trimmed_at FROM feeds WHERE feed > $1 "
       "ORDER BY feed LIMIT 1000",
       {std::string()},
       "INSERT INTO feeds (feed, last_place, trimmed_place, trimmed_at) VALUES ($1, $2, $3, $4) "
       "ON CONFLICT (feed) DO UPDATE SET last_place = $2 WHERE feeds.last_place = $2"},
      {"SELECT feed, place, at, game, version FROM feed_entries WHERE (feed, place) > ($1, $2) "
       "ORDER BY feed, place LIMIT 1000",
       {std::string(), 0},
       "INSERT INTO feed_entries (feed, place, at, game, version) VALUES ($1, $2, $3, $4, $5) "
       "ON CONFLICT (feed, place) DO UPDATE SET at = $3 WHERE feed_entries.at = $3"},
      {"SELECT id, kept_until, data FROM tombstones WHERE id > $1 ORDER BY id LIMIT 256",
       {std::string()},
       "INSERT INTO tombstones (id, kept_until, data) VALUES ($1, $2, $3) "
       "ON CONFLICT (id) DO UPDATE SET kept_until = $2"},
      {"SELECT ended, began FROM outages WHERE ended > $1 ORDER BY ended LIMIT 1000",
       {0},
       "INSERT INTO outages (ended, began) VALUES ($1, $2) "
       "ON CONFLICT (ended) DO UPDATE SET began = $2"},
      {"SELECT id, at FROM heartbeat WHERE id > $1 AND at IS NOT NULL",
       {0},
       "UPDATE heartbeat SET at = CASE WHEN at > $2 THEN at ELSE $2 END WHERE id = $1"},
  };
}

absl::Status CopyTable(const TableCopy& table, SqlConnection& from, SqlConnection& to) {
  for (SqlStatement select = {table.select, table.least_key};;) {
    ASSIGN_OR_RETURN(const auto page, from.Transact(SqlConnection::kRead, {&select, 1}));
    const std::vector<std::vector<SqlValue>>& rows = page[0].rows;
    if (rows.empty()) return absl::OkStatus();
    std::vector<SqlStatement> inserts;
    inserts.reserve(rows.size());
    for (const std::vector<SqlValue>& row : rows) inserts.push_back({table.insert, row});
    ASSIGN_OR_RETURN(const auto results, to.Transact(SqlConnection::kWrite, inserts));
    for (const SqlResult& result : results) {
      if (result.changed == 1) continue;
      return absl::FailedPreconditionError("the destination has another feed for the same owner");
    }
    std::copy_n(rows.back().begin(), select.parameters.size(), select.parameters.begin());
  }
}

}  // namespace

absl::Status CopyTablesBesideGames(SqlConnection& from, SqlConnection& to) {
  for (const TableCopy& table : TableCopies()) RETURN_IF_ERROR(CopyTable(table, from, to));
  return absl::OkStatus();
}

}  // namespace tictactoe::service
