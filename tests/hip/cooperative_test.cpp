#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

// In ROCm 5 this must follow the runtime's header.
#include <hip/hip_cooperative_groups.h>

#include "support/launch_bounds.hpp"

#include <gtest/gtest.h>

namespace gridfit {
namespace {

/// Each round's count is the one that the last round left, so it must be read again.
__global__ void halve_until_done(int* count, unsigned* visits, Count live) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  while (value_of(live) > 0) {
    for (auto i : grid_stride(live)) ++visits[i];
    grid.sync();
    if (grid.thread_rank() == 0) *count /= 2;
    grid.sync();
  }
}

TEST(CooperativeLaunch, AFullGridMeetsAtItsBarriers) {
  const int n = 4096 * static_cast<int>(current_device().cus);
  const DeviceArray<int> count{std::vector{n}};
  const DeviceArray<unsigned> visits{std::vector<unsigned>(n)};
  const Count live = on_device(count.data(), n);
  const Launch launched = launch(halve_until_done, live, Policy{}.with_cap(Cap::cooperative()),
                                 nullptr, count.data(), visits.data(), live);
  EXPECT_EQ(launched.limited_by, Limit::cap);
  std::vector<unsigned> expected(n);
  for (int left = n; left > 0; left /= 2) {
    for (int i = 0; i < left; ++i) ++expected[i];
  }
  EXPECT_EQ(visits.read(), expected);
}

__global__ void takes_any_block() {}
__global__ void __launch_bounds__(64) takes_small_blocks(int) {}

TEST(CooperativeLaunch, SeveralKernelsGetTheGridThatSuitsAll) {
  SKIP_WITHOUT_LAUNCH_BOUNDS();
  const Policy policy = Policy{}.with_cap(Cap::cooperative());
  const Launch both = plan_together(unknown, policy, takes_any_block, takes_small_blocks);
  EXPECT_EQ(both.block, Dim3(64));
  EXPECT_EQ(both.grid.x, std::min(plan(takes_any_block, unknown, policy.with_block(64)).grid.x,
                                  plan(takes_small_blocks, unknown, policy).grid.x));
  launch(takes_any_block, both, nullptr);
  launch(takes_small_blocks, both, nullptr, 1);
  EXPECT_EQ(hipDeviceSynchronize(), hipSuccess);
}

}  // namespace
}  // namespace gridfit
