#include "clients/cli/screen/lobby_page.h"

#include "clients/cli/screen/game_screen.h"
#include "clients/cli/screen/page.h"
#include "clients/cli/session/lobby.h"
#include "clients/cli/session/state_watch.h"
#include "clients/cli/text/club_words.h"
#include "clients/cli/text/failures.h"
#include "clients/cli/text/glyphs.h"
#include "proto/glue/status_macros.h"

namespace tictactoe::cli {
namespace {

// Without --clock, it is what the browser's one tap asks for, so that the two meet.
v1::CreateSeekRequest UsualSeek(const Flags& flags) {
  v1::CreateSeekRequest seek = SeekLike(flags.game, flags.room);
  if (flags.game.has_time_control()) return seek;
  if (!flags.reading.variant) seek.set_variant(v1::VARIANT_ULTIMATE);
  ReadClock("3m+2s", *seek.mutable_time_control());
  seek.set_rated(true);
  return seek;
}

class LobbyPage {
 public:
  LobbyPage(Terminal& terminal, Connection& connection, const Flags& flags, std::string name)
      : terminal_(terminal),
        connection_(connection),
        flags_(flags),
        name_(std::move(name)),
        lobby_watch_(connection.client(), flags.room),
        player_watch_(connection.client()) {
    player_watch_.FollowToken(token());
  }

  absl::Status Run() {
    while (true) {
      RETURN_IF_ERROR(TakeNews());
      Report(OpenNewGame());
      const std::vector<LobbyRow> rows = RowsOf(lobby_, me_);
      // The cursor stays with its row, so that Enter never lands on someone who has just come.
      const auto place = std::ranges::find(rows, chosen_id_, &LobbyRow::id);
      int chosen = place == rows.end() ? -1 : static_cast<int>(place - rows.begin());
      Draw(rows, chosen);
      const Key key = terminal_.ReadKey({lobby_watch_.descriptor(), player_watch_.descriptor()});
      if (IsBack(key)) return StopSeeking();
      if (key == 's') Report(Seek());
      if (key == kNoKey || rows.empty()) continue;
      const bool opens = Choose(key, static_cast<int>(rows.size()), chosen);
      if (chosen < 0) continue;
      chosen_id_ = rows[chosen].id;
      if (opens) Report(Open(rows[chosen]));
      if (key == 'd' && rows[chosen].kind == LobbyRow::kChallenge) Report(Cancel(chosen_id_));
    }
  }

 private:
  const std::string& server() const { return connection_.server(); }
  std::string token() const { return SavedPlayerToken(server()); }

  void Report(const absl::Status& status) {
    if (!status.ok() && !absl::IsCancelled(status)) remark_ = DescribeFailure(status, server());
  }

  // Runs `work` with the player's token, making the player if need be.
  template <typename Work>
  absl::StatusOr<std::string> AsPlayer(Work work) {
    remark_.clear();
    const absl::StatusOr<std::string> result = CallOnScreen(
        terminal_, connection_, [&](client::Client& client) -> absl::StatusOr<std::string> {
          ASSIGN_OR_RETURN(const Player player, FindOrMakePlayer(client, server(), name_));
          return work(client, player.token);
        });
    player_watch_.FollowToken(token());
    return result;
  }

  absl::Status TakeNews() {
    if (const auto news = lobby_watch_.Take()) {
      ASSIGN_OR_RETURN(lobby_, *news);
    }
    if (const auto news = player_watch_.Take()) me_ = news->value_or(v1::WatchPlayerResponse());
    return absl::OkStatus();
  }

  absl::Status OpenNewGame() {
    const auto seek = std::ranges::find(me_.seeks(), seek_id_, &v1::Seek::id);
    if (seek != me_.seeks().end() && seek->state() != v1::SEEK_STATE_OPEN) {
      seek_id_.clear();
      if (seek->game_id().empty()) remark_ = DescribeClosing(*seek);
      return Sit(seek->game_id());
    }
    for (const v1::Tournament& tournament : me_.tournaments()) {
      const std::string game = TakeTournamentGame(me_, tournament.id(), opened_);
      if (!game.empty()) return Sit(game);
    }
    return absl::OkStatus();
  }

