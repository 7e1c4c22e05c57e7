#include "service/sql/libpq.h"

#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace tictactoe::service {
namespace {

using namespace std::chrono_literals;

// The server gives up on a statement first; this is for a server that has stopped answering.
constexpr auto kPatience = 3s;
// After a failure, calls fail at once for this long rather than each waiting in turn.
constexpr auto kRest = 200ms;

// Other backends that wait for a synchronous standby, and have for longer than any call would.
constexpr const char* kCountStuckCommits =
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND wait_event = 'SyncRep' AND query_start < clock_timestamp() - interval '2 s'";

constexpr std::string_view kLockNotAvailable = "55P03";
constexpr std::string_view kDataCorrupted = "XX001";
constexpr std::string_view kIndexCorrupted = "XX002";

using OwnedResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

SqlResult Convert(PGresult* result) {
  SqlResult converted;
  if (!absl::SimpleAtoi(PQcmdTuples(result), &converted.changed)) converted.changed = 0;
  for (int r = 0; r < PQntuples(result); ++r) {
    std::vector<SqlValue>& row = converted.rows.emplace_back(PQnfields(result));
    for (int c = 0; c < PQnfields(result); ++c) {
      if (PQgetisnull(result, r, c)) continue;
      if (PQftype(result, c) == kPostgresBigint) {
        uint64_t big_endian = 0;
        std::memcpy(&big_endian, PQgetvalue(result, r, c), sizeof(big_endian));
        row[c] = static_cast<int64_t>(be64toh(big_endian));
      } else {
        row[c] = std::string(PQgetvalue(result, r, c), PQgetlength(result, r, c));
      }
    }
  }
  return converted;
}

using Options = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

Options ParseUrl(const std::string& url) {
  return {PQconninfoParse(url.c_str(), nullptr), PQconninfoFree};
}

// The first name in a URL's query that is no option of libpq's. Empty if there is none.
std::string UnknownOptionIn(absl::string_view query) {
  for (const absl::string_view option : absl::StrSplit(query, absl::ByAnyChar("?&"))) {
    const std::string name(option.substr(0, option.find('=')));
    const bool is_a_name = name.size() < option.size() && std::ranges::all_of(name, [](char c) {
                             return absl::ascii_isalnum(c) || c == '_' || c == '-';
                           });
    if (is_a_name && !ParseUrl("postgresql://?" + name + "=true")) return name;
  }
  return "";
}

// The URL as libpq should read it. libpq quotes the parts of a URL in its own errors, and a
// password with a bare @ or / in it would end up among them.
absl::StatusOr<std::string> CheckUrl(const std::string& given) {
  absl::Status malformed = absl::InvalidArgumentError(
      "the URL is malformed; percent-encode each @, / and % within its parts");
  // A bare @ in an option's value, as in ?user=me@corp, is not the end of a password.
  const size_t query = std::min(given.find('?'), given.size());
  const bool has_options = given.find('=', query) < given.find('@', query);
  std::string url = given;
  if (has_options)
    url = given.substr(0, query) + absl::StrReplaceAll(given.substr(query), {{"@", "%40"}});

  const std::string_view rest = std::string_view(url).substr(url.find("://") + 3);
  const size_t first = rest.find_first_of("@/");
  if (first != std::string_view::npos && rest.find('@', first + 1) != std::string_view::npos) {
    return malformed;
  }
  if (const std::string name = UnknownOptionIn(url.substr(query)); !name.empty()) {
    return absl::InvalidArgumentError("libpq has no option " + name + "; take it out of the URL");
  }
  const Options options = ParseUrl(url);
  if (!options) return malformed;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (std::string_view(option->keyword) != "port" || option->val == nullptr) continue;
    if (std::strspn(option->val, "0123456789,") != std::strlen(option->val)) return malformed;
  }
  return url;
}

// Without the detail, which can quote a row.
absl::Status ErrorOf(const PGresult* result) {
  const auto field = [&](int name) {
    const char* text = PQresultErrorField(result, name);
    return std::string(text ? text : "");
  };
  const std::string state = field(PG_DIAG_SQLSTATE);
  const std::string message =
      state.empty() ? PQresultErrorMessage(result) : field(PG_DIAG_MESSAGE_PRIMARY);
  if (state == kLockNotAvailable) return absl::AbortedError(message);
  if (state == kDataCorrupted || state == kIndexCorrupted) return absl::DataLossError(message);
  return absl::UnavailableError(message);
}

}  // namespace

void PostgresConnection::Finish::operator()(pg_conn* connection) const { PQfinish(connection); }

