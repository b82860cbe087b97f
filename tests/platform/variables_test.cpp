#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

#include <gtest/gtest.h>

namespace gridfit {
namespace {

__constant__ int factors[3];
__device__ int product;
__device__ char zeroed[1 << 20];

__global__ void multiply_factors() { product = factors[0] * factors[1] * factors[2]; }
__global__ void set_product(int value) { product = value; }

TEST(Variables, AreCopiedInTheOrderOfTheStream) {
  const int values[] = {2, 3, 5};
  int seen = 0;
  check(hipMemcpyToSymbol(HIP_SYMBOL(factors), values, sizeof values));
  hipLaunchKernelGGL(multiply_factors, 1, 1, 0, nullptr);
  check(hipMemcpyToSymbolAsync(factors, values, sizeof(int), 8, hipMemcpyHostToDevice));
  check(hipMemcpyFromSymbol(&seen, product, sizeof seen));
  EXPECT_EQ(seen, 30);
  check(hipMemcpyFromSymbolAsync(&seen, factors, sizeof seen, 8, hipMemcpyDeviceToHost));
  EXPECT_EQ(seen, 2);
}

TEST(Variables, TheirAddressesAreDeviceMemory) {
  const Stream stream;
  void* address = nullptr;
  int* pinned = nullptr;
  check(hipGetSymbolAddress(&address, product));
  check(hipHostMalloc(&pinned, sizeof(int)));
  hipLaunchKernelGGL(set_product, 1, 1, 0, stream, 41);
  check(hipMemcpyAsync(pinned, address, sizeof(int), hipMemcpyDefault, stream));
  hipLaunchKernelGGL(set_product, 1, 1, 0, stream, 42);
  EXPECT_NE(*pinned, 41);
  stream.synchronize();
  EXPECT_EQ(*pinned, 41);
  EXPECT_EQ(hipMemset(address, 0, 5), hipErrorInvalidValue);
  EXPECT_EQ(hipFree(address), hipErrorInvalidValue);
  check(hipHostFree(pinned));
}

TEST(Variables, HaveSizesEvenWhenUntyped) {
  std::size_t bytes = 0;
  check(hipGetSymbolSize(&bytes, factors));
  EXPECT_EQ(bytes, 12U);
  check(hipGetSymbolSize(&bytes, static_cast<const void*>(zeroed)));
  EXPECT_EQ(bytes >> 20, 1U);
}

TEST(Variables, MistakesAreRefused) {
  int local[4] = {};
  EXPECT_EQ(hipMemcpyToSymbol(factors, local, sizeof local), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpyToSymbol(factors, local, 4, 12), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpyToSymbol(local, local, 4), hipErrorInvalidSymbol);
  EXPECT_EQ(hipMemcpyToSymbol(&product, local, 4), hipErrorInvalidSymbol);
}

}  // namespace
}  // namespace gridfit
