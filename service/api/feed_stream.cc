#include "service/api/feed_stream.h"

#include <google/protobuf/arena.h>

#include <algorithm>

#include "service/api/convert.h"
#include "service/api/tokens.h"

namespace tictactoe::service {

Task<absl::Status> FeedStream::Run(const v1::WatchFeedRequest& request) {
  CO_RETURN_IF_ERROR(CheckOwnerToken(request.owner_token()));
  CO_ASSIGN_OR_RETURN(labels_, ReadLabels(request.labels()));
  feed_ = FeedOf(Owner(request.owner_token()).key());
  CO_RETURN_IF_ERROR(reader_.Open(feed_));
  heartbeat_time_ = parts_.clock.After(parts_.heartbeat_interval);
  CO_ASSIGN_OR_RETURN(Page page, co_await Start(request));

  // A reader from now on needs a cursor before anything happens, in case the stream breaks.
  if (request.from_now() && request.cursor().empty()) CO_RETURN_IF_ERROR(co_await SendHeartbeat());

  while (true) {
    const bool at_end = page.size() < kFeedPageSize;
    if (!page.empty()) CO_RETURN_IF_ERROR(co_await SendPage(std::move(page)));
    if (parts_.clock.SteadyNow() >= heartbeat_time_) CO_RETURN_IF_ERROR(co_await SendHeartbeat());
    const SteadyTime next_read =
        parts_.clock.After(at_end ? parts_.poll_interval : absl::ZeroDuration());
    CO_RETURN_IF_ERROR(co_await reader_.Wait(call_, std::min(next_read, heartbeat_time_)));
    CO_ASSIGN_OR_RETURN(page, co_await ReadPage());
  }
}

Task<absl::StatusOr<FeedStream::Page>> FeedStream::Start(const v1::WatchFeedRequest& request) {
  if (!request.cursor().empty()) {
    const std::optional<FeedMark> mark = ReadFeedCursor(request.cursor());
    if (!mark) co_return InvalidField("cursor", "Send a cursor from this feed, unchanged.");
    mark_ = *mark;
    co_return co_await ReadPage();
  }
  const auto find_ends = [this](Database& database) { return database.FindFeedEnds(feed_); };
  while (true) {
    CO_ASSIGN_OR_RETURN(const FeedEnds ends, co_await parts_.reads.Look(call_, find_ends));
    mark_ = request.from_now() ? ends.newest : ends.trimmed;
    absl::StatusOr<Page> page = co_await ReadPage();
    // If the feed has just been trimmed, it starts further on.
    if (!absl::IsOutOfRange(page.status())) co_return page;
  }
}

Task<absl::StatusOr<FeedStream::Page>> FeedStream::ReadPage() {
  return parts_.reads.Search(
      call_, [this](Database& database) { return ReadFeedPage(database, feed_, mark_); });
}

Task<absl::Status> FeedStream::SendPage(Page page) {
  mark_ = page.back().entry.mark;
  std::erase_if(page, [this](const FeedItem& item) { return !IsWanted(item); });
  if (page.empty()) co_return absl::OkStatus();
  for (size_t i = 0; i + 1 < page.size(); ++i) {
    const Bytes message = Encode(page[i]);
    CO_RETURN_IF_ERROR(co_await stream_.SendWithNext(message));
  }
  const Bytes last = Encode(page.back());
  sent_.clear();
  heartbeat_time_ = parts_.clock.After(parts_.heartbeat_interval);
  co_return co_await stream_.Send(last);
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

Bytes FeedStream::Encode(const FeedItem& item) {
  alignas(uint64_t) std::array<char, 4096> block;
  google::protobuf::Arena arena(block.data(), block.size());
  v1::WatchFeedResponse& response = *v1::WatchFeedResponse::default_instance().New(&arena);
  const auto& [mark, id, version] = item.entry;
  response.set_cursor(WriteFeedCursor(mark));
  if (version == 0) {
    response.set_removed_game_id(id.ToString());
  } else if (!item.game) {
    response.set_damaged_game_id(id.ToString());
  } else {
    auto game = sent_.find(id);
    if (game == sent_.end()) game = sent_.emplace(id, item.game->At(version)).first;
    game->second.CatchUp(*item.game, version);
    WriteGame(game->second, *response.mutable_game());
    WriteEvent(*item.game, version, *response.mutable_event());
  }
  return std::make_shared<const std::string>(stream_.encoder()(response));
}

}  // namespace tictactoe::service
