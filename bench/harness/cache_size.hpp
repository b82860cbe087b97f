#pragma once

#include <gridfit/core/device.hpp>

#include <algorithm>

namespace gridfit::bench {

/// How much must be written to evict every cache. HIP reports no Infinity Cache and may report one
/// XCD's L2, so this also takes the largest caches of any product of the architecture.
inline std::size_t flush_bytes_for(std::string_view arch, std::size_t reported_l2) {
  constexpr std::size_t mib = 1 << 20;
  constexpr std::size_t largest_infinity_cache = 256 * mib;
  std::size_t bytes = 2 * reported_l2;
  bool catalogued = false;
  for (const Product& product : products()) {
    if (product.arch != arch) continue;
    catalogued = true;
    const std::size_t behind_l2 = product.infinity_cache_mib > 0 ? largest_infinity_cache : 0;
    bytes = std::max(bytes, 2 * mib * product.l2_mib + behind_l2);
  }
  const bool unknown_amd = !catalogued && arch.substr(0, 3) == "gfx";
  return unknown_amd ? bytes + largest_infinity_cache : bytes;
}

}  // namespace gridfit::bench
