#pragma once

// What hipcc gives a file before its first line.

#ifndef __HIPCC__
#define __HIPCC__ 1
#endif

#include <hip/cpu/math.h>
#include <hip/cpu/running_kernel.h>
#include <hip/hip_common.h>

#ifndef GRIDFIT_CPU_NOPS_PER_THREAD
#error "Another HIP comes before gridfit's cpu platform on the include path."
#endif

// rocPRIM and hipCUB are out, and have too many headers to stand in for each.
#pragma GCC poison ROCPRIM_CONFIG_HPP_ HIPCUB_CONFIG_HPP_

// Once macros are expanded and comments are gone, these would warn of code that nobody wrote.
#if defined(GRIDFIT_CPU_REWRITING) && defined(__clang__)
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wparentheses-equality"
#pragma clang diagnostic ignored "-Wself-assign"
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wunused-value"
#elif defined(GRIDFIT_CPU_REWRITING)
#pragma GCC diagnostic ignored "-Wattributes"
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#endif
