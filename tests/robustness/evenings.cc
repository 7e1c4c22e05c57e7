#include "tests/robustness/evenings.h"

#include "absl/strings/str_cat.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/v1/game_service.pb.h"
#include "tictactoe/v1/lobby_service.pb.h"
#include "tictactoe/v1/rating_service.pb.h"
#include "tictactoe/v1/tournament_service.pb.h"

namespace tictactoe::testing {
namespace {

using service::Task;

constexpr int kMembers = 5;
constexpr absl::Duration kPause = absl::Milliseconds(300);
// It bounds a hang, and is far more than any run of faults should need.
constexpr std::chrono::minutes kLongestWait(5);

class Club {
 public:
  Club(Stage& stage, const std::string& name, bool quick_games) : stage_(stage), evening_{name} {
    clock_.mutable_per_move()->set_seconds(quick_games ? 3500 : 86400);
    clock_.mutable_first_move()->set_seconds(86400);
  }

  Task<absl::Status> Run() {
    CO_RETURN_IF_ERROR(co_await ForEach(&Club::Register));
    CO_RETURN_IF_ERROR(co_await ForEach(&Club::Seek));
    CO_RETURN_IF_ERROR(co_await ForEach(&Club::Interfere));
    CO_RETURN_IF_ERROR(co_await ForEach(&Club::StopSeeking));
    CO_RETURN_IF_ERROR(co_await ForEach(&Club::ResignAll));
    CO_RETURN_IF_ERROR(co_await ForEach(&Club::Enter));
    CO_RETURN_IF_ERROR(co_await ForEach(&Club::Start));
    CO_RETURN_IF_ERROR(co_await PlayTheTournament());
    CO_RETURN_IF_ERROR(co_await ForEach(&Club::ResignAll));
    co_return co_await ForEach(&Club::AwaitRating);
  }

  Evening TakeEvening() {
    for (Member& member : members_) {
      if (member.cancelled) evening_.cancelled.push_back(*member.cancelled);
      if (member.accepted) evening_.accepted.push_back(*member.accepted);
      evening_.seeks.push_back(member.seek);
      evening_.games.merge(member.games);
      evening_.counted[member.id] = member.counted;
    }
    return std::move(evening_);
  }

 private:
  // Each member's task touches no other's, but to read the id of a seek.
  struct Member {
    std::string token;
    std::string id;
    std::string seek_id;
    std::string tournament_id;
    v1::Seek seek;
    std::optional<v1::Seek> cancelled;
    std::optional<v1::Game> accepted;
    std::map<std::string, v1::Game> games;
    std::pair<std::multiset<std::string>, int> counted;
    absl::Status status;
  };

  using Step = Task<absl::Status> (Club::*)(Member&);

  Task<> RunStep(Step step, Member& member) { member.status = co_await (this->*step)(member); }

  Task<absl::Status> ForEach(Step step) {
    service::TaskGroup all;
    for (Member& member : members_) all.Spawn(RunStep(step, member));
    co_await all.Join();
    for (const Member& member : members_) CO_RETURN_IF_ERROR(member.status);
    co_return absl::OkStatus();
  }

  template <typename Request>
  static Request By(const Member& member) {
    Request request;
    request.set_player_token(member.token);
    return request;
  }

  size_t PlaceOf(const Member& member) const { return &member - members_.data(); }
  std::string OwnerToken() const { return evening_.name + ", whose organiser has this"; }

  Task<absl::Status> Register(Member& member) {
    member.token = absl::StrCat(evening_.name, ", whose member is number ", PlaceOf(member));
    const auto request = By<v1::CreatePlayerRequest>(member);
    v1::CreatePlayerResponse made;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(request, made));
    member.id = made.profile().id();
    co_return absl::OkStatus();
  }

  // The last member's seek is in a room of its own, so that it is still open for the race.
  Task<absl::Status> Seek(Member& member) {
    auto request = By<v1::CreateSeekRequest>(member);
    request.set_request_id("the only one");
    request.set_room(evening_.name + (&member == &members_.back() ? " apart" : ""));
    request.set_rated(true);
    *request.mutable_time_control() = clock_;
    v1::CreateSeekResponse made;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(request, made));
    member.seek_id = made.seek().id();
    co_return absl::OkStatus();
  }

