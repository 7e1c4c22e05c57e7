#include "tests/robustness/users.h"

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "tests/faults/faulty_disk.h"
#include "tests/robustness/acts.h"
#include "tests/robustness/evenings.h"
#include "tests/robustness/real_stage.h"
#include "tests/support/server.h"

namespace tictactoe::testing {
namespace {

constexpr int kPlayers = 8;
constexpr int kLivesAtOnce = 3;
constexpr size_t kFeedReaders = 2;

Moment Now() { return std::chrono::steady_clock::now(); }

// Makes the call of any Choice, and gives the game in its answer.
struct Caller {
  template <typename Response>
  static absl::StatusOr<v1::Game> GameIn(const absl::StatusOr<Response>& response) {
    if (!response.ok()) return response.status();
    return response->game();
  }

  auto operator()(const v1::MakeMoveRequest& call) const { return GameIn(client.MakeMove(call)); }
  auto operator()(const v1::MakeOfferRequest& call) const { return GameIn(client.MakeOffer(call)); }
  auto operator()(const v1::AnswerOfferRequest& call) const {
    return GameIn(client.AnswerOffer(call));
  }
  auto operator()(const v1::AbortGameRequest& call) const { return GameIn(client.AbortGame(call)); }
  auto operator()(const v1::EndGameRequest& call) const { return GameIn(client.EndGame(call)); }

