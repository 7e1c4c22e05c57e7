#include "service/sql/libpq_sender.h"

#include <endian.h>
#include <libpq-fe.h>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace tictactoe::service {
namespace {

// A plan that suited a small table must not outlast its growth, even if nothing analyses it.
constexpr std::chrono::seconds kPlanLife(2);

// These begin every transaction. A snapshot must last one statement, or a conflict would fail its
// neighbours.
constexpr const char* kBegin = "BEGIN ISOLATION LEVEL READ COMMITTED";
const std::string kReadSettings =
    "SELECT set_config('statement_timeout', '2s', true), "
    "set_config('idle_in_transaction_session_timeout', '2s', true), "
    "set_config('plan_cache_mode', 'force_generic_plan', true), "
    "set_config('enable_seqscan', 'off', true), "
    "set_config('jit', 'off', true), " +
    std::string(kCommitDurably);
// Every time that a replica writes is by its own clock, so a wrong one would end and expire games.
const std::string kWriteSettings = kReadSettings + ", check_clock($1)";
const std::string kImpatientSettings =
    kWriteSettings + ", set_config('lock_timeout', '50ms', true)";

// Parameters in the binary form that libpq takes.
struct Parameters {
  explicit Parameters(const std::vector<SqlValue>& all)
      : integers(all.size()), formats(all.size(), 1) {
    for (size_t i = 0; i < all.size(); ++i) {
      const auto* blob = std::get_if<std::string>(&all[i]);
      const auto* integer = std::get_if<int64_t>(&all[i]);
      if (integer) integers[i] = htobe64(*integer);
      types.push_back(blob ? kPostgresBytea : integer ? kPostgresBigint : 0);
      values.push_back(blob      ? blob->data()
                       : integer ? reinterpret_cast<const char*>(&integers[i])
                                 : nullptr);
      lengths.push_back(static_cast<int>(blob ? blob->size() : sizeof(uint64_t)));
    }
  }

  std::vector<uint64_t> integers;
  std::vector<int> formats;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
};

std::string TextOf(const SqlStatement& statement) {
  if (statement.kind == SqlStatement::kPlain) return statement.text;
  if (statement.kind == SqlStatement::kScript) {
    return absl::StrCat("DO $script$ BEGIN ", statement.text, " END $script$");
  }
  // The function condition_held reads this setting.
  if (statement.kind == SqlStatement::kStartOfConditions) {
    return "SELECT set_config('tictactoe.held', 'true', true)";
  }
  return absl::StrCat("WITH changed AS (", statement.text,
                      " RETURNING 1) SELECT count(*), "
                      "set_config('tictactoe.held', (count(*) > 0)::text, true) FROM changed");
}

}  // namespace

std::optional<std::vector<size_t>> TransactionSender::SendWhole(
    SqlConnection::Access access, std::span<const SqlStatement> statements) {
  replies_owed_ = 0;
  if (!Begin(access)) return std::nullopt;
  std::vector<size_t> places;
  places.reserve(statements.size());
  for (const SqlStatement& statement : statements) {
    if (!SendPrepared(TextOf(statement), statement.parameters)) return std::nullopt;
    places.push_back(replies_owed_ - 1);
  }
  if (!SendUnprepared("COMMIT") || !PQpipelineSync(connection_)) return std::nullopt;
  return places;
}

std::optional<std::vector<size_t>> TransactionSender::SendPart(
    std::span<const SqlStatement> statements) {
  std::vector<size_t> places;
  for (const SqlStatement& statement : statements) {
    if (!SendUnprepared(TextOf(statement), statement.parameters)) return std::nullopt;
    places.push_back(places.size());
  }
  if (!PQpipelineSync(connection_)) return std::nullopt;
  return places;
}

bool TransactionSender::Begin(SqlConnection::Access access) {
  if (!SendUnprepared(kBegin)) return false;
  const auto now = std::chrono::steady_clock::now();
  if (pooled_ || now >= plans_expire_) {
    plan_names_.clear();
    plans_expire_ = now + kPlanLife;
    if (!pooled_ && !SendUnprepared("DEALLOCATE ALL")) return false;
  }
  if (access == SqlConnection::kRead) return SendPrepared(kReadSettings);
  return SendPrepared(access == SqlConnection::kWrite ? kWriteSettings : kImpatientSettings,
                      {absl::ToUnixMicros(absl::Now())});
}

bool TransactionSender::SendUnprepared(const std::string& text,
                                       const std::vector<SqlValue>& values) {
  const Parameters parameters(values);
  ++replies_owed_;
  return PQsendQueryParams(connection_, text.c_str(), static_cast<int>(values.size()),
                           parameters.types.data(), parameters.values.data(),
                           parameters.lengths.data(), parameters.formats.data(), 1);
}

bool TransactionSender::SendPrepared(const std::string& text, const std::vector<SqlValue>& values) {
  const Parameters parameters(values);
  const int count = static_cast<int>(parameters.types.size());
  const Signature signature(text, parameters.types);
  auto plan = plan_names_.find(signature);
  if (plan == plan_names_.end()) {
    // Through a pooler there is only the plan with no name, which each new one replaces.
    if (pooled_) plan_names_.clear();
    const std::string name = pooled_ ? "" : absl::StrCat("plan_", plan_names_.size());
    plan = plan_names_.emplace(signature, name).first;
    ++replies_owed_;
    if (!PQsendPrepare(connection_, name.c_str(), signature.first.c_str(), count,
                       parameters.types.data())) {
      return false;
    }
  }
  ++replies_owed_;
  return PQsendQueryPrepared(connection_, plan->second.c_str(), count, parameters.values.data(),
                             parameters.lengths.data(), parameters.formats.data(), 1);
}

}  // namespace tictactoe::service
