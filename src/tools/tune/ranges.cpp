#include "tools/support/text.hpp"
#include "tools/tune/tune.hpp"

#include <algorithm>
#include <cmath>

namespace gridfit::tools {
namespace {

bool is_same_kernel(const Tuned& a, const Tuned& b) {
  return a.kernel == b.kernel && a.counted == b.counted;
}

/// The last size that belongs to `lower`.
std::uint64_t midpoint(const Tuned& lower, const Tuned& upper) {
  const double middle =
      std::sqrt(static_cast<double>(lower.items) * static_cast<double>(upper.items));
  return std::clamp(static_cast<std::uint64_t>(middle), lower.items, upper.items - 1);
}

}  // namespace

Profile updated(const Profile& profile, const Tuning& tuning) {
  if (tuning.device.cus == 0) fail("the results do not say how many CUs the device has");
  const DeviceKey device =
      device_key(tuning.device.platform, tuning.device.arch, tuning.device.cus);
  const std::vector<Tuned>& choices = tuning.choices;

  std::vector<ProfileEntry> stretched;
  std::vector<ProfileEntry> measured;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const Tuned& tuned = choices[i];
    const bool is_first = i == 0 || !is_same_kernel(choices[i - 1], tuned);
    const bool is_last = i + 1 == choices.size() || !is_same_kernel(tuned, choices[i + 1]);
    ProfileEntry entry{device,    tuned.kernel, tuned.counted, 0, ProfileEntry::unbounded,
                       tuned.cap, tuned.block};
    if (!is_first) entry.min_items = midpoint(choices[i - 1], tuned) + 1;
    if (!is_last) entry.max_items = midpoint(tuned, choices[i + 1]);
    if (!tuning.was_interrupted) stretched.push_back(entry);
    // An application is tuned at whatever sizes it uses.
    if (tuned.counted != ProfileEntry::Counted::any) {
      if (is_first) entry.min_items = tuned.items / 2;
      if (is_last)
        entry.max_items =
            tuned.items + std::min(tuned.items, ProfileEntry::unbounded - tuned.items);
    }
    measured.push_back(entry);
  }
  Profile result;
  result.merge_all(stretched);
  result.merge_all(profile.entries);
  result.merge_all(measured);
  return result;
}

}  // namespace gridfit::tools
