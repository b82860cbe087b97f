#include "hip_timeline.hpp"

#include <gridfit/hip/launch.hpp>

#include "cache_size.hpp"

#include <atomic>

namespace gridfit::bench {
namespace {

// By default an event flushes caches for the host's sake, which slows the work being timed.
#ifdef hipEventDisableSystemFence
constexpr unsigned timing_event = hipEventDisableSystemFence;
#else
constexpr unsigned timing_event = hipEventDefault;
#endif

/// Each poll crosses the bus, which takes about a microsecond.
constexpr int most_polls = 200'000;

__global__ void hold_stream(HipTimeline::Signals* signals) {
  for (int poll = 0; poll < most_polls; ++poll) {
    if (signals->released != 0) return;
  }
  signals->ran_out = 1;
  __threadfence_system();
}

std::size_t flush_bytes() {
  int ordinal = 0;
  hipDeviceProp_t properties{};
  check(hipGetDevice(&ordinal), "finding the current device");
  check(hipGetDeviceProperties(&properties, ordinal), "querying the device");
  return flush_bytes_for(query_device(ordinal).arch,
                         static_cast<std::size_t>(properties.l2CacheSize));
}

}  // namespace

HipTimeline::HipTimeline(hipStream_t stream)
    : stream_(stream), start_(timing_event), stop_(timing_event) {
  Signals* signals = nullptr;
  check(hipHostMalloc(&signals, sizeof(Signals), hipHostMallocCoherent | hipHostMallocMapped),
        "allocating pinned memory");
  signals_.reset(signals);
  signals->ran_out = 0;
}

void HipTimeline::flush_cache() {
  if (!flush_buffer_) flush_buffer_.emplace(flush_bytes());
  check(hipMemsetAsync(flush_buffer_->data(), 0, flush_buffer_->size(), stream_),
        "flushing the cache");
}

void HipTimeline::hold() {
  signals_->released = 0;
  signals_->ran_out = 0;
  std::atomic_thread_fence(std::memory_order_seq_cst);
  Launch one_thread;
  one_thread.grid = one_thread.block = 1;
  launch(hold_stream, one_thread, stream_, signals_.get());
}

void HipTimeline::release() {
  signals_->released = 1;
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

std::optional<double> HipTimeline::elapsed_ns() {
  check(hipStreamSynchronize(stream_), "running a sample");
  if (signals_->ran_out != 0) {
    signals_->ran_out = 0;
    return std::nullopt;
  }
  float milliseconds = 0;
  check(hipEventElapsedTime(&milliseconds, start_, stop_), "reading a sample's time");
  return 1e6 * milliseconds;
}

}  // namespace gridfit::bench
