#pragma once

// The part of HIP that gridfit and its examples use, run on the CPU and held to strict rules.

#ifndef GRIDFIT_PLATFORM_CPU
#define GRIDFIT_PLATFORM_CPU 1
#endif

#include <hip/cpu/atomics.h>
#include <hip/cpu/host_api.h>
#include <hip/cpu/kernel_language.h>
#include <hip/cpu/launch.h>
