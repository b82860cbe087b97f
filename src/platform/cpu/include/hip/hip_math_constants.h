#pragma once

#include <math.h>

#define HIP_INF_F __builtin_inff()
#define HIP_NAN_F __builtin_nanf("")
#define HIP_MAX_NORMAL_F __FLT_MAX__
#define HIP_MIN_DENORM_F __FLT_DENORM_MIN__
#define HIP_ZERO_F 0.0F
#define HIP_ONE_F 1.0F
#define HIP_PI_F static_cast<float>(M_PI)
#define HIP_PIO2_F static_cast<float>(M_PI_2)
#define HIP_PIO4_F static_cast<float>(M_PI_4)
#define HIP_SQRT_TWO_F static_cast<float>(M_SQRT2)
#define HIP_SQRT_HALF_F static_cast<float>(M_SQRT1_2)
#define HIP_L2E_F static_cast<float>(M_LOG2E)
#define HIP_LN2_F static_cast<float>(M_LN2)
#define HIP_LNT_F static_cast<float>(M_LN10)

#define HIP_INF __builtin_inf()
#define HIP_NAN __builtin_nan("")
#define HIP_MIN_DENORM __DBL_DENORM_MIN__
#define HIP_ZERO 0.0
#define HIP_ONE 1.0
#define HIP_PI M_PI
#define HIP_PIO2 M_PI_2
#define HIP_PIO4 M_PI_4
#define HIP_SQRT_TWO M_SQRT2
#define HIP_SQRT_HALF M_SQRT1_2
#define HIP_L2E M_LOG2E
#define HIP_LN2 M_LN2
#define HIP_LNT M_LN10
