// Programs whose kernels' true times are known, tuned from times as a GPU's events would give them.

#include "tools/tune/kernels.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

namespace gridfit::tools {
namespace {

using Kind = GridPolicy::Kind;
const Candidates all_caps{Kind::by_default, 1, 2, 4, 8, 16, 32, 64, 128};

class SimulatedProgram {
 public:
  /// With `caps_matter` false, every cap takes the same time.
  SimulatedProgram(std::uint64_t seed, std::size_t kernels, bool caps_matter) : random_(seed) {
    for (std::size_t k = 0; k < kernels; ++k) {
      Kernel& kernel = kernels_.emplace_back();
      kernel.name = "kernel " + std::to_string(k);
      kernel.host_count = between(0, 1) < 0.3;
      kernel.ns_per_item = log_between(0.002, 0.05);
      kernel.ns_per_block = caps_matter ? log_between(0.3, 3) : 0;
      kernel.filling_cap = caps_matter ? log_between(1, 24) : 0;
      for (std::size_t cap = 0; cap < 8; ++cap)
        kernel.bumps[cap] = caps_matter ? between(1, 1.1) : 1;
      const double least = log_between(1e3, 1e5);
      kernel.counts.resize(300);
      for (auto& count : kernel.counts)
        count = static_cast<std::uint64_t>(least * log_between(1, 100));
    }
  }

  double true_ns(const Profile& profile) const {
    double ns = 0;
    for (const Kernel& kernel : kernels_) {
      const std::vector<ProfileEntry> entries = profile.entries_for(device_, kernel.name);
      for (const std::uint64_t count : kernel.counts) {
        const Work work = kernel.host_count ? Work(count) : at_most(capacity);
        const auto entry =
            std::ranges::find_if(entries, [&](const auto& each) { return each.covers(work); });
        ns += kernel.ns(count, entry == entries.end() ? 8 : entry->cap.value);
      }
    }
    return ns;
  }

  /// With the best single cap for each kernel.
  double best_ns() const {
    double total = 0;
    for (const Kernel& kernel : kernels_) {
      double best = HUGE_VAL;
      for (std::int64_t cap = 1; cap <= 128; cap *= 2) {
        double ns = 0;
        for (const std::uint64_t count : kernel.counts) ns += kernel.ns(count, cap);
        best = std::min(best, ns);
      }
      total += best;
    }
    return total;
  }

  KernelTuning tune() {
    Watching watching(std::bind_front(&SimulatedProgram::watch, this), all_caps);
    const auto cost = [this](const Profile* profile) {
      ++runs;
      return true_ns(profile != nullptr ? *profile : Profile()) * noise(0.01) * outlier(1.3);
    };
    return tune_kernels(watching, {cost}, usual_runs);
  }

  std::uint64_t runs = 0;

 private:
  static constexpr std::uint64_t cus = 304;
  static constexpr std::uint64_t capacity = 1 << 24;

  struct Kernel {
    std::uint64_t grid(std::uint64_t count, std::int64_t cap) const {
      return std::min((host_count ? count : capacity) / 256 + 1,
                      static_cast<std::uint64_t>(cap) * cus);
    }

    /// Too few blocks leave the device part empty, and every block costs a little.
    double ns(std::uint64_t count, std::int64_t cap) const {
      const auto blocks = static_cast<double>(grid(count, cap));
      const double useful = std::min(static_cast<double>(count) / 256, filling_cap * cus);
      const double work = ns_per_item * static_cast<double>(count) * std::max(useful / blocks, 1.0);
      const bool is_capped = grid(count, cap) == static_cast<std::uint64_t>(cap) * cus;
      const double bump = is_capped ? bumps[std::countr_zero(static_cast<std::uint64_t>(cap))] : 1;
      return 2000 + work * bump + ns_per_block * blocks;
    }

