#include "service/players/pusher.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "service/ops/log.h"

namespace tictactoe::service {
namespace {

// Its key is the game's id, and the letter of the seat.
constexpr const char* kPushJob = "push";
constexpr absl::Duration kSignatureLife = absl::Hours(12);
constexpr absl::Duration kLongestDelivery = absl::Hours(7 * 24);
// A device that has fallen asleep can seem to be present for nearly this long.
constexpr absl::Duration kLongestSilence = absl::Minutes(1);
// Each wait for another try is as long as all that has gone before, within these.
constexpr absl::Duration kFirstRetry = absl::Seconds(5);
constexpr absl::Duration kLastRetry = absl::Hours(12);

// A bot answers at once, and whoever has just joined a game knows that it has begun.
bool IsNewsFor(const Change& change, Mark mark) {
  const Game& game = change.game();
  if (!change.after || game.state() != GameState::kInProgress || game.settings().has_bot())
    return false;
  if (!change.before) return true;
  if (change.before->state() == GameState::kWaiting) return !change.before->IsOpen(mark);
  return !game.settings().time_control.is_quick() && game.position().turn() == mark &&
         game.next_move_number() != change.before->next_move_number();
}

bool IsStillNewsFor(const Game& game, Mark mark) {
  return game.state() == GameState::kInProgress &&
         (game.position().turn() == mark || !game.was_played());
}

}  // namespace

Pusher::Pusher(const Parts& parts, PushHosts hosts, std::string public_url)
    : parts_(parts),
      hosts_(std::move(hosts)),
      public_url_(std::move(public_url)),
      poster_(parts.loop) {
  parts.jobs.Add(kPushJob, std::bind_front(&Pusher::Run, this));
}

Metrics::Counter Pusher::NewCounter(const std::string& outcome) const {
  return parts_.metrics.NewCounter("pushes_total", "Messages posted to push services.",
                                   {{"outcome", outcome}});
}

void Pusher::AddRiders(Change& change) {
  for (const Mark mark : kMarks) {
    const std::optional<PlayerId> player = change.game().player(mark);
    if (!player || !IsNewsFor(change, mark)) continue;
    const Job job = {kPushJob, change.id().ToBytes() + Letter(mark), change.game().update_time()};
    SqlStatement leave = LeaveJobWhere(job,
                                       "condition_held() AND EXISTS (SELECT 1 FROM devices WHERE "
                                       "player = $4 AND endpoint IS NOT NULL)");
    leave.parameters.emplace_back(player->ToBytes());
    // A retry that is still waiting from the last turn must not put this one off.
    change.riders.writes.push_back(RemoveJobIfHeld(job));
    change.riders.writes.push_back(std::move(leave));
  }
}

Task<absl::StatusOr<VapidKey>> Pusher::Key(const Call& call) {
  const SqlStatement select = {"SELECT private_key FROM push_key"};
  const auto read = [&select](SqlConnection& sql) { return sql.Query(select); };
  const auto make = [](SqlConnection& sql) {
    return sql.Write(
        {"INSERT INTO push_key (id, private_key) VALUES (1, $1) ON CONFLICT DO NOTHING",
         {VapidKey::Generate()}});
  };
  while (true) {
    CO_ASSIGN_OR_RETURN(const SqlRows rows, co_await parts_.store.reads.Query(call, read));
    if (!rows.empty()) {
      co_await parts_.loop.Enter();
      co_return VapidKey::FromStored(BlobOf(rows[0][0]));
    }
    CO_RETURN_IF_ERROR((co_await parts_.store.committer.Write(call, make)).status());
  }
}

Task<absl::StatusOr<absl::Time>> Pusher::Run(const Call& call, const Job& job) {
  const GameId id = GameId::FromBytes(job.key.substr(0, sizeof(GameId))).value_or(GameId());
  const Mark mark = job.key.ends_with(Letter(Mark::kX)) ? Mark::kX : Mark::kO;
  const absl::StatusOr<GamePtr> loaded = co_await parts_.store.reads.Load(call, id);
  if (absl::IsNotFound(loaded.status()) || absl::IsDataLoss(loaded.status()))
    co_return JobRunner::kDone;
  CO_ASSIGN_OR_RETURN(const GamePtr game, loaded);
  const std::optional<PlayerId> player = game->player(mark);
  if (!player || !IsStillNewsFor(*game, mark)) co_return JobRunner::kDone;

  const TopicId place = PresenceTopic(*player);
  CO_ASSIGN_OR_RETURN(const auto whereabouts, co_await parts_.presence.Find(call, place));
  if (whereabouts[0].left == Whereabouts::kPresent) {
    const absl::Time second_look = game->update_time() + kLongestSilence;
    co_return call.arrival < second_look ? second_look : JobRunner::kDone;
  }
  const absl::Time away_from = whereabouts[0].left + PresenceKeeper::kGrace;
  if (away_from > call.arrival) co_return away_from;

  CO_ASSIGN_OR_RETURN(const VapidKey key, co_await Key(call));
  const absl::Duration life =
      std::clamp(game->deadline() - call.arrival, absl::ZeroDuration(), kLongestDelivery);
  const Message message = {
      .key = key,
      .turn = absl::StrCat(id.ToString(), ".", game->next_move_number()),
      // A push service keeps only the newest message on a topic.
      .headers = {absl::StrCat("TTL: ", absl::ToInt64Seconds(life)),
                  "Topic: " + absl::WebSafeBase64Escape(DeriveId(id, "push").ToBytes())}};
  const auto find = [&](SqlConnection& sql) {
    return sql.Query(
        {"SELECT token, endpoint FROM devices WHERE player = $1 AND endpoint IS NOT NULL "
         "AND (pushed_for IS NULL OR pushed_for <> $2)",
         {player->ToBytes(), message.turn}});
  };
  CO_ASSIGN_OR_RETURN(const SqlRows devices, co_await parts_.store.reads.Query(call, find));
  co_await parts_.loop.Enter();
  std::atomic<bool> all_settled = true;
  TaskGroup posts;
  for (const SqlRow& device : devices) posts.Spawn(Tell(call, message, device, all_settled));
  co_await posts.Join();

  const absl::Duration wait = std::max(call.arrival - game->update_time(), kFirstRetry);
  if (all_settled || wait > kLastRetry) co_return JobRunner::kDone;
  co_return parts_.loop.clock().Now() + wait;
}

Task<> Pusher::Tell(const Call& call, const Message& message, const SqlRow& device,
                    std::atomic<bool>& all_settled) {
  const std::string endpoint(BlobOf(device[1]));
  const absl::StatusOr<std::string> origin = hosts_.Check(endpoint);  // The flag may have changed.
  if (!origin.ok()) co_return;
  std::vector<std::string> headers = message.headers;
  headers.push_back("Authorization: " +
                    message.key.Authorize(*origin, public_url_, call.arrival + kSignatureLife));
  const Poster::Answer answer = co_await poster_.Post(call, endpoint, headers);

  const bool taken = answer.status / 100 == 2;
  const bool gone = answer.status == 404 || answer.status == 410;
  const bool may_pass = answer.status == 0 || answer.status == 429 || answer.status >= 500;
  if (taken) {
    count_taken_();
  } else if (gone) {
    count_gone_();
  } else if (!call.stop.stop_requested()) {
    count_failed_();
    Log(Level::kWarning, "a push service did not take a message",
        {{"service", *origin},
         {"answer", answer.status == 0 ? answer.problem : absl::StrCat(answer.status)}});
  }
  if (may_pass) {
    all_settled = false;
    co_return;
  }
  const auto note = [&](SqlConnection& sql) {
    return sql.Write(
        {"UPDATE devices SET pushed_for = $3, endpoint = $4 WHERE token = $1 AND endpoint = $2",
         {device[0], endpoint, message.turn, gone ? SqlValue() : endpoint}});
  };
  (co_await parts_.store.committer.Write(call, note)).IgnoreError();
}

}  // namespace tictactoe::service
