#pragma once

#include <hip/cpu/api/kernels.h>

#include <functional>
#include <type_traits>
#include <utility>

namespace gridfit::cpu {

struct Dispatch {
  const void* kernel;  ///< Null if only running it can tell which overload a call chose.
  dim3 grid;
  dim3 block;
  std::size_t lds;
  std::function<void()> run_thread;
  bool cooperative = false;
};

/// Hears of each run of a kernel that did not fail, on the thread that waited for it, and whether
/// any of its threads read the grid's size in x. It may not call HIP.
using Observer = std::function<void(dim3 grid, bool read_grid_width)>;
void observe(const void* kernel, Observer observer);

hipError_t enqueue(Dispatch dispatch, hipStream_t stream);

/// As hipLaunchHostFunc, but the stream or its graph owns `call`.
hipError_t enqueue_call(std::function<void()> call, hipStream_t stream);

template <class... Params>
Dispatch bind(void (*kernel)(Params...), dim3 grid, dim3 block, std::size_t lds,
              const std::decay_t<Params>&... arguments) {
  return {reinterpret_cast<const void*>(kernel), grid, block, lds,
          [kernel, arguments...] { kernel(arguments...); }};
}

template <class... Params, std::size_t... index>
Dispatch bind_array(void (*kernel)(Params...), dim3 grid, dim3 block, std::size_t lds,
                    [[maybe_unused]] void** arguments, std::index_sequence<index...>) {
  return cpu::bind(kernel, grid, block, lds,
                   *static_cast<std::decay_t<Params>*>(arguments[index])...);
}

template <class... Params>
hipError_t launch(void (*kernel)(Params...), dim3 grid, dim3 block, std::size_t lds,
                  hipStream_t stream, typename std::decay<Params>::type... arguments) {
  return enqueue(cpu::bind(kernel, grid, block, lds, arguments...), stream);
}

}  // namespace gridfit::cpu

template <class... Params>
hipError_t hipLaunchKernel(void (*kernel)(Params...), dim3 grid, dim3 block, void** arguments,
                           std::size_t lds = 0, hipStream_t stream = nullptr) {
  return enqueue(gridfit::cpu::bind_array(kernel, grid, block, lds, arguments,
                                          std::index_sequence_for<Params...>()),
                 stream);
}

template <class... Params>
hipError_t hipLaunchCooperativeKernel(void (*kernel)(Params...), dim3 grid, dim3 block,
                                      void** arguments, unsigned lds, hipStream_t stream) {
  gridfit::cpu::Dispatch dispatch = gridfit::cpu::bind_array(kernel, grid, block, lds, arguments,
                                                             std::index_sequence_for<Params...>());
  dispatch.cooperative = true;
  return enqueue(std::move(dispatch), stream);
}

/// With no code object to describe a kernel's parameters, only its type can.
template <class Untyped>
hipError_t hipLaunchKernel(Untyped*, dim3, dim3, void**, std::size_t = 0, hipStream_t = nullptr) {
  static_assert(std::is_function_v<Untyped>,
                "gridfit's cpu platform cannot launch a kernel that was stored as a void*");
  return hipErrorInvalidDeviceFunction;
}

template <class Untyped>
hipError_t hipLaunchCooperativeKernel(Untyped* kernel, dim3 grid, dim3 block, void** arguments,
                                      unsigned, hipStream_t) {
  return hipLaunchKernel(kernel, grid, block, arguments);
}
