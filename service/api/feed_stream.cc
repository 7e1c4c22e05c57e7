#include "service/api/feed_stream.h"

#include <algorithm>

#include "service/api/convert.h"
#include "service/api/tokens.h"
#include "service/base/scratch_arena.h"

namespace tictactoe::service {
namespace {

// A page ends at the first of these. A slow reader holds two pages, and no more.
constexpr int kMaxPageEntries = 512;
constexpr size_t kMaxPageBytes = 256 << 10;

}  // namespace

Task<absl::Status> FeedStream::Run(const v1::WatchFeedRequest& request) {
  CO_RETURN_IF_ERROR(CheckOwnerToken(request.owner_token()));
  CO_ASSIGN_OR_RETURN(labels_, ReadLabels(request.labels()));
  feed_ = FeedOf(Owner(request.owner_token()).key());
  CO_RETURN_IF_ERROR(reader_.Open(feed_));
  heartbeat_time_ = parts_.clock.After(parts_.heartbeat_interval);
  const bool starts = request.cursor().empty();
  const absl::Status kept = co_await KeepAlive(starts);
  CO_ASSIGN_OR_RETURN(Page page, co_await ReadFirstPage(request));
  // A feed that could not be started has no cursor that would last.
  if (starts && page.end == FeedMark()) CO_RETURN_IF_ERROR(kept);
  CO_RETURN_IF_ERROR(co_await stream_.Begin());

  // A reader from now on needs a cursor before anything happens, in case the stream breaks.
  if (request.from_now() && starts) CO_RETURN_IF_ERROR(co_await SendHeartbeat());

  while (true) {
    auto step = page.full ? SendWhileReading(std::move(page)) : SendAndWait(std::move(page));
    CO_ASSIGN_OR_RETURN(page, co_await step);
  }
}

Task<absl::StatusOr<FeedStream::Page>> FeedStream::SendWhileReading(Page page) {
  // Waits for nothing, but learns whether the caller or the server is leaving.
  CO_RETURN_IF_ERROR((co_await reader_.Wait(call_, parts_.clock.SteadyNow())).status());
  absl::StatusOr<Page> next;
  TaskGroup reading;
  reading.Spawn(ReadAhead(page.end, next));
  const absl::Status sent = co_await Send(std::move(page));
  co_await reading.Join();
  CO_RETURN_IF_ERROR(sent);
  co_return next;
}

Task<> FeedStream::ReadAhead(FeedMark after, absl::StatusOr<Page>& page) {
  page = co_await ReadPage(after);
}

Task<absl::StatusOr<FeedStream::Page>> FeedStream::SendAndWait(Page page) {
  CO_RETURN_IF_ERROR(co_await Send(std::move(page)));
  if (parts_.clock.SteadyNow() >= keep_alive_time_) {
    (co_await KeepAlive(/*start=*/false)).IgnoreError();
  }
  CO_ASSIGN_OR_RETURN(const bool woken,
                      co_await reader_.Wait(call_, std::min(heartbeat_time_, keep_alive_time_)));
  if (!woken) co_return Page{.end = mark_};
  co_return co_await ReadPage(mark_);
}

// A store that cannot be written cannot forget the feed either, so a failure only brings another
// try.
Task<absl::Status> FeedStream::KeepAlive(bool start) {
  constexpr absl::Duration kShortestLife = absl::Seconds(10);
  const bool trims = parts_.feed_retention > absl::ZeroDuration();
  const absl::Duration life =
      std::max(trims ? parts_.feed_retention : absl::Hours(168), kShortestLife);
  const absl::Time now = parts_.clock.Now();
  // The feed must outlast the reader by `life`. A write gives it more, so that most readers need
  // none.
  const auto find_due = [this](SqlConnection& sql) {
    return FindJobDue(sql, kForgetFeed, feed_.ToBytes());
  };
  const auto keep = [&](SqlConnection& sql) {
    return KeepFeed(sql, feed_, now + 2 * life, start ? std::optional(now) : std::nullopt);
  };
  const absl::StatusOr<absl::Time> due = co_await parts_.store.reads.SlowQuery(call_, find_due);
  absl::Status status = due.status();
  if (due.ok() && *due < now + 1.5 * life)
    status = co_await parts_.store.committer.Write(call_, keep);
  keep_alive_time_ = parts_.clock.After((status.ok() ? life : kShortestLife) / 2);
  co_return status;
}

Task<absl::StatusOr<FeedStream::Page>> FeedStream::ReadFirstPage(
    const v1::WatchFeedRequest& request) {
  if (!request.cursor().empty()) {
    const std::optional<FeedMark> mark = ReadFeedCursor(request.cursor());
    if (!mark) co_return InvalidField("cursor", "Send a cursor from this feed, unchanged.");
    mark_ = *mark;
    co_return co_await ReadPage(mark_);
  }
  const auto find_ends = [this](SqlConnection& sql) { return FindFeedEnds(sql, feed_); };
  while (true) {
    CO_ASSIGN_OR_RETURN(const FeedEnds ends, co_await parts_.store.reads.Query(call_, find_ends));
    mark_ = request.from_now() ? ends.newest : ends.trimmed;
    absl::StatusOr<Page> page = co_await ReadPage(mark_);
    // If the feed has just been trimmed, it starts further on.
    if (!absl::IsOutOfRange(page.status())) co_return page;
  }
}

Task<absl::StatusOr<FeedStream::Page>> FeedStream::ReadPage(FeedMark after) {
  const auto read = [&](SqlConnection& sql) {
    return ReadFeedPage(sql, feed_, after, entries_to_read_, parts_.store.retention(), loaded_);
  };
  CO_ASSIGN_OR_RETURN(const std::vector<FeedItem> items,
                      co_await parts_.store.reads.SlowQuery(call_, read));
  Page page = {.end = after};
  size_t bytes = 0;
  int taken = 0;
  for (; taken < std::ssize(items) && bytes < kMaxPageBytes; ++taken) {
    page.end = items[taken].entry.mark;
    if (IsWanted(items[taken])) bytes += page.messages.emplace_back(Encode(items[taken]))->size();
  }
  page.full = taken < std::ssize(items) || taken == entries_to_read_;
  if (page.full)
    entries_to_read_ = bytes >= kMaxPageBytes ? taken : std::min(2 * taken, kMaxPageEntries);
  KeepOnlyUnfinishedGames(std::span(items).first(page.full ? taken : 0));
  // The games that are kept for the next page weigh about as much as the messages.
  parts_.unsent_bytes.Take(call_.party, *page.memory, stream_.stopper,
                           static_cast<int64_t>(page.full ? 2 * bytes : bytes));
  co_return page;
}

Bytes FeedStream::Encode(const FeedItem& item) {
  ScratchArena scratch;
  auto& response = scratch.New<v1::WatchFeedResponse>();
  const auto& [mark, id, version] = item.entry;
  response.set_cursor(WriteFeedCursor(mark));
  if (version == 0) {
    response.set_removed_game_id(id.ToString());
  } else if (!item.game) {
    response.set_damaged_game_id(id.ToString());
  } else {
    if (std::exchange(loaded_[id], item.game) != item.game) {
      encoded_.insert_or_assign(id, item.game->At(version));
    }
    Game& game = encoded_.at(id);
    game.CatchUp(*item.game, version);
    WriteGame(game, *response.mutable_game());
    WriteEvent(*item.game, version, *response.mutable_event());
  }
  return std::make_shared<const std::string>(stream_.encoder()(response));
}

void FeedStream::KeepOnlyUnfinishedGames(std::span<const FeedItem> items) {
  GamesById loaded;
  absl::flat_hash_map<GameId, Game> encoded;
  for (const FeedItem& item : items) {
    const auto game = encoded_.find(item.entry.game);
    if (game == encoded_.end() || game->second.state() == GameState::kFinished) continue;
    loaded.insert(loaded_.extract(game->first));
    encoded.insert(encoded_.extract(game));
  }
  loaded_ = std::move(loaded);
  encoded_ = std::move(encoded);
}

Task<absl::Status> FeedStream::Send(Page page) {
  mark_ = page.end;
  for (Bytes& message : page.messages) {
    const bool last = &message == &page.messages.back();
    auto sending =
        last ? stream_.Send(std::move(message)) : stream_.SendWithNext(std::move(message));
    CO_RETURN_IF_ERROR(co_await sending);
  }
  if (!page.messages.empty()) heartbeat_time_ = parts_.clock.After(parts_.heartbeat_interval);
  if (parts_.clock.SteadyNow() < heartbeat_time_) co_return absl::OkStatus();
  co_return co_await SendHeartbeat();
}

Task<absl::Status> FeedStream::SendHeartbeat() {
  v1::WatchFeedResponse response;
  response.set_cursor(WriteFeedCursor(mark_));
  WriteTime(parts_.clock.Now(), *response.mutable_heartbeat()->mutable_server_time());
  heartbeat_time_ = parts_.clock.After(parts_.heartbeat_interval);
  return stream_.Send(std::make_shared<const std::string>(stream_.encoder()(response)));
}

// A damaged game's labels are unknown, so it goes to every reader.
bool FeedStream::IsWanted(const FeedItem& item) const {
  return !item.game || std::ranges::includes(item.game->settings().labels, labels_);
}

}  // namespace tictactoe::service
