#include "tictactoe/client/client.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <optional>
#include <random>

#include "absl/strings/cord.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "proto/glue/tls_provider.h"
#include "tictactoe/v1/analysis_service.grpc.pb.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::client {
namespace {

constexpr absl::string_view kReasonKey = "tictactoe/reason";
constexpr absl::Duration kFirstBackoff = absl::Milliseconds(20);
constexpr absl::Duration kLongestBackoff = absl::Seconds(1);

absl::Status FromGrpc(const grpc::Status& status) {
  absl::Status result(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  google::rpc::Status details;
  if (status.ok() || !details.ParseFromString(status.error_details())) return result;
  for (const auto& detail : details.details()) {
    if (google::rpc::ErrorInfo info; detail.UnpackTo(&info)) {
      result.SetPayload(kReasonKey, absl::Cord(info.reason()));
    }
  }
  return result;
}

// A server that is stopping cancels the calls that it has not begun.
bool IsTransient(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status);
}

std::shared_ptr<grpc::ChannelCredentials> Credentials(const Options& options,
                                                      const std::optional<TlsFiles>& files) {
  if (!files) return options.tls ? grpc::SslCredentials({}) : grpc::InsecureChannelCredentials();
  grpc::experimental::TlsChannelCredentialsOptions settings;
  settings.set_certificate_provider(NewProvider(*files));
  if (!options.tls_ca.empty()) settings.watch_root_certs();
  if (!options.tls_cert.empty()) settings.watch_identity_key_cert_pairs();
  return grpc::experimental::TlsCredentials(settings);
}

// gRPC would abort on each of these, or wait for ever.
absl::Status CheckOptions(const Options& options, std::optional<TlsFiles>& files) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return absl::InvalidArgumentError("A client certificate needs both tls_cert and tls_key.");
  }
  if (!std::ranges::all_of(options.api_key, [](char c) { return c > ' ' && c <= '~'; })) {
    return absl::InvalidArgumentError("An API key is printable ASCII without spaces.");
  }
  if (options.tls_ca.empty() && options.tls_cert.empty()) return absl::OkStatus();
  const absl::Status status =
      files.emplace(options.tls_cert, options.tls_key, options.tls_ca).Reread();
  if (status.ok()) return absl::OkStatus();
  files.reset();
  return absl::InvalidArgumentError("Cannot read " + std::string(status.message()) + ".");
}

// A proxy's loopback is not this machine's.
bool IsOnThisMachine(absl::string_view target) {
  for (const char* scheme : {"dns:///", "dns:", "ipv4:", "ipv6:"}) {
    absl::ConsumePrefix(&target, scheme);
  }
  return absl::StartsWith(target, "127.") || absl::StartsWith(target, "[::1]") ||
         target.substr(0, target.find(':')) == "localhost";
}

// The part of a version that a restore of the store could change.
std::string Fingerprint(const v1::WatchGameResponse& message) {
  return message.event().SerializeAsString();
}

absl::Status StoreWentBack() {
  absl::Status status = absl::OutOfRangeError(
      "The store has gone back to before the last version seen. Watch again from version 0.");
  status.SetPayload(kReasonKey, absl::Cord("VERSION_AHEAD"));
  return status;
}

std::shared_ptr<grpc::Channel> OpenChannel(const Options& options,
                                           const std::optional<TlsFiles>& files) {
  grpc::ChannelArguments arguments;
  if (IsOnThisMachine(options.server)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // Finds a dead connection under a quiet watch. The server allows a ping every 10 s.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return grpc::CreateCustomChannel(options.server, Credentials(options, files), arguments);
}

}  // namespace

class Client::Connection {
 public:
  // The waits between one call's attempts.
  class Backoff {
   public:
    explicit Backoff(Connection& connection) : connection_(connection) {}

    void Reset() {
      delay_ = kFirstBackoff;
      failing_since_ = absl::InfiniteFuture();
      connection_.Note(absl::OkStatus());
    }

