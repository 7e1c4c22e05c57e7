#include "clients/cli/screen/page.h"

#include <poll.h>

#include "absl/strings/str_replace.h"
#include "clients/cli/text/glyphs.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

constexpr size_t kLongestField = 1024;
// A call that is answered sooner than this leaves the page as it is, and the keys unread.
constexpr int kUnnoticedMilliseconds = 400;

std::string NameArrows(const std::string& label) {
  return absl::StrReplaceAll(
      label,
      {{"←↑↓→", "Arrows"}, {"↑↓", "Up/Down"}, {"←→", "Left/Right"}, {"←", "Left"}, {"→", "Right"}});
}

}  // namespace

void DrawTitle(Terminal& terminal, const std::string& title, const std::string& corner) {
  terminal.NamePage(title);
  const std::string right = Fit(corner, kTextWidth / 2);
  const int column = Terminal::kWidth - kMargin - Columns(right);
  terminal.Put(0, kMargin, {{Fit(title, column - 2 * kMargin), Style::kStrong}});
  terminal.Put(0, column, {{right, Style::kFaint}});
}

void DrawMessage(Terminal& terminal, const Piece& message) {
  const std::vector<std::string> lines = Wrap(message.text, kTextWidth);
  for (int i = 0; i < 2 && i < std::ssize(lines); ++i) {
    terminal.Put(StatusRow(terminal) + 1 + i, kMargin, {{lines[i], message.style}});
  }
}

void DrawKeys(Terminal& terminal, const std::vector<KeyHint>& hints) {
  const int row = terminal.height() - 1;
  int column = kMargin;
  for (const KeyHint& hint : hints) {
    const std::string label = terminal.ascii() ? NameArrows(hint.label) : hint.label;
    const int end =
        terminal.Put(row, column, {{label, Style::kStrong}, {" " + hint.action, Style::kFaint}});
    terminal.AddButton({row, column, 1, end - column}, hint.key);
    column = end + 2;
  }
}

int DrawText(Terminal& terminal, int row, const Piece& text) {
  for (const std::string& line : Wrap(text.text, kTextWidth)) {
    if (row <= StatusRow(terminal)) terminal.Put(row++, kMargin, {{line, text.style}});
  }
  return row;
}

Key AsDirection(Key key) {
  switch (key) {
    case 'h':
      return kLeft;
    case 'j':
      return kDown;
    case 'k':
      return kUp;
    case 'l':
      return kRight;
    case ' ':
      return kEnter;
    default:
      return key;
  }
}

bool Choose(Key key, int count, int& chosen) {
  key = AsDirection(key);
  if (key == kUp) chosen = std::max(chosen - 1, 0);
  if (key == kDown || key == kTab) chosen = std::min(chosen + 1, count - 1);
  if (key == kHome) chosen = 0;
  if (key == kEnd) chosen = count - 1;
  if (key >= kItem) chosen = key - kItem;
  return key == kEnter || key >= kItem;
}

void DrawList(Terminal& terminal, const std::vector<Piece>& lines, int chosen) {
  const int rows = StatusRow(terminal) - 1;
  const int first = std::max(chosen, 0) / rows * rows;
  for (int i = first; i < first + rows && i < std::ssize(lines); ++i) {
    const Piece line = {Fit((i == chosen ? "▸ " : "  ") + lines[i].text, kTextWidth),
                        i == chosen ? Style::kCursor : lines[i].style};
    terminal.Put(2 + i - first, kMargin, {line});
    terminal.AddButton({2 + i - first, kMargin, 1, kTextWidth}, kItem + i);
  }
}

bool EditText(Key key, std::string& text) {
  std::wstring characters = Widen(text);
  if (key == kEraseLine) {
    characters.clear();
  } else if (key == kBackspace) {
    if (!characters.empty()) characters.pop_back();
  } else if (key >= ' ' && key < kUp && IsPrintable(Narrow(std::wstring(1, key)))) {
    if (characters.size() < kLongestField) characters += static_cast<wchar_t>(key);
  } else {
    return false;
  }
  text = Narrow(characters);
  return true;
}

Row DrawField(const std::string& text, int columns) {
  std::wstring shown = Glyphs(text);
  shown.erase(0, shown.size() - std::min<size_t>(shown.size(), 2 * columns));
  while (Columns(Narrow(shown)) >= columns) shown.erase(0, 1);
  return {{Narrow(shown), Style::kStrong}, {"_", Style::kCursor}};
}

void ShowNotice(Terminal& terminal, const std::string& title, const std::string& text) {
  do {
    terminal.Begin();
    DrawTitle(terminal, title);
    DrawText(terminal, 2, {text});
    DrawKeys(terminal, {{"Any key", "back", kEscape}});
    terminal.Show();
  } while (terminal.ReadKey() == kNoKey);
}

bool WaitOnScreen(Terminal& terminal, const Connection& connection, Inbox& done) {
  pollfd answer = {done.descriptor(), POLLIN, 0};
  poll(&answer, 1, kUnnoticedMilliseconds);
  while (!done.RunOne()) {
    terminal.Begin();
    DrawTitle(terminal, "Tic-tac-toe", connection.server());
    DrawText(terminal, 2,
             {connection.lost() ? DescribeConnection(true) : "Waiting for the server..."});
    DrawKeys(terminal, {{"Esc", "give up", kEscape}});
    terminal.Show();
    if (IsBack(terminal.ReadKey({done.descriptor()}))) return false;
  }
  return true;
}

}  // namespace tictactoe::cli
