#pragma once

// rocPRIM or CUB, called as their users call them. Neither takes a count in device memory, so for
// one of those the host must copy it back and wait.

#include <gridfit/bench.hpp>
#include <gridfit/kernels/operations.hpp>

#if defined(GRIDFIT_PEER_ROCPRIM)
#include <cstring>

#include <iostream>  // rocPRIM 5.3 uses it without including it.

#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_transform.hpp>
#include <rocprim/iterator/transform_iterator.hpp>
#include <rocprim/iterator/zip_iterator.hpp>
#define GRIDFIT_HAS_PEER
#elif defined(GRIDFIT_PEER_CUB) && __has_include(<cub/device/device_transform.cuh>)  // CUDA 12.9
#include <thrust/iterator/zip_iterator.h>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_transform.cuh>
#define GRIDFIT_HAS_PEER
#endif

namespace gridfit::bench::peer {

/// The count as the host learns it, through pinned memory.
inline std::uint64_t host_count(const Trial& trial) {
  if (trial.count.storage == Count::Storage::host) return trial.count.capacity;
  static std::uint64_t* pinned = nullptr;
  if (pinned == nullptr) check(hipHostMalloc(&pinned, sizeof *pinned));
  check(hipMemcpyAsync(pinned, trial.count.address, sizeof *pinned, hipMemcpyDeviceToHost,
                       trial.stream));
  check(hipStreamSynchronize(trial.stream));
  return *pinned;
}

/// Offers `run(n, stream)` as the case's peer.
template <class Run>
void offer(Case& c, Run run) {
  c.peer([run](const Trial& trial) mutable { run(host_count(trial), trial.stream); });
  c.peer_copies_count_back();
}

#ifdef GRIDFIT_HAS_PEER

template <class T, class Function, class... In>
void transform(std::uint64_t n, hipStream_t stream, T* out, Function function, const In*... in) {
#ifdef GRIDFIT_PEER_ROCPRIM
  check(rocprim::transform(in..., out, n, function, stream));
#else
  check(cub::DeviceTransform::Transform(cuda::std::make_tuple(in...), out, n, function, stream));
#endif
}

template <class T>
struct MultiplyPair {
  template <class Pair>
  __host__ __device__ T operator()(const Pair& pair) const {
#ifdef GRIDFIT_PEER_ROCPRIM
    return rocprim::get<0>(pair) * rocprim::get<1>(pair);
#else
    return thrust::get<0>(pair) * thrust::get<1>(pair);
#endif
  }
};

/// The sum of x, or with y their dot product. A null `scratch` asks for its size.
template <class T>
void reduce(void* scratch, std::size_t& bytes, std::uint64_t n, hipStream_t stream, T* result,
            const T* x, const T* y) {
#ifdef GRIDFIT_PEER_ROCPRIM
  const auto sum = [&](auto items) {
    check(rocprim::reduce(scratch, bytes, items, result, T(0), n, rocprim::plus<T>(), stream));
  };
  if (y == nullptr) return sum(x);
  sum(rocprim::make_transform_iterator(rocprim::make_zip_iterator(rocprim::make_tuple(x, y)),
                                       MultiplyPair<T>()));
#else
  if (y == nullptr) return check(cub::DeviceReduce::Sum(scratch, bytes, x, result, n, stream));
  check(cub::DeviceReduce::TransformReduce(scratch, bytes, thrust::make_zip_iterator(x, y), result,
                                           n, cuda::std::plus<T>(), MultiplyPair<T>(), T(0),
                                           stream));
#endif
}

template <class T, class Function, class... In>
void offer_transform(Case& c, T* out, Function function, const In*... in) {
  offer(c,
        [=](std::uint64_t n, hipStream_t stream) { transform(n, stream, out, function, in...); });
}

template <class T>
void offer_reduction(Case& c, T* result, const T* x, const T* y) {
  std::size_t bytes = 0;
  reduce(nullptr, bytes, c.n(), nullptr, result, x, y);
  void* const scratch = c.array<char>(bytes);
  offer(c, [=](std::uint64_t n, hipStream_t stream) mutable {
    reduce(scratch, bytes, n, stream, result, x, y);
  });
}

#else

// With no peer on offer, the harness skips its rows and says why.

template <class... Arguments>
void offer_transform(Case&, const Arguments&...) {}

template <class... Arguments>
void offer_reduction(Case&, const Arguments&...) {}

#endif

}  // namespace gridfit::bench::peer