    // Waits and returns true if `status` is worth another attempt.
    bool Retry(const absl::Status& status, const std::stop_token& stop, bool await_room = false) {
      if (stop.stop_requested()) return false;
      if (!IsTransient(status) && !(await_room && absl::IsResourceExhausted(status))) {
        Reset();
        return false;
      }
      if (!ReasonOf(status).empty()) connection_.answered_ = true;
      const Options& options = connection_.options_;
      const absl::Time now = absl::Now();
      failing_since_ = std::min(failing_since_, now);
      if (now - failing_since_ >=
          (connection_.answered_ ? options.patience : options.first_patience)) {
        return false;
      }
      connection_.Note(status);

      // Jitter keeps a crowd of clients from returning all at once.
      std::random_device random;
      const auto until =
          absl::ToChronoTime(now + delay_ * std::uniform_real_distribution(0.5, 1.0)(random));
      delay_ = std::min(delay_ * 2, kLongestBackoff);
      // A blocking client's channel reconnects only while something waits on it.
      connection_.channel_->WaitForConnected(until);
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait_until(lock, stop, until, [] { return false; });
      return !stop.stop_requested();
    }

   private:
    Connection& connection_;
    absl::Duration delay_ = kFirstBackoff;
    absl::Time failing_since_ = absl::InfiniteFuture();
  };

  explicit Connection(Options options)
      : options_(std::move(options)),
        invalid_(CheckOptions(options_, tls_files_)),
        channel_(OpenChannel(invalid_.ok() ? options_ : Options(), tls_files_)),
        games_(channel_),
        analysis_(channel_) {}

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const Request& request, const std::stop_token& stop,
                                int* attempts = nullptr) {
    if (!invalid_.ok()) return invalid_;
    Stub& stub = std::get<Stub&>(std::tie(games_, analysis_));
    for (Backoff backoff(*this);;) {
      grpc::ClientContext context;
      Prepare(context);
      context.set_deadline(absl::ToChronoTime(absl::Now() + options_.attempt_time));
      const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
      Response response;
      const absl::Status status = FromGrpc((stub.*method)(&context, request, &response));
      if (attempts != nullptr) ++*attempts;
      if (backoff.Retry(status, stop)) continue;
      if (status.ok()) return response;
      return stop.stop_requested() ? absl::CancelledError() : status;
    }
  }

  absl::Status Watch(v1::WatchGameRequest request,
                     const std::function<void(const v1::WatchGameResponse&)>& on_version,
                     const std::stop_token& stop) {
    if (!invalid_.ok()) return invalid_;
    int passed_on = 0;
    std::string fingerprint;  // Of that version.
    for (Backoff backoff(*this);;) {
      grpc::ClientContext context;
      Prepare(context);
      const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
      const auto stream = games_.WatchGame(&context, request);
      for (v1::WatchGameResponse message; stream->Read(&message);) {
        backoff.Reset();
        const int version =
            message.has_game() ? message.game().version() : message.heartbeat().version();
        const bool differs =
            message.has_game() && version == passed_on && Fingerprint(message) != fingerprint;
        if (version < passed_on || differs) {
          context.TryCancel();
          return StoreWentBack();
        }
        if (version == 0) request.set_from_version(1);  // The game has yet to be made.
        if (!message.has_game() || version == passed_on) continue;
        fingerprint = Fingerprint(message);
        // A new stream starts with the version already seen, which shows at once that it works.
        passed_on = version;
        request.set_from_version(version);
        on_version(message);
      }
      absl::Status status = FromGrpc(stream->Finish());
      // Only a watch from past version 1 is sent the last of a game that has been removed.
      if (absl::IsNotFound(status) && passed_on == 1 && request.from_version() == 1) {
        request.set_from_version(2);
        continue;
      }
      // Watchers crowd onto the other replicas when one stops, and may have to wait for room.
      if (!backoff.Retry(status, stop, /*await_room=*/passed_on > 0)) {
        return stop.stop_requested() ? absl::CancelledError() : status;
      }
    }
  }

  // Opens the stream with `request` as it then is, again after each break. `on_message` says
  // whether the message was news.
  template <typename Stub, typename Request, typename Response, typename Handler>
  absl::Status Stream(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                          grpc::ClientContext*, const Request&),
                      const Request& request, const Handler& on_message,
                      const std::stop_token& stop) {
    if (!invalid_.ok()) return invalid_;
    Stub& stub = std::get<Stub&>(std::tie(games_, analysis_));
    bool begun = false;
    for (Backoff backoff(*this);;) {
      grpc::ClientContext context;
      Prepare(context);
      const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
      const auto stream = (stub.*method)(&context, request);
      for (Response message; stream->Read(&message);) {
        if (!on_message(message)) continue;
        backoff.Reset();
        begun = true;
      }
      absl::Status status = FromGrpc(stream->Finish());
      if (!backoff.Retry(status, stop, /*await_room=*/begun)) {
        return stop.stop_requested() ? absl::CancelledError() : status;
      }
    }
  }

 private:
  void Prepare(grpc::ClientContext& context) {
    RereadTlsFiles();
    if (!options_.api_key.empty()) {
      context.AddMetadata("authorization", "Bearer " + options_.api_key);
    }
  }

  // If they are unfit for now, the last good ones stay.
  void RereadTlsFiles() {
    if (!tls_files_) return;
    const std::scoped_lock lock(tls_mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (now < next_tls_reading_) return;
    next_tls_reading_ = now + std::chrono::seconds(1);
    tls_files_->Reread().IgnoreError();
  }

  void Note(const absl::Status& status) {
    if (status.ok()) answered_ = true;
    if (answered_ && lost_.exchange(!status.ok()) == status.ok()) options_.on_connection(status);
  }

  const Options options_;
  std::optional<TlsFiles> tls_files_;
  std::mutex tls_mutex_;
  std::chrono::steady_clock::time_point next_tls_reading_;
  const absl::Status invalid_;
  const std::shared_ptr<grpc::Channel> channel_;
  v1::GameService::Stub games_;
  v1::AnalysisService::Stub analysis_;
  std::atomic<bool> answered_ = false;
  std::atomic<bool> lost_ = false;
};

