#pragma once

#include <gridfit/core/plan.hpp>
#include <gridfit/hip/device.hpp>

namespace gridfit {

namespace detail {

/// Keeps a parameter out of deduction, so that arguments convert to the kernel's own types.
template <class T>
struct Identity {
  using type = T;
};
template <class T>
using Converted = typename Identity<T>::type;

Launch plan_kernel(const void* kernel, const Work& work, const Policy& policy);
void log_launch(const Launch& launch);
[[noreturn]] void throw_launch_error(hipError_t status, const Launch& launch);

template <class... Params>
auto entry_point(void (*kernel)(Params...)) {
#ifdef GRIDFIT_PLATFORM_CPU
  return kernel;  // With no code object to describe the parameters, their types must stay.
#else
  return reinterpret_cast<const void*>(kernel);
#endif
}

}  // namespace detail

/// Chooses a launch for `kernel` on the current device, obeying the environment and profiles.
/// After the first call for a kernel it takes no lock and allocates nothing.
template <class... Params>
Launch plan(void (*kernel)(Params...), Work work, const Policy& policy = {}) {
  return detail::plan_kernel(reinterpret_cast<const void*>(kernel), work, policy);
}

/// The same for hipModuleLaunchKernel. An unloaded module's handles get reused, so this asks the
/// runtime for the function's name and limits on every call.
Launch plan(hipFunction_t function, Work work, const Policy& policy = {});

/// Launches as planned, or does nothing if the launch is empty. Returns `planned`.
template <class... Params>
Launch launch(void (*kernel)(Params...), const Launch& planned, hipStream_t stream,
              detail::Converted<Params>... arguments) {
  if (planned.empty()) return planned;
  void* addresses[] = {static_cast<void*>(&arguments)..., nullptr};
  const hipError_t status = hipLaunchKernel(detail::entry_point(kernel), planned.grid,
                                            planned.block, addresses, planned.lds, stream);
  if (status != hipSuccess) detail::throw_launch_error(status, planned);
  if (planned.log != nullptr) detail::log_launch(planned);
  return planned;
}

/// Plans and launches. The kernel must stride over its work, because the grid is capped.
template <class... Params>
Launch launch(void (*kernel)(Params...), Work work, const Policy& policy, hipStream_t stream,
              detail::Converted<Params>... arguments) {
  return launch(kernel, plan(kernel, work, policy), stream, arguments...);
}

template <class... Params>
Launch launch(void (*kernel)(Params...), Work work, hipStream_t stream,
              detail::Converted<Params>... arguments) {
  return launch(kernel, plan(kernel, work), stream, arguments...);
}

}  // namespace gridfit
