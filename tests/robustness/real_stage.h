// A Stage on real servers. Each call blocks a thread of its own, so that tasks do run side by side.
#pragma once

#include <list>
#include <mutex>

#include "tests/robustness/lives.h"
#include "tests/support/api.h"

namespace tictactoe::testing {

class RealStage final : public Stage {
 public:
  explicit RealStage(std::vector<std::string> addresses) : addresses_(std::move(addresses)) {}

  service::Task<absl::Status> Settle(const Message& request, Message& response) override {
    Verdict verdict;
    const std::function<void()> repeat = [&] {
      Eventually([&] {
        verdict = AnyReplica().Call(request, response, std::chrono::seconds(2));
        return !IsWorthRepeating(verdict.outcome);
      });
    };
    co_await OnAThread(repeat);
    if (verdict.outcome == "OK") co_return absl::OkStatus();
    if (verdict.outcome.starts_with("PERMISSION_DENIED"))
      co_return absl::PermissionDeniedError(verdict.message);
    if (verdict.outcome.starts_with("NOT_FOUND")) co_return absl::NotFoundError(verdict.message);
    if (verdict.outcome.starts_with("FAILED_PRECONDITION"))
      co_return absl::FailedPreconditionError(verdict.message);
    co_return absl::UnknownError(verdict.outcome + " " + verdict.message);
  }

  service::Task<> WatchPlayer(const std::string& token, const Listener& listener) override {
    const std::function<void()> read = [&] {
      const auto stream = AnyReplica().WatchPlayer(token);
      for (auto message = stream->Read(); message && listener(*message);) message = stream->Read();
    };
    co_await OnAThread(read);
  }

  service::Task<> Sleep(absl::Duration span) override {
    const std::function<void()> sleep = [span] {
      std::this_thread::sleep_for(absl::ToChronoMilliseconds(span));
    };
    co_await OnAThread(sleep);
  }

  Moment now() const override { return std::chrono::steady_clock::now(); }

 private:
  // Whatever has no reason came from gRPC, and not from a server.
  static bool IsWorthRepeating(const std::string& outcome) {
    const bool has_reason = outcome.find('/') != std::string::npos;
    return outcome != "OK" &&
           (!has_reason || outcome.starts_with("UNAVAILABLE") || outcome.starts_with("RESOURCE"));
  }

  Api AnyReplica() { return Api(addresses_[calls_++ % addresses_.size()]); }

  service::Task<> OnAThread(const std::function<void()>& work) {
    service::Rendezvous end;
    {
      const std::scoped_lock lock(mutex_);
      std::erase_if(threads_, [](const std::future<void>& thread) {
        return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
      });
      threads_.push_back(std::async(std::launch::async, [&] {
        work();
        end.Finish();
      }));
    }
    co_await end.Wait();
  }

  const std::vector<std::string> addresses_;
  std::atomic<size_t> calls_ = 0;
  std::mutex mutex_;
  std::list<std::future<void>> threads_;
};

}  // namespace tictactoe::testing
