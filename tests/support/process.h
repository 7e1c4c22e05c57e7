// Child processes for tests and benchmarks. Each dies with the thread that started it.
#pragma once

#include <netinet/in.h>
#include <sys/types.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace tictactoe::testing {

#if defined(__SANITIZE_ADDRESS__)
inline constexpr bool kHasSanitizer = true;
#elif defined(__has_feature)
inline constexpr bool kHasSanitizer = __has_feature(address_sanitizer);
#else
inline constexpr bool kHasSanitizer = false;
#endif

// How long any wait lasts before it gives up. It bounds a hang, and is no test of speed.
inline constexpr std::chrono::seconds kPatience(60);

using Words = std::vector<std::string>;

[[noreturn]] void Abort(const std::string& why);

double CpuSecondsOf(pid_t pid);

// Lets this process and its children open as many files as they may, and returns how many.
uint64_t RaiseFileLimit();

class Process {
 public:
  // `environment` holds NAME=VALUE, on top of this process's own.
  explicit Process(const Words& command, const Words& environment = {});
  ~Process();

  pid_t pid() const { return pid_; }
  void Signal(int signal) const;

  void Send(const std::string& input) const;
  void CloseInput();

  // Standard output and standard error so far, together.
  std::string output() const;
  // The next whole line of those; nothing if they end or time runs out first.
  std::optional<std::string> ReadLine(std::chrono::milliseconds limit = kPatience);
  // Reads lines until one holds `text`, and returns the rest of that line.
  std::optional<std::string> ReadUntil(const std::string& text);

  // The exit code, or 128 plus the signal. Kills a process that outlasts `limit`.
  int Wait(std::chrono::seconds limit = kPatience);

  // From /proc, while it runs.
  double CpuSeconds() const { return CpuSecondsOf(pid_); }
  int64_t ResidentKib() const;

 private:
  pid_t pid_ = -1;
  int input_ = -1;
  std::optional<int> code_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::string output_;
  size_t read_ = 0;
  bool ended_ = false;
  std::jthread reader_;
};

struct Ran {
  int code;
  std::string output;
};

Ran Execute(const Words& command, const std::string& input = "", const Words& environment = {});

// The path of one of the project's programs, and of a file in its source tree.
std::string Binary(const std::string& name);
std::string Source(const std::string& path);

bool IsInstalled(const std::string& program);

// Polls until `condition` holds or patience runs out.
bool Eventually(const std::function<bool()>& condition);

sockaddr_in Loopback(int port);
// A socket connected to that port, or -1.
int Connect(int port);
std::string ReadToEnd(int descriptor);
// A loopback port that nothing is using, from below the range that outgoing connections take.
int FreePort();

// Removed, with its contents, on destruction.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  // Returns the file's path.
  std::string Write(const std::string& name, const std::string& contents) const;

 private:
  std::string path_;
};

std::string Contents(const std::string& path);

}  // namespace tictactoe::testing
