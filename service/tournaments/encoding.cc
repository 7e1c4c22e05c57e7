#include "service/tournaments/encoding.h"

#include <zlib.h>

#include "absl/strings/str_cat.h"
#include "service/tournaments/stored_tournament.pb.h"

namespace tictactoe::service {
namespace {

constexpr size_t kChecksumDigits = 8;

// The bits of an outcome.
constexpr int kResultBits = 7;
constexpr int kXWasAbsent = 8;
constexpr int kOWasAbsent = 16;
constexpr int kNeverMade = 32;

std::string ChecksumOf(std::string_view bytes) {
  const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return absl::StrCat(absl::Hex(sum, absl::kZeroPad8));
}

std::string Seal(const google::protobuf::MessageLite& message) {
  const std::string bytes = message.SerializeAsString();
  return ChecksumOf(bytes) + bytes;
}

bool Unseal(std::string_view sealed, google::protobuf::MessageLite& message) {
  const std::string_view bytes = sealed.substr(std::min(kChecksumDigits, sealed.size()));
  return sealed.starts_with(ChecksumOf(bytes)) &&
         message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

}  // namespace

int EncodeOutcome(const GameOutcome& outcome) {
  int number = static_cast<int>(outcome.result);
  if (outcome.absent) number |= *outcome.absent == Mark::kX ? kXWasAbsent : kOWasAbsent;
  return outcome.was_made ? number : number | kNeverMade;
}

GameOutcome DecodeOutcome(int64_t number) {
  GameOutcome outcome = {.result = static_cast<Result>(number & kResultBits),
                         .was_made = (number & kNeverMade) == 0};
  if ((number & kXWasAbsent) != 0) outcome.absent = Mark::kX;
  if ((number & kOWasAbsent) != 0) outcome.absent = Mark::kO;
  return outcome;
}

std::string EncodeHead(const TournamentHead& head) {
  const TournamentTerms& terms = head.terms;
  stored::TournamentHead out;
  out.set_id(head.id.ToBytes());
  out.set_owner(head.owner.ToBytes());
  out.set_created(absl::ToUnixMicros(head.created));
  out.set_bot_share(head.bot_share);
  out.set_name(terms.name);
  out.set_room(terms.room);
  out.set_round_robin(terms.system == TournamentSystem::kRoundRobin);
  out.set_chosen_rounds(terms.rounds);
  out.set_one_game(terms.games_per_pairing == 1);
  if (terms.start_time != absl::InfiniteFuture())
    out.set_start_time(absl::ToUnixMicros(terms.start_time));
  out.set_ultimate(terms.rules.variant == Variant::kUltimate);
  out.set_most_boards(terms.rules.tiebreak == Tiebreak::kMostBoards);
  out.set_initial(absl::ToInt64Microseconds(terms.time_control.initial));
  out.set_increment(absl::ToInt64Microseconds(terms.time_control.increment));
  out.set_per_move(absl::ToInt64Microseconds(terms.time_control.per_move));
  out.set_first_move(absl::ToInt64Microseconds(terms.time_control.first_move));
  out.set_forgive_outages(terms.time_control.forgive_outages);
  out.set_rated(terms.rated);
  out.set_state(static_cast<uint32_t>(head.state));
  out.set_rounds(head.rounds);
  out.set_round(head.round);
  out.set_player_count(head.player_count);
  return Seal(out);
}

std::optional<TournamentHead> DecodeHead(std::string_view head) {
  stored::TournamentHead in;
  Verifier owner;
  if (!Unseal(head, in) || in.owner().size() != owner.bytes.size()) return std::nullopt;
  std::ranges::copy(in.owner(), owner.bytes.begin());
  const TournamentTerms terms = {
      .name = in.name(),
      .room = in.room(),
      .system = in.round_robin() ? TournamentSystem::kRoundRobin : TournamentSystem::kSwiss,
      .rounds = in.chosen_rounds(),
      .games_per_pairing = in.one_game() ? 1 : 2,
      .start_time =
          in.has_start_time() ? absl::FromUnixMicros(in.start_time()) : absl::InfiniteFuture(),
      .rules = {in.ultimate() ? Variant::kUltimate : Variant::kClassic,
                in.most_boards() ? Tiebreak::kMostBoards : Tiebreak::kNone},
      .time_control = {.initial = absl::Microseconds(in.initial()),
                       .increment = absl::Microseconds(in.increment()),
                       .per_move = absl::Microseconds(in.per_move()),
                       .first_move = absl::Microseconds(in.first_move()),
                       .forgive_outages = in.forgive_outages()},
      .rated = in.rated()};
  return TournamentHead{.id = GameId::FromBytes(in.id()).value_or(GameId()),
                        .owner = owner,
                        .created = absl::FromUnixMicros(in.created()),
                        .terms = terms,
                        .state = static_cast<TournamentState>(in.state()),
                        .rounds = in.rounds(),
                        .round = in.round(),
                        .player_count = in.player_count(),
                        .bot_share = static_cast<uint16_t>(in.bot_share())};
}

std::string EncodeBody(const Tournament& tournament) {
  stored::TournamentBody body;
  for (const Entrant& entrant : tournament.entrants) {
    stored::TournamentBody::Entrant& out = *body.add_entrants();
    if (entrant.player) out.set_player(entrant.player->ToBytes());
    out.set_bot_level(entrant.bot_level);
    out.set_rating(entrant.rating);
    out.set_first_round(entrant.first_round);
    out.set_missed_rounds(entrant.missed_rounds);
    out.set_participation(static_cast<uint32_t>(entrant.participation));
  }
  for (const Pairing& pairing : tournament.pairings) {
    stored::TournamentBody::Pairing& out = *body.add_pairings();
    out.set_round(pairing.round);
    out.set_x(pairing.x);
    out.set_o(pairing.o);
    out.set_is_return(pairing.is_return);
    if (pairing.game) out.set_game(pairing.game->ToBytes());
    out.set_outcome(EncodeOutcome(pairing.outcome));
    out.set_correction(static_cast<uint32_t>(pairing.correction));
  }
  return Seal(body);
}

std::optional<Tournament> DecodeTournament(std::string_view head, std::string_view body) {
  const std::optional<TournamentHead> decoded = DecodeHead(head);
  stored::TournamentBody stored;
  if (!decoded || !Unseal(body, stored)) return std::nullopt;
  Tournament tournament = {*decoded};
  for (const auto& in : stored.entrants()) {
    tournament.entrants.push_back(
        {.player = PlayerId::FromBytes(in.player()),
         .bot_level = in.bot_level(),
         .rating = in.rating(),
         .first_round = in.first_round(),
         .missed_rounds = in.missed_rounds(),
         .participation = static_cast<Participation>(in.participation())});
  }
  for (const auto& in : stored.pairings()) {
    tournament.pairings.push_back({.round = in.round(),
                                   .x = in.x(),
                                   .o = in.o(),
                                   .is_return = in.is_return(),
                                   .game = GameId::FromBytes(in.game()),
                                   .outcome = DecodeOutcome(in.outcome()),
                                   .correction = static_cast<Result>(in.correction())});
  }
  return tournament;
}

}  // namespace tictactoe::service
