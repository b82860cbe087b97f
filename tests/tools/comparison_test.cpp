#include "tools/report/comparison.hpp"

#include "support/noise.hpp"
#include "tools/report/findings.hpp"

#include <gmock/gmock.h>

namespace gridfit::tools {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// One working block on 304 CUs, in a kernel of 4 us.
Results priced_at(double ns_per_idle_block, Noise& noise, std::size_t samples = 20) {
  Results results;
  for (const int cap : {32, 8, 1}) {
    const double idle = 304.0 * cap - 1;
    Row& row = results.rows.emplace_back(
        Row{.name = "k/size:1024/policy:" + std::to_string(cap),
            .variant = {cap},
            .times = noise.samples(4000 + ns_per_idle_block * idle, samples)});
    row.facts.grid = 304 * cap;
    row.facts.idle_blocks = 304 * cap - 1;
  }
  return results;
}

TEST(IdlePrice, IntervalHoldsTheTruePrice) {
  Noise noise(1, 0.05);
  int held = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Results results = priced_at(0.9, noise);
    const Interval price = idle_prices(compare_policies(results)).at(0).ns_per_block;
    EXPECT_NEAR(price.estimate, 0.9, 0.05);
    held += price.low <= 0.9 && 0.9 <= price.high ? 1 : 0;
  }
  EXPECT_GE(held, 182);
}

TEST(Findings, SayWhatWasFoundOrThatNothingWas) {
  Noise noise(1);
  const auto eight = [](const Results& results) {
    return eight_against_32(compare_policies(results), {});
  };
  EXPECT_THAT(eight(priced_at(1, noise)),
              HasSubstr("Against cap 32, cap 8 is faster in 1 case, by 5"));
  EXPECT_THAT(eight(priced_at(-0.2, noise)), HasSubstr("cap 8 is slower in 1 case"));
  EXPECT_THAT(eight(priced_at(1, noise, 3)), HasSubstr("it takes --repetitions 4"));
  EXPECT_EQ(eight(priced_at(0, noise)),
            "Against cap 32, cap 8 makes no clear difference in 1 case.");
}

TEST(Findings, NameTheBestOfAllCaps) {
  Noise noise(1);
  const auto findings = [](const Results& results) {
    return findings_of(compare_policies(results), {}, {});
  };
  EXPECT_THAT(findings(priced_at(1, noise)),
              ElementsAre(ContainsRegex("^Cap 1 is best, and takes 6[89]")));
  EXPECT_THAT(findings(priced_at(-0.2, noise)), ElementsAre(StartsWith("Cap 32 is best")));
  EXPECT_THAT(findings(priced_at(1, noise, 3)), ElementsAre(HasSubstr("The lead is unproven")));
  EXPECT_THAT(findings(priced_at(0, noise)), ElementsAre("There is no clear winner in 1 case."));
}

}  // namespace
}  // namespace gridfit::tools
