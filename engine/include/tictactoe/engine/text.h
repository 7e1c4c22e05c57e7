// Text that people supply: names, saved files, and what a log or a terminal may show of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tictactoe {

// Between UTF-8 and code points, in any locale. A stray byte becomes '?'.
std::wstring Widen(std::string_view text);
std::string Narrow(std::wstring_view text);

// Whether `text` is UTF-8 with no control character. Line separators and the marks that reverse the
// direction of writing count as controls, since they rearrange the text around them.
bool IsPrintable(std::string_view text);

// `text` with each control character or stray byte written as \uXXXX.
std::string Printable(std::string_view text);

// Whether `text` shows nothing: it has only spaces, joiners, fillers and the like.
bool IsBlank(std::string_view text);

size_t CountCodePoints(std::string_view text);

// `text` without the white space, of any script, at either end.
std::string_view Trim(std::string_view text);

struct Line {
  int number;
  std::string text;
};

// The lines of a file in UTF-8 or, after a byte order mark, UTF-16, with any line ends. They come
// trimmed and with every kind of space made plain; blank lines and `#` comments are left out.
std::vector<Line> ReadLines(std::string_view bytes);
// The same, with the `#` comments.
std::vector<Line> ReadLinesAndComments(std::string_view bytes);

}  // namespace tictactoe
