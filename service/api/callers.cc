#include "service/api/callers.h"

#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "service/game/refusal.h"
#include "service/net/addresses.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {
namespace {

// A caller may spend this long's calls at once.
constexpr std::chrono::nanoseconds kBurst = std::chrono::seconds(1);
// Nobody knows when one of a caller's watches or analyses will end.
constexpr absl::Duration kRetryWhenFull = absl::Seconds(1);

absl::Status BadApiKey() {
  return Refuse(Reason::kBadApiKey,
                "Send one of this server's API keys in the header \"authorization: Bearer KEY\".");
}

// Nothing if there is no header, or if it is of another scheme, as for a proxy's own login.
std::optional<KeyDigest> KeyIn(std::string_view authorization) {
  constexpr absl::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase({authorization.data(), authorization.size()}, kScheme)) {
    return std::nullopt;
  }
  return DigestOfKey(Trim(authorization.substr(kScheme.size())));
}

absl::Status CallerAtLimit(std::string_view caller, absl::string_view name, int limit,
                           absl::Duration delay) {
  const std::string message =
      absl::StrCat("The caller ", std::string(caller), " is at its limit of ", limit, " for ", name,
                   ". Try again later.");
  return WithRetryDelay(AtLimit(name, limit, message), delay);
}

}  // namespace

Callers::Callers(const Clock& clock, Metrics& metrics, const std::optional<CallerList>& list)
    : clock_(clock), metrics_(metrics), open_to_all_(!list) {
  {
    const MutexLock lock(mutex_);
    anonymous_ = &AccountOf(Call::kAnonymous);
    unknown_ = &AccountOf(CallerList::kUnknown);
  }
  if (list) Replace(*list);
}

void Callers::Replace(const CallerList& list) {
  std::vector<std::stop_source> stoppers;
  {
    const MutexLock lock(mutex_);
    for (auto& [name, account] : accounts_) account.terms.reset();
    for (const auto& [name, terms] : list.terms) AccountOf(name).terms = terms;
    keys_.clear();
    for (const auto& [key, name] : list.names) keys_[key] = &AccountOf(name);
    for (Permit* permit : lasting_) {
      if (Find(permit->key_) != nullptr) continue;
      permit->revoked_ = true;
      stoppers.push_back(permit->stopper_);
    }
  }
  // Outside the lock, since a call that is stopped may end on this thread.
  for (std::stop_source& stopper : stoppers) stopper.request_stop();
}

bool Callers::AdmitsKeyless() {
  const MutexLock lock(mutex_);
  return open_to_all_ || Find(std::nullopt) != nullptr;
}

absl::Status Callers::Admit(Call& call, std::string_view authorization, Use use,
                            std::stop_source stopper, Permit& permit) {
  call.party = NetworkOf(call.peer);
  if (open_to_all_) {
    permit.account_ = anonymous_;
    return absl::OkStatus();
  }
  const std::optional<KeyDigest> key = KeyIn(authorization);
  const SteadyTime now = clock_.SteadyNow();
  const MutexLock lock(mutex_);
  Account* account = Find(key);
  permit.account_ = account != nullptr ? account : unknown_;
  call.caller = permit.account_->name;
  if (account == nullptr) return BadApiKey();
  call.admin = account->terms->admin;
  if (key) call.party = absl::StrCat("caller ", std::string(account->name));

  Usage& usage = UsageOf(*account, call.party, now);
  absl::Status spent = Spend(*account, usage, use, now);
  permit.limited_ = !spent.ok();
  if (!spent.ok() || use == Use::kBrief) return spent;
  permit.callers_ = this;
  permit.count_ = use == Use::kWatch ? &usage.watches : &usage.analyses;
  ++*permit.count_;
  permit.key_ = key;
  permit.stopper_ = std::move(stopper);
  permit.place_ = lasting_.insert(lasting_.end(), &permit);
  return absl::OkStatus();
}

Callers::Account& Callers::AccountOf(std::string_view name) {
  auto& [stored_name, account] = *accounts_.try_emplace(std::string(name)).first;
  if (!account.record) {
    account.name = stored_name;
    account.record = metrics_.ForCaller(stored_name);
  }
  return account;
}

Callers::Account* Callers::Find(const std::optional<KeyDigest>& key) {
  if (!key) return anonymous_->terms ? anonymous_ : nullptr;
  const auto found = keys_.find(*key);
  return found == keys_.end() ? nullptr : found->second;
}

// A peer that is rested and has nothing open is the same as one never seen, so it can be forgotten.
Callers::Usage& Callers::UsageOf(Account& account, const std::string& peer, SteadyTime now) {
  constexpr size_t kNeverPruned = 1024;
  if (account.usage.size() > std::max(account.prune_at, kNeverPruned)) {
    std::erase_if(account.usage, [&](const auto& entry) {
      const Usage& usage = entry.second;
      return usage.rested <= now && usage.watches == 0 && usage.analyses == 0;
    });
    account.prune_at = 2 * account.usage.size();
  }
  return account.usage[peer];
}

absl::Status Callers::Spend(const Account& account, Usage& usage, Use use, SteadyTime now) {
  const CallerTerms& terms = *account.terms;
  // The rate comes first, since refusing a watch can cost a read.
  if (terms.calls_per_second) {
    const SteadyTime rested = std::max(usage.rested, now) + kBurst / *terms.calls_per_second;
    if (rested > now + kBurst) {
      return CallerAtLimit(account.name, "callsPerSecond", *terms.calls_per_second,
                           absl::FromChrono(rested - now - kBurst));
    }
    usage.rested = rested;
  }
  if (use == Use::kWatch && terms.max_watchers && usage.watches >= *terms.max_watchers) {
    return CallerAtLimit(account.name, "maxWatchers", *terms.max_watchers, kRetryWhenFull);
  }
  if (use == Use::kAnalysis && terms.max_analyses && usage.analyses >= *terms.max_analyses) {
    return CallerAtLimit(account.name, "maxAnalyses", *terms.max_analyses, kRetryWhenFull);
  }
  return absl::OkStatus();
}

Callers::Permit::~Permit() {
  if (callers_ == nullptr) return;
  const MutexLock lock(callers_->mutex_);
  --*count_;
  callers_->lasting_.erase(place_);
}

absl::Status Callers::Permit::End(absl::Status status) const {
  if (revoked_ && absl::IsCancelled(status)) status = BadApiKey();
  account_->record(status.code(), limited_);
  return status;
}

}  // namespace tictactoe::service
