#include "site.hpp"

#include <gridfit/core/error.hpp>

#include "launch_log.hpp"
#include "names.hpp"

#include <algorithm>

namespace gridfit::detail {
namespace {

bool leaves_block_free(const Policy& policy) { return policy.any_block && !policy.block; }

/// Names every field, so that a new one cannot be forgotten.
bool plans_alike(const Policy& a, const Policy& b) {
  const auto& [cap, max_blocks, block, per_thread, per_block, y, z, lds, cus, name, any_block,
               pinned] = a;
  return cap == b.cap && max_blocks == b.max_blocks && block == b.block &&
         per_thread == b.items_per_thread && per_block == b.items_per_block && y == b.grid_y &&
         z == b.grid_z && lds.fixed == b.lds.fixed &&
         lds.for_each_thread == b.lds.for_each_thread && cus == b.cus && any_block == b.any_block &&
         pinned == b.pinned;
}

}  // namespace

Site::Site(const Settings& settings, SiteFacts facts, const Policy& usual, const void* kernel)
    : device_(std::move(facts.device)),
      limits_(facts.limits),
      name_(usual.name),
      has_profile_(settings.profile.has_value()),
      usual_(usual) {
  usual_.name = {};
  if (name_.empty() && !names_a_lambda(demangle(facts.symbol))) name_ = facts.symbol;
  if (settings.cap_applies_to(name_) || settings.cap_applies_to(demangle(name_))) {
    environment_cap_ = settings.cap;
  }
  const DeviceKey key = device_key(facts.platform, device_.arch, device_.cus);
  if (settings.profile) profile_ = settings.profile->entries_for(key, name_);
  log_ = log_entry(settings, key, device_.name, name_, kernel);

  if (leaves_block_free(usual)) return;
  try {
    for (std::size_t entry = 0; entry <= profile_.size(); ++entry)
      usual_frames_.push_back(frame_for(entry, {}, usual));
  } catch (const Error&) {
    usual_frames_.clear();  // plan reports it.
  }
}

Frame Site::frame_for(std::size_t entry, const Work& work, const Policy& policy) const {
  Override outside;
  if (entry < profile_.size())
    outside = {profile_[entry].cap, CapSource::profile, profile_[entry].block};
  if (environment_cap_.kind != Cap::Kind::unset) {
    outside.cap = environment_cap_;
    outside.source = CapSource::environment;
  }
  Frame result = frame(device_, work, policy, limits_, outside);
  result.launch.kernel = name_;
  result.launch.log = log_;
  return result;
}

Launch Site::plan(const Work& work, const Policy& policy) const {
  std::size_t entry = 0;
  for (const ProfileEntry& tuned : profile_) {
    // A cap that was tuned together with a block is no good without that block.
    if (tuned.covers(work) && (tuned.block == 0 || leaves_block_free(policy))) break;
    ++entry;
  }
  Launch launch = !usual_frames_.empty() && plans_alike(policy, usual_)
                      ? fit(usual_frames_[entry], work)
                      : fit(frame_for(entry, work, policy), work);
  if (log_ != nullptr) log_->planned(launch, has_profile_ && entry == profile_.size());
  return launch;
}

const Site& SiteCache::add(const Key& key, const Policy& policy, SiteFacts facts) {
  const Settings& current = settings();
  const std::lock_guard lock(adding_);
  if (const Site* raced = search(key, &current)) return *raced;
  std::atomic<const Node*>& head = bucket(key);
  const auto* node = new Node{key.kernel,
                              key.variant,
                              std::string(key.name),
                              &current,
                              head.load(std::memory_order_relaxed),
                              Site(current, std::move(facts), policy, key.kernel)};
  head.store(node, std::memory_order_release);
  return node->site;
}

}  // namespace gridfit::detail
