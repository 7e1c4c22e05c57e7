#include "clients/cli/commands/bot.h"

#include <map>
#include <mutex>
#include <set>

#include "absl/strings/str_cat.h"
#include "clients/cli/secrets/invitation.h"
#include "clients/cli/session/lobby.h"
#include "clients/cli/session/state_watch.h"
#include "clients/cli/text/club_words.h"
#include "clients/cli/text/failures.h"
#include "clients/cli/ugi/table.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

// A game whose opponent has not moved for this long gives up its engine and its place.
constexpr absl::Duration kLongestIdle = absl::Minutes(10);
// How soon the player's stream must have shown a new game or seek.
constexpr absl::Duration kTimeToBeShown = absl::Seconds(10);

class Bot {
 public:
  Bot(const Flags& flags, const EngineTable::Host& host)
      : flags_(flags), host_(host), watch_(host.client) {}

  absl::Status Run() {
    while (true) {
      watch_.FollowToken(host_.player.token);
      AwaitAny({watch_.descriptor()}, absl::Seconds(1));
      const auto news = watch_.Take();
      if (news &&
          (absl::IsPermissionDenied(news->status()) || absl::IsUnauthenticated(news->status()))) {
        return news->status();
      }
      if (news && !news->ok()) absl::SleepFor(absl::Seconds(1));
      if (news && news->ok()) state_ = **news;
      if (!state_.has_profile()) continue;
      SeatEngines();
      AnswerChallenges();
      Seek();
    }
  }

 private:
  const std::string& token() const { return host_.player.token; }
  bool IsOwn(const v1::Seek& seek) const { return seek.player().id() == host_.player.profile.id(); }
  int free_places() const {
    return flags_.max_games - static_cast<int>(tables_.size() + promised_.size());
  }

  // While it is in a tournament, one place is kept for that.
  bool has_room_to_spare() const {
    const bool has_that_place = std::ranges::any_of(state_.games(), [&](const v1::Game& game) {
      return !game.tournament_id().empty() && tables_.contains(game.id());
    });
    return free_places() > (state_.tournaments().empty() || has_that_place ? 0 : 1);
  }

  bool IsLive(const v1::Game& game) const {
    if (game.state() != v1::GAME_STATE_IN_PROGRESS || !IsUltimate(game)) return false;
    return host_.player.Has(PlayerOf(game, game.turn())) ||
           absl::Now() - Moment(game.update_time()) < kLongestIdle;
  }

  // The stream puts the games that wait for this player first, and so they are seated first.
  void SeatEngines() {
    std::set<std::string> live;
    for (const v1::Game& game : state_.games()) {
      if (game.state() != v1::GAME_STATE_WAITING) promised_.erase(game.id());
      if (IsLive(game)) live.insert(game.id());
    }
    std::erase_if(promised_,
                  [](const auto& game) { return absl::Now() - game.second > kTimeToBeShown; });
    const std::set<std::string> finished = FinishedIds();
    std::erase_if(tables_, [&](const auto& table) {
      return table.second.is_done() ||
             (!live.contains(table.first) && !finished.contains(table.first));
    });
    for (const v1::Game& game : state_.games()) {
      if (live.contains(game.id()) && free_places() > 0)
        tables_.try_emplace(game.id(), host_, game.id());
    }
  }

  // Their tables are left to end by themselves, and to say how.
  std::set<std::string> FinishedIds() const {
    std::set<std::string> ids;
    for (const v1::Game& game : state_.games()) {
      if (IsFinished(game)) ids.insert(game.id());
    }
    return ids;
  }

  // The oldest first. One that finds no room waits for it.
  void AnswerChallenges() {
    for (const v1::Game& game : state_.games()) {
      const bool is_asked = (game.x().open() && host_.player.Has(game.x())) ||
                            (game.o().open() && host_.player.Has(game.o()));
      if (!is_asked || IsFinished(game) || promised_.contains(game.id()) || !MakeRoom()) continue;
      v1::JoinGameRequest rematch;
      rematch.set_game_id(game.id());
      rematch.set_player_token(token());
      if (host_.client.JoinGame(rematch).ok()) promised_[game.id()] = absl::Now();
    }
    for (const v1::Seek& seek : std::vector(state_.seeks().rbegin(), state_.seeks().rend())) {
      if (IsOwn(seek) || seek.state() != v1::SEEK_STATE_OPEN) continue;
      if (seek.variant() != v1::VARIANT_ULTIMATE) {
        CancelSeek(host_.client, token(), seek.id()).IgnoreError();
      } else if (MakeRoom()) {
        Promise(AcceptSeek(host_.client, token(), seek.id()));
      }
    }
  }

