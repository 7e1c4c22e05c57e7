// The whole terminal, through ncurses. Pages draw in a frame that is centred in the window.
#pragma once

#include <string>
#include <vector>

#include "clients/cli/text/style.h"

struct screen;

namespace tictactoe::cli {

// A typed character's code point, or one of these.
using Key = int;
inline constexpr Key kNoKey = -1;
inline constexpr Key kEnter = '\n';
inline constexpr Key kTab = '\t';
inline constexpr Key kEscape = 27;
inline constexpr Key kBackspace = 127;
inline constexpr Key kEraseLine = 21;  // Ctrl-U.
inline constexpr Key kUp = 0x110000;
inline constexpr Key kDown = kUp + 1;
inline constexpr Key kLeft = kUp + 2;
inline constexpr Key kRight = kUp + 3;
inline constexpr Key kHome = kUp + 4;
inline constexpr Key kEnd = kUp + 5;
// A click on a page's item n is kItem + n.
inline constexpr Key kItem = kUp + 16;

class Terminal {
 public:
  static constexpr int kWidth = 80;
  static constexpr int kLeastHeight = 22;
  static constexpr int kFullHeight = 24;

  // Whether TERM names a terminal that can be drawn on, and this program has it in the foreground.
  static bool IsCapable();

  // Needs IsCapable(). The terminal is restored by the destructor, and if a signal comes first.
  explicit Terminal(bool ascii);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  bool ascii() const { return ascii_; }
  int height() const { return height_; }

  // A page is drawn whole each time, between these. Only what has changed is sent.
  void Begin();
  void Show();
  // Says which page this is. Just after that changes, the second half of a double press is dropped.
  void NamePage(std::string name) { next_page_ = std::move(name); }
  // Lets a paste through as text, until the next Begin. Otherwise a paste is dropped.
  void AcceptPaste() { accepts_paste_ = true; }

  // Any text is safe. It is cut at the frame's edge. Returns the column after it.
  int Put(int row, int column, const Row& pieces);
  // Makes a click in `area` read as `key`.
  void AddButton(const Area& area, Key key);
  // Writes a line that the terminal itself wraps, so that it can be copied in one piece, and leaves
  // the mouse to the terminal for that. Returns the rows that it takes, which must be left empty.
  int PutCopyable(int row, const std::string& text);
  int RowsForCopyable(const std::string& text) const;
  void Bell();

  // Gives kNoKey when one of `others` is readable, and after a tenth of a second. Ctrl-C, Ctrl-Z
  // and resizing are dealt with here. While the window is too small, only `q` is given.
  Key ReadKey(const std::vector<int>& others = {});

 private:
  using Copyable = std::pair<int, std::string>;

  Key TakeKey(bool& clicked);
  Key TakeClick(bool& clicked) const;
  bool IsMeant(Key key, bool clicked) const;
  void Suspend();
  void WriteCopyables() const;
  void SayTooSmall();

  const bool ascii_;
  struct screen* screen_ = nullptr;
  bool colour_ = false;
  bool too_small_ = false;
  bool repaint_ = true;
  bool pasting_ = false;
  bool accepts_paste_ = false;
  std::string page_;
  std::string next_page_;
  absl::Time page_shown_at_;
  Key last_key_ = kNoKey;
  bool page_touched_ = false;  // Whether it has taken a key.
  int top_ = 0;
  int left_ = 0;
  int height_ = kFullHeight;
  std::vector<std::pair<Area, Key>> buttons_;
  std::vector<Copyable> copyables_;
  std::vector<Copyable> copyables_shown_;
};

}  // namespace tictactoe::cli
