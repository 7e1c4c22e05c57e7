#include "service/store/listings.h"

#include <algorithm>
#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::service {
namespace {

constexpr int kMaxScans = 400;
constexpr int kMaxScansOfAll = 4;
constexpr ListKey kGreatestKey = {std::numeric_limits<int64_t>::max(), {}};

// After the prefix comes the length of the label's key, which is never 0.
std::string StateIndex(const std::string& prefix, GameState state) {
  return prefix + '\0' + static_cast<char>(state);
}

std::string LabelIndex(const std::string& prefix, const std::string& key,
                       const std::string& value) {
  return prefix + static_cast<char>(key.size()) + key + value;
}

// A union of indexes. With `of_any_owner`, their names have no prefix.
struct Indexes {
  std::vector<std::string> names;
  bool of_any_owner = false;
};

// The `limit` greatest keys up to `from` in `indexes`, descending, as of one moment.
absl::StatusOr<std::vector<ListKey>> Scan(SqlConnection& sql, const Indexes& indexes,
                                          const ListKey& from, int limit) {
  SqlStatement scan = {.parameters = {from.created, from.id.ToBytes(), limit}};
  for (const std::string& index : indexes.names) {
    scan.parameters.emplace_back(index);
    absl::StrAppendFormat(
        &scan.text,
        "%sSELECT * FROM (SELECT created, id FROM listings WHERE %s = $%d AND (created, id) <= "
        "($1, $2) ORDER BY created DESC, id DESC LIMIT $3) AS part",
        scan.text.empty() ? "" : " UNION ALL ", indexes.of_any_owner ? "substr(name, 17)" : "name",
        scan.parameters.size());
  }
  scan.text += " ORDER BY 1 DESC, 2 DESC LIMIT $3";
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query(scan));
  std::vector<ListKey> keys;
  for (const SqlRow& row : rows) keys.push_back({IntegerOf(row[0]), IdOf(row[1])});
  return keys;
}

// One part of a filter: a descending run of keys, read a piece at a time.
class Term {
 public:
  explicit Term(Indexes indexes) : indexes_(std::move(indexes)) {}

  // The greatest key up to `key`, which never rises from one call to the next.
  absl::StatusOr<std::optional<ListKey>> Seek(SqlConnection& sql, const ListKey& key, int piece,
                                              int& scans) {
    while (next_ < keys_.size() && keys_[next_] > key) ++next_;
    if (next_ == keys_.size() && !exhausted_) {
      ASSIGN_OR_RETURN(keys_, Scan(sql, indexes_, key, piece));
      ++scans;
      next_ = 0;
      exhausted_ = std::ssize(keys_) < piece;
    }
    return next_ < keys_.size() ? std::optional(keys_[next_]) : std::nullopt;
  }

 private:
  Indexes indexes_;
  std::vector<ListKey> keys_;
  size_t next_ = 0;
  bool exhausted_ = false;
};

std::string PrefixOf(const ListQuery& query) {
  return query.owner ? IndexPrefix(*query.owner) : "";
}

Indexes StateIndexes(const ListQuery& query) {
  Indexes indexes = {.of_any_owner = !query.owner};
  for (const GameState state :
       {GameState::kWaiting, GameState::kInProgress, GameState::kFinished}) {
    if (query.states.empty() || query.states.contains(state))
      indexes.names.push_back(StateIndex(PrefixOf(query), state));
  }
  return indexes;
}

std::vector<Term> TermsOf(const ListQuery& query) {
  std::vector<Term> terms;
  for (const auto& [key, value] : query.labels) {
    terms.emplace_back(Indexes{{LabelIndex(PrefixOf(query), key, value)}, !query.owner});
  }
  if (terms.empty() || !query.states.empty()) terms.emplace_back(StateIndexes(query));
  if (query.within) terms.emplace_back(StateIndexes({.owner = query.within}));
  return terms;
}

}  // namespace

// Half of the owner's key is as unguessable as a token, and keeps index entries small.
std::string IndexPrefix(const Verifier& owner) {
  const std::string half = owner.ToBytes().substr(0, 16);
  return owner.is_a_players() ? half + kPlayersIndex : half;
}

