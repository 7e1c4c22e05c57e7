// The Universal Game Interface: the line protocol by which match runners drive an engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>

namespace tictactoe {

// Answers commands until `quit` or the end of `in`. A line that cannot be followed gets an
// `info string` and changes nothing, except that `go` gives no move after a refused position. The
// search gets at most `max_memory_bytes`, whatever Hash asks for.
void SpeakUgi(std::istream& in, std::ostream& out, size_t max_memory_bytes = SIZE_MAX);

}  // namespace tictactoe
