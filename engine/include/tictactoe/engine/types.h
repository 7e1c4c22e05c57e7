// The vocabulary of both games.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>

namespace tictactoe {

enum class Variant : uint8_t { kClassic, kUltimate };

// Who wins an Ultimate game in which every board closes without a line.
enum class Tiebreak : uint8_t { kNone, kMostBoards };

struct Rules {
  Variant variant = Variant::kClassic;
  Tiebreak tiebreak = Tiebreak::kNone;

  friend constexpr bool operator==(Rules, Rules) = default;
};

enum class Mark : uint8_t { kX, kO };

inline constexpr std::array kMarks = {Mark::kX, Mark::kO};

constexpr Mark Opponent(Mark mark) { return mark == Mark::kX ? Mark::kO : Mark::kX; }
constexpr char Letter(Mark mark) { return mark == Mark::kX ? 'X' : 'O'; }
constexpr size_t Index(Mark mark) { return static_cast<size_t>(mark); }

// The state of a game, or of one of its boards.
enum class Outcome : uint8_t { kOpen, kXWon, kOWon, kDrawn };

constexpr Outcome WonBy(Mark mark) { return mark == Mark::kX ? Outcome::kXWon : Outcome::kOWon; }

// Cells and Ultimate's boards are 1 to 9 in reading order. Classic's only board is 0.
struct Move {
  uint8_t board;
  uint8_t cell;

  friend constexpr auto operator<=>(Move, Move) = default;
};

// Both numbers must be from 0 to 9.
constexpr Move MoveAt(int board, int cell) {
  return {static_cast<uint8_t>(board), static_cast<uint8_t>(cell)};
}

// Why a move cannot be played, in the order of checking.
enum class Illegal : uint8_t { kOutOfRange, kGameOver, kBoardClosed, kWrongBoard, kCellTaken };

inline constexpr int kMaxMoves = 81;

// The moves of one position, on the stack.
class MoveList {
 public:
  void push_back(Move move) { moves_[size_++] = move; }
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Move& operator[](int i) { return moves_[i]; }
  Move operator[](int i) const { return moves_[i]; }
  const Move* begin() const { return moves_.data(); }
  const Move* end() const { return moves_.data() + size_; }

 private:
  std::array<Move, kMaxMoves> moves_;
  int size_ = 0;
};

}  // namespace tictactoe
