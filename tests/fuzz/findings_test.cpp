// Inputs that once crashed a reader, in a folder for each kind. Each must be read or refused.

#include <gridfit/core/error.hpp>

#include "fuzz/readers.hpp"

#include <gtest/gtest.h>

#include <filesystem>

namespace gridfit::tools {
namespace {

TEST(FuzzFindings, AreReadOrRefusedAsTheirNamesSay) {
  int files = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(GRIDFIT_TEST_DATA "/fuzz")) {
    if (!entry.is_regular_file()) continue;
    ++files;
    const std::string kind = entry.path().parent_path().filename();
    if (entry.path().filename().string().starts_with("refused-")) {
      EXPECT_THROW(read_as(kind, entry.path()), Error) << entry.path();
    } else {
      EXPECT_NO_THROW(read_as(kind, entry.path())) << entry.path();
    }
  }
  EXPECT_GT(files, 0);
}

}  // namespace
}  // namespace gridfit::tools
