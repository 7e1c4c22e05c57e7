#include <iostream>

#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/search.h"

int main() {
  const tictactoe::Record record = tictactoe::ReadRecord("1 3 4 8", {});
  const tictactoe::Analysis analysis = tictactoe::Searcher().Search(record.position, {});
  std::cout << tictactoe::WriteMove(analysis.best_move()) << '\n';
}
