#pragma once

#include <gridfit/kernels/communicator.hpp>

namespace gridfit::bench {

/// busbw over algbw, as rccl-tests defines it.
constexpr double bus_factor(kernels::Collective collective, int ranks) {
  using kernels::Collective;
  if (collective == Collective::broadcast || collective == Collective::reduce) return 1;
  return (collective == Collective::all_reduce ? 2.0 : 1.0) * (ranks - 1) / ranks;
}

}  // namespace gridfit::bench
