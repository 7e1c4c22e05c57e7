// The Universal Game Interface: the line protocol by which match runners drive an engine.
#pragma once

#include <iosfwd>

namespace tictactoe {

// Answers commands until `quit` or the end of `in`. A line that cannot be followed gets an
// `info string` and changes nothing.
void SpeakUgi(std::istream& in, std::ostream& out);

}  // namespace tictactoe
