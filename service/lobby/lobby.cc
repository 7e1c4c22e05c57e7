// The lobby's feature: LobbyService, and a player's seeks.
#include "absl/strings/str_cat.h"
#include "service/api/player_tokens.h"
#include "service/api/tokens.h"
#include "service/app/feature.h"
#include "service/lobby/matchmaker.h"
#include "service/lobby/views.h"

namespace tictactoe::service {
namespace {

absl::StatusOr<SeekTerms> ReadSeekTerms(const v1::CreateSeekRequest& request) {
  SeekTerms terms = {.rated = request.rated()};
  ASSIGN_OR_RETURN(terms.rules, ReadRules(request.variant(), request.tiebreak()));
  ASSIGN_OR_RETURN(terms.time_control, ReadArrangedTimeControl(request.time_control()));
  if (terms.rated) terms.time_control = WithLimitForRated(terms.time_control);
  ASSIGN_OR_RETURN(terms.room, ReadRoom(request.room()));
  if (!request.opponent_id().empty()) {
    ASSIGN_OR_RETURN(terms.opponent, ReadId("opponent_id", request.opponent_id()));
    terms.room.clear();  // The opponent may not have been told it.
  }
  return terms;
}

absl::StatusOr<std::vector<TopicId>> TopicsOfSeeksOf(SqlConnection& sql, const PlayerId& player) {
  ASSIGN_OR_RETURN(
      const std::vector<Seek> seeks,
      SelectSeeks(sql, "(player = $1 OR opponent = $1) AND closed IS NULL", {player.ToBytes()}));
  std::vector<TopicId> topics;
  for (const Seek& seek : seeks) AddTopicsOf(seek, topics);
  return topics;
}

class Lobby {
 public:
  explicit Lobby(Core& core)
      : core_(core),
        matchmaker_({core.store, core.notices, core.recorder, core.maker, core.presence,
                     core.directory, core.metrics, core.options.new_id,
                     core.options.claim_after / 2}) {
    core.recorder.AddRiderSource(AddLobbyRiders);
    core.jobs.Add(kPoolJob, std::bind_front(&Matchmaker::Run, &matchmaker_));
    core.directory.parts.push_back({.show = std::bind_front(&Lobby::ShowSeeks, this),
                                    .topics = TopicsOfSeeksOf,
                                    .erase = std::bind_front(&Lobby::Erase, this)});
    core.api.AddService({
        HandlerFor(this, &Lobby::CreateSeek, {"POST", "/v1/seeks"}),
        HandlerFor(this, &Lobby::AcceptSeek, {"POST", "/v1/seeks:accept"}),
        HandlerFor(this, &Lobby::CancelSeek, {"POST", "/v1/seeks:cancel"}),
        HandlerFor(this, &Lobby::WatchLobby, {"POST", "/v1/lobby:watch"}, Use::kWatch),
    });
  }

 private:
  using Done = Task<absl::Status>;

  Done CreateSeek(const Call& call, const v1::CreateSeekRequest& request,
                  v1::CreateSeekResponse& response) {
    CO_ASSIGN_OR_RETURN(const SeekTerms terms, ReadSeekTerms(request));
    CO_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
    CO_RETURN_IF_ERROR(CheckCanRate(core_.roster, terms.rated));
    CO_ASSIGN_OR_RETURN(const Identity player,
                        co_await core_.roster.Identify(call, request.player_token()));
    if (terms.opponent == player.id) co_return InvalidField("opponent_id", "It is your own id.");
    const GameId id = request.request_id().empty()
                          ? core_.options.new_id()
                          : IdFrom(Verifier::OfPlayer(player.id), request.request_id());
    const Seek wanted = {.id = id, .player = player.id, .terms = terms, .created = call.arrival};
    CO_ASSIGN_OR_RETURN(const Seek seek, co_await Add(call, wanted));
    if (seek.terms != terms) {
      co_return Refuse(Reason::kRequestIdReused,
                       "This request_id made a seek with other settings. Use a new one.");
    }
    co_return co_await Describe(call, seek, *response.mutable_seek());
  }

  // Gives the seek that has that id afterwards.
  Task<absl::StatusOr<Seek>> Add(const Call& call, Seek seek) {
    const std::set<PlayerId> players = {seek.player, seek.terms.opponent.value_or(seek.player)};
    const auto find_players = [&](SqlConnection& sql) {
      return core_.directory.FindProfiles(sql, std::vector(players.begin(), players.end()));
    };
    CO_ASSIGN_OR_RETURN(Profiles profiles, co_await core_.store.reads.Query(call, find_players));
    if (profiles.size() < players.size()) co_return PlayerNotFound();
    const v1::Profile& profile = profiles[seek.player];
    seek.pool = PoolOf(seek.terms, profile.engine(), seek.id);
    seek.rating = static_cast<int>(RatingValueOf(profile, ToProto(seek.terms.rules.variant)));

    SqlStatements statements = {{.kind = SqlStatement::kStartOfConditions}};
    for (const PlayerId& player : players)
      statements.push_back(core_.directory.player_is_there(player));
    const size_t insertion = statements.size();
    const Job job = {kPoolJob, seek.pool.ToBytes()};
    statements.insert(statements.end(), {InsertSeekIfHeld(seek), LeaveJobNowIfHeld(job),
                                         ForgetOldClosedSeeks(call.arrival)});
    std::vector<TopicId> topics;
    AddTopicsOf(seek, topics);
    CO_ASSIGN_OR_RETURN(const auto results, co_await core_.notices.Write(call, statements, topics));
    core_.jobs.Hurry(kPoolJob);
    if (results[insertion].changed == 1) co_return seek;

    const absl::StatusOr<Seek> first = co_await Find(call, seek.id);
    if (!absl::IsNotFound(first.status())) co_return first;
    if (results[insertion - 1].changed == 0) co_return PlayerNotFound();
    co_return Refuse(Reason::kTooManySeeks,
                     absl::StrCat("You have ", kMostOpenSeeks, " seeks open. Cancel one first."));
  }

