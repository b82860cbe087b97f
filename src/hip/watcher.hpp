#pragma once

#include <gridfit/hip/device.hpp>

#include "../core/site.hpp"
#include "count_pool.hpp"
#include "launch_timer.hpp"

#include <optional>

namespace gridfit::detail {

/// Sees one launch into the log, without making the program wait for the device.
class Watcher {
 public:
  /// Queues what must come before the kernel.
  Watcher(const Site& site, const Launch& launch, hipStream_t stream);

  void finish(bool was_launched);

 private:
  std::optional<Unwatched> copy_count();

  LogEntry& entry_;
  const Launch& launch_;
  hipStream_t stream_;
  std::optional<Stopwatch> stopwatch_;
  Landing* landing_ = nullptr;
  std::optional<Unwatched> unwatched_;
};

}  // namespace gridfit::detail
