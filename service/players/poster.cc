#include "service/players/poster.h"

namespace tictactoe::service {
namespace {

constexpr int64_t kPostTimeoutMs = 5000;
constexpr int64_t kMaxPushConnections = 64;
// How long a new transfer may wait for the loop.
constexpr int kLongestPollMs = 20;

size_t Discard(char* /*bytes*/, size_t size, size_t count, void* /*context*/) {
  return size * count;
}

}  // namespace

Poster::Poster(Loop& loop) : loop_(loop), multi_(curl_multi_init(), curl_multi_cleanup) {
  curl_multi_setopt(multi_.get(), CURLMOPT_MAX_TOTAL_CONNECTIONS, kMaxPushConnections);
}

Task<Poster::Answer> Poster::Post(const Call& call, const std::string& url,
                                  const std::vector<std::string>& headers) {
  co_await loop_.Enter();
  curl_slist* list = curl_slist_append(nullptr, "Content-Type:");  // Which takes curl's own away.
  for (const std::string& header : headers) list = curl_slist_append(list, header.c_str());
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> owned(list,
                                                                          curl_slist_free_all);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy(curl_easy_init(),
                                                                 curl_easy_cleanup);
  curl_easy_setopt(easy.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(easy.get(), CURLOPT_POSTFIELDS, "");
  curl_easy_setopt(easy.get(), CURLOPT_HTTPHEADER, list);
  curl_easy_setopt(easy.get(), CURLOPT_TIMEOUT_MS, kPostTimeoutMs);
  curl_easy_setopt(easy.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy.get(), CURLOPT_WRITEFUNCTION, Discard);

  Transfer transfer = {call};
  curl_multi_add_handle(multi_.get(), easy.get());
  transfers_[easy.get()] = &transfer;
  if (transfers_.size() == 1) loop_.Post([this] { Pump(); });
  co_await transfer.end.Wait();

  Answer answer;
  curl_easy_getinfo(easy.get(), CURLINFO_RESPONSE_CODE, &answer.status);
  if (answer.status == 0) answer.problem = curl_easy_strerror(transfer.result);
  co_return answer;
}

void Poster::Pump() {
  int count = 0;
  curl_multi_poll(multi_.get(), nullptr, 0, kLongestPollMs, nullptr);
  curl_multi_perform(multi_.get(), &count);

  std::map<CURL*, Transfer*> ended;
  while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &count)) {
    transfers_.at(message->easy_handle)->result = message->data.result;
    ended.insert(*transfers_.find(message->easy_handle));
  }
  for (const auto& [easy, transfer] : transfers_) {
    if (transfer->call.stop.stop_requested()) ended.emplace(easy, transfer);
  }
  for (const auto& [easy, transfer] : ended) {
    curl_multi_remove_handle(multi_.get(), easy);
    transfers_.erase(easy);
  }
  if (!transfers_.empty()) loop_.Post([this] { Pump(); });
  for (const auto& [easy, transfer] : ended) transfer->end.Finish();
}

}  // namespace tictactoe::service