  Done AcceptSeek(const Call& call, const v1::AcceptSeekRequest& request,
                  v1::AcceptSeekResponse& response) {
    CO_ASSIGN_OR_RETURN(const GameId id, ReadId("seek_id", request.seek_id()));
    CO_ASSIGN_OR_RETURN(const Identity player,
                        co_await core_.roster.Identify(call, request.player_token()));
    CO_ASSIGN_OR_RETURN(const GamePtr game, co_await matchmaker_.Accept(call, id, player.id));
    WriteGame(*game, *response.mutable_game());
    co_return absl::OkStatus();
  }

  Done CancelSeek(const Call& call, const v1::CancelSeekRequest& request,
                  v1::CancelSeekResponse& response) {
    CO_ASSIGN_OR_RETURN(const GameId id, ReadId("seek_id", request.seek_id()));
    CO_ASSIGN_OR_RETURN(const Identity player,
                        co_await core_.roster.Identify(call, request.player_token()));
    CO_ASSIGN_OR_RETURN(Seek seek, co_await Find(call, id));
    const bool is_theirs = seek.player == player.id;
    if (!is_theirs && !seek.terms.opponent) {
      co_return Refuse(Reason::kBadToken, "This seek is another player's.");
    }
    if (!is_theirs && seek.terms.opponent != player.id) co_return SeekNotFound();
    if (seek.state == SeekState::kOpen) {
      const SqlStatements close = {
          CloseSeek(id, is_theirs ? SeekState::kCancelled : SeekState::kDeclined, call.arrival)};
      std::vector<TopicId> topics;
      AddTopicsOf(seek, topics);
      CO_RETURN_IF_ERROR((co_await core_.notices.Write(call, close, topics)).status());
      CO_ASSIGN_OR_RETURN(seek, co_await Find(call, id));
    }
    co_return co_await Describe(call, seek, *response.mutable_seek());
  }

  Done WatchLobby(const Call& call, const v1::WatchLobbyRequest& request, Exchange& stream) {
    CO_ASSIGN_OR_RETURN(const std::string name, ReadRoom(request.room()));
    const GameId room = RoomIdOf(name);
    const SharedStates::Subject subject = {LobbyTopic(room),
                                           std::bind_front(&Lobby::Look, this, room),
                                           EncodeHeartbeatOf<v1::WatchLobbyResponse>};
    co_return co_await core_.states.Serve(call, stream, subject);
  }

  absl::StatusOr<SharedStates::State> Look(const GameId& room, SqlConnection& sql) const {
    auto lobby = std::make_shared<v1::WatchLobbyResponse>();
    RETURN_IF_ERROR(WriteLobby(sql, core_.directory, core_.store.retention(), room, *lobby));
    return lobby;
  }

  Task<absl::StatusOr<Seek>> Find(const Call& call, const GameId& id) {
    const auto find = [&id](SqlConnection& sql) { return FindSeek(sql, id); };
    co_return co_await core_.store.reads.Query(call, find);
  }

  Done Describe(const Call& call, const Seek& seek, v1::Seek& out) {
    SeekList one;
    const auto write = [&](SqlConnection& sql) {
      return WriteSeeks(sql, core_.directory, {&seek, 1}, one);
    };
    CO_RETURN_IF_ERROR(co_await core_.store.reads.Query(call, write));
    if (one.empty()) co_return SeekNotFound();
    out = one[0];
    co_return absl::OkStatus();
  }

  absl::Status ShowSeeks(SqlConnection& sql, const PlayerId& player,
                         v1::WatchPlayerResponse& out) const {
    return WriteSeeksOf(sql, core_.directory, player, core_.loops.clock().Now(),
                        *out.mutable_seeks());
  }

  Done Erase(const Call& call, const PlayerId& player) {
    const auto find = [&player](SqlConnection& sql) { return TopicsOfSeeksOf(sql, player); };
    CO_ASSIGN_OR_RETURN(const auto topics, co_await core_.store.reads.SlowQuery(call, find));
    const SqlStatements statements = {
        {"DELETE FROM seeks WHERE player = $1 OR opponent = $1", {player.ToBytes()}},
        {"DELETE FROM quick_games WHERE player = $1", {player.ToBytes()}}};
    co_return (co_await core_.notices.Write(call, statements, topics)).status();
  }

  Core& core_;
  Matchmaker matchmaker_;
};

const RegisterFeature kLobby({.schema = LobbySchema(),
                              .attach = [](Core& core) { core.Make<Lobby>(); }});

}  // namespace
}  // namespace tictactoe::service
