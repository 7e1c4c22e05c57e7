// Ids, join codes and links, as people paste them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace tictactoe::cli {

inline constexpr size_t kIdSize = 36;

struct Invitation {
  std::string game_id;
  std::string secret;
};

bool IsGameId(std::string_view text);

// The id in a link to a game's page. Any other text comes back as it is, but safe to print.
std::string IdFromLink(const std::string& text);

// The token in a seat link. Empty for any other text.
std::string SeatTokenInLink(const std::string& text);

// The value of `name` in a link's query or fragment; empty if it has none.
std::string ParameterOf(const std::string& link, const std::string& name);

// The value of `name` if `text` is a link that has one, and otherwise the text. It is safe to
// print.
std::string IdInLink(const std::string& text, const std::string& name);
// The one of `ids` that starts with `start`. A whole id need not be among them. `what` names them.
absl::StatusOr<std::string> CompleteAmong(const std::vector<std::string>& ids,
                                          const std::string& start, const std::string& what);

// Takes a join code or an invitation link, alone or among the words of a pasted command.
absl::StatusOr<Invitation> ReadInvitation(const std::string& text);

// The link that seats whoever opens it.
std::string InvitationLink(const std::string& web_url, const std::string& join_code);

// An invitation does not choose the server, which is the usual reason that its game is missing.
absl::Status NoSuchGameToJoin(const std::string& server);

}  // namespace tictactoe::cli
