"""What both examples need to reach a server."""

import re
from pathlib import Path

import grpc

# With this, gRPC itself repeats a call that fails with UNAVAILABLE.
SERVICE_CONFIG = Path(__file__).parents[2] / "proto" / "service_config.json"
DEADLINE_SECONDS = 30


def connect(server: str) -> grpc.Channel:
    options: list[tuple[str, str | int]] = [
        ("grpc.service_config", SERVICE_CONFIG.read_text()),
        # Without pings, calls keep going to a machine that has died, for many minutes.
        ("grpc.keepalive_time_ms", 15_000),
        ("grpc.keepalive_timeout_ms", 5_000),
        ("grpc.http2.max_pings_without_data", 0),
    ]
    if re.fullmatch(r"(127(\.\d+){3}|localhost|\[::1\]):\d+", server):
        options.append(("grpc.enable_http_proxy", 0))
    return grpc.insecure_channel(server, options)


def is_a_break(error: grpc.RpcError) -> bool:
    """Whether a stream that ended so should be resumed.

    Only the server's own refusals have a reason. Others are a proxy's or the network's.
    """
    reasons = [key for key, _ in error.trailing_metadata() if key == "tictactoe-reason"]
    return not reasons or error.code() == grpc.StatusCode.UNAVAILABLE
