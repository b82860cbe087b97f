#pragma once

// How fast AMD GPUs start blocks. Others have published kernels that did real work in very little
// time per block, and a block that exits at once can hardly cost more. So each rate is an upper
// bound on dispatch alone, and none was measured by gridfit.

#include <cstdint>
#include <string_view>

namespace gridfit::tools {

struct DispatchRate {
  std::string_view arch;
  std::uint32_t cus;  ///< A partition has fewer dispatchers, so the count must match.
  std::uint32_t largest_block;
  double ns_per_block;
  bool is_limit;            ///< Unrelated kernels stop at this rate, so it is the dispatcher's own.
  std::string_view origin;  ///< "public MI300X traces"
  std::string_view source;
};

/// Null where there is no evidence.
const DispatchRate* find_dispatch_rate(std::string_view arch, std::uint64_t cus,
                                       std::uint64_t block);

}  // namespace gridfit::tools
