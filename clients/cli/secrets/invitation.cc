#include "clients/cli/secrets/invitation.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

constexpr size_t kMaxSecretSize = 160;

Invitation SplitInvitation(const std::string& word) {
  if (word.find('.') == kIdSize && IsGameId(word.substr(0, kIdSize))) {
    return {word.substr(0, kIdSize), word.substr(kIdSize + 1)};
  }
  return {ParameterOf(word, "game"), ParameterOf(word, "invitation")};
}

}  // namespace

std::string ParameterOf(const std::string& link, const std::string& name) {
  const std::vector<std::string> parts = absl::StrSplit(link, absl::ByAnyChar("?&#"));
  for (const std::string& part : parts) {
    if (part.starts_with(name + "=")) return part.substr(name.size() + 1);
  }
  return "";
}

bool IsGameId(std::string_view text) {
  const auto allowed = [](char c) { return absl::ascii_isxdigit(c) || c == '-'; };
  return text.size() == kIdSize && text[8] == '-' && std::ranges::all_of(text, allowed);
}

std::string IdFromLink(const std::string& text) {
  const std::string id = ParameterOf(text, "game");
  return Printable(Trim(id.empty() ? text : id));
}

std::string SeatTokenInLink(const std::string& text) {
  // A token may hold any printable character, which the page has escaped as a form's field is.
  const std::string escaped =
      absl::StrReplaceAll(ParameterOf(std::string(Trim(text)), "seat"), {{"+", " "}});
  std::string token;
  for (size_t i = 0; i < escaped.size(); ++i) {
    int byte = 0;
    const bool is_escape =
        escaped[i] == '%' && absl::SimpleHexAtoi(escaped.substr(i + 1, 2), &byte);
    token += is_escape ? static_cast<char>(byte) : escaped[i];
    if (is_escape) i += 2;
  }
  return Printable(token);
}

std::string IdInLink(const std::string& text, const std::string& name) {
  const std::string linked = ParameterOf(text, name);
  return Printable(Trim(linked.empty() ? text : linked));
}

absl::StatusOr<std::string> CompleteAmong(const std::vector<std::string>& ids,
                                          const std::string& start, const std::string& what) {
  if (IsGameId(start)) return start;
  const auto fits = [lower = absl::AsciiStrToLower(start)](const std::string& id) {
    return !lower.empty() && id.starts_with(lower);
  };
  const auto count = std::ranges::count_if(ids, fits);
  if (count == 1) return *std::ranges::find_if(ids, fits);
  return absl::NotFoundError((count == 0 ? "No " : "More than one ") + what +
                             " has an id that starts with " + Quote(start) + ".");
}

absl::StatusOr<Invitation> ReadInvitation(const std::string& text) {
  // Chat programs and shells put quotes and brackets around what is pasted.
  const std::vector<std::string> words = absl::StrSplit(text, absl::ByAnyChar(" \t\r\n'\"<>()"));
  for (const std::string& word : words) {
    Invitation invitation = SplitInvitation(std::string(Trim(word)));
    if (!IsGameId(invitation.game_id)) continue;
    if (invitation.secret.empty()) {
      return absl::InvalidArgumentError(
          "That names a game but holds no invitation, so it can only be watched. A link for a "
          "player ends in #invitation= and a code.");
    }
    if (invitation.secret.size() <= kMaxSecretSize && IsPrintable(invitation.secret)) {
      return invitation;
    }
  }
  return absl::InvalidArgumentError(
      "That is not a join code. Paste the whole command, or the link, that `host` printed.");
}

std::string InvitationLink(const std::string& web_url, const std::string& join_code) {
  return web_url + "#invitation=" + SplitInvitation(join_code).secret;
}

absl::Status NoSuchGameToJoin(const std::string& server) {
  return absl::NotFoundError("No game has this id on " + server +
                             ". If your friend plays on another server, name it with --server.");
}

}  // namespace tictactoe::cli
