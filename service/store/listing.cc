#include "service/store/listing.h"

#include <algorithm>
#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::service {
namespace {

constexpr int kMaxScans = 400;

// The greatest key below `key`.
ListKey Before(ListKey key) {
  for (auto byte = key.id.bytes.rbegin(); byte != key.id.bytes.rend(); ++byte) {
    if ((*byte)-- != 0) return key;
  }
  --key.created;
  return key;
}

// One part of a filter: a descending run of keys, read a piece at a time.
class Term {
 public:
  explicit Term(std::vector<std::string> indexes) : indexes_(std::move(indexes)) {}

  // The greatest key up to `key`, which never rises from one call to the next.
  absl::StatusOr<std::optional<ListKey>> Seek(Database& database, const ListKey& key, int piece,
                                              int& scans) {
    while (next_ < keys_.size() && keys_[next_] > key) ++next_;
    if (next_ == keys_.size() && !exhausted_) {
      ASSIGN_OR_RETURN(keys_, database.Scan(indexes_, key, piece));
      ++scans;
      next_ = 0;
      exhausted_ = std::ssize(keys_) < piece;
    }
    return next_ < keys_.size() ? std::optional(keys_[next_]) : std::nullopt;
  }

 private:
  std::vector<std::string> indexes_;
  std::vector<ListKey> keys_;
  size_t next_ = 0;
  bool exhausted_ = false;
};

std::vector<Term> TermsOf(const ListQuery& query) {
  std::vector<Term> terms;
  for (const auto& [key, value] : query.labels)
    terms.emplace_back(std::vector{LabelIndex(query.owner, key, value)});
  if (!terms.empty() && query.states.empty()) return terms;
  std::vector<std::string> indexes;
  for (const GameState state :
       {GameState::kWaiting, GameState::kInProgress, GameState::kFinished}) {
    if (query.states.empty() || query.states.contains(state))
      indexes.push_back(StateIndex(query.owner, state));
  }
  terms.emplace_back(std::move(indexes));
  return terms;
}

}  // namespace

absl::StatusOr<Page> ListPage(Database& database, const ListQuery& query) {
  // The terms take turns to leap to the candidate. A key on which all of them land is a match.
  std::vector<Term> terms = TermsOf(query);
  std::vector<GameId> ids;
  std::optional<ListKey> candidate =
      query.from.value_or(ListKey{std::numeric_limits<int64_t>::max(), {}});
  size_t agreeing = 0;
  int scans = 0;
  for (size_t turn = 0; scans < kMaxScans; turn = (turn + 1) % terms.size()) {
    ASSIGN_OR_RETURN(const auto found,
                     terms[turn].Seek(database, *candidate, std::max(query.size + 1, 32), scans));
    agreeing = found == candidate ? agreeing + 1 : 1;
    candidate = found;
    if (!candidate) break;
    if (agreeing < terms.size()) continue;
    if (std::ssize(ids) == query.size) break;
    ids.push_back(candidate->id);
    candidate = Before(*candidate);
    agreeing = 0;
  }

  Page page = {.next = candidate};
  ASSIGN_OR_RETURN(auto games, database.Load(ids));
  for (absl::StatusOr<GamePtr>& game : games) {
    // A game can go, or change its state, between the scan and the load.
    if (absl::IsNotFound(game.status())) continue;
    if (absl::IsDataLoss(game.status())) {
      page.damage.push_back(game.status());
      continue;
    }
    if (!game.ok()) return game.status();
    if (query.states.empty() || query.states.contains((*game)->state()))
      page.games.push_back(*std::move(game));
  }
  return page;
}

// The last part is a checksum, so that a mangled token is refused rather than taken for a place.
std::string WritePageToken(const ListKey& key) {
  uint64_t checksum = Scramble(key.created);
  for (const uint8_t byte : key.id.bytes) checksum = Scramble(checksum ^ byte);
  return absl::StrCat(key.id.ToString(), ".", key.created, ".",
                      absl::Hex(checksum >> 40, absl::kZeroPad6));
}

std::optional<ListKey> ReadPageToken(const std::string& token) {
  const size_t first = token.find('.');
  const std::optional<GameId> id = GameId::Parse(std::string_view(token).substr(0, first));
  int64_t created = 0;
  if (!id || !absl::SimpleAtoi(token.substr(first + 1, token.rfind('.') - first - 1), &created) ||
      created < 0) {
    return std::nullopt;
  }
  const ListKey key = {created, *id};
  return WritePageToken(key) == token ? std::optional(key) : std::nullopt;
}

}  // namespace tictactoe::service