absl::Status PostgresConnection::Drop(const std::string& cause) {
  std::string line = cause;
  absl::RemoveExtraAsciiWhitespace(&line);
  std::ranges::replace_if(line, absl::ascii_isspace, ' ');
  connection_.reset();
  next_attempt_ = Clock::now() + kRest;
  return last_failure_ = absl::UnavailableError(line);
}

absl::Status PostgresConnection::Connect() {
  if (connection_) {
    // An idle connection that the server has closed shows it here, before a call is risked on it.
    // The first read may yield only the server's farewell.
    if (PQconsumeInput(connection_.get()) && PQconsumeInput(connection_.get()))
      return absl::OkStatus();
    connection_.reset();
  }
  if (Clock::now() < next_attempt_) return last_failure_;
  const absl::StatusOr<std::string> url = CheckUrl(url_);
  if (!url.ok()) return Drop(std::string(url.status().message()));
  const auto unless_set = [](const char* variable, const char* value) {
    return std::getenv(variable) ? std::getenv(variable) : value;
  };
  // The URL comes last, so that it overrides these. A standby would serve stale games.
  const std::array<const char*, 5> keys = {"connect_timeout", "target_session_attrs",
                                           "fallback_application_name", "dbname", nullptr};
  const std::array<const char*, 5> values = {unless_set("PGCONNECT_TIMEOUT", "2"),
                                             unless_set("PGTARGETSESSIONATTRS", "primary"),
                                             "tictactoe", url->c_str(), nullptr};
  connection_.reset(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
  PGconn* connection = connection_.get();
  if (PQstatus(connection) != CONNECTION_OK || PQsetnonblocking(connection, 1) != 0 ||
      !PQenterPipelineMode(connection)) {
    return Drop(PQerrorMessage(connection));
  }
  ++connections_made_;
  may_add_to_stuck_commits_ = true;
  PQsetNoticeProcessor(
      connection, [](void*, const char*) {}, nullptr);
  return LookForPooler();
}

// A pooler makes up the process id that it gives to its clients.
absl::Status PostgresConnection::LookForPooler() {
  sender_.emplace(connection_.get(), /*pooled=*/true);
  const SqlStatement statement = {"SELECT pg_backend_pid()::bigint"};
  const absl::StatusOr<std::vector<SqlResult>> results = Run(kRead, {&statement, 1});
  if (!results.ok()) return Drop(std::string(results.status().message()));
  const int64_t process_id = IntegerOf(results->front().rows[0][0]);
  sender_.emplace(connection_.get(), process_id != PQbackendPID(connection_.get()));
  return absl::OkStatus();
}

bool PostgresConnection::AwaitResult(Clock::time_point deadline) {
  PGconn* connection = connection_.get();
  while (PQisBusy(connection)) {
    const int unsent = PQflush(connection);
    // Flushing also reads, and what it has read will not wake the poll.
    if (!PQisBusy(connection)) break;
    pollfd socket = {PQsocket(connection), static_cast<int16_t>(unsent ? POLLIN | POLLOUT : POLLIN),
                     0};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const int timeout = in_long_transaction_ ? -1 : static_cast<int>(std::max(left, 0ms).count());
    if (unsent < 0 || poll(&socket, 1, timeout) == 0) return false;
    if (!PQconsumeInput(connection)) return false;
  }
  return true;
}

absl::StatusOr<std::vector<SqlResult>> PostgresConnection::CollectReplies() {
  PGconn* connection = connection_.get();
  const Clock::time_point deadline = Clock::now() + kPatience;
  std::vector<SqlResult> replies;
  absl::Status error;
  while (true) {
    if (!AwaitResult(deadline) || PQstatus(connection) != CONNECTION_OK) {
      return Drop(Clock::now() >= deadline ? "PostgreSQL did not answer in time"
                                           : PQerrorMessage(connection));
    }
    const OwnedResult result(PQgetResult(connection), PQclear);
    if (!result) continue;  // The end of one statement's results.
    const ExecStatusType status = PQresultStatus(result.get());
    if (status == PGRES_PIPELINE_SYNC) break;
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) {
      replies.push_back(Convert(result.get()));
    } else if (error.ok()) {
      error = ErrorOf(result.get());
      // A new connection may find a new primary, or a database that is no longer read-only.
      if (absl::IsUnavailable(error)) return Drop(std::string(error.message()));
    }
  }
  if (!error.ok()) return error;
  return replies;
}

