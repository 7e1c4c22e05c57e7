"""Runs a round robin of eight bots, follows it on one feed, and prints the table.

Stop it at any time and run it again: it goes on from its state file.
It runs on the stubs that ./generate writes.
"""

import argparse
import itertools
import json
import os
import secrets
import sys
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

import grpc
from connection import DEADLINE_SECONDS, connect, is_a_break
from tictactoe.v1 import game_pb2 as game_pb
from tictactoe.v1 import game_service_pb2 as service_pb
from tictactoe.v1.game_service_pb2_grpc import GameServiceStub

PLAYERS = {f"Level {level}": level for level in range(1, 9)}
PAIRINGS = list(itertools.permutations(PLAYERS, 2))
# For X and for O. A game that was called off gives neither any.
POINTS = {
    game_pb.GAME_RESULT_X_WINS: (1.0, 0.0),
    game_pb.GAME_RESULT_O_WINS: (0.0, 1.0),
    game_pb.GAME_RESULT_DRAW: (0.5, 0.5),
}


@dataclass
class State:
    """The cursor is saved with the points, so no game is counted twice or missed."""

    owner_token: str = field(default_factory=lambda: secrets.token_hex(16))
    cursor: str = ""
    finished: list[str] = field(default_factory=list)
    points: dict[str, float] = field(default_factory=lambda: dict.fromkeys(PLAYERS, 0))

    def save(self, path: Path) -> None:
        draft = path.with_name(path.name + ".draft")
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            json.dump(asdict(self), file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def create_games(stub: GameServiceStub, state: State) -> None:
    """The request id makes this safe to run again: it finds the same games."""
    for x, o in PAIRINGS:
        request = service_pb.CreateGameRequest(
            variant=game_pb.VARIANT_ULTIMATE,
            x=service_pb.Seat(name=x, bot_level=PLAYERS[x]),
            o=service_pb.Seat(name=o, bot_level=PLAYERS[o]),
            owner_token=state.owner_token,
            request_id=f"{x} against {o}",
            feed=True,
        )
        stub.CreateGame(request, timeout=DEADLINE_SECONDS, wait_for_ready=True)


def follow(stub: GameServiceStub, state: State, path: Path) -> None:
    """Counts each result once, and returns after the last or if the stream breaks."""
    request = service_pb.WatchFeedRequest(
        owner_token=state.owner_token, cursor=state.cursor
    )
    for message in stub.WatchFeed(request):
        lost = message.removed_game_id or message.damaged_game_id
        if lost and lost not in state.finished:
            sys.exit(f"Game {lost} was removed or damaged before its end.")
        game = message.game
        if game.state != game_pb.GAME_STATE_FINISHED:
            continue
        x_points, o_points = POINTS.get(game.result, (0.0, 0.0))
        state.points[game.x.name] += x_points
        state.points[game.o.name] += o_points
        state.finished.append(game.id)
        state.cursor = message.cursor
        state.save(path)
        print(f"{len(state.finished)} of {len(PAIRINGS)} games", file=sys.stderr)
        if len(state.finished) == len(PAIRINGS):
            return


def run(stub: GameServiceStub, state: State, path: Path) -> None:
    if not state.cursor:
        create_games(stub, state)
    while len(state.finished) < len(PAIRINGS):
        try:
            follow(stub, state, path)
        except grpc.RpcError as error:
            if not is_a_break(error):
                raise
            time.sleep(0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("state", type=Path, help="the state file, made if missing")
    parser.add_argument("--server", default="127.0.0.1:50051")
    arguments = parser.parse_args()
    path: Path = arguments.state
    try:
        state = State(**json.loads(path.read_bytes())) if path.exists() else State()
        state.save(path)  # The owner token must be safe before any game is made.
    except (OSError, TypeError, ValueError) as error:
        sys.exit(f"Cannot use {path} as the state file: {error}")
    with connect(arguments.server) as channel:
        try:
            run(GameServiceStub(channel), state, path)
        except grpc.RpcError as error:
            sys.exit(f"{error.code().name}: {error.details()}")
    for name in sorted(PLAYERS, key=lambda name: -state.points[name]):
        print(f"{name} {state.points[name]:5.1f}")


if __name__ == "__main__":
    main()
