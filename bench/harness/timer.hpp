#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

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

  /// `waits` is whether the launch itself waits for the device, and so cannot be held. A timer that
  /// finds this out sets it, which spares the others that share it.
  explicit Timer(bool cold, std::shared_ptr<bool> waits = std::make_shared<bool>(false))
      : cold_(cold), waits_(std::move(waits)) {}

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
        *waits_ = true;  // Once may be a busy host.
      }
    }
    return total / static_cast<double>(launches);
  }

  bool includes_host_gaps() const { return *waits_; }

 private:
  std::optional<double> time_batch(Timeline& timeline, std::uint64_t batch,
                                   const std::function<void()>& launch) const {
    if (cold_) timeline.flush_cache();
    if (!*waits_) timeline.hold();
    timeline.mark_start();
    for (std::uint64_t i = 0; i < batch; ++i) launch();
    timeline.mark_stop();
    timeline.release();
    return timeline.elapsed_ns();
  }

  bool cold_;
  std::shared_ptr<bool> waits_;
};

}  // namespace gridfit::bench
