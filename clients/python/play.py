"""Joins a game and plays it at random, knowing none of the rules.

It runs on the stubs that ./generate writes.
"""

import argparse
import random
import secrets
import sys
import time
from collections.abc import Iterator

import grpc
from connection import DEADLINE_SECONDS, connect, is_a_break
from tictactoe.v1 import game_pb2 as game_pb
from tictactoe.v1 import game_service_pb2 as service_pb
from tictactoe.v1.game_service_pb2_grpc import GameServiceStub

RESULTS = {game_pb.MARK_X: "X wins", game_pb.MARK_O: "O wins"}


def follow(
    stub: GameServiceStub, game: game_pb.Game, token: str
) -> Iterator[game_pb.Game]:
    """Yields each version from `game` to the last, resuming a broken stream."""
    request = service_pb.WatchGameRequest(
        game_id=game.id,
        from_version=game.version,
        seat_token=token,  # Shows that the seat is present, so that nobody claims it.
    )
    while True:
        try:
            for message in stub.WatchGame(request):
                if message.HasField("game"):
                    request.from_version = message.game.version + 1
                    yield message.game
            return
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.OUT_OF_RANGE:
                print("The server has gone back to an earlier state.", file=sys.stderr)
                request.from_version = 0
            elif not is_a_break(error):
                raise
            time.sleep(0.2)


def move(stub: GameServiceStub, game: game_pb.Game, token: str) -> None:
    request = service_pb.MakeMoveRequest(
        game_id=game.id,
        seat_token=token,
        move=random.choice(game.legal_moves),
        move_number=game.next_move_number,  # Makes the move safe to repeat.
    )
    stub.MakeMove(request, timeout=DEADLINE_SECONDS, wait_for_ready=True)


def decline(stub: GameServiceStub, game: game_pb.Game, token: str) -> None:
    request = service_pb.AnswerOfferRequest(
        game_id=game.id, seat_token=token, offer_version=game.offer.version
    )
    stub.AnswerOffer(request, timeout=DEADLINE_SECONDS, wait_for_ready=True)


def play(stub: GameServiceStub, code: str, name: str) -> game_pb.Game:
    """Takes the seat that `code` offers, and returns the finished game."""
    game_id, _, invitation = code.partition(".")
    token = secrets.token_hex(16)  # Choosing it makes the join safe to repeat.
    join = service_pb.JoinGameRequest(
        game_id=game_id, invitation=invitation, name=name, seat_token=token
    )
    seat = stub.JoinGame(join, timeout=DEADLINE_SECONDS, wait_for_ready=True)
    game: game_pb.Game = seat.game
    moved_at = 0
    seen = 0
    for game in follow(stub, seat.game, token):
        if game.version <= seen:
            moved_at = 0  # The server has gone back, and may have lost the move.
        seen = game.version
        try:
            if game.HasField("offer") and game.offer.mark != seat.mark:
                decline(stub, game, token)
            # A version need not be a move, so it is the number that shows a new turn.
            elif game.turn == seat.mark and game.next_move_number != moved_at:
                move(stub, game, token)
                moved_at = game.next_move_number
        except grpc.RpcError as error:
            # The game is no longer as it was, and the stream will say how.
            if error.code().name not in ("FAILED_PRECONDITION", "ABORTED"):
                raise
    return game


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("code", help="GAME_ID.INVITATION, as `tictactoe host` prints")
    parser.add_argument("--server", default="127.0.0.1:50051")
    parser.add_argument("--name", default="Python")
    arguments = parser.parse_args()
    with connect(arguments.server) as channel:
        try:
            game = play(GameServiceStub(channel), arguments.code, arguments.name)
        except grpc.RpcError as error:
            sys.exit(f"{error.code().name}: {error.details()}")
    called_off = game.result == game_pb.GAME_RESULT_ABORTED
    print(game.record)
    print("no result" if called_off else RESULTS.get(game.winner, "draw"))


if __name__ == "__main__":
    main()
