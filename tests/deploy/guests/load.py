"""Plays until SIGTERM, as the Python example does, and exits 1 if anything was lost.

Usage: load.py GRPC_TARGET [HTTP_ADDRESS]. With the second, a caller who never retries
also keeps one HTTP connection busy.
"""

import http.client
import random
import secrets
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import play
from connection import DEADLINE_SECONDS, connect
from tictactoe.v1 import game_service_pb2 as service_pb
from tictactoe.v1.game_service_pb2_grpc import GameServiceStub

PATIENTLY = {"timeout": DEADLINE_SECONDS, "wait_for_ready": True}
PAUSE_SECONDS = 0.1
LONGEST_RUN_SECONDS = 900
stopping = threading.Event()


def watch(stub, game):
    return [version.version for version in play.follow(stub, game, token="")]


def play_a_game(stub, threads):
    """Gives the game as its last move was answered, and its watcher's versions."""
    create = service_pb.CreateGameRequest(
        owner_token=secrets.token_hex(16), request_id="only"
    )
    made = stub.CreateGame(create, **PATIENTLY)
    game = made.game
    versions = threads.submit(watch, stub, game)
    while game.legal_moves:
        move = service_pb.MakeMoveRequest(
            game_id=game.id,
            seat_token=made.x_token if game.next_move_number % 2 else made.o_token,
            move=random.choice(game.legal_moves),
            move_number=game.next_move_number,
        )
        game = stub.MakeMove(move, **PATIENTLY).game
        time.sleep(PAUSE_SECONDS)
    return game, versions


def play_games(target, threads):
    stub = GameServiceStub(connect(target))
    played = []
    while not stopping.is_set():
        played.append(play_a_game(stub, threads))
    for game, versions in played:
        assert versions.result(60) == list(range(1, game.version + 1))
        stored = stub.GetGame(service_pb.GetGameRequest(game_id=game.id), **PATIENTLY)
        assert stored.game.record == game.record
    moves = sum(game.version - 1 for game, _ in played)
    assert moves > 0
    return f"{moves} moves, all kept and all watched"


def keep_asking(address):
    connection = http.client.HTTPConnection(address, timeout=DEADLINE_SECONDS)
    calls = 0
    while not stopping.wait(PAUSE_SECONDS / 2):
        connection.request("POST", "/v1/games")
        response = connection.getresponse()
        assert response.status == 200, response.read()
        response.read()
        calls += 1
    assert calls > 0
    return f"{calls} calls over HTTP, none of which failed"


def main():
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    threads = ThreadPoolExecutor(max_workers=64)
    jobs = [threads.submit(play_games, sys.argv[1], threads) for _ in range(2)]
    jobs += [threads.submit(keep_asking, address) for address in sys.argv[2:]]
    stopping.wait(LONGEST_RUN_SECONDS)
    stopping.set()
    for job in jobs:
        print(job.result())


if __name__ == "__main__":
    main()
