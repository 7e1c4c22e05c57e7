#include "clients/cli/screen/menu.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "clients/cli/screen/game_screen.h"
#include "clients/cli/screen/lobby_page.h"
#include "clients/cli/screen/new_game_form.h"
#include "clients/cli/screen/page.h"
#include "clients/cli/screen/panels.h"
#include "clients/cli/session/my_games.h"
#include "clients/cli/session/state_watch.h"
#include "clients/cli/text/failures.h"
#include "clients/cli/text/glyphs.h"
#include "clients/cli/text/words.h"
#include "proto/glue/status_macros.h"

namespace tictactoe::cli {
namespace {

struct MenuItem {
  char key;
  const char* label;
  const char* purpose;
};

constexpr auto kMenuItems = std::to_array<MenuItem>({
    {'n', "New game", "Play the computer, or a friend here or elsewhere."},
    {'m', "My games", "Go back to a game, or review a finished one."},
    {'i', "Join", "Take the seat that a friend's invitation offers."},
    {'o', "Lobby", "Find an opponent, answer a challenge, or join a tournament."},
    {'r', "Rules", "How classic and Ultimate tic-tac-toe are played."},
    {'q', "Quit", "Your games are kept."},
});

// A won game of classic, as an emblem.
v1::Game Emblem() {
  v1::Game game;
  for (const char* row : {"XOO", "OXX", "XOX"}) game.add_rows(row);
  for (const int cell : {1, 5, 9}) game.add_winning_line(cell);
  return game;
}

std::string GameLine(const v1::Game& game, bool your_turn) {
  const v1::Game named = WithShortNames(game);
  const std::string date =
      absl::FormatTime("%b %d %H:%M", Moment(game.update_time()), absl::LocalTimeZone());
  return absl::StrFormat(
      "%s  %-8s  %-9s  %s vs %s", date, IsUltimate(game) ? "Ultimate" : "Classic",
      your_turn ? "YOUR TURN" : ShortState(game), named.x().name(), named.o().name());
}

// A game that is new goes at the end, so that no row moves under the cursor.
void UpdateRow(std::vector<v1::Game>& games, const v1::Game& game) {
  const auto row = std::ranges::find(games, game.id(), &v1::Game::id);
  if (row == games.end()) {
    games.push_back(game);
  } else if (row->version() < game.version()) {
    *row = game;
  }
}

class Menu {
 public:
  Menu(Terminal& terminal, Connection& connection, const Flags& flags)
      : terminal_(terminal),
        connection_(connection),
        flags_(flags),
        form_(flags),
        player_(connection.client()) {}

  void Run() {
    player_.FollowToken(SavedPlayerToken(server()));
    for (int chosen = 0;;) {
      TakePlayersNews();
      DrawHome(chosen);
      Key key = terminal_.ReadKey({player_.descriptor()});
      if (key == kNoKey) continue;
      if (Choose(key, kMenuItems.size(), chosen)) {
        key = static_cast<uint8_t>(kMenuItems[chosen].key);
      }
      if (key == 'q') return;
      absl::Status status;
      if (key == 'n') status = NewGame();
      if (key == 'm') status = ShowMyGames();
      if (key == 'i') status = Join();
      if (key == 'o') status = ShowLobby(terminal_, connection_, flags_, form_.player_name());
      if (key == 'r') ShowRules();
      if (!status.ok() && !absl::IsCancelled(status)) {
        ShowNotice(terminal_, "That did not work", DescribeFailure(status, server()));
      }
      player_.FollowToken(SavedPlayerToken(server()));
    }
  }

 private:
  const std::string& server() const { return connection_.server(); }

  template <typename Work>
  auto Call(Work work) {
    return CallOnScreen(terminal_, connection_, work);
  }

  absl::Status Sit(absl::StatusOr<Seats> seats) {
    RETURN_IF_ERROR(seats.status());
    return PlayOnScreen(terminal_, connection_, flags_, *seats, /*engine=*/nullptr);
  }

