#include "tools/gate/pairing.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <cmath>

namespace gridfit::tools {
namespace {

constexpr double most_repetitions_named = 100'000;

std::string_view in_words(Goal goal) {
  return goal == Goal::less_time       ? "a time"
         : goal == Goal::higher_metric ? "a metric that is better higher"
                                       : "a metric that is better lower";
}

Side timed_side(const Results& results) {
  Side side{results.context.device, results.problems};
  side.items.reserve(results.rows.size());
  for (const Row& row : results.rows) {
    side.items.push_back(Item::of(
        row, row.is_measured() ? TypicalFigure{row.typical(), row.figures_goal()} : Figure()));
  }
  return side;
}

/// If the estimate stays where it is, and the error falls with the root of the sample count.
double repetitions_to_decide(const Shift& shift, double threshold, double samples,
                             double row_alpha) {
  const double fewest = std::max<double>(samples_to_reach(row_alpha), samples + 1);
  if (!std::isfinite(shift.upper_bound)) return fewest;
  const double estimate = std::log1p(shift.estimate);
  const double error = (std::log1p(shift.upper_bound) - estimate) / normal_deviations(0.05);
  const double wanted_error =
      shift.estimate > threshold ? estimate / normal_deviations(row_alpha)
                                 : (std::log1p(2 * threshold) - estimate) / normal_deviations(0.05);
  const double needed = std::ceil(samples * std::pow(error / wanted_error, 2));
  return std::max(fewest, needed < most_repetitions_named ? needed : most_repetitions_named);
}

/// `alpha` is the chance that any row of identical code is called significant.
void judge_times(const std::vector<Pair>& pairs, const Rows& base, const Rows& head, double alpha) {
  std::vector<double> p_slower;
  std::vector<double> p_faster;
  for (const Pair& pair : pairs) {
    const Row& old = base[pair.base];
    const Row& now = head[pair.head];
    if (old.figures_goal() != now.figures_goal()) {
      fail("{} cannot be compared: it is {} in the base, and {} in the head",
           shortened(old.name, 100), in_words(old.figures_goal()), in_words(now.figures_goal()));
    }
    const Shift& shift = pair.judgement->shift.emplace(shift_between(old, now));
    p_slower.push_back(shift.p_larger);
    p_faster.push_back(shift.p_smaller);
  }
  p_slower = holm_adjusted(p_slower);
  p_faster = holm_adjusted(p_faster);
  const double row_alpha = alpha / static_cast<double>(pairs.size());

  for (std::size_t i = 0; i < pairs.size(); ++i) {
    Judgement& row = *pairs[i].judgement;
    const Shift& shift = *row.shift;
    const bool could_fail = shift.least_p <= row_alpha;
    if (std::get<TypicalFigure>(row.base).value == 0 ||
        std::get<TypicalFigure>(row.head).value == 0) {
      row.conclude(Outcome::undecided, "a time of 0 measures nothing");
    } else if (p_slower[i] <= alpha && shift.estimate > row.threshold) {
      row.outcome = Outcome::regressed;
    } else if (could_fail && shift.estimate <= row.threshold &&
               shift.upper_bound <= 2 * row.threshold) {
      if (p_faster[i] <= alpha && shift.estimate < -row.threshold) row.outcome = Outcome::improved;
    } else {
      const double samples =
          std::min(base[pairs[i].base].sample_count(), head[pairs[i].head].sample_count());
      row.repetitions_needed = static_cast<std::uint64_t>(
          repetitions_to_decide(shift, row.threshold, samples, row_alpha));
      row.conclude(Outcome::undecided,
                   fmt::format("{} {} repetitions a side would decide it",
                               could_fail ? "too noisy: about" : "too few samples: at least",
                               row.repetitions_needed));
    }
  }
}

}  // namespace

Verdict compare_times(const Results& base, const Results& head, const GateOptions& options) {
  // A run that may stop at any of several looks has that many chances of a false alarm.
  const double alpha = 0.05 / std::max(head.context.looks, 1U);
  Verdict verdict = judge_sides(
      timed_side(base), timed_side(head), options, "measured row",
      [&](const std::vector<Pair>& pairs) { judge_times(pairs, base.rows, head.rows, alpha); });
  verdict.has_cpu_times = head.context.device.is_cpu_platform();
  return verdict;
}

}  // namespace gridfit::tools