    std::string name;
    bool host_count;
    double ns_per_item, ns_per_block, filling_cap;
    std::array<double, 8> bumps;
    std::vector<std::uint64_t> counts;
  };

  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  double log_between(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
  double noise(double share) { return std::exp(std::normal_distribution(0.0, share)(random_)); }
  double outlier(double most) { return between(0, 1) < 0.05 ? between(1, most) : 1; }

  ProgramTimes watch(const Candidates& candidates, std::uint64_t) {
    ++runs;
    ProgramTimes times;
    const double this_run = noise(0.02);
    for (const Kernel& kernel : kernels_) {
      KernelTimes timed{device_, kernel.name};
      for (const std::uint64_t count : kernel.counts) {
        const std::size_t place = random_() % candidates.size();
        const std::int64_t cap = place == 0 ? 8 : candidates[place].cap().value;
        const double ns = kernel.ns(count, cap) * this_run * noise(0.05) * outlier(10);
        const double ticked = 1000 * std::floor(ns / 1000 + between(0, 1));
        timed.sample.push_back(
            {place, Drawn::per_launch, kernel.grid(count, cap) != kernel.grid(count, 8),
             kernel.host_count, kernel.host_count ? count : capacity, count,
             count / 256 / kernel.grid(count, cap) + 1, timed.launches++, ticked});
        timed.ns += ticked;
      }
      times.add(timed);
    }
    return times;
  }

  std::mt19937_64 random_;
  DeviceKey device_ = device_key("amd", "gfx942", cus);
  std::vector<Kernel> kernels_;
};

constexpr std::uint64_t first_program = 10000;
constexpr int programs = 400;

std::size_t kernels_in(std::uint64_t seed) {
  return std::array<std::size_t, 4>{1, 3, 8, 20}[seed % 4];
}

TEST(ApplicationSimulation, ChosenCapsAreNearTheBestTotal) {
  int chosen_near = 0;
  int written_near = 0;
  for (std::uint64_t seed = first_program; seed < first_program + programs; ++seed) {
    SimulatedProgram program(seed, kernels_in(seed), true);
    const KernelTuning tuning = program.tune();
    ASSERT_EQ(tuning.runs, program.runs);
    ASSERT_LE(program.runs, 25U);
    const double limit = 1.02 * program.best_ns();
    chosen_near += program.true_ns(tuning.profile()) <= limit ? 1 : 0;
    written_near +=
        program.true_ns(tuning.is_confirmed() ? tuning.profile() : Profile()) <= limit ? 1 : 0;
  }
  std::printf("of %d programs, within 2%%: %d as chosen, %d as written\n", programs, chosen_near,
              written_near);
  EXPECT_GE(chosen_near, 0.95 * programs);
  EXPECT_GE(written_near, 0.95 * programs);
}

TEST(ApplicationSimulation, AProgramThatNoCapHelpsSeldomGetsAProfile) {
  int profiles = 0;
  for (std::uint64_t seed = first_program; seed < first_program + programs; ++seed)
    profiles += SimulatedProgram(seed, kernels_in(seed), false).tune().is_confirmed() ? 1 : 0;
  std::printf("of %d programs, %d got a profile\n", programs, profiles);
  EXPECT_LE(profiles, 0.05 * programs);
}

/// Exact times for candidates 0, 1 and 2 at each size.
std::vector<SizeRange> ranges_for(const std::map<std::uint64_t, std::array<double, 3>>& times) {
  std::vector<TimedLaunch> sample;
  for (const auto& [size, ns] : times) {
    for (std::size_t i = 0; i < 60; ++i)
      sample.push_back({i % 3, Drawn::per_launch, i % 3 != 0, true, size, size, 1, i, ns[i % 3]});
  }
  return choose_ranges(strata_of(sample, 3));
}

TEST(SizeRanges, SizesGetCapsOfTheirOwnOnlyWhereThatMatters) {
  const auto split = ranges_for({{10'000, {1e5, 5e4, 2e5}}, {1'000'000, {1e6, 2e6, 8e5}}});
  ASSERT_EQ(split.size(), 2U);
  EXPECT_EQ(std::tuple(split[0].candidate, split[0].min_items, split[0].max_items),
            std::tuple(1U, 0U, 100'000U));
  EXPECT_EQ(std::tuple(split[1].candidate, split[1].min_items), std::tuple(2U, 100'001U));

  const auto whole = ranges_for({{10'000, {1e4, 9.9e3, 1e4}}, {1'000'000, {1e6, 2e6, 8e5}}});
  ASSERT_EQ(whole.size(), 1U);
  EXPECT_EQ(std::tuple(whole[0].candidate, whole[0].max_items),
            std::tuple(2U, ProfileEntry::unbounded));
}

TEST(KernelTimes, TheSampleStaysBoundedAndKeepsItsWeight) {
  KernelTimes all;
  for (int process = 0; process < 100; ++process)
    all.add({.sample = std::vector<TimedLaunch>(2048)});
  double weight = 0;
  for (const TimedLaunch& launch : all.sample) weight += launch.weight;
  EXPECT_LE(all.sample.size(), 65536U);
  EXPECT_NEAR(weight, 204'800, 10'000);
}

}  // namespace
}  // namespace gridfit::tools
