#include "tests/faults/faulty_database.h"

#include "absl/strings/str_replace.h"

namespace tictactoe::testing {
namespace {

using service::SqlConnection;
using service::SqlResult;
using service::SqlStatement;

class FaultyConnection final : public SqlConnection {
 public:
  FaultyConnection(std::shared_ptr<SqlConnection> real, DatabaseFaults faults)
      : real_(std::move(real)), faults_(std::move(faults)) {}

  absl::StatusOr<std::vector<SqlResult>> Transact(
      Access access, std::span<const SqlStatement> statements) override {
    const bool of_games = access == kWriteWithoutWaiting;
    auto kind = access == kRead ? DatabaseFaults::kRead : DatabaseFaults::kWrite;
    if (of_games) kind = DatabaseFaults::kWriteOfGames;
    RETURN_IF_ERROR(faults_.before(kind));
    auto results = real_->Transact(
        access, of_games || !faults_.edits.empty() ? Rewrite(statements) : statements);
    RETURN_IF_ERROR(faults_.after(kind));
    return results;
  }

  absl::Status BeginLong(Access access) override { return real_->BeginLong(access); }
  absl::Status EndLong() override { return real_->EndLong(); }
  bool is_postgres() const override { return real_->is_postgres(); }

 private:
  std::span<const SqlStatement> Rewrite(std::span<const SqlStatement> statements) {
    rewritten_.assign(statements.begin(), statements.end());
    for (SqlStatement& statement : rewritten_) {
      if (statement.text.find("AND version = $2") != std::string::npos) faults_.rewrite(statement);
      absl::StrReplaceAll(faults_.edits, &statement.text);
    }
    return rewritten_;
  }

  const std::shared_ptr<SqlConnection> real_;
  const DatabaseFaults faults_;
  service::SqlStatements rewritten_;
};

}  // namespace

service::Database WithFaults(const service::Database& database, const DatabaseFaults& faults) {
  service::Database faulty = database;
  const auto wrap = [&](std::shared_ptr<SqlConnection>& connection) {
    connection = std::make_shared<FaultyConnection>(connection, faults);
  };
  for (std::shared_ptr<SqlConnection>& writer : faulty.writers) wrap(writer);
  wrap(faulty.reader);
  wrap(faulty.slow_reader);
  return faulty;
}

}  // namespace tictactoe::testing
