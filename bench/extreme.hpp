#pragma once

#include <gridfit/hip/resources.hpp>

#include <random>

namespace gridfit::bench {

/// A minimum shows only that one item was read. So this moves `extreme`, which beats every item of
/// the device array `x`, to both ends and to places between, and counts the times that `reduce()`
/// gives anything else.
template <class T, class Reduce>
std::uint64_t count_missed_extremes(T* x, std::uint64_t n, T extreme, const Reduce& reduce) {
  std::vector<std::uint64_t> places{0, n - 1};
  std::mt19937_64 random(n);
  while (places.size() < 8) places.push_back(random() % n);
  std::uint64_t missed = 0;
  for (const std::uint64_t place : places) {
    T kept{};
    check(hipMemcpy(&kept, x + place, sizeof kept, hipMemcpyDeviceToHost));
    check(hipMemcpy(x + place, &extreme, sizeof extreme, hipMemcpyHostToDevice));
    check(hipDeviceSynchronize());
    missed += reduce() == extreme ? 0 : 1;
    check(hipMemcpy(x + place, &kept, sizeof kept, hipMemcpyHostToDevice));
  }
  return missed;
}

}  // namespace gridfit::bench
