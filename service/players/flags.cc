#include "absl/flags/flag.h"
#include "service/players/push_hosts.h"

ABSL_FLAG(
    tictactoe::service::PushHosts, push_hosts, tictactoe::service::PushHosts::Usual(),
    "The only push services to which the server posts, with commas. Empty turns Web Push off, "
    "as does a --public_url that is not https.");

namespace tictactoe::service {

PushHosts PushHostsFlag() { return absl::GetFlag(FLAGS_push_hosts); }

}  // namespace tictactoe::service
