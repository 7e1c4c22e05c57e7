// The commands that sit at a game: play, host, join, resume and watch, and the menu. Each takes the
// full screen if it can, and otherwise the line mode.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "clients/cli/commands/flags.h"
#include "clients/cli/line/console.h"
#include "clients/cli/secrets/seats.h"
#include "clients/cli/session/connection.h"
#include "clients/cli/ugi/engine_player.h"

namespace tictactoe::cli {

class PlayCommands {
 public:
  PlayCommands(const Flags& flags, Console& console, Connection& connection)
      : flags_(flags), console_(console), connection_(connection) {}

  bool UsesFullScreen() const;

  absl::Status Menu();  // Needs UsesFullScreen().
  absl::Status Play();
  absl::Status Host();
  absl::Status Join(const std::string& text);
  // `linked_token` is that of a seat link, if one was given.
  absl::Status Resume(const std::string& id, const std::string& linked_token = "");
  absl::Status Watch(const std::string& id);

 private:
  client::Client& client() { return connection_.client(); }
  const std::string& server() const { return connection_.server(); }
  v1::Mark own_mark() const { return flags_.side == v1::MARK_O ? v1::MARK_O : v1::MARK_X; }
  std::string OwnName() const;
  SeatKind seat_kind() const;

  absl::Status StartEngine(v1::Variant variant, v1::Tiebreak tiebreak);
  v1::CreateGameRequest NewGameRequest() const;
  v1::Seat& Opponent(v1::CreateGameRequest& request) const;
  absl::Status AskName(v1::Mark mark, v1::Seat& seat);
  absl::Status Sit(absl::StatusOr<Seats> seats);
  absl::Status SitOnScreen(Seats seats);

  const Flags& flags_;
  Console& console_;
  Connection& connection_;
  std::unique_ptr<EnginePlayer> engine_;
};

}  // namespace tictactoe::cli
