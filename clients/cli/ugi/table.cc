#include "clients/cli/ugi/table.h"

#include "clients/cli/commands/records.h"
#include "clients/cli/session/inbox.h"
#include "clients/cli/session/messages.h"
#include "clients/cli/text/failures.h"
#include "clients/cli/text/words.h"
#include "proto/glue/status_macros.h"

namespace tictactoe::cli {

EngineTable::EngineTable(const Host& host, const std::string& game_id)
    : host_(host), thread_([this, game_id](const std::stop_token& stop) {
        const absl::Status status = Play(game_id, stop);
        if (!status.ok() && !stop.stop_requested()) host_.say(DescribeRefusal(status));
        done_ = true;
      }) {}

absl::Status EngineTable::Play(const std::string& game_id, const std::stop_token& stop) {
  client::Client client = host_.client.StoppedBy(stop);
  v1::GetGameRequest get;
  get.set_game_id(game_id);
  ASSIGN_OR_RETURN(const v1::GetGameResponse first, client.GetGame(get));
  if (IsFinished(first.game())) return absl::OkStatus();
  clock_.Set(first);
  game_ = first.game();
  mark_ = host_.player.Has(game_.x()) ? v1::MARK_X : v1::MARK_O;
  host_.say(Summarize(game_));

  // The watch also shows the opponent that this seat is present.
  v1::WatchGameRequest request;
  request.set_game_id(game_id);
  request.set_seat_token(host_.player.token);
  Inbox news;
  absl::Status watched;
  const std::jthread watch([&](const std::stop_token& stop_watching) {
    const auto on_version = [&](const v1::WatchGameResponse& message) {
      news.Post([this, game = message.game()] {
        if (game.version() > game_.version()) game_ = game;
      });
    };
    const absl::Status end = host_.client.WatchGame(request, on_version, stop_watching);
    news.Post([&watched, end] { watched = end; });
  });

  absl::Time next_try;
  for (absl::Duration pause; !IsFinished(game_) && watched.ok() && !stop.stop_requested();) {
    if (news.RunOne()) continue;
    const int version = game_.version();
    if (const absl::Status status = absl::Now() < next_try ? absl::OkStatus() : Act(client);
        !status.ok()) {
      host_.say(DescribeFailure(status, /*server=*/"the server") + "\nTrying again.");
      engine_.reset();
      next_try = absl::Now() + pause;
      pause = std::min(2 * pause + absl::Milliseconds(250), absl::Seconds(30));
    }
    if (game_.version() > version) pause = absl::ZeroDuration();
    std::vector<int> sources = engine_ ? engine_->descriptors() : std::vector<int>();
    sources.push_back(news.descriptor());
    AwaitAny(sources, absl::Milliseconds(100));
  }
  if (IsFinished(game_)) host_.say(Summarize(game_));
  return watched;
}

absl::Status EngineTable::Act(client::Client& client) {
  if (!engine_) {
    ASSIGN_OR_RETURN(engine_, EnginePlayer::Start(host_.command, host_.most_time));
    RETURN_IF_ERROR(engine_->PrepareGame(game_.tiebreak()));
  }
  if (game_.has_offer() && game_.offer().mark() != mark_) {
    v1::AnswerOfferRequest decline;
    decline.set_game_id(game_.id());
    decline.set_seat_token(host_.player.token);
    decline.set_offer_version(game_.offer().version());
    if (const auto answered = client.AnswerOffer(decline); answered.ok()) game_ = answered->game();
  }
  ASSIGN_OR_RETURN(const std::optional<Move> move, engine_->Advance(game_, mark_, clock_.Now()));
  if (!move) return absl::OkStatus();
  v1::MakeMoveRequest request;
  request.set_game_id(game_.id());
  request.set_seat_token(host_.player.token);
  *request.mutable_move() = ToProto(*move);
  request.set_move_number(game_.next_move_number());
  const absl::StatusOr<v1::MakeMoveResponse> moved = client.MakeMove(request);
  if (client::ReasonOf(moved.status()) == "GAME_OVER") return absl::OkStatus();
  RETURN_IF_ERROR(moved.status());
  game_ = moved->game();
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
