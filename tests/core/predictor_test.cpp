// Prints the figures for learned counts in docs/launching.md. They are counts, so they need no GPU.

#include <gridfit/core/plan.hpp>
#include <gridfit/core/predictor.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <random>

namespace gridfit {
namespace {

using Sequence = std::function<double(std::uint64_t launch, std::mt19937& random)>;

constexpr std::uint64_t capacity = 1 << 26;
constexpr double cap_8_items = 304 * 8 * 256;

/// Each as a multiple of what cap 8 gives.
struct Ratios {
  double idle;
  double trips;
};

/// The host is `ahead` launches in front of the device. It sees one report per launch, or with
/// `in_bursts` all of them at once, as after a synchronisation.
Ratios simulate(const Sequence& sequence, std::uint64_t ahead, bool in_bursts) {
  const Device device = device_named("mi300x");
  const Launch capped = plan(device, at_most(capacity));
  std::mt19937 random(1);
  std::vector<std::uint64_t> counts;
  CountHistory history;
  Ratios learned{0, 0};
  Ratios fixed{0, 0};
  for (std::uint64_t launch = 0, seen = 0; launch < 30'000; ++launch) {
    const std::uint64_t ended =
        in_bursts ? launch - launch % ahead : launch + 1 - std::min(launch + 1, ahead);
    if (ended > seen) {
      const auto peak = std::max_element(counts.begin() + static_cast<std::ptrdiff_t>(seen),
                                         counts.begin() + static_cast<std::ptrdiff_t>(ended));
      history = learn(history, *peak, launch, std::uint64_t{device.cus} * default_block);
      seen = ended;
    }
    Work work = at_most(capacity).expect(predict(history, launch).value_or(detail::no_guess));
    work.learned = true;
    const std::uint64_t n =
        counts.emplace_back(static_cast<std::uint64_t>(sequence(launch, random)));
    if (seen == 0) continue;
    for (const auto& [tally, chosen] :
         {std::pair(&learned, plan(device, work)), std::pair(&fixed, capped)}) {
      tally->idle += static_cast<double>(chosen.idle_blocks(n));
      tally->trips += static_cast<double>(chosen.trips(n));
    }
  }
  return {learned.idle / fixed.idle, learned.trips / fixed.trips};
}

Ratios worst(const char* name, const Sequence& sequence) {
  Ratios most{0, 0};
  for (const std::uint64_t ahead : {1, 4, 100}) {
    for (const bool in_bursts : {false, true}) {
      const Ratios ratios = simulate(sequence, ahead, in_bursts);
      most = {std::max(most.idle, ratios.idle), std::max(most.trips, ratios.trips)};
    }
  }
  std::printf("%s: %.1f%% fewer idle blocks, %.3f times the trips\n", name, 100 * (1 - most.idle),
              most.trips);
  return most;
}

double between(std::mt19937& random, double low, double high) {
  return std::uniform_real_distribution(low, high)(random);
}

TEST(LearnedSequences, SteadyAndDriftingWorkLosesMostIdleBlocks) {
  const auto drifting = [](std::uint64_t launch, std::mt19937&) {
    return cap_8_items * (0.125 + 0.12 * std::sin(static_cast<double>(launch) / 1000));
  };
  for (const Ratios ratios : {worst("ten items", [](std::uint64_t, std::mt19937&) { return 10; }),
                              worst("steady",
                                    [](std::uint64_t, std::mt19937& random) {
                                      return cap_8_items * between(random, 0.22, 0.24);
                                    }),
                              worst("drifting", drifting)}) {
    EXPECT_LE(ratios.idle, 0.15);
    EXPECT_LE(ratios.trips, 1.01);
  }
}

TEST(LearnedSequences, SurprisesCostFewTrips) {
  const auto bursty = [](double size) {
    return [size](std::uint64_t, std::mt19937& random) {
      return between(random, 0, 1) < 0.01 ? size : 5000;
    };
  };
  for (const Ratios ratios : {worst("1% bursts to the capacity", bursty(capacity)),
                              worst("1% bursts to cap 8's grid", bursty(cap_8_items)),
                              worst("periodic",
                                    [](std::uint64_t launch, std::mt19937&) {
                                      return cap_8_items * (launch % 20 == 0 ? 0.5 : 0.05);
                                    }),
                              worst("growing tenfold", [](std::uint64_t launch, std::mt19937&) {
                                return std::pow(10, launch % 8);
                              })}) {
    EXPECT_LE(ratios.trips, 1.1);
  }
}

}  // namespace
}  // namespace gridfit
