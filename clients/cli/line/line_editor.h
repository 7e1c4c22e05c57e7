// Line editing and history, by libedit. It is fed a key at a time, so that the game can go on and
// print above a line that is half typed.
#pragma once

#include <memory>
#include <optional>
#include <string>

struct editline;
struct history;

namespace tictactoe::cli {

class LineEditor {
 public:
  // Null if the terminal cannot be edited on.
  static std::unique_ptr<LineEditor> Open();
  ~LineEditor();

  // Whether a line has been begun, and the terminal is in the editor's modes.
  bool active() const { return active_; }
  // Whether the input has ended, as by Ctrl-D.
  bool ended() const { return ended_; }

  // Draws `prompt` and whatever has been typed, on the empty line that holds the cursor.
  void Show(const std::string& prompt);
  // Reads one key. Gives the line if that was Enter, and is then no longer active.
  std::optional<std::string> ReadKey();
  // Call this often while active. It stops the program if that has been asked for.
  void FollowSignals();
  // Drops what has been typed, and restores the terminal's modes.
  void Stop();

 private:
  LineEditor() = default;
  static LineEditor& Of(editline* editor);
  static wchar_t* PromptOf(editline* editor);
  static int NextCharacter(editline* editor, wchar_t* character);
  void Suspend();

  editline* editor_ = nullptr;
  struct history* history_ = nullptr;
  std::wstring prompt_;
  bool active_ = false;
  bool ended_ = false;
  bool suspend_typed_ = false;
};

}  // namespace tictactoe::cli
