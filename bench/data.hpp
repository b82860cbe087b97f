#pragma once

// Inputs and checks for the sample benchmarks. They use for_each, and none of the code under test.

#include <gridfit/bench.hpp>
#include <gridfit/kernels.hpp>

namespace gridfit::bench {

inline constexpr int x_seed = 1;
inline constexpr int y_seed = 2;

/// From -2 to 2, and different from index to index. They cancel out, so that even a billion floats
/// add up exactly in any order.
template <class T>
GRIDFIT_HOST_DEVICE T pattern(std::uint64_t index, std::uint64_t seed) {
  std::uint64_t mixed = (index + (seed << 48)) * 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9;
  return static_cast<T>(static_cast<int>((mixed >> 32) * 5 >> 32) - 2);
}

/// The pattern as a function of the index.
template <class T>
struct Pattern {
  GRIDFIT_HOST_DEVICE T operator()(std::uint64_t index) const { return pattern<T>(index, seed); }
  std::uint64_t seed;
};

/// What no result equals, so that an item that was never written shows.
template <class T>
struct Unwritten {
  GRIDFIT_HOST_DEVICE T operator()(std::uint64_t) const { return static_cast<T>(99999989); }
};

/// A thread for every few items, whatever is being swept.
inline Policy helper_policy() {
  Policy policy;
  policy.cap = Cap::none();
  policy.items_per_thread = 6;
  policy.pinned = true;
  policy.name = "gridfit::bench helper";
  return policy;
}

template <class T, class Value>
void fill(T* array, std::uint64_t n, Value value) {
  for_each(n, helper_policy(), nullptr, [=] __device__(std::uint64_t i) { array[i] = value(i); });
  check(hipDeviceSynchronize(), "filling an array");
}

template <class T, class Value>
std::uint64_t count_differences(const T* array, std::uint64_t n, Value expected) {
  const DeviceArray<unsigned long long> counter(std::vector<unsigned long long>{0});
  unsigned long long* const wrong = counter.data();
  for_each(n, helper_policy(), nullptr, [=] __device__(std::uint64_t i) {
    if (array[i] != expected(i)) atomicAdd(wrong, 1ULL);
  });
  return counter.read()[0];
}

template <class T>
T* patterned(Case& c, std::uint64_t seed) {
  T* const array = c.array<T>(c.n());
  fill(array, c.n(), Pattern<T>{seed});
  return array;
}

/// Registers `run(case, T())` for float, double and 32- and 64-bit integers.
template <class Run>
Benchmark add_for_numbers(const std::string& name, Run run) {
  const auto dispatch = [run](Case& c) {
    if (c.data_type() == "float") return run(c, 0.0F);
    if (c.data_type() == "double") return run(c, 0.0);
    if (c.data_type() == "int32") return run(c, std::int32_t{0});
    return run(c, std::int64_t{0});
  };
  return add(name, dispatch)
      .data_types({"float", "double", "int32", "int64"})
      .items_per_thread(kernels::items_per_thread<float>);
}

}  // namespace gridfit::bench
