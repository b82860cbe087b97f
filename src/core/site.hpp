#pragma once

#include <gridfit/core/plan.hpp>

#include "insert_only_table.hpp"
#include "planner.hpp"
#include "process.hpp"
#include "stride_check.hpp"

#include <atomic>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace gridfit::detail {

/// What tells one Site from another.
struct SiteKey {
  /// Names made one after another land side by side, so a program that goes through thousands of
  /// them in turn is served by the prefetcher.
  std::uint64_t hash() const {
    return mixed(reinterpret_cast<std::uintptr_t>(kernel) + variant) +
           reinterpret_cast<std::uintptr_t>(name.data()) / 16;
  }

  /// Names are never freed, so where one is kept says what it is.
  bool operator==(const SiteKey& other) const {
    return name.data() == other.name.data() && kernel == other.kernel &&
           name.size() == other.name.size() && variant == other.variant;
  }

  const void* kernel;
  std::uint64_t variant;  ///< Whatever else tells two kernels apart, such as the device's ordinal.
  KernelName name;
};

struct KnownKernel;

/// A kernel on a device under one name, with everything that steers it resolved once.
class Site {
 public:
  Site(const SiteKey& key, KnownKernel& kernel);

  /// Plans, and takes the plan for a launch that the program may make by itself.
  Launch plan(const Work& work, const Policy& policy) const {
    Launch launch = only_chooses_.load(std::memory_order_relaxed) ? choose(work, policy)
                                                                  : promise(work, policy);
    note(launch, policy);
    return launch;
  }

  /// Plans for a launch that follows at once, so that the program relies on nothing.
  Launch plan_launch(const Work& work, const Policy& policy) const {
    Launch launch = choose(work, policy);
    note(launch, policy);
    return launch;
  }

  /// The same, under a candidate drawn at random. `learned` is the work with a guess, or null.
  Launch try_launch(const Work& work, const Work* learned, const Policy& policy) const;

  /// Plans as this kernel always will in this process, and logs nothing.
  [[gnu::cold]] Launch promise(const Work& work, const Policy& policy) const;
  bool is_promised() const { return is_promised_.load(std::memory_order_relaxed); }

  bool has_trials() const { return !trial_planners_.empty(); }
  bool is_timed() const { return is_timed_; }
  bool may_steer() const { return may_steer_.load(std::memory_order_relaxed); }
  bool profile_learns(const Work& work, const Policy& policy) const {
    return planner_.load(std::memory_order_acquire)->learns(work, policy);
  }

  /// False once the profile has changed or a library was unloaded.
  bool is_current() const {
    return changes_seen_.load(std::memory_order_acquire) ==
           gridfit_beacon.process.load(std::memory_order_relaxed)
               ->changes.load(std::memory_order_relaxed);
  }
  void follow_settings();

  /// Whether `launch` might drop work, were it to need a second trip.
  bool doubts(const Launch& launch) const {
    return stride_check_ != nullptr && !launch.receipt.known_to_stride &&
           !stride_check_->read_the_grid().load(std::memory_order_relaxed);
  }

  /// Tells the stride check if `launch` needs a second trip over `n` items.
  void check_work(const Launch& launch, std::uint64_t n) const;

  const SiteKey& key() const { return key_; }
  std::uint64_t hash() const { return key_.hash(); }
  LogEntry* log() const { return log_; }
  const KnownKernel& kernel() const { return kernel_; }

 private:
  Launch choose(const Work& work, const Policy& policy) const {
    return choose_by(*planner_.load(std::memory_order_acquire), work, policy);
  }
  Launch choose_by(Planner& planner, const Work& work, const Policy& policy) const {
    Launch launch = planner.plan(work, policy);
    launch.kernel = name_;
    launch.receipt.site = told_of_launches_;
    return launch;
  }
  Launch choose_candidate(std::size_t place, Drawn drawn, const Work& work, const Launch& own,
                          const Policy& policy) const;

  void note(Launch& launch, const Policy& policy) const {
    if (log_ != nullptr) log_plan(launch, policy);
    if (launch.limited_by != Limit::work && !is_checked(launch)) check_plan(launch);
  }
  bool is_checked(const Launch& launch) const {
    return (checked_grids_.load(std::memory_order_relaxed) >> StrideCheck::place_of(launch.grid.x) &
            1) != 0;
  }
  void check_plan(const Launch& launch) const;
  void log_plan(Launch& launch, const Policy& policy) const;

  SiteKey key_;
  std::atomic<std::uint32_t> changes_seen_{0};
  mutable std::atomic<bool> only_chooses_{false};  ///< The promise is made, and there is no trial.
  std::atomic<bool> may_steer_{false};
  bool is_timed_ = false;
  std::atomic<Planner*> planner_{nullptr};
  std::string_view name_;  ///< The policy's, or else the symbol.
  LogEntry* log_ = nullptr;
  const Site* told_of_launches_ = nullptr;  ///< Itself, if there is a log or a check.

  /// A bit for each place in the check that needs no more telling, which would take a lock.
  mutable std::atomic<std::uint64_t> checked_grids_{0};
  StrideCheck* stride_check_;
  KnownKernel& kernel_;

  std::atomic<bool>& is_promised_;        ///< Shared by all of the kernel's names and devices.
  std::vector<Planner*> trial_planners_;  ///< For each candidate; null for the site's own.
  mutable std::atomic<std::uint64_t> trials_drawn_{0};
};

/// Finds a Site again with no lock and no allocation. Sites are never removed, so a cache must
/// have static storage duration.
class SiteCache {
 public:
  /// Calls `ask`, which returns KernelFacts, only when the kernel is new.
  template <class Ask>
  const Site& find(SiteKey key, Ask ask) {
    const Site* const site = search(key);
    return site != nullptr && site->is_current() ? *site : renew(SiteKey(key), std::move(ask));
  }

 private:
  Site* search(const SiteKey& key) const {
    return sites_.find(key.hash(), [&](const Site& site) { return site.key() == key; });
  }

  [[gnu::cold]] const Site& renew(const SiteKey& key, const std::function<KernelFacts()>& ask);

  InsertOnlyTable<Site> sites_;
  InsertOnlyTable<KnownKernel> kernels_;
};

}  // namespace gridfit::detail
