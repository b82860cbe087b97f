#pragma once

#include "launch_log.hpp"
#include "settings.hpp"

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace gridfit::detail {

/// What every copy of gridfit in a process shares. Each shared library that links gridfit
/// statically has a copy, and any of them may be unloaded, so this holds only plain data.
struct Process {
  /// Of the profile, and unloads, so that a plan can tell with no lock that what it kept still
  /// holds.
  std::atomic<std::uint32_t> changes{1};

  /// Guards the rest, and all of gridfit's other shared state, so that a fork has one lock to take.
  /// HIP is never called under it.
  std::recursive_mutex mutex;

  std::optional<Settings> settings;
  Settings::EntriesByKernel embedded_profile;
  LaunchLog log;
  std::map<const void*, std::atomic<bool>> promised_kernels;  ///< Whether `plan` was called.
  std::uint64_t launches_that_dropped_work = 0;
  std::uint32_t unloads = 0;
  std::uint32_t forks = 0;  ///< Between the program's start and this process.

  std::string log_folder;  ///< The working folder when GRIDFIT_LOG was first seen.
  int unlike_copies = 0;   ///< Earlier copies, of another version or C++ ABI, that share nothing.
};

/// How a copy tells the others where the Process is.
struct Beacon {
  std::uint64_t layout;
  std::atomic<Process*> process;
};
extern "C" __attribute__((visibility("hidden"))) Beacon gridfit_beacon;

[[gnu::cold]] Process& join_process();

inline Process& this_process() {
  Process* const joined = gridfit_beacon.process.load(std::memory_order_acquire);
  return joined != nullptr ? *joined : join_process();
}

/// The Process, with its lock held.
class LockedProcess {
 public:
  Process* operator->() const { return &process_; }

 private:
  Process& process_ = this_process();
  std::lock_guard<std::recursive_mutex> lock_{process_.mutex};
};

/// Keeps this copy loaded until exit, so that other copies may call into it. Hold no lock.
void stay_loaded();

}  // namespace gridfit::detail
