#pragma once

#include <gridfit/hip/resources.hpp>

#include "timer.hpp"

namespace gridfit::bench {

class HipTimeline final : public Timeline {
 public:
  explicit HipTimeline(hipStream_t stream);

  void flush_cache() override;
  void hold() override;
  void release() override;
  void mark_start() override { start_.record(stream_); }
  void mark_stop() override { stop_.record(stream_); }
  std::optional<double> elapsed_ns() override;

  /// In pinned memory, shared with the kernel that holds the stream.
  struct Signals {
    volatile int released;
    volatile int ran_out;
  };

 private:
  hipStream_t stream_;
  Event start_;
  Event stop_;
  detail::Owned<Signals*, hipHostFree> signals_;
  std::optional<DeviceArray<char>> flush_buffer_;
};

}  // namespace gridfit::bench
