#include <gridfit/gridfit.hpp>

#include "support/errors.hpp"
#include "support/occupancy_table.hpp"

namespace gridfit {
namespace {

constexpr Policy together = Policy{}.with_cap(Cap::cooperative()).with_block(64);

/// 0 where gridfit refuses to plan.
std::uint64_t cooperative_grid(const Device& device, const Resources& kernel, KernelRegisters known,
                               std::optional<std::uint32_t> hip_answer) {
  const Policy policy = Policy{}.with_cap(Cap::cooperative(known)).with_block(kernel.block);
  try {
    return plan(device, unknown, policy, {1024, kernel.vgprs, kernel.lds, hip_answer}).grid.x;
  } catch (const Error&) {
    return 0;
  }
}

TEST(Cooperative, GridIsResidentAndAdmittedForEveryKernelOfTheTable) {
  constexpr std::uint32_t cus = 20;
  std::size_t runnable = 0;
  std::size_t filled = 0;
  for (const auto& [line, target, kernel, llvm_occupancy] : occupancy_table()) {
    const Device device = device_with(target, cus);
    const std::uint32_t hip_answer = hip_blocks_per_unit(*device.architecture, kernel);
    const std::uint64_t most =
        std::min<std::uint64_t>(occupancy(*device.architecture, kernel).resident_blocks(cus),
                                hip_answer * cus / device.multiprocessor_cus);
    if (most == 0) {
      ASSERT_EQ(cooperative_grid(device, kernel, {}, hip_answer), 0U) << line;
      continue;
    }
    for (const KernelRegisters known : {KernelRegisters{}, {kernel.vgprs, kernel.sgprs}}) {
      for (const auto asked : {std::optional<std::uint32_t>(), std::optional(hip_answer)})
        ASSERT_LE(cooperative_grid(device, kernel, known, asked), most) << line;
    }
    const std::uint64_t informed =
        cooperative_grid(device, kernel, {kernel.vgprs, kernel.sgprs}, hip_answer);
    ASSERT_GT(informed, 0U) << line;
    if (!device.architecture->has_wgps()) {
      ASSERT_EQ(informed, most) << line;
    }
    ++runnable;
    filled += informed == most ? 1 : 0;
  }
  RecordProperty("runnable", std::to_string(runnable));
  RecordProperty("filled", std::to_string(filled));
  EXPECT_GT(runnable, 1000U);
  EXPECT_GT(filled, runnable * 3 / 4);
}

TEST(Cooperative, SgprsThatHipOverlooksAreAssumedUnlessGiven) {
  const Device device = device_named("mi300x");
  const Resources kernel{64, 8, 92};
  EXPECT_EQ(cooperative_grid(device, kernel, {}, 32), 24U * 304);
  EXPECT_EQ(cooperative_grid(device, kernel, {8, 92}, 32), 28U * 304);
  // A descriptor that is padded for amdgpu_waves_per_eu(1, 2).
  EXPECT_EQ(cooperative_grid(device, kernel, {176, 92}, 32), 8U * 304);
  EXPECT_EQ(cooperative_grid(device, kernel, {8, 16}, 3), 3U * 304);
}

TEST(Cooperative, WithoutRulesOnlyCudasAnswerIsBelieved) {
  const auto grid_on = [](const char* arch, std::optional<std::uint32_t> answer) {
    return cooperative_grid({"", arch, 10}, {64, 8}, {}, answer);
  };
  EXPECT_EQ(grid_on("sm_90", 32), 320U);
  EXPECT_EQ(grid_on("sm_90", {}), 10U);
  EXPECT_EQ(grid_on("gfx1399", 32), 10U);
  EXPECT_EQ(plan(device_named("mi300x"), unknown, together).grid.x, 304U) << "registers unknown";
}

TEST(Cooperative, NothingRaisesIt) {
  const Device device = device_with("gfx942", 4);
  const KernelLimits kernel{1024, 8};
  const Launch steered = plan(device, unknown, together, kernel, {Cap::none()});
  EXPECT_TRUE(steered.cooperative);
  EXPECT_EQ(steered.grid.x, 96U);
  EXPECT_EQ(plan(device, 65, together, kernel).grid.x, 2U);
  EXPECT_EQ(plan(device, unknown, together.with_grid_y(5).with_cap_per_batch(), kernel).grid,
            Dim3(19, 5));
  const Policy any_block = Policy{}.with_cap(Cap::cooperative()).with_any_block();
  EXPECT_EQ(plan(device, unknown, any_block, kernel, {8, CapSource::profile, 64}).block.x, 256U);
  EXPECT_ERROR(plan(device, 1, together.with_grid_y(97), kernel), "from 1 to 96");
  EXPECT_ERROR(plan(device, 1, together.with_min_blocks(97), kernel), "from 0 to 96");
  EXPECT_ERROR(plan(device, 1, together.with_block(1024), {1024, 256}), "certain to be resident");
}

}  // namespace
}  // namespace gridfit
