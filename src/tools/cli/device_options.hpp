#pragma once

#include <gridfit/core/device.hpp>

#include "tools/cli/command.hpp"

namespace gridfit::tools::cli {

/// --device, --arch and --cus.
Options device_options();

std::optional<Device> given_device(const Arguments& arguments);

struct PlatformDevice {
  std::string platform;
  Device device;
};

/// The given device, on `amd`, or else the first that the benchmark program sees.
PlatformDevice chosen_device(const Arguments& arguments);

}  // namespace gridfit::tools::cli
