#include "clients/cli/text/next_commands.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "clients/cli/session/messages.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

// `text` as one word of a shell command.
std::string ShellWord(const std::string& text) {
  const auto plain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("_-+./:,@%").find(c) != std::string::npos;
  };
  if (std::ranges::all_of(text, plain)) return text;
  return "'" + absl::StrReplaceAll(Printable(text), {{"'", "'\\''"}}) + "'";
}

std::string FlagIfSet(const char* name, const std::string& value) {
  return value.empty() ? "" : absl::StrCat(" --", name, "=", ShellWord(value));
}

std::string ServerFlag(const Flags& flags) {
  const std::string& server = flags.connection.server;
  return server == client::Options().server ? "" : FlagIfSet("server", server);
}

struct NeededFile {
  const char* flag;
  std::string path;
  const char* contents;
};

std::vector<NeededFile> NeededFiles(const Flags& flags) {
  const client::Options& options = flags.connection;
  std::vector<NeededFile> files = {
      {"tls_ca", options.tls_ca, "the certificate that vouches for the server"},
      {"tls_cert", options.tls_cert, "a client certificate that the server accepts"},
      {"tls_key", options.tls_key, "that certificate's key"},
      {"api_key_file", flags.api_key_file, "one of the server's API keys"}};
  std::erase_if(files, [](const NeededFile& file) { return file.path.empty(); });
  for (NeededFile& file : files) {
    // A pipe cannot be read again, so the command names a file in its place.
    if (file.path == "-" || file.path.starts_with("/dev/fd/") || file.path == "/dev/stdin") {
      file.path = file.flag;
    }
  }
  return files;
}

std::string SecurityFlags(const Flags& flags) {
  std::string text = flags.connection.tls ? " --tls" : "";
  for (const NeededFile& file : NeededFiles(flags)) text += FlagIfSet(file.flag, file.path);
  return text;
}

std::string SeatFlags(const Flags& flags, const Seats& seats) {
  const auto side = [](v1::Mark mark) { return mark == v1::MARK_X ? " --as=x" : " --as=o"; };
  if (seats.engine_mark != v1::MARK_UNSPECIFIED) {
    const absl::Duration time = flags.analysis.time;
    return side(seats.engine_mark) + FlagIfSet("engine", flags.engine) +
           FlagIfSet("time", time == absl::ZeroDuration() ? "" : absl::FormatDuration(time));
  }
  // Two friends may share one account, and so each other's saved seats.
  const bool against_person = seats.tokens.size() == 1 && !HasBot(seats.game);
  return against_person ? side(seats.tokens.begin()->first) : "";
}

}  // namespace

std::string HowToResume(const Flags& flags, const Seats& seats) {
  const char* inherited = std::getenv("TICTACTOE_SERVER");
  const bool same_server = inherited != nullptr && inherited == flags.connection.server;
  return absl::StrCat("To resume: ", ShellWord(flags.program),
                      seats.tokens.empty() ? " watch " : " resume ", ShellWord(seats.game.id()),
                      SeatFlags(flags, seats), same_server ? "" : ServerFlag(flags),
                      SecurityFlags(flags));
}

bool CanInvite(const Seats& seats) {
  return seats.game.state() == v1::GAME_STATE_WAITING && !seats.join_code.empty();
}

std::vector<std::string> HowToJoin(const Flags& flags, const Seats& seats) {
  std::vector<std::string> lines = {
      "Your friend joins with:",
      absl::StrCat("  ", ShellWord(flags.program), " join ", ShellWord(seats.join_code),
                   ServerFlag(flags), SecurityFlags(flags))};
  for (const NeededFile& file : NeededFiles(flags)) {
    lines.push_back(absl::StrCat("They need ", file.contents, " in ", ShellWord(file.path), "."));
  }
  if (!seats.web_url.empty()) {
    lines.emplace_back("Or in a browser:");
    lines.push_back("  " + Printable(InvitationLink(seats.web_url, seats.join_code)));
  }
  return lines;
}

}  // namespace tictactoe::cli
