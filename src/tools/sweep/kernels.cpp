#include "tools/sweep/kernels.hpp"

#include "tools/trials/watching.hpp"

#include <algorithm>
#include <cmath>

namespace gridfit::tools {
namespace {

constexpr std::uint64_t usual_trial_runs = 4;
constexpr double deviations_in_95_percent = 1.96;

/// Adds one kind of device's launches to a kernel's time under the candidate at `place`.
void add(KernelTime& time, const WatchedKernel& kernel, std::size_t place) {
  time.share += kernel.share;
  time.own_ns += kernel.ns;
  if (kernel.standing != Standing::judged) {
    time.remark = to_string(kernel.standing);
    return;
  }
  const Stratum total = kernel.total();
  const Effect& effect = total.effects[place];
  if (place != 0 && !effect.was_tried) {
    time.remark = "not tried";
    return;
  }
  // From the trials' scale to that of one run.
  const double scale = kernel.ns / total.own_ns;
  time.extra_ns += scale * effect.ns;
  time.margin_ns =
      std::hypot(time.margin_ns, deviations_in_95_percent * scale * effect.deviation());
}

}  // namespace

void time_kernels(Application& application, Rows& rows, const Progress& progress) {
  std::vector<Row*> compared;
  for (Row& row : rows) {
    if (row.status != Status::ok || row.has_own_knob || row.kernels.empty()) return;
    const bool is_own = row.variant.policy == GridPolicy::Kind::by_default;
    compared.insert(is_own ? compared.begin() : compared.end(), &row);
  }
  Candidates candidates;
  for (const Row* row : compared) candidates.push_back(row->variant.policy);

  Watching watching(std::bind_front(&Application::watch, &application), candidates);
  const std::uint64_t runs =
      std::max(watching.runs_for_every_cap(),
               std::min<std::uint64_t>(compared.front()->times.size(), usual_trial_runs));
  for (std::uint64_t run = 0; run < runs && watching.can_judge_any(); ++run) {
    progress(static_cast<double>(run) / static_cast<double>(runs), "timing each kernel");
    watching.try_caps();
  }

  const std::vector<WatchedKernel> kernels = watching.kernels();
  for (std::size_t place = 0; place < compared.size(); ++place) {
    std::map<std::string, KernelTime> times;
    for (const WatchedKernel& kernel : kernels) add(times[kernel.kernel], kernel, place);
    for (KernelCounts& counts : compared[place]->kernels) {
      if (const auto time = times.find(counts.kernel); time != times.end())
        counts.time = time->second;
    }
  }
}

}  // namespace gridfit::tools
