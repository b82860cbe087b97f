// Prints the figures in docs/gating.md.

#include "support/noise.hpp"
#include "tools/gate/gate.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace gridfit::tools {
namespace {

constexpr int runs = 2000;

/// Shares of runs.
struct Rates {
  double fails = 0;
  double passes = 0;
  double means_alarm = 0;
  double uncorrected_alarm = 0;
};

Results simulated(Noise& noise, double first_row_slowdown) {
  Results results;
  for (int i = 0; i < 50; ++i) {
    results.rows.push_back({.name = std::to_string(i),
                            .times = noise.samples(i == 0 ? 1 + first_row_slowdown : 1, 20)});
  }
  return results;
}

double total(const Row& row) { return std::accumulate(row.times.begin(), row.times.end(), 0.0); }

Rates rates_with(double slowdown) {
  Noise noise(1, 0.05);
  Rates rates;
  for (int run = 0; run < runs; ++run) {
    const Results base = simulated(noise, 0);
    const Results head = simulated(noise, slowdown);
    const Verdict verdict = compare_times(base, head, {});
    bool by_means = false;
    for (std::size_t i = 0; i < base.rows.size(); ++i)
      by_means |= total(head.rows[i]) > 1.05 * total(base.rows[i]);
    // compare.py prints a two-sided p-value for each row. This counts only those that are slower.
    const bool uncorrected = std::ranges::any_of(verdict.rows, [](const Judgement& row) {
      return 2 * row.shift.value_or(Shift()).p_larger < 0.05;
    });
    const auto count = [](double& rate, bool happened) { rate += happened ? 1.0 / runs : 0; };
    count(rates.fails, verdict.decision == Decision::fail);
    count(rates.passes, verdict.decision == Decision::pass);
    count(rates.means_alarm, by_means);
    count(rates.uncorrected_alarm, uncorrected);
  }
  fmt::print(
      "{:.0f}% slower: gate fails {:.2f}% and passes {:.2f}%; 5% on means fails {:.2f}%; "
      "Mann-Whitney at 0.05 fails {:.2f}%\n",
      100 * slowdown, 100 * rates.fails, 100 * rates.passes, 100 * rates.means_alarm,
      100 * rates.uncorrected_alarm);
  return rates;
}

TEST(GateSimulation, IdenticalCodeRarelyFailsAndNearlyAlwaysPasses) {
  const Rates rates = rates_with(0);
  EXPECT_LE(rates.fails, 1.0 / 200);
  EXPECT_GE(rates.passes, 0.97);
}

TEST(GateSimulation, OneRowSevenPercentSlowerFails) { EXPECT_GE(rates_with(0.07).fails, 0.99); }

}  // namespace
}  // namespace gridfit::tools
