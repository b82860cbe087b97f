#pragma once

// Every tuned constant of the kernels. None has been timed on a GPU: each says where its value
// comes from, and a measurement replaces that note.

#include <cstddef>
#include <cstdint>

namespace gridfit::kernels::tuning {

/// The widest load that a thread can issue.
inline constexpr std::size_t pack_bytes = 16;

/// Loads in flight per thread and input. Not timed: the most that keeps two inputs within the
/// 64 VGPRs of full occupancy on CDNA.
inline constexpr int packs_per_thread = 4;

/// Reductions load non-temporally, since they write next to nothing and read each item once.
/// Not timed.
inline constexpr bool reductions_bypass_cache = true;

/// The fixed shape of a reproducible sum. Changing either, or packs_per_thread, changes its bits.
/// Not timed: about as many blocks as an MI300X holds at once.
inline constexpr std::uint32_t reproducible_slots = 2048;
inline constexpr std::uint32_t reproducible_block = 256;

}  // namespace gridfit::kernels::tuning