  void TakePlayersNews() {
    const auto news = player_.Take();
    if (!news) return;
    standing_ = news->value_or(v1::WatchPlayerResponse());
    form_.SuggestName(standing_.profile().name());
  }

  void DrawHome(int chosen) {
    constexpr int kItemColumn = 48;
    constexpr int kItemWidth = 16;
    terminal_.Begin();
    DrawTitle(terminal_, "Tic-tac-toe", server());
    int row = PanelRow(terminal_);
    for (const Row& pieces : DrawBoard(Emblem(), {.ascii = terminal_.ascii()})) {
      terminal_.Put(row++, kMargin, pieces);
    }
    for (int i = 0; i < std::ssize(kMenuItems); ++i) {
      row = PanelRow(terminal_) + 3 + 2 * i;
      const MenuItem& item = kMenuItems[i];
      const bool counts = item.key == 'm' && standing_.awaiting() > 0;
      const std::string words =
          item.label + (counts ? absl::StrCat(" (", standing_.awaiting(), ")") : "");
      const std::string label =
          absl::StrFormat("%s %-*s", i == chosen ? "▸" : " ", kItemWidth - 2, words);
      terminal_.Put(row, kItemColumn,
                    {{label, i == chosen ? Style::kCursor : Style::kPlain},
                     {{' ', item.key}, Style::kFaint}});
      terminal_.AddButton({row, kItemColumn, 1, kItemWidth + 2}, kItem + i);
    }
    DrawMessage(terminal_, {kMenuItems[chosen].purpose});
    DrawKeys(terminal_, {{"↑↓", "choose", kDown}, {"Enter", "open", kEnter}, {"q", "quit", 'q'}});
    terminal_.Show();
  }

  absl::Status NewGame() {
    const std::optional<v1::CreateGameRequest> request = form_.Ask(terminal_);
    if (!request) return absl::OkStatus();
    return Sit(Call([&](client::Client& client) {
      return CreateSeats(client, server(), *request, SeatKind::kPlayers);
    }));
  }

  absl::Status ShowMyGames() {
    ASSIGN_OR_RETURN(MyGames mine,
                     Call([&](client::Client& client) { return ListMyGames(client, server()); }));
    if (mine.games.empty()) {
      ShowNotice(terminal_, "My games", "You have no games on this server yet.");
      return absl::OkStatus();
    }
    mine.PutYourTurnFirst();
    const std::string id = ChooseGame(mine);
    if (id.empty()) return absl::OkStatus();
    return Sit(Call([&](client::Client& client) { return FindSeats(client, server(), id); }));
  }

  // Keeps the unfinished games current meanwhile, each in its row. Empty if the player goes back.
  std::string ChooseGame(MyGames& mine) {
    constexpr size_t kMostWatched = 20;
    std::vector<v1::Game>& games = mine.games;
    Inbox news;
    std::vector<std::jthread> watches;
    for (const v1::Game& game : games) {
      if (IsFinished(game) || watches.size() == kMostWatched) break;
      if (mine.player.Has(game.x()) || mine.player.Has(game.o())) continue;
      v1::WatchGameRequest request;
      request.set_game_id(game.id());
      const auto on_version = [&news, &games](const v1::WatchGameResponse& version) {
        news.Post([&games, version] { UpdateRow(games, version.game()); });
      };
      watches.emplace_back([this, request, on_version](const std::stop_token& stop) {
        connection_.client().WatchGame(request, on_version, stop).IgnoreError();
      });
    }
    for (int chosen = 0;;) {
      if (news.RunOne()) continue;
      TakePlayersNews();
      for (const v1::Game& game : standing_.games()) UpdateRow(games, game);
      DrawGames(mine, chosen);
      const Key key = terminal_.ReadKey({news.descriptor(), player_.descriptor()});
      if (IsBack(key)) return "";
      if (Choose(key, static_cast<int>(games.size()), chosen)) return games[chosen].id();
    }
  }

