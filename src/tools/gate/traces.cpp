#include "tools/gate/traces.hpp"

#include "tools/gate/kernel_pairs.hpp"
#include "tools/gate/timed_row.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <cmath>

namespace gridfit::tools {
namespace {

/// A kernel matters if it can cost this share of all the time.
constexpr double share_that_matters = 0.01;

/// Without the longest call, which is often a cold first one. The total still counts it.
Aggregate time_per_call(const Durations& calls) {
  const auto count = static_cast<double>(calls.count);
  if (calls.count < 3) return {calls.mean_ns(), calls.longest_ns - calls.shortest_ns, count};
  const double mean = (calls.total_ns - calls.longest_ns) / (count - 1);
  return {mean, mean * std::sqrt(std::expm1(std::pow(calls.variation(), 2))), count - 1};
}

Results results_of(const std::vector<KernelPair>& pairs, Launches KernelPair::* side,
                   const std::optional<Agent>& gpu) {
  Results results;
  // Profilers spell one product in several ways, so its name is left out.
  if (gpu) results.context.device = {.arch = gpu->device.arch, .cus = gpu->device.cus};
  for (const KernelPair& pair : pairs) {
    const Durations& calls = (pair.*side).durations;
    if (calls.count > 0)
      results.rows.push_back({.name = pair.name, .aggregate = time_per_call(calls)});
  }
  return results;
}

/// How many times as much work the head's trace holds: the ratio of calls in the kernels that
/// take most time.
double length_ratio(const std::vector<KernelPair>& pairs) {
  std::vector<std::pair<double, double>> times_by_ratio;
  double half = 0;
  for (const KernelPair& pair : pairs) {
    const Durations& old = pair.base.durations;
    const Durations& now = pair.head.durations;
    if (pair.is_reshaped) continue;
    times_by_ratio.emplace_back(static_cast<double>(now.count) / static_cast<double>(old.count),
                                old.total_ns);
    half += old.total_ns / 2;
  }
  std::ranges::sort(times_by_ratio);
  for (const auto& [ratio, ns] : times_by_ratio) {
    half -= ns;
    if (half <= 0) return ratio;
  }
  return 1;
}

/// Weighs each row of a verdict against all the time in the trace.
class Scales {
 public:
  Scales(Verdict& verdict, const std::vector<KernelPair>& pairs, double base_ns)
      : verdict_(verdict), ratio_(length_ratio(pairs)), total_ns_(ratio_ * base_ns) {
    for (const KernelPair& pair : pairs) pairs_.emplace(pair.name, &pair);
  }

  void describe_rows() {
    for (Judgement& row : verdict_.rows) {
      const KernelPair& pair = pair_of(row);
      row.kernel = pair.kernel;
      // A kernel with new launches may split its work among more calls, or fewer.
      row.lost_ns = pair.is_reshaped ? growth_of(pair) : lost_per_call(pair) * calls_of(pair);
      row.add_reason(pair.changes());
      if (row.outcome == Outcome::added) row.head = figure_of(pair.head);
      if (row.outcome == Outcome::removed) row.base = figure_of(pair.base);
    }
    std::ranges::stable_sort(verdict_.rows, std::greater(), &Judgement::lost_ns);
  }

  void excuse_what_does_not_matter() {
    std::unordered_map<std::string_view, double> lost_by_kernel;
    for (const Judgement& row : verdict_.rows) {
      if (row.outcome == Outcome::regressed) lost_by_kernel[row.kernel] += row.lost_ns.value_or(0);
    }
    for (Judgement& row : verdict_.rows) {
      const double could_hide = largest_unseen_slowdown * pair_of(row).head.durations.total_ns;
      const bool is_slower = row.outcome == Outcome::regressed;
      if (matters(is_slower ? lost_by_kernel[row.kernel]
                            : std::max(row.lost_ns.value_or(0), could_hide)))
        continue;
      row.detectable.reset();
      if (!is_slower && row.outcome != Outcome::undecided) continue;
      row.reopen();
      row.add_reason(is_slower ? "slower, but too little to matter" : "too short to matter");
      row.add_reason(pair_of(row).changes());
    }
  }

