#pragma once

#include <gridfit/core/device.hpp>

#include "cli/command.hpp"

namespace gridfit::cli {

/// --device, --arch and --cus.
Options device_options();

std::optional<Device> given_device(const Arguments& arguments);

/// The given device, or else the first that the benchmark program sees.
Device chosen_device(const Arguments& arguments);

}  // namespace gridfit::cli
