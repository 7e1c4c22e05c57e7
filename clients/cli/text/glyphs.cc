#include "clients/cli/text/glyphs.h"

#include <langinfo.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cwchar>

#include "absl/strings/str_split.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

constexpr std::wstring_view kDrawn = L"┌┐└┘┼─│┏┓┗┛━┃╔╗╚╝═║╭╮╰╯╌╎·█▀▄░▸◂…←→↑↓";
constexpr std::string_view kTyped = "+++++-|####=#******..''.:.#\",-><~<>^v";
static_assert(kDrawn.size() == kTyped.size());

// A curses cell holds few combining marks, and a tall stack of them spills over other lines.
constexpr int kMaxCombiningMarks = 2;

bool IsDrawn(wchar_t c) { return kDrawn.find(c) != std::wstring_view::npos; }

// Joiners, variation selectors and skin tones make one picture of several characters, on some
// terminals only.
bool ChangesItsNeighbours(wchar_t c) {
  const bool skin_tone = c >= 0x1F3FB && c <= 0x1F3FF;
  return skin_tone || (wcwidth(c) == 0 && IsBlank(Narrow({&c, 1})));
}

// Outside a UTF-8 locale, only ASCII has a width, and ToAscii makes one column of anything else.
int WidthOf(wchar_t c) { return wcwidth(c) < 0 ? 1 : wcwidth(c); }

int WidthOf(std::wstring_view glyphs) {
  int columns = 0;
  for (const wchar_t c : glyphs) columns += WidthOf(c);
  return columns;
}

// How many of `glyphs` go into `columns`.
size_t CountThatFit(std::wstring_view glyphs, int columns) {
  size_t count = 0;
  while (count < glyphs.size() && WidthOf(glyphs[count]) <= columns) {
    columns -= WidthOf(glyphs[count++]);
  }
  return count;
}

}  // namespace

bool AdoptLocale() {
  std::setlocale(LC_CTYPE, "");
  return std::string_view(nl_langinfo(CODESET)) == "UTF-8";
}

std::string ToAscii(std::string_view text) {
  std::string ascii;
  for (const wchar_t c : Widen(text)) {
    if (c < 0x80) {
      ascii += static_cast<char>(c);
    } else if (IsDrawn(c)) {
      ascii += kTyped[kDrawn.find(c)];
    } else {
      ascii.append(WidthOf(c), '?');
    }
  }
  return ascii;
}

std::wstring Glyphs(std::string_view text) {
  std::wstring glyphs;
  int marks = kMaxCombiningMarks;  // A mark at the start would land on whatever is drawn before it.
  for (const wchar_t c : Widen(Printable(text))) {
    if (ChangesItsNeighbours(c)) continue;
    marks = wcwidth(c) == 0 ? marks + 1 : 0;
    if (marks > kMaxCombiningMarks) continue;
    glyphs += wcwidth(c) >= 0 || IsDrawn(c) ? c : L'?';
  }
  return glyphs;
}

int Columns(std::string_view text) { return WidthOf(Glyphs(text)); }

std::string Fit(std::string_view text, int columns) {
  const std::wstring glyphs = Glyphs(text);
  if (WidthOf(glyphs) <= columns) return Narrow(glyphs);
  if (columns <= 0) return "";
  return Narrow(glyphs.substr(0, CountThatFit(glyphs, columns - 1))) + "…";
}

std::vector<std::string> Wrap(std::string_view text, int columns) {
  std::vector<std::string> lines;
  const std::vector<std::string> paragraphs = absl::StrSplit(std::string(text), '\n');
  for (const std::string& paragraph : paragraphs) {
    std::wstring rest = Glyphs(paragraph);
    do {
      size_t count = std::max<size_t>(CountThatFit(rest, columns), 1);
      const size_t space = count < rest.size() ? rest.rfind(' ', count) : std::wstring::npos;
      const bool at_space = space != std::wstring::npos && space > 0;
      if (at_space) count = space;
      lines.push_back(Narrow(rest.substr(0, count)));
      rest.erase(0, at_space ? count + 1 : count);
    } while (!rest.empty());
  }
  return lines;
}

}  // namespace tictactoe::cli
