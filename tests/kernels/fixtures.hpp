#pragma once

#include <gridfit/kernels.hpp>

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace gridfit::kernels {

using Numbers = testing::Types<float, double, std::int32_t, std::uint64_t>;

/// Small whole numbers, so that sums are exact in any order, and no two neighbours alike.
template <class T>
std::vector<T> scattered(std::size_t n, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<T> values(n);
  for (std::size_t i = 0; i < n; ++i) {
    const auto magnitude = static_cast<int>(1 + i % 3 + 3 * (random() % 4));
    values[i] = static_cast<T>(random() % 2 == 0 ? magnitude : -magnitude);
  }
  return values;
}

/// Around the edges of a pack, a row of packs and a tile, and enough for several trips at cap 1.
inline std::vector<std::size_t> ragged_counts() {
  return {0, 1, 2, 3, 5, 255, 1023, 1026, 2048, 2049, 4095, 4096, 4099, 8195, 70001};
}

inline std::vector<Policy> policies() {
  std::vector<Policy> all(4);
  all[1].cap = 1;
  all[1].block = 64;
  all[2].block = Dim3(25, 4);
  all[2].max_blocks = 3;
  all[3].block = 1;
  all[3].max_blocks = 2;
  return all;
}

}  // namespace gridfit::kernels
