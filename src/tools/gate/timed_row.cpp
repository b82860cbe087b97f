#include "tools/gate/timed_row.hpp"

#include <cmath>

namespace gridfit::tools {
namespace {

/// One row's costs in one run.
struct RunCosts {
  std::vector<double> samples;  ///< Sorted. Empty if the file keeps none.
  Aggregate all;
};
using Runs = std::vector<RunCosts>;

Runs runs_of(const Row& row) {
  const std::vector<double> costs = row.costs();
  Runs runs;
  auto next = costs.begin();
  for (const RunPart& part : row.parts()) {
    const auto count = std::min(static_cast<std::ptrdiff_t>(part.samples), costs.end() - next);
    std::vector<double> samples(next, next + count);
    next += count;
    std::ranges::sort(samples);
    if (!samples.empty()) {
      Aggregate all = aggregate_of(samples);
      all.set_median(median(samples), quantile(samples, 0.75) - quantile(samples, 0.25));
      runs.push_back({std::move(samples), all});
    } else if (part.aggregate) {
      runs.push_back({{}, *part.aggregate});
    }
  }
  return runs;
}

/// Whether many samples fall on one tick of a timer, and the next tick is over 1% away. A median
/// then stays on its tick while the true time moves, but a mean follows it.
bool is_coarse(const std::vector<double>& sorted) {
  std::size_t on_this_tick = 1;
  std::size_t on_fullest_tick = 1;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    const bool is_same = sorted[i] == sorted[i - 1];
    if (!is_same && sorted[i] < 1.01 * sorted[i - 1]) return false;
    on_this_tick = is_same ? on_this_tick + 1 : 1;
    on_fullest_tick = std::max(on_fullest_tick, on_this_tick);
  }
  return on_fullest_tick >= 3 && 4 * on_fullest_tick >= sorted.size();
}

bool needs_means(const Runs& runs) {
  return std::ranges::any_of(
      runs, [](const RunCosts& run) { return run.all.median == 0 || is_coarse(run.samples); });
}

/// A timer's resolution can make a time 0.
double log_of_cost(double cost) { return std::log(std::clamp(cost, 1e-30, 1e30)); }

struct SideLevels {
  SideLevels(const Runs& runs, bool by_means) {
    const auto count = static_cast<double>(runs.size());
    for (const RunCosts& run : runs) {
      const Aggregate centre = by_means ? run.all : run.all.about_median();
      levels.push_back(log_of_cost(centre.mean));
      last_centre = centre.mean;
      means.push_back(run.all.mean);
      if (!run.samples.empty()) quickest.push_back(log_of_cost(run.samples.front()));
      if (centre.mean > 0)
        variance += std::pow(centre.deviation / centre.mean / count, 2) / centre.count;
      pooled = pooled ? pooled->pooled_with(run.all) : run.all;
    }
  }

  /// So that the figure shown is the one that was compared.
  void show_in(Figure& figure) const {
    const double cost = levels.size() == 1 ? last_centre : std::exp(mean(levels));
    auto& typical = std::get<TypicalFigure>(figure);
    typical.value = typical.goal == Goal::higher_metric ? 1 / cost : cost;
  }

  double last_centre = 0;
  std::vector<double> levels;
  std::vector<double> means;
  std::vector<double> quickest;
  double variance = 0;  ///< Of the levels' mean, from the samples alone.
  std::optional<Aggregate> pooled;
};

/// By ranks where that can be. Means get no more credit for few samples than ranks would.
Shift shift_of_samples(const Row& base, const Row& head, const Aggregate& old, const Aggregate& now,
                       bool by_means) {
  if (base.times.empty() || head.times.empty()) {
    if (by_means || old.median == 0 || now.median == 0) return shift_between(old, now);
    const Shift of_medians = shift_between(old.about_median(), now.about_median());
    // A median that moves far more than its mean has only crossed from one tick to the next.
    const bool has_jumped =
        now.median - old.median <= 1.1 * std::max(old.quartile_range, now.quartile_range) &&
        of_medians.estimate > std::max(0.0, 2 * (now.mean / old.mean - 1));
    return has_jumped ? shift_between(old, now) : of_medians;
  }
  const Shift of_ranks = shift_between(base, head);
  if (!by_means) return of_ranks;
  Shift shift = shift_between(old, now);
  shift.least_p = of_ranks.least_p;
  shift.p_larger = std::max(shift.p_larger, shift.least_p);
  shift.p_smaller = std::max(shift.p_smaller, shift.least_p);
  return shift;
}

/// 0 if the samples are too few to give one.
double standard_error_of(const Shift& shift) {
  if (std::isfinite(shift.high) && shift.low > -1)
    return (std::log1p(shift.high) - std::log1p(shift.low)) / 2 / normal_deviations(0.025);
  if (!std::isfinite(shift.upper_bound)) return 0;
  return (std::log1p(shift.upper_bound) - std::log1p(shift.estimate)) / normal_deviations(0.05);
}

}  // namespace

TimedRow::TimedRow(const Row& base, const Row& head, Judgement& row, bool by_runs)
    : judgement(&row), samples(std::min(base.sample_count(), head.sample_count())) {
  const Runs base_runs = runs_of(base);
  const Runs head_runs = runs_of(head);
  const bool by_means = needs_means(base_runs) || needs_means(head_runs);
  const SideLevels old(base_runs, by_means);
  const SideLevels now(head_runs, by_means);
  const Aggregate all_old = old.pooled.value_or(Aggregate());
  const Aggregate all_new = now.pooled.value_or(Aggregate());

  of_means = shift_between(all_old, all_new);
  of_each_runs_mean = shift_between(aggregate_of(old.means), aggregate_of(now.means));
  if (!by_means && !old.quickest.empty() && !now.quickest.empty())
    change_at_best = mean(now.quickest) - mean(old.quickest);
  if (by_runs) {
    levels = {old.levels, now.levels, mean(now.levels) - mean(old.levels),
              std::sqrt(old.variance + now.variance)};
  } else {
    of_samples = shift_of_samples(base, head, all_old, all_new, by_means);
    levels = {old.levels, now.levels, log_of_cost(1 + of_samples.estimate),
              standard_error_of(of_samples)};
  }
  if (by_runs || by_means) {
    old.show_in(row.base);
    now.show_in(row.head);
  }
}

double TimedRow::threshold() const { return std::log1p(judgement->threshold); }

double TimedRow::blindest_pass() const {
  return std::log1p(std::max(largest_unseen_slowdown, 2 * judgement->threshold));
}

}  // namespace gridfit::tools
