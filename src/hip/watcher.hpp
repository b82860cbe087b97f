#pragma once

#include <gridfit/hip/device.hpp>

#include "../core/site.hpp"
#include "count_pool.hpp"

#include <optional>

namespace gridfit::detail {

/// Sees one launch into the log, without making the program wait for the device.
class Watcher {
 public:
  /// Queues what must come before the kernel.
  Watcher(LogEntry& entry, const Launch& launch, hipStream_t stream);

  void finish(bool was_launched);

 private:
  std::optional<Unwatched> copy_count(hipStream_t stream);

  LogEntry& entry_;
  const Launch& launch_;
  Landing* landing_ = nullptr;
  std::optional<Unwatched> unwatched_;
};

bool is_capturing(hipStream_t stream);

}  // namespace gridfit::detail
