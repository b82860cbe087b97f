#include "site.hpp"

#include "launch_log.hpp"
#include "names.hpp"

#include <algorithm>

namespace gridfit::detail {

Site::Site(const Settings& settings, SiteFacts facts, std::string_view name, const void* kernel)
    : device_(std::move(facts.device)),
      limits_(facts.limits),
      name_(name),
      has_profile_(settings.profile.has_value()) {
  if (name_.empty() && !names_a_lambda(demangle(facts.symbol))) name_ = facts.symbol;
  if (settings.cap_applies_to(name_) || settings.cap_applies_to(demangle(name_))) {
    environment_cap_ = settings.cap;
  }
  const DeviceKey key = device_key(facts.platform, device_.arch, device_.cus);
  if (settings.profile) profile_ = settings.profile->entries_for(key, name_);
  log_ = log_entry(settings, key, device_.name, name_, kernel);
}

Launch Site::plan(const Work& work, const Policy& policy) const {
  const auto entry = std::find_if(profile_.begin(), profile_.end(), [&](const ProfileEntry& tuned) {
    // A cap that was tuned together with a block is no good without that block.
    return tuned.covers(work) && (tuned.block == 0 || (policy.any_block && !policy.block));
  });
  Override outside;
  if (entry != profile_.end()) outside = {entry->cap, CapSource::profile, entry->block};
  if (environment_cap_.kind != Cap::Kind::unset) {
    outside.cap = environment_cap_;
    outside.source = CapSource::environment;
  }
  Launch launch = gridfit::plan(device_, work, policy, limits_, outside);
  launch.kernel = name_;
  launch.log = log_;
  if (log_ != nullptr) log_->planned(launch, has_profile_ && entry == profile_.end());
  return launch;
}

const Site& SiteCache::add(const Key& key, SiteFacts facts) {
  const Settings& current = settings();
  const std::lock_guard lock(adding_);
  if (const Site* raced = search(key, &current)) return *raced;
  std::atomic<const Node*>& head = bucket(key);
  const auto* node = new Node{key.kernel,
                              key.variant,
                              std::string(key.name),
                              &current,
                              head.load(std::memory_order_relaxed),
                              Site(current, std::move(facts), key.name, key.kernel)};
  head.store(node, std::memory_order_release);
  return node->site;
}

}  // namespace gridfit::detail
