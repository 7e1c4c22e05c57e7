#include "tests/robustness/lives.h"

#include <atomic>
#include <mutex>

#include "proto/glue/status_macros.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::testing {
namespace {

using service::Task;
using Versions = std::map<std::string, int>;

// Each of these bounds a hang, and is far more than any run of faults should need.
constexpr std::chrono::seconds kLongestSilence(8);
constexpr std::chrono::minutes kLongestErasure(5);
constexpr absl::Duration kGlance = absl::Milliseconds(300);

template <typename Games>
Versions UnfinishedIn(const Games& games) {
  Versions versions;
  for (const v1::Game& game : games) {
    if (game.state() != v1::GAME_STATE_FINISHED) versions[game.id()] = game.version();
  }
  return versions;
}

template <typename Request>
Request RequestBy(const std::string& token) {
  Request request;
  request.set_player_token(token);
  return request;
}

// The opponent's WatchPlayer, which is opened again after each break.
class OpponentsStream {
 public:
  explicit OpponentsStream(Stage& stage) : stage_(stage) {}

  Task<> Follow(std::string token) {
    const Stage::Listener listener = std::bind_front(&OpponentsStream::Hear, this);
    while (!stopping_) {
      co_await stage_.WatchPlayer(token, listener);
      co_await stage_.Sleep(kGlance);
    }
  }
  void Stop() { stopping_ = true; }

  // False if one stream stays alive for long and says otherwise, which its next break would hide.
  Task<bool> ComesToSay(Versions stored) {
    const Moment since = stage_.now();
    while (true) {
      {
        const std::scoped_lock lock(mutex_);
        if (said_ == stored) co_return true;
        if (heard_at_ > std::max(since, said_at_) + kLongestSilence) co_return false;
        if (stage_.now() > since + kLongestErasure) co_return false;
      }
      co_await stage_.Sleep(kGlance);
    }
  }

 private:
  bool Hear(const v1::WatchPlayerResponse& message) {
    const std::scoped_lock lock(mutex_);
    heard_at_ = stage_.now();
    if (message.has_profile()) {
      said_ = UnfinishedIn(message.games());
      said_at_ = heard_at_;
    }
    return !stopping_;
  }

  Stage& stage_;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  Versions said_;
  Moment said_at_;
  Moment heard_at_;
};

class Living {
 public:
  Living(Stage& stage, const std::string& name)
      : stage_(stage),
        name_(name),
        first_(Token("first")),
        opponent_(Token("opponent")),
        stream_(stage) {}

  Task<absl::Status> Run() {
    CO_ASSIGN_OR_RETURN(life_.id, co_await MakePlayer(first_, name_));
    CO_RETURN_IF_ERROR((co_await MakePlayer(opponent_, "Opponent")).status());
    service::TaskGroup watching;
    watching.Spawn(stream_.Follow(opponent_));
    const absl::Status status = co_await LinkPlayAndLeave();
    stream_.Stop();
    co_await watching.Join();
    co_return status;
  }

  const Life& life() const { return life_; }

 private:
  std::string Token(const std::string& device) const {
    return name_ + ", whose token is the " + device;
  }

  Task<absl::Status> LinkPlayAndLeave() {
    CO_ASSIGN_OR_RETURN(const std::string second, co_await RaceForACode());
    CO_ASSIGN_OR_RETURN(const std::string game, co_await MakeGame(first_, "played"));
    CO_RETURN_IF_ERROR(co_await Move(game, second, 1));
    CO_RETURN_IF_ERROR(co_await Move(game, opponent_, 2));
    CO_RETURN_IF_ERROR(co_await CheckTheStream());
    if (second != first_) CO_RETURN_IF_ERROR(co_await SignOutAndTry(game));

    // One more game races with the erasure.
    absl::Status raced;
    service::TaskGroup racing;
    racing.Spawn(TryAGame(second, raced));
    const auto request = RequestBy<v1::DeletePlayerRequest>(second);
    v1::DeletePlayerResponse response;
    const absl::Status deleted = co_await stage_.Settle(request, response);
    co_await racing.Join();
    CO_RETURN_IF_ERROR(deleted);
    if (!absl::IsPermissionDenied(raced) && !absl::IsNotFound(raced)) CO_RETURN_IF_ERROR(raced);
    CO_RETURN_IF_ERROR(co_await AwaitErasure(game));
    co_return co_await CheckTheStream();
  }

  Task<absl::StatusOr<std::string>> MakePlayer(std::string token, std::string name) {
    auto request = RequestBy<v1::CreatePlayerRequest>(token);
    request.set_name(name);
    v1::CreatePlayerResponse made;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(request, made));
    co_return made.profile().id();
  }

