// The ratings' feature: RatingService, the ladder, and the ratings that games begin with.
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "service/api/call_log.h"
#include "service/app/feature.h"
#include "service/ratings/counter.h"
#include "tictactoe/engine/levels.h"
#include "tictactoe/v1/rating_service.pb.h"

namespace tictactoe::service {
namespace {

constexpr int kChangesShown = 200;

Rating RatingOfBot(Variant variant, int level) {
  constexpr double kDeviation = 50;
  return {.value = static_cast<double>(RatingOfLevel(variant, level)), .deviation = kDeviation};
}

std::string WriteRung(const Rung& rung) {
  return absl::StrCat(rung.player.ToString(), ".", rung.value);
}

absl::StatusOr<std::optional<Rung>> ReadRung(const std::string& token) {
  if (token.empty()) return std::optional<Rung>();
  const std::pair<std::string, std::string> parts = absl::StrSplit(token, absl::MaxSplits('.', 1));
  const std::optional<PlayerId> player = PlayerId::Parse(parts.first);
  int64_t value = 0;
  if (!player || !absl::SimpleAtoi(parts.second, &value)) {
    return InvalidField("page_token", "Send the last page's next_page_token unchanged.");
  }
  return std::optional(Rung{value, *player});
}

class Ratings {
 public:
  explicit Ratings(Core& core) : core_(core), counter_(core.store, core.notices, core.directory) {
    core.roster.SetRater(std::bind_front(&Ratings::RateSeats, this));
    core.directory.add_ratings = AddRatings;
    core.directory.list_ladder = std::bind_front(&Ratings::ListLadder, this);
    core.directory.parts.push_back({.erase = std::bind_front(&Ratings::Erase, this)});
    core.recorder.AddRiderSource(AddRatingRiders);
    core.recorder.AddListener([&core](const Call& /*call*/, const Change& change) {
      if (EndsARatedGame(change)) core.jobs.Hurry(kRatingJob);
    });
    core.jobs.Add(kRatingJob, std::bind_front(&RatingCounter::Run, &counter_));
    core.api.AddService({
        HandlerFor(this, &Ratings::GetRatingHistory, {"POST", "/v1/ratings:history"}),
        HandlerFor(this, &Ratings::ListLevels, {"GET", "/v1/levels"}),
        HandlerFor(this, &Ratings::ResetRating, {"POST", "/v1/ratings:reset"}),
    });
  }

 private:
  using Done = Task<absl::Status>;

  Task<absl::StatusOr<std::array<Rating, 2>>> RateSeats(const Call& call, const Game& game) {
    const Variant variant = game.settings().rules.variant;
    std::array<Rating, 2> ratings;
    const auto find = [&](SqlConnection& sql) -> absl::Status {
      for (const Mark mark : kMarks) {
        if (game.IsBot(mark))
          ratings[Index(mark)] = RatingOfBot(variant, game.seat(mark).bot_level);
        if (const std::optional<PlayerId> player = game.player(mark)) {
          ASSIGN_OR_RETURN(const StoredRating stored, FindRating(sql, *player, variant));
          ratings[Index(mark)] = stored.shown();
        }
      }
      return absl::OkStatus();
    };
    CO_RETURN_IF_ERROR(co_await core_.store.reads.Query(call, find));
    co_return ratings;
  }

  Done ListLadder(const Call& call, const v1::ListPlayersRequest& request,
                  v1::ListPlayersResponse& response) {
    CO_ASSIGN_OR_RETURN(const Variant variant, ReadVariant(request.variant()));
    CO_ASSIGN_OR_RETURN(const int size, ReadPageSize(request.page_size()));
    CO_ASSIGN_OR_RETURN(const std::optional<Rung> from, ReadRung(request.page_token()));
    const auto list = [&](SqlConnection& sql) -> absl::Status {
      ASSIGN_OR_RETURN(std::vector<Rung> rungs,
                       ReadLadder(sql, variant, request.engines(), from, size + 1));
      if (std::ssize(rungs) > size) {
        response.set_next_page_token(WriteRung(rungs.back()));
        rungs.pop_back();
      }
      std::vector<PlayerId> ids;
      std::ranges::transform(rungs, std::back_inserter(ids), &Rung::player);
      ASSIGN_OR_RETURN(Profiles profiles, core_.directory.FindProfiles(sql, ids));
      for (const PlayerId& id : ids) {
        if (profiles.contains(id)) *response.add_profiles() = profiles[id];
      }
      return absl::OkStatus();
    };
    co_return co_await core_.store.reads.SlowQuery(call, list);
  }

