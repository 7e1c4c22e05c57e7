#include "clients/cli/ugi/engine_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/cli/signals.h"

namespace tictactoe::cli {
namespace {

constexpr size_t kLinesRemembered = 6;
constexpr size_t kLongestEngineLine = 400;
constexpr absl::Duration kTimeToExit = absl::Seconds(1);

// Does not reap the process, so that its id still names its group.
std::optional<siginfo_t> AwaitExit(pid_t pid) {
  for (const absl::Time limit = absl::Now() + kTimeToExit; absl::Now() < limit;) {
    siginfo_t info{};
    if (waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0) break;
    if (info.si_pid == pid) return info;
    absl::SleepFor(absl::Milliseconds(2));
  }
  return std::nullopt;
}

// Returns an errno. In a group of its own, the engine is spared the terminal's signals, and can be
// killed together with its children.
int Spawn(const std::string& command, const std::array<int, 3>& streams, pid_t& pid) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const std::array<const char*, 4> words = {"sh", "-c", command.c_str(), nullptr};
  const int error = posix_spawn(&pid, "/bin/sh", &actions, &attributes,
                                const_cast<char* const*>(words.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

EngineProcess::EngineProcess(const std::string& command) {
  std::array<std::array<int, 2>, 3> pipes = {{{-1, -1}, {-1, -1}, {-1, -1}}};
  auto& [in, out, errors] = pipes;
  int error = 0;
  for (std::array<int, 2>& ends : pipes) {
    if (pipe2(ends.data(), O_CLOEXEC) != 0) error = errno;
  }
  if (error == 0) error = Spawn(command, {in[0], out[1], errors[1]}, pid_);
  if (error != 0) last_lines_.push_back(absl::StrCat("/bin/sh: ", std::strerror(error)));
  AddChildGroup(pid_);
  close(out[1]);
  close(errors[1]);
  input_reader_ = in[0];
  input_ = in[1];
  output_.descriptor = out[0];
  errors_.descriptor = errors[0];
  for (const int ours : {in[1], out[0], errors[0]}) fcntl(ours, F_SETFL, O_NONBLOCK);
}

EngineProcess::~EngineProcess() {
  close(input_);
  if (pid_ > 0) {
    AwaitExit(pid_);
    kill(-pid_, SIGKILL);
    RemoveChildGroup(pid_);
    waitpid(pid_, nullptr, 0);
  }
  for (const int descriptor : {input_reader_, output_.descriptor, errors_.descriptor}) {
    close(descriptor);
  }
}

// A line is lost only if the engine has left a pipe's worth unread, and then it has hung anyway.
void EngineProcess::Send(const std::string& line) const {
  const std::string text = line + '\n';
  [[maybe_unused]] const ssize_t written = write(input_, text.data(), text.size());
}

std::vector<std::string> EngineProcess::ReadLines() {
  std::vector<std::string> lines = Drain(output_);
  Drain(errors_);
  return lines;
}

std::vector<std::string> EngineProcess::Drain(Pipe& pipe) {
  std::vector<std::string> lines;
  if (pipe.descriptor < 0) return lines;
  std::array<char, 65536> buffer;
  const ssize_t size = read(pipe.descriptor, buffer.data(), buffer.size());
  if (size == 0) close(std::exchange(pipe.descriptor, -1));
  for (const char c : std::string_view(buffer.data(), std::max<ssize_t>(size, 0))) {
    if (c != '\n' && c != '\r') {
      if (pipe.partial_line.size() < kLongestEngineLine) pipe.partial_line += c;
    } else if (!pipe.partial_line.empty()) {
      lines.push_back(std::exchange(pipe.partial_line, ""));
      last_lines_.push_back(lines.back());
      if (last_lines_.size() > kLinesRemembered) last_lines_.pop_front();
    }
  }
  return lines;
}

std::string EngineProcess::DescribeEnd() const {
  if (pid_ <= 0) return "could not be started";
  const std::optional<siginfo_t> end = AwaitExit(pid_);
  if (!end) return "closed its output";
  if (end->si_code == CLD_EXITED) return absl::StrCat("exited with code ", end->si_status);
  return absl::StrCat("was ended by a signal (", strsignal(end->si_status), ")");
}

std::vector<std::string> EngineProcess::LastOutput() const {
  std::vector<std::string> lines(last_lines_.begin(), last_lines_.end());
  for (const Pipe* pipe : {&output_, &errors_}) {
    if (!pipe->partial_line.empty()) lines.push_back(pipe->partial_line);
  }
  return lines;
}

}  // namespace tictactoe::cli
