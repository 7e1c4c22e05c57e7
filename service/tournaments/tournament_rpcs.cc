#include "service/tournaments/tournament_rpcs.h"

#include "service/api/call_log.h"
#include "service/api/player_tokens.h"
#include "service/api/tokens.h"
#include "service/tournaments/requests.h"
#include "service/tournaments/views.h"
#include "tictactoe/engine/levels.h"

namespace tictactoe::service {
namespace {

template <typename Request>
absl::StatusOr<GameId> ReadTournamentId(const Request& request) {
  return ReadId("tournament_id", request.tournament_id());
}

// Whom an organiser's request to join or to leave is about.
template <typename Request>
absl::StatusOr<PlayerId> ReadEntrantId(const Request& request) {
  ASSIGN_OR_RETURN(const GameId id, ReadTournamentId(request));
  if ((request.bot_level() == 0) == request.player_id().empty()) {
    return InvalidField("player_token",
                        "Give this, or else owner_token with bot_level or player_id.");
  }
  if (request.bot_level() == 0) return ReadPlayerId(request.player_id());
  if (request.bot_level() < 1 || request.bot_level() > kMaxLevel) {
    return InvalidField("bot_level", "Give a level from 1 to 10.");
  }
  return PublicIdOfBot(id, request.bot_level());
}

template <typename Request>
absl::Status CheckIsOnlyAPlayers(const Request& request) {
  if (request.bot_level() == 0 && request.player_id().empty()) return absl::OkStatus();
  return InvalidField("player_token", "Give this without bot_level or player_id.");
}

// Enough to tell callers apart, and too little to keep a caller's address for ever.
uint16_t BotShareOf(const Call& call) {
  const GameId digest = DeriveId(GameId(), call.party);
  return static_cast<uint16_t>(digest.bytes[0] << 8 | digest.bytes[1]);
}

absl::Status NeverEntered() {
  return Refuse(Reason::kPlayerNotFound, "That player has not been in this tournament.");
}

}  // namespace

std::vector<Handler> TournamentRpcs::Handlers() {
  using Self = TournamentRpcs;
  return {
      HandlerFor(this, &Self::CreateTournament, {"POST", "/v1/tournaments"}),
      HandlerFor(this, &Self::JoinTournament, {"POST", "/v1/tournaments:join"}),
      HandlerFor(this, &Self::LeaveTournament, {"POST", "/v1/tournaments:leave"}),
      HandlerFor(this, &Self::StartTournament, {"POST", "/v1/tournaments:start"}),
      HandlerFor(this, &Self::EndTournament, {"POST", "/v1/tournaments:end"}),
      HandlerFor(this, &Self::SetResult, {"POST", "/v1/tournaments:setResult"}),
      HandlerFor(this, &Self::GetTournament, {"GET", "/v1/tournament"}),
      HandlerFor(this, &Self::WatchTournament, {"GET", "/v1/tournament/events"}, Use::kWatch),
      HandlerFor(this, &Self::ExportStandings,
                 {"GET", "/v1/tournament/standings", /*gives_file=*/true}),
  };
}

TournamentRpcs::Done TournamentRpcs::CreateTournament(const Call& call,
                                                      const v1::CreateTournamentRequest& request,
                                                      v1::CreateTournamentResponse& response) {
  CO_RETURN_IF_ERROR(CheckChosenToken("owner_token", request.owner_token()));
  CO_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  CO_RETURN_IF_ERROR(CheckCanRate(core_.roster, request.rated()));
  CO_ASSIGN_OR_RETURN(const TournamentTerms terms, ReadTournamentTerms(request, call.arrival));
  const Verifier owner = Owner(request.owner_token()).key();
  const GameId id =
      request.request_id().empty() ? core_.options.new_id() : IdFrom(owner, request.request_id());
  const TournamentHead head = {.id = id,
                               .owner = owner,
                               .created = call.arrival,
                               .terms = terms,
                               .rounds = terms.rounds,
                               .bot_share = BotShareOf(call)};
  const Tournament wanted = {head};

  const std::vector<TopicId> topics = {LobbyTopic(RoomIdOf(terms.room))};
  SqlStatements statements = InsertTournament(wanted);
  core_.notices.AddLog(topics, statements);
  const auto create = [&](SqlConnection& sql) -> absl::StatusOr<StoredTournament> {
    if (sql.HasRoom()) RETURN_IF_ERROR(sql.Transact(SqlConnection::kWrite, statements).status());
    return LoadTournament(sql, id);
  };
  const absl::StatusOr<StoredTournament> stored =
      co_await core_.store.committer.Write(call, create);
  core_.notices.Announce(topics);
  if (absl::IsNotFound(stored.status())) co_return DiskNearlyFull(0);
  CO_RETURN_IF_ERROR(stored.status());
  if (stored->tournament.terms != terms) {
    co_return Refuse(Reason::kRequestIdReused,
                     "This request_id made a tournament with other settings. Use a new one.");
  }
  const std::string& public_url = core_.options.games.public_url;
  if (!public_url.empty()) response.set_web_url(public_url + "/?tournament=" + id.ToString());
  co_return co_await Describe(call, id, *response.mutable_tournament());
}

template <typename Request, typename Response>
TournamentRpcs::Done TournamentRpcs::Organise(const Call& call, const Request& request,
                                              const Director::Edit& edit, Response& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadTournamentId(request));
  if (call.admin) {
    const std::string name(Request::descriptor()->name());
    LogAdminAct(call, name.substr(0, name.rfind("Request")), id.ToString());
  }
  const Verifier owner = Owner(request.owner_token()).key();
  const Director::Edit if_allowed = [&](Tournament& tournament) {
    if (call.admin || tournament.owner == owner) return edit(tournament);
    return Refuse(Reason::kBadToken,
                  "owner_token is not the one that this tournament was made with.");
  };
  CO_RETURN_IF_ERROR(co_await director_.Apply(call, id, if_allowed));
  const absl::StatusOr<absl::Time> advanced = co_await director_.Advance(call, id);
  advanced.IgnoreError();  // Whatever has failed, the edit stands and the job does the rest.
  co_return co_await Describe(call, id, *response.mutable_tournament());
}

