#include "tools/trials/watching.hpp"

#include <algorithm>
#include <array>

namespace gridfit::tools {
namespace {

constexpr double fewest_launches_in_a_run = 10;

Standing standing_of(const KernelTimes& kernel) {
  double drawn = 0;
  for (const TimedLaunch& launch : kernel.sample)
    drawn += launch.drawn != Drawn::never ? launch.weight : 0;
  if (kernel.sample.empty()) return Standing::untimed;
  if (drawn == 0) return Standing::fixed;
  return drawn < fewest_launches_in_a_run ? Standing::too_rare : Standing::judged;
}

/// Launches that drew their own caps are compared only with others of the same runs. Those that
/// share a run's cap have nothing to be compared with but another run.
std::vector<TimedLaunch> comparable(const KernelTimes& as_it_stands, const KernelTimes& trials) {
  const auto how_many = [&](Drawn drawn) {
    return std::ranges::count(trials.sample, drawn, &TimedLaunch::drawn);
  };
  const Drawn usual =
      how_many(Drawn::per_run) > how_many(Drawn::per_launch) ? Drawn::per_run : Drawn::per_launch;
  std::vector<TimedLaunch> sample = trials.sample;
  if (usual == Drawn::per_run)
    sample.insert(sample.end(), as_it_stands.sample.begin(), as_it_stands.sample.end());
  std::erase_if(sample, [&](const TimedLaunch& launch) { return launch.drawn != usual; });
  return sample;
}

}  // namespace

std::string_view to_string(Standing standing) {
  constexpr std::array words{
      "judged", "launched too rarely to judge",
      "pinned, covering, cooperative or left out by --kernel",
      "not timed: captured into a graph, or not launched by gridfit::launch"};
  return words[static_cast<std::size_t>(standing)];
}

Stratum WatchedKernel::total() const {
  Stratum sum;
  for (const Stratum& stratum : strata) sum += stratum;
  return sum;
}

Watching::Watching(Watch watch, Candidates candidates)
    : watch_(std::move(watch)),
      candidates_(std::move(candidates)),
      as_it_stands_(watch_({candidates_.front()}, 0)) {}

bool Watching::can_judge_any() const {
  return std::ranges::count(as_it_stands_.kernels(), Standing::judged, standing_of) > 0;
}

std::uint64_t Watching::runs_for_every_cap() const {
  return std::ranges::count_if(candidates_, &protocol::GridPolicy::is_capped);
}

void Watching::try_caps() {
  const ProgramTimes run = watch_(candidates_, trial_runs_);
  for (const KernelTimes& kernel : run.kernels()) trials_.add(kernel);
  ++trial_runs_;
}

std::vector<WatchedKernel> Watching::kernels() const {
  double all_ns = 0;
  for (const KernelTimes& kernel : as_it_stands_.kernels()) all_ns += kernel.ns;
  std::vector<WatchedKernel> kernels;
  for (const KernelTimes& own : as_it_stands_.kernels()) {
    WatchedKernel& kernel =
        kernels.emplace_back(WatchedKernel{own.device, own.kernel, own.launches, own.ns,
                                           own.ns / std::max(all_ns, 1.0), standing_of(own)});
    if (kernel.standing != Standing::judged) continue;
    if (const KernelTimes* const tried = trials_.find(own.device, own.kernel)) {
      const std::vector<TimedLaunch> sample = comparable(own, *tried);
      kernel.samples = sample.size();
      kernel.strata = strata_of(sample, candidates_.size());
    }
    if (kernel.strata.empty()) kernel.standing = Standing::too_rare;
  }
  std::ranges::stable_sort(kernels, std::greater(), &WatchedKernel::ns);
  return kernels;
}

}  // namespace gridfit::tools
