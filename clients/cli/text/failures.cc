#include "clients/cli/text/failures.h"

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

std::string DescribeFailure(const absl::Status& status, const std::string& server) {
  const std::string message = Printable(std::string(status.message()));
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
