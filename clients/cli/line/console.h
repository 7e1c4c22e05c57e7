// Standard input and output, whether they are a terminal or pipes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clients/cli/line/line_editor.h"
#include "google/protobuf/message.h"

namespace tictactoe::cli {

class Console {
 public:
  static constexpr size_t kMaxLine = 1024;

  // With `json`, standard output holds only JSON, one value a line, and words go to standard error.
  Console(bool json, bool ascii);

  bool json() const { return json_; }
  bool colour() const { return colour_; }
  bool ascii() const { return ascii_; }
  // Whether someone is typing, and whether the cursor can be moved.
  bool typed() const { return typed_; }
  bool live() const { return live_; }

  // Whether a person is at both ends, and not a script.
  bool attended() const { return attended_; }

  // Writes whole lines, in place of any prompt.
  void Say(const std::string& text);
  void SayJson(const google::protobuf::Message& message);
  // An object of strings, in this order.
  using JsonFields = std::vector<std::pair<std::string, std::string>>;
  void SayJson(const JsonFields& fields);
  // Leaves the cursor after `text`, unless a prompt is already up. If it `wants_answer` from a
  // person, the line can be edited.
  void Prompt(const std::string& text, bool wants_answer = true);
  // Redraws the start of the prompt, leaving what is being typed.
  void RedrawPromptStart(const std::string& start) const;

  // The next line, trimmed, if all of it has arrived. One past kMaxLine is cut just after that.
  std::optional<std::string> TakeLine();
  // The same, but it stays to be taken.
  std::optional<std::string> PeekLine() const;
  // Takes in the input that has arrived. It blocks if there is none.
  void Read();
  // Waits until one of `others` is readable or, with `for_input`, until it has read some input.
  // If the cursor can be moved or `briefly` is set, it returns within a fifth of a second.
  void Wait(bool for_input, std::vector<int> others = {}, bool briefly = false);
  bool ended() const { return ended_ && pending_.empty(); }

  // Prompts, and blocks for the answer.
  std::optional<std::string> Ask(const std::string& question);

  // Ends any editing, and so leaves the terminal as it was found.
  void StopEditing();

 private:
  void Write(const std::string& text) const;
  bool editing() const { return editor_ && editor_->active(); }

  const bool json_;
  const bool typed_;
  const bool attended_;
  const bool live_;
  const bool colour_;
  const bool ascii_;
  std::unique_ptr<LineEditor> editor_;  // Made when first needed.
  bool prompting_ = false;
  std::string pending_;
  bool ended_;
  bool after_return_ = false;
  bool skipping_ = false;
};

}  // namespace tictactoe::cli
