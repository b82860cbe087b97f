#pragma once

#include <gridfit/hip/device.hpp>

#include "../core/site.hpp"

namespace gridfit::detail {

/// Plans a launch whose grid nobody has been promised, so that it may try a cap or be learned.
/// `argument` is the kernel's own copy of the count, if it takes one, and may be told to report.
[[gnu::noinline]] Launch steer(const Site& site, const Work& work, const Policy& policy,
                               hipStream_t stream, Count* argument);

}  // namespace gridfit::detail
