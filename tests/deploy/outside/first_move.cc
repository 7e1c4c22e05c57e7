#include <iostream>

#include "tictactoe/client/client.h"

int main(int argc, char** argv) {
  tictactoe::client::Client client({.server = argc > 1 ? argv[1] : "127.0.0.1:50051"});
  tictactoe::v1::CreateGameRequest create;
  create.mutable_o()->set_bot_level(10);
  const auto created = client.CreateGame(create);
  if (!created.ok()) return 1;

  tictactoe::v1::MakeMoveRequest move;
  move.set_game_id(created->game().id());
  move.set_seat_token(created->x_token());
  move.mutable_move()->set_cell(5);
  move.set_wait_for_bot(true);
  const auto moved = client.MakeMove(move);
  if (!moved.ok()) return 1;

  tictactoe::v1::DescribePositionRequest describe;
  describe.set_record(moved->game().record());
  const auto described = client.DescribePosition(describe);
  if (!described.ok()) return 1;
  std::cout << described->game().record() << '\n';
}
