#pragma once

// Planning in two steps, so that a launch site can keep the first and repeat only the second.

#include <gridfit/core/plan.hpp>
#include <gridfit/detail/arithmetic.hpp>

#include <algorithm>

namespace gridfit::detail {

/// The grid's x extent, as the least of several limits. Of equal limits the first is named.
struct Width {
  static constexpr std::uint64_t unlimited = ~std::uint64_t{0};

  void lower_to(std::uint64_t limit, Limit reason) {
    if (limit < blocks) *this = {limit, reason};
  }

  std::uint64_t blocks = unlimited;
  Limit limited_by = Limit::work;
};

/// All of a plan that does not depend on the work.
struct Frame {
  Launch launch;
  Width widest;
  std::uint64_t narrowest = 0;
  std::uint64_t learned_floor = 1;
  bool covers = false;
  bool has_limit = false;  ///< Other than the hardware's.
};

/// `work` matters only to a policy that leaves the block free.
Frame frame(const Device& device, const Work& work, const Policy& policy,
            const KernelLimits& kernel, const Override& outside);

[[noreturn]] void reject_work(const Frame& frame, const Work& work);

inline Width width_for(const Frame& frame, const Work& work) {
  const std::uint64_t tile = frame.launch.items_per_block;
  Width width;
  if (work.kind == Work::Kind::exact) {
    width = {divide_up(work.items, tile), Limit::work};
  } else {
    if (work.kind == Work::Kind::at_most) {
      width = {divide_up(work.items, tile), Limit::capacity};
    } else if (!frame.has_limit && !work.has_guess()) {
      reject_work(frame, work);
    }
    if (work.has_guess() && !frame.covers) {
      width.lower_to(std::max(divide_up(work.guess, tile), work.learned ? frame.learned_floor : 1),
                     Limit::guess);
    }
  }
  if (width.blocks > frame.widest.blocks) {
    if (frame.covers) reject_work(frame, work);
    return frame.widest;
  }
  return width.blocks < frame.narrowest ? Width{frame.narrowest, Limit::min_blocks} : width;
}

inline Launch fit(const Frame& frame, const Work& work) {
  const Width width = width_for(frame, work);
  Launch launch = frame.launch;
  launch.work = work;
  launch.grid.x = static_cast<std::uint32_t>(width.blocks);
  launch.limited_by = width.limited_by;
  return launch;
}

}  // namespace gridfit::detail