  /// New kernels, further calls and many small slowdowns show in no single row.
  void check_total(double head_ns, double usual_threshold) {
    double allowed = usual_threshold * total_ns_;
    for (const Judgement& row : verdict_.rows) {
      if (row.shift)
        allowed +=
            (row.threshold - usual_threshold) * ratio_ * pair_of(row).base.durations.total_ns;
    }
    const std::string change = format_change(head_ns / total_ns_ - 1);
    verdict_.notes.push_back(
        ratio_ == 1 ? fmt::format("All kernels take {} in the base and {} in the head: {}.",
                                  format_time(total_ns_), format_time(head_ns), change)
                    : fmt::format("The head's trace has {:.3g} times the calls. For as many, the "
                                  "time of all kernels changes by {}.",
                                  ratio_, change));
    if (head_ns - total_ns_ > allowed && verdict_.count(Outcome::regressed) == 0)
      verdict_.problems.push_back(fmt::format("the time of all kernels changes by {}", change));
  }

  void check_removed() {
    const auto gone = std::ranges::count_if(verdict_.rows, [&](const Judgement& row) {
      return row.outcome == Outcome::removed && matters(-row.lost_ns.value_or(0));
    });
    if (gone == 0) return;
    verdict_.problems.push_back(
        fmt::format("the head is missing {} that mattered; --allow-removed accepts that",
                    counted(gone, "kernel")));
  }

 private:
  static double calls_of(const KernelPair& pair) {
    return static_cast<double>(pair.head.durations.count);
  }
  static double lost_per_call(const KernelPair& pair) {
    return time_per_call(pair.head.durations).mean - time_per_call(pair.base.durations).mean;
  }
  static Figure figure_of(const Launches& launches) {
    return TypicalFigure{time_per_call(launches.durations).mean};
  }

  const KernelPair& pair_of(const Judgement& row) const { return *pairs_.at(row.name); }
  bool matters(double ns) const { return ns >= share_that_matters * total_ns_; }
  double growth_of(const KernelPair& pair) const {
    return pair.head.durations.total_ns - ratio_ * pair.base.durations.total_ns;
  }

  Verdict& verdict_;
  double ratio_;
  double total_ns_;  ///< The base's, for as much work as the head did.
  std::unordered_map<std::string_view, const KernelPair*> pairs_;
};

void check_gpus(Verdict& verdict, const Audit& base, const Audit& head) {
  if (!base.gpu || !head.gpu) {
    verdict.warnings.push_back(fmt::format(
        "{} which one GPU it ran on, so be sure that both used the same. --device names it.",
        base.gpu   ? "The head does not say"
        : head.gpu ? "The base does not say"
                   : "Neither trace says"));
  } else if (base.gpu->device.name != head.gpu->device.name) {
    verdict.problems.push_back(
        fmt::format("the base names its GPU {}, and the head {}; if it is the same, give --device",
                    base.gpu->device.name, head.gpu->device.name));
  }
}

}  // namespace

Verdict compare_traces(const Audit& base, const Audit& head, const GateOptions& options) {
  const std::vector<KernelPair> pairs = pair_kernels(base.kernels, head.kernels);
  Verdict verdict =
      compare_times(results_of(pairs, &KernelPair::base, base.gpu ? base.gpu : head.gpu),
                    results_of(pairs, &KernelPair::head, head.gpu ? head.gpu : base.gpu),
                    {options.thresholds, true});
  verdict.is_of_traces = true;
  check_gpus(verdict, base, head);
  Scales scales(verdict, pairs, base.time_ns);
  scales.describe_rows();
  scales.excuse_what_does_not_matter();
  if (base.time_ns > 0) scales.check_total(head.time_ns, options.thresholds.usual());
  if (!options.allow_removed) scales.check_removed();
  verdict.decide();
  return verdict;
}

}  // namespace gridfit::tools