  Done GetRatingHistory(const Call& call, const v1::GetRatingHistoryRequest& request,
                        v1::GetRatingHistoryResponse& response) {
    CO_ASSIGN_OR_RETURN(const Variant variant, ReadVariant(request.variant()));
    CO_ASSIGN_OR_RETURN(const PlayerId player, co_await WhoseHistory(call, request));
    const auto read = [&](SqlConnection& sql) {
      return sql.Query(
          {"SELECT ended, value, change, game FROM rated_games WHERE player = $1 "
           "AND variant = $2 AND number > 0 ORDER BY number DESC LIMIT $3",
           {player.ToBytes(), static_cast<int>(variant), kChangesShown}});
    };
    CO_ASSIGN_OR_RETURN(SqlRows rows, co_await core_.store.reads.SlowQuery(call, read));
    std::ranges::reverse(rows);
    for (const SqlRow& row : rows) {
      v1::RatingChange& change = *response.add_changes();
      WriteTime(TimeOf(row[0]), *change.mutable_time());
      change.set_value(FromBillionths(row[1]));
      change.set_change(FromBillionths(row[2]));
      if (!request.player_token().empty()) change.set_game_id(IdOf(row[3]).ToString());
    }
    co_return absl::OkStatus();
  }

  Task<absl::StatusOr<PlayerId>> WhoseHistory(const Call& call,
                                              const v1::GetRatingHistoryRequest& request) {
    if (request.player_token().empty()) co_return co_await FindPlayer(call, request.player_id());
    if (!request.player_id().empty()) {
      co_return InvalidField("player_id", "Give this or player_token, and not both.");
    }
    CO_ASSIGN_OR_RETURN(const Identity player,
                        co_await core_.roster.Identify(call, request.player_token()));
    co_return player.id;
  }

  Task<absl::StatusOr<PlayerId>> FindPlayer(const Call& call, const std::string& text) {
    CO_ASSIGN_OR_RETURN(const PlayerId id, ReadPlayerId(text));
    const auto find = [&](SqlConnection& sql) {
      return core_.directory.FindProfiles(sql, {&id, 1});
    };
    CO_ASSIGN_OR_RETURN(const Profiles found, co_await core_.store.reads.Query(call, find));
    if (found.empty()) co_return PlayerNotFound();
    co_return id;
  }

  Done ListLevels(const Call& /*call*/, const v1::ListLevelsRequest& request,
                  v1::ListLevelsResponse& response) {
    CO_ASSIGN_OR_RETURN(const Variant variant, ReadVariant(request.variant()));
    for (int level = 1; level <= kMaxLevel; ++level) {
      v1::ListLevelsResponse::Level& out = *response.add_levels();
      out.set_bot_level(level);
      out.set_rating(RatingOfLevel(variant, level));
    }
    co_return absl::OkStatus();
  }

  Done ResetRating(const Call& call, const v1::ResetRatingRequest& request,
                   v1::ResetRatingResponse& /*response*/) {
    if (!call.admin) co_return OnlyAnAdminMay("reset a rating");
    CO_ASSIGN_OR_RETURN(const Variant variant, ReadVariant(request.variant()));
    CO_ASSIGN_OR_RETURN(const PlayerId player, co_await FindPlayer(call, request.player_id()));
    LogAdminAct(call, "ResetRating", player.ToString());
    if (request.variant() == v1::VARIANT_UNSPECIFIED) co_return co_await Erase(call, player);
    co_return co_await Forget(call, player, variant);
  }

  Done Erase(const Call& call, const PlayerId& player) {
    CO_RETURN_IF_ERROR(co_await Forget(call, player, Variant::kClassic));
    co_return co_await Forget(call, player, Variant::kUltimate);
  }

  Done Forget(const Call& call, const PlayerId& player, Variant variant) {
    const SqlStatements statements = ForgetRating(player, variant);
    const std::vector<TopicId> topics = {PlayerTopic(player)};
    co_return (co_await core_.notices.Write(call, statements, topics)).status();
  }

  Core& core_;
  RatingCounter counter_;
};

const RegisterFeature kRatings({.schema = RatingsSchema(),
                                .attach = [](Core& core) { core.Make<Ratings>(); }});

}  // namespace
}  // namespace tictactoe::service
