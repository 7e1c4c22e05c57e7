// What must be put right when a signal ends or stops the program. Call it from the main thread,
// unless it says otherwise.
#pragma once

#include <sys/types.h>

#include <string>

namespace tictactoe::cli {

// What to say if a signal ends the program. After Ctrl-C it exits with 130.
void SetFarewell(const std::string& farewell);

// Notes and forgets a process group to kill if a signal ends the program. Once the main thread has
// added one, any thread may call these.
inline constexpr int kMostChildGroups = 64;
void AddChildGroup(pid_t group);
void RemoveChildGroup(pid_t group);

// Notes the terminal's modes, before they are changed. Until ReturnTerminal, a signal that ends the
// program restores them, and one that would stop it waits for TakeStopRequest.
void BorrowTerminal();
// What such a signal also writes to the borrowed terminal.
void SetTerminalReset(const std::string& reset);
void ReturnTerminal();

// Whether SIGTSTP has come since the last call. If so, restore the terminal and call StopJob.
bool TakeStopRequest();
// Stops this program and any script that runs it, as Ctrl-Z does, and returns when it is continued.
void StopJob();

// Whether this program may read the terminal and change its modes.
bool IsInForeground();

}  // namespace tictactoe::cli
