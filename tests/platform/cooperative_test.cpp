// Device 0 is gfx942:4, device 1 gfx1100:2 and device 2 a whole MI300X.

#include <hip/hip_cooperative_groups.h>
#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

#include "support/errors.hpp"

namespace gridfit {
namespace {

namespace cg = cooperative_groups;

hipError_t launch_together(void (*kernel)(unsigned*), unsigned grid, unsigned block, unsigned* out,
                           unsigned lds = 0) {
  void* arguments[] = {static_cast<void*>(&out)};
  return hipLaunchCooperativeKernel(kernel, grid, block, arguments, lds, nullptr);
}

/// Three times, each block takes its neighbour's value and adds what it keeps in LDS.
__global__ void pass_around(unsigned* values) {
  __shared__ unsigned kept;
  HIP_DYNAMIC_SHARED(unsigned, also_kept)
  if (threadIdx.x == 1) {
    kept = also_kept[0] = blockIdx.x;
    values[blockIdx.x] = 0;
  }
  for (int round = 0; round < 3; ++round) {
    cg::this_grid().sync();
    const unsigned next = values[(blockIdx.x + 1) % gridDim.x];
    cg::this_grid().sync();
    if (threadIdx.x == 0) values[blockIdx.x] = next + kept + also_kept[0];
  }
}

TEST(Cooperative, GridBarrierOrdersBlocksAndKeepsTheirLds) {
  const DeviceArray<unsigned> values(32);
  check(launch_together(pass_around, 32, 256, values.data(), 4));
  const std::vector<unsigned> seen = values.read();
  for (unsigned i = 0; i < 32; ++i) EXPECT_EQ(seen[i], 2 * (i + (i + 1) % 32 + (i + 2) % 32));
}

__global__ void first_blocks_synchronise(unsigned*) {
  if (blockIdx.x < 3) cg::this_grid().sync();
}

TEST(Cooperative, GridThatCouldNotBeResidentIsRefused) {
  const auto status = [](unsigned grid, unsigned block, unsigned lds) {
    return launch_together(first_blocks_synchronise, grid, block, nullptr, lds);
  };
  EXPECT_EQ(status(33, 256, 0), hipErrorCooperativeLaunchTooLarge);
  // HIP's query ignores the LDS granule, and promises five blocks where four fit.
  int promised = 0;
  check(hipOccupancyMaxActiveBlocksPerMultiprocessor(&promised, pass_around, 64, 13000));
  EXPECT_EQ(promised, 5);
  EXPECT_EQ(status(17, 64, 13000), hipErrorCooperativeLaunchTooLarge);
  // Here it ignores half of a WGP's LDS, and its launch enforces that.
  const DeviceScope rdna(1);
  EXPECT_EQ(status(2, 64, 65536), hipErrorCooperativeLaunchTooLarge);
  const DeviceScope large(2);
  EXPECT_ERROR(check(status(2432, 256, 0)), "GRIDFIT_CPU_DEVICES");
}

TEST(Cooperative, GridBarrierThatCannotBeReleasedIsAnError) {
  check(launch_together(first_blocks_synchronise, 5, 64, nullptr));
  EXPECT_ERROR(check(hipDeviceSynchronize()), "can never be released: 3 of 5 blocks reach it");
  hipLaunchKernelGGL(first_blocks_synchronise, 3, 64, 0, nullptr, nullptr);
  EXPECT_ERROR(check(hipDeviceSynchronize()), "needs a cooperative launch");
  check(launch_together(first_blocks_synchronise, 3, 64, nullptr));
  check(hipDeviceSynchronize());
}

}  // namespace
}  // namespace gridfit
