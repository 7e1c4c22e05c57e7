#include "clients/cli/text/failures.h"

#include <array>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "tictactoe/client/client.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

constexpr absl::string_view kDetailsKey = "tictactoe/details";

}  // namespace

absl::Status WithDetails(absl::Status status, const std::vector<std::string>& lines) {
  std::string details;
  for (const std::string& line : lines) details += "\n  " + Printable(line);
  status.SetPayload(kDetailsKey, absl::Cord(details));
  return status;
}

std::string DescribeRefusal(const absl::Status& refusal) {
  static constexpr auto kInWords = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"BAD_TOKEN",
       "The saved seat or invitation is not one of this game's, or this terminal has been signed "
       "out."},
      {"NOT_ADMIN", "That needs an admin's key. Give it with --api_key_file."},
      {"GAME_NOT_STARTED", "The game has not begun."},
      {"GAME_OVER", "The game had already ended."},
      {"NO_SUCH_OFFER", "That offer no longer stands."},
      {"NOT_YOUR_TURN", "It is not your turn."},
      {"OFFER_PENDING", "Another offer is waiting for its answer."},
      {"STALE_MOVE_NUMBER", "The game moved on before that arrived. This is how it stands now."},
  });
  const std::string reason = client::ReasonOf(refusal);
  for (const auto& [known, words] : kInWords) {
    if (reason == known) return std::string(words);
  }
  return Printable(std::string(refusal.message()));
}

std::string DescribeFailure(const absl::Status& status, const std::string& server) {
  const std::string message = DescribeRefusal(status);
  const bool unanswered = absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
                          absl::IsUnimplemented(status);
  if (unanswered && client::ReasonOf(status).empty()) {
    return absl::StrCat(
        "No server answers at ", Printable(server), ".\n",
        "Start one with `deploy/run` or `tictactoe-server`, or name another with --server.\n",
        "A server with TLS needs --tls or --tls_ca, and perhaps --tls_cert.\n(", message, ")");
  }
  if (absl::IsUnauthenticated(status)) {
    return "The server wants one of its API keys. Give it with --api_key_file.";
  }
  return message + std::string(status.GetPayload(kDetailsKey).value_or(absl::Cord()));
}

}  // namespace tictactoe::cli
