#include "tests/simulation/crowd.h"

#include "tests/robustness/acts.h"
#include "tests/robustness/evenings.h"

namespace tictactoe::testing {
namespace {

// A debug build of Abseil prints a status's payloads in no fixed order, and a replay must be exact.
std::string InWords(const absl::Status& status) {
  return status.ToString(absl::StatusToStringMode::kWithNoExtraData);
}

using service::Task;

constexpr const char* kOwnerToken = "the-simulated-owner";

bool IsWorthRepeating(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status);
}

Task<absl::Status> AtOnce(absl::Status status) { co_return status; }

}  // namespace

Task<> Crowd::Play() {
  service::TaskGroup feed_readers;
  for (int i = 0; i < 2; ++i) feed_readers.Spawn(ReadFeed());
  service::TaskGroup games;
  for (int number = 0; number < 3; ++number) games.Spawn(PlayGame(number));
  co_await games.Join();
  co_await late_copies_.Join();
  world_.Calm();
  play_is_over_ = true;
  co_await feed_readers.Join();
  co_await ReadBack();
}

Task<> Crowd::Live() {
  service::TaskGroup lives;
  for (const char* name : {"Ann", "Bob"}) lives.Spawn(LiveALife(*this, name, history_));
  co_await lives.Join();
  co_await late_copies_.Join();
}

Task<> Crowd::Meet() {
  co_await HoldAnEvening(*this, "The club", /*quick_games=*/world_.OneIn(2), history_);
  co_await late_copies_.Join();
}

Task<> Crowd::WatchPlayer(const std::string& token, const Listener& listener) {
  v1::WatchPlayerRequest request;
  request.set_player_token(token);
  const service::LocalExchange::Receiver receiver = [&](const service::Bytes& bytes) {
    v1::WatchPlayerResponse message;
    message.ParseFromString(*bytes);
    return AtOnce(listener(message) ? absl::OkStatus() : absl::CancelledError());
  };
  service::LocalExchange exchange(request, receiver);
  const absl::Status status = co_await world_.Send(exchange, /*stream=*/true);
  if (!IsWorthRepeating(status)) history_.failures.push_back(InWords(status));
}

Task<> Crowd::PlayGame(int number) {
  v1::CreateGameRequest request;
  request.set_owner_token(kOwnerToken);
  request.set_request_id(std::to_string(number));
  if (world_.OneIn(4)) request.mutable_o()->set_bot_level(1);
  if (world_.OneIn(8)) request.mutable_x()->set_bot_level(1);
  if (world_.OneIn(4)) request.mutable_time_control()->mutable_per_move()->set_nanos(300'000'000);
  if (world_.OneIn(4)) request.mutable_time_control()->mutable_per_move()->set_seconds(10);
  TurnSomeOn(request, world_.random());
  v1::CreateGameResponse created;
  const Moment start = world_.now();
  if (const absl::Status status = co_await Settle(request, created); !status.ok()) {
    history_.failures.push_back(InWords(status));
    co_return;
  }
  Note(created.game(), start);
  const bool unattended = request.has_x() || request.has_o() || request.has_time_control();
  co_await PlayOut(created, unattended);

  const bool two_bots = request.has_x() && request.has_o();
  if (!request.allow().rematch() || two_bots || world_.OneIn(2)) co_return;
  service::TaskGroup askers;
  for (const std::string& token : {created.x_token(), created.o_token()}) {
    if (!token.empty()) askers.Spawn(AskForRematch(created.game().id(), token));
  }
  co_await askers.Join();
  const v1::GetGameResponse rematch = co_await Read(created.game().rematch_id());
  const v1::CreateGameResponse swapped = SwapSides(created, rematch.game());
  co_await PlayOut(swapped, unattended);
}

// Two users may race for every move.
Task<> Crowd::PlayOut(v1::CreateGameResponse created, bool unattended) {
  history_.games[created.game().id()].unattended = unattended;
  service::TaskGroup users;
  users.Spawn(Watch(created.game().id()));
  users.Spawn(CallUntilOver(created));
  if (world_.OneIn(2)) users.Spawn(CallUntilOver(created));
  co_await users.Join();
}

Task<> Crowd::AskForRematch(std::string id, std::string token) {
  v1::CreateRematchRequest request;
  request.set_game_id(id);
  request.set_seat_token(token);
  v1::CreateRematchResponse made;
  const Moment start = world_.now();
  const absl::Status status = co_await Settle(request, made);
  if (status.ok()) Note(made.game(), start);
  if (!status.ok()) history_.failures.push_back(InWords(status));
}

Task<> Crowd::CallUntilOver(v1::CreateGameResponse created) {
  const auto as_message = [](const Message& request) { return &request; };
  v1::Game game = created.game();
  while (game.state() == v1::GAME_STATE_IN_PROGRESS && !world_.abandoned()) {
    if (const std::optional<Choice> choice = Choose(game, created, world_.random())) {
      const Moment start = world_.now();
      const Message& request = *std::visit(as_message, choice->request);
      v1::MakeMoveResponse answer;  // Every such answer is a game.
      // Two replicas' clocks can differ by four seconds.
      const absl::Time due_by = world_.wall_time() + absl::Seconds(6);
      const absl::Status status = co_await Settle(request, answer);
      if (!status.ok()) NoteUnmadeMove(*choice, due_by, history_.games[game.id()]);
      if (status.ok()) {
        game = answer.game();
        Note(game, start, choice->act);
        continue;
      }
      if (!IsALostRace(*choice, service::ReasonName(status))) {
        history_.failures.push_back(InWords(status));
      }
      if (!choice->is_a_move()) history_.games[game.id()].refused.insert(choice->act);
    } else {
      co_await world_.Sleep(absl::Milliseconds(200));
    }
    const v1::GetGameResponse got = co_await Read(game.id());
    game = got.game();
  }
}

