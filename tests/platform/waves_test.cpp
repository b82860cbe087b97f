// Device 0 has wave64 and device 1 wave32.

#include <hip/hip_cooperative_groups.h>

#include "in_each_thread.hpp"
#include "support/errors.hpp"

namespace gridfit {
namespace {

namespace groups = cooperative_groups;

/// Runs a block that ends in half a wave, on each wave size.
template <class Actual, class Expected>
void expect_in_each_thread(Actual actual, Expected expected) {
  for (const int wave : {64, 32}) {
    const DeviceScope scope(wave == 64 ? 0 : 1);
    const auto results =
        in_each_thread(wave * 3 / 2, [=](int thread) -> cpu::Lanes { return actual(thread); });
    for (int thread = 0; thread < wave * 3 / 2; ++thread) {
      ASSERT_EQ(results[thread], static_cast<cpu::Lanes>(expected(thread, wave)))
          << "thread " << thread << " of wave" << wave;
    }
  }
}

cpu::Lanes lanes_beside(int thread, int wave) {
  return ~0ULL >> (64 - (thread < wave ? wave : wave / 2));
}

TEST(Waves, ShufflesStayWithinTheirWidth) {
  expect_in_each_thread([](int t) { return __shfl(t, 11, 8); },
                        [](int t, int) { return t / 8 * 8 + 3; });
  expect_in_each_thread([](int t) { return __shfl_up(t, 3, 8); },
                        [](int t, int) { return t % 8 < 3 ? t : t - 3; });
  expect_in_each_thread([](int t) { return __shfl_down(t, 3, 8); },
                        [](int t, int) { return t % 8 > 4 ? t : t + 3; });
  expect_in_each_thread([](int t) { return __shfl_xor_sync(~0ULL, 0.5 * t, 5) * 2; },
                        [](int t, int) { return t ^ 5; });
}

TEST(Waves, VotesCountOnlyTheLanesThatTakePart) {
  expect_in_each_thread([](int t) { return __ballot(t % 2); },
                        [](int t, int wave) { return lanes_beside(t, wave) & 0xaaaaaaaaaaaaaaaa; });
  expect_in_each_thread([](int t) { return __any(t == 5) + 2 * __all(t != 5); },
                        [](int t, int wave) { return t < wave ? 1 : 2; });
  expect_in_each_thread(
      [](int t) { return t % 4 == 0 ? __activemask() : 0; },
      [](int t, int wave) { return t % 4 == 0 ? lanes_beside(t, wave) & 0x1111111111111111 : 0; });
  expect_in_each_thread([](int t) { return __match_any(t / 4); },
                        [](int t, int wave) { return 15ULL << (t % wave / 4 * 4); });
}

TEST(Waves, BarriersCountVotesAcrossTheBlock) {
  const auto votes = [](int t) {
    const int count = __syncthreads_count(t % 4 == 0);
    const int any = __syncthreads_or(t == 40);
    return 100 * count + 10 * any + __syncthreads_and(t != 40);
  };
  expect_in_each_thread(votes, [](int, int wave) { return 100 * (wave * 3 / 8) + 10; });
}

cpu::Lanes ballot_of_all() { return __ballot_sync(~0ULL, 1); }

TEST(Waves, AMaskWaitsForLanesThatAreFurtherDownTheFile) {
  const auto rejoin = [](int t) {
    if (t % 2 == 0) __activemask();
    return ballot_of_all();
  };
  expect_in_each_thread(rejoin, lanes_beside);
}

TEST(Groups, TilesShuffleAndVoteByRank) {
  const auto tile = [] { return groups::tiled_partition<8>(groups::this_thread_block()); };
  expect_in_each_thread([=](int) { return tile().meta_group_rank() * 100 + tile().thread_rank(); },
                        [](int t, int) { return t / 8 * 100 + t % 8; });
  expect_in_each_thread([=](int t) { return tile().shfl_down(t, 2); },
                        [](int t, int) { return t % 8 > 5 ? t : t + 2; });
  expect_in_each_thread([=](int t) { return tile().ballot(t % 8 == t / 8 % 8); },
                        [](int t, int) { return 1 << t / 8 % 8; });
  expect_in_each_thread([=](int t) { return groups::tiled_partition(tile(), 2).shfl(t, 1); },
                        [](int t, int) { return t | 1; });
}

TEST(Groups, CoalescedThreadsAreThoseInTheBranch) {
  const auto next_odd = [](int t) {
    return t % 2 == 1 ? groups::coalesced_threads().shfl_xor(t, 1) : 0;
  };
  expect_in_each_thread(next_odd, [](int t, int) { return t % 2 == 1 ? t ^ 2 : 0; });
}

TEST(Groups, SynchroniseTheirThreads) {
  const auto exchange = [](int t) {
    __shared__ int slots[96];
    const groups::thread_block block = groups::this_thread_block();
    slots[t] = t + warpSize;
    groups::tiled_partition<4>(block).sync();
    const int neighbour = slots[t ^ 3];
    groups::sync(block);
    return neighbour + slots[block.size() - 1 - t];
  };
  expect_in_each_thread(exchange, [](int t, int wave) { return (t ^ 3) + wave * 7 / 2 - 1 - t; });
}

TEST(Groups, ATileWiderThanTheWaveIsAnError) {
  const auto size = [](int) {
    return groups::tiled_partition(groups::this_thread_block(), 64).size();
  };
  EXPECT_EQ(in_each_thread(64, size)[63], 64U);
  const DeviceScope wave32(1);
  EXPECT_ERROR(in_each_thread(64, size), "at most a wave");
}

}  // namespace
}  // namespace gridfit
