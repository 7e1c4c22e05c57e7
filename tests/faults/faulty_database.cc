#include "tests/faults/faulty_database.h"

namespace tictactoe::service {
namespace {

using testing::DatabaseFaults;

class FaultyDatabase final : public Database {
 public:
  FaultyDatabase(std::shared_ptr<Database> real, DatabaseFaults faults)
      : real_(std::move(real)), faults_(std::move(faults)) {}

  absl::StatusOr<std::vector<absl::StatusOr<GamePtr>>> Load(std::span<const GameId> ids) override {
    return Read([&] { return real_->Load(ids); });
  }
  absl::StatusOr<std::vector<int>> Versions(std::span<const GameId> ids) override {
    return Read([&] { return real_->Versions(ids); });
  }
  absl::StatusOr<GamePtr> FindRequest(const Verifier& owner,
                                      const std::string& request_id) override {
    return Read([&] { return real_->FindRequest(owner, request_id); });
  }
  absl::StatusOr<std::vector<bool>> Commit(std::span<const Change> changes) override {
    return Write([&] { return CommitUnlessWithheld(changes); });
  }
  absl::StatusOr<std::vector<ListKey>> Scan(std::span<const std::string> indexes,
                                            const ListKey& from, int limit) override {
    return Read([&] { return real_->Scan(indexes, from, limit); });
  }
  absl::StatusOr<Claimed> Claim(DueKind kind, absl::Time now, absl::Time lease_end,
                                int limit) override {
    return Write([&] { return real_->Claim(kind, now, lease_end, limit); });
  }
  absl::StatusOr<Totals> Count() override {
    return Read([&] { return real_->Count(); });
  }
  absl::StatusOr<GamePtr> LoadRemoved(const GameId& id) override {
    return Read([&] { return real_->LoadRemoved(id); });
  }
  absl::StatusOr<bool> EraseDamaged(const GameId& id,
                                    const std::optional<Verifier>& owner) override {
    return Write([&] { return real_->EraseDamaged(id, owner); });
  }
  absl::StatusOr<bool> SetAside(const GameId& id, absl::Time expire_time) override {
    return Write([&] { return real_->SetAside(id, expire_time); });
  }
  absl::StatusOr<int64_t> CountActiveBotGames(absl::Time now) override {
    return Read([&] { return real_->CountActiveBotGames(now); });
  }
  absl::StatusOr<std::vector<Outage>> Beat(absl::Time now, absl::Time since) override {
    return Write([&] { return real_->Beat(now, since); });
  }
  absl::StatusOr<absl::Time> LastBeat() override {
    return Read([&] { return real_->LastBeat(); });
  }
  absl::StatusOr<std::vector<FeedEntry>> ReadFeed(const FeedId& feed, const FeedMark& after,
                                                  int limit) override {
    return Read([&] { return real_->ReadFeed(feed, after, limit); });
  }
  absl::StatusOr<FeedEnds> FindFeedEnds(const FeedId& feed) override {
    return Read([&] { return real_->FindFeedEnds(feed); });
  }
  absl::StatusOr<bool> TrimFeeds(absl::Time before, int limit) override {
    return Write([&] { return real_->TrimFeeds(before, limit); });
  }
  absl::StatusOr<std::vector<GameId>> Ids(const GameId& after, int limit) override {
    return Read([&] { return real_->Ids(after, limit); });
  }

 private:
  template <typename Operation>
  std::invoke_result_t<Operation> Run(DatabaseFaults::Access access, const Operation& operation) {
    RETURN_IF_ERROR(faults_.before(access));
    auto result = operation();
    RETURN_IF_ERROR(faults_.after(access));
    return result;
  }
  template <typename Operation>
  std::invoke_result_t<Operation> Read(const Operation& operation) {
    return Run(DatabaseFaults::kRead, operation);
  }
  template <typename Operation>
  std::invoke_result_t<Operation> Write(const Operation& operation) {
    return Run(DatabaseFaults::kWrite, operation);
  }

  absl::StatusOr<std::vector<bool>> CommitUnlessWithheld(std::span<const Change> changes) {
    std::vector<std::optional<bool>> verdicts;
    std::vector<Change> passed;
    for (const Change& change : changes) {
      if (!verdicts.emplace_back(faults_.withhold(change))) passed.push_back(change);
    }
    ASSIGN_OR_RETURN(const std::vector<bool> made, real_->Commit(passed));
    std::vector<bool> answers;
    answers.reserve(verdicts.size());
    for (size_t next = 0; const std::optional<bool>& verdict : verdicts) {
      answers.push_back(verdict ? *verdict : made[next++]);
    }
    return answers;
  }

  const std::shared_ptr<Database> real_;
  const DatabaseFaults faults_;
};

}  // namespace
}  // namespace tictactoe::service

namespace tictactoe::testing {

service::Backend WithFaults(const service::Backend& backend, const DatabaseFaults& faults) {
  service::Backend faulty = backend;
  const auto wrap = [&](std::shared_ptr<service::Database>& database) {
    database = std::make_shared<service::FaultyDatabase>(database, faults);
  };
  for (std::shared_ptr<service::Database>& writer : faulty.writers) wrap(writer);
  wrap(faulty.reader);
  wrap(faulty.lister);
  return faulty;
}

}  // namespace tictactoe::testing
