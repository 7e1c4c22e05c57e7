#include "tests/support/process.h"

#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>
#include <utility>

namespace tictactoe::testing {
namespace {

std::vector<char*> Pointers(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Process::Process(const Words& command, const Words& environment) {
  std::signal(SIGPIPE, SIG_IGN);
  Words words = {"env"};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  const std::vector<char*> arguments = Pointers(words);
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  if (pipe2(in.data(), O_CLOEXEC) != 0 || pipe2(out.data(), O_CLOEXEC) != 0) std::abort();
  // fork would run gRPC's handlers, and posix_spawn cannot set the death signal.
  pid_ = vfork();  // NOLINT(*vfork,bugprone-unsafe-functions)
  if (pid_ == 0) {
    // NOLINTBEGIN(*Vfork): these are plain system calls.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(in[0], STDIN_FILENO);
    dup2(out[1], STDOUT_FILENO);
    dup2(out[1], STDERR_FILENO);
    execv("/usr/bin/env", arguments.data());
    _exit(127);
    // NOLINTEND(*Vfork)
  }
  if (pid_ < 0) std::abort();
  close(in[0]);
  close(out[1]);
  input_ = in[1];
  reader_ = std::jthread([this, from = out[0]](const std::stop_token& stop) {
    // A grandchild can hold the pipe open, so its end is not the only way out.
    for (bool ended = false; !ended;) {
      std::array<char, 4096> buffer{};
      pollfd pipe = {from, POLLIN, 0};
      const ssize_t size = poll(&pipe, 1, 100) > 0 ? read(from, buffer.data(), buffer.size()) : -1;
      ended = size == 0 || (size < 0 && stop.stop_requested());
      const std::scoped_lock lock(mutex_);
      output_.append(buffer.data(), std::max<ssize_t>(size, 0));
      ended_ = ended;
      changed_.notify_all();
    }
    close(from);
  });
}

Process::~Process() {
  Signal(SIGKILL);
  Wait();
}

void Process::Signal(int signal) const {
  if (!code_) kill(pid_, signal);
}

void Process::Send(const std::string& input) const {
  [[maybe_unused]] const ssize_t written =
      write(input_, input.data(), input.size());  // It may have exited.
}

void Process::CloseInput() {
  if (input_ >= 0) close(std::exchange(input_, -1));
}

std::string Process::output() const {
  const std::scoped_lock lock(mutex_);
  return output_;
}

std::optional<std::string> Process::ReadLine(std::chrono::milliseconds limit) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, limit,
                    [&] { return ended_ || output_.find('\n', read_) != std::string::npos; });
  const size_t end = output_.find('\n', read_);
  if (end == std::string::npos) return std::nullopt;
  const size_t start = std::exchange(read_, end + 1);
  return output_.substr(start, end - start);
}

std::optional<std::string> Process::ReadUntil(const std::string& text) {
  while (const std::optional<std::string> line = ReadLine()) {
    if (const size_t at = line->find(text); at != std::string::npos)
      return line->substr(at + text.size());
  }
  return std::nullopt;
}

int Process::Wait(std::chrono::seconds limit) {
  if (code_) return *code_;
  int status = 0;
  for (const auto deadline = std::chrono::steady_clock::now() + limit;
       waitpid(pid_, &status, WNOHANG) == 0;) {
    if (std::chrono::steady_clock::now() > deadline) kill(pid_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  CloseInput();
  reader_ = {};
  return code_.emplace(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

void Abort(const std::string& why) {
  std::cerr << why << '\n';
  std::abort();
}

uint64_t RaiseFileLimit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  if (setrlimit(RLIMIT_NOFILE, &files) != 0) Abort("cannot raise the limit on open files");
  return files.rlim_cur;
}

double CpuSecondsOf(pid_t pid) {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

int64_t Process::ResidentKib() const {
  const std::string status = Contents("/proc/" + std::to_string(pid_) + "/status");
  return std::stoll(status.substr(status.find("VmRSS:") + 6));
}

Ran Execute(const Words& command, const std::string& input, const Words& environment) {
  Process process(command, environment);
  process.Send(input);
  process.CloseInput();
  const int code = process.Wait();
  return {code, process.output()};
}

std::string Binary(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

std::string Source(const std::string& path) { return TICTACTOE_SOURCE_DIR "/" + path; }

bool IsInstalled(const std::string& program) {
  return Execute({"sh", "-c", "command -v \"$0\"", program}).code == 0;
}

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
  return true;
}

sockaddr_in Loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int Connect(int port) {
  const sockaddr_in address = Loopback(port);
  const int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  if (connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0)
    return connection;
  close(connection);
  return -1;
}

std::string ReadToEnd(int descriptor) {
  std::string bytes;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(descriptor, buffer.data(), buffer.size())) > 0;) {
    bytes.append(buffer.data(), size);
  }
  return bytes;
}

int FreePort() {
  for (std::random_device random;;) {
    const int port = 15000 + static_cast<int>(random() % 15000);
    const sockaddr_in address = Loopback(port);
    const auto binds = [&](int socket) {
      return bind(socket, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
    };
    // The UDP port of that number is held until exit, so that no other test picks the same.
    const int claim = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const bool free = binds(claim) && binds(probe);
    close(probe);
    if (free) return port;
    close(claim);
  }
}

Scratch::Scratch() : path_(std::filesystem::temp_directory_path() / "tictactoe-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) std::abort();
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Scratch::Write(const std::string& name, const std::string& contents) const {
  std::ofstream(*this / name, std::ios::binary) << contents;
  return *this / name;
}

std::string Contents(const std::string& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

}  // namespace tictactoe::testing
