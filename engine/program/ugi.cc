#include "ugi.h"

#include <algorithm>
#include <charconv>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <thread>

#include "src/notation/words.h"
#include "tictactoe/engine/levels.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe {
namespace {

using std::chrono::milliseconds;

constexpr int64_t kMaxHashMiB = 1024;
constexpr int64_t kMaxMilliseconds = int64_t{1} << 40;

// Empty at the end of the line.
std::string NextWord(std::istream& line) {
  std::string word;
  line >> word;
  return word;
}

// The words of a `position` command, after that one.
Record ReadUgiPosition(const std::string& text, Tiebreak tiebreak) {
  std::istringstream line(text);
  const std::string kind = NextWord(line);
  std::string fen;
  for (std::string word; line >> word && word != "moves";) fen += word + ' ';
  Record record = {{}, Position({Variant::kUltimate, tiebreak}), ""};
  if (kind == "fen") {
    record = ReadFen(fen, tiebreak);
  } else if (kind != "startpos" || !fen.empty()) {
    record.error = "expected position startpos or position fen FEN, and then any moves";
  }
  for (std::string word; record.error.empty() && line >> word;) {
    const Move move = ReadUgiMove(word).value_or(Move{});
    if (record.position.Check(move)) {
      record.error =
          "move " + std::to_string(record.moves.size() + 1) + ", " + Quote(word) + ", is illegal";
    } else {
      record.position.Play(record.moves.emplace_back(move));
    }
  }
  return record;
}

// The names that chess gives to the clocks are taken too.
std::string UgiNameOf(const std::string& limit) {
  if (limit == "wtime" || limit == "winc") return "p1" + limit.substr(1);
  if (limit == "btime" || limit == "binc") return "p2" + limit.substr(1);
  return limit;
}

void WaitFor(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, stop, [] { return false; });
}

