// The test by which an idle block leaves early, on one thread placed by hand, as only `cpu` allows.

#include <gridfit/gridfit.hpp>

#include <gtest/gtest.h>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <random>

namespace gridfit {
namespace {

__extension__ using Wide = __int128;
using Indices = std::vector<std::uint64_t>;

Indices first_few(StrideRange range) {
  Indices few;
  for (auto i : range) {
    few.push_back(i);
    if (few.size() == 4) break;
  }
  return few;
}

Indices first_few(Wide first, Wide step, Wide end) {
  Indices few;
  for (Wide i = first; i < end && few.size() < 4; i += step)
    few.push_back(static_cast<std::uint64_t>(i));
  return few;
}

/// Near a power of two, which is where words, signs and products change.
std::uint64_t near_an_edge(std::mt19937_64& random) {
  constexpr int exponents[] = {0, 0, 6, 10, 20, 31, 32, 33, 42, 62, 63, 64};
  const Wide edge = Wide{1} << exponents[random() % std::size(exponents)];
  return static_cast<std::uint64_t>(edge + random() % 7 - 3);
}

TEST(StrideRange, IsRightForAnyFirstStepAndEnd) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    const std::uint64_t first = near_an_edge(random);
    const std::uint64_t step = near_an_edge(random);
    const std::uint64_t end = near_an_edge(random);
    ASSERT_EQ(first_few({first, step, end}), first_few(first, step, end))
        << first << " by " << step << " below " << end;
  }
  EXPECT_EQ(first_few(StrideRange()), Indices());
}

template <class Stored>
class StoredCount : public testing::Test {};
using CountTypes = testing::Types<std::int32_t, std::uint32_t, std::int64_t, unsigned long long>;
TYPED_TEST_SUITE(StoredCount, CountTypes);

TYPED_TEST(StoredCount, NoThreadWithWorkLeavesEarly) {
  std::mt19937_64 random(2);
  const dim3 shapes[] = {dim3(1), dim3(64), dim3(25, 4), dim3(8, 4, 3), dim3(1024)};
  warpSize = 32;
  for (int trial = 0; trial < 20000; ++trial) {
    const dim3 shape = shapes[random() % std::size(shapes)];
    const auto stored = static_cast<TypeParam>(near_an_edge(random));
    const std::uint64_t capacity = near_an_edge(random);
    const Wide n = std::clamp<Wide>(stored, 0, capacity);
    const Count count =
        trial % 4 == 0 ? Count(static_cast<std::uint64_t>(n)) : on_device(&stored, capacity);
    const unsigned threads = shape.x * shape.y * shape.z;
    const unsigned thread = random() % 2 == 0 ? 0 : random() % threads;
    blockDim = shape;
    threadIdx = dim3(thread % shape.x, thread / shape.x % shape.y, thread / shape.x / shape.y);

    const auto check_range = [&](auto range, unsigned worker, unsigned workers) {
      const Wide near_the_end = n / workers + random() % 3 - 1;
      const auto block =
          static_cast<unsigned>(trial % 3 == 0 ? near_an_edge(random) : near_the_end) % (1U << 31);
      const unsigned blocks = block + 1 + random() % 3;
      blockIdx = dim3(block, 0, 0);
      gridDim = blocks;
      return first_few(range(count)) ==
             first_few(Wide{block} * workers + worker, Wide{blocks} * workers, n);
    };
    ASSERT_EQ(value_of(count), static_cast<std::uint64_t>(n)) << "trial " << trial;
    ASSERT_TRUE(check_range(grid_stride, thread, threads)) << "trial " << trial;
    ASSERT_TRUE(check_range(wave_stride, thread / 32, (threads + 31) / 32)) << "trial " << trial;
    ASSERT_TRUE(check_range(block_stride, 0, 1)) << "trial " << trial;
  }
}

TYPED_TEST(StoredCount, NothingPastItIsRead) {
  const auto page = static_cast<std::size_t>(getpagesize());
  auto* const pages = static_cast<char*>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page, page, PROT_NONE), 0);
  TypeParam* const last_in_page = reinterpret_cast<TypeParam*>(pages + page) - 1;
  *last_in_page = 7;
  EXPECT_EQ(value_of(on_device(last_in_page, 100)), 7U);
  munmap(pages, 2 * page);
}

TYPED_TEST(StoredCount, BlockZeroReportsEvenWithNoWork) {
  const TypeParam stored = 0;
  std::uint64_t slot = 0;
  Count count = on_device(&stored, 100);
  count.report_slot = &slot;
  count.report_ticket = 5;
  warpSize = 32;
  blockDim = 64;
  threadIdx = dim3(0, 0, 0);
  for (const auto range : {grid_stride, wave_stride, block_stride}) {
    for (const unsigned block : {0, 1}) {
      blockIdx = dim3(block, 0, 0);
      slot = 0;
      range(count);
      EXPECT_EQ(slot, block == 0 ? detail::encode_report(5, 0) : 0);
    }
  }
}

}  // namespace
}  // namespace gridfit
