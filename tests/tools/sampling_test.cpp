#include "tools/runner/sampling.hpp"

#include "support/noise.hpp"
#include "tools/results/statistics.hpp"

#include <gmock/gmock.h>

namespace gridfit::tools {
namespace {

/// Arms whose times follow a script, and a clock that only their launches move.
class Scripted : public testing::Test {
 protected:
  void add(const std::string& name, Timing timing, const std::function<double()>& ns) {
    Arm& arm = arms.emplace_back(Arm{{name}});
    arm.row.variant.timing = timing;
    arm.run = [this, name, ns](std::uint64_t count) {
      const double each = ns();
      order += name;
      launches[name] += count;
      now += Seconds(each * 1e-9 * static_cast<double>(count));
      return each < 0 ? protocol::Reply{Status::failed, "it crashed"} : protocol::Reply{.ns = each};
    };
  }

  void run(const protocol::Spec& spec = {}) {
    measure(pointers_to(arms), spec, [](double) {}, [this] { return now; });
  }

  std::vector<Arm> arms;
  std::string order;
  std::map<std::string, std::uint64_t> launches;
  Seconds now{0};
  Noise noise{1};
};

TEST_F(Scripted, QuietRowsStopAtOnce) {
  add("a", Timing::cold, [] { return 5000; });
  run();
  EXPECT_EQ(arms[0].row.times.size(), 10U);
  EXPECT_FALSE(arms[0].row.is_unsettled);
}

TEST_F(Scripted, NoisyRowsGoOnUntilTheySettleAndKeepOthersWithThem) {
  add("a", Timing::cold, [] { return 5000; });
  add("b", Timing::cold, [&] { return noise.uniform(4700, 5300); });
  run();
  EXPECT_THAT(arms[1].row.times.size(), testing::AllOf(testing::Gt(30U), testing::Lt(1000U)));
  EXPECT_EQ(arms[0].row.times.size(), arms[1].row.times.size());
  EXPECT_FALSE(arms[1].row.is_unsettled);
}

TEST_F(Scripted, ARowThatNeverSettlesIsMarkedWhenTimeRunsOut) {
  add("a", Timing::cold, [] { return 1e7; });
  add("b", Timing::cold, [&] { return noise.uniform(1e7, 3e7); });
  run();
  EXPECT_NEAR(now.count(), 2.3, 0.3);
  EXPECT_FALSE(arms[0].row.is_unsettled);
  EXPECT_TRUE(arms[1].row.is_unsettled);
}

TEST_F(Scripted, SteadyDriftHitsAllAlike) {
  for (const char* name : {"a", "b", "c"})
    add(name, Timing::cold, [&] { return 1000 + 10.0 * static_cast<double>(order.size()); });
  run({.warmup_iters = 0, .repetitions = 6});
  EXPECT_EQ(order, "abccbabcaacbcabbac");
  EXPECT_EQ(median(arms[0].row.times), median(arms[2].row.times));
}

TEST_F(Scripted, ShortKernelsShareOneBatchOfAMillisecond) {
  add("a", Timing::batched, [] { return 2000; });
  add("b", Timing::batched, [] { return 4000; });
  run();
  for (const Arm& arm : arms) EXPECT_EQ(arm.row.launches_per_sample, 250U);
  EXPECT_EQ(arms[0].row.typical(), 2000);
}

TEST_F(Scripted, TheSpecsIterationsAreLaunches) {
  add("a", Timing::batched, [] { return 2000; });
  run({.warmup_iters = 75, .test_iters = 1000});
  EXPECT_EQ(launches["a"], 1075U);
  EXPECT_EQ(arms[0].row.times.size(), 10U);
}

TEST_F(Scripted, AFailureLosesItsOwnRowOnly) {
  add("a", Timing::single, [&] { return order.size() > 6 ? -1 : 1; });
  add("b", Timing::single, [] { return 4000; });
  run();
  EXPECT_EQ(arms[0].row.message, "it crashed");
  EXPECT_TRUE(arms[0].row.times.empty());
  EXPECT_EQ(arms[1].row.times.size(), 10U);
}

}  // namespace
}  // namespace gridfit::tools