std::optional<int64_t> ReadNumber(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

class Session {
 public:
  Session(std::ostream& out, size_t max_memory_bytes)
      : out_(out), max_memory_bytes_(max_memory_bytes) {
    SetMemory(Searcher::kDefaultMemory);
  }
  ~Session() { Settle(); }

  // False after `quit`.
  bool Follow(const std::string& text) {
    std::istringstream line(text);
    const std::string command = NextWord(line);
    if (command == "quit" || command == "stop") {
      thinker_ = {};
      return command == "stop";
    }
    if (command == "isready") {
      Say("readyok");
    } else if (command == "ugi") {
      Say("id name tictactoe " TICTACTOE_VERSION
          "\nid author the tictactoe maintainers"
          "\noption name Hash type spin default 16 min 1 max 1024"
          "\noption name Level type spin default 0 min 0 max 10"
          "\noption name Seed type spin default 0 min 0 max 2147483647"
          "\noption name Tiebreak type combo default none var none var most_boards"
          "\nugiok");
    } else if (command == "uginewgame") {
      Settle();
      searcher_->Forget();
      SetPosition("startpos");
    } else if (command == "setoption") {
      SetOption(line);
    } else if (command == "position") {
      SetPosition(text.substr(text.find(command) + command.size()));
    } else if (command == "query") {
      Query(NextWord(line));
    } else if (command == "go") {
      Go(line);
    } else if (!command.empty()) {
      Complain("unknown command " + Quote(command));
    }
    return true;
  }

 private:
  void Say(const std::string& text) {
    const std::scoped_lock lock(out_mutex_);
    out_ << text << std::endl;
  }
  void Complain(const std::string& text) { Say("info string " + text); }

  // Lets a search with a limit finish, so that piped commands work; stops one with none.
  void Settle() {
    if (!limited_) thinker_.request_stop();
    if (thinker_.joinable()) thinker_.join();
  }

  void SetMemory(size_t bytes) {
    searcher_ = std::make_unique<Searcher>(std::min(bytes, max_memory_bytes_));
  }

  void SetOption(std::istream& line) {
    const std::array words = {Lowered(NextWord(line)), Lowered(NextWord(line)),
                              Lowered(NextWord(line)), Lowered(NextWord(line))};
    if (words[0] != "name" || words[2] != "value")
      return Complain("expected setoption name N value V");
    const std::string& name = words[1];
    const std::string& value = words[3];
    const int64_t number = ReadNumber(value).value_or(-1);
    Settle();
    if (name == "hash" && number >= 1 && number <= kMaxHashMiB) {
      SetMemory(number << 20);
    } else if (name == "level" && number >= 0 && number <= kMaxLevel) {
      level_ = static_cast<int>(number);
    } else if (name == "seed" && number >= 0) {
      seed_ = number;
    } else if (name == "tiebreak" && (value == "none" || value == "most_boards")) {
      tiebreak_ = value == "none" ? Tiebreak::kNone : Tiebreak::kMostBoards;
      position_ = ReadUgiPosition(position_text_, tiebreak_).position;
    } else {
      Complain("cannot set " + Quote(name) + " to " + Quote(value));
    }
  }

  void SetPosition(const std::string& text) {
    const Record record = ReadUgiPosition(text, tiebreak_);
    position_was_refused_ = !record.error.empty();
    if (position_was_refused_) {
      Complain(record.error);
      return;
    }
    position_ = record.position;
    position_text_ = text;
  }

  void Query(const std::string& topic) {
    constexpr std::array kResults = {"none", "p1win", "p2win", "draw"};
    if (topic == "p1turn")
      return Say(position_.turn() == Mark::kX ? "response true" : "response false");
    if (topic == "gameover") return Say(position_.over() ? "response true" : "response false");
    if (topic != "result") return Complain("unknown query " + Quote(topic));
    Say(std::string("response ") + kResults[static_cast<size_t>(position_.outcome())]);
  }

  void Go(std::istream& line) {
    std::map<std::string, int64_t> given;
    bool infinite = false;
    for (std::string word; line >> word;) {
      infinite = infinite || word == "infinite";
      if (word == "infinite") continue;
      const std::optional<int64_t> number = ReadNumber(NextWord(line));
      if (!number) return Complain("go " + Quote(word) + " needs a whole number");
      given[UgiNameOf(word)] = std::clamp<int64_t>(*number, 0, kMaxMilliseconds);
    }
    Settle();
    if (position_was_refused_)
      return Say("info string the last position was refused\nbestmove 0000");
    if (position_.over()) return Say("info string the game is over\nbestmove 0000");

    SearchLimits limits{.seed = seed_};
    const std::string player = position_.turn() == Mark::kX ? "p1" : "p2";
    if (given.contains(player + "time")) {
      limits.time = ThinkingTime(position_, milliseconds(given[player + "time"]),
                                 milliseconds(given[player + "inc"]));
    }
    if (given.contains("movetime")) limits.time = milliseconds(given["movetime"]);
    if (given.contains("nodes")) limits.nodes = given["nodes"];
    if (given.contains("depth"))
      limits.depth = static_cast<int>(std::min<int64_t>(given["depth"], kMaxMoves));
    limited_ = limits.time || given.contains("nodes") || given.contains("depth");
    const bool waits = infinite && !limited_;
    thinker_ =
        std::jthread([this, limits, waits, position = position_](std::stop_token stop) mutable {
          limits.stop = std::move(stop);
          const Move move = Think(position, limits);
          if (waits) WaitFor(limits.stop);
          Say("bestmove " + WriteUgiMove(move));
        });
  }

  Move Think(const Position& position, const SearchLimits& limits) {
    if (level_ != 0) return ChooseMove(*searcher_, position, level_, limits);
    constexpr std::array kProofs = {"", " proof win", " proof draw", " proof loss"};
    const Analysis analysis = searcher_->Search(position, limits);
    std::ostringstream info;
    info << "info depth " << analysis.depth << " nodes " << analysis.nodes << " score cp "
         << static_cast<int>(2000 * analysis.score - 1000)
         << kProofs[static_cast<size_t>(analysis.proof)] << " pv";
    for (const Move move : analysis.line) info << ' ' << WriteUgiMove(move);
    Say(info.str());
    return analysis.best_move();
  }

  std::ostream& out_;
  const size_t max_memory_bytes_;
  std::mutex out_mutex_;
  Tiebreak tiebreak_ = Tiebreak::kNone;
  Position position_{{Variant::kUltimate, tiebreak_}};
  std::string position_text_ = "startpos";  // To read again under another tiebreak.
  bool position_was_refused_ = false;
  std::unique_ptr<Searcher> searcher_;
  int level_ = 0;  // Not a level: the search at full strength, for as long as it is told to.
  uint64_t seed_ = 0;
  bool limited_ = false;
  std::jthread thinker_;
};

}  // namespace

void SpeakUgi(std::istream& in, std::ostream& out, size_t max_memory_bytes) {
  in.tie(nullptr);  // Reading must not flush `out` while the search writes to it.
  Session session(out, max_memory_bytes);
  for (std::string line; std::getline(in, line) && session.Follow(line);) {
  }
}

}  // namespace tictactoe
