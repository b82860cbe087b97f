#pragma once

// Times launches by events that are read once they have finished, so the program never waits.

#include <gridfit/hip/device.hpp>

#include "count_pool.hpp"

#include <optional>

namespace gridfit::detail {

/// The events before and after one launch.
struct Stopwatch {
  hipEvent_t start = nullptr;
  hipEvent_t stop = nullptr;
  int device = 0;
};

/// Empty if too many are running, or HIP refuses. Hold no lock.
std::optional<Stopwatch> start_stopwatch(hipStream_t stream);

/// A launch between its two events.
struct RunningLaunch {
  Stopwatch stopwatch;
  LogEntry* entry;  ///< Null if it was never launched.
  CountPool* pool;
  CountPool::InFlight count;  ///< It has no landing unless the count is being copied.
};

/// Adds its time, and its count, to the log once it has finished.
void await_time(const RunningLaunch& running);

/// Reads every stopwatch that has stopped. Hold no lock.
void collect_times();

/// The cpu platform runs nothing until it is waited for. On a GPU this does nothing.
void run_queued_work();

}  // namespace gridfit::detail
