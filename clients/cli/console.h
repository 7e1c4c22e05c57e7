// Standard input and output, whether they are a terminal or pipes.
#pragma once

#include <optional>
#include <string>

#include "google/protobuf/message.h"

namespace tictactoe::cli {

class Console {
 public:
  static constexpr size_t kMaxLine = 1024;

  // With `json`, standard output holds only JSON, one value a line, and words go to standard error.
  explicit Console(bool json);

  bool json() const { return json_; }
  bool colour() const { return colour_; }
  // Whether someone is typing, and whether the cursor can be moved.
  bool typed() const { return typed_; }
  bool live() const { return live_; }

  // Whether a person is at both ends, and not a script.
  bool attended() const { return attended_; }

  // Writes whole lines, in place of any prompt.
  void Say(const std::string& text);
  void SayJson(const google::protobuf::Message& message);
  // Leaves the cursor after `text`, unless a prompt is already up.
  void Prompt(const std::string& text);
  // Redraws the start of the prompt, leaving what is being typed.
  void RedrawPromptStart(const std::string& start) const;

  // The next line, trimmed, if all of it has arrived. One past kMaxLine is cut just after that.
  std::optional<std::string> TakeLine();
  // The same, but it stays to be taken.
  std::optional<std::string> PeekLine() const;
  // Blocks until there is more input, or none will come.
  void Read();
  bool ended() const { return ended_ && pending_.empty(); }

  // Prompts, and blocks for the answer.
  std::optional<std::string> Ask(const std::string& question);

  // What to say if Ctrl-C ends the program.
  static void OnInterrupt(const std::string& farewell);

 private:
  void Write(const std::string& text) const;

  const bool json_;
  const bool typed_;
  const bool attended_;
  const bool live_;
  const bool colour_;
  bool prompting_ = false;
  std::string pending_;
  bool ended_ = false;
  bool after_return_ = false;
  bool skipping_ = false;
};

}  // namespace tictactoe::cli
