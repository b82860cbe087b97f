#include <gridfit/core/error.hpp>
#include <gridfit/core/profile.hpp>
#include <gridfit/detail/names.hpp>

#include "size_ranges.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace gridfit {
namespace {

auto group_of(const ProfileEntry& entry) {
  return std::tie(entry.device.platform, entry.device.arch, entry.device.cus, entry.kernel,
                  entry.counted);
}

bool continues(const ProfileEntry& lower, const ProfileEntry& upper) {
  return group_of(lower) == group_of(upper) && lower.cap == upper.cap &&
         lower.block == upper.block && lower.learned == upper.learned && upper.min_items != 0 &&
         lower.max_items == upper.min_items - 1;
}

void append(std::vector<ProfileEntry>& entries, ProfileEntry next, std::uint64_t first,
            std::uint64_t last) {
  next.min_items = first;
  next.max_items = last;
  if (!entries.empty() && continues(entries.back(), next)) {
    entries.back().max_items = last;
  } else {
    entries.push_back(std::move(next));
  }
}

/// A target too new for the table is still one, if it has a target's form.
bool is_spelt_as(std::string_view prefix, const std::string& arch) {
  return arch.size() > prefix.size() && arch.rfind(prefix, 0) == 0 &&
         arch.find_first_not_of("0123456789abcdef", prefix.size()) == std::string::npos;
}

std::string meant_arch(const std::string& arch) {
  if (is_spelt_as("gfx", arch) || is_spelt_as("sm_", arch)) return arch;
  if (is_spelt_as("sm", arch)) return "sm_" + arch.substr(2);
  try {
    return std::string(product(arch).arch);
  } catch (const Error&) {
    std::vector<std::string> names;
    for (const Architecture& known : architectures()) names.emplace_back(known.name);
    return detail::nearest(arch, names);
  }
}

std::string meant_platform(const DeviceKey& device) {
  if (meant_arch(device.arch).rfind("sm_", 0) == 0) return "nvidia";
  return device.platform == "cpu" ? "cpu" : "amd";
}

}  // namespace

DeviceKey device_key(std::string_view platform, std::string_view arch, std::uint32_t cus) {
  return {detail::lowercase(platform), detail::lowercase(architecture_name(arch)), cus};
}

void Profile::merge(const ProfileEntry& entry) { merge_all({entry}); }

void Profile::merge_all(const std::vector<ProfileEntry>& newer) {
  // Groups in a fixed order keep diffs small.
  std::map<decltype(group_of(entries.front())), detail::SizeRanges<const ProfileEntry*>> groups;
  const auto assign = [&groups](const ProfileEntry& entry) {
    groups.try_emplace(group_of(entry), nullptr)
        .first->second.assign(entry.min_items, entry.max_items, &entry);
  };
  // Of old entries that overlap, it was the first that held.
  std::for_each(entries.rbegin(), entries.rend(), assign);
  std::for_each(newer.begin(), newer.end(), assign);

  std::vector<ProfileEntry> merged;
  for (const auto& [group, sizes] : groups) {
    std::uint64_t first = 0;
    for (const auto& [last, source] : sizes.runs()) {
      if (source != nullptr) append(merged, *source, first, last);
      first = last + 1;
    }
  }
  entries = std::move(merged);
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

std::vector<std::string> Profile::warnings() const {
  constexpr std::size_t most_warnings = 20;
  std::vector<std::string> found;
  std::set<std::pair<std::string, std::string>> seen;
  for (std::size_t i = 0; i < entries.size() && found.size() < most_warnings; ++i) {
    const DeviceKey& device = entries[i].device;
    if (!seen.emplace(device.platform, device.arch).second) continue;
    const auto compare = [&](const char* key, const std::string& given, const std::string& meant) {
      if (given == meant) return;
      found.push_back("entry " + std::to_string(i + 1) + " matches nothing: \"" + key + "\" is " +
                      detail::in_quotes(given) + "; did you mean \"" + meant + "\"?");
    };
    compare("platform", device.platform, meant_platform(device));
    compare("arch", device.arch, meant_arch(device.arch));
  }
  return found;
}

}  // namespace gridfit
