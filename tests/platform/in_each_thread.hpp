#pragma once

#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

#include <vector>

namespace gridfit {

template <class Function, class Result>
__global__ void store_results(Function function, Result* results) {
  results[threadIdx.x] = function(static_cast<int>(threadIdx.x));
}

/// What `function` returns in each thread of one block, given the thread's index.
template <class Function>
auto in_each_thread(unsigned threads, Function function) {
  const DeviceArray<decltype(function(0))> results(threads);
  hipLaunchKernelGGL(store_results, 1, threads, 0, nullptr, function, results.data());
  return results.read();
}

}  // namespace gridfit
