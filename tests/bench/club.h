// A server with many players, for the benchmarks of players and of the lobby.
#pragma once

#include "absl/strings/str_cat.h"
#include "tests/bench/generator.h"
#include "tests/support/server.h"

namespace tictactoe::bench {

inline std::string TokenOfPlayer(int number) {
  return absl::StrCat("the-token-of-player-", number);
}

// A request from that player.
template <typename Request>
Request RequestBy(int player) {
  Request request;
  request.set_player_token(TokenOfPlayer(player));
  return request;
}

template <typename Message>
Message Parsed(std::string_view bytes) {
  Message message;
  Require(message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())),
          "a response can be read");
  return message;
}

struct Club {
  static constexpr int kCallsAtOnce = 64;

  // The generator never reconnects, so the server is told to keep its connections.
  Club(Generator& generator, const std::string& store, int count)
      : generator(generator),
        server({"--store=" + store, "--max_connection_age=0", "--max_connection_idle=1h"}),
        target(generator.Connect(server.address())),
        count(count) {
    CallMany(count, "PlayerService/CreatePlayer", RequestBy<v1::CreatePlayerRequest>);
  }

  // Gives the responses, in the order of the calls.
  template <typename MakeRequest>
  std::vector<std::string> CallMany(int calls, const char* method, const MakeRequest& request_for,
                                    int at_once = kCallsAtOnce) {
    std::vector<std::string> responses(calls);
    int started = 0;
    int ended = 0;
    const auto on_end = [&ended](int code) {
      Require(code == 0, "every call that sets the scene succeeds");
      ++ended;
    };
    generator.RunUntil([&] {
      for (; started < calls && started - ended < at_once; ++started) {
        const auto keep = [&response = responses[started]](std::string_view bytes) {
          response = bytes;
        };
        generator.Call(target, method, request_for(started), {keep, on_end});
      }
      return ended == calls;
    });
    return responses;
  }

  // Opens that many streams, and returns once each has been sent how things stand. Later messages
  // go to `on_message`, with the stream's number.
  template <typename MakeRequest>
  void Connect(
      int streams, const char* method, const MakeRequest& request_for,
      const std::function<void(int, std::string_view)>& on_message = [](int, auto) {}) {
    const int connections = generator.Connect(server.address(), std::max(streams / 100, 1));
    int connected = 0;
    for (int started = 0; started < streams; ++started) {
      const auto receive = [&connected, on_message, started,
                            begun = false](std::string_view bytes) mutable {
        if (std::exchange(begun, true)) return on_message(started, bytes);
        ++connected;
      };
      generator.Call(connections, method, request_for(started),
                     {receive, [](int) { Require(false, "every stream stays open"); }});
      generator.RunUntil([&] { return started - connected < kCallsAtOnce; });
    }
    generator.RunUntil([&] { return connected == streams; });
  }

  Generator& generator;
  testing::Server server;
  const int target;
  const int count;
};

}  // namespace tictactoe::bench