  // Gives the winner's token. Late copies of the call can push its code out, and then none wins.
  Task<absl::StatusOr<std::string>> RaceForACode() {
    const auto request = RequestBy<v1::CreateLinkCodeRequest>(first_);
    v1::CreateLinkCodeResponse link;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(request, link));
    const std::array tokens = {Token("second"), Token("third")};
    life_.racers.resize(tokens.size());
    service::TaskGroup racing;
    for (size_t i = 0; i < tokens.size(); ++i)
      racing.Spawn(Redeem(link.code(), tokens[i], life_.racers[i]));
    co_await racing.Join();
    if (life_.racers[0].second) co_return tokens[0];
    co_return life_.racers[1].second ? tokens[1] : first_;
  }

  Task<> Redeem(std::string code, std::string token, std::pair<bool, bool>& racer) {
    auto request = RequestBy<v1::RedeemLinkCodeRequest>(token);
    request.set_code(code);
    v1::RedeemLinkCodeResponse linked;
    racer.first = (co_await stage_.Settle(request, linked)).ok();
    const auto get = RequestBy<v1::GetPlayerRequest>(token);
    v1::GetPlayerResponse found;
    racer.second = (co_await stage_.Settle(get, found)).ok();
  }

  Task<absl::StatusOr<std::string>> MakeGame(std::string token, std::string request_id) {
    v1::CreateGameRequest request;
    request.mutable_x()->set_player_token(token);
    request.mutable_o()->set_player_token(opponent_);
    request.set_owner_token(Token("owner"));
    request.set_request_id(request_id);
    v1::CreateGameResponse made;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(request, made));
    co_return made.game().id();
  }

  Task<> TryAGame(std::string token, absl::Status& status) {
    status = (co_await MakeGame(token, token)).status();
  }

  // The move's number is also its cell.
  Task<absl::Status> Move(std::string game, std::string token, int number) {
    v1::MakeMoveRequest request;
    request.set_game_id(game);
    request.set_seat_token(token);
    request.mutable_move()->set_cell(number);
    request.set_move_number(number);
    v1::MakeMoveResponse moved;
    co_return co_await stage_.Settle(request, moved);
  }

  Task<absl::Status> SignOutAndTry(std::string game) {
    const auto request = RequestBy<v1::SignOutRequest>(first_);
    v1::SignOutResponse response;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(request, response));
    co_await stage_.Sleep(absl::Seconds(2));
    const auto count = [this](const absl::Status& status) {
      if (!absl::IsPermissionDenied(status)) ++life_.acts_after_signing_out;
    };
    count(co_await Move(game, first_, 3));
    count((co_await MakeGame(first_, "signed out")).status());
    count((co_await MakePlayer(first_, name_)).status());
    co_return absl::OkStatus();
  }

  Task<absl::StatusOr<v1::ListGamesResponse>> OpponentsGames() {
    const auto request = RequestBy<v1::ListGamesRequest>(opponent_);
    v1::ListGamesResponse page;
    CO_RETURN_IF_ERROR(co_await stage_.Settle(request, page));
    co_return page;
  }

  Task<absl::Status> CheckTheStream() {
    CO_ASSIGN_OR_RETURN(const v1::ListGamesResponse page, co_await OpponentsGames());
    const bool agreed = co_await stream_.ComesToSay(UnfinishedIn(page.games()));
    life_.stream_agreed = life_.stream_agreed && agreed;
    co_return absl::OkStatus();
  }

  Task<absl::Status> AwaitErasure(std::string played) {
    const auto is_clean = [&](const v1::Game& game) {
      return game.state() == v1::GAME_STATE_FINISHED && game.x().name() == "X" &&
             game.x().player_id().empty() &&
             (game.id() != played || game.record().starts_with("1 2"));
    };
    life_.erased = false;
    for (const Moment end = stage_.now() + kLongestErasure; !life_.erased && stage_.now() < end;) {
      co_await stage_.Sleep(3 * kGlance);
      CO_ASSIGN_OR_RETURN(const v1::ListGamesResponse page, co_await OpponentsGames());
      life_.erased = !page.games().empty() && std::ranges::all_of(page.games(), is_clean);
    }
    co_return absl::OkStatus();
  }

  Stage& stage_;
  const std::string name_;
  const std::string first_;
  const std::string opponent_;
  OpponentsStream stream_;
  Life life_;
};

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): it may be spawned, and so outlast its
// caller.
Task<> LiveALife(Stage& stage, std::string name, History& history) {
  Living living(stage, name);
  const absl::Status status = co_await living.Run();
  if (!status.ok()) history.failures.push_back(name + ": " + status.ToString());
  history.lives.push_back(living.life());
}

}  // namespace tictactoe::testing
