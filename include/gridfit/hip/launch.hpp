#pragma once

#include <gridfit/core/plan.hpp>
#include <gridfit/core/settings.hpp>
#include <gridfit/hip/device.hpp>

#include <initializer_list>

namespace gridfit {

namespace detail {

/// Keeps a parameter out of deduction, so that arguments convert to the kernel's own types.
template <class T>
struct Identity {
  using type = T;
};
template <class T>
using Converted = typename Identity<T>::type;

struct ForgetKernelsOnUnload {
  ~ForgetKernelsOnUnload() { forget_kernels(); }
};

/// Hidden, so that each library that plans has its own.
template <class = void>
__attribute__((visibility("hidden"))) inline ForgetKernelsOnUnload on_unload;

template <class... Params>
const void* address_of(void (*kernel)(Params...)) {
  static_cast<void>(&on_unload<std::void_t<Params...>>);
  return reinterpret_cast<const void*>(kernel);
}

template <class... Params>
hipError_t enqueue(const void* kernel, const Launch& launch, void** arguments, hipStream_t stream) {
#ifdef GRIDFIT_PLATFORM_CPU
  // With no code object to describe the parameters, their types must stay.
  const auto entry = reinterpret_cast<void (*)(Params...)>(const_cast<void*>(kernel));
#else
  const void* const entry = kernel;
#endif
  const dim3 grid = launch.grid;
  const dim3 block = launch.block;
  return launch.cooperative
             ? hipLaunchCooperativeKernel(entry, grid, block, arguments, launch.lds, stream)
             : hipLaunchKernel(entry, grid, block, arguments, launch.lds, stream);
}
using Enqueue = hipError_t (*)(const void*, const Launch&, void**, hipStream_t);

/// The first of a kernel's arguments that is the on_device count of `work`, or null.
template <class... Params>
Count* count_among([[maybe_unused]] const Work& work, Params&... arguments) {
  Count* found = nullptr;
  [[maybe_unused]] const auto consider = [&](auto& argument) {
    if constexpr (std::is_same_v<decltype(argument), Count&>) {
      if (found == nullptr && work.address != nullptr && argument.address == work.address &&
          argument.capacity == work.items && argument.report_slot == nullptr) {
        found = &argument;
      }
    }
  };
  (consider(arguments), ...);
  return found;
}

/// Unlike plan_kernel, it promises nothing about later grids, so the plan must be launched at once.
GRIDFIT_API Launch plan_launch(const void* kernel, const Work& work, const Policy& policy,
                               hipStream_t stream, Count* argument);
GRIDFIT_API Launch plan_kernel(const void* kernel, const Work& work, const Policy& policy);
GRIDFIT_API Launch plan_kernels(std::initializer_list<const void*> kernels, const Work& work,
                                const Policy& policy);
GRIDFIT_API void submit(const void* kernel, const Launch& launch, void** arguments,
                        hipStream_t stream, Enqueue enqueue);

}  // namespace detail

/// Chooses a launch for `kernel` on the current device, obeying the environment and profiles.
/// A plan is a promise: from now on the same work gets the same grid, even while it is tuned.
/// With the log off, repeating a kernel, name and policy takes no lock and allocates nothing.
template <class... Params>
Launch plan(void (*kernel)(Params...), Work work, const Policy& policy = {}) {
  return detail::plan_kernel(detail::address_of(kernel), work, policy);
}

/// The same for hipModuleLaunchKernel. An unloaded module's handles get reused, so this asks the
/// runtime for the function's name and limits on every call.
GRIDFIT_API Launch plan(hipFunction_t function, Work work, const Policy& policy = {});

/// One grid and block for all of `kernels`: the smallest that any of them would get.
template <class Kernel, class... Others>
Launch plan_together(Work work, const Policy& policy, Kernel kernel, Others... others) {
  return detail::plan_kernels({detail::address_of(kernel), detail::address_of(others)...}, work,
                              policy);
}

/// Launches as planned, or does nothing if the launch is empty. Returns `planned`.
template <class... Params>
Launch launch(void (*kernel)(Params...), const Launch& planned, hipStream_t stream,
              detail::Converted<Params>... arguments) {
  void* addresses[] = {static_cast<void*>(&arguments)..., nullptr};
  detail::submit(detail::address_of(kernel), planned, addresses, stream,
                 detail::enqueue<Params...>);
  return planned;
}

/// Plans and launches. The kernel must stride over its work, because the grid is capped.
template <class... Params>
Launch launch(void (*kernel)(Params...), Work work, const Policy& policy, hipStream_t stream,
              detail::Converted<Params>... arguments) {
  const Launch planned = detail::plan_launch(detail::address_of(kernel), work, policy, stream,
                                             detail::count_among(work, arguments...));
  return launch(kernel, planned, stream, arguments...);
}

template <class... Params>
Launch launch(void (*kernel)(Params...), Work work, hipStream_t stream,
              detail::Converted<Params>... arguments) {
  return launch(kernel, work, Policy{}, stream, arguments...);
}

}  // namespace gridfit