  void Promise(const absl::StatusOr<std::string>& game) {
    if (game.ok() && !game->empty() && !tables_.contains(*game))
      promised_.try_emplace(*game, absl::Now());
  }

  // Its own seek could bring a game at any moment, so that is taken back first.
  bool MakeRoom() {
    if (has_room_to_spare() && !seek_id_.empty())
      Promise(CancelSeek(host_.client, token(), std::exchange(seek_id_, "")));
    return has_room_to_spare();
  }

  // With --clock, it waits in the lobby whenever it has nothing else to do.
  void Seek() {
    const auto own = std::ranges::find(state_.seeks(), seek_id_, &v1::Seek::id);
    // One that closed during a long outage is no longer shown at all.
    const bool has_closed = own == state_.seeks().end() ? absl::Now() - sought_ > kTimeToBeShown
                                                        : own->state() != v1::SEEK_STATE_OPEN;
    if (has_closed) seek_id_.clear();
    const bool is_idle = seek_id_.empty() && tables_.empty() && promised_.empty();
    if (!flags_.game.has_time_control() || !is_idle || !has_room_to_spare()) return;
    for (const v1::Seek& seek : state_.seeks()) {
      if (IsOwn(seek) && seek.state() == v1::SEEK_STATE_OPEN)
        Promise(CancelSeek(host_.client, token(), seek.id()));
    }
    v1::CreateSeekRequest request = SeekLike(flags_.game, flags_.room);
    request.set_player_token(token());
    const absl::StatusOr<v1::CreateSeekResponse> made = host_.client.CreateSeek(request);
    if (made.ok()) seek_id_ = made->seek().id();
    sought_ = absl::Now();
  }

  const Flags& flags_;
  const EngineTable::Host& host_;
  PlayerWatch watch_;
  v1::WatchPlayerResponse state_;
  std::string seek_id_;
  absl::Time sought_;
  std::map<std::string, absl::Time> promised_;  // Games that have begun, and have no table yet.
  std::map<std::string, EngineTable> tables_;
};

absl::Status EnterTournament(client::Client& client, const Player& player,
                             const std::string& link) {
  v1::GetTournamentRequest get;
  get.set_tournament_id(IdInLink(link, "tournament"));
  ASSIGN_OR_RETURN(const v1::GetTournamentResponse found, client.GetTournament(get));
  if (found.tournament().variant() != v1::VARIANT_ULTIMATE) {
    return absl::InvalidArgumentError(
        "An engine plays only Ultimate, and this tournament is classic.");
  }
  // The same command must work after the tournament, when something restarts it.
  if (found.tournament().state() == v1::TOURNAMENT_STATE_FINISHED) return absl::OkStatus();
  v1::JoinTournamentRequest join;
  join.set_tournament_id(get.tournament_id());
  join.set_player_token(player.token);
  return client.JoinTournament(join).status();
}

// Also shows that the command works, before anyone is kept waiting by it.
absl::StatusOr<std::string> NameOfEngine(const Flags& flags) {
  ASSIGN_OR_RETURN(const auto engine, EnginePlayer::Start(flags.engine, flags.analysis.time));
  return flags.name.empty() ? engine->name() : flags.name;
}

}  // namespace

absl::Status RunBot(const Flags& flags, Console& console, Connection& connection) {
  if (flags.engine.empty())
    return absl::InvalidArgumentError("Name the engine with --engine=COMMAND.");
  if (flags.game.variant() != v1::VARIANT_ULTIMATE)
    return absl::InvalidArgumentError("An engine plays only Ultimate.");
  ASSIGN_OR_RETURN(const std::string name, NameOfEngine(flags));
  ASSIGN_OR_RETURN(const Player player,
                   EngineCalled(connection.client(), connection.server(), name));
  if (!flags.join_tournament.empty())
    RETURN_IF_ERROR(EnterTournament(connection.client(), player, flags.join_tournament));

  std::mutex speaking;
  const auto say = [&](const std::string& text) {
    const std::scoped_lock lock(speaking);
    console.Say(text);
  };
  const Connection::Listener earlier =
      connection.Listen([&](bool lost) { say(DescribeConnection(lost)); });
  say(absl::StrCat(NameAndRating(player.profile, v1::VARIANT_ULTIMATE), " is online. To play it: ",
                   "tictactoe challenge --variant=ultimate ", Printable(player.profile.id())));
  const EngineTable::Host host = {connection.client(), player, flags.engine, flags.analysis.time,
                                  say};
  const absl::Status end = Bot(flags, host).Run();
  connection.Listen(earlier);
  return end;
}

}  // namespace tictactoe::cli
