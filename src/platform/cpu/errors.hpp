#pragma once

#include <hip/hip_runtime.h>

#include <string>

namespace gridfit::cpu {

/// Records `error` for hipGetLastError, and `why` for hipGetErrorString. Returns `error`.
hipError_t fail(hipError_t error, const std::string& why);

}  // namespace gridfit::cpu