TournamentRpcs::Done TournamentRpcs::JoinTournament(const Call& call,
                                                    const v1::JoinTournamentRequest& request,
                                                    v1::JoinTournamentResponse& response) {
  if (request.player_token().empty()) {
    CO_ASSIGN_OR_RETURN(const PlayerId who, ReadEntrantId(request));
    if (request.bot_level() != 0) CO_RETURN_IF_ERROR(core_.bots.CheckRoom(call));
    const Director::Edit enter = [&](Tournament& tournament) {
      Entrant entrant = {.bot_level = request.bot_level()};
      if (entrant.bot_level == 0) {
        const std::optional<int> place = FindEntrant(tournament, who);
        if (place) entrant = tournament.entrants[*place];
        if (!entrant.player && entrant.bot_level == 0) return NeverEntered();
      }
      return Enter(tournament, entrant, /*by_organiser=*/true);
    };
    co_return co_await Organise(call, request, enter, response);
  }

  CO_ASSIGN_OR_RETURN(const GameId id, ReadTournamentId(request));
  CO_RETURN_IF_ERROR(CheckIsOnlyAPlayers(request));
  CO_ASSIGN_OR_RETURN(const Identity player,
                      co_await core_.roster.Identify(call, request.player_token()));
  const auto find = [&](SqlConnection& sql) {
    return core_.directory.FindProfiles(sql, {&player.id, 1});
  };
  CO_ASSIGN_OR_RETURN(Profiles profiles, co_await core_.store.reads.Query(call, find));
  const Director::Edit enter = [&](Tournament& tournament) {
    const double rating =
        RatingValueOf(profiles[player.id], ToProto(tournament.terms.rules.variant));
    return Enter(tournament, {.player = player.id, .rating = static_cast<int>(rating)},
                 /*by_organiser=*/false);
  };
  CO_RETURN_IF_ERROR(co_await director_.Apply(call, id, enter, player.id));
  co_return co_await Describe(call, id, *response.mutable_tournament());
}