  void DrawGames(const MyGames& mine, int chosen) {
    const std::vector<v1::Game>& games = mine.games;
    terminal_.Begin();
    DrawTitle(terminal_, "My games", absl::StrCat(chosen + 1, " of ", games.size()));
    DrawMessage(terminal_, {mine.DescribeTurns(), Style::kPlayable});
    std::vector<Piece> lines;
    lines.reserve(games.size());
    for (const v1::Game& game : games) {
      lines.push_back({GameLine(game, mine.IsYourTurn(game)),
                       IsFinished(game) ? Style::kFaint : Style::kPlain});
    }
    DrawList(terminal_, lines, chosen);
    DrawKeys(terminal_,
             {{"↑↓", "choose", kDown}, {"Enter", "open", kEnter}, {"Esc", "back", kEscape}});
    terminal_.Show();
  }

  // A refusal leaves what was typed, to be put right.
  absl::Status Join() {
    std::array<std::string, 2> fields = {"", form_.player_name()};
    std::string complaint;
    for (int focus = 0;;) {
      DrawJoin(fields, focus, complaint);
      terminal_.AcceptPaste();
      const Key key = terminal_.ReadKey();
      if (EditText(key, fields[focus])) continue;
      if (key == kEscape) return absl::OkStatus();
      if (key == kUp || key == kDown || key == kTab) focus = 1 - focus;
      if (key >= kItem) focus = key - kItem;
      if (key != kEnter) continue;
      const absl::StatusOr<Seats> seats = TakeSeat(fields[0], fields[1]);
      if (seats.ok()) return Sit(seats);
      complaint =
          absl::IsCancelled(seats.status()) ? "" : DescribeFailure(seats.status(), server());
    }
  }

  absl::StatusOr<Seats> TakeSeat(const std::string& text, const std::string& name) {
    ASSIGN_OR_RETURN(const Invitation invitation, ReadInvitation(text));
    RETURN_IF_ERROR(CheckName(name));
    return Call([&](client::Client& client) {
      return JoinSeat(client, server(), invitation, name, SeatKind::kPlayers);
    });
  }

  void DrawJoin(const std::array<std::string, 2>& fields, int focus, const std::string& complaint) {
    constexpr std::array kLabels = {
        "Paste the code, the command or the link that your friend sent:", "Your name:"};
    terminal_.Begin();
    DrawTitle(terminal_, "Join a game", server());
    for (int i = 0; i < 2; ++i) {
      const int row = 3 + 3 * i;
      terminal_.Put(row, kMargin, {{kLabels[i], i == focus ? Style::kPlain : Style::kFaint}});
      terminal_.Put(
          row + 1, kMargin,
          i == focus ? DrawField(fields[i], kTextWidth) : Row{{Fit(fields[i], kTextWidth)}});
      terminal_.AddButton({row, kMargin, 2, kTextWidth}, kItem + i);
    }
    DrawText(terminal_, 10, {complaint, Style::kPlayable});
    DrawKeys(terminal_,
             {{"Tab", "next", kTab}, {"Enter", "join", kEnter}, {"Esc", "back", kEscape}});
    terminal_.Show();
  }

  void ShowRules() {
    ShowNotice(
        terminal_, "Rules",
        absl::StrCat("CLASSIC\n", DescribeRules(v1::VARIANT_CLASSIC, v1::TIEBREAK_NONE),
                     "\n\nULTIMATE\n", DescribeRules(v1::VARIANT_ULTIMATE, v1::TIEBREAK_NONE),
                     "\nA game can also be set up so that whoever has won more boards then "
                     "wins.\n\nCLOCKS\n5m+3s gives each player five minutes, and three more "
                     "seconds for each move."));
  }

  Terminal& terminal_;
  Connection& connection_;
  const Flags& flags_;
  NewGameForm form_;
  PlayerWatch player_;
  v1::WatchPlayerResponse standing_;
};

}  // namespace

void RunMenu(Terminal& terminal, Connection& connection, const Flags& flags) {
  Menu(terminal, connection, flags).Run();
}

}  // namespace tictactoe::cli
