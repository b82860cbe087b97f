#include "harness/timer.hpp"

#include "harness/cache_size.hpp"

#include <gtest/gtest.h>

#include <utility>

namespace gridfit::bench {
namespace {

constexpr double kernel_ns = 2000;
constexpr double host_gap_ns = 5000;

/// A stream on a scripted clock. The host is slower than the kernel, so unless the stream is held
/// the device waits between launches.
class ScriptedTimeline : public Timeline {
 public:
  void flush_cache() override {
    calls += 'f';
    elapsed_ += 1e6;
  }
  void hold() override { held_ = true; }
  void release() override { held_ = false; }
  void mark_start() override {
    calls += '[';
    elapsed_ = 0;
  }
  void mark_stop() override { calls += ']'; }
  std::optional<double> elapsed_ns() override {
    return std::exchange(ran_out_, false) ? std::nullopt : std::optional(elapsed_);
  }

  void launch(bool synchronises = false) {
    calls += 'k';
    elapsed_ += held_ ? kernel_ns : kernel_ns + host_gap_ns;
    ran_out_ |= held_ && synchronises;
  }

  std::string calls;

 private:
  bool held_ = false;
  bool ran_out_ = false;
  double elapsed_ = 0;
};

TEST(Timer, ABatchIsPerLaunchAndWithoutHostGaps) {
  ScriptedTimeline timeline;
  Timer timer(false);
  EXPECT_EQ(timer.ns_per_launch(timeline, 66, [&] { timeline.launch(); }), kernel_ns);
  EXPECT_EQ(timeline.calls, "[" + std::string(64, 'k') + "][kk]");
  EXPECT_FALSE(timer.includes_host_gaps());
}

TEST(Timer, EachColdLaunchFollowsAFlushThatIsNotTimed) {
  ScriptedTimeline timeline;
  EXPECT_EQ(Timer(true).ns_per_launch(timeline, 2, [&] { timeline.launch(); }), kernel_ns);
  EXPECT_EQ(timeline.calls, "f[k]f[k]");
}

TEST(Timer, ALaunchThatWaitsForTheStreamIsTimedWithItsGaps) {
  ScriptedTimeline timeline;
  Timer timer(false);
  EXPECT_EQ(timer.ns_per_launch(timeline, 3, [&] { timeline.launch(true); }),
            kernel_ns + host_gap_ns);
  EXPECT_TRUE(timer.includes_host_gaps());
}

TEST(CacheFlush, CoversAnInfinityCacheThatHipDoesNotReport) {
  constexpr std::size_t mib = 1 << 20;
  for (const char* arch : {"gfx942", "gfx950", "gfx1030", "gfx1201", "gfx1399"})
    EXPECT_GE(flush_bytes_for(arch, 4 * mib), 256 * mib) << arch;
  EXPECT_EQ(flush_bytes_for("gfx90a", 8 * mib), 16 * mib);
  EXPECT_EQ(flush_bytes_for("sm_90", 50 * mib), 100 * mib);
}

}  // namespace
}  // namespace gridfit::bench
