#include <cstdlib>

#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

// What is read writes back to the same game, and an error is safe to print.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using tictactoe::Variant;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  for (const Variant variant : {Variant::kClassic, Variant::kUltimate}) {
    const tictactoe::Record read = tictactoe::ReadRecord(text, {variant});
    const tictactoe::Record again = tictactoe::ReadRecord(WriteRecord(read.moves), {variant});
    if (!again.error.empty() || again.position != read.position) std::abort();
    if (!tictactoe::IsPrintable(read.error)) std::abort();
    const auto typed = ReadTypedMove(text, variant, read.position.required_board());
    if (typed && !read.position.InRange(typed->board, typed->cell)) std::abort();
  }
  for (const tictactoe::Record& read :
       {tictactoe::ReadGame(text, {}), ReadFen(text, tictactoe::Tiebreak::kNone)}) {
    if (!tictactoe::IsPrintable(read.error)) std::abort();
    if (read.position.LegalMoves().empty() != read.position.over()) std::abort();
  }
  return 0;
}
