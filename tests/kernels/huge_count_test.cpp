// On `cpu`, device memory is host memory, so pages that are never written cost nothing.

#include "fixtures.hpp"

#include <sys/mman.h>

namespace gridfit::kernels {
namespace {

TEST(HugeCount, ReductionsReachItemsPastTwoToThe32) {
  constexpr std::uint64_t n = (std::uint64_t{1} << 32) + 5000;
  void* const memory = mmap(nullptr, n * sizeof(int), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) GTEST_SKIP() << "16 GiB of address space is not available";
  madvise(memory, n * sizeof(int), MADV_HUGEPAGE);
  auto* const x = static_cast<int*>(memory);
  x[7] = 1;
  x[(std::uint64_t{1} << 31) + 1] = 20;
  x[std::uint64_t{1} << 32] = 300;
  x[n - 1] = 4000;
  const Workspace workspace;
  const DeviceArray<int> results(2);
  sum(n, nullptr, workspace, results.data(), x);
  reproducible_sum(n, nullptr, workspace, results.data() + 1, x);
  EXPECT_EQ(results.read(), std::vector<int>(2, 4321));
  munmap(memory, n * sizeof(int));
}

}  // namespace
}  // namespace gridfit::kernels
