// Also run under ThreadSanitizer, by .ci/run.

#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

#include "support/scratch.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <future>

namespace gridfit {
namespace {

__global__ void count_items(unsigned* total, Count n) {
  for ([[maybe_unused]] auto i : grid_stride(n)) atomicAdd(total, 1U);
}

constexpr unsigned rounds = 50;

unsigned launch_many(int thread, const std::string& profile) {
  check(hipSetDevice(thread % device_count()));
  const Stream stream;
  const DeviceArray<unsigned> total{std::vector{0U}};
  const DeviceArray<int> count{std::vector{thread}};
  for (unsigned round = 0; round < rounds; ++round) {
    const std::string name = "kernel " + std::to_string(round % 7);
    Policy policy;
    policy.name = name;
    LearnedCount learned(on_device(count.data(), 5000));
    for (int i = 0; i < 2; ++i) {
      const Count next = learned.next(stream);
      launch(count_items, next, policy, stream, total.data(), next);
    }
    if (round == static_cast<unsigned>(thread)) use_profile(thread % 2 == 0 ? profile : "");
  }
  check(hipStreamSynchronize(stream));
  return total.read()[0];
}

TEST(HostThreads, SixteenPlanLaunchLearnLogAndSwapProfilesAtOnce) {
  setenv("GRIDFIT_LOG", "/dev/null", 1);
  const ScratchFile profile(R"({"gridfit_profile": 1, "entries": []})");
  std::vector<std::future<unsigned>> totals;
  totals.reserve(16);
  for (int thread = 0; thread < 16; ++thread)
    totals.push_back(std::async(std::launch::async, launch_many, thread, profile.path()));
  for (unsigned thread = 0; thread < 16; ++thread)
    EXPECT_EQ(totals[thread].get(), 2 * rounds * thread);
}

}  // namespace
}  // namespace gridfit
