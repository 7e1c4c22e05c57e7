#include "service/ops/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>

#include "absl/strings/str_replace.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {
namespace {

constexpr std::array<std::string_view, 4> kLevelNames = {"debug", "info", "warning", "error"};
constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                spdlog::level::err};

bool as_json = false;

// Never destroyed: gRPC's threads may log while the process exits.
spdlog::logger& Logger() {
  static auto* const logger =
      new spdlog::logger("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  return *logger;
}

// A JSON string, in both formats.
std::string Quoted(std::string_view text) {
  return '"' + Printable(absl::StrReplaceAll(std::string(text), {{"\\", "\\\\"}, {"\"", "\\\""}})) +
         '"';
}

}  // namespace

absl::Status ConfigureLog(const std::string& format, const std::string& level) {
  as_json = format == "json";
  Logger().set_pattern(
      as_json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%v})" : "%Y-%m-%dT%T.%eZ %l %v",
      spdlog::pattern_time_type::utc);
  if (!as_json && format != "text")
    return absl::InvalidArgumentError("--log_format must be text or json");
  const auto* const name = std::ranges::find(kLevelNames, level);
  if (name == kLevelNames.end())
    return absl::InvalidArgumentError("--log_level must be debug, info, warning or error");
  Logger().set_level(kLevels[name - kLevelNames.begin()]);
  return absl::OkStatus();
}

bool IsLogged(Level level) { return Logger().should_log(kLevels[static_cast<size_t>(level)]); }

void Log(Level level, std::string_view message,
         std::initializer_list<std::pair<std::string_view, std::string>> fields) {
  std::string line = as_json ? "\"message\":" + Quoted(message) : Printable(message);
  for (const auto& [key, value] : fields) {
    line += as_json ? "," + Quoted(key) + ":" : " " + std::string(key) + "=";
    line += Quoted(value);
  }
  Logger().log(kLevels[static_cast<size_t>(level)], spdlog::string_view_t(line));
}

}  // namespace tictactoe::service
