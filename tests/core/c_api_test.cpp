#include <gridfit/gridfit.h>

#include <gmock/gmock.h>

namespace {

gridfit_request request_for(const char* arch, std::uint32_t multiprocessors) {
  return {sizeof(gridfit_request), arch, multiprocessors, GRIDFIT_WORK_AT_MOST, 1 << 30};
}

TEST(CApi, PlansFromWhatHipReports) {
  gridfit_request request = request_for("gfx1100", 42);
  gridfit_launch launch{};
  ASSERT_EQ(gridfit_plan(&request, &launch), GRIDFIT_OK);
  EXPECT_EQ(launch.grid, 672U);

  request = request_for("gfx942:sramecc+:xnack-", 304);
  request.cap = 32;
  request.launch_bound = 64;
  ASSERT_EQ(gridfit_plan(&request, &launch), GRIDFIT_OK);
  EXPECT_EQ(launch.grid, 9728U);
  EXPECT_EQ(launch.block, 64U);

  request.expected_items = 640;
  ASSERT_EQ(gridfit_plan(&request, &launch), GRIDFIT_OK);
  EXPECT_EQ(launch.grid, 10U);
}

TEST(CApi, ErrorsAreCodes) {
  gridfit_request request = request_for("gfx942", 304);
  gridfit_launch launch{};
  request.block = 2000;
  EXPECT_EQ(gridfit_plan(&request, &launch), GRIDFIT_ERROR_INVALID);
  EXPECT_THAT(gridfit_last_error(), testing::HasSubstr("block is 2000"));
  EXPECT_EQ(gridfit_plan(nullptr, &launch), GRIDFIT_ERROR_INVALID);
  request = request_for(nullptr, 304);
  EXPECT_EQ(gridfit_plan(&request, &launch), GRIDFIT_ERROR_INVALID);
}

}  // namespace
