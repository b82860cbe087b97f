#pragma once

#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#ifdef GRIDFIT_CPU_IGNORES_LAUNCH_BOUNDS
#define SKIP_WITHOUT_LAUNCH_BOUNDS() GTEST_SKIP() << "launch bounds on cpu need GCC and x86-64"
#else
#define SKIP_WITHOUT_LAUNCH_BOUNDS() static_cast<void>(0)
#endif
