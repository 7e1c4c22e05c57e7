// Structured logs on standard error, one line an entry.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"

namespace tictactoe::service {

enum class Level : uint8_t { kDebug, kInfo, kWarning, kError };

// `format` is text or json; `level` is debug, info, warning or error. Call it before any thread
// starts.
absl::Status ConfigureLog(const std::string& format, const std::string& level);

bool IsLogged(Level level);

// Any text at all stays one escaped value.
void Log(Level level, std::string_view message,
         std::initializer_list<std::pair<std::string_view, std::string>> fields = {});

}  // namespace tictactoe::service
