// What every page of the full screen has: a title, a message and a bar of keys.
#pragma once

#include <string>
#include <thread>
#include <vector>

#include "clients/cli/screen/terminal.h"
#include "clients/cli/session/connection.h"
#include "clients/cli/session/inbox.h"

namespace tictactoe::cli {

inline constexpr int kMargin = 2;
inline constexpr int kTextWidth = Terminal::kWidth - 2 * kMargin;

// The last four rows are the status, two for a message, and the keys.
inline int StatusRow(const Terminal& terminal) { return terminal.height() - 4; }

struct KeyHint {
  std::string label;
  std::string action;
  Key key = kNoKey;  // What a click on it does.
};

void DrawTitle(Terminal& terminal, const std::string& title, const std::string& corner = "");
void DrawMessage(Terminal& terminal, const Piece& message);
void DrawKeys(Terminal& terminal, const std::vector<KeyHint>& hints);
// Wraps `text`, and returns the row after it. What would reach the message's rows is left out.
int DrawText(Terminal& terminal, int row, const Piece& text);

// Turns h, j, k and l into arrows, and a space into Enter.
Key AsDirection(Key key);
inline bool IsBack(Key key) { return key == 'q' || key == kEscape; }

// Moves `chosen` among `count` items as `key` says. True if the key opens the chosen one.
bool Choose(Key key, int count, int& chosen);
// Draws the page of `lines` that holds the chosen one, if one is. A click on line n is item n.
void DrawList(Terminal& terminal, const std::vector<Piece>& lines, int chosen);

// Types `key` into `text`, or erases from it. False if it is no such key.
bool EditText(Key key, std::string& text);
// The end of `text` that fits in `columns`, with a caret after it.
Row DrawField(const std::string& text, int columns);

// Shows `text` until a key is pressed.
void ShowNotice(Terminal& terminal, const std::string& title, const std::string& text);

// Keeps the screen alive until something comes to `done`. False if the player gives up first.
bool WaitOnScreen(Terminal& terminal, const Connection& connection, Inbox& done);

// Runs `work` with a client, on another thread. It is cancelled if the player gives up.
template <typename Work>
auto CallOnScreen(Terminal& terminal, Connection& connection, Work work) {
  decltype(work(connection.client())) result = absl::CancelledError();
  Inbox done;
  std::jthread call([&](const std::stop_token& stop) {
    client::Client client = connection.client().StoppedBy(stop);
    result = work(client);
    done.Post([] {});
  });
  if (!WaitOnScreen(terminal, connection, done)) call.request_stop();
  call.join();
  return result;
}

}  // namespace tictactoe::cli
