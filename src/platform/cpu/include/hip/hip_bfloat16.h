#pragma once

// HIP's older bfloat16, which has operators and no intrinsics.

#include <hip/hip_bf16.h>

struct hip_bfloat16 : gridfit::cpu::Float16<hip_bfloat16, __hip_bfloat16_raw, 7> {
  using Float16::Float16;
};

template <>
inline constexpr bool gridfit::cpu::is_float16<hip_bfloat16> = true;
