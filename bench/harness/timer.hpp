#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>

namespace gridfit::bench {

/// A stream, as the timer uses it. Every call but elapsed_ns only queues work.
class Timeline {
 public:
  virtual ~Timeline() = default;

  virtual void flush_cache() = 0;

  /// Keeps later work from starting until release, or until the device tires of waiting.
  virtual void hold() = 0;
  virtual void release() = 0;

  virtual void mark_start() = 0;
  virtual void mark_stop() = 0;

  /// Waits for the stop mark. Empty if a hold ran out, since host time then leaked in.
  virtual std::optional<double> elapsed_ns() = 0;
};

/// Times launches on the device. The stream is held while they are queued, so that the gaps between
/// the host's calls stay out of the figure.
class Timer {
 public:
  /// A held stream cannot drain, so no more are queued at once than any runtime has room for.
  static constexpr std::uint64_t launches_per_hold = 64;

  explicit Timer(bool cold) : cold_(cold) {}

  double ns_per_launch(Timeline& timeline, std::uint64_t launches,
                       const std::function<void()>& launch) {
    double total = 0;
    int holds_run_out = 0;
    for (std::uint64_t done = 0; done < launches;) {
      const std::uint64_t batch = cold_ ? 1 : std::min(launches - done, launches_per_hold);
      if (const std::optional<double> ns = time_batch(timeline, batch, launch)) {
        total += *ns;
        done += batch;
        holds_run_out = 0;
      } else if (++holds_run_out == 2) {
        holds_ = false;  // Once may be a busy host. Twice, the launch itself waits for the stream.
      }
    }
    return total / static_cast<double>(launches);
  }

  bool includes_host_gaps() const { return !holds_; }

 private:
  std::optional<double> time_batch(Timeline& timeline, std::uint64_t batch,
                                   const std::function<void()>& launch) const {
    if (cold_) timeline.flush_cache();
    if (holds_) timeline.hold();
    timeline.mark_start();
    for (std::uint64_t i = 0; i < batch; ++i) launch();
    timeline.mark_stop();
    timeline.release();
    return timeline.elapsed_ns();
  }

  bool cold_;
  bool holds_ = true;
};

}  // namespace gridfit::bench
