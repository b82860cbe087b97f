#pragma once

#include <gridfit/core/launch.hpp>
#include <gridfit/core/profile.hpp>

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace gridfit::detail {

struct Settings;

/// Sums over the launches of one kernel that shared a block, a cap and its source.
struct LaunchTally {
  std::uint64_t launches = 0;
  std::uint64_t blocks = 0;
  std::uint64_t min_grid = 0;
  std::uint64_t max_grid = 0;
  std::uint64_t uncounted = 0;  ///< Launches whose count the host did not know.
  std::uint64_t idle_blocks = 0;
};

/// One kernel on one device in the launch log.
class LogEntry {
 public:
  LogEntry(DeviceKey device, std::string device_name, std::string kernel);

  void planned(const Launch& launch, bool profile_missed);
  void launched(const Launch& launch);

  std::string as_text() const;
  std::string as_json() const;

 private:
  struct Shape {
    std::uint64_t block;
    std::uint32_t cap;
    CapSource source;

    bool operator<(const Shape& other) const;
  };
  using Tallies = std::map<Shape, LaunchTally>;

  static void add(Tallies& tallies, const Launch& launch);

  /// A program that only plans, and launches by itself, is taken to launch once per plan.
  const Tallies& reported() const { return launched_.empty() ? planned_ : launched_; }

  DeviceKey device_;
  std::string device_name_;
  std::string kernel_;
  mutable std::mutex mutex_;
  Tallies planned_;
  Tallies launched_;
  std::uint64_t profile_misses_ = 0;
};

/// The entry for a kernel, or null if there is no log. The log is written at exit. A kernel with no
/// name is told apart by `identity` and numbered in order of first use.
LogEntry* log_entry(const Settings& settings, const DeviceKey& device,
                    const std::string& device_name, const std::string& kernel,
                    const void* identity);

}  // namespace gridfit::detail