  // The first and the last cancel their seeks, and the others accept one of those two.
  Task<absl::Status> Interfere(Member& member) {
    if (&member == &members_.front() || &member == &members_.back()) {
      CO_RETURN_IF_ERROR(co_await StopSeeking(member));
      member.cancelled = member.seek;
      co_return absl::OkStatus();
    }
    auto request = By<v1::AcceptSeekRequest>(member);
    request.set_seek_id((PlaceOf(member) == 1 ? members_.front() : members_.back()).seek_id);
    v1::AcceptSeekResponse accepted;
    const absl::Status status = co_await stage_.Settle(request, accepted);
    if (status.ok()) member.accepted = accepted.game();
    co_return absl::IsFailedPrecondition(status) ? absl::OkStatus() : status;
  }

  Task<absl::Status> StopSeeking(Member& member) {
    auto request = By<v1::CancelSeekRequest>(member);
    request.set_seek_id(member.seek_id);
    v1::CancelSeekResponse answer;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(request, answer));
    member.seek = answer.seek();
    co_return absl::OkStatus();
  }

  // The player with the greater id resigns. The member's games are noted as they are afterwards.
  Task<absl::Status> ResignAll(Member& member) {
    const auto list = By<v1::ListGamesRequest>(member);
    v1::ListGamesResponse page;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(list, page));
    for (v1::Game game : page.games()) {
      if (game.state() != v1::GAME_STATE_FINISHED) {
        const std::string loser = std::max(game.x().player_id(), game.o().player_id());
        v1::ResignGameRequest request;
        request.set_game_id(game.id());
        request.set_seat_token(std::ranges::find(members_, loser, &Member::id)->token);
        v1::ResignGameResponse resigned;
        CO_RETURN_IF_ERROR(co_await stage_.Settle(request, resigned));
        game = resigned.game();
      }
      member.games[game.id()] = game;
    }
    co_return absl::OkStatus();
  }

  // Each makes the same tournament, which is therefore one.
  Task<absl::Status> Enter(Member& member) {
    v1::CreateTournamentRequest create;
    create.set_owner_token(OwnerToken());
    create.set_request_id("the only one");
    create.set_room(evening_.name);
    create.set_rounds(2);
    create.set_rated(true);
    *create.mutable_time_control() = clock_;
    v1::CreateTournamentResponse made;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(create, made));
    member.tournament_id = made.tournament().id();
    auto join = By<v1::JoinTournamentRequest>(member);
    join.set_tournament_id(member.tournament_id);
    v1::JoinTournamentResponse joined;
    co_return co_await stage_.Settle(join, joined);
  }

  Task<absl::Status> Start(Member& member) {
    v1::StartTournamentRequest request;
    request.set_tournament_id(member.tournament_id);
    request.set_owner_token(OwnerToken());
    v1::StartTournamentResponse started;
    co_return co_await stage_.Settle(request, started);
  }

  Task<absl::Status> PlayTheTournament() {
    v1::GetTournamentRequest request;
    request.set_tournament_id(members_[0].tournament_id);
    for (const Moment end = stage_.now() + kLongestWait; stage_.now() < end;) {
      v1::GetTournamentResponse seen;
      CO_RETURN_IF_ERROR(co_await stage_.Settle(request, seen));
      evening_.sights.push_back(seen.tournament());
      if (seen.tournament().state() == v1::TOURNAMENT_STATE_FINISHED) break;
      CO_RETURN_IF_ERROR(co_await ForEach(&Club::ResignAll));
      co_await stage_.Sleep(kPause);
    }
    co_return absl::OkStatus();
  }

  Task<absl::Status> AwaitRating(Member& member) {
    const auto get = By<v1::GetPlayerRequest>(member);
    const auto history = By<v1::GetRatingHistoryRequest>(member);
    auto& [games, count] = member.counted;
    for (const Moment end = stage_.now() + kLongestWait; stage_.now() < end;) {
      v1::GetRatingHistoryResponse changes;
      CO_RETURN_IF_ERROR(co_await stage_.Settle(history, changes));
      games.clear();
      for (const v1::RatingChange& change : changes.changes()) games.insert(change.game_id());
      if (games.size() >= member.games.size()) break;
      co_await stage_.Sleep(3 * kPause);
    }
    v1::GetPlayerResponse player;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(get, player));
    for (const v1::Rating& rating : player.profile().ratings()) count += rating.games();
    co_return absl::OkStatus();
  }

  Stage& stage_;
  Evening evening_;
  v1::TimeControl clock_;
  std::array<Member, kMembers> members_;
};

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): it may outlast its caller.
Task<> HoldAnEvening(Stage& stage, std::string name, bool quick_games, History& history) {
  Club club(stage, name, quick_games);
  const absl::Status status = co_await club.Run();
  if (status.ok()) {
    history.evenings.push_back(club.TakeEvening());
  } else {
    history.failures.push_back(name + ": " + status.ToString());
  }
}

}  // namespace tictactoe::testing
