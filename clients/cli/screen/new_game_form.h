// The page on which a new game's settings are chosen. It remembers them for the next game.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clients/cli/commands/flags.h"
#include "clients/cli/screen/terminal.h"

namespace tictactoe::cli {

class NewGameForm {
 public:
  // The flags give the first settings, and all that the form does not ask.
  explicit NewGameForm(const Flags& flags);

  // Nothing if the player goes back.
  std::optional<v1::CreateGameRequest> Ask(Terminal& terminal);

  const std::string& player_name() const { return name_.text; }
  // Fills in the player's name, unless one has been given or typed.
  void SuggestName(const std::string& name);

 private:
  // A choice among `options` or, if there are none, a text.
  struct Field {
    std::string label;
    std::vector<std::string> options;
    int chosen = 0;
    std::string text;
  };

  std::vector<Field*> Fields();
  void Draw(Terminal& terminal, const std::string& complaint);
  void Press(Key key);
  v1::CreateGameRequest Request() const;

  const Flags& flags_;
  Field opponent_;
  Field variant_;
  Field level_;
  Field side_;
  Field clock_;
  Field name_;
  Field other_name_;
  int focus_ = 0;
};

}  // namespace tictactoe::cli
