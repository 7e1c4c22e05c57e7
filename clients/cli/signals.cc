#include "clients/cli/signals.h"

#include <pthread.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <list>

namespace tictactoe::cli {
namespace {

constexpr std::array kRequestsToEnd = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
constexpr std::array kCrashes = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

using SignalAction = struct sigaction;

// All that the handlers read.
struct {
  pthread_t main_thread;
  std::array<SignalAction, NSIG> earlier_actions;
  termios terminal_modes;
  std::atomic<const std::string*> terminal_reset;  // Null unless the terminal is borrowed.
  std::atomic<const std::string*> farewell;
  std::array<std::atomic<pid_t>, kMostChildGroups> child_groups;  // 0 is a free place.
  std::atomic<bool> stop_requested;
} signal_state;

// Each text is kept for good, since a handler may be reading it.
const std::string* KeepForHandlers(const std::string& text) {
  static auto& texts = *new std::list<std::string>;
  for (const std::string& kept : texts) {
    if (kept == text) return &kept;
  }
  return &texts.emplace_back(text);
}

void WriteFromHandler(int descriptor, const std::string* text) {
  if (text == nullptr) return;
  [[maybe_unused]] const ssize_t written = write(descriptor, text->data(), text->size());
}

// Leaving from the handler works even while a call is being retried; nothing is left to save.
void EndBySignal(int signal) {
  if (const std::string* reset = signal_state.terminal_reset.exchange(nullptr)) {
    std::signal(SIGTTOU, SIG_IGN);  // The shell may have taken the terminal back already.
    WriteFromHandler(STDOUT_FILENO, reset);
    tcsetattr(STDIN_FILENO, TCSANOW, &signal_state.terminal_modes);
  }
  for (const pid_t group : signal_state.child_groups) {
    if (group != 0) kill(-group, SIGKILL);
  }
  WriteFromHandler(STDERR_FILENO, signal_state.farewell.exchange(nullptr));
  if (signal == SIGINT) _exit(128 + SIGINT);
  sigaction(signal, &signal_state.earlier_actions[signal], nullptr);
  raise(signal);
}

// On the main thread, so that it cannot go on drawing after the terminal is restored.
void EndOnMainThread(int signal) {
  if (pthread_equal(pthread_self(), signal_state.main_thread)) {
    EndBySignal(signal);
  } else {
    pthread_kill(signal_state.main_thread, signal);
  }
}

void Handle(int signal, void (*handler)(int)) {
  SignalAction& earlier = signal_state.earlier_actions[signal];
  sigaction(signal, nullptr, &earlier);
  if (earlier.sa_handler == SIG_IGN && signal != SIGINT) return;  // As under nohup.
  std::signal(signal, handler);
}

void ReplaceChildGroup(pid_t before, pid_t after) {
  for (std::atomic<pid_t>& place : signal_state.child_groups) {
    if (pid_t expected = before; place.compare_exchange_strong(expected, after)) return;
  }
}

void InstallHandlers() {
  static bool installed = false;
  if (installed) return;
  installed = true;
  signal_state.main_thread = pthread_self();
  for (const int signal : kRequestsToEnd) Handle(signal, EndOnMainThread);
  for (const int signal : kCrashes) Handle(signal, EndBySignal);
}

}  // namespace

void SetFarewell(const std::string& farewell) {
  InstallHandlers();
  signal_state.farewell = farewell.empty() ? nullptr : KeepForHandlers('\n' + farewell + '\n');
}

void AddChildGroup(pid_t group) {
  InstallHandlers();
  ReplaceChildGroup(0, group);
}

void RemoveChildGroup(pid_t group) { ReplaceChildGroup(group, 0); }

void BorrowTerminal() {
  InstallHandlers();
  tcgetattr(STDIN_FILENO, &signal_state.terminal_modes);
  SetTerminalReset("");
  std::signal(SIGTSTP, [](int) { signal_state.stop_requested = true; });
}

void SetTerminalReset(const std::string& reset) {
  signal_state.terminal_reset = KeepForHandlers(reset);
}

void ReturnTerminal() {
  signal_state.terminal_reset = nullptr;
  std::signal(SIGTSTP, SIG_DFL);
}

bool TakeStopRequest() { return signal_state.stop_requested.exchange(false); }

void StopJob() {
  const std::string* reset = signal_state.terminal_reset;
  ReturnTerminal();
  kill(0, SIGTSTP);
  tcdrain(STDOUT_FILENO);  // After `bg`, this stops the program again until `fg`.
  if (reset == nullptr) return;
  BorrowTerminal();
  SetTerminalReset(*reset);
}

bool IsInForeground() {
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return foreground == -1 || foreground == getpgrp();  // Job control needs a controlling terminal.
}

}  // namespace tictactoe::cli
