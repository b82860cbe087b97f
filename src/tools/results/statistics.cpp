#include "tools/results/statistics.hpp"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <boost/math/statistics/linear_regression.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace gridfit::tools {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Long doubles are several times as slow, and a gate works these out for every row.
using Student = boost::math::students_t_distribution<
    double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

Student student(double freedom) { return {std::min(freedom, 1e6)}; }

/// Mann-Whitney's U when nothing differs: exact for small samples, and else nearly normal.
class NullDistribution {
 public:
  NullDistribution(std::size_t n, std::size_t m)
      : pairs_(static_cast<double>(n) * static_cast<double>(m)),
        normal_(pairs_ / 2, std::sqrt(pairs_ * static_cast<double>(n + m + 1) / 12)) {
    if (pairs_ > 1600) return;
    // The counts are the coefficients of a Gaussian binomial, built a factor at a time.
    exact_.assign(n * m + 1, 0);
    exact_[0] = 1;
    for (std::size_t i = 1; i <= n; ++i) {
      for (std::size_t u = i; u < exact_.size(); ++u) exact_[u] += exact_[u - i];
      for (std::size_t u = exact_.size() - 1; u >= m + i; --u) exact_[u] -= exact_[u - m - i];
    }
    std::partial_sum(exact_.begin(), exact_.end(), exact_.begin());
  }

  /// The chance of a U no larger. Half a tie is rounded up, which is the cautious way.
  double at_most(double u) const {
    if (exact_.empty()) return boost::math::cdf(normal_, u + 0.5);
    return static_cast<double>(exact_[static_cast<std::size_t>(std::ceil(u))] / exact_.back());
  }

  /// How many values of U, from 0 up, have a chance of at most `tail` in all.
  double values_in_tail(double tail) const {
    if (exact_.empty())
      return std::max(0.0, std::floor(boost::math::quantile(normal_, tail) + 0.5));
    return static_cast<double>(std::ranges::upper_bound(exact_, tail * exact_.back()) -
                               exact_.begin());
  }

 private:
  double pairs_;
  boost::math::normal normal_;
  std::vector<long double> exact_;
};

const NullDistribution& null_distribution(std::size_t n, std::size_t m) {
  static std::map<std::pair<std::size_t, std::size_t>, NullDistribution> known;
  const std::pair sizes(std::min(n, m), std::max(n, m));
  return known.try_emplace(sizes, sizes.first, sizes.second).first->second;
}

/// Every head minus every base, on logarithms, without ever listing them.
class Differences {
 public:
  Differences(std::span<const double> base, std::span<const double> head)
      : base_(sorted_logs(base)), head_(sorted_logs(head)) {}

  double count_at_most(double limit) const {
    std::size_t count = 0;
    std::size_t too_low = 0;
    for (const double value : head_) {
      while (too_low < base_.size() && value - base_[too_low] > limit) ++too_low;
      count += base_.size() - too_low;
    }
    return static_cast<double>(count);
  }

  /// The difference at `rank`, counted from 1, to within a millionth.
  double at(double rank) const {
    if (rank < 1) return -infinity;
    if (rank > static_cast<double>(base_.size() * head_.size())) return infinity;
    if (count_at_most(-tie) < rank && count_at_most(tie) >= rank) return 0;
    double low = head_.front() - base_.back();
    double high = head_.back() - base_.front();
    while (high - low > 1e-6) {
      const double middle = (low + high) / 2;
      (count_at_most(middle) >= rank ? high : low) = middle;
    }
    return high;
  }

  static constexpr double tie = 1e-12;

 private:
  static std::vector<double> sorted_logs(std::span<const double> values) {
    std::vector<double> logs;
    logs.reserve(values.size());
    // A timer's resolution can make a time 0.
    for (const double value : values) logs.push_back(std::log(std::clamp(value, 1e-30, 1e30)));
    std::ranges::sort(logs);
    return logs;
  }

  std::vector<double> base_;
  std::vector<double> head_;
};

Aggregate aggregate_of_costs(const Row& row) {
  return row.times.empty() ? row.aggregate.value_or(Aggregate()) : aggregate_of(row.costs());
}

}  // namespace

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Aggregate aggregate_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return {centre, std::sqrt(squares / std::max(count - 1, 1.0)), count};
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   place - std::floor(place));
}

double spread(const std::vector<double>& values) {
  const double range = quantile(values, 0.75) - quantile(values, 0.25);
  return range == 0 ? 0 : range / normal_quartile_range / median(values);
}

double as_change_in(Goal goal, double change_in_cost) {
  return goal == Goal::higher_metric ? 1 / (1 + change_in_cost) - 1 : change_in_cost;
}

