#include "clients/cli/screen/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cwctype>

#include "absl/time/clock.h"
#include "clients/cli/signals.h"
#include "clients/cli/text/glyphs.h"

// Last, since they define many short macros. This file is kept out of unity builds for that reason.
#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <term.h>

namespace tictactoe::cli {
namespace {

constexpr int kTickMilliseconds = 100;
constexpr int kEscapeMilliseconds = 50;

// With this mode on, a terminal puts marks around whatever is pasted.
constexpr const char* kMarkPastes = "\033[?2004h";
constexpr const char* kDoNotMarkPastes = "\033[?2004l";
constexpr wint_t kPasteStart = KEY_MAX + 1000;
constexpr wint_t kPasteEnd = kPasteStart + 1;

void Send(const char* sequence) {
  std::fputs(sequence, stdout);
  std::fflush(stdout);
}

constexpr wint_t Control(char letter) { return letter - '@'; }

struct Ink {
  NCURSES_COLOR_T colour;  // -1 for the terminal's own.
  attr_t attributes;
};

Ink InkOf(Style style) {
  switch (style) {
    case Style::kFaint:
      return {-1, A_DIM};
    case Style::kStrong:
      return {-1, A_BOLD};
    case Style::kPlayable:
      return {COLOR_YELLOW, A_BOLD};
    case Style::kWinning:
      return {COLOR_GREEN, A_BOLD};
    case Style::kTarget:
      return {COLOR_MAGENTA, A_BOLD};
    case Style::kCursor:
      return {COLOR_YELLOW, A_BOLD | A_REVERSE};
    case Style::kAlarm:
      return {COLOR_RED, A_BOLD | A_REVERSE};
    case Style::kX:
      return {COLOR_RED, A_BOLD};
    case Style::kO:
      return {COLOR_CYAN, A_BOLD};
    case Style::kLastX:
      return {COLOR_RED, A_BOLD | A_UNDERLINE};
    case Style::kLastO:
      return {COLOR_CYAN, A_BOLD | A_UNDERLINE};
    default:
      return {-1, A_NORMAL};
  }
}

// Colour pair n + 1 is colour n on the terminal's own background.
NCURSES_PAIRS_T PairOf(int colour) { return static_cast<NCURSES_PAIRS_T>(colour + 1); }

bool StartColour() {
  const char* refusal = std::getenv("NO_COLOR");
  if ((refusal != nullptr && *refusal != '\0') || !has_colors()) return false;
  if (start_color() == ERR || use_default_colors() == ERR) return false;
  for (NCURSES_COLOR_T colour = COLOR_BLACK; colour <= COLOR_WHITE; ++colour) {
    init_pair(PairOf(colour), colour, -1);
  }
  return true;
}

// What a signal handler, which cannot call ncurses, writes in place of endwin.
std::string ResetSequence() {
  static std::string sequence;
  sequence = has_mouse() ? "\033[?1000l\033[?1006l" : "";
  sequence += kDoNotMarkPastes;
  const char* leave = tigetstr("rmcup") != nullptr ? "rmcup" : "clear";
  for (const char* name : {"sgr0", "cnorm", "rmkx", leave}) {
    const char* capability = tigetstr(name);
    if (capability == nullptr) continue;
    tputs(capability, 1, [](int c) {
      sequence += static_cast<char>(c);
      return c;
    });
  }
  return sequence;
}

void ListenToMouse(bool on) {
  const mmask_t events = BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED;
  mousemask(on ? events : 0, nullptr);
}

Key FromFunctionKey(wint_t code) {
  switch (code) {
    case KEY_UP:
    case KEY_BTAB:
      return kUp;
    case KEY_DOWN:
      return kDown;
    case KEY_LEFT:
      return kLeft;
    case KEY_RIGHT:
      return kRight;
    case KEY_HOME:
      return kHome;
    case KEY_END:
      return kEnd;
    case KEY_ENTER:
      return kEnter;
    case KEY_BACKSPACE:
    case KEY_DC:
      return kBackspace;
    default:
      return kNoKey;
  }
}

}  // namespace

bool Terminal::IsCapable() {
  int error = 0;
  if (!IsInForeground() || setupterm(nullptr, STDOUT_FILENO, &error) != OK) return false;
  const bool addressable = tigetstr("cup") != nullptr;
  del_curterm(cur_term);
  return addressable;
}

Terminal::Terminal(bool ascii) : ascii_(!AdoptLocale() || ascii) {
  BorrowTerminal();  // First, so that ncurses leaves the signals alone.
  screen_ = newterm(nullptr, stdout, stdin);
  ListenToMouse(true);
  SetTerminalReset(ResetSequence());
  // Ctrl-Z must come as a key. As a signal it would stop a script that runs this program at once,
  // and the shell would take the terminal before it was restored.
  raw();
  noecho();
  keypad(stdscr, true);
  define_key("\033[200~", kPasteStart);
  define_key("\033[201~", kPasteEnd);
  Send(kMarkPastes);
  nodelay(stdscr, true);
  typeahead(-1);
  set_escdelay(kEscapeMilliseconds);
  mouseinterval(0);
  curs_set(0);
  colour_ = StartColour();
}

Terminal::~Terminal() {
  erase();
  refresh();
  Send(kDoNotMarkPastes);
  endwin();
  ReturnTerminal();
  delscreen(screen_);
}

void Terminal::Begin() {
  winsize size{};
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0;
  if (known && is_term_resized(size.ws_row, size.ws_col)) {
    resize_term(size.ws_row, size.ws_col);
    repaint_ = true;
  }
  too_small_ = COLS < kWidth || LINES < kLeastHeight;
  height_ = std::clamp(LINES, kLeastHeight, kFullHeight);
  top_ = (LINES - height_) / 2;
  left_ = (COLS - kWidth) / 2;
  accepts_paste_ = false;
  buttons_.clear();
  copyables_.clear();
  erase();
}

int Terminal::Put(int row, int column, const Row& pieces) {
  if (too_small_ || row < 0 || row >= height_) return column;
  for (const Piece& piece : pieces) {
    const std::string fitted = Fit(piece.text, kWidth - column);
    const Ink ink = InkOf(piece.style);
    attr_set(ink.attributes, PairOf(colour_ ? ink.colour : -1), nullptr);
    mvaddwstr(top_ + row, left_ + column, Widen(ascii_ ? ToAscii(fitted) : fitted).c_str());
    column += Columns(fitted);
  }
  attr_set(A_NORMAL, 0, nullptr);
  return column;
}

void Terminal::AddButton(const Area& area, Key key) { buttons_.emplace_back(area, key); }

int Terminal::RowsForCopyable(const std::string& text) const {
  return (Columns(text) + COLS - 1) / COLS;
}

int Terminal::PutCopyable(int row, const std::string& text) {
  const std::string safe = Narrow(Glyphs(text));
  if (!too_small_) copyables_.emplace_back(top_ + row, ascii_ ? ToAscii(safe) : safe);
  return RowsForCopyable(text);
}

void Terminal::Show() {
  if (too_small_) SayTooSmall();
  // ncurses knows nothing of the copyable lines, so only a repaint removes them.
  const bool repaint = repaint_ || copyables_ != copyables_shown_;
  if (repaint) clearok(curscr, true);
  if (repaint) ListenToMouse(copyables_.empty());
  refresh();
  if (repaint) WriteCopyables();
  copyables_shown_ = copyables_;
  if (std::exchange(page_, next_page_) != next_page_) {
    page_shown_at_ = absl::Now();
    page_touched_ = false;
  }
  repaint_ = false;
}

void Terminal::WriteCopyables() const {
  for (const auto& [row, text] : copyables_) {
    const int column = Columns(text) <= COLS - left_ ? left_ : 0;
    putp(tiparm(tigetstr("cup"), row, column));
    std::fputs(text.c_str(), stdout);
  }
  if (copyables_.empty()) return;
  putp(tiparm(tigetstr("cup"), getcury(curscr), getcurx(curscr)));
  std::fflush(stdout);
}

void Terminal::SayTooSmall() {
  const std::string text = "The window is too small.\nIt is " + std::to_string(COLS) + "x" +
                           std::to_string(LINES) + ", and needs " + std::to_string(kWidth) + "x" +
                           std::to_string(kLeastHeight) +
                           ".\nEnlarge it, or leave with q and use --plain.";
  int row = 0;
  for (const std::string& line : Wrap(text, COLS)) mvaddstr(row++, 0, line.c_str());
}

void Terminal::Bell() { beep(); }

Key Terminal::ReadKey(const std::vector<int>& others) {
  if (TakeStopRequest()) {
    Suspend();
    return kNoKey;
  }
  bool clicked = false;
  const Key key = TakeKey(clicked);
  if (key == kNoKey && !repaint_) {
    std::vector<pollfd> sources = {{STDIN_FILENO, POLLIN, 0}};
    for (const int descriptor : others) sources.push_back({descriptor, POLLIN, 0});
    poll(sources.data(), sources.size(), kTickMilliseconds);
    // The terminal has gone, and SIGHUP was ignored or never sent.
    if ((sources.front().revents & (POLLHUP | POLLERR)) != 0) raise(SIGINT);
  }
  if (key == kNoKey || !IsMeant(key, clicked)) return kNoKey;
  last_key_ = key;
  page_touched_ = true;
  return key;
}

// Arrows and text go through at once, so that someone who knows the way is not held up.
bool Terminal::IsMeant(Key key, bool clicked) const {
  if (too_small_) return key == 'q';
  if (absl::Now() - page_shown_at_ >= kTimeToSee) return true;
  if (clicked) return false;
  return page_touched_ || pasting_ || (key != kEnter && key != ' ' && key != last_key_);
}

Key Terminal::TakeKey(bool& clicked) {
  wint_t code = 0;
  int kind = get_wch(&code);
  for (; kind != ERR; kind = get_wch(&code)) {
    const bool is_mark = kind == KEY_CODE_YES && (code == kPasteStart || code == kPasteEnd);
    if (is_mark) pasting_ = code == kPasteStart;
    // Ctrl-C still works, in case the end of a paste never comes.
    if (!is_mark && (!pasting_ || code == Control('C'))) break;
    const bool is_text = kind == OK && code >= ' ' && code != kBackspace;
    if (accepts_paste_ && is_text) return static_cast<Key>(code);
    if (accepts_paste_ && kind == OK && std::iswspace(code) != 0) return ' ';
  }
  if (kind == ERR) return kNoKey;
  if (kind == KEY_CODE_YES) {
    if (code == KEY_RESIZE) repaint_ = true;
    return code == KEY_MOUSE ? TakeClick(clicked) : FromFunctionKey(code);
  }
  switch (code) {
    case Control('C'):
      raise(SIGINT);
      return kNoKey;
    case Control('\\'):
      raise(SIGQUIT);
      return kNoKey;
    case Control('Z'):
      Suspend();
      return kNoKey;
    case Control('L'):
      repaint_ = true;
      return kNoKey;
    case Control('H'):
      return kBackspace;
    case '\r':
      return kEnter;
    default:
      return static_cast<Key>(code);
  }
}

Key Terminal::TakeClick(bool& clicked) const {
  MEVENT event{};
  if (getmouse(&event) != OK) return kNoKey;
  if ((event.bstate & BUTTON4_PRESSED) != 0) return kUp;
  if ((event.bstate & BUTTON5_PRESSED) != 0) return kDown;
  if ((event.bstate & BUTTON1_PRESSED) == 0) return kNoKey;
  clicked = true;
  for (const auto& [area, key] : buttons_) {
    const int row = event.y - top_ - area.row;
    const int column = event.x - left_ - area.column;
    if (row >= 0 && row < area.height && column >= 0 && column < area.width) return key;
  }
  return kNoKey;
}

// The next refresh takes the terminal again.
void Terminal::Suspend() {
  Send(kDoNotMarkPastes);
  endwin();
  StopJob();
  Send(kMarkPastes);
  repaint_ = true;
  Show();
}

}  // namespace tictactoe::cli
