// A whole program that calls the service: it plays Ultimate against the server's bot, always taking
// the first legal move. Its one argument is the server's HOST:PORT.
#include <iostream>

#include "tictactoe/client/client.h"

namespace v1 = tictactoe::v1;

int Fail(const absl::Status& status) {
  std::cerr << status.message() << '\n';
  return 1;
}

int main(int argc, char** argv) {
  tictactoe::client::Client client(
      {.server = argc > 1 ? argv[1] : "127.0.0.1:50051", .first_patience = absl::Seconds(2)});

  v1::CreateGameRequest create;
  create.set_variant(v1::VARIANT_ULTIMATE);
  create.mutable_x()->set_name("Sample");
  create.mutable_o()->set_bot_level(1);
  const absl::StatusOr<v1::CreateGameResponse> created = client.CreateGame(create);
  if (!created.ok()) return Fail(created.status());

  // The watch gives each version once and in order, also across a restart of the server.
  v1::WatchGameRequest watch;
  watch.set_game_id(created->game().id());
  v1::Game game;
  absl::Status refusal;
  std::stop_source stop;
  const auto on_version = [&](const v1::WatchGameResponse& version) {
    game = version.game();
    if (game.turn() != v1::MARK_X) return;
    v1::MakeMoveRequest move;
    move.set_game_id(game.id());
    move.set_seat_token(created->x_token());
    move.set_move_number(game.next_move_number());  // This makes the call safe to repeat.
    *move.mutable_move() = game.legal_moves(0);
    refusal = client.MakeMove(move).status();
    if (!refusal.ok()) stop.request_stop();
  };
  const absl::Status end = client.WatchGame(watch, on_version, stop.get_token());
  if (!refusal.ok()) return Fail(refusal);
  if (!end.ok()) return Fail(end);

  std::cout << "Game " << game.id() << ": " << game.record() << '\n';
  std::cout << "Winner: " << v1::Mark_Name(game.winner()) << '\n';
}
