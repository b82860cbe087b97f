#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  for (const char* name :
       {"GRIDFIT_MAX_BLOCKS_PER_CU", "GRIDFIT_KERNELS", "GRIDFIT_PROFILE", "GRIDFIT_LOG"}) {
    unsetenv(name);
  }
  // A death test then starts afresh, and so reads the environment anew.
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