std::string NewSecret() {
  std::string bytes(16, '\0');
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    std::abort();  // A guessable secret would be worse.
  }
  return absl::BytesToHexString(bytes);
}

std::string ReasonOf(const absl::Status& status) {
  return std::string(status.GetPayload(kReasonKey).value_or(absl::Cord()));
}

Client::Client(Options options) : connection_(std::make_shared<Connection>(std::move(options))) {}
Client::~Client() = default;

Client Client::StoppedBy(std::stop_token stop) const {
  Client client = *this;
  client.stop_ = std::move(stop);
  return client;
}

absl::StatusOr<v1::CreateGameResponse> Client::CreateGame(v1::CreateGameRequest request) {
  if (request.owner_token().empty()) request.set_owner_token(NewSecret());
  if (request.request_id().empty()) request.set_request_id(NewSecret());
  return connection_->Call(&v1::GameService::Stub::CreateGame, request, stop_);
}

absl::StatusOr<v1::GetGameResponse> Client::GetGame(const v1::GetGameRequest& request) {
  return connection_->Call(&v1::GameService::Stub::GetGame, request, stop_);
}

absl::StatusOr<v1::Game> Client::GetGame(const std::string& id) {
  v1::GetGameRequest request;
  request.set_game_id(id);
  const absl::StatusOr<v1::GetGameResponse> response = GetGame(request);
  return response.ok() ? absl::StatusOr<v1::Game>(response->game()) : response.status();
}

absl::StatusOr<v1::MakeMoveResponse> Client::MakeMove(v1::MakeMoveRequest request) {
  if (request.move_number() == 0) {
    const absl::StatusOr<v1::Game> game = GetGame(request.game_id());
    if (!game.ok()) return game.status();
    request.set_move_number(game->next_move_number());
  }
  return connection_->Call(&v1::GameService::Stub::MakeMove, request, stop_);
}

absl::StatusOr<v1::JoinGameResponse> Client::JoinGame(v1::JoinGameRequest request) {
  if (request.seat_token().empty()) request.set_seat_token(NewSecret());
  return connection_->Call(&v1::GameService::Stub::JoinGame, request, stop_);
}

