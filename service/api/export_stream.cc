#include "service/api/export_stream.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "service/api/player_tokens.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {
namespace {

// Such as "5m+3s", "24h/move", or both.
std::string ClockInWords(const TimeControl& control) {
  const absl::Duration none;
  std::string bank = control.has_bank() ? absl::FormatDuration(control.initial) : "";
  if (control.increment > none) bank += "+" + absl::FormatDuration(control.increment);
  if (control.per_move == none) return bank;
  return absl::StrCat(bank, bank.empty() ? "" : " ", absl::FormatDuration(control.per_move),
                      "/move");
}

// A game that was called off has no result.
Outcome OutcomeOf(const Game& game) {
  if (game.result() == Result::kXWins) return Outcome::kXWon;
  if (game.result() == Result::kOWins) return Outcome::kOWon;
  return game.result() == Result::kDraw ? Outcome::kDrawn : Outcome::kOpen;
}

std::string RecordWithTags(const Game& game) {
  const absl::TimeZone utc = absl::UTCTimeZone();
  std::vector<std::pair<std::string, std::string>> tags = {
      {"Game", game.id().ToString()},
      {"Date", absl::FormatTime("%Y.%m.%d", game.create_time(), utc)},
      {"Time", absl::FormatTime("%H:%M:%S", game.create_time(), utc)},
      {"X", game.name(Mark::kX)},
      {"O", game.name(Mark::kO)}};
  if (const std::string clock = ClockInWords(game.settings().time_control); !clock.empty()) {
    tags.emplace_back("Clock", clock);
  }
  for (const auto& [key, value] : game.settings().labels) {
    tags.emplace_back("Label", Printable(absl::StrCat(key, "=", value)));
  }
  if (game.state() == GameState::kFinished) {
    const std::string reason =
        absl::AsciiStrToLower(v1::EndReason_Name(static_cast<v1::EndReason>(game.end_reason())));
    tags.emplace_back("Termination", absl::StripPrefix(reason, "end_reason_"));
  }
  return WriteGame(game.settings().rules, game.Moves(), OutcomeOf(game), tags);
}

}  // namespace

Task<absl::Status> ExportStream::Run(const v1::ExportGamesRequest& request) {
  ListQuery query;
  if (!request.cursor().empty()) {
    const std::optional<ListKey> last = ReadPageToken(request.cursor());
    if (!last) co_return InvalidField("cursor", "Send a message's cursor unchanged.");
    query.from = Before(*last);
  }
  do {
    // For each page, since the token may be signed out meanwhile.
    CO_ASSIGN_OR_RETURN(query.owner, co_await WhoseGames(call_, parts_.roster, request));
    CO_ASSIGN_OR_RETURN(Page page, co_await parts_.reads.List(call_, query));
    query.from = page.next;
    if (!page.games.empty()) CO_RETURN_IF_ERROR(co_await Send(std::move(page.games)));
  } while (query.from);
  co_return absl::OkStatus();
}

Task<absl::Status> ExportStream::Send(std::vector<GamePtr> games) {
  co_await parts_.loop.Enter();
  std::vector<Bytes> messages;
  int64_t bytes = 0;
  for (const GamePtr& game : std::exchange(games, {})) {
    v1::ExportGamesResponse response;
    response.set_record(RecordWithTags(*game));
    response.set_game_id(game->id().ToString());
    response.set_cursor(WritePageToken(ListKey::Of(*game)));
    messages.push_back(std::make_shared<const std::string>(stream_.encoder()(response)));
    bytes += std::ssize(*messages.back());
  }
  FairShare::Holding memory;
  parts_.unsent_bytes.Take(call_.party, memory, stream_.stopper, bytes);
  if (!std::exchange(begun_, true)) CO_RETURN_IF_ERROR(co_await stream_.Begin());
  for (const Bytes& message : messages) CO_RETURN_IF_ERROR(co_await stream_.Send(message));
  co_return absl::OkStatus();
}

}  // namespace tictactoe::service
