#pragma once

#include <gridfit/core/policy.hpp>
#include <gridfit/core/predictor.hpp>
#include <gridfit/hip/device.hpp>

#include <cstdint>
#include <memory>

namespace gridfit {

namespace detail {
struct ReportRing;
struct GRIDFIT_API ReturnToPool {
  void operator()(ReportRing* ring) const;
};
}  // namespace detail

/// A count in device memory that sizes its grids from the values that earlier kernels saw.
///
/// It never synchronises, and may be destroyed with work in flight. One host thread at a time may
/// use it, on any streams. Construct it outside graph capture, since that may allocate.
class GRIDFIT_API LearnedCount {
 public:
  /// `count` comes from on_device. `policy` tells the tile, so that misses too small to cost
  /// anything are forgiven.
  explicit LearnedCount(Count count, const Policy& policy = {});

  /// The Count for the next launch on `stream`: pass it as both the work and the argument.
  /// Its grid is the cap's until a kernel has reported, after a bad miss, and during capture.
  Count next(hipStream_t stream);

 private:
  void read_reports();

  Count count_;
  std::uint64_t floor_;
  CountHistory history_;
  std::unique_ptr<detail::ReportRing, detail::ReturnToPool> ring_;
  std::uint64_t oldest_pending_;
};

}  // namespace gridfit
