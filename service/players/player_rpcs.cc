#include "service/players/player_rpcs.h"

#include "absl/strings/escaping.h"
#include "service/api/call_log.h"
#include "service/api/convert.h"

namespace tictactoe::service {
namespace {

absl::Status IdAndToken() {
  return InvalidField("player_id", "Give this or player_token, and not both.");
}

std::string WriteNamePlace(const Accounts::NamePlace& place) {
  return absl::WebSafeBase64Escape(place.id.ToBytes() + place.name_key);
}

absl::StatusOr<std::optional<Accounts::NamePlace>> ReadNamePlace(const std::string& token) {
  if (token.empty()) return std::optional<Accounts::NamePlace>();
  std::string bytes;
  absl::WebSafeBase64Unescape(token, &bytes);
  const std::optional<PlayerId> id = PlayerId::FromBytes(bytes.substr(0, sizeof(PlayerId)));
  if (!id) return InvalidField("page_token", "Send the last page's next_page_token unchanged.");
  return std::optional(Accounts::NamePlace{bytes.substr(sizeof(PlayerId)), *id});
}

}  // namespace

std::vector<Handler> PlayerRpcs::Handlers() {
  return {
      HandlerFor(this, &PlayerRpcs::CreatePlayer, {"POST", "/v1/players"}),
      HandlerFor(this, &PlayerRpcs::GetPlayer, {"POST", "/v1/players:get"}),
      HandlerFor(this, &PlayerRpcs::UpdatePlayer, {"POST", "/v1/players:update"}),
      HandlerFor(this, &PlayerRpcs::DeletePlayer, {"POST", "/v1/players:delete"}),
      HandlerFor(this, &PlayerRpcs::CreateLinkCode, {"POST", "/v1/players:link"}),
      HandlerFor(this, &PlayerRpcs::RedeemLinkCode, {"POST", "/v1/players:redeem"}),
      HandlerFor(this, &PlayerRpcs::SignOut, {"POST", "/v1/players:signOut"}),
      HandlerFor(this, &PlayerRpcs::WatchPlayer, {"POST", "/v1/players:watch"}, Use::kWatch),
      HandlerFor(this, &PlayerRpcs::SetPushEndpoint, {"POST", "/v1/players:push"}),
      HandlerFor(this, &PlayerRpcs::ListPlayers, {"POST", "/v1/players:list"}),
  };
}

Task<absl::StatusOr<Actor>> PlayerRpcs::ActorOfToken(const Call& call, const std::string& token) {
  const std::string device = HashOfSecret(token);
  CO_ASSIGN_OR_RETURN(const Profile profile, co_await parts_.accounts.FindByDevice(call, device));
  co_return Actor{profile.id, device};
}

template <typename Request>
Task<absl::StatusOr<Actor>> PlayerRpcs::ActorOf(const Call& call, std::string_view method,
                                                const Request& request) {
  if (request.player_id().empty()) co_return co_await ActorOfToken(call, request.player_token());
  if (!call.admin) co_return OnlyAnAdminMay("act for a player by their id");
  if (!request.player_token().empty()) co_return IdAndToken();
  CO_ASSIGN_OR_RETURN(const PlayerId player, ReadPlayerId(request.player_id()));
  LogAdminAct(call, method, player.ToString());
  co_return Actor{player, std::nullopt};
}

PlayerRpcs::Done PlayerRpcs::CreatePlayer(const Call& call, const v1::CreatePlayerRequest& request,
                                          v1::CreatePlayerResponse& response) {
  CO_RETURN_IF_ERROR(CheckChosenToken("player_token", request.player_token()));
  CO_ASSIGN_OR_RETURN(const std::string name, CheckName("name", request.name()));
  const std::string device = HashOfSecret(request.player_token());
  const Profile wanted = {
      .id = parts_.new_id(), .name = name, .engine = request.engine(), .created = call.arrival};
  CO_ASSIGN_OR_RETURN(const Profile profile, co_await parts_.accounts.Create(call, device, wanted));
  co_return co_await parts_.accounts.Describe(call, profile, *response.mutable_profile());
}

PlayerRpcs::Done PlayerRpcs::GetPlayer(const Call& call, const v1::GetPlayerRequest& request,
                                       v1::GetPlayerResponse& response) {
  if (request.player_token().empty()) {
    CO_ASSIGN_OR_RETURN(const PlayerId player, ReadPlayerId(request.player_id()));
    CO_ASSIGN_OR_RETURN(const Profile profile, co_await parts_.accounts.Find(call, player));
    co_return co_await parts_.accounts.Describe(call, profile, *response.mutable_profile());
  }
  if (!request.player_id().empty()) co_return IdAndToken();
  const std::string device = HashOfSecret(request.player_token());
  CO_ASSIGN_OR_RETURN(const Profile profile, co_await parts_.accounts.FindByDevice(call, device));
  CO_RETURN_IF_ERROR(co_await parts_.accounts.Describe(call, profile, *response.mutable_profile()));
  if (parts_.pusher != nullptr) {
    CO_ASSIGN_OR_RETURN(const VapidKey key, co_await parts_.pusher->Key(call));
    response.set_push_key(key.PublicKey());
  }
  co_return absl::OkStatus();
}

PlayerRpcs::Done PlayerRpcs::UpdatePlayer(const Call& call, const v1::UpdatePlayerRequest& request,
                                          v1::UpdatePlayerResponse& response) {
  CO_ASSIGN_OR_RETURN(const std::string name, CheckName("name", request.name()));
  CO_ASSIGN_OR_RETURN(const Actor actor, co_await ActorOf(call, "UpdatePlayer", request));
  CO_ASSIGN_OR_RETURN(const Profile profile, co_await parts_.accounts.Rename(call, actor, name));
  co_return co_await parts_.accounts.Describe(call, profile, *response.mutable_profile());
}

PlayerRpcs::Done PlayerRpcs::DeletePlayer(const Call& call, const v1::DeletePlayerRequest& request,
                                          v1::DeletePlayerResponse& /*response*/) {
  const absl::StatusOr<Actor> actor = co_await ActorOf(call, "DeletePlayer", request);
  absl::Status status = actor.status();
  if (actor.ok()) status = co_await parts_.accounts.Delete(call, *actor);
  const bool is_a_repeat = FactsOf(status)["retired"] == "erased";
  co_return is_a_repeat ? absl::OkStatus() : status;
}

PlayerRpcs::Done PlayerRpcs::CreateLinkCode(const Call& call,
                                            const v1::CreateLinkCodeRequest& request,
                                            v1::CreateLinkCodeResponse& response) {
  CO_ASSIGN_OR_RETURN(const Actor actor, co_await ActorOf(call, "CreateLinkCode", request));
  CO_ASSIGN_OR_RETURN(const std::string code, co_await parts_.codes.Create(call, actor));
  response.set_code(code);
  WriteTime(call.arrival + LinkCodes::kLife, *response.mutable_expire_time());
  if (!parts_.public_url.empty())
    response.set_web_url(parts_.public_url + "/?view=player#link=" + code);
  co_return absl::OkStatus();
}

PlayerRpcs::Done PlayerRpcs::RedeemLinkCode(const Call& call,
                                            const v1::RedeemLinkCodeRequest& request,
                                            v1::RedeemLinkCodeResponse& response) {
  CO_RETURN_IF_ERROR(CheckChosenToken("player_token", request.player_token()));
  const std::string device = HashOfSecret(request.player_token());
  CO_ASSIGN_OR_RETURN(const Profile profile,
                      co_await parts_.codes.Redeem(call, request.code(), device));
  co_return co_await parts_.accounts.Describe(call, profile, *response.mutable_profile());
}

PlayerRpcs::Done PlayerRpcs::SignOut(const Call& call, const v1::SignOutRequest& request,
                                     v1::SignOutResponse& /*response*/) {
  const absl::StatusOr<Actor> actor = co_await ActorOfToken(call, request.player_token());
  absl::Status status = actor.status();
  if (actor.ok()) status = co_await parts_.accounts.SignOut(call, *actor, request.other_devices());
  const bool is_a_repeat = !request.other_devices() && FactsOf(status).contains("retired");
  co_return is_a_repeat ? absl::OkStatus() : status;
}

PlayerRpcs::Done PlayerRpcs::WatchPlayer(const Call& call, const v1::WatchPlayerRequest& request,
                                         Exchange& stream) {
  PlayerStream games(parts_.stream, call, stream);
  ++open_streams_;
  const absl::Status end = co_await games.Run(HashOfSecret(request.player_token()));
  --open_streams_;
  co_return end;
}

PlayerRpcs::Done PlayerRpcs::SetPushEndpoint(const Call& call,
                                             const v1::SetPushEndpointRequest& request,
                                             v1::SetPushEndpointResponse& /*response*/) {
  CO_ASSIGN_OR_RETURN(const Actor actor, co_await ActorOfToken(call, request.player_token()));
  if (!request.endpoint().empty()) {
    if (parts_.pusher == nullptr) {
      co_return Refuse(
          Reason::kNotAllowed,
          "This server sends no Web Push. That needs an https --public_url, and --push_hosts.");
    }
    CO_RETURN_IF_ERROR(parts_.pusher->hosts().Check(request.endpoint()).status());
  }
  co_return co_await parts_.accounts.SetEndpoint(call, actor, request.endpoint());
}

PlayerRpcs::Done PlayerRpcs::ListPlayers(const Call& call, const v1::ListPlayersRequest& request,
                                         v1::ListPlayersResponse& response) {
  const bool names_a_ladder = request.variant() != v1::VARIANT_UNSPECIFIED || request.engines();
  if (request.name_prefix().empty() && (names_a_ladder || !call.admin)) {
    if (!parts_.directory.list_ladder) co_return absl::OkStatus();
    co_return co_await parts_.directory.list_ladder(call, request, response);
  }
  if (!call.admin) co_return OnlyAnAdminMay("find players by name");
  if (names_a_ladder) co_return InvalidField("name_prefix", "A ladder cannot be searched by name.");
  CO_ASSIGN_OR_RETURN(const int size, ReadPageSize(request.page_size()));
  CO_ASSIGN_OR_RETURN(const auto from, ReadNamePlace(request.page_token()));
  LogAdminAct(call, "ListPlayers");
  CO_ASSIGN_OR_RETURN(const Accounts::NamePage page,
                      co_await parts_.accounts.List(call, request.name_prefix(), from, size));
  for (const Profile& profile : page.profiles) {
    CO_RETURN_IF_ERROR(co_await parts_.accounts.Describe(call, profile, *response.add_profiles()));
  }
  if (page.next) response.set_next_page_token(WriteNamePlace(*page.next));
  co_return absl::OkStatus();
}

}  // namespace tictactoe::service
