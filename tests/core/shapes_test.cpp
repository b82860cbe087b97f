// Launch shapes from public projects that a plain cap cannot give.

#include <gridfit/gridfit.hpp>

#include "support/errors.hpp"

namespace gridfit {
namespace {

Launch on_mi300x(Work work, const Policy& policy, const Override& outside = {}) {
  return plan(device_named("mi300x"), work, policy, {}, outside);
}

TEST(Shapes, PerMultiprocessorCountsWgpsOnRdna) {
  const Policy old_formula = Policy{}.with_cap(Cap::per_multiprocessor(32));
  EXPECT_EQ(on_mi300x(unknown, old_formula).grid.x, 32U * 304);
  Device radeon = device_named("rx7900xt");
  const Launch launch = plan(radeon, unknown, old_formula);
  EXPECT_EQ(launch.grid.x, 32U * 42);
  EXPECT_EQ(launch.max_blocks_per_cu, 16U);
  EXPECT_EQ(plan(radeon, unknown, Policy{}.with_cap(Cap::per_multiprocessor(1))).grid.x, 42U);
  radeon.multiprocessor_cus = 1;
  EXPECT_EQ(plan(radeon, unknown, old_formula).grid.x, 32U * 84);
  EXPECT_EQ(on_mi300x(unknown, old_formula, {2}).grid.x, 2U * 304);
  EXPECT_ERROR(on_mi300x(1, Policy{}.with_cap(Cap::per_multiprocessor(0)), {2}), "the cap is 0");
}

TEST(Shapes, MinBlocksBeatsTheWorkAndTheCapButNoFirmLimit) {
  const Launch for_nothing = on_mi300x(0, Policy{}.with_min_blocks(1));
  EXPECT_EQ(for_nothing.grid.x, 1U);
  EXPECT_EQ(for_nothing.idle_blocks(0), 1U);
  EXPECT_THAT(to_string(for_nothing), testing::HasSubstr("raised to min_blocks"));
  EXPECT_EQ(on_mi300x(1000, Policy{}.with_min_blocks(1)).limited_by, Limit::work);
  EXPECT_EQ(on_mi300x(0, Policy{}.with_min_blocks(7).with_grid_y(2)).grid, Dim3(4, 2));

  const Policy fixed = Policy{}.with_min_blocks(5000).with_max_blocks(5000);
  for (const Work work : {Work(0), Work(1 << 30), unknown, at_most(10).expect(1)}) {
    for (const Cap outside : {Cap(), Cap(1), Cap::none()})
      EXPECT_EQ(on_mi300x(work, fixed, {outside}).grid.x, 5000U);
  }
  EXPECT_ERROR(on_mi300x(1, fixed.with_max_blocks(10)),
               "min_blocks is 5000: it must be from 0 to 10");
  EXPECT_ERROR(on_mi300x(1, Policy{}.with_min_blocks(1 << 24)), "from 0 to 16777215");
  EXPECT_ERROR(on_mi300x(1, Policy{}.with_min_blocks(-1)), "min_blocks is -1");
}

TEST(Shapes, CapPerBatchGivesEachBatchTheWholeCap) {
  const Policy batches = Policy{}.with_grid_y(4).with_grid_z(2);
  EXPECT_EQ(on_mi300x(unknown, batches).grid, Dim3(304, 4, 2));
  EXPECT_EQ(on_mi300x(unknown, batches.with_cap_per_batch()).grid, Dim3(2432, 4, 2));
  EXPECT_EQ(on_mi300x(unknown, batches.with_cap_per_batch().with_max_blocks(80)).grid.x, 10U);
}

}  // namespace
}  // namespace gridfit