  client::Client& client;
};

}  // namespace

Users::Users(std::vector<std::string> addresses, uint64_t seed, bool with_players)
    : addresses_(std::move(addresses)),
      client_({.server = "ipv4:" + absl::StrJoin(addresses_, ","),
               .attempt_time = absl::Milliseconds(700)}) {
  history_.feeds.resize(kFeedReaders);
  for (size_t i = 0; i < history_.feeds.size(); ++i) {
    feed_readers_.emplace_back([this, i, seed] { ReadFeed(i, Random(seed + i)); });
  }
  for (int i = 0; i < kPlayers; ++i) {
    players_.emplace_back(
        [this, random = Random(seed * kPlayers + i)](const std::stop_token& stop) mutable {
          while (!stop.stop_requested()) PlayGame(random);
        });
  }
  for (int i = 0; with_players && i < kLivesAtOnce; ++i) {
    players_.emplace_back(std::bind_front(&Users::LiveLives, this));
  }
  if (with_players) players_.emplace_back(std::bind_front(&Users::HoldEvenings, this));
}

void Users::LiveLives(const std::stop_token& stop) {
  RealStage stage(addresses_);
  History own;
  while (!stop.stop_requested())
    service::Launch(LiveALife(stage, client::NewSecret().substr(0, 16), own)).get();
  const std::scoped_lock lock(mutex_);
  std::ranges::move(own.lives, std::back_inserter(history_.lives));
  std::ranges::move(own.failures, std::back_inserter(history_.failures));
}

void Users::HoldEvenings(const std::stop_token& stop) {
  RealStage stage(addresses_);
  History own;
  for (bool quick_games = true; !stop.stop_requested(); quick_games = !quick_games) {
    service::Launch(HoldAnEvening(stage, client::NewSecret().substr(0, 16), quick_games, own))
        .get();
  }
  const std::scoped_lock lock(mutex_);
  history_.evenings = std::move(own.evenings);
  std::ranges::move(own.failures, std::back_inserter(history_.failures));
}

void Users::PlayGame(Random& random) {
  const std::array<std::string, 4> kinds = {
      "x {bot_level: 1} o {bot_level: 2}", "time_control {per_move {nanos: 200000000}}",
      "variant: VARIANT_ULTIMATE time_control {per_move {seconds: 4}} x {name: '" +
          std::string(kNoRoomMark) + "'}",
      "variant: VARIANT_ULTIMATE"};
  const int kind = std::min(random.Below(5), 3);
  auto request = Text<v1::CreateGameRequest>(kinds[kind] + " owner_token: '" + owner_ + "'");
  TurnSomeOn(request, random);
  const Moment start = Now();
  const auto created = client_.CreateGame(request);
  if (!created.ok()) {
    Fail(created.status());
    return;
  }
  Note(created->game(), start);
  const bool unattended = kind < 2;
  PlayOut(*created, unattended, random);
  if (!unattended && created->game().allow().rematch() && random.Below(3) == 0) {
    PlayRematch(*created, random);
  }
}

void Users::PlayOut(const v1::CreateGameResponse& created, bool unattended, Random& random) {
  v1::Game game = created.game();
  {
    const std::scoped_lock lock(mutex_);
    history_.games[game.id()].unattended = unattended;
    ++watching_;
    std::erase_if(watchers_, [](const std::future<void>& watcher) {
      return watcher.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    watchers_.push_back(
        std::async(std::launch::async, [this, created, own = Random(random.Next())]() mutable {
          if (own.Below(2) == 0) {
            WatchByLibrary(created, own);
          } else {
            WatchByHand(created.game().id(), own);
          }
          --watching_;
        }));
  }
  while (!unattended && game.state() == v1::GAME_STATE_IN_PROGRESS) {
    if (random.Below(4) == 0) {
      Read(game);
    } else {
      MakeACall(created, game, random);
    }
  }
}

// Both seats ask at once.
void Users::PlayRematch(const v1::CreateGameResponse& created, Random& random) {
  const auto ask = [&](const std::string& token) {
    v1::CreateRematchRequest request;
    request.set_game_id(created.game().id());
    request.set_seat_token(token);
    const Moment start = Now();
    const auto made = client_.CreateRematch(request);
    if (made.ok()) Note(made->game(), start);
    if (!made.ok()) Fail(made.status());
  };
  std::jthread other(ask, created.o_token());
  ask(created.x_token());
  other.join();

  v1::Game rematch;
  rematch.set_id(created.game().rematch_id());
  Read(rematch);
  if (rematch.state() != v1::GAME_STATE_IN_PROGRESS) {
    Fail(absl::InternalError("a rematch has not started"));
    return;
  }
  PlayOut(SwapSides(created, rematch), /*unattended=*/false, random);
}

void Users::MakeACall(const v1::CreateGameResponse& created, v1::Game& game, Random& random) {
  const Choice choice = Choose(game, created, random).value();
  const Moment start = Now();
  // Long enough to find a replica that is not frozen.
  const absl::Time due_by = absl::Now() + absl::Seconds(3);
  const absl::StatusOr<v1::Game> answer = std::visit(Caller{client_}, choice.request);
  if (answer.ok()) {
    if (choice.is_a_move()) ++moves_;
    game = *answer;
    Note(game, start, choice.act);
    return;
  }
  if (!IsALostRace(choice, client::ReasonOf(answer.status()))) Fail(answer.status());
  {
    const std::scoped_lock lock(mutex_);
    Story& story = history_.games[game.id()];
    if (!choice.is_a_move()) story.refused.insert(choice.act);
    NoteUnmadeMove(choice, due_by, story);
  }
  Read(game);
}

void Users::Read(v1::Game& game) {
  const Moment start = Now();
  const absl::StatusOr<v1::Game> read = client_.GetGame(game.id());
  game = read.value_or(v1::Game());
  if (read.ok()) Note(game, start);
  if (!read.ok()) Fail(read.status());
}

// This watcher also races the player now and then, with a call of its own.
void Users::WatchByLibrary(const v1::CreateGameResponse& created, Random random) {
  v1::WatchGameRequest request;
  request.set_game_id(created.game().id());
  request.set_from_version(1);
  std::vector<Sight> sights;
  const auto on_version = [&](const v1::WatchGameResponse& message) {
    sights.push_back(SightOf(message.game()));
    v1::Game game = message.game();
    const bool attended = game.variant() == v1::VARIANT_ULTIMATE;
    if (attended && game.state() == v1::GAME_STATE_IN_PROGRESS && random.Below(8) == 0) {
      MakeACall(created, game, random);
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

// It leaves now and then, and goes on from its cursor on any replica.
void Users::ReadFeed(size_t reader, Random random) {
  for (std::string cursor; !give_up_.stop_requested();) {
    const auto stream = Api(addresses_[random.Below(static_cast<int>(addresses_.size()))])
                            .Feed("owner_token: '" + owner_ + "' cursor: '" + cursor + "'");
    const std::stop_callback cancel(give_up_.get_token(), [&] { stream->Cancel(); });
    for (int left = random.Below(2000); left > 0; --left) {
      const std::optional<v1::WatchFeedResponse> message = stream->Read();
      if (!message) break;
      cursor = message->cursor();
      if (!message->has_game()) continue;
      const std::scoped_lock lock(mutex_);
      history_.feeds[reader].emplace_back(message->game().id(), SightOf(message->game()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

void Users::Note(const v1::Game& game, Moment start, const Act& act) {
  const Answer answer = {start, Now(), SightOf(game), act};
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
  ReadBack();
  Eventually([&] {
    const std::scoped_lock lock(mutex_);
    size_t entries = 0;
    for (const auto& [id, story] : history_.games) entries += story.feed ? story.stored.size() : 0;
    return std::ranges::all_of(history_.feeds,
                               [&](const FeedLog& log) { return log.size() >= entries; });
  });
  give_up_.request_stop();
  watchers_.clear();
  feed_readers_.clear();
  return history_;
}

void Users::ReadBack() {
  v1::ListGamesRequest request;
  request.set_owner_token(owner_);
  do {
    const absl::StatusOr<v1::ListGamesResponse> page = client_.ListGames(request);
    if (!page.ok()) {
      Fail(page.status());
      return;
    }
    for (const v1::Game& game : page->games()) {
      v1::GetGameRequest get;
      get.set_game_id(game.id());
      get.set_include_events(true);
      const absl::StatusOr<v1::GetGameResponse> stored = client_.GetGame(get);
      if (!stored.ok()) Fail(stored.status());
      const std::scoped_lock lock(mutex_);
      if (stored.ok()) NoteStored(*stored, history_.games[game.id()]);
    }
    request.set_page_token(page->next_page_token());
  } while (!request.page_token().empty());
}

}  // namespace tictactoe::testing
