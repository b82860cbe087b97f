#pragma once

// Shared by the library and the tools, and no part of the interface.

#include <cstdint>

namespace gridfit::detail {

/// Most divisors here are powers of two, and planning is on the path of every launch.
template <class Unsigned>
constexpr Unsigned divide(Unsigned a, Unsigned b) {
  return (b & (b - 1)) == 0 ? a >> __builtin_ctzll(b) : a / b;
}

/// Right for every numerator, unlike (a + b - 1) / b.
constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) {
  return a == 0 ? 0 : divide(a - 1, b) + 1;
}

constexpr std::uint32_t round_up(std::uint32_t value, std::uint32_t granule) {
  return divide(value + granule - 1, granule) * granule;
}

}  // namespace gridfit::detail
