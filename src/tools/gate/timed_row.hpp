#pragma once

#include "tools/gate/run_noise.hpp"
#include "tools/gate/verdict.hpp"

namespace gridfit::tools {

/// What the samples and runs of both sides say about one row, before any of it is judged.
struct TimedRow {
  /// `by_runs`: the change is that of the runs' levels, and not of their samples pooled.
  TimedRow(const Row& base, const Row& head, Judgement& row, bool by_runs);

  /// The threshold, and the largest slowdown that a pass may have overlooked, as logarithms.
  double threshold() const;
  double blindest_pass() const;

  Judgement* judgement;
  RowLevels levels;
  Shift of_samples;  ///< Not filled in with `by_runs`.
  Shift of_means;
  Shift of_each_runs_mean;
  double samples = 0;  ///< On the side with fewer.

  /// The change in the quickest samples, as a logarithm. Interference hardly moves them.
  std::optional<double> change_at_best;
};

/// A pass that could not have seen this slowdown, or twice its threshold, is no pass.
inline constexpr double largest_unseen_slowdown = 0.25;

}  // namespace gridfit::tools
