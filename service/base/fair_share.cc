#include "service/base/fair_share.h"

#include <algorithm>
#include <utility>

namespace tictactoe::service {

bool FairShare::Take(const std::string& party, Holding& holding, std::stop_source on_eviction,
                     int64_t amount) {
  std::vector<std::stop_source> evictions;
  {
    const MutexLock lock(mutex_);
    if (!Admits(party, amount)) return false;
    while (HeldBy(party) > std::max<int64_t>(most_for_one_ - amount, 0)) {
      evictions.push_back(EvictFrom(parties_.at(party)));
    }
    while (used_ + amount > capacity_ && !ranking_.empty()) {
      evictions.push_back(EvictFrom((*ranking_.rbegin())->second));
    }
    holding.share_ = this;
    holding.amount_ = amount;
    holding.on_eviction_ = std::move(on_eviction);
    holding.party_ = parties_.try_emplace(party).first;
    Party& holder = holding.party_->second;
    holding.backlog_ = holder.total;
    holding.place_ = holder.holdings.insert(holder.holdings.end(), &holding);
    Add(holding.party_, amount);
  }
  // Outside the lock, since a holder that is stopped may end on this thread.
  for (std::stop_source& eviction : evictions) eviction.request_stop();
  return true;
}

bool FairShare::HasRoomFor(const std::string& party) const {
  const MutexLock lock(mutex_);
  return Admits(party, 1);
}

bool FairShare::Admits(const std::string& party, int64_t amount) const {
  if (used_ + amount <= capacity_ || policy_ == kEvictOldest) return true;
  return !ranking_.empty() && (*ranking_.rbegin())->second.total > HeldBy(party) + amount;
}

int64_t FairShare::HeldBy(const std::string& party) const {
  const auto found = parties_.find(party);
  return found == parties_.end() ? 0 : found->second.total;
}

std::stop_source FairShare::EvictFrom(const Party& party) {
  Holding& loser = policy_ == kEvictOldest ? *party.holdings.front() : *party.holdings.back();
  Remove(loser);
  loser.evicted_ = true;
  return loser.on_eviction_;
}

void FairShare::Add(Parties::iterator party, int64_t amount) {
  auto rank = ranking_.extract(party);
  party->second.total += amount;
  used_ += amount;
  if (party->second.holdings.empty()) {
    parties_.erase(party);
  } else if (rank) {
    ranking_.insert(std::move(rank));
  } else {
    ranking_.insert(party);
  }
}

void FairShare::Remove(Holding& holding) {
  holding.party_->second.holdings.erase(holding.place_);
  Add(holding.party_, -holding.amount_);
}

FairShare::Holding::~Holding() {
  if (share_ == nullptr) return;
  const MutexLock lock(share_->mutex_);
  if (!evicted_) share_->Remove(*this);
}

}  // namespace tictactoe::service
