#pragma once

#include <gridfit/core/dim3.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gridfit {

inline constexpr std::int64_t default_blocks_per_cu = 8;
inline constexpr std::int64_t largest_cap = 65536;
inline constexpr std::uint32_t default_block = 256;
inline constexpr std::uint32_t largest_block = 1024;

/// The most blocks a launch may put on each CU.
struct Cap {
  enum class Kind : std::uint8_t { unset, per_cu, resident, none, cover };

  constexpr Cap() = default;
  constexpr Cap(std::int64_t blocks_per_cu) : value(blocks_per_cu), kind(Kind::per_cu) {}

  /// A multiple of the blocks that fit on the device at once. This is an estimate, because HIP
  /// does not report SGPRs: never rely on it for a grid-wide barrier.
  static constexpr Cap resident(std::int64_t multiple = 1) { return {Kind::resident, multiple}; }

  /// As many blocks as the work needs and HIP can launch. The kernel must still stride.
  static constexpr Cap none() { return {Kind::none, 0}; }

  /// For a kernel that does not stride: a tile for every item or an Error, whatever the
  /// environment or a profile says.
  static constexpr Cap cover() { return {Kind::cover, 0}; }

  friend constexpr bool operator==(Cap a, Cap b) { return a.kind == b.kind && a.value == b.value; }
  friend constexpr bool operator!=(Cap a, Cap b) { return !(a == b); }

  std::int64_t value = 0;
  Kind kind = Kind::unset;

 private:
  constexpr Cap(Kind cap_kind, std::int64_t cap_value) : value(cap_value), kind(cap_kind) {}
};

/// Reads "8" or "none". `origin` names the flag or variable in the Error.
Cap parse_cap(std::string_view text, std::string_view origin);
std::string to_string(Cap cap);

/// Dynamic LDS (shared memory) for each block, in bytes.
struct Lds {
  constexpr Lds(std::int64_t bytes = 0) : fixed(bytes) {}

  static constexpr Lds per_thread(std::int64_t bytes, std::int64_t plus_fixed = 0) {
    Lds lds(plus_fixed);
    lds.for_each_thread = bytes;
    return lds;
  }

  std::int64_t fixed;
  std::int64_t for_each_thread = 0;
};

/// What a launch site asks for. Fields are signed so that an Error can name a negative value.
struct Policy {
  Cap cap;

  /// A limit on the whole grid that nothing overrides, as for a buffer with a slot per block.
  std::optional<std::int64_t> max_blocks;

  /// Never changed once given. Unset: 256, lowered to the kernel's launch bound.
  std::optional<Dim3> block;

  /// A block's tile is its threads times items_per_thread, or items_per_block if that is set.
  std::int64_t items_per_thread = 1;
  std::optional<std::int64_t> items_per_block;

  /// Batches, each with the whole work. They count against the cap and the limits.
  std::int64_t grid_y = 1;
  std::int64_t grid_z = 1;

  Lds lds;

  /// The CUs of a masked stream, from cus_of(stream).
  std::optional<std::int64_t> cus;

  /// The key for profiles and the log; by default the kernel's symbol. Not copied.
  std::string_view name;

  /// The kernel is right at any whole number of waves per block. With `block` unset, a profile may
  /// then choose the block, and a small count gets smaller blocks so that it reaches more CUs.
  bool any_block = false;

  /// Uses this policy as given, whatever the environment or a profile says.
  bool pinned = false;
};

}  // namespace gridfit
