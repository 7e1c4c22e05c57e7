#include "clients/cli/line/line_editor.h"

#include <histedit.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <clocale>
#include <cwchar>

#include "clients/cli/signals.h"
#include "clients/cli/text/glyphs.h"

namespace tictactoe::cli {
namespace {

constexpr int kLinesOfHistory = 100;
// How long the rest of a key's bytes may take. A lone Escape must not hold up the game.
constexpr int kKeyMilliseconds = 100;
constexpr wchar_t kTypedEnd = 4;       // Ctrl-D.
constexpr wchar_t kTypedSuspend = 26;  // Ctrl-Z.

// Ctrl-Z must come as a key. As a signal it would stop a script that runs this program at once, and
// the shell would take the terminal before its modes were restored.
void ReadSuspendAsKey() {
  termios modes{};
  if (tcgetattr(STDIN_FILENO, &modes) != 0) return;
  modes.c_cc[VSUSP] = _POSIX_VDISABLE;
  tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

}  // namespace

std::unique_ptr<LineEditor> LineEditor::Open() {
  // The line mode speaks UTF-8 in any locale.
  const bool utf8 = AdoptLocale() || std::setlocale(LC_CTYPE, "C.UTF-8") != nullptr;
  if (!utf8 || !IsInForeground()) return nullptr;
  std::unique_ptr<LineEditor> self(new LineEditor);
  self->editor_ = el_init("tictactoe", stdin, stdout, stderr);
  self->history_ = history_init();
  if (self->editor_ == nullptr || self->history_ == nullptr) return nullptr;
  HistEvent event;
  history(self->history_, &event, H_SETSIZE, kLinesOfHistory);
  el_set(self->editor_, EL_CLIENTDATA, self.get());
  el_set(self->editor_, EL_EDITOR, "emacs");
  el_set(self->editor_, EL_HIST, history, self->history_);
  el_set(self->editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(self->editor_, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  el_wset(self->editor_, EL_PROMPT, PromptOf);
  el_wset(self->editor_, EL_GETCFN, NextCharacter);
  return self;
}

LineEditor::~LineEditor() {
  Stop();
  if (editor_ != nullptr) el_end(editor_);
  if (history_ != nullptr) history_end(history_);
}

LineEditor& LineEditor::Of(editline* editor) {
  void* self = nullptr;
  el_get(editor, EL_CLIENTDATA, &self);
  return *static_cast<LineEditor*>(self);
}

wchar_t* LineEditor::PromptOf(editline* editor) { return Of(editor).prompt_.data(); }

// Returns 1 with a character, or else 0, upon which libedit drops the key that it was reading.
int LineEditor::NextCharacter(editline* editor, wchar_t* character) {
  LineEditor& self = Of(editor);
  std::mbstate_t state{};
  for (pollfd input = {STDIN_FILENO, POLLIN, 0}; poll(&input, 1, kKeyMilliseconds) == 1;) {
    char byte = 0;
    self.ended_ = read(STDIN_FILENO, &byte, 1) != 1;
    if (self.ended_) return 0;
    const auto size = static_cast<ssize_t>(std::mbrtowc(character, &byte, 1, &state));
    if (size == -2) continue;
    if (size < 0) return 0;
    const LineInfoW* line = el_wline(editor);
    self.ended_ = *character == kTypedEnd && line->buffer == line->lastchar;
    self.suspend_typed_ = *character == kTypedSuspend;
    return self.ended_ || self.suspend_typed_ ? 0 : 1;
  }
  return 0;
}

void LineEditor::Show(const std::string& prompt) {
  prompt_ = Glyphs(prompt);
  if (active_) {
    el_set(editor_, EL_REFRESH);
    return;
  }
  active_ = true;
  BorrowTerminal();
  el_set(editor_, EL_UNBUFFERED, 1);
  ReadSuspendAsKey();
}

std::optional<std::string> LineEditor::ReadKey() {
  int count = 0;
  el_wgets(editor_, &count);
  if (suspend_typed_) Suspend();
  const LineInfoW* typed = el_wline(editor_);
  std::string line = Narrow({typed->buffer, typed->lastchar});
  if (!line.ends_with('\n')) return std::nullopt;
  line.pop_back();
  HistEvent event;
  if (!line.empty()) history(history_, &event, H_ENTER, line.c_str());
  Stop();
  return line;
}

void LineEditor::FollowSignals() {
  if (TakeStopRequest()) Suspend();
}

void LineEditor::Suspend() {
  suspend_typed_ = false;
  el_set(editor_, EL_PREP_TERM, 0);
  StopJob();
  el_set(editor_, EL_PREP_TERM, 1);
  ReadSuspendAsKey();
  std::fputs("\r\033[K", stdout);
  el_set(editor_, EL_REFRESH);
}

void LineEditor::Stop() {
  if (!active_) return;
  active_ = false;
  el_set(editor_, EL_UNBUFFERED, 0);
  el_set(editor_, EL_PREP_TERM, 0);
  ReturnTerminal();
}

}  // namespace tictactoe::cli
