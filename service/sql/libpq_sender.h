// Puts transactions into libpq's pipeline, so that PostgreSQL seldom has to parse and plan them.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "service/sql/connection.h"

struct pg_conn;

namespace tictactoe::service {

// The ids of the two types that parameters and results have.
inline constexpr unsigned kPostgresBytea = 17;
inline constexpr unsigned kPostgresBigint = 20;

// A commit must reach the disk even where the database's default says otherwise.
inline constexpr std::string_view kCommitDurably =
    "set_config('synchronous_commit', "
    "replace(current_setting('synchronous_commit'), 'off', 'on'), true)";

class TransactionSender {
 public:
  // A pooler may give each transaction another session, so none can then leave a plan for the next.
  TransactionSender(pg_conn* connection, bool pooled) : connection_(connection), pooled_(pooled) {}

  // Sends the whole transaction in one flight: it costs one round trip, and a replica that freezes
  // holds no lock. Returns the place of each statement's reply among the flight's replies, or
  // nothing if the connection has failed.
  std::optional<std::vector<size_t>> SendWhole(SqlConnection::Access access,
                                               std::span<const SqlStatement> statements);
  // The same for statements that belong to a transaction which stays open.
  std::optional<std::vector<size_t>> SendPart(std::span<const SqlStatement> statements);

  // Must follow a failed transaction, which may have ended before it prepared all that it sent.
  void ForgetPlans() { plans_expire_ = {}; }

  bool pooled() const { return pooled_; }

 private:
  // A statement's text, and the types of its parameters.
  using Signature = std::pair<std::string, std::vector<unsigned>>;

  bool Begin(SqlConnection::Access access);
  bool SendUnprepared(const std::string& text, const std::vector<SqlValue>& values = {});
  bool SendPrepared(const std::string& text, const std::vector<SqlValue>& values = {});

  pg_conn* const connection_;
  const bool pooled_;
  std::map<Signature, std::string> plan_names_;
  std::chrono::steady_clock::time_point plans_expire_;
  size_t replies_owed_ = 0;
};

}  // namespace tictactoe::service
