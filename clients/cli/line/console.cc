#include "clients/cli/line/console.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/cli/text/glyphs.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

constexpr int kTickMilliseconds = 200;

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// Empty if the message cannot be written so.
std::string AsJson(const google::protobuf::Message& message) {
  std::string json;
  return google::protobuf::util::MessageToJsonString(message, &json).ok() ? Printable(json) : "";
}

// If standard input was closed, gRPC has taken its number before main. Nothing that is inherited
// has the close-on-exec flag.
bool InputWasClosed() { return (fcntl(STDIN_FILENO, F_GETFD) & FD_CLOEXEC) != 0; }

}  // namespace

Console::Console(bool json, bool ascii)
    : json_(json),
      typed_(isatty(STDIN_FILENO)),
      attended_(typed_ && !json && isatty(STDOUT_FILENO)),
      live_(!json && isatty(STDOUT_FILENO) && Variable("TERM") != "dumb"),
      colour_(live_ && Variable("NO_COLOR").empty()),
      ascii_(ascii),
      ended_(InputWasClosed()) {}

void Console::Write(const std::string& text) const {
  (json_ ? std::cerr : std::cout) << (ascii_ ? ToAscii(text) : text) << std::flush;
}

void Console::Say(const std::string& text) {
  if (std::exchange(prompting_, false)) Write(live_ ? "\r\033[K" : "\n");
  Write(text.ends_with('\n') ? text : text + '\n');
}

void Console::SayJson(const google::protobuf::Message& message) {
  if (const std::string json = AsJson(message); !json.empty()) std::cout << json << std::endl;
}

void Console::SayJson(const JsonFields& fields) {
  std::vector<std::string> members;
  for (const auto& [name, text] : fields) {
    google::protobuf::Value value;
    value.set_string_value(text);
    members.push_back(absl::StrCat("\"", name, "\":", AsJson(value)));
  }
  std::cout << '{' << absl::StrJoin(members, ",") << '}' << std::endl;
}

void Console::Prompt(const std::string& text, bool wants_answer) {
  if (json_ || std::exchange(prompting_, true)) return;
  const bool editable = wants_answer && attended_ && live_;
  if (editable && !editor_) editor_ = LineEditor::Open();
  if (editable && editor_) {
    editor_->Show(ascii_ ? ToAscii(text) : text);
  } else {
    Write(text);
  }
}

void Console::RedrawPromptStart(const std::string& start) const {
  if (live_ && prompting_) Write("\0337\r" + start + "\0338");
}

void Console::Wait(bool for_input, std::vector<int> others, bool briefly) {
  others.push_back(for_input ? STDIN_FILENO : -1);
  std::vector<pollfd> sources;
  sources.reserve(others.size());
  for (const int descriptor : others) sources.push_back({descriptor, POLLIN, 0});
  poll(sources.data(), sources.size(), live_ || briefly ? kTickMilliseconds : -1);
  if (editing()) editor_->FollowSignals();
  if (sources.back().revents != 0) Read();
}

void Console::Read() {
  if (editing()) {
    const std::optional<std::string> line = editor_->ReadKey();
    if (line) pending_ += *line + '\n';
    ended_ = editor_->ended();
    return;
  }
  std::array<char, 4096> buffer;
  const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
  ended_ = size == 0 || (size < 0 && errno != EINTR);
  if (ended_ && !pending_.empty()) pending_ += '\n';
  for (const char c : std::string_view(buffer.data(), std::max<ssize_t>(size, 0))) {
    if (std::exchange(after_return_, c == '\r') && c == '\n') continue;
    const bool line_end = c == '\r' || c == '\n';
    if (!skipping_) pending_ += line_end ? '\n' : c;
    if (line_end) {
      skipping_ = false;
    } else if (!skipping_ && pending_.size() - (pending_.rfind('\n') + 1) > kMaxLine) {
      pending_ += '\n';
      skipping_ = true;
    }
  }
}

std::optional<std::string> Console::PeekLine() const {
  const size_t end = pending_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  const std::string_view line = std::string_view(pending_).substr(0, end);
  return std::string(end > kMaxLine ? line : Trim(line));
}

std::optional<std::string> Console::TakeLine() {
  std::optional<std::string> line = PeekLine();
  if (!line) return std::nullopt;
  pending_.erase(0, pending_.find('\n') + 1);
  // A terminal has echoed the line; for a pipe, the transcript should read the same.
  if (prompting_ && !typed_) Write(Printable(line->substr(0, 80)) + '\n');
  // A line typed ahead was echoed before the prompt, which would be left hanging.
  if (prompting_ && typed_ && live_) Write("\r\033[K");
  prompting_ = false;
  return line;
}

std::optional<std::string> Console::Ask(const std::string& question) {
  Prompt(question);
  while (true) {
    if (std::optional<std::string> line = TakeLine(); line || ended()) return line;
    Wait(/*for_input=*/true);
  }
}

void Console::StopEditing() {
  if (!editing()) return;
  if (std::exchange(prompting_, false)) Write("\r\033[K");
  editor_->Stop();
}

}  // namespace tictactoe::cli
