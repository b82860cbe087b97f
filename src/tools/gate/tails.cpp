#include "tools/gate/judges.hpp"
#include "tools/support/text.hpp"

#include <cmath>

namespace gridfit::tools {
namespace {

/// One slow sample, however slow, gives Welch's test a p of 0.16, and two give 0.08.
constexpr double p_of_more_than_a_hiccup = 0.1;

/// How much more the mean has changed than the typical sample, as a logarithm.
double tail_of(const TimedRow& row) {
  return std::log1p(row.of_means.estimate) - row.levels.change;
}

bool has_slow_tail(const TimedRow& row, double reach_of_noise) {
  return row.of_means.p_larger <= p_of_more_than_a_hiccup &&
         row.of_means.estimate > 2 * row.judgement->threshold &&
         tail_of(row) > std::max(row.threshold(), std::min(reach_of_noise, row.blindest_pass()));
}

}  // namespace

void judge_tails(std::span<TimedRow> rows, Basis basis, double alpha) {
  // Tails that come and go by chance also shrink in some rows.
  double reach_of_noise = 0;
  for (const TimedRow& row : rows) reach_of_noise = std::max(reach_of_noise, -2 * tail_of(row));

  const bool by_samples = basis == Basis::samples || basis == Basis::separate_processes;
  for (const TimedRow& timed : rows) {
    Judgement& row = *timed.judgement;
    const bool would_pass = row.outcome == Outcome::passed || row.outcome == Outcome::improved;
    if (!would_pass || !has_slow_tail(timed, reach_of_noise)) continue;
    const double p = by_samples ? timed.of_means.p_larger : timed.of_each_runs_mean.p_larger;
    const bool is_sure = p <= alpha / static_cast<double>(rows.size());
    row.conclude(
        is_sure ? Outcome::regressed : Outcome::undecided,
        fmt::format("a slow tail changes its mean by {}", format_change(timed.of_means.estimate)));
    if (is_sure) continue;
    if (by_samples) {
      row.repetitions_needed = 2 * static_cast<std::uint64_t>(timed.samples);
    } else {
      row.runs_needed = 2 + std::min(timed.levels.base.size(), timed.levels.head.size());
    }
  }
}

}  // namespace gridfit::tools