  // An empty id is no game.
  absl::Status Sit(const absl::StatusOr<std::string>& id) {
    if (!id.ok() || id->empty()) return id.status();
    ASSIGN_OR_RETURN(Seats seats, CallOnScreen(terminal_, connection_, [&](client::Client& client) {
                       return FindSeats(client, server(), *id);
                     }));
    terminal_.Bell();
    remark_.clear();
    return PlayOnScreen(terminal_, connection_, flags_, seats, /*engine=*/nullptr);
  }

  absl::Status Seek() {
    if (!seek_id_.empty()) return absl::OkStatus();
    const auto seek = [this](client::Client& client,
                             const std::string& token) -> absl::StatusOr<std::string> {
      v1::CreateSeekRequest request = UsualSeek(flags_);
      request.set_player_token(token);
      ASSIGN_OR_RETURN(const v1::CreateSeekResponse made, client.CreateSeek(request));
      return made.seek().id();
    };
    ASSIGN_OR_RETURN(seek_id_, AsPlayer(seek));
    return absl::OkStatus();
  }

  absl::Status StopSeeking() { return seek_id_.empty() ? absl::OkStatus() : Cancel(seek_id_); }

  // If it was paired first, its game is opened.
  absl::Status Cancel(const std::string& id) {
    const absl::StatusOr<std::string> game =
        AsPlayer([&](auto& client, const auto& token) { return CancelSeek(client, token, id); });
    if (game.ok() && id == seek_id_) seek_id_.clear();
    return Sit(game);
  }

  absl::Status Open(const LobbyRow& row) {
    if (row.kind == LobbyRow::kGame) return Sit(row.id);
    if (row.kind == LobbyRow::kOwnSeek) return Cancel(row.id);
    if (row.kind != LobbyRow::kTournament) {
      return Sit(AsPlayer(
          [&](auto& client, const auto& token) { return AcceptSeek(client, token, row.id); }));
    }
    const auto join = [&](client::Client& client,
                          const std::string& token) -> absl::StatusOr<std::string> {
      v1::JoinTournamentRequest request;
      request.set_tournament_id(row.id);
      request.set_player_token(token);
      RETURN_IF_ERROR(client.JoinTournament(request).status());
      return "You have joined. Stay here, and each of your games will open by itself.";
    };
    ASSIGN_OR_RETURN(remark_, AsPlayer(join));
    return absl::OkStatus();
  }

  void Draw(const std::vector<LobbyRow>& rows, int chosen) {
    static constexpr std::array kActions = {"take back", "accept", "play", "join", "watch"};
    terminal_.Begin();
    DrawTitle(terminal_, "Lobby", flags_.room.empty() ? server() : flags_.room);
    std::vector<Piece> lines;
    lines.reserve(rows.size());
    for (const LobbyRow& row : rows)
      lines.push_back(
          {row.text, row.kind <= LobbyRow::kChallenge ? Style::kPlayable : Style::kPlain});
    DrawList(terminal_, lines, chosen);
    const std::string how =
        seek_id_.empty() ? " Press s to seek: " + TermsOf(UsualSeek(flags_)) + "." : "";
    DrawMessage(terminal_, {remark_.empty() ? DescribeCrowd(lobby_, me_) + how : remark_});
    std::vector<KeyHint> keys = {{"s", "seek", 's'}, {"↑↓", "choose", kDown}};
    if (chosen >= 0) keys.push_back({"Enter", kActions[rows[chosen].kind], kEnter});
    if (chosen >= 0 && rows[chosen].kind == LobbyRow::kChallenge)
      keys.push_back({"d", "decline", 'd'});
    keys.push_back({"Esc", "back", kEscape});
    DrawKeys(terminal_, keys);
    terminal_.Show();
  }

  Terminal& terminal_;
  Connection& connection_;
  const Flags& flags_;
  const std::string name_;
  LobbyWatch lobby_watch_;
  PlayerWatch player_watch_;
  v1::WatchLobbyResponse lobby_;
  v1::WatchPlayerResponse me_;
  std::string chosen_id_;
  std::string seek_id_;  // The one that was made here, while it is open.
  std::set<std::string> opened_;
  std::string remark_;
};

}  // namespace

absl::Status ShowLobby(Terminal& terminal, Connection& connection, const Flags& flags,
                       const std::string& name) {
  return LobbyPage(terminal, connection, flags, name).Run();
}

}  // namespace tictactoe::cli
