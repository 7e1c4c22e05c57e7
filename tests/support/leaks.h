// Looks for secrets where none may be: in logs, metrics and errors.
#pragma once

#include <google/protobuf/message.h>

#include <string>

namespace tictactoe::testing {

// Remembers a key, or the tokens, link codes and push endpoints that a message carries, for as long
// as this process runs. A short one is passed over, since ordinary words would match it.
void RememberSecret(const std::string& secret);
void RememberSecrets(const google::protobuf::Message& message);

// A line of `text` with a remembered secret, or with anything shaped like a token that a server
// made. Empty if there is none.
std::string FindLeak(const std::string& text);

}  // namespace tictactoe::testing
