#pragma once

#include <gridfit/gridfit.hpp>

#include <algorithm>
#include <chrono>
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

using Clock = std::chrono::steady_clock;

/// For `gridfit tune --metric`: the steps alone, without the set-up and the check.
inline void print_time_since(Clock::time_point start) {
  const std::chrono::duration<double, std::milli> taken = Clock::now() - start;
  std::cout << "the steps took " << taken.count() << " ms\n";
}

inline bool has_word(int argc, char** argv, std::string_view word) {
  return std::find(argv + 1, argv + argc, word) != argv + argc;
}
