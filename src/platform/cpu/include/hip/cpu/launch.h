#pragma once

#include <hip/cpu/host_api.h>

#include <functional>
#include <tuple>
#include <utility>

namespace gridfit::cpu {

struct Dispatch {
  const void* kernel;
  dim3 grid;
  dim3 block;
  std::size_t lds;
  std::function<void()> run_thread;
};

hipError_t enqueue(Dispatch dispatch, hipStream_t stream);

template <class... Params>
hipError_t launch(void (*kernel)(Params...), dim3 grid, dim3 block, std::size_t lds,
                  hipStream_t stream, typename std::decay<Params>::type... arguments) {
  static_assert((std::is_trivially_copy_constructible_v<Params> && ...),
                "a GPU receives a kernel's arguments as plain bytes");
  return enqueue({reinterpret_cast<const void*>(kernel), grid, block, lds,
                  [kernel, arguments...] { kernel(arguments...); }},
                 stream);
}

template <class... Params, std::size_t... index>
hipError_t launch_unpacked(void (*kernel)(Params...), dim3 grid, dim3 block, std::size_t lds,
                           hipStream_t stream, [[maybe_unused]] void** arguments,
                           std::index_sequence<index...>) {
  return cpu::launch(kernel, grid, block, lds, stream, *static_cast<Params*>(arguments[index])...);
}

}  // namespace gridfit::cpu

template <class... Params>
hipError_t hipLaunchKernel(void (*kernel)(Params...), dim3 grid, dim3 block, void** arguments,
                           std::size_t lds = 0, hipStream_t stream = nullptr) {
  return gridfit::cpu::launch_unpacked(kernel, grid, block, lds, stream, arguments,
                                       std::index_sequence_for<Params...>());
}

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(...) static_cast<void>(::gridfit::cpu::launch(__VA_ARGS__))
