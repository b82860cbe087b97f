#pragma once

#include <gridfit/hip/launch.hpp>
#include <gridfit/hip/stride.hpp>

namespace gridfit {

namespace detail {

template <class Function>
__global__ void for_each_kernel(Count n, Function function) {
  for (const std::uint64_t i : grid_stride(n)) function(i);
}

}  // namespace detail

/// Calls `function(i)` on the device once for each i below `n`. Write it as `[=] __device__`.
template <class Function>
Launch for_each(Count n, const Policy& policy, hipStream_t stream, Function function) {
  if (policy.grid_y != 1 || policy.grid_z != 1)
    throw Error("for_each calls its function once for each item, so grid_y and grid_z must be 1");
  return launch(detail::for_each_kernel<Function>, n, policy, stream, n, function);
}

template <class Function>
Launch for_each(Count n, hipStream_t stream, Function function) {
  return for_each(n, Policy{}, stream, function);
}

}  // namespace gridfit
