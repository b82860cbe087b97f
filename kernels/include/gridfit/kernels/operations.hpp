#pragma once

// The arithmetic of the kernels. Integers wrap, as unsigned ones do.

#include <gridfit/core/compiler.hpp>

#include <limits>
#include <type_traits>

namespace gridfit::kernels {

namespace detail {

template <class T, bool = std::is_integral_v<T>>
struct WrappingType {
  using type = T;
};
template <class T>
struct WrappingType<T, true> {
  using type = std::make_unsigned_t<decltype(+T())>;
};
template <class T>
using Wrapping = typename WrappingType<T>::type;

template <class T>
inline constexpr T highest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();
template <class T>
inline constexpr T lowest =
    std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T quiet_nan = std::numeric_limits<T>::quiet_NaN();

template <class T>
GRIDFIT_HOST_DEVICE bool is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression)
}

/// A total order on everything but NaN, with -0 below +0.
template <class T>
GRIDFIT_HOST_DEVICE bool below(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    std::conditional_t<sizeof(T) == 4, int, long long> bits_a, bits_b;
    __builtin_memcpy(&bits_a, &a, sizeof a);
    __builtin_memcpy(&bits_b, &b, sizeof b);
    if (a == b) return bits_a < bits_b;
  }
  return a < b;
}

}  // namespace detail

struct Sum {
  static constexpr const char* name = "sum";
  template <class T>
  static constexpr T identity = 0;

  template <class T>
  GRIDFIT_HOST_DEVICE T operator()(T a, T b) const {
    return static_cast<T>(detail::Wrapping<T>(a) + detail::Wrapping<T>(b));
  }
};

struct Product {
  static constexpr const char* name = "prod";
  template <class T>
  static constexpr T identity = 1;

  template <class T>
  GRIDFIT_HOST_DEVICE T operator()(T a, T b) const {
    return static_cast<T>(detail::Wrapping<T>(a) * detail::Wrapping<T>(b));
  }
};

/// IEEE 754-2019's minimum: a NaN wins, and -0 is below +0. So the order of items never matters.
struct Min {
  static constexpr const char* name = "min";
  template <class T>
  static constexpr T identity = detail::highest<T>;

  template <class T>
  GRIDFIT_HOST_DEVICE T operator()(T a, T b) const {
    return detail::is_nan(a) || detail::below(a, b) ? a : b;
  }
};

struct Max {
  static constexpr const char* name = "max";
  template <class T>
  static constexpr T identity = detail::lowest<T>;

  template <class T>
  GRIDFIT_HOST_DEVICE T operator()(T a, T b) const {
    return detail::is_nan(a) || detail::below(b, a) ? a : b;
  }
};

struct Copy {
  static constexpr const char* name = "copy";

  template <class T>
  GRIDFIT_HOST_DEVICE T operator()(T value) const {
    return value;
  }
};

}  // namespace gridfit::kernels
