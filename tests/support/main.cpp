#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests repeat unless RC_PARAMS asks for another seed.
  setenv("RC_PARAMS", "seed=1 max_success=300", 0);
  for (const char* name :
       {"GRIDFIT_MAX_BLOCKS_PER_CU", "GRIDFIT_KERNELS", "GRIDFIT_PROFILE", "GRIDFIT_LOG"}) {
    unsetenv(name);
  }
  // A death test then starts afresh, and so reads the environment anew.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
