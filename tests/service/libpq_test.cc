// The plans that a connection leaves in a real PostgreSQL between its transactions.
#include "service/sql/libpq.h"

#include <gtest/gtest.h>

#include "tests/support/postgres.h"

namespace tictactoe::service {
namespace {

class PostgresPlans : public ::testing::Test {
 protected:
  absl::StatusOr<std::vector<SqlResult>> Transact(const std::vector<SqlStatement>& statements) {
    return connection_.Transact(SqlConnection::kRead, statements);
  }

  SqlValue ValueOf(const SqlStatement& statement) {
    return Transact({statement}).value().at(0).rows.at(0).at(0);
  }

  PostgresConnection connection_{testing::Postgres::Shared().Url("postgres")};
};

TEST_F(PostgresPlans, StatementsThatTakeTurnsArePreparedOnceEach) {
  const auto results = Transact({
      {"SELECT $1 + 1", {1}},
      {"SELECT $1 + 2", {10}},
      {"SELECT $1 + 1", {100}},
      {"SELECT count(*) FROM pg_prepared_statements WHERE starts_with(statement, 'SELECT $1 +')"},
  });
  ASSERT_TRUE(results.ok()) << results.status();
  std::vector<int64_t> values;
  for (const SqlResult& result : *results) values.push_back(IntegerOf(result.rows.at(0).at(0)));
  EXPECT_EQ(values, (std::vector<int64_t>{2, 12, 101, 2}));
}

TEST_F(PostgresPlans, OneTextServesParametersOfEachType) {
  for (const SqlValue& value : {SqlValue(), SqlValue(7), SqlValue("seven"), SqlValue()}) {
    EXPECT_EQ(ValueOf({"SELECT $1", {value}}), value);
  }
}

TEST_F(PostgresPlans, AFailedTransactionLeavesEachOfItsStatementsUsable) {
  const SqlStatement before = {"SELECT 1::bigint"};
  const SqlStatement locked = {"DO $$ BEGIN RAISE lock_not_available; END $$"};
  const SqlStatement after = {"SELECT 2::bigint"};
  EXPECT_TRUE(absl::IsAborted(Transact({before, locked, after}).status()));
  EXPECT_EQ(ValueOf(after), SqlValue(2));
  EXPECT_EQ(ValueOf(before), SqlValue(1));
  EXPECT_EQ(connection_.connections_made(), 1);
}

}  // namespace
}  // namespace tictactoe::service
