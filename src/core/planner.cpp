#include "planner.hpp"

#include "process.hpp"
#include "size_ranges.hpp"

#include <map>
#include <tuple>

namespace gridfit::detail {
namespace {

/// A program whose policy changes with every launch must not fill its memory with them.
constexpr std::size_t most_plans_kept = 128;

}  // namespace

Planner::Planner(const KernelFacts& kernel, const Directions& directions)
    : has_profile_(directions.has_profile), kernel_(kernel), choices_(1), learns_(1) {
  std::map<std::tuple<Cap::Kind, std::int64_t, std::uint32_t, bool>, std::uint32_t> places;
  const auto choice_of = [&](const ProfileEntry& entry) {
    const auto [place, is_new] =
        places.try_emplace({entry.cap.kind, entry.cap.value, entry.block, entry.learned},
                           static_cast<std::uint32_t>(choices_.size()));
    if (is_new) {
      choices_.push_back({entry.cap, CapSource::profile, entry.block});
      learns_.push_back(entry.learned && directions.environment_cap.kind == Cap::Kind::unset);
    }
    return place->second;
  };
  for (const bool host_counts : {false, true}) {
    for (const bool block_is_free : {false, true}) {
      SizeRanges<std::uint32_t> sizes(untuned);
      for (auto entry = directions.entries.rbegin(); entry != directions.entries.rend(); ++entry) {
        const Work smallest = host_counts ? Work(entry->min_items) : at_most(entry->min_items);
        // A cap that was tuned together with a block is no good without that block.
        if (entry->covers(smallest) && (entry->block == 0 || block_is_free))
          sizes.assign(entry->min_items, entry->max_items, choice_of(*entry));
      }
      std::vector<Sizes>& runs = runs_[host_counts ? 1 : 0][block_is_free ? 1 : 0];
      runs = std::vector<Sizes>(sizes.runs().size());
      auto run = runs.begin();
      for (const auto& [last, choice] : sizes.runs()) {
        run->last = last;
        run++->choice = choice;
      }
    }
  }
  if (directions.environment_cap.kind == Cap::Kind::unset) return;
  for (Override& choice : choices_)
    choice = {directions.environment_cap, CapSource::environment, choice.block};
}

Launch Planner::plan_afresh(const Work& work, const Policy& policy, Sizes& sizes) {
  KernelLimits limits = kernel_.limits;
  if (policy.cap.kind == Cap::Kind::cooperative && kernel_.ask_residency != nullptr) {
    const Launch shape =
        frame(kernel_.device, work, policy.with_cap(Cap::cover()), limits, {}).launch;
    limits.hip_blocks_per_multiprocessor = kernel_.ask_residency(kernel_.handle, shape);
  }
  const Frame fresh = frame(kernel_.device, work, policy, limits, choices_[sizes.choice]);
  // A free block depends on the work.
  if (!leaves_block_free(policy) && kept_.size() < most_plans_kept) {
    const LockedProcess process;
    if (find(policy, sizes.choice) == nullptr) kept_.insert(*new Kept{policy, fresh, sizes.choice});
    if (sizes.usual == nullptr) sizes.usual = find(policy, sizes.choice);
  }
  return fit(fresh, work);
}

}  // namespace gridfit::detail
