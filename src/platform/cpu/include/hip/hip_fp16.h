#pragma once

#include <hip/cpu/float16.h>

struct __half_raw {
  unsigned short x;
};

struct __half : gridfit::cpu::Float16<__half, __half_raw, 10> {
  using Float16::Float16;
};

struct __half2 : gridfit::cpu::Float16Pair<__half2, __half> {
  using Float16Pair::Float16Pair;
};

using half = __half;
using half2 = __half2;

GRIDFIT_CPU_FLOAT16_FUNCTIONS(__half, __half2, half)
