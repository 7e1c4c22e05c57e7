"""What both examples need to reach a server."""

from pathlib import Path

import grpc

# With this, gRPC itself repeats a call that fails with UNAVAILABLE.
SERVICE_CONFIG = Path(__file__).parents[2] / "proto" / "service_config.json"
DEADLINE_SECONDS = 30


def connect(server: str) -> grpc.Channel:
    options: list[tuple[str, str | int]] = [
        ("grpc.service_config", SERVICE_CONFIG.read_text())
    ]
    if server.startswith(("127.", "localhost:", "[::1]:")):
        options.append(("grpc.enable_http_proxy", 0))
    return grpc.insecure_channel(server, options)


def is_a_break(error: grpc.RpcError) -> bool:
    """Whether a stream that ended so should be resumed."""
    return error.code().name in ("UNAVAILABLE", "CANCELLED")
