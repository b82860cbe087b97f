#include "site.hpp"

#include <gridfit/detail/names.hpp>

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
        entry.block);
  return signature;
}

DeviceKey device_key_of(const KernelFacts& facts) {
  return device_key(facts.platform, facts.device.arch, facts.device.cus);
}

}  // namespace

Site::Site(const SiteKey& key, KnownKernel& kernel)
    : key_(key), stride_check_(kernel.facts.stride_check), kernel_(kernel) {
  const KernelFacts& facts = kernel.facts;
  name_ = intern(key.name);
  if (name_.empty() && !names_a_lambda(demangle(facts.symbol))) name_ = facts.symbol;
  if (stride_check_ != nullptr || !settings().log.empty()) told_of_launches_ = this;
  if (settings().log.empty()) return;
  log_ = &LockedProcess()->log.entry_for(std::string(name_), facts.handle, device_key_of(facts),
                                         facts.device.name);
  if (stride_check_ != nullptr) log_->ran_short.emplace(&stride_check_->read_the_grid(), false);
}

void Site::follow_settings() {
  const LockedProcess process;
  const Directions directions =
      settings().directions_for(device_key_of(kernel_.facts), std::string(name_));
  planner_ = &kernel_.planners.try_emplace(signature_of(directions), kernel_.facts, directions)
                  .first->second;
  changes_seen_ = process->changes.load();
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
