#include "site.hpp"

#include <gridfit/detail/names.hpp>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace gridfit::detail {

/// A kernel on a device. Its names share a planner wherever they have the same directions, and a
/// profile that comes back finds its planners again.
struct KnownKernel {
  std::uint64_t hash() const { return key.hash(); }

  SiteKey key;
  std::uint32_t unloads;  ///< Before it was asked about.
  KernelFacts facts;
  std::map<std::vector<std::uint64_t>, Planner> planners;
};

namespace {

std::vector<std::uint64_t> signature_of(const Directions& directions) {
  std::vector<std::uint64_t> signature{directions.has_profile ? 1U : 0U};
  const auto add = [&signature](auto... fields) {
    (signature.push_back(static_cast<std::uint64_t>(fields)), ...);
  };
  add(directions.environment_cap.kind, directions.environment_cap.value);
  for (const ProfileEntry& entry : directions.entries)
    add(entry.counted, entry.min_items, entry.max_items, entry.cap.kind, entry.cap.value,
        entry.block, entry.learned);
  return signature;
}

DeviceKey device_key_of(const KernelFacts& facts) {
  return device_key(facts.platform, facts.device.arch, facts.device.cus);
}

Planner& planner_for(KnownKernel& kernel, const Directions& directions) {
  return kernel.planners.try_emplace(signature_of(directions), kernel.facts, directions)
      .first->second;
}

}  // namespace

Site::Site(const SiteKey& key, KnownKernel& kernel)
    : key_(key),
      stride_check_(kernel.facts.stride_check),
      kernel_(kernel),
      is_promised_(LockedProcess()->promised_kernels[kernel.facts.handle]) {
  const KernelFacts& facts = kernel.facts;
  name_ = intern(key.name);
  if (name_.empty() && !names_a_lambda(demangle(facts.symbol))) name_ = facts.symbol;
  if (stride_check_ != nullptr || !settings().log.empty()) told_of_launches_ = this;
  if (settings().log.empty()) return;
  log_ = &LockedProcess()->log.entry_for(std::string(name_), facts.handle, device_key_of(facts),
                                         facts.device.name);
  if (stride_check_ != nullptr) log_->ran_short.emplace(&stride_check_->read_the_grid(), false);

  is_timed_ = settings().trials.are_on();
  if (!is_timed_ || !settings().may_cap(std::string(name_))) return;
  for (const Candidate& candidate : settings().trials.candidates) {
    const bool is_own = candidate.cap.kind == Cap::Kind::unset;
    trial_planners_.push_back(is_own ? nullptr : &planner_for(kernel, {candidate.cap}));
  }
  // So that kernels which take turns do not draw in step.
  trials_drawn_ = std::uint64_t{log_->order} << 40;
}

void Site::follow_settings() {
  const LockedProcess process;
  const Directions directions =
      settings().directions_for(device_key_of(kernel_.facts), std::string(name_));
  planner_ = &planner_for(kernel_, directions);
  const auto learns = [](const ProfileEntry& entry) { return entry.learned; };
  may_steer_ =
      has_trials() || std::any_of(directions.entries.begin(), directions.entries.end(), learns);
  changes_seen_ = process->changes.load();
}

Launch Site::choose_candidate(std::size_t place, Drawn drawn, const Work& work, const Launch& own,
                              const Policy& policy) const {
  Planner* const planner = trial_planners_[place];
  Launch launch = planner != nullptr ? choose_by(*planner, work, policy) : choose(work, policy);
  launch.receipt.drawn = static_cast<std::uint8_t>(drawn);
  launch.receipt.candidate = static_cast<std::uint8_t>(place + 1);
  launch.receipt.own_grid = own.grid.x;
  return launch;
}

Launch Site::promise(const Work& work, const Policy& policy) const {
  is_promised_ = true;
  only_chooses_ = !has_trials();
  const Launch own = choose(work, policy);
  if (!has_trials() || policy.pinned || needs_its_grid(policy)) return own;
  return choose_candidate(settings().trials.for_whole_run(), Drawn::per_run, work, own, policy);
}

Launch Site::try_launch(const Work& work, const Work* learned, const Policy& policy) const {
  const Trials& trials = settings().trials;
  const std::size_t place = trials.draw(trials_drawn_++);
  const Candidate& candidate = trials.candidates[place];
  Launch launch = choose(work, policy);
  const bool needs_a_cap = work.kind == Work::Kind::unknown && !policy.max_blocks;
  if (candidate.learned ? learned == nullptr : needs_a_cap && candidate.cap == Cap::none()) {
    launch.receipt.drawn = static_cast<std::uint8_t>(Drawn::per_launch);
    launch.receipt.own_grid = launch.grid.x;
  } else {
    launch = choose_candidate(place, Drawn::per_launch, candidate.learned ? *learned : work, launch,
                              policy);
  }
  note(launch, policy);
  return launch;
}

void Site::log_plan(Launch& launch, const Policy& policy) const {
  const LockedProcess process;
  if (planner_.load()->misses_profile(launch.work, policy)) ++log_->profile_misses;
  if (!launch.empty()) launch.receipt.logged_plan = process->log.add_plan(*log_, launch);
}

void Site::check_work(const Launch& launch, std::uint64_t n) const {
  if (launch.trips(n) > 1) stride_check_->expect_short(launch, n, log_);
}

void Site::check_plan(const Launch& launch) const {
  if (stride_check_ == nullptr || stride_check_->read_the_grid()) {
    checked_grids_ = ~std::uint64_t{0};
  } else if (launch.work.kind == Work::Kind::exact && doubts(launch) &&
             launch.trips(launch.work.items) > 1) {
    check_work(launch, launch.work.items);
    checked_grids_ |= std::uint64_t{1} << StrideCheck::place_of(launch.grid.x);
  }
}

const Site& SiteCache::renew(const SiteKey& key, const std::function<KernelFacts()>& ask) {
  const SiteKey unnamed{key.kernel, key.variant, {}};
  const std::uint32_t unloads = LockedProcess()->unloads;
  const auto known_kernel = [&] {
    return kernels_.find(unnamed.hash(), [&](const KnownKernel& known) {
      return known.key == unnamed && known.unloads >= unloads;
    });
  };
  std::optional<KernelFacts> facts;
  if (known_kernel() == nullptr) facts = ask();
  open_log();

  const LockedProcess process;
  if (known_kernel() == nullptr)
    kernels_.insert(*new KnownKernel{unnamed, unloads, *std::move(facts), {}});
  Site* site = search(key);
  if (site != nullptr && site->kernel().unloads >= unloads) {
    site->follow_settings();
    return *site;
  }
  Site* const stale = std::exchange(site, new Site(key, *known_kernel()));
  site->follow_settings();
  sites_.insert(*site, stale);
  return *site;
}

}  // namespace gridfit::detail
