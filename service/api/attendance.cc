#include "service/api/attendance.h"

#include "service/api/convert.h"

namespace tictactoe::service {

Task<absl::Status> Attendance::Start(const GameId& id) {
  topic_ = PresenceTopic(id);
  if (request_.presence()) comings_and_goings_.emplace(parts_.notices, topic_, cursor_.alarm());
  return CheckToken();
}

Task<absl::Status> Attendance::CheckToken() {
  const GamePtr game = cursor_.game();
  if (request_.seat_token().empty() || !game) co_return absl::OkStatus();
  if (stays_.empty()) CO_RETURN_IF_ERROR(co_await TakeSeat(*game));
  if (!sign_outs_) co_return absl::OkStatus();
  CO_ASSIGN_OR_RETURN(const bool news, sign_outs_->TakeNews());
  if (!news) co_return absl::OkStatus();
  co_return (co_await parts_.roster.Identify(call_, request_.seat_token(), Roster::kCurrent))
      .status();
}

Task<absl::Status> Attendance::TakeSeat(const Game& game) {
  CO_ASSIGN_OR_RETURN(const Verifier token,
                      co_await parts_.roster.Recognize(call_, game, request_.seat_token()));
  const std::optional<Mark> mark = SeatOfToken(game, token);
  if (!mark) co_return NotASeatToken();
  if (game.state() == GameState::kFinished) co_return absl::OkStatus();
  stays_.emplace_back(parts_.presence, Place{topic_, Index(*mark)});
  if (const std::optional<PlayerId> player = token.player()) {
    stays_.emplace_back(parts_.presence, Place{PresenceTopic(*player)});
    sign_outs_.emplace(parts_.notices, DevicesTopic(*player), cursor_.alarm());
  }
  co_return absl::OkStatus();
}

Task<absl::Status> Attendance::Tend(Exchange& stream) {
  CO_RETURN_IF_ERROR(co_await CheckToken());
  if (!comings_and_goings_ || cursor_.HasSomething()) co_return absl::OkStatus();
  const GamePtr game = cursor_.game();
  if (!game) co_return absl::OkStatus();
  CO_ASSIGN_OR_RETURN(const bool news, comings_and_goings_->TakeNews());
  if (news) {
    CO_ASSIGN_OR_RETURN(seats_, co_await parts_.presence.Find(call_, topic_));
  }
  v1::WatchGameResponse response;
  *response.mutable_presence() = Describe(*game);
  const std::string described = response.SerializeAsString();
  if (std::exchange(last_sent_, described) == described) co_return absl::OkStatus();
  Bytes message = std::make_shared<const std::string>(stream.encoder()(response));
  co_return co_await stream.Send(std::move(message));
}

v1::Presence Attendance::Describe(const Game& game) {
  const absl::Time now = parts_.clock.Now();
  const auto is_present = [&](Mark mark) {
    const absl::Duration grace_left = seats_[Index(mark)].left + PresenceKeeper::kGrace - now;
    if (grace_left <= absl::ZeroDuration()) return game.IsBot(mark);
    cursor_.alarm().RingBy(parts_.clock.After(grace_left));
    return true;
  };
  v1::Presence presence;
  presence.set_x(is_present(Mark::kX));
  presence.set_o(is_present(Mark::kO));
  const absl::Time claim_time = ClaimTime(game, parts_.presence.AbsencesOf(seats_));
  if (claim_time != absl::InfiniteFuture() && !is_present(game.position().turn())) {
    WriteTime(claim_time, *presence.mutable_claim_time());
  }
  return presence;
}

void Attendance::End(const absl::Status& why, bool evicted) {
  if (!evicted && !absl::IsUnavailable(why) && !absl::IsResourceExhausted(why)) return;
  for (PresenceKeeper::Stay& stay : stays_) stay.Excuse();
}

}  // namespace tictactoe::service
