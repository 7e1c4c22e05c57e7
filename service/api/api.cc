// The door itself, and the two RPCs at the heart of the service. The others are in calls.cc and
// analysis.cc.
#include "service/api/api.h"

#include <algorithm>
#include <cstdlib>

#include "service/api/call_log.h"
#include "service/api/convert.h"
#include "service/api/rpcs.h"
#include "service/ops/log.h"

namespace tictactoe::service {
namespace {

void RespondToMove(const Game& game, Exchange& exchange) {
  ScratchArena scratch;
  auto& response = scratch.New<v1::MakeMoveResponse>();
  WriteGame(game, *response.mutable_game());
  exchange.Respond(response);
}

Callers::Use UseOf(const google::protobuf::MethodDescriptor& rpc) {
  const bool searches = rpc.input_type()->FindFieldByName("node_budget") != nullptr;
  if (searches) return Callers::Use::kAnalysis;
  return rpc.server_streaming() ? Callers::Use::kWatch : Callers::Use::kBrief;
}

}  // namespace

Task<absl::Status> Api::Serve(const Method& method, Call& call, Exchange& exchange) {
  const SteadyTime start = clock_.SteadyNow();
  if (!proxies_.empty())
    call.peer = proxies_.Resolve(call.peer, exchange.header("x-forwarded-for"));
  Callers::Permit permit;
  absl::Status status =
      callers_.Admit(call, exchange.header("authorization"), method.use, exchange.stopper, permit);
  if (status.ok()) status = co_await method.handler.run(call, exchange);
  status = permit.End(std::move(status));
  const std::chrono::nanoseconds took = clock_.SteadyNow() - start;
  method.record(status.code(), took);
  LogCall(*method.descriptor, call, exchange, status, took);
  co_return status;
}

Api::Done Api::MakeMove(const Call& call, const v1::MakeMoveRequest& request, Exchange& exchange) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  if (request.move_number() < 0) co_return InvalidField("move_number", "It cannot be negative.");
  const auto command = [&request](const Game& game) -> Command {
    return service::MakeMove{.mover = VerifierOf(game, request.seat_token()),
                             .board = request.move().board(),
                             .cell = request.move().cell(),
                             .move_number = request.move_number()};
  };
  // The answer is drafted before the commit, so that the store's one thread has only to send it.
  GamePtr drafted;
  const auto draft = [&](const GamePtr& game) {
    if (std::exchange(drafted, game) != game) RespondToMove(*game, exchange);
  };
  CO_ASSIGN_OR_RETURN(GamePtr game, co_await referee_.Run(call, id, command, draft));
  if (request.wait_for_bot()) game = co_await AwaitBot(call, game);
  draft(game);
  co_return absl::OkStatus();
}

// Every idle watcher holds this function's frame, so it keeps few variables.
Api::Done Api::WatchGame(const Call& call, const v1::WatchGameRequest& request, Exchange& stream) {
  Hub::Cursor cursor(hub_);
  absl::Status status = co_await StartWatch(call, request, cursor);
  if (status.ok() && !cursor.AtEnd()) status = co_await stream.Begin();
  SteadyTime heartbeat_time = clock_.After(heartbeat_interval_);
  while (status.ok() && !cursor.AtEnd()) {
    const auto next = co_await Hub::Cursor::Next(cursor, call, heartbeat_time);
    if (!next.ok()) co_return next.status();
    if (!next->newest && clock_.SteadyNow() < heartbeat_time) continue;
    status = co_await SendVersion(call, cursor, *next, stream);
    heartbeat_time = clock_.After(heartbeat_interval_);
  }
  co_return status;
}

Api::Done Api::SendVersion(const Call& call, const Hub::Cursor& cursor,
                           const Hub::Cursor::Version& version, Exchange& stream) {
  if (!version.newest) return SendHeartbeat(call, cursor.id(), version.number, stream);
  return stream.Send(events_.Encode(*version.newest, version.number, stream.encoder()));
}

