#pragma once

#include <gridfit/core/device.hpp>

#include "tools/cli/flags.hpp"

namespace gridfit::tools::cli {

struct PlatformDevice {
  std::string platform;
  Device device;
};

/// --device, --arch and --cus.
struct DeviceFlags {
  void declare(const Flags& flags,
               const std::string& device_help = "A product, such as mi300x or rx7900xt");

  std::optional<Device> given() const;

  /// The given device, on `amd`, or else the first that gridfit-bench sees.
  PlatformDevice given_or_current() const;

  std::optional<std::string> product;
  std::optional<std::string> arch;
  std::optional<std::uint32_t> cus;
};

}  // namespace gridfit::tools::cli
