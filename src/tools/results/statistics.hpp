#pragma once

// Timing noise is skewed and has outliers, so everything here rests on ranks or on logarithms.

#include "tools/results/results.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

namespace gridfit::tools {

inline constexpr double normal_quartile_range = 1.349;  ///< In deviations.

double mean(std::span<const double> values);
Aggregate aggregate_of(std::span<const double> values);

double quantile(std::vector<double> values, double share);
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// The interquartile range over the median, scaled to match a normal distribution's deviation.
double spread(const std::vector<double>& values);

/// How much larger one set of samples is than another, as a fraction: 0.07 is 7% more.
struct Shift {
  double estimate = 0;
  double low = -1;  ///< A 95% interval. With too few samples it is unbounded.
  double high = std::numeric_limits<double>::infinity();
  double upper_bound = high;  ///< One-sided, 95%.
  double p_larger = 1;        ///< One-sided p-values.
  double p_smaller = 1;
  double least_p = 1;  ///< The smallest that so few samples could give.

  double p_either() const { return std::min(1.0, 2 * std::min(p_larger, p_smaller)); }

  /// A shift in costs, with its estimate and interval turned into those of the figure itself.
  Shift as_change_in(Goal goal) const;
};

/// Half the cost is twice the rate: -0.5 is +1 for a metric that is better higher.
double as_change_in(Goal goal, double change_in_cost);

/// Mann-Whitney's test with the Hodges-Lehmann estimate and interval, on logarithms.
Shift shift_between(std::span<const double> base, std::span<const double> head);

/// Welch's test, for files that keep no samples.
Shift shift_between(const Aggregate& base, const Aggregate& head);

/// Of costs, by whichever of the two the rows allow.
Shift shift_between(const Row& base, const Row& head);

/// Holm's correction: reject where the result is at most alpha.
std::vector<double> holm_adjusted(const std::vector<double>& p_values);

/// The fewest samples a side with which the rank test can give a one-sided p of at most `p`.
int samples_to_reach(double p);

/// How many deviations above its mean a normal distribution leaves a tail of `p`.
double normal_deviations(double p);

/// The same for Student's t, and the tail that so many deviations leave.
double student_deviations(double p, double freedom);
double student_tail(double deviations, double freedom);

/// What a figure must be for its estimate to exceed `limit` 95 times in 100.
inline double surely_beyond(double limit, double error) { return limit + 1.645 * error; }

/// The standard error of a median of normal values.
double median_error(double deviation, double count);

/// The mean and deviation of the logarithm of an estimated variance over the true one.
Aggregate log_of_variance_estimate(double freedom);

/// Of the least-squares line.
double slope(const std::vector<double>& x, const std::vector<double>& y);

struct Interval {
  double estimate;
  double low;
  double high;
};

/// The median, with a 95% interval from order statistics; unbounded for fewer than 6 values.
Interval median_interval(std::vector<double> values);

}  // namespace gridfit::tools
