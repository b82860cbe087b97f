#pragma once

#include <hip/hip_runtime.h>
#include <gridfit/core/device.hpp>

#include <cstdint>
#include <string_view>

namespace gridfit {

namespace detail {
[[noreturn]] void throw_hip_error(hipError_t status, std::string_view action);
}

/// Turns a failed HIP call into an Error that begins with `action`.
inline void check(hipError_t status, std::string_view action = "a HIP call") {
  if (status != hipSuccess) detail::throw_hip_error(status, action);
}

/// "amd", "nvidia" or "cpu".
std::string_view platform();

/// Finding no device is an Error.
int device_count();

/// Asks the runtime, and corrects its count of CUs on RDNA.
Device query_device(int ordinal);
Device current_device();

/// The CUs that `stream` may use on the current device, for Policy::cus. The query allocates, so
/// ask once. It cannot see a mask set by HSA_CU_MASK.
std::uint32_t cus_of(hipStream_t stream);

}  // namespace gridfit
