#pragma once

#include <cstdint>
#include <type_traits>

struct dim3;

namespace gridfit {

/// An extent that converts to and from HIP's dim3 without needing HIP.
struct Dim3 {
  constexpr Dim3(std::uint32_t size_x = 1, std::uint32_t size_y = 1, std::uint32_t size_z = 1)
      : x(size_x), y(size_y), z(size_z) {}

  template <class HipDim3, std::enable_if_t<std::is_same_v<HipDim3, ::dim3>, int> = 0>
  constexpr Dim3(const HipDim3& size) : x(size.x), y(size.y), z(size.z) {}

  template <class HipDim3, std::enable_if_t<std::is_same_v<HipDim3, ::dim3>, int> = 0>
  constexpr operator HipDim3() const {
    return HipDim3(x, y, z);
  }

  constexpr std::uint64_t total() const { return std::uint64_t{x} * y * z; }

  friend constexpr bool operator==(Dim3 a, Dim3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
  friend constexpr bool operator!=(Dim3 a, Dim3 b) { return !(a == b); }

  std::uint32_t x;
  std::uint32_t y;
  std::uint32_t z;
};

}  // namespace gridfit
