#include "service/store/encoding.h"

#include <zlib.h>

#include <algorithm>

#include "service/base/scratch_arena.h"
#include "service/store/stored_game.pb.h"
#include "tictactoe/engine/levels.h"

namespace tictactoe::service {
namespace {

// In a rolling update, a replica of the last release passes on a game that is in format 3. So that
// is kept for games which it would get wrong: it knows no players or claims, it would take an
// admin's result or time added while waiting for damage, and it would take a repeat of a request
// that left forgiveness unset for another request.
uint32_t FormatFor(const Game& game) {
  const Allow& allow = game.settings().allow;
  if (game.has_players() || allow.claim) return 3;
  if (game.settings().rated || game.settings().tournament) return 3;
  if (game.end_reason() == EndReason::kAdjudication && !allow.adjudication) return 3;
  const TimeControl& control = game.settings().time_control;
  if (!control.forgive_outages) return 2;
  if (!control.forgiveness_stated && !game.setup().request_id.empty()) return 3;
  int open_seats = (game.seat(Mark::kX).open ? 1 : 0) + (game.seat(Mark::kO).open ? 1 : 0);
  for (const Event& event : game.events()) {
    if (open_seats == 0) break;
    if (event.kind == Event::kTimeAdded) return 3;
    if (event.kind == Event::kJoined) --open_seats;
  }
  return 2;
}

// The bytes begin with the format's field. Next is the checksum's, or the id's if there is none.
constexpr size_t kFormatBytes = 2;
constexpr size_t kChecksumBytes = 6;
static_assert(kFormatBytes + kChecksumBytes == kHeadBytes);
constexpr char kFormatTag = 0x08;
constexpr char kIdTag = 0x12;

// The checksum's field, for the bytes before it and after it.
std::string ChecksumField(std::string_view before, std::string_view after) {
  uLong sum = 0;
  for (const std::string_view part : {before, after}) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(part.data()), part.size());
  }
  stored::Game field;
  field.set_checksum(std::max<uint32_t>(sum, 1));  // A zero would not be written.
  return field.SerializeAsString();
}

std::string SerializeWithChecksum(const stored::Game& stored) {
  std::string bytes;
  bytes.reserve(stored.ByteSizeLong() + kChecksumBytes);
  bytes.resize(stored.GetCachedSize());
  stored.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(bytes.data()));
  const std::string_view view = bytes;
  const std::string field = ChecksumField(view.substr(0, kFormatBytes), view.substr(kFormatBytes));
  bytes.insert(kFormatBytes, field);
  return bytes;
}

bool ChecksumIsAbsent(std::string_view bytes) {
  return bytes.size() > kFormatBytes && bytes[kFormatBytes] == kIdTag;
}

// Whether the checksum shows that the bytes were written in `format`, whichever they now claim.
bool WasWrittenIn(uint32_t format, std::string_view bytes) {
  if (bytes.size() < kFormatBytes + kChecksumBytes) return false;
  const std::string format_field = {kFormatTag, static_cast<char>(format)};
  return bytes.substr(kFormatBytes, kChecksumBytes) ==
         ChecksumField(format_field, bytes.substr(kFormatBytes + kChecksumBytes));
}

bool WasWrittenInAKnownFormat(std::string_view bytes) {
  for (uint32_t format = kOldestFormat; format <= kNewestFormat; ++format) {
    if (WasWrittenIn(format, bytes)) return true;
  }
  return false;
}

char EncodeMove(Move move) { return static_cast<char>(move.board * 10 + move.cell); }
Move DecodeMove(char byte) {
  return MoveAt(static_cast<uint8_t>(byte) / 10, static_cast<uint8_t>(byte) % 10);
}

bool DecodeVerifier(const std::string& bytes, Verifier& verifier) {
  if (bytes.size() != verifier.bytes.size()) return false;
  std::ranges::copy(bytes, verifier.bytes.begin());
  return true;
}

Rating DecodeRating(const stored::Game::Rating& stored) {
  return {.value = stored.value(), .deviation = stored.deviation(), .games = stored.games()};
}

