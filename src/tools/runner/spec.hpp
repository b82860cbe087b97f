#pragma once

// A spec's keys, which are also flags.

#include "protocol/cases.hpp"
#include "tools/runner/gpu_set.hpp"

#include <span>

namespace gridfit::tools {

struct SpecKey {
  using Values = std::vector<std::string>;

  std::string_view name;
  std::string_view placeholder;  ///< Ends in "..." if the key takes a list.
  std::string_view help;
  void (*set)(protocol::Spec& spec, const Values& values, const std::string& origin);
};

std::span<const SpecKey> spec_keys();

/// Values as they were typed, checked at once and applied when the device is known.
class SpecSource {
 public:
  void read_file(const std::string& path);

  /// `key` is a spec key or "axes.NAME". Overrides the file, whenever that is read.
  void set_flag(const std::string& key, SpecKey::Values values, std::string origin);

  /// With the gpu_overrides that hold this device, the narrowest last.
  protocol::Spec resolve(std::string_view arch, std::uint32_t cus) const;

  /// About parts of the file that have no effect.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  class Reader;

  struct Setting {
    std::string key;
    SpecKey::Values values;
    std::string origin;
    std::optional<GpuSet> gpus;  ///< None: every GPU.

    void apply(protocol::Spec& spec) const;
  };

  std::vector<Setting> from_file_;
  std::vector<Setting> from_flags_;
  std::vector<std::string> warnings_;
};

}  // namespace gridfit::tools
