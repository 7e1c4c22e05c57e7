#include "tests/bench/http_players.h"

#include <poll.h>

#include <array>

#include "absl/strings/str_cat.h"
#include "tests/bench/generator.h"
#include "tests/bench/samples.h"
#include "tests/support/process.h"

namespace tictactoe::bench {
namespace {

void SendHttp(const service::Descriptor& connection, const std::string& target,
              const std::string& body) {
  const std::string request = absl::StrCat(
      body.empty() ? "GET " : "POST ", target,
      " HTTP/1.1\r\nHost: localhost\r\nContent-Length: ", body.size(), "\r\n\r\n", body);
  Require(write(connection.get(), request.data(), request.size()) == std::ssize(request),
          "the server takes a request");
}

// Parsing the whole reply would take its time from the server's cores.
std::string TextAfter(const std::string& reply, const std::string& start, char end) {
  const size_t from = reply.find(start) + start.size();
  return reply.substr(from, reply.find(end, from) - from);
}

}  // namespace

service::Descriptor OpenHttp(int port, const std::string& target, const std::string& body) {
  service::Descriptor connection(testing::Connect(port));
  SendHttp(connection, target, body);
  return connection;
}

HttpPlayers::HttpPlayers(int port, int games) {
  while (std::ssize(tables_) < games)
    tables_.push_back({service::Descriptor(testing::Connect(port))});
}

double HttpPlayers::Flood(double seconds) {
  const int64_t before = moves_;
  const Stopwatch watch;
  std::vector<pollfd> sockets;
  for (Table& table : tables_) {
    SendNext(table);
    sockets.push_back({table.connection.get(), POLLIN, 0});
  }
  for (size_t busy = tables_.size(); busy > 0;) {
    Require(poll(sockets.data(), sockets.size(), 60'000) > 0, "the server answers");
    for (size_t i = 0; i < sockets.size(); ++i) {
      if (sockets[i].revents == 0 || !Receive(tables_[i])) continue;
      if (watch.seconds() < seconds) {
        SendNext(tables_[i]);
      } else {
        --busy;
      }
    }
  }
  return static_cast<double>(moves_ - before) / watch.seconds();
}

void HttpPlayers::SendNext(Table& table) {
  Position& position = table.position;
  if (table.id.empty() || position.over()) {
    table.id.clear();
    position = Position({Variant::kUltimate});
    SendHttp(table.connection, "/v1/games", R"({"variant":"VARIANT_ULTIMATE"})");
    return;
  }
  const std::string& token = position.turn() == Mark::kX ? table.x_token : table.o_token;
  const Move move = RandomMove(position, random_);
  position.Play(move);
  SendHttp(
      table.connection, "/v1/games/" + table.id + "/moves",
      absl::StrCat(R"({"seatToken":")", token, R"(","move":{"board":)", move.board, R"(,"cell":)",
                   move.cell, R"(},"moveNumber":)", position.moves_played(), "}"));
}

bool HttpPlayers::Receive(Table& table) {
  std::array<char, 8192> buffer;
  const ssize_t size = read(table.connection.get(), buffer.data(), buffer.size());
  Require(size > 0, "the server keeps its connections");
  if (!table.unread.append(buffer.data(), size).ends_with("}\n")) return false;
  const std::string reply = std::exchange(table.unread, {});
  const Position& position = table.position;
  Require(reply.starts_with("HTTP/1.1 200") &&
              std::stoi(TextAfter(reply, R"("version":)", ',')) == position.moves_played() + 1 &&
              std::stoi(TextAfter(reply, R"("requiredBoard":)", ',')) == position.required_board(),
          "every reply agrees with the engine");
  if (table.id.empty()) {
    table.id = TextAfter(reply, R"("id":")", '"');
    table.x_token = TextAfter(reply, R"("xToken":")", '"');
    table.o_token = TextAfter(reply, R"("oToken":")", '"');
  } else {
    ++moves_;
  }
  return true;
}

}  // namespace tictactoe::bench
