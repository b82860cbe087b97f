#pragma once

#include <gridfit/core/occupancy.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

/// A kernel that LLVM compiled, and the occupancy that it printed.
struct CompiledKernelRow {
  std::string line;
  std::string target;
  gridfit::Resources resources;
  std::uint32_t llvm_occupancy = 0;
};

/// GRIDFIT_OCCUPANCY_ORACLE names another table of the same form.
inline std::vector<CompiledKernelRow> occupancy_table() {
  const char* other = std::getenv("GRIDFIT_OCCUPANCY_ORACLE");
  std::ifstream table(other != nullptr ? other : GRIDFIT_TEST_DATA "/llvm22-occupancy.csv");
  std::vector<CompiledKernelRow> rows;
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    CompiledKernelRow& row = rows.emplace_back(CompiledKernelRow{line});
    std::replace(line.begin(), line.end(), ',', ' ');
    gridfit::Resources& kernel = row.resources;
    std::uint32_t agprs = 0;
    std::istringstream(line) >> row.target >> kernel.wave_size >> kernel.cu_mode >> kernel.block >>
        kernel.vgprs >> agprs >> kernel.sgprs >> kernel.lds >> row.llvm_occupancy;
  }
  return rows;
}
