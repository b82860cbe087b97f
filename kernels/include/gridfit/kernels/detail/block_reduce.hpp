#pragma once

#include <gridfit/hip/stride.hpp>
#include <gridfit/kernels/detail/target.hpp>

namespace gridfit::kernels::detail {

/// A balanced tree over the `lanes` lanes of this wave. Lane 0 has the result.
template <class T, class Operation>
__device__ T wave_reduce(T value, Operation operation, std::uint32_t lanes) {
  if (lanes < wave_size()) {
    for (std::uint32_t distance = 1; distance < lanes; distance *= 2) {
      const T other = __shfl_down(value, distance);
      if (lane_in_wave() + distance < lanes) value = operation(value, other);
    }
    return value;
  }
  value = operation(value, from_neighbours<1>(value));
  value = operation(value, from_neighbours<2>(value));
  value = operation(value, from_neighbours<4>(value));
  value = operation(value, from_neighbours<8>(value));
  value = operation(value, from_neighbours<16>(value));
  if (wave_size() == 64) value = operation(value, from_neighbours<32>(value));
  return value;
}

/// Thread 0 has the result. The tree is the same at either wave size. Every thread must call, and
/// a barrier must come between two calls.
template <class T, class Operation>
__device__ T block_reduce(T value, Operation operation) {
  constexpr int most_waves = 32;
  __shared__ T wave_results[most_waves];
  const std::uint32_t wave = thread_in_block() / wave_size();
  const std::uint32_t waves = (threads_per_block() + wave_size() - 1) / wave_size();

  value = wave_reduce(value, operation, threads_per_block() - wave * wave_size());
  if (lane_in_wave() == 0) wave_results[wave] = value;
  __syncthreads();
  if (wave != 0 || waves == 1) return value;
  value = lane_in_wave() < waves ? wave_results[lane_in_wave()] : Operation::template identity<T>;
  return wave_reduce(value, operation, wave_size());
}

}  // namespace gridfit::kernels::detail
