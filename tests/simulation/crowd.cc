#include "tests/simulation/crowd.h"

#include "tests/robustness/sights.h"

namespace tictactoe::testing {
namespace {

using service::Task;

constexpr const char* kOwnerToken = "the-simulated-owner";

bool IsWorthRepeating(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status);
}

}  // namespace

Task<> Crowd::Play() {
  service::TaskGroup games;
  for (int number = 0; number < 3; ++number) games.Spawn(PlayGame(number));
  co_await games.Join();
  co_await late_copies_.Join();
  world_.Calm();
  co_await ReadBack();
}

Task<> Crowd::PlayGame(int number) {
  v1::CreateGameRequest request;
  request.set_owner_token(kOwnerToken);
  request.set_request_id(std::to_string(number));
  if (world_.OneIn(4)) request.mutable_o()->set_bot_level(1);
  if (world_.OneIn(8)) request.mutable_x()->set_bot_level(1);
  if (world_.OneIn(4)) request.mutable_time_control()->mutable_per_move()->set_nanos(300'000'000);
  v1::CreateGameResponse created;
  const Moment start = world_.now();
  if (const absl::Status status = co_await Settle(request, created); !status.ok()) {
    history_.failures.push_back(status.ToString());
    co_return;
  }
  const std::string& id = created.game().id();
  Note(created.game(), start);
  history_.games[id].unattended = request.has_x() || request.has_o() || request.has_time_control();

  // Two movers race for every move.
  service::TaskGroup users;
  users.Spawn(Watch(id));
  users.Spawn(MoveUntilOver(created));
  if (world_.OneIn(2)) users.Spawn(MoveUntilOver(created));
  co_await users.Join();
}

Task<> Crowd::MoveUntilOver(v1::CreateGameResponse created) {
  v1::Game game = created.game();
  while (game.state() == v1::GAME_STATE_IN_PROGRESS && !world_.abandoned()) {
    const std::string& token = game.turn() == v1::MARK_X ? created.x_token() : created.o_token();
    if (token.empty()) co_await world_.Sleep(absl::Milliseconds(200));
    const Moment start = world_.now();
    if (!token.empty()) {
      v1::MakeMoveRequest move;
      move.set_game_id(game.id());
      move.set_seat_token(token);
      *move.mutable_move() = game.legal_moves(world_.random().Below(game.legal_moves_size()));
      move.set_move_number(game.next_move_number());
      move.set_wait_for_bot(world_.OneIn(2));
      v1::MakeMoveResponse moved;
      const absl::Status status = co_await Settle(move, moved);
      if (status.ok()) {
        game = moved.game();
        Note(game, start, move);
        continue;
      }
      const std::string reason = service::ReasonName(status);
      if (reason != "STALE_MOVE_NUMBER" && reason != "GAME_OVER") {
        history_.failures.push_back(status.ToString());
      }
    }

    v1::GetGameRequest get;
    get.set_game_id(game.id());
    v1::GetGameResponse got;
    const absl::Status status = co_await Settle(get, got);
    game = got.game();
    if (status.ok()) Note(game, start);
    if (!status.ok()) history_.failures.push_back(status.ToString());
  }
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
  if (!status.ok()) history_.failures.push_back(status.ToString());
  history_.games[id].watches.push_back(sights);
}

Task<absl::Status> Crowd::Receive(std::vector<Sight>& sights, service::Bytes bytes) {
  v1::WatchGameResponse message;
  if (!message.ParseFromString(*bytes)) co_return absl::DataLossError("not a message");
  if (message.has_game()) sights.push_back(SightOf(message.game()));
  if (world_.OneIn(4)) co_await world_.Sleep(world_.SomeTime(absl::Milliseconds(500)));
  co_return absl::OkStatus();
}

Task<> Crowd::ReadBack() {
  v1::ListGamesRequest request;
  request.set_owner_token(kOwnerToken);
  v1::ListGamesResponse page;
  const absl::Status status = co_await Settle(request, page);
  if (!status.ok()) history_.failures.push_back(status.ToString());
  for (const v1::Game& game : page.games()) history_.games[game.id()].stored = SightOf(game);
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

void Crowd::Note(const v1::Game& game, Moment start, const v1::MakeMoveRequest& move) {
  history_.games[game.id()].answers.push_back({start, world_.now(), SightOf(game),
                                               move.move_number(),
                                               move.move().board() * 10 + move.move().cell()});
}

}  // namespace tictactoe::testing
