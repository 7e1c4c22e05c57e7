// The shipped puzzles, as their file has them.
#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "tests/support/process.h"
#include "tests/support/records.h"

namespace tictactoe::testing {

struct ShippedPuzzle {
  std::string id;
  int rating = 0;
  int length = 0;
  std::string solution;
  Position position;
};

inline std::vector<ShippedPuzzle> ShippedPuzzles() {
  std::ifstream file(Source("service/puzzles/puzzles.txt"));
  std::vector<ShippedPuzzle> puzzles;
  ShippedPuzzle one;
  std::string record;
  for (int game = 0; file >> one.id >> game >> one.rating >> one.length >> one.solution &&
                     std::getline(file, record);) {
    one.position = ReadRecord(record, kUltimate).position;
    puzzles.push_back(one);
  }
  return puzzles;
}

// The first whose win takes that many moves.
inline ShippedPuzzle PuzzleOfLength(int length) {
  const std::vector<ShippedPuzzle> puzzles = ShippedPuzzles();
  return *std::ranges::find(puzzles, length, &ShippedPuzzle::length);
}

inline std::string WrongMoveIn(const ShippedPuzzle& puzzle) {
  const MoveList moves = puzzle.position.LegalMoves();
  return WriteMove(moves[WriteMove(moves[0]) == puzzle.solution ? 1 : 0]);
}

}  // namespace tictactoe::testing
