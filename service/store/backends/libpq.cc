#include "service/store/backends/libpq.h"

#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"

namespace tictactoe::service {
namespace {

using namespace std::chrono_literals;

// The server gives up on a statement first; this is for a server that has stopped answering.
constexpr auto kPatience = 3s;
// After a failure, calls fail at once for this long rather than each waiting in turn.
constexpr auto kRest = 200ms;

// These begin every transaction. A commit must reach the disk even where the default says
// otherwise, and a snapshot must last one statement, or a conflict would fail its neighbours.
constexpr const char* kBegin = "BEGIN ISOLATION LEVEL READ COMMITTED";
constexpr const char* kSettings =
    "SELECT set_config('statement_timeout', '2s', true), "
    "set_config('idle_in_transaction_session_timeout', '2s', true), "
    "set_config('plan_cache_mode', 'force_generic_plan', true), "
    "set_config('enable_seqscan', 'off', true), "
    "set_config('jit', 'off', true), "
    "set_config('synchronous_commit', "
    "replace(current_setting('synchronous_commit'), 'off', 'on'), true)";
constexpr size_t kOpeningStatements = 2;

// Other backends that wait for a synchronous standby, and have for longer than any call would.
constexpr std::string_view kCountStuckCommits =
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND wait_event = 'SyncRep' AND query_start < clock_timestamp() - interval '2 s'";

constexpr std::string_view kLockNotAvailable = "55P03";
constexpr std::string_view kDataCorrupted = "XX001";

constexpr Oid kBytea = 17;
constexpr Oid kBigint = 20;

using OwnedResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Whether statement `i` can use the plan of the one before.
bool Repeats(std::span<const SqlStatement> statements, size_t i) {
  const auto is_blob = [](const SqlValue& value) {
    return std::holds_alternative<std::string>(value);
  };
  return i > 0 && statements[i].text.data() == statements[i - 1].text.data() &&
         std::ranges::equal(statements[i].parameters, statements[i - 1].parameters, {}, is_blob,
                            is_blob);
}

// Parameters in the binary form that libpq takes.
struct Parameters {
  explicit Parameters(const std::vector<SqlValue>& all)
      : integers(all.size()), formats(all.size(), 1) {
    for (size_t i = 0; i < all.size(); ++i) {
      const auto* blob = std::get_if<std::string>(&all[i]);
      const auto* integer = std::get_if<int64_t>(&all[i]);
      if (integer) integers[i] = htobe64(*integer);
      types.push_back(blob ? kBytea : integer ? kBigint : 0);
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

SqlResult Convert(PGresult* result) {
  SqlResult converted;
  if (!absl::SimpleAtoi(PQcmdTuples(result), &converted.changed)) converted.changed = 0;
  for (int r = 0; r < PQntuples(result); ++r) {
    std::vector<SqlValue>& row = converted.rows.emplace_back(PQnfields(result));
    for (int c = 0; c < PQnfields(result); ++c) {
      if (PQgetisnull(result, r, c)) continue;
      if (PQftype(result, c) == kBigint) {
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

// The URL as libpq should read it, or nothing if it is malformed. libpq quotes the parts of a URL
// in its errors, and a password with a bare @ or / in it would end up among them.
std::optional<std::string> CheckUrl(const std::string& given) {
  // A bare @ in an option's value, as in ?user=me@corp, is not the end of a password.
  const size_t query = std::min(given.find('?'), given.size());
  const bool has_options = given.find('=', query) < given.find('@', query);
  std::string url = given;
  if (has_options)
    url = given.substr(0, query) + absl::StrReplaceAll(given.substr(query), {{"@", "%40"}});

  const std::string_view rest = std::string_view(url).substr(url.find("://") + 3);
  const size_t first = rest.find_first_of("@/");
  if (first != std::string_view::npos && rest.find('@', first + 1) != std::string_view::npos) {
    return std::nullopt;
  }
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!options) return std::nullopt;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (std::string_view(option->keyword) != "port" || option->val == nullptr) continue;
    if (std::strspn(option->val, "0123456789,") != std::strlen(option->val)) return std::nullopt;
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
  if (state == kDataCorrupted) return absl::DataLossError(message);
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
  const std::optional<std::string> url = CheckUrl(url_);
  if (!url) return Drop("the URL is malformed; percent-encode each @, / and % within its parts");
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
  return absl::OkStatus();
}

// The whole transaction goes in one flight: it costs one round trip, and a replica that freezes
// holds no lock.
bool PostgresConnection::Send(Access access, std::span<const SqlStatement> statements) {
  PGconn* connection = connection_.get();
  const auto send = [&](const char* text) {
    return PQsendQueryParams(connection, text, 0, nullptr, nullptr, nullptr, nullptr, 1) == 1;
  };
  std::string opening = kSettings;
  // Every time that a replica writes is by its own clock, so a wrong one would end and expire
  // games.
  if (access != kRead)
    absl::StrAppend(&opening, ", check_clock(", absl::ToUnixMicros(absl::Now()), ")");
  if (access == kWriteWithoutWaiting) opening += ", set_config('lock_timeout', '50ms', true)";
  bool sent = send(kBegin) && send(opening.c_str());
  for (size_t i = 0; i < statements.size() && sent; ++i) {
    const Parameters parameters(statements[i].parameters);
    const int count = static_cast<int>(parameters.types.size());
    sent = (Repeats(statements, i) ||
            PQsendPrepare(connection, "", std::string(statements[i].text).c_str(), count,
                          parameters.types.data())) &&
           PQsendQueryPrepared(connection, "", count, parameters.values.data(),
                               parameters.lengths.data(), parameters.formats.data(), 1);
  }
  return sent && send("COMMIT") && PQpipelineSync(connection);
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
    if (unsent < 0 || poll(&socket, 1, static_cast<int>(std::max(left, 0ms).count())) == 0)
      return false;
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
  if (!Send(access, statements)) return Drop(PQerrorMessage(connection_.get()));
  absl::StatusOr<std::vector<SqlResult>> replies = CollectReplies();
  if (!replies.ok()) {
    if (connection_) RollBack();
    return replies;
  }
  std::vector<SqlResult> results;
  for (size_t i = 0, next = kOpeningStatements; i < statements.size(); ++i) {
    if (!Repeats(statements, i)) ++next;  // The reply to preparing it.
    results.push_back(std::move(replies->at(next++)));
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
  return Run(access, statements);
}

absl::StatusOr<bool> PostgresConnection::IsPooled() {
  const SqlStatement statement = {"SELECT pg_backend_pid()::bigint"};
  ASSIGN_OR_RETURN(const std::vector<SqlResult> results, Transact(kRead, {&statement, 1}));
  return IntegerOf(results[0].rows[0][0]) != PQbackendPID(connection_.get());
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
