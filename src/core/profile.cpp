#include <gridfit/core/profile.hpp>

#include "names.hpp"

#include <algorithm>
#include <tuple>

namespace gridfit {
namespace {

auto group_of(const ProfileEntry& entry) {
  return std::tie(entry.device.platform, entry.device.arch, entry.device.cus, entry.kernel,
                  entry.counted);
}

bool continues(const ProfileEntry& lower, const ProfileEntry& upper) {
  return group_of(lower) == group_of(upper) && lower.cap == upper.cap &&
         lower.block == upper.block && upper.min_items != 0 &&
         lower.max_items == upper.min_items - 1;
}

}  // namespace

DeviceKey device_key(std::string_view platform, std::string_view arch, std::uint32_t cus) {
  return {detail::lowercase(platform), detail::lowercase(architecture_name(arch)), cus};
}

void Profile::merge(const ProfileEntry& entry) {
  std::vector<ProfileEntry> merged{entry};
  for (const ProfileEntry& old : entries) {
    if (group_of(old) != group_of(entry)) {
      merged.push_back(old);
      continue;
    }
    if (old.min_items < entry.min_items) {
      merged.emplace_back(old).max_items = std::min(old.max_items, entry.min_items - 1);
    }
    if (old.max_items > entry.max_items) {
      merged.emplace_back(old).min_items = std::max(old.min_items, entry.max_items + 1);
    }
  }
  // A fixed order keeps diffs small.
  std::stable_sort(merged.begin(), merged.end(), [](const auto& a, const auto& b) {
    return std::pair(group_of(a), a.min_items) < std::pair(group_of(b), b.min_items);
  });
  entries.clear();
  for (ProfileEntry& next : merged) {
    if (!entries.empty() && continues(entries.back(), next)) {
      entries.back().max_items = next.max_items;
    } else {
      entries.push_back(std::move(next));
    }
  }
}

std::vector<ProfileEntry> Profile::entries_for(const DeviceKey& device,
                                               std::string_view kernel) const {
  std::vector<ProfileEntry> found;
  for (const ProfileEntry& entry : entries) {
    if (entry.device == device && (entry.kernel == kernel || entry.kernel == "*")) {
      found.push_back(entry);
    }
  }
  const auto vagueness = [](const ProfileEntry& entry) {
    return std::pair(entry.kernel == "*", entry.counted == ProfileEntry::Counted::any);
  };
  std::stable_sort(found.begin(), found.end(),
                   [&](const auto& a, const auto& b) { return vagueness(a) < vagueness(b); });
  return found;
}

}  // namespace gridfit