Shift Shift::as_change_in(Goal goal) const {
  Shift change = *this;
  for (double* bound : {&change.estimate, &change.low, &change.high})
    *bound = tools::as_change_in(goal, *bound);
  if (goal == Goal::higher_metric) std::swap(change.low, change.high);
  return change;
}

Shift shift_between(std::span<const double> base, std::span<const double> head) {
  const Differences differences(base, head);
  const NullDistribution& null = null_distribution(base.size(), head.size());
  const auto pairs = static_cast<double>(base.size() * head.size());
  const double head_smaller =
      (differences.count_at_most(-Differences::tie) + differences.count_at_most(Differences::tie)) /
      2;
  const double middle = (pairs + 1) / 2;

  Shift shift;
  shift.estimate =
      std::expm1((differences.at(std::floor(middle)) + differences.at(std::ceil(middle))) / 2);
  shift.low = std::expm1(differences.at(null.values_in_tail(0.025)));
  shift.high = std::expm1(differences.at(pairs + 1 - null.values_in_tail(0.025)));
  shift.upper_bound = std::expm1(differences.at(pairs + 1 - null.values_in_tail(0.05)));
  shift.p_larger = null.at_most(head_smaller);
  shift.p_smaller = null.at_most(pairs - head_smaller);
  shift.least_p = null.at_most(0);
  return shift;
}

Shift shift_between(const Aggregate& base, const Aggregate& head) {
  Shift shift;
  const double difference = std::log(head.mean / base.mean);
  if (!std::isfinite(difference)) return shift;
  shift.estimate = std::expm1(difference);
  if (base.count < 2 || head.count < 2) return shift;

  const auto variance_of_log_mean = [](const Aggregate& side) {
    const double variance = std::pow(side.deviation / side.mean, 2) / side.count;
    return std::fmax(std::fmin(variance, 1e24), 1e-24);
  };
  const double a = variance_of_log_mean(base);
  const double b = variance_of_log_mean(head);
  const double error = std::sqrt(a + b);
  const double freedom = (a + b) * (a + b) / (a * a / (base.count - 1) + b * b / (head.count - 1));
  const double margin = error * student_deviations(0.025, freedom);
  shift.low = std::expm1(difference - margin);
  shift.high = std::expm1(difference + margin);
  shift.upper_bound = std::expm1(difference + error * student_deviations(0.05, freedom));
  shift.p_larger = student_tail(difference / error, freedom);
  shift.p_smaller = 1 - shift.p_larger;
  shift.least_p = 0;
  return shift;
}

Shift shift_between(const Row& base, const Row& head) {
  if (base.times.empty() || head.times.empty())
    return shift_between(aggregate_of_costs(base), aggregate_of_costs(head));
  return shift_between(base.costs(), head.costs());
}

std::vector<double> holm_adjusted(const std::vector<double>& p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> adjusted(p_values.size());
  double highest = 0;
  auto remaining = static_cast<double>(p_values.size());
  for (const std::size_t i : order) {
    adjusted[i] = highest = std::clamp(p_values[i] * remaining--, highest, 1.0);
  }
  return adjusted;
}

int samples_to_reach(double p) {
  int samples = 1;
  for (double orders = 2; 1 / orders > p; ++samples)
    orders *= 2.0 * (2 * samples + 1) / (samples + 1);
  return samples;
}

double normal_deviations(double p) { return boost::math::quantile(boost::math::normal(), 1 - p); }

double student_deviations(double p, double freedom) {
  return -boost::math::quantile(student(freedom), p);
}

double student_tail(double deviations, double freedom) {
  return boost::math::cdf(student(freedom), -deviations);
}

double median_error(double deviation, double count) {
  return deviation * std::sqrt(std::numbers::pi / 2 / count);
}

Aggregate log_of_variance_estimate(double freedom) {
  const double half = freedom / 2;
  return {boost::math::digamma(half) - std::log(half), std::sqrt(boost::math::trigamma(half))};
}

double slope(const std::vector<double>& x, const std::vector<double>& y) {
  return boost::math::statistics::simple_ordinary_least_squares(x, y).second;
}

Interval median_interval(std::vector<double> values) {
  std::ranges::sort(values);
  const boost::math::binomial below(static_cast<double>(values.size()), 0.5);
  std::size_t outside = 0;
  while (boost::math::cdf(below, static_cast<double>(outside)) <= 0.025) ++outside;
  if (outside == 0) return {median(values), -infinity, infinity};
  return {median(values), values[outside - 1], values[values.size() - outside]};
}

}  // namespace gridfit::tools
