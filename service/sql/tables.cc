#include "service/sql/tables.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace tictactoe::service {
namespace {

constexpr int kRowsPerPage = 256;
constexpr const char* kPostgresTable = "to_regclass(quote_ident(convert_from($1, 'UTF8')))";

std::string Quoted(std::string_view name) { return '"' + std::string(name) + '"'; }

struct Columns {
  std::vector<std::string> all;  // Those of the key come first.
  std::vector<std::string> key;
};

absl::StatusOr<Columns> ColumnsOf(SqlConnection& sql, const std::string& table) {
  // Each row is a name and its place in the key, if it has one.
  const std::string postgres = absl::StrCat(
      "SELECT attname, array_position(indkey::smallint[], attnum)::bigint + 1 FROM pg_attribute "
      "LEFT JOIN pg_index ON indrelid = attrelid AND indisprimary WHERE attrelid = ",
      kPostgresTable, " AND attnum > 0 AND NOT attisdropped ORDER BY 2 NULLS LAST");
  const std::string sqlite =
      "SELECT name, nullif(pk, 0) FROM pragma_table_info(CAST($1 AS TEXT)) ORDER BY 2 NULLS LAST";
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query({sql.is_postgres() ? postgres : sqlite, {table}}));
  Columns columns;
  for (const SqlRow& row : rows) {
    columns.all.push_back(Quoted(BlobOf(row[0])));
    if (row[1] != SqlValue()) columns.key.push_back(columns.all.back());
  }
  return columns;
}

// Counts the rows by the table alone, and then by each index.
absl::Status CheckPostgresTable(SqlConnection& sql, const std::string& table) {
  const auto count = [&sql](const std::string& select, bool by_index) -> absl::StatusOr<SqlRows> {
    const std::string on_for_table = by_index ? "off" : "on";
    const std::string on_for_index = by_index ? "on" : "off";
    const SqlStatements statements = {
        {absl::StrCat("SELECT set_config('enable_seqscan', '", on_for_table,
                      "', true), set_config('enable_sort', 'off', true), "
                      "set_config('enable_bitmapscan', 'off', true), "
                      "set_config('enable_indexscan', '",
                      on_for_index, "', true)")},
        {absl::StrCat("SELECT count(length(part::text)) FROM (", select, ") AS part")}};
    ASSIGN_OR_RETURN(auto results, sql.Transact(SqlConnection::kRead, statements));
    return std::move(results[1].rows);
  };
  ASSIGN_OR_RETURN(
      const SqlRows indexes,
      sql.Query({absl::StrCat("SELECT coalesce(pg_get_expr(indpred, indrelid), 'true'), "
                              "(SELECT string_agg(pg_get_indexdef(indexrelid, n, true), ', ') "
                              "FROM generate_series(1, indnkeyatts) AS n), "
                              "indexrelid::regclass::text FROM pg_index WHERE indrelid = ",
                              kPostgresTable),
                 {table}}));
  for (const SqlRow& index : indexes) {
    const std::string select =
        absl::StrCat("SELECT * FROM ", Quoted(table), " WHERE ", std::string(BlobOf(index[0])));
    ASSIGN_OR_RETURN(const SqlRows in_table, count(select, /*by_index=*/false));
    ASSIGN_OR_RETURN(
        const SqlRows in_index,
        count(select + " ORDER BY " + std::string(BlobOf(index[1])), /*by_index=*/true));
    if (in_table == in_index) continue;
    return absl::DataLossError("it disagrees with its index " + std::string(BlobOf(index[2])));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::set<std::string>> ListTables(SqlConnection& sql) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query({sql.is_postgres()
                     ? "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
                     : "SELECT name FROM sqlite_schema WHERE type = 'table' "
                       "AND name NOT LIKE 'sqlite%'"}));
  std::set<std::string> tables;
  for (const SqlRow& row : rows) tables.emplace(BlobOf(row[0]));
  return tables;
}

absl::Status CheckTable(SqlConnection& sql, const std::string& table) {
  if (sql.is_postgres()) return CheckPostgresTable(sql, table);
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query({"PRAGMA integrity_check(" + Quoted(table) + ")"}));
  const std::string verdict(BlobOf(rows[0][0]));
  return verdict == "ok" ? absl::OkStatus() : absl::DataLossError(verdict.substr(0, 200));
}

absl::Status VisitRows(SqlConnection& sql, const std::string& select, const std::string& key,
                       const std::function<absl::Status(const SqlRows&)>& visit) {
  const size_t key_size = std::ranges::count(key, ',') + 1;
  const std::string order = absl::StrCat(" ORDER BY ", key, " LIMIT ", kRowsPerPage);
  for (SqlStatement page = {select + order};;) {
    ASSIGN_OR_RETURN(const SqlRows rows, sql.Query(page));
    if (rows.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(visit(rows));
    const SqlRow last(rows.back().begin(), rows.back().begin() + static_cast<int>(key_size));
    if (last <= page.parameters) return absl::DataLossError("its rows are out of order");
    page = {absl::StrCat(select, " WHERE (", key, ") > (", Placeholders(key_size), ")", order),
            last};
  }
}

absl::Status CopyTable(SqlConnection& from, SqlConnection& to, const std::string& table) {
  ASSIGN_OR_RETURN(const Columns columns, ColumnsOf(from, table));
  if (columns.key.empty()) return absl::InternalError(table + " has no primary key");
  const std::string names = absl::StrJoin(columns.all, ", ");
  const std::string key = absl::StrJoin(columns.key, ", ");
  const std::string select = absl::StrCat("SELECT ", names, " FROM ", Quoted(table));
  const std::string insert =
      absl::StrCat("INSERT INTO ", Quoted(table), " (", names, ") VALUES (",
                   Placeholders(columns.all.size()), ") ON CONFLICT DO NOTHING");
  const std::string find =
      absl::StrCat(select, " WHERE (", key, ") = (", Placeholders(columns.key.size()), ")");

  return VisitRows(from, select, key, [&](const SqlRows& rows) -> absl::Status {
    SqlStatements inserts;
    for (const SqlRow& row : rows) inserts.push_back({insert, row});
    ASSIGN_OR_RETURN(const auto results, to.Transact(SqlConnection::kWrite, inserts));
    for (size_t i = 0; i < rows.size(); ++i) {
      if (results[i].changed == 1) continue;
      const SqlRow row_key(rows[i].begin(), rows[i].begin() + std::ssize(columns.key));
      ASSIGN_OR_RETURN(const SqlRows there, to.Query({find, row_key}));
      if (there == SqlRows{rows[i]}) continue;
      return absl::FailedPreconditionError("the destination holds other rows of " + table);
    }
    return absl::OkStatus();
  });
}

}  // namespace tictactoe::service
