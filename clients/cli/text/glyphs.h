// UTF-8 text as columns on a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tictactoe/engine/text.h"

namespace tictactoe::cli {

// Adopts the user's character set, and says whether it is UTF-8.
bool AdoptLocale();

// Gives the drawing characters their nearest ASCII, and turns all other non-ASCII into '?'.
std::string ToAscii(std::string_view text);

// What can safely be put on a screen: no controls, and nothing about whose width terminals differ.
std::wstring Glyphs(std::string_view text);

// These measure Glyphs(text).
int Columns(std::string_view text);
// Cuts `text` to `columns`, ending it with an ellipsis if anything is lost.
std::string Fit(std::string_view text, int columns);
// Breaks at each newline and, where a line would be too long, at a space.
std::vector<std::string> Wrap(std::string_view text, int columns);

}  // namespace tictactoe::cli
