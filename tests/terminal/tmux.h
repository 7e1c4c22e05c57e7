// Real 80x24 terminals, one for each user, on a tmux server that belongs to the test.
#pragma once

#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "tests/support/fixture.h"

namespace tictactoe::testing {

class TmuxTest : public ServerTest {
 protected:
  using ServerTest::ServerTest;
  ~TmuxTest() override { Tmux({"kill-server"}); }

  std::string Tmux(Words words) const {
    words.insert(words.begin(), {"tmux", "-u", "-f", "/dev/null", "-S", folder_ / "tmux"});
    return Execute(words).output;
  }

  // The screen stays after `command`, and says "exit" and its code.
  void Open(const std::string& user, const std::string& command) const {
    Tmux({"new-session", "-d", "-x80", "-y24", "-s", user, "-e", "XDG_STATE_HOME=" + folder_ / user,
          "-e", "LANG=C.UTF-8", "-e", "USER=" + user, "sh", "-c",
          "trap : INT; unset NO_COLOR LC_ALL LC_CTYPE; " + command + "; echo exit $?; read -r _"});
  }

  // Each key is tmux's name for one, or else text.
  void Press(const std::string& user, Words keys) const {
    keys.insert(keys.begin(), {"send-keys", "-t", user + ":"});
    Tmux(keys);
  }
  void Type(const std::string& user, const std::string& line) const {
    Press(user, {line, "Enter"});
  }

  // Takes as long as a person would to read what is new. The client takes no answer before that.
  static void Read() { std::this_thread::sleep_for(std::chrono::milliseconds(550)); }

  void Paste(const std::string& user, const std::string& text) const {
    Tmux({"set-buffer", text});
    Tmux({"paste-buffer", "-p", "-t", user + ":"});
  }

  // Clicks on the first place that shows `text`, which must be on a line without wide characters.
  void Click(const std::string& user, const std::string& text) const {
    ASSERT_TRUE(Shows(user, text));
    Read();
    const std::string screen = Screen(user, "-p");
    const std::string before = screen.substr(0, screen.find(text));
    const std::string line = before.substr(before.rfind('\n') + 1);
    const auto column = std::ranges::count_if(line, [](char c) { return (c & 0xC0) != 0x80; }) + 1;
    const std::string place =
        std::to_string(column) + ";" + std::to_string(CountOf(before, "\n") + 1);
    Press(user, {"-l", "\033[<0;" + place + "M\033[<0;" + place + "m"});
  }

  std::string Screen(const std::string& user, const std::string& flags = "-pJ") const {
    return Tmux({"capture-pane", flags, "-t", user + ":"});
  }
  // Expands one of tmux's formats, such as "#{alternate_on}".
  std::string Ask(const std::string& user, const std::string& format) const {
    return std::string(
        absl::StripAsciiWhitespace(Tmux({"display-message", "-p", "-t", user + ":", format})));
  }

  ::testing::AssertionResult Shows(const std::string& user, const std::string& text) const {
    if (Eventually([&] { return CountOf(Screen(user), text) > 0; })) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "No \"" << text << "\" in:\n" << Screen(user);
  }

  // Waits for each text on that user's screen, and then presses the keys.
  using Script = std::vector<std::tuple<std::string, std::string, Words>>;
  ::testing::AssertionResult Follow(const Script& script) const {
    for (const auto& [user, seen, keys] : script) {
      if (::testing::AssertionResult shown = Shows(user, seen); !shown) return shown;
      if (keys.empty()) continue;
      const bool acts =
          keys[0] == "Enter" || (keys[0].size() == 1 && absl::ascii_isalpha(keys[0][0]));
      if (acts) Read();
      Press(user, keys);
    }
    return ::testing::AssertionSuccess();
  }

  // The line below the one that ends with `heading`.
  std::string LineAfter(const std::string& user, const std::string& heading) const {
    std::string line;
    EXPECT_TRUE(Eventually([&] {
      const Words lines = absl::StrSplit(Screen(user), '\n');
      for (size_t i = 0; i + 1 < lines.size(); ++i) {
        if (CountOf(lines[i], heading) > 0) line = lines[i + 1];
      }
      absl::StripAsciiWhitespace(&line);
      return !line.empty();
    })) << Screen(user);
    return line;
  }
  std::string JoinCommand(const std::string& host) const {
    EXPECT_TRUE(Shows(host, "Waiting for a player"));
    return LineAfter(host, "joins with:");
  }
  static std::string IdIn(const std::string& join_command) {
    return join_command.substr(join_command.find(" join ") + 6, 36);
  }

  // The user's newest game.
  v1::Game GameOf(const std::string& user) const {
    const Ran listed =
        Execute({"sh", "-c", client_ + " list"}, "", {"XDG_STATE_HOME=" + folder_ / user});
    return api_.Get(listed.output.substr(0, 36))->game();
  }

  const std::string client_ = Binary("tictactoe") + " --server=" + server_.address();
};

}  // namespace tictactoe::testing
