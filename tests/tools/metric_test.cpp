#include "tools/runner/metric.hpp"

#include <gtest/gtest.h>

namespace gridfit::tools {
namespace {

std::string figure(const char* pattern, const char* output) {
  return Metric(pattern).last_in(output).value_or("nothing");
}

TEST(Metric, IsTheLastMatch) {
  EXPECT_EQ(figure(R"(t=(\d+))", "t=1 t=2 t=3"), "3");
  EXPECT_EQ(figure(R"(^t=(\d+)$)", "t=1\r\nt=2\rt=3 and more\n"), "2");
  EXPECT_EQ(figure(R"(\d*)", "took 12 s"), "12");
  EXPECT_EQ(figure(R"(t=\s*(\d+))", "t=\n5\n"), "nothing");
}

TEST(Metric, IsNeverPartOfANumber) {
  EXPECT_EQ(figure(R"(steps/s: ([\d.]+))", "steps/s: 1.20004e+06"), "1.20004e+06");
  EXPECT_EQ(figure(R"(([\d.]+) steps/s)", "1.20004e+06 steps/s"), "1.20004e+06");
  EXPECT_EQ(figure(R"((\d+) ms)", "run 3: 10.25 ms."), "10.25");
  EXPECT_EQ(figure(R"((\d+) ms)", "in .5 ms"), ".5");
  EXPECT_EQ(figure(R"((\d+) ms)", "waiting...5 ms"), "5");
  EXPECT_EQ(figure(R"(t=(\d+))", "t=12. Done"), "12");
  // These are refused, since a comma means different things in different countries.
  EXPECT_EQ(figure(R"(t=(\d+))", "t=1,234,567.5"), "1,234,567.5");
  EXPECT_EQ(figure(R"(([\d.]+) s)", "1,5 s"), "1,5");
}

TEST(Metric, EndsWhereThePatternOrARowOfCsvSays) {
  EXPECT_EQ(figure(R"(t=(\d+),)", "t=1,2"), "1");
  EXPECT_EQ(figure(R"(^Triad,(\d+))", "Triad,100,8"), "100");
  EXPECT_EQ(figure(R"(^([\d.]+))", "1.5,2.5"), "1.5");
}

}  // namespace
}  // namespace gridfit::tools
