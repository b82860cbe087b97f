#pragma once

// The platform's side of the check for dropped work. Only the cpu platform sees what a kernel
// reads.

#include <gridfit/hip/device.hpp>

#include "../core/site.hpp"

#include <string>

namespace gridfit::detail {

/// The check that is told of every run of `kernel`, or null where there can be none.
StrideCheck* stride_check_for(const void* kernel, const std::string& symbol);

/// Tells the site's check if `launch`, which is about to be queued, needs a second trip.
void check_for_dropped_work(const Site& site, const Launch& launch, hipStream_t stream);

}  // namespace gridfit::detail
