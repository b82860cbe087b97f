#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

namespace gridfit {
namespace {

__host__ __device__ bool is_nan_in_every_type(const void* memory) {
  double wide = 0;
  float narrow[2] = {};
  std::memcpy(&wide, memory, sizeof wide);
  std::memcpy(narrow, memory, sizeof narrow);
  return std::isnan(wide) && std::isnan(narrow[0]) && std::isnan(narrow[1]);
}

std::size_t resident_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize();
}

TEST(FreshMemory, IsNanAtEverySize) {
  for (const std::size_t items : {1, 1000, 3 << 20, (9 << 20) + 1, 50 << 20}) {
    const DeviceArray<double> array(items);
    array.data()[items / 3] = 0;
    for (std::size_t i = items - 1; i < items; i -= 4099) {
      ASSERT_EQ(is_nan_in_every_type(array.data() + i), i != items / 3) << i << " of " << items;
    }
  }
}

TEST(FreshMemory, CostsLittleUntilItIsWritten) {
  const std::size_t before = resident_bytes();
  const DeviceArray<char> array(std::size_t{1} << 30);
  EXPECT_LT(resident_bytes(), before + (std::size_t{256} << 20));
}

__global__ void count_fresh_lds(int* fresh) {
  HIP_DYNAMIC_SHARED(double, lds)
  if (is_nan_in_every_type(lds + threadIdx.x)) atomicAdd(fresh, 1);
  lds[threadIdx.x] = 0;
}

TEST(FreshMemory, DynamicLdsIsNanInEveryBlock) {
  const DeviceArray<int> fresh{std::vector{0}};
  hipLaunchKernelGGL(count_fresh_lds, 10, 33, 33 * sizeof(double), nullptr, fresh.data());
  EXPECT_EQ(fresh.read()[0], 330);
}

}  // namespace
}  // namespace gridfit
