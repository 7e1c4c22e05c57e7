#include "tests/robustness/users.h"

#include "absl/strings/str_join.h"
#include "tests/robustness/sights.h"
#include "tests/support/server.h"

namespace tictactoe::testing {
namespace {

constexpr int kPlayers = 8;

Moment Now() { return std::chrono::steady_clock::now(); }

}  // namespace

Users::Users(std::vector<std::string> addresses, uint64_t seed)
    : addresses_(std::move(addresses)),
      client_({.server = "ipv4:" + absl::StrJoin(addresses_, ","),
               .attempt_time = absl::Milliseconds(700)}) {
  for (int i = 0; i < kPlayers; ++i) {
    players_.emplace_back(
        [this, random = Random(seed * kPlayers + i)](const std::stop_token& stop) mutable {
          while (!stop.stop_requested()) PlayGame(random);
        });
  }
}

void Users::PlayGame(Random& random) {
  const std::array<std::string, 3> kinds = {"x {bot_level: 1} o {bot_level: 2}",
                                            "time_control {per_move {nanos: 200000000}}",
                                            "variant: VARIANT_ULTIMATE"};
  const int kind = std::min(random.Below(5), 2);
  const Moment start = Now();
  const auto created = client_.CreateGame(
      Text<v1::CreateGameRequest>(kinds[kind] + " owner_token: '" + owner_ + "'"));
  if (!created.ok()) return Fail(created.status());
  v1::Game game = created->game();
  Note(game, start);
  const bool unattended = kind < 2;
  {
    const std::scoped_lock lock(mutex_);
    history_.games[game.id()].unattended = unattended;
    ++watching_;
    watchers_.emplace_back([this, created = *created, own = Random(random.Next())]() mutable {
      own.Below(2) == 0 ? WatchByLibrary(created, own) : WatchByHand(created.game().id(), own);
      --watching_;
    });
  }
  while (!unattended && game.state() == v1::GAME_STATE_IN_PROGRESS)
    random.Below(4) == 0 ? Read(game) : Move(*created, game, random);
}

void Users::Move(const v1::CreateGameResponse& created, v1::Game& game, Random& random) {
  v1::MakeMoveRequest request;
  request.set_game_id(game.id());
  request.set_seat_token(game.turn() == v1::MARK_X ? created.x_token() : created.o_token());
  *request.mutable_move() = game.legal_moves(random.Below(game.legal_moves_size()));
  request.set_move_number(game.next_move_number());
  const Moment start = Now();
  const auto moved = client_.MakeMove(request);
  if (moved.ok()) {
    ++moves_;
    return Note(game = moved->game(), start, request);
  }
  const std::string reason = client::ReasonOf(moved.status());
  if (reason != "STALE_MOVE_NUMBER" && reason != "GAME_OVER") Fail(moved.status());
  Read(game);
}

void Users::Read(v1::Game& game) {
  const Moment start = Now();
  const absl::StatusOr<v1::Game> read = client_.GetGame(game.id());
  game = read.value_or(v1::Game());
  read.ok() ? Note(game, start) : Fail(read.status());
}

// This watcher also races the player now and then, with a move of its own.
void Users::WatchByLibrary(const v1::CreateGameResponse& created, Random random) {
  v1::WatchGameRequest request;
  request.set_game_id(created.game().id());
  request.set_from_version(1);
  std::vector<Sight> sights;
  const auto on_version = [&](const v1::WatchGameResponse& message) {
    sights.push_back(SightOf(message.game()));
    if (v1::Game game = message.game();
        game.variant() == v1::VARIANT_ULTIMATE && !sights.back().finished && random.Below(8) == 0) {
      Move(created, game, random);
    }
  };
  const absl::Status end = client_.WatchGame(request, on_version, give_up_.get_token());
  if (!end.ok()) Fail(end);
  const std::scoped_lock lock(mutex_);
  history_.games[request.game_id()].watches.push_back(sights);
}

// The library would hide a version that a server sent twice.
void Users::WatchByHand(const std::string& id, Random random) {
  std::vector<Sight> sights;
  for (std::string outcome; outcome != "OK" && !give_up_.stop_requested();) {
    if (!outcome.empty()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const auto stream = Api(addresses_[random.Below(static_cast<int>(addresses_.size()))])
                            .Watch(id, sights.empty() ? 1 : sights.back().version + 1);
    while (const auto message = stream->Read()) {
      if (message->has_game()) sights.push_back(SightOf(message->game()));
    }
    outcome = stream->Finish();
  }
  const std::scoped_lock lock(mutex_);
  history_.games[id].watches.push_back(sights);
}

void Users::Note(const v1::Game& game, Moment start, const v1::MakeMoveRequest& move) {
  const Answer answer = {start, Now(), SightOf(game), move.move_number(),
                         move.move().board() * 10 + move.move().cell()};
  const std::scoped_lock lock(mutex_);
  history_.games[game.id()].answers.push_back(answer);
}

void Users::Fail(const absl::Status& status) {
  const std::scoped_lock lock(mutex_);
  history_.failures.push_back(status.ToString());
}

History Users::Finish() {
  for (std::jthread& player : players_) player.request_stop();
  players_.clear();
  Eventually([&] { return watching_ == 0; });
  give_up_.request_stop();
  watchers_.clear();

  v1::ListGamesRequest request;
  request.set_owner_token(owner_);
  do {
    const v1::ListGamesResponse page = client_.ListGames(request).value();
    for (const v1::Game& game : page.games()) history_.games[game.id()].stored = SightOf(game);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return history_;
}

}  // namespace tictactoe::testing