std::shared_ptr<const Setup> DecodeSetup(const stored::Game& stored) {
  auto setup = std::make_shared<Setup>();
  Settings& settings = setup->settings;
  const std::optional<GameId> id = GameId::FromBytes(stored.id());
  if (!id || stored.seats_size() != 2 || !DecodeVerifier(stored.owner(), setup->owner))
    return nullptr;
  setup->id = *id;
  setup->request_id = stored.request_id();
  settings.rules = {stored.ultimate() ? Variant::kUltimate : Variant::kClassic,
                    stored.most_boards() ? Tiebreak::kMostBoards : Tiebreak::kNone};
  settings.time_control = {.initial = absl::Microseconds(stored.initial()),
                           .increment = absl::Microseconds(stored.increment()),
                           .per_move = absl::Microseconds(stored.per_move()),
                           .first_move = absl::Microseconds(stored.first_move()),
                           .forgive_outages = stored.forgive_outages(),
                           .forgiveness_stated = stored.forgiveness_stated() ||
                                                 (stored.format() < 3 && stored.forgive_outages())};
  settings.allow = {.draw = stored.allow_draw(),
                    .takeback = stored.allow_takeback(),
                    .rematch = stored.allow_rematch(),
                    .abort = stored.allow_abort(),
                    .adjudication = stored.allow_adjudication(),
                    .claim = stored.allow_claim()};
  settings.join_timeout = absl::Microseconds(stored.join_timeout());
  settings.feed = stored.feed();
  settings.rated = stored.rated();
  settings.room = GameId::FromBytes(stored.room());
  settings.tournament = GameId::FromBytes(stored.tournament());
  if (stored.seats(0).has_rating()) {
    setup->ratings = {DecodeRating(stored.seats(0).rating()),
                      DecodeRating(stored.seats(1).rating())};
  }
  if (const std::optional<GameId> first_id = GameId::FromBytes(stored.first_id())) {
    setup->origin = {*first_id, stored.swapped()};
  }
  for (const auto& label : stored.labels()) settings.labels[label.key()] = label.value();
  for (int i = 0; i < 2; ++i) {
    const stored::Game::Seat& seat = stored.seats(i);
    if (seat.bot_level() < 0 || seat.bot_level() > kMaxLevel) return nullptr;
    if (!DecodeVerifier(seat.pass(), setup->seat_secrets[i])) return nullptr;
    settings.seats[i] = {seat.name(), seat.open(), seat.bot_level(), seat.keep_name()};
  }
  Position position(settings.rules);
  for (const char byte : stored.opening()) {
    if (position.Check(DecodeMove(byte))) return nullptr;
    position.Play(settings.opening.emplace_back(DecodeMove(byte)));
  }
  return position.over() ? nullptr : setup;
}

GamePtr Replay(const stored::Game& stored) {
  // Far past any real time, and small enough that a game's times cannot overflow when added up.
  const auto plausible = [](int64_t micros) { return micros >= 0 && micros < int64_t{1} << 55; };
  std::shared_ptr<const Setup> setup = DecodeSetup(stored);
  if (!setup || stored.events().size() != 2 * static_cast<size_t>(stored.delays_size()) ||
      !plausible(stored.created()) || !std::ranges::all_of(stored.delays(), plausible) ||
      !std::ranges::all_of(stored.time_added(), plausible)) {
    return nullptr;
  }
  auto game = std::make_shared<Game>(std::move(setup), absl::FromUnixMicros(stored.created()));
  game->set_retention(absl::Microseconds(stored.retention()));
  game->Reserve(stored.delays_size() + 1);
  Guest guest;
  const char* bytes = stored.events().data();
  auto time_added = stored.time_added().begin();
  for (const int64_t delay : stored.delays()) {
    const auto what = static_cast<uint8_t>(*bytes++);
    Event event = {game->update_time() + absl::Microseconds(delay),
                   static_cast<Event::Kind>(what / 2), static_cast<Mark>(what % 2),
                   DecodeMove(*bytes++)};
    if (!game->Allows(event)) return nullptr;
    if (event.kind == Event::kTimeAdded) {
      if (time_added == stored.time_added().end()) return nullptr;
      event.time_added = absl::Microseconds(*time_added++);
    }
    if (event.kind == Event::kJoined) {
      guest.name = stored.seats(what % 2).guest_name();
      if (!DecodeVerifier(stored.seats(what % 2).guest_token(), guest.token)) return nullptr;
    }
    game->Apply(event, guest);
  }
  return game;
}

void EncodeWhatIsTurnedOn(const Setup& setup, stored::Game& stored) {
  const Settings& settings = setup.settings;
  stored.set_allow_draw(settings.allow.draw);
  stored.set_allow_takeback(settings.allow.takeback);
  stored.set_allow_rematch(settings.allow.rematch);
  stored.set_allow_abort(settings.allow.abort);
  stored.set_allow_adjudication(settings.allow.adjudication);
  stored.set_allow_claim(settings.allow.claim);
  stored.set_join_timeout(absl::ToInt64Microseconds(settings.join_timeout));
  stored.set_first_move(absl::ToInt64Microseconds(settings.time_control.first_move));
  stored.set_forgive_outages(settings.time_control.forgive_outages);
  stored.set_forgiveness_stated(settings.time_control.forgiveness_stated);
  stored.set_feed(settings.feed);
  stored.set_rated(settings.rated);
  if (settings.room) stored.set_room(settings.room->ToBytes());
  if (settings.tournament) stored.set_tournament(settings.tournament->ToBytes());
  if (setup.origin) {
    stored.set_first_id(setup.origin->first_id.ToBytes());
    stored.set_swapped(setup.origin->swapped);
  }
}