absl::StatusOr<v1::ResignGameResponse> Client::ResignGame(const v1::ResignGameRequest& request) {
  return connection_->Call(&v1::GameService::Stub::ResignGame, request, stop_);
}

absl::StatusOr<v1::ListGamesResponse> Client::ListGames(const v1::ListGamesRequest& request) {
  return connection_->Call(&v1::GameService::Stub::ListGames, request, stop_);
}

absl::Status Client::DeleteGame(const v1::DeleteGameRequest& request) {
  int attempts = 0;
  const absl::Status status =
      connection_->Call(&v1::GameService::Stub::DeleteGame, request, stop_, &attempts).status();
  return absl::IsNotFound(status) && attempts > 1 ? absl::OkStatus() : status;
}

absl::StatusOr<v1::MakeOfferResponse> Client::MakeOffer(v1::MakeOfferRequest request) {
  if (request.move_number() == 0) {
    const absl::StatusOr<v1::Game> game = GetGame(request.game_id());
    if (!game.ok()) return game.status();
    request.set_move_number(game->next_move_number());
  }
  return connection_->Call(&v1::GameService::Stub::MakeOffer, request, stop_);
}

absl::StatusOr<v1::AnswerOfferResponse> Client::AnswerOffer(const v1::AnswerOfferRequest& request) {
  return connection_->Call(&v1::GameService::Stub::AnswerOffer, request, stop_);
}

absl::StatusOr<v1::AbortGameResponse> Client::AbortGame(const v1::AbortGameRequest& request) {
  return connection_->Call(&v1::GameService::Stub::AbortGame, request, stop_);
}

absl::StatusOr<v1::CreateRematchResponse> Client::CreateRematch(
    const v1::CreateRematchRequest& request) {
  return connection_->Call(&v1::GameService::Stub::CreateRematch, request, stop_);
}

absl::StatusOr<v1::EndGameResponse> Client::EndGame(const v1::EndGameRequest& request) {
  return connection_->Call(&v1::GameService::Stub::EndGame, request, stop_);
}

absl::StatusOr<v1::GetSecretsResponse> Client::GetSecrets(const v1::GetSecretsRequest& request) {
  return connection_->Call(&v1::GameService::Stub::GetSecrets, request, stop_);
}

absl::StatusOr<v1::AnalyzePositionResponse> Client::AnalyzePosition(
    const v1::AnalyzePositionRequest& request) {
  return connection_->Call(&v1::AnalysisService::Stub::AnalyzePosition, request, stop_);
}

absl::StatusOr<v1::DescribePositionResponse> Client::DescribePosition(
    const v1::DescribePositionRequest& request) {
  return connection_->Call(&v1::AnalysisService::Stub::DescribePosition, request, stop_);
}

absl::Status Client::ReviewGame(const v1::ReviewGameRequest& request,
                                const std::function<void(const v1::ReviewGameResponse&)>& on_move,
                                const std::stop_token& stop) {
  int passed_on = 0;
  const auto pass_on = [&](const v1::ReviewGameResponse& message) {
    if (message.move_number() <= passed_on) return false;
    passed_on = message.move_number();
    on_move(message);
    return true;
  };
  return connection_->Stream(&v1::AnalysisService::Stub::ReviewGame, request, pass_on, stop);
}

absl::Status Client::WatchGame(v1::WatchGameRequest request,
                               const std::function<void(const v1::WatchGameResponse&)>& on_version,
                               const std::stop_token& stop) {
  return connection_->Watch(std::move(request), on_version, stop);
}

absl::Status Client::WatchFeed(v1::WatchFeedRequest request,
                               const std::function<void(const v1::WatchFeedResponse&)>& on_message,
                               const std::stop_token& stop) {
  const auto pass_on = [&](const v1::WatchFeedResponse& message) {
    request.set_cursor(message.cursor());
    on_message(message);
    return true;
  };
  return connection_->Stream(&v1::GameService::Stub::WatchFeed, request, pass_on, stop);
}

}  // namespace tictactoe::client
