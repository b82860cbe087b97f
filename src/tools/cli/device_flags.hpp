#pragma once

#include "tools/cli/flags.hpp"
#include "tools/devices/agents.hpp"

namespace gridfit::tools::cli {

struct PlatformDevice {
  std::string platform;
  Device device;
};

/// --device, --arch and --cus.
struct DeviceFlags {
  void declare(const Flags& flags);

  /// Every GPU that was given: none, one, or those in a file.
  std::vector<Agent> machine() const;

  /// GPUs of several kinds are an Error.
  std::optional<Device> given() const;

  /// The given device, on `amd`, or else the first that gridfit-bench sees.
  PlatformDevice given_or_current() const;

  std::optional<std::string> name_or_file;
  std::optional<std::string> arch;
  std::optional<std::uint32_t> cus;
};

}  // namespace gridfit::tools::cli
