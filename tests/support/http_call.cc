#include "tests/support/http_call.h"

#include <curl/curl.h>

#include <sstream>
#include <utility>

namespace tictactoe::testing {

struct HttpCall::Transfer {
  static size_t Append(char* bytes, size_t /*one*/, size_t size, void* text) {
    static_cast<std::string*>(text)->append(bytes, size);
    return size;
  }

  void SetPem(CURLoption option, std::string pem) const {
    curl_blob blob = {pem.data(), pem.size(), CURL_BLOB_COPY};
    if (!pem.empty()) curl_easy_setopt(easy, option, &blob);
  }

  void RunUntil(const std::function<bool()>& enough) {
    while (!result && !enough()) {
      int count = 0;
      curl_multi_perform(multi, &count);
      if (const CURLMsg* done = curl_multi_info_read(multi, &count)) result = done->data.result;
      if (!result && !enough()) curl_multi_poll(multi, nullptr, 0, 1000, nullptr);
    }
  }

  CURLM* multi = curl_multi_init();
  CURL* easy = curl_easy_init();
  curl_slist* headers = nullptr;
  std::string head;
  std::string unread;
  std::optional<CURLcode> result;
};

HttpCall::HttpCall(const std::string& address, const HttpAsk& ask)
    : transfer_(std::make_unique<Transfer>()) {
  Transfer& transfer = *transfer_;
  const Credentials& credentials = ask.credentials;
  std::map<std::string, std::string> headers = credentials.headers;
  headers.emplace("authorization", credentials.authorization);
  for (const auto& [name, value] : headers) {
    transfer.headers = curl_slist_append(transfer.headers, (name + ": ").append(value).c_str());
  }
  const std::string url = (credentials.ca.empty() ? "http://" : "https://") + address + ask.target;
  CURL* easy = transfer.easy;
  curl_easy_setopt(easy, CURLOPT_URL, url.c_str());
  curl_easy_setopt(easy, CURLOPT_PROXY, "");
  curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, ask.method.c_str());
  if (!ask.body.empty()) curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, ask.body.c_str());
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer.headers);
  curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, ask.deadline.count());
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, &Transfer::Append);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, &transfer.unread);
  curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, &Transfer::Append);
  curl_easy_setopt(easy, CURLOPT_HEADERDATA, &transfer.head);
  curl_easy_setopt(easy, CURLOPT_CAINFO, nullptr);
  transfer.SetPem(CURLOPT_CAINFO_BLOB, credentials.ca);
  transfer.SetPem(CURLOPT_SSLCERT_BLOB, credentials.cert);
  transfer.SetPem(CURLOPT_SSLKEY_BLOB, credentials.key);
  curl_multi_add_handle(transfer.multi, easy);
  transfer.RunUntil([&] { return status() >= 200 && transfer.head.ends_with("\r\n\r\n"); });
}

HttpCall::~HttpCall() {
  curl_multi_remove_handle(transfer_->multi, transfer_->easy);
  curl_easy_cleanup(transfer_->easy);
  curl_multi_cleanup(transfer_->multi);
  curl_slist_free_all(transfer_->headers);
}

int HttpCall::status() const {
  int64_t status = 0;
  curl_easy_getinfo(transfer_->easy, CURLINFO_RESPONSE_CODE, &status);
  return static_cast<int>(status);
}

std::string HttpCall::header(const std::string& name) const {
  curl_header* found = nullptr;
  const CURLHcode code =
      curl_easy_header(transfer_->easy, name.c_str(), 0, CURLH_HEADER, -1, &found);
  return code == CURLHE_OK ? found->value : "";
}

bool HttpCall::timed_out() const { return transfer_->result == CURLE_OPERATION_TIMEDOUT; }

std::string HttpCall::ReadBody() {
  transfer_->RunUntil([] { return false; });
  return std::exchange(transfer_->unread, {});
}

std::optional<ServerEvent> HttpCall::ReadEvent() {
  std::string& unread = transfer_->unread;
  transfer_->RunUntil([&] { return unread.find("\n\n") != std::string::npos; });
  const size_t end = unread.find("\n\n");
  if (end == std::string::npos) return std::nullopt;
  std::istringstream lines(unread.substr(0, end));
  unread.erase(0, end + 2);
  ServerEvent event;
  for (std::string line; std::getline(lines, line);) {
    const std::string value = line.substr(line.find(' ') + 1);
    if (line.starts_with("event: ")) event.name = value;
    if (line.starts_with("id: ")) event.id = value;
    if (line.starts_with("data: ")) event.data = value;
  }
  return event;
}

std::string UrlEscaped(const std::string& text) {
  const std::unique_ptr<char, decltype(&curl_free)> escaped(
      curl_easy_escape(nullptr, text.c_str(), static_cast<int>(text.size())), &curl_free);
  return escaped.get();
}

}  // namespace tictactoe::testing
