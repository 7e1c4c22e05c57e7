#include "tests/support/leaks.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <set>
#include <sstream>

namespace tictactoe::testing {
namespace {

constexpr std::array kSecretFields = {"owner_token",  "seat_token", "invitation",
                                      "player_token", "code",       "endpoint"};

std::mutex chosen_secrets_mutex;
std::set<std::string> chosen_secrets;  // Those that HasTokenShape would not find.

// A token is 32 hexadecimal digits. So is the trace in a traceparent, which is between hyphens.
bool HasTokenShape(const std::string& line) {
  constexpr const char* kDigits = "0123456789abcdef";
  for (size_t start = line.find_first_of(kDigits); start != std::string::npos;) {
    const size_t end = std::min(line.find_first_not_of(kDigits, start), line.size());
    if (end - start >= 32 && line[end] != '-') return true;
    start = line.find_first_of(kDigits, end);
  }
  return false;
}

}  // namespace

void RememberSecret(const std::string& secret) {
  if (secret.size() < 12 || HasTokenShape(secret)) return;
  const std::lock_guard lock(chosen_secrets_mutex);
  chosen_secrets.insert(secret);
}

void RememberSecrets(const google::protobuf::Message& message) {
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  const auto& reader = *message.GetReflection();
  reader.ListFields(message, &fields);
  for (const auto* field : fields) {
    const std::string name(field->name());
    if (std::ranges::count(kSecretFields, name) > 0 && field->type() == field->TYPE_STRING) {
      RememberSecret(reader.GetString(message, field));
    }
    if (name == "x" || name == "o") RememberSecrets(reader.GetMessage(message, field));
  }
}

std::string FindLeak(const std::string& text) {
  const std::lock_guard lock(chosen_secrets_mutex);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (HasTokenShape(line)) return line;
    for (const std::string& secret : chosen_secrets) {
      if (line.find(secret) != std::string::npos) return line;
    }
  }
  return "";
}

}  // namespace tictactoe::testing
