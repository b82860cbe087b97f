#include "tools/gate/gate.hpp"
#include "tools/support/text.hpp"

#include <boost/math/distributions/normal.hpp>

#include <algorithm>
#include <cmath>

namespace gridfit::tools {
namespace {

constexpr double most_repetitions_named = 100'000;

std::string shown_time(const Row& row) {
  return row.metrics.empty() ? format_time(row.typical()) : fmt::format("{:.6g}", row.typical());
}

std::string_view kind_of_figure(const Row& row) {
  return row.metrics.empty()      ? "a time"
         : row.higher_is_better() ? "a metric that is better higher"
                                  : "a metric that is better lower";
}

/// If the estimate stays where it is, and the error falls with the root of the sample count.
double repetitions_to_decide(const Shift& shift, double threshold, double samples,
                             double row_alpha) {
  const double fewest = std::max<double>(samples_to_reach(row_alpha), samples + 1);
  if (!std::isfinite(shift.upper_bound)) return fewest;
  const auto z = [](double p) { return boost::math::quantile(boost::math::normal(), 1 - p); };
  const double estimate = std::log1p(shift.estimate);
  const double error = (std::log1p(shift.upper_bound) - estimate) / z(0.05);
  const double wanted_error = shift.estimate > threshold
                                  ? estimate / z(row_alpha)
                                  : (std::log1p(2 * threshold) - estimate) / z(0.05);
  const double needed = std::ceil(samples * std::pow(error / wanted_error, 2));
  return std::max(fewest, needed < most_repetitions_named ? needed : most_repetitions_named);
}

}  // namespace

void judge_times(const std::vector<RowPair>& pairs, double alpha) {
  std::vector<Shift> shifts;
  std::vector<double> p_slower;
  std::vector<double> p_faster;
  for (const RowPair& pair : pairs) {
    if (kind_of_figure(*pair.base) != kind_of_figure(*pair.head)) {
      fail("{} cannot be compared: it is {} in the base, and {} in the head",
           shortened(pair.base->name, 100), kind_of_figure(*pair.base), kind_of_figure(*pair.head));
    }
    const Shift& shift = shifts.emplace_back(shift_between(*pair.base, *pair.head));
    p_slower.push_back(shift.p_larger);
    p_faster.push_back(shift.p_smaller);
  }
  p_slower = holm_adjusted(p_slower);
  p_faster = holm_adjusted(p_faster);
  const double row_alpha = alpha / static_cast<double>(pairs.size());

  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto& [base, head, row] = pairs[i];
    const Shift& shift = row->shift.emplace(shifts[i]);
    row->base = shown_time(*base);
    row->head = shown_time(*head);
    const bool could_fail = shift.least_p <= row_alpha;
    if (base->typical() == 0 || head->typical() == 0) {
      row->outcome = Outcome::undecided;
      row->reason = "a time of 0 measures nothing";
    } else if (p_slower[i] <= alpha && shift.estimate > row->threshold) {
      row->outcome = Outcome::regressed;
    } else if (could_fail && shift.estimate <= row->threshold &&
               shift.upper_bound <= 2 * row->threshold) {
      row->outcome = p_faster[i] <= alpha && shift.estimate < -row->threshold ? Outcome::improved
                                                                              : Outcome::passed;
    } else {
      const double samples = std::min(base->sample_count(), head->sample_count());
      row->outcome = Outcome::undecided;
      row->repetitions_needed = static_cast<std::uint64_t>(
          repetitions_to_decide(shift, row->threshold, samples, row_alpha));
      row->reason = fmt::format("{}: {} {} repetitions a side would decide it",
                                could_fail ? "too noisy" : "too few samples",
                                could_fail ? "about" : "at least", row->repetitions_needed);
    }
  }
}

}  // namespace gridfit::tools
