#pragma once

#include <hip/cpu/float16.h>

struct __hip_bfloat16_raw {
  unsigned short x;
};

struct __hip_bfloat16 : gridfit::cpu::Float16<__hip_bfloat16, __hip_bfloat16_raw, 7> {
  using Float16::Float16;
};

struct __hip_bfloat162 : gridfit::cpu::Float16Pair<__hip_bfloat162, __hip_bfloat16> {
  using Float16Pair::Float16Pair;
};

GRIDFIT_CPU_FLOAT16_FUNCTIONS(__hip_bfloat16, __hip_bfloat162, bfloat16)