void SetFieldsThroughSeats(const Game& game, stored::Game& stored) {
  const Settings& settings = game.settings();
  stored.set_id(game.id().ToBytes());
  stored.set_ultimate(settings.rules.variant == Variant::kUltimate);
  stored.set_most_boards(settings.rules.tiebreak == Tiebreak::kMostBoards);
  for (const Mark mark : kMarks) {
    stored::Game::Seat& seat = *stored.add_seats();
    seat.set_name(game.seat(mark).name);
    seat.set_open(game.seat(mark).open);
    seat.set_bot_level(game.seat(mark).bot_level);
    seat.set_keep_name(game.seat(mark).keep_name);
    seat.set_pass(game.setup().seat_secrets[Index(mark)].ToBytes());
    if (const std::optional<Guest>& guest = game.guest(mark)) {
      seat.set_guest_name(guest->name);
      seat.set_guest_token(guest->token.ToBytes());
    }
    if (const auto& ratings = game.setup().ratings) {
      const Rating& rating = (*ratings)[Index(mark)];
      seat.mutable_rating()->set_value(rating.value);
      seat.mutable_rating()->set_deviation(rating.deviation);
      seat.mutable_rating()->set_games(rating.games);
    }
  }
}

}  // namespace

std::string EncodeThroughSeats(const Game& game) {
  ScratchArena scratch;
  auto& stored = scratch.New<stored::Game>();
  SetFieldsThroughSeats(game, stored);
  return stored.SerializeAsString();
}

std::string EncodeGame(const Game& game) {
  const Settings& settings = game.settings();
  ScratchArena scratch;
  auto& stored = scratch.New<stored::Game>();
  stored.set_format(FormatFor(game));
  SetFieldsThroughSeats(game, stored);
  for (const Move move : settings.opening) *stored.mutable_opening() += EncodeMove(move);
  stored.set_initial(absl::ToInt64Microseconds(settings.time_control.initial));
  stored.set_increment(absl::ToInt64Microseconds(settings.time_control.increment));
  stored.set_per_move(absl::ToInt64Microseconds(settings.time_control.per_move));
  for (const auto& [key, value] : settings.labels) {
    stored::Game::Label& label = *stored.add_labels();
    label.set_key(key);
    label.set_value(value);
  }
  stored.set_owner(game.setup().owner.ToBytes());
  stored.set_request_id(game.setup().request_id);
  stored.set_retention(absl::ToInt64Microseconds(game.retention()));
  stored.set_created(absl::ToUnixMicros(game.create_time()));
  EncodeWhatIsTurnedOn(game.setup(), stored);

  const std::vector<Event>& events = game.events();
  std::string& bytes = *stored.mutable_events();
  bytes.reserve(2 * events.size());
  int64_t last_time = stored.created();
  stored.mutable_delays()->Reserve(game.version());
  for (size_t i = 1; i < events.size(); ++i) {
    bytes += static_cast<char>(events[i].kind * size_t{2} + Index(events[i].mark));
    bytes += EncodeMove(events[i].move);
    const int64_t time = absl::ToUnixMicros(events[i].time);
    stored.add_delays(time - std::exchange(last_time, time));
    if (events[i].kind == Event::kTimeAdded) {
      stored.add_time_added(absl::ToInt64Microseconds(events[i].time_added));
    }
  }
  return SerializeWithChecksum(stored);
}

absl::StatusOr<GamePtr> DecodeGame(std::string_view bytes) {
  stored::Game stored;
  const bool parsed = stored.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  if (stored.format() > kNewestFormat && !WasWrittenInAKnownFormat(bytes)) {
    return Refuse(Reason::kStoreUnavailable,
                  "A newer server stored this game. Repeat the call on an upgraded one.");
  }
  const bool intact = ChecksumIsAbsent(bytes) || WasWrittenIn(stored.format(), bytes);
  if (parsed && intact && stored.format() >= kOldestFormat && stored.format() <= kNewestFormat) {
    if (GamePtr game = Replay(stored)) return game;
  }
  return absl::DataLossError("the stored bytes are damaged");
}

}  // namespace tictactoe::service
