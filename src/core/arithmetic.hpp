#pragma once

#include <cstdint>

namespace gridfit::detail {

/// Right for every numerator, unlike (a + b - 1) / b.
constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) {
  return a == 0 ? 0 : (a - 1) / b + 1;
}

constexpr std::uint32_t round_up(std::uint32_t value, std::uint32_t granule) {
  return (value + granule - 1) / granule * granule;
}

}  // namespace gridfit::detail
