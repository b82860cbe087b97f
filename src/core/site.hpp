#pragma once

#include <gridfit/core/plan.hpp>
#include <gridfit/core/profile.hpp>

#include "frame.hpp"
#include "settings.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace gridfit::detail {

/// What a runtime knows about one kernel on one device.
struct SiteFacts {
  std::string platform;
  Device device;
  KernelLimits limits;
  std::string symbol;  ///< Empty where the runtime has none.
};

/// A kernel on a device, with everything that steers it resolved once.
class Site {
 public:
  /// Plans are quickest under `usual`, the first policy that it meets.
  Site(const Settings& settings, SiteFacts facts, const Policy& usual, const void* kernel);
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;

  Launch plan(const Work& work, const Policy& policy) const;

 private:
  /// `entry` is a place in profile_, or its size for none.
  Frame frame_for(std::size_t entry, const Work& work, const Policy& policy) const;

  Device device_;
  KernelLimits limits_;
  std::string name_;
  Cap environment_cap_;
  bool has_profile_;
  std::vector<ProfileEntry> profile_;
  LogEntry* log_;
  Policy usual_;
  std::vector<Frame> usual_frames_;  ///< By entry. Empty if they depend on the work, or fail.
};

/// Finds a Site again with no lock and no allocation. Sites are never removed, so a cache must
/// have static storage duration.
class SiteCache {
 public:
  /// `variant` holds whatever else tells two sites apart, such as the device's ordinal.
  struct Key {
    const void* kernel;
    std::uint64_t variant;
    std::string_view name;
  };

  /// Calls `ask`, which returns SiteFacts, only when the key is new under today's settings.
  template <class Ask>
  const Site& find(const Key& key, const Policy& policy, const Ask& ask) {
    const Site* site = search(key, published_settings.load(std::memory_order_acquire));
    return site != nullptr ? *site : add(key, policy, ask());
  }

 private:
  struct Node {
    const void* kernel;
    std::uint64_t variant;
    std::string name;
    const Settings* settings;
    const Node* next;
    Site site;
  };

  static constexpr int bucket_bits = 12;

  std::atomic<const Node*>& bucket(const Key& key) {
    // Names are hashed only where they are all that tells kernels apart.
    const std::uint64_t identity = key.kernel != nullptr
                                       ? reinterpret_cast<std::uintptr_t>(key.kernel)
                                       : std::hash<std::string_view>()(key.name);
    return buckets_[(identity + key.variant) * 0x9e3779b97f4a7c15 >> (64 - bucket_bits)];
  }

  const Site* search(const Key& key, const Settings* settings) {
    for (const Node* node = bucket(key).load(std::memory_order_acquire); node != nullptr;
         node = node->next) {
      if (node->kernel == key.kernel && node->variant == key.variant &&
          node->settings == settings && node->name == key.name) {
        return &node->site;
      }
    }
    return nullptr;
  }

  const Site& add(const Key& key, const Policy& policy, SiteFacts facts);

  std::array<std::atomic<const Node*>, std::size_t{1} << bucket_bits> buckets_{};
  std::mutex adding_;
};

}  // namespace gridfit::detail
