#include "tests/bench/players.h"

#include <google/protobuf/wire_format_lite.h>
#include <sys/prctl.h>

namespace tictactoe::bench {
namespace {

struct Gist {
  int version = 0;
  int legal_moves = 0;
  int required_board = 0;

  friend bool operator==(const Gist&, const Gist&) = default;
};

// Of a MakeMoveResponse. Building the whole message would take its time from the server's cores,
// which the floor's one-field reply does not.
Gist GistOf(std::string_view reply) {
  using Wire = google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(reply.data()),
                                            static_cast<int>(reply.size()));
  Gist gist;
  int size = 0;
  bool read = Wire::GetTagFieldNumber(in.ReadTag()) == v1::MakeMoveResponse::kGameFieldNumber &&
              in.ReadVarintSizeAsInt(&size);
  for (uint32_t tag = 0; read && (tag = in.ReadTag()) != 0;) {
    const int field = Wire::GetTagFieldNumber(tag);
    if (field == v1::Game::kLegalMovesFieldNumber) ++gist.legal_moves;
    read = field == v1::Game::kVersionFieldNumber ? in.ReadVarintSizeAsInt(&gist.version)
           : field == v1::Game::kRequiredBoardFieldNumber
               ? in.ReadVarintSizeAsInt(&gist.required_board)
               : Wire::SkipField(&in, tag);
  }
  return read ? gist : Gist();
}

}  // namespace

Players::Players(Generator& generator, int target, int games, bool checked,
                 const std::string& feed_owner, bool timed,
                 const std::vector<std::string>& player_tokens)
    : generator_(generator),
      target_(target),
      checked_(checked),
      feed_owner_(feed_owner),
      timed_(timed),
      tables_(games) {
  for (size_t i = 0; i < player_tokens.size(); ++i)
    tables_[i / 2].player_tokens[i % 2] = player_tokens[i];
  for (Table& table : tables_) Create(table);
  Settle();
}

void Players::Create(Table& table) {
  v1::CreateGameRequest request;
  request.set_variant(v1::VARIANT_ULTIMATE);
  request.set_owner_token(feed_owner_);
  request.set_feed(!feed_owner_.empty());
  if (timed_) request.mutable_time_control()->mutable_initial()->set_seconds(600);
  if (!table.player_tokens[0].empty()) {
    request.mutable_x()->set_player_token(table.player_tokens[0]);
    request.mutable_o()->set_player_token(table.player_tokens[1]);
  }
  table.position = Position({Variant::kUltimate});
  generator_.Call(
      target_, "GameService/CreateGame", request,
      {[&table](std::string_view bytes) { table.created.ParseFromString(std::string(bytes)); },
       [this, &table](int code) {
         Require(code == 0, "every game is made");
         if (table.created.x_token().empty()) table.created.set_x_token(table.player_tokens[0]);
         if (table.created.o_token().empty()) table.created.set_o_token(table.player_tokens[1]);
         idle_.push_back(&table);
       }});
}

void Players::Move(const std::function<void()>& done) {
  Table& table = *idle_.front();
  idle_.pop_front();
  const tictactoe::Move move = RandomMove(table.position, random_);
  request_.set_game_id(table.created.game().id());
  request_.set_seat_token(table.position.turn() == Mark::kX ? table.created.x_token()
                                                            : table.created.o_token());
  request_.mutable_move()->set_board(move.board);
  request_.mutable_move()->set_cell(move.cell);
  table.position.Play(move);
  request_.set_move_number(table.position.moves_played());

  const auto check = [this, &table](std::string_view bytes) {
    reply_bytes_ += bytes.size();
    const Position& position = table.position;
    const Gist expected = {position.moves_played() + 1, position.CountMoves(),
                           position.required_board()};
    Require(!checked_ || GistOf(bytes) == expected, "every reply agrees with the engine");
  };
  generator_.Call(target_, "GameService/MakeMove", request_,
                  {check, [this, &table, done](int code) {
                     Require(code == 0, "every move is accepted");
                     ++moves_;
                     done();
                     table.position.over() ? Create(table) : idle_.push_back(&table);
                   }});
}

void Players::Settle() {
  generator_.RunUntil([&] { return idle_.size() == tables_.size(); });
}

double Players::Flood(double seconds) {
  const int64_t before = moves_;
  const Stopwatch watch;
  generator_.RunUntil([&] {
    MoveAll();
    return watch.seconds() >= seconds;
  });
  Settle();
  return static_cast<double>(moves_ - before) / watch.seconds();
}

Samples Players::Pace(double rate, double seconds) {
  prctl(PR_SET_TIMERSLACK, 1);  // Waking late would be charged to the server.
  Samples latencies;
  const auto gap = std::chrono::nanoseconds(static_cast<int64_t>(1e9 / rate));
  Clock::time_point due = Clock::now();
  for (auto left = static_cast<int64_t>(rate * seconds); left > 0;) {
    for (; left > 0 && due <= Clock::now() && !idle_.empty(); --left, due += gap)
      Move([&latencies, since = Stopwatch{due}] { latencies.Add(1000 * since.seconds()); });
    generator_.Step(idle_.empty() ? Clock::now() + gap : due);
  }
  Settle();
  return latencies;
}

double CompareRates(Players& one, Players& other, bool quick) {
  constexpr double kTurnSeconds = 0.1;
  Samples ratios;
  for (int round = 0; round < (quick ? 10 : 60); ++round) {
    double other_rate = other.Flood(kTurnSeconds);
    double rate = one.Flood(kTurnSeconds);
    rate += one.Flood(kTurnSeconds);
    other_rate += other.Flood(kTurnSeconds);
    ratios.Add(rate / other_rate);
  }
  return ratios.Median();
}

v1::WatchGameRequest WatchRequest(const std::string& id) {
  v1::WatchGameRequest request;
  request.set_game_id(id);
  return request;
}

}  // namespace tictactoe::bench
