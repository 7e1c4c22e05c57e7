// An RPC on a WebSocket of its own, through Beast's client and Protobuf's own JSON.
#pragma once

#include "tests/support/json_rpc.h"

namespace tictactoe::testing {

std::unique_ptr<JsonRpc> CallOverSocket(const std::string& address,
                                        const google::protobuf::Message& request,
                                        const Credentials& credentials,
                                        std::chrono::milliseconds deadline);

}  // namespace tictactoe::testing
