// Copies as a GPU may make them, and the cpu platform does not: late, out of order and in pieces.

#include "hip/count_pool.hpp"

#include <gridfit/gridfit.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cstring>

namespace gridfit::detail {
namespace {

class CountPoolTest : public testing::Test {
 protected:
  CountPoolTest() { pool.add(landings.data(), landings.size()); }

  Landing* watch() {
    Landing* const landing = pool.take(launch.work.storage);
    if (landing != nullptr) pool.expect(landing, launch, &tally);
    return landing;
  }

  std::uint32_t count = 0x01020304;
  Launch launch = plan(device_with("gfx942", 1), on_device(&count, 1 << 30));
  std::array<Landing, 2> landings{};
  CountPool pool;
  LaunchTally tally;
};

TEST_F(CountPoolTest, ACountIsTakenOnlyOnceItHasArrivedWhole) {
  Landing* const landing = watch();
  for (std::uint64_t* const word : {&landing->first, &landing->second}) {
    for (std::size_t bytes = 0; bytes <= sizeof count; ++bytes) {
      EXPECT_EQ(tally.all_unwatched(), 1U);
      std::memcpy(word, &count, bytes);
      pool.collect();
    }
  }
  EXPECT_EQ(tally.all_unwatched(), 0U);
  EXPECT_EQ(tally.max_trips, launch.trips(count));
}

TEST_F(CountPoolTest, AStreamThatIsStuckKeepsOnlyItsOwnLanding) {
  watch();
  for (int i = 0; i < 10; ++i) {
    Landing* const landing = watch();
    ASSERT_NE(landing, nullptr);
    EXPECT_EQ(watch(), nullptr) << "the pool is full";
    *landing = {1, 1};
  }
  pool.collect();
  EXPECT_EQ(tally.idle_blocks, 10U * 7);
  EXPECT_EQ(tally.all_unwatched(), 1U);
}

}  // namespace
}  // namespace gridfit::detail
