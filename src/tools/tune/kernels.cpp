#include "tools/tune/kernels.hpp"

#include <algorithm>
#include <set>

namespace gridfit::tools {
namespace {

constexpr double most_false_gains = 0.025;
constexpr double least_program_gain = 0.005;
constexpr std::uint64_t fewest_pairs = 4;  // With fewer, no rank test reaches 2.5%.
constexpr std::uint64_t fewest_trials = 2;

std::vector<TunedKernel> choices_from(const Watching& watching) {
  std::vector<TunedKernel> kernels;
  for (const WatchedKernel& kernel : watching.kernels())
    kernels.push_back({kernel, choose_ranges(kernel.strata)});
  return kernels;
}

ProfileEntry entry_for(const TunedKernel& kernel, const SizeRange& range,
                       const GridPolicy& policy) {
  return {.device = kernel.device,
          .kernel = kernel.kernel,
          .counted = range.counted,
          .min_items = range.min_items,
          .max_items = range.max_items,
          .cap = policy.cap(),
          .learned = policy == GridPolicy::Kind::learned};
}

/// The two take turns at going first, so that drift hits both alike.
Shift change_under(const Profile& profile, const ProgramToTune& program, std::uint64_t pairs) {
  std::vector<double> own;
  std::vector<double> tuned;
  for (std::uint64_t run = 1; run <= 2 * pairs; ++run) {
    const bool is_tuned = run / 2 % 2 == 1;
    (is_tuned ? tuned : own).push_back(program.cost(is_tuned ? &profile : nullptr));
  }
  return shift_between(own, tuned);
}

}  // namespace

Profile KernelTuning::profile() const {
  Profile chosen;
  for (const TunedKernel& kernel : kernels) {
    for (const SizeRange& range : kernel.ranges) {
      if (range.candidate != 0 && !is_unnamed(kernel.kernel))
        chosen.entries.push_back(entry_for(kernel, range, candidates[range.candidate]));
    }
  }
  return chosen;
}

bool KernelTuning::is_confirmed() const {
  return change && change->p_smaller <= most_false_gains && change->estimate <= -least_program_gain;
}

KernelTuning tune_kernels(Watching& watching, const ProgramToTune& program, std::uint64_t runs) {
  const std::uint64_t pairs = std::max((runs - 1) / 3, fewest_pairs);
  const std::uint64_t trials = std::max(runs - std::min(runs, 1 + 2 * pairs), fewest_trials);
  KernelTuning tuning{.candidates = watching.candidates(), .runs = 1};
  while (tuning.runs <= trials) {
    watching.try_caps();
    ++tuning.runs;
    if (!program.keep && tuning.runs <= trials) continue;
    tuning.kernels = choices_from(watching);
    if (program.keep) program.keep(tuning);
  }
  if (const Profile profile = tuning.profile(); !profile.entries.empty()) {
    tuning.change = change_under(profile, program, pairs);
    tuning.runs += 2 * pairs;
  }
  return tuning;
}

Profile updated(Profile old, const KernelTuning& tuning) {
  std::set<std::string> known;
  for (const ProfileEntry& entry : old.entries) known.insert(entry.kernel);
  std::vector<ProfileEntry> entries = tuning.profile().entries;
  for (const TunedKernel& kernel : tuning.kernels) {
    if (is_unnamed(kernel.kernel)) continue;
    if (!known.contains(kernel.kernel) && !known.contains(std::string(every_kernel))) continue;
    for (const SizeRange& range : kernel.ranges) {
      if (range.candidate == 0) entries.push_back(entry_for(kernel, range, tuning.candidates[0]));
    }
  }
  old.merge_all(entries);
  return old;
}

}  // namespace gridfit::tools