absl::StatusOr<std::vector<SqlResult>> PostgresConnection::Run(
    Access access, std::span<const SqlStatement> statements) {
  CollectNotifications();
  const std::optional<std::vector<size_t>> places =
      in_long_transaction_ ? sender_->SendPart(statements) : sender_->SendWhole(access, statements);
  if (!places) return Drop(PQerrorMessage(connection_.get()));
  absl::StatusOr<std::vector<SqlResult>> replies = CollectReplies();
  if (!replies.ok()) {
    sender_->ForgetPlans();
    if (connection_ && !in_long_transaction_) RollBack();
    return replies;
  }
  std::vector<SqlResult> results;
  results.reserve(places->size());
  for (size_t i = 0; i < statements.size(); ++i) {
    SqlResult& result = results.emplace_back(std::move(replies->at((*places)[i])));
    if (statements[i].kind == SqlStatement::kCondition)
      result.changed = IntegerOf(result.rows[0][0]);
  }
  return results;
}

void PostgresConnection::RollBack() {
  PGconn* connection = connection_.get();
  const bool sent =
      PQsendQueryParams(connection, "ROLLBACK", 0, nullptr, nullptr, nullptr, nullptr, 1) &&
      PQpipelineSync(connection);
  if (!sent || !CollectReplies().ok()) connection_.reset();
}

absl::StatusOr<std::vector<SqlResult>> PostgresConnection::Transact(
    Access access, std::span<const SqlStatement> statements) {
  if (in_long_transaction_) return TransactPart(statements);
  // A database that has refused a write may well be readable, so a read does not wait out the rest.
  if (access == kRead && std::exchange(write_has_failed_, false)) next_attempt_ = {};
  RETURN_IF_ERROR(Connect());
  // A commit that waits for a lost standby keeps its backend after its connection is given up, so
  // each new connection would use up one more.
  if (access != kRead && may_add_to_stuck_commits_) {
    const SqlStatement count = {kCountStuckCommits};
    ASSIGN_OR_RETURN(const std::vector<SqlResult> stuck, Run(kRead, {&count, 1}));
    if (IntegerOf(stuck[0].rows[0][0]) > 0) {
      return absl::UnavailableError("commits are waiting for a synchronous standby");
    }
    may_add_to_stuck_commits_ = false;
  }
  absl::StatusOr<std::vector<SqlResult>> results = Run(access, statements);
  write_has_failed_ = access != kRead && !results.ok();
  return results;
}

absl::Status PostgresConnection::BeginLong(Access access) {
  RETURN_IF_ERROR(Connect());
  in_long_transaction_ = true;
  const std::array<SqlStatement, 3> statements = {
      {{access == kRead ? "BEGIN ISOLATION LEVEL REPEATABLE READ"
                        : "BEGIN ISOLATION LEVEL READ COMMITTED"},
       {"SELECT set_config('statement_timeout', '0', true), "
        "set_config('jit', 'off', true), "
        "set_config('idle_in_transaction_session_timeout', '0', true), " +
        std::string(kCommitDurably)},
       {"SAVEPOINT part"}}};
  return Run(access, statements).status();
}

// An error would otherwise fail all the rest of the transaction.
absl::StatusOr<std::vector<SqlResult>> PostgresConnection::TransactPart(
    std::span<const SqlStatement> statements) {
  if (!connection_) return last_failure_;
  absl::StatusOr<std::vector<SqlResult>> results = Run(kRead, statements);
  if (!connection_) return results;
  const std::array<SqlStatement, 2> keep = {{{"RELEASE part"}, {"SAVEPOINT part"}}};
  const SqlStatement undo = {"ROLLBACK TO part"};
  RETURN_IF_ERROR((results.ok() ? Run(kRead, keep) : Run(kRead, {&undo, 1})).status());
  return results;
}

absl::Status PostgresConnection::EndLong() {
  const SqlStatement commit = {"COMMIT"};
  const absl::Status status = connection_ ? Run(kRead, {&commit, 1}).status() : last_failure_;
  in_long_transaction_ = false;
  return status;
}

absl::StatusOr<bool> PostgresConnection::IsPooled() {
  RETURN_IF_ERROR(Connect());
  return sender_->pooled();
}

void PostgresConnection::CollectNotifications() {
  while (PGnotify* notification = PQnotifies(connection_.get())) {
    // A pooler can hand a connection the notifications that another asked for, which must not pile
    // up.
    if (receiving_) notifications_.emplace_back(notification->extra);
    PQfreemem(notification);
  }
}

absl::StatusOr<std::vector<std::string>> PostgresConnection::Receive(
    std::chrono::milliseconds patience, int interrupt) {
  if (!connection_) return last_failure_;
  receiving_ = true;
  CollectNotifications();
  if (notifications_.empty()) {
    std::array<pollfd, 2> sources = {
        {{PQsocket(connection_.get()), POLLIN, 0}, {interrupt, POLLIN, 0}}};
    poll(sources.data(), sources.size(), static_cast<int>(patience.count()));
    if (!PQconsumeInput(connection_.get())) return Drop(PQerrorMessage(connection_.get()));
    CollectNotifications();
  }
  return std::exchange(notifications_, {});
}

}  // namespace tictactoe::service
