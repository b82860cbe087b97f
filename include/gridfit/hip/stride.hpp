#pragma once

#include <hip/hip_runtime.h>
#include <gridfit/core/predictor.hpp>
#include <gridfit/core/work.hpp>

#include <cstdint>

namespace gridfit {

/// This thread's place in its block, and the block's size, whatever its shape.
__device__ inline std::uint32_t thread_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__device__ inline std::uint32_t threads_per_block() { return blockDim.x * blockDim.y * blockDim.z; }

/// 32 or 64. It is no constant expression from ROCm 7 on, but the compiler folds it.
__device__ inline std::uint32_t wave_size() { return static_cast<std::uint32_t>(warpSize); }
__device__ inline std::uint32_t lane_in_wave() { return thread_in_block() & (wave_size() - 1); }

namespace detail {

template <class Stored>
__device__ std::uint64_t load_count(const void* address) {
  const Stored value = *static_cast<const Stored*>(address);
  return value > 0 ? static_cast<std::uint64_t>(value) : 0;
}

/// A plain store suffices: the host reads this word alone, so it orders nothing, and coherent
/// host memory is not cached by the GPU. Atomics other than add and swap do not cross PCIe.
__device__ inline void report_count(const Count& count, std::uint64_t n) {
  const std::uint64_t word = encode_report(count.report_ticket, n);
#ifdef __CUDACC__
  *static_cast<volatile std::uint64_t*>(count.report_slot) = word;
#else
  __atomic_store_n(count.report_slot, word, __ATOMIC_RELAXED);  // System scope.
#endif
}

}  // namespace detail

/// The value of a Count, from 0 to its capacity. Thread 0 of block 0 reports it to a LearnedCount.
__device__ inline std::uint64_t value_of(const Count& count) {
  using Storage = Count::Storage;
  if (count.storage == Storage::host) return count.capacity;
  std::uint64_t n = 0;
  if (count.storage == Storage::int32) {
    n = detail::load_count<std::int32_t>(count.address);
  } else if (count.storage == Storage::uint32) {
    n = detail::load_count<std::uint32_t>(count.address);
  } else if (count.storage == Storage::int64) {
    n = detail::load_count<std::int64_t>(count.address);
  } else {
    n = detail::load_count<std::uint64_t>(count.address);
  }
  if (n > count.capacity) n = count.capacity;
  if (count.report_slot != nullptr && (blockIdx.x | blockIdx.y | blockIdx.z) == 0 &&
      thread_in_block() == 0) {
    detail::report_count(count, n);
  }
  return n;
}

/// first, first + step, ... below end, with no overflow at any 64-bit end.
class StrideRange {
 public:
  struct End {};

  GRIDFIT_HOST_DEVICE StrideRange(std::uint64_t first, std::uint64_t step, std::uint64_t end)
      : index_(first), step_(step), end_(end) {}

  GRIDFIT_HOST_DEVICE StrideRange begin() const { return *this; }
  GRIDFIT_HOST_DEVICE End end() const { return {}; }

  GRIDFIT_HOST_DEVICE std::uint64_t operator*() const { return index_; }
  GRIDFIT_HOST_DEVICE bool operator!=(End) const { return index_ < end_; }
  GRIDFIT_HOST_DEVICE StrideRange& operator++() {
    index_ = end_ - index_ > step_ ? index_ + step_ : end_;
    return *this;
  }

 private:
  std::uint64_t index_;
  std::uint64_t step_;
  std::uint64_t end_;
};

namespace detail {

/// Shares `n` among the `workers` of each block along x. Grid y and z are the caller's batches.
__device__ inline StrideRange stride(std::uint32_t worker, std::uint32_t workers, std::uint64_t n) {
  return {std::uint64_t{blockIdx.x} * workers + worker, std::uint64_t{gridDim.x} * workers, n};
}

}  // namespace detail

/// An item per thread.
__device__ inline StrideRange grid_stride(const Count& n) {
  return detail::stride(thread_in_block(), threads_per_block(), value_of(n));
}

/// A row per wave: its lanes all see the same rows. Plan with items_per_block = block / wave size.
__device__ inline StrideRange wave_stride(const Count& rows) {
  const std::uint32_t waves = (threads_per_block() + wave_size() - 1) / wave_size();
  return detail::stride(thread_in_block() / wave_size(), waves, value_of(rows));
}

/// A row per block, so the loop may hold barriers. Plan with items_per_block = 1.
__device__ inline StrideRange block_stride(const Count& rows) {
  return detail::stride(0, 1, value_of(rows));
}

}  // namespace gridfit
