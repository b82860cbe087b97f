#pragma once

// What a watched program's log says of its kernels' times.

#include <gridfit/core/profile.hpp>

#include "protocol/records.hpp"

#include <map>
#include <optional>

namespace gridfit::tools {

/// How often a launch's cap was drawn: never for one that is pinned, say, and once a run for a
/// kernel that the program plans for itself.
enum class Drawn : std::uint8_t { never, per_run, per_launch };

struct TimedLaunch {
  std::size_t candidate = 0;  ///< Its place among those that were tried. The program's own is 0.
  Drawn drawn = Drawn::never;
  bool changed_the_grid = false;
  bool host_count = false;
  std::uint64_t size = 0;              ///< What a profile is keyed by.
  std::optional<std::uint64_t> count;  ///< Where it was seen.
  std::uint64_t trips = 1;
  std::uint64_t turn = 0;  ///< Among the kernel's launches in its process.
  double ns = 0;
  double weight = 1;  ///< The launches that it stands for.
};

/// One kernel on one kind of device, over any number of processes and runs.
struct KernelTimes {
  /// Thins the sample where it would grow without bound.
  void add(const KernelTimes& more);

  DeviceKey device;
  std::string kernel;
  std::uint64_t launches = 0;
  double ns = 0;
  std::vector<TimedLaunch> sample;
};

class ProgramTimes {
 public:
  void add(const KernelTimes& more);

  /// In order of first appearance.
  const std::vector<KernelTimes>& kernels() const { return kernels_; }
  const KernelTimes* find(const DeviceKey& device, const std::string& kernel) const;

 private:
  using Key = std::tuple<std::string, std::string, std::uint32_t>;

  std::vector<KernelTimes> kernels_;
  std::map<Key, std::size_t> places_;
};

/// From each log in `folder`, of a run that tried `candidates`.
ProgramTimes read_times(const std::string& folder,
                        const std::vector<protocol::GridPolicy>& candidates);

}  // namespace gridfit::tools