TournamentRpcs::Done TournamentRpcs::LeaveTournament(const Call& call,
                                                     const v1::LeaveTournamentRequest& request,
                                                     v1::LeaveTournamentResponse& response) {
  const bool by_organiser = request.player_token().empty();
  PlayerId who;
  const Director::Edit leave = [&](Tournament& tournament) {
    if (const std::optional<int> place = FindEntrant(tournament, who))
      Leave(tournament, *place, by_organiser);
    return absl::OkStatus();
  };
  if (by_organiser) {
    CO_ASSIGN_OR_RETURN(who, ReadEntrantId(request));
    co_return co_await Organise(call, request, leave, response);
  }

  CO_ASSIGN_OR_RETURN(const GameId id, ReadTournamentId(request));
  CO_RETURN_IF_ERROR(CheckIsOnlyAPlayers(request));
  CO_ASSIGN_OR_RETURN(const Identity player,
                      co_await core_.roster.Identify(call, request.player_token()));
  who = player.id;
  CO_RETURN_IF_ERROR(co_await director_.Apply(call, id, leave));
  co_return co_await Describe(call, id, *response.mutable_tournament());
}

TournamentRpcs::Done TournamentRpcs::StartTournament(const Call& call,
                                                     const v1::StartTournamentRequest& request,
                                                     v1::StartTournamentResponse& response) {
  const Director::Edit begin = Begin;
  co_return co_await Organise(call, request, begin, response);
}

TournamentRpcs::Done TournamentRpcs::EndTournament(const Call& call,
                                                   const v1::EndTournamentRequest& request,
                                                   v1::EndTournamentResponse& response) {
  const Director::Edit end = [](Tournament& tournament) {
    End(tournament);
    return absl::OkStatus();
  };
  co_return co_await Organise(call, request, end, response);
}

TournamentRpcs::Done TournamentRpcs::SetResult(const Call& call,
                                               const v1::SetResultRequest& request,
                                               v1::SetResultResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId game, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const Result result, ReadResult(request.result()));
  const Director::Edit correct = [&](Tournament& tournament) {
    return Correct(tournament, game, result);
  };
  co_return co_await Organise(call, request, correct, response);
}

TournamentRpcs::Done TournamentRpcs::GetTournament(const Call& call,
                                                   const v1::GetTournamentRequest& request,
                                                   v1::GetTournamentResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadTournamentId(request));
  co_return co_await Describe(call, id, *response.mutable_tournament());
}

TournamentRpcs::Done TournamentRpcs::WatchTournament(const Call& call,
                                                     const v1::WatchTournamentRequest& request,
                                                     Exchange& stream) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadTournamentId(request));
  const SharedStates::Subject subject = {
      request.boards() ? BoardsTopic(id) : StandingsTopic(id),
      std::bind_front(&TournamentRpcs::Look, this, id, request.boards()),
      EncodeHeartbeatOf<v1::WatchTournamentResponse>};
  co_return co_await core_.states.Serve(call, stream, subject);
}

TournamentRpcs::Done TournamentRpcs::ExportStandings(const Call& call,
                                                     const v1::ExportStandingsRequest& request,
                                                     v1::ExportStandingsResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadTournamentId(request));
  v1::Tournament tournament;
  CO_RETURN_IF_ERROR(co_await Describe(call, id, tournament));
  response.set_content_type("text/csv; charset=utf-8");
  response.set_data(StandingsAsCsv(tournament));
  co_return absl::OkStatus();
}

TournamentRpcs::Done TournamentRpcs::Describe(const Call& call, const GameId& id,
                                              v1::Tournament& out) {
  const auto describe = [&](SqlConnection& sql) -> absl::Status {
    ASSIGN_OR_RETURN(const StoredTournament stored, LoadTournament(sql, id));
    return WriteTournament(sql, core_.directory, stored, out);
  };
  co_return co_await core_.store.reads.SlowQuery(call, describe);
}

absl::StatusOr<SharedStates::State> TournamentRpcs::Look(const GameId& id, bool boards,
                                                         SqlConnection& sql) const {
  auto state = std::make_shared<v1::WatchTournamentResponse>();
  ASSIGN_OR_RETURN(const StoredTournament stored, LoadTournament(sql, id));
  RETURN_IF_ERROR(WriteTournament(sql, core_.directory, stored, *state->mutable_tournament()));
  if (boards)
    RETURN_IF_ERROR(WriteBoards(sql, core_.store.retention(), stored, *state->mutable_games()));
  return state;
}

}  // namespace tictactoe::service
