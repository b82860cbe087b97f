#pragma once

#include <gridfit/gridfit.hpp>

#include <iostream>
#include <vector>

/// Prints both sides of a choice of grids, once the counts are known.
inline void print_tally(const std::vector<gridfit::Launch>& launches,
                        const std::vector<unsigned>& counts) {
  std::uint64_t idle = 0;
  std::uint64_t trips = 0;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    idle += launches[i].idle_blocks(counts[i]);
    trips += launches[i].trips(counts[i]);
  }
  std::cout << "launches " << launches.size() << ", idle blocks " << idle << ", trips " << trips
            << '\n';
}
