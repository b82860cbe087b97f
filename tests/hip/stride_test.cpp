// Counts too large to visit are checked on one thread, placed by hand. Only `cpu` allows that.

#include <gridfit/gridfit.hpp>

#include <gmock/gmock.h>

namespace gridfit {
namespace {

std::vector<std::uint64_t> indices(StrideRange range) {
  std::vector<std::uint64_t> all;
  for (auto i : range) {
    all.push_back(i);
    if (all.size() > 10) break;
  }
  return all;
}

TEST(Stride, IndexDoesNotOverflowNearTheTopOfTheRange) {
  constexpr std::uint64_t top = ~std::uint64_t{0};
  EXPECT_THAT(indices({top - 5, 4, top}), testing::ElementsAre(top - 5, top - 1));
  gridDim = 4'194'304;
  blockDim = 256;
  blockIdx = threadIdx = dim3(0, 0, 0);
  EXPECT_THAT(indices(grid_stride(1'073'741'825)), testing::ElementsAre(0, 1'073'741'824));
}

TEST(Stride, GridTimesBlockIsWidenedFirst) {
  gridDim = 1 << 22;
  blockDim = 1024;
  blockIdx = dim3((1 << 22) - 1, 0, 0);
  threadIdx = dim3(1023, 0, 0);
  EXPECT_THAT(indices(grid_stride(1ULL << 33)),
              testing::ElementsAre((1ULL << 32) - 1, (1ULL << 33) - 1));
}

}  // namespace
}  // namespace gridfit