Task<v1::GetGameResponse> Crowd::Read(std::string id) {
  v1::GetGameRequest request;
  request.set_game_id(id);
  request.set_include_events(play_is_over_);
  v1::GetGameResponse response;
  const Moment start = world_.now();
  const absl::Status status = co_await Settle(request, response);
  if (status.ok() && !play_is_over_) Note(response.game(), start);
  if (!status.ok()) history_.failures.push_back(InWords(status));
  co_return response;
}

Task<> Crowd::Watch(std::string id) {
  std::vector<Sight> sights;
  const service::LocalExchange::Receiver receiver =
      std::bind_front(&Crowd::Receive, this, std::ref(sights));
  absl::Status status = absl::CancelledError();
  while (IsWorthRepeating(status) && !world_.abandoned()) {
    v1::WatchGameRequest request;
    request.set_game_id(id);
    request.set_from_version(sights.empty() ? 1 : sights.back().version + 1);
    service::LocalExchange exchange(request, receiver);
    status = co_await world_.Send(exchange, /*stream=*/true);
    if (!status.ok()) co_await world_.Sleep(absl::Milliseconds(200));
  }
  if (!status.ok()) history_.failures.push_back(InWords(status));
  history_.games[id].watches.push_back(sights);
}

Task<absl::Status> Crowd::Receive(std::vector<Sight>& sights, service::Bytes bytes) {
  v1::WatchGameResponse message;
  if (!message.ParseFromString(*bytes)) co_return absl::DataLossError("not a message");
  if (message.has_game()) sights.push_back(SightOf(message.game()));
  if (world_.OneIn(4)) co_await world_.Sleep(world_.SomeTime(absl::Milliseconds(500)));
  co_return absl::OkStatus();
}

// It ends at the second heartbeat after play, since the first can follow a read from before.
Task<> Crowd::ReadFeed() {
  FeedLog log;
  v1::WatchFeedRequest request;
  request.set_owner_token(kOwnerToken);
  int last_heartbeats = 0;
  const service::LocalExchange::Receiver receiver = [&](const service::Bytes& bytes) {
    v1::WatchFeedResponse message;
    message.ParseFromString(*bytes);
    request.set_cursor(message.cursor());
    if (message.has_game()) log.emplace_back(message.game().id(), SightOf(message.game()));
    if (message.has_heartbeat() && play_is_over_) ++last_heartbeats;
    return AtOnce(last_heartbeats == 2 || world_.OneIn(10) ? absl::CancelledError()
                                                           : absl::OkStatus());
  };
  while (last_heartbeats < 2 && !world_.abandoned()) {
    service::LocalExchange exchange(request, receiver);
    const absl::Status status = co_await world_.Send(exchange, /*stream=*/true);
    if (!IsWorthRepeating(status)) {
      history_.failures.push_back(InWords(status));
      break;
    }
    co_await world_.Sleep(world_.SomeTime(absl::Seconds(1)));
  }
  history_.feeds.push_back(log);
}

Task<> Crowd::ReadBack() {
  v1::ListGamesRequest request;
  request.set_owner_token(kOwnerToken);
  v1::ListGamesResponse page;
  const absl::Status status = co_await Settle(request, page);
  if (!status.ok()) history_.failures.push_back(InWords(status));
  for (const v1::Game& game : page.games()) {
    const v1::GetGameResponse stored = co_await Read(game.id());
    NoteStored(stored, history_.games[game.id()]);
  }
}

Task<absl::Status> Crowd::Settle(const Message& request, Message& response) {
  const bool changes = request.GetDescriptor() != v1::ListGamesRequest::descriptor() &&
                       request.GetDescriptor() != v1::GetGameRequest::descriptor();
  if (changes && world_.OneIn(6)) {
    const std::shared_ptr<Message> copy(request.New());
    copy->CopyFrom(request);
    late_copies_.Spawn(SendLate(copy, std::shared_ptr<Message>(response.New())));
  }
  while (true) {
    service::LocalExchange exchange(request, response);
    const absl::Status status = co_await world_.Send(exchange, /*stream=*/false);
    if (!IsWorthRepeating(status) || world_.abandoned()) co_return status;
    co_await world_.Sleep(world_.SomeTime(absl::Seconds(1)));
  }
}

Task<> Crowd::SendLate(std::shared_ptr<Message> request, std::shared_ptr<Message> response) {
  co_await world_.Sleep(world_.SomeTime(absl::Milliseconds(500)));
  service::LocalExchange exchange(*request, *response);
  (co_await world_.Send(exchange, /*stream=*/false)).IgnoreError();
}

void Crowd::Note(const v1::Game& game, Moment start, const Act& act) {
  history_.games[game.id()].answers.push_back({start, world_.now(), SightOf(game), act});
}

}  // namespace tictactoe::testing
