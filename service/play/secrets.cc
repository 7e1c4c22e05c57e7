#include "service/play/secrets.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/escaping.h"

namespace tictactoe::service {
namespace {

constexpr size_t kTokenBytes = 16;

// OpenSSL fails here only without memory or entropy, and a secret must never be made up instead.
void Require(bool succeeded) {
  if (!succeeded) std::abort();
}

// Fetched once: the one-shot calls would look it up every time.
const EVP_MD* Sha256() {
  static const EVP_MD* const digest = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  return digest;
}

Verifier Hmac(std::string_view key, std::string_view message) {
  Verifier mac;
  Require(HMAC(Sha256(), key.data(), static_cast<int>(key.size()),
               reinterpret_cast<const uint8_t*>(message.data()), message.size(), mac.bytes.data(),
               nullptr) != nullptr);
  return mac;
}

// Each field follows a byte that gives its length, so no two lists read alike.
Verifier Derive(const Verifier& root, std::initializer_list<std::string_view> fields) {
  std::string message;
  for (const std::string_view field : fields)
    message.append(1, static_cast<char>(field.size())).append(field);
  return Hmac(root.ToBytes(), message);
}

GameId RandomBytes() {
  GameId random;
  Require(RAND_bytes(random.bytes.data(), static_cast<int>(random.bytes.size())) == 1);
  return random;
}

GameId AsRandomUuid(GameId id) {
  id.bytes[6] = (id.bytes[6] & 0x0F) | 0x40;  // Version 4.
  id.bytes[8] = (id.bytes[8] & 0x3F) | 0x80;  // The standard variant.
  return id;
}

GameId IdOfHash(const Verifier& hash) {
  GameId id;
  std::copy_n(hash.bytes.begin(), id.bytes.size(), id.bytes.begin());
  return AsRandomUuid(id);
}

}  // namespace

GameId NewGameId() { return AsRandomUuid(RandomBytes()); }

GameId DeriveId(const GameId& id, std::string_view purpose) {
  // No token can be this short, so the hash is never a verifier.
  return IdOfHash(VerifierOf(id, purpose));
}

GameId IdFrom(const Verifier& key, std::string_view text) {
  return IdOfHash(Hmac(key.ToBytes(), text));
}

GameId RoomIdOf(std::string_view name) { return IdFrom(Verifier(), name); }

Verifier OwnerOfVenue(const GameId& venue) { return VerifierOf(venue, "venue"); }

GameId RematchIdOf(const GameId& id) { return DeriveId(id, "rematch"); }

std::string NewToken() { return absl::BytesToHexString(RandomBytes().ToBytes()); }

absl::Status CheckChosenToken(absl::string_view field, std::string_view token) {
  if (token.size() >= 16 && token.size() <= 256 &&
      std::ranges::all_of(token, [](char c) { return c >= ' ' && c <= '~'; })) {
    return absl::OkStatus();
  }
  return InvalidField(field, "Give 16 to 256 printable ASCII characters, chosen at random.");
}

Verifier VerifierOf(const GameId& id, std::string_view secret) {
  const std::string message = id.ToBytes().append(secret);
  Verifier verifier;
  Require(EVP_Digest(message.data(), message.size(), verifier.bytes.data(), nullptr, Sha256(),
                     nullptr) == 1);
  return verifier;
}

Verifier VerifierOf(const Game& game, std::string_view secret) {
  const std::optional<Origin>& origin = game.setup().origin;
  return VerifierOf(origin ? origin->first_id : game.id(), secret);
}

// The token is the message and not the key: HMAC replaces a long key by its hash, so a stored hash
// of the token would be as good as the token.
Owner::Owner(std::string_view token) : root_(Hmac("tictactoe.v1", token)) {}

Verifier Owner::key() const { return Derive(root_, {"owner"}); }

std::string Owner::SeatSecret(const GameId& id, const Seat& seat, Mark mark) const {
  if (seat.bot_level != 0) return "";
  const Verifier mac = Derive(
      root_, {seat.open ? "invitation" : "seat", id.ToBytes(), std::string(1, Letter(mark))});
  return absl::BytesToHexString(mac.ToBytes().substr(0, kTokenBytes));
}

std::string Owner::RematchToken(const Game& rematch, Mark mark) const {
  const std::optional<Origin>& origin = rematch.setup().origin;
  const Verifier* seated = rematch.token(mark);
  if (!origin || seated == nullptr) return "";
  std::string token = SeatSecret(origin->first_id, Seat(), origin->swapped ? Opponent(mark) : mark);
  return VerifierOf(rematch, token) == *seated ? token : "";
}

}  // namespace tictactoe::service