Api::Done Api::SendHeartbeat(const Call& call, GameId id, int version, Exchange& stream) {
  const Bytes heartbeat = EncodeHeartbeat(version, clock_.Now(), stream.encoder());
  CO_RETURN_IF_ERROR(co_await stream.Send(heartbeat));
  // A game that is awaited can come and go on another replica between two polls.
  if (version == 0) (co_await PublishRemoved(call, id)).IgnoreError();
  co_return absl::OkStatus();
}

Api::Done Api::StartWatch(const Call& call, const v1::WatchGameRequest& request,
                          Hub::Cursor& cursor) {
  if (request.from_version() < 0) co_return InvalidField("from_version", "It cannot be negative.");
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_RETURN_IF_ERROR(cursor.Open(id));
  const int from_version = request.from_version();
  const absl::StatusOr<GamePtr> game = co_await store_.reads.Load(call, id);
  if (game.ok()) co_return cursor.Start(*game, from_version);
  const bool resumes = from_version > 1;
  if (!absl::IsNotFound(game.status()) || !(resumes || request.wait_for_game())) {
    co_return game.status();
  }

  // The game may have gone while this watcher was away, with versions that it has not seen.
  const absl::StatusOr<GamePtr> last = co_await PublishRemoved(call, id);
  if (last.ok() && from_version > (*last)->version()) co_return game.status();
  if (last.ok()) co_return cursor.Start(*last, std::max(from_version, 1));
  if (resumes || !absl::IsNotFound(last.status())) co_return last.status();
  cursor.StartBeforeCreation();
  co_return absl::OkStatus();
}

Task<absl::StatusOr<GamePtr>> Api::PublishRemoved(const Call& call, const GameId& id) {
  CO_ASSIGN_OR_RETURN(const GamePtr last, co_await store_.reads.LoadRemoved(call, id));
  hub_.Publish(last);
  hub_.End(id, GameNotFound());
  co_return last;
}

Task<GamePtr> Api::AwaitBot(const Call& call, GamePtr game) {
  // For a caller with no deadline, in case the bot's replica has died.
  constexpr absl::Duration kLongestWait = absl::Seconds(30);
  const SteadyTime limit = std::min(call.AnswerBy(clock_), clock_.After(kLongestWait));
  return referee_.AwaitBot(call, std::move(game), limit);
}

std::vector<Handler> Api::Handlers() {
  return {
      HandlerFor(this, &Api::CreateGame), HandlerFor(this, &Api::GetGame),
      HandlerFor(this, &Api::MakeMove),   HandlerFor(this, &Api::WatchGame),
      HandlerFor(this, &Api::JoinGame),   HandlerFor(this, &Api::ResignGame),
      HandlerFor(this, &Api::ListGames),  HandlerFor(this, &Api::DeleteGame),
      HandlerFor(this, &Api::MakeOffer),  HandlerFor(this, &Api::AnswerOffer),
      HandlerFor(this, &Api::AbortGame),  HandlerFor(this, &Api::CreateRematch),
      HandlerFor(this, &Api::EndGame),    HandlerFor(this, &Api::GetSecrets),
      HandlerFor(this, &Api::WatchFeed),  HandlerFor(this, &Api::AnalyzePosition),
      HandlerFor(this, &Api::ReviewGame), HandlerFor(this, &Api::DescribePosition),
  };
}

Api::Api(const Parts& parts, ApiOptions options, absl::Duration poll_interval)
    : clock_(parts.clock),
      store_(parts.store),
      hub_(parts.hub),
      referee_(parts.referee),
      pool_(parts.pool),
      heartbeat_interval_(options.heartbeat_interval),
      poll_interval_(poll_interval),
      public_url_(std::move(options.public_url)),
      proxies_(std::move(options.proxies)),
      callers_(parts.clock, parts.metrics, options.callers) {
  const std::vector<Handler> handlers = Handlers();
  for (const google::protobuf::MethodDescriptor* rpc : AllRpcs()) {
    const auto handler = std::ranges::find(handlers, rpc->input_type(), &Handler::request_type);
    if (handler == handlers.end()) {
      Log(Level::kError, "an RPC has no handler", {{"method", std::string(rpc->full_name())}});
      std::abort();
    }
    methods_.push_back(
        {rpc, *handler, UseOf(*rpc), parts.metrics.ForMethod(std::string(rpc->name()))});
  }
}

}  // namespace tictactoe::service