ListKey Before(ListKey key) {
  for (auto byte = key.id.bytes.rbegin(); byte != key.id.bytes.rend(); ++byte) {
    if ((*byte)-- != 0) return key;
  }
  --key.created;
  return key;
}

std::set<SqlRow> ListingsOf(const GamePtr& game) {
  if (!game) return {};
  std::vector<std::string> prefixes = {IndexPrefix(game->setup().owner)};
  for (const Mark mark : kMarks) {
    if (game->player(mark)) prefixes.push_back(IndexPrefix(*game->token(mark)));
  }
  const ListKey key = ListKey::Of(*game);
  std::set<SqlRow> rows;
  for (const std::string& prefix : prefixes) {
    rows.insert({StateIndex(prefix, game->state()), key.created, key.id.ToBytes()});
    for (const auto& [name, value] : game->settings().labels) {
      rows.insert({LabelIndex(prefix, name, value), key.created, key.id.ToBytes()});
    }
  }
  return rows;
}

void AddListingWrites(const Change& change, SqlStatements& writes) {
  const auto filing = [](const Game& game) {
    return std::tuple(game.state(), game.create_time(), game.player(Mark::kX),
                      game.player(Mark::kO));
  };
  if (change.before && change.after && filing(*change.before) == filing(*change.after)) return;
  const std::set<SqlRow> before = ListingsOf(change.before);
  const std::set<SqlRow> after = ListingsOf(change.after);
  for (const SqlRow& row : before) {
    if (after.contains(row)) continue;
    writes.push_back(
        {"DELETE FROM listings WHERE name = $1 AND created = $2 AND id = $3 AND condition_held()",
         row});
  }
  for (const SqlRow& row : after) {
    if (before.contains(row)) continue;
    writes.push_back(
        {"INSERT INTO listings (name, created, id) SELECT $1, $2, $3 "
         "WHERE condition_held() ON CONFLICT DO NOTHING",
         row});
  }
}

SqlStatement DelistDamaged(const Verifier& owner, const GameId& id) {
  return {"DELETE FROM listings WHERE name >= $2 AND name < $3 AND id = $1",
          {id.ToBytes(), IndexPrefix(owner), IndexPrefix(owner) + '\xff'}};
}

absl::StatusOr<std::vector<ListKey>> ListKeys(SqlConnection& sql, const Verifier& owner,
                                              std::optional<ListKey> from, int limit) {
  return Scan(sql, StateIndexes({.owner = owner}), from.value_or(kGreatestKey), limit);
}

absl::StatusOr<int> CountListed(SqlConnection& sql, const Verifier& owner, GameState state,
                                int most) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query({"SELECT count(*) FROM (SELECT 1 FROM listings WHERE name = $1 LIMIT $2) AS part",
                 {StateIndex(IndexPrefix(owner), state), most}}));
  return static_cast<int>(IntegerOf(rows[0][0]));
}

absl::StatusOr<Page> ListPage(SqlConnection& sql, const ListQuery& query,
                              const Retention& retention) {
  // The terms take turns to leap to the candidate. A key on which all of them land is a match.
  std::vector<Term> terms = TermsOf(query);
  std::vector<GameId> ids;
  std::optional<ListKey> candidate = query.from.value_or(kGreatestKey);
  size_t agreeing = 0;
  int scans = 0;
  const int max_scans = query.owner ? kMaxScans : kMaxScansOfAll * static_cast<int>(terms.size());
  for (size_t turn = 0; scans < max_scans; turn = (turn + 1) % terms.size()) {
    ASSIGN_OR_RETURN(const auto found,
                     terms[turn].Seek(sql, *candidate, std::max(query.size + 1, 32), scans));
    agreeing = found == candidate ? agreeing + 1 : 1;
    candidate = found;
    if (!candidate) break;
    if (agreeing < terms.size()) continue;
    if (std::ssize(ids) == query.size) break;
    ids.push_back(candidate->id);
    candidate = Before(*candidate);
    agreeing = 0;
  }

  // The token shows the candidate's id, which must be one that the caller may see.
  if (query.within && candidate) {
    ASSIGN_OR_RETURN(candidate, terms.back().Seek(sql, *candidate, 1, scans));
  }

  Page page = {.next = candidate};
  ASSIGN_OR_RETURN(auto games, LoadGames(sql, ids, retention));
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
