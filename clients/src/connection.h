// Makes calls and follows streams, each repeated until it is settled.
#pragma once

#include "clients/src/backoff.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/v1/analysis_service.grpc.pb.h"
#include "tictactoe/v1/game_service.grpc.pb.h"
#include "tictactoe/v1/lobby_service.grpc.pb.h"
#include "tictactoe/v1/player_service.grpc.pb.h"
#include "tictactoe/v1/puzzle_service.grpc.pb.h"
#include "tictactoe/v1/rating_service.grpc.pb.h"
#include "tictactoe/v1/tournament_service.grpc.pb.h"

namespace tictactoe::client {

class Client::Connection {
 public:
  explicit Connection(Options options)
      : options_(std::move(options)),
        channel_(options_),
        stubs_(channel_.get(), channel_.get(), channel_.get(), channel_.get(), channel_.get(),
               channel_.get(), channel_.get()) {}

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const Request& request, const std::stop_token& stop,
                                int* unsettled_attempts = nullptr) {
    RETURN_IF_ERROR(channel_.status());
    Stub& stub = std::get<Stub>(stubs_);
    for (Backoff backoff = NewBackoff();;) {
      grpc::ClientContext context;
      channel_.Prepare(context);
      context.set_deadline(absl::ToChronoTime(absl::Now() + AttemptTime(request)));
      const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
      Response response;
      const absl::Status status = FromGrpc((stub.*method)(&context, request, &response));
      if (status.ok()) {
        backoff.Reset();
        return response;
      }
      if (!backoff.Retry(status, stop))
        return stop.stop_requested() ? absl::CancelledError() : status;
      if (unsettled_attempts != nullptr && !absl::IsResourceExhausted(status))
        ++*unsettled_attempts;
    }
  }

  // A call that removes something, which an attempt whose answer was lost may have done already.
  template <typename Method, typename Request>
  absl::Status Remove(Method method, const Request& request, const std::stop_token& stop) {
    int attempts = 0;
    const absl::Status status = Call(method, request, stop, &attempts).status();
    return absl::IsNotFound(status) && attempts > 0 ? absl::OkStatus() : status;
  }

  // Opens the stream with `request` as it then is, again after each break.
  template <typename Stub, typename Request, typename Response, typename Handler>
  absl::Status Stream(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                          grpc::ClientContext*, const Request&),
                      const Request& request, const Handler& on_message,
                      const std::stop_token& stop) {
    RETURN_IF_ERROR(channel_.status());
    Stub& stub = std::get<Stub>(stubs_);
    bool begun = false;
    for (Backoff backoff = NewBackoff();;) {
      grpc::ClientContext context;
      channel_.Prepare(context);
      const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
      const auto stream = (stub.*method)(&context, request);
      for (Response message; stream->Read(&message);) {
        backoff.Reset();
        begun = true;
        on_message(message);
      }
      absl::Status status = FromGrpc(stream->Finish());
      if (!backoff.Retry(status, stop, /*await_room=*/begun)) {
        return stop.stop_requested() ? absl::CancelledError() : status;
      }
    }
  }

  // As Client::WatchGame.
  absl::Status Watch(v1::WatchGameRequest request,
                     const std::function<void(const v1::WatchGameResponse&)>& on_version,
                     const std::stop_token& stop);

 private:
  absl::Duration AttemptTime(const google::protobuf::Message& /*request*/) const {
    return options_.attempt_time;
  }
  absl::Duration AttemptTime(const v1::AnalyzePositionRequest& request) const {
    return options_.attempt_time * (request.node_budget() > 0 ? 10 : 1);
  }

  Backoff NewBackoff() { return {options_, channel_, contact_}; }

  const Options options_;
  Channel channel_;
  Contact contact_;
  std::tuple<v1::GameService::Stub, v1::AnalysisService::Stub, v1::PlayerService::Stub,
             v1::RatingService::Stub, v1::LobbyService::Stub, v1::TournamentService::Stub,
             v1::PuzzleService::Stub>
      stubs_;
};

}  // namespace tictactoe::client
