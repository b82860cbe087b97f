#pragma once

#include <gridfit/core/plan.hpp>

#include "frame.hpp"
#include "insert_only_table.hpp"
#include "settings.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace gridfit::detail {

class StrideCheck;

/// What a runtime knows about one kernel on one device.
struct KernelFacts {
  std::string platform;
  Device device;
  KernelLimits limits;
  std::string symbol;            ///< Empty where the runtime has none.
  const void* handle = nullptr;  ///< The runtime's, if there is a runtime.
  StrideCheck* stride_check = nullptr;

  /// HIP's occupancy query.
  std::uint32_t (*ask_residency)(const void* handle, const Launch& launch) = nullptr;
};

/// Plans for one kernel on one device under fixed directions, and keeps what each policy resolves
/// to. It is safe from any thread, and never frees what it keeps.
class Planner {
 public:
  Planner(const KernelFacts& kernel, const Directions& directions);

  Launch plan(const Work& work, const Policy& policy) {
    Sizes& sizes = sizes_holding(work, policy);
    const Kept* kept = sizes.usual.load(std::memory_order_acquire);
    if (kept == nullptr || !plans_alike(policy, kept->policy)) kept = find(policy, sizes.choice);
    if (kept == nullptr) return plan_afresh(work, policy, sizes);
    return fit(kept->frame, work);
  }

  const Override& override_for(const Work& work, const Policy& policy) {
    return choices_[sizes_holding(work, policy).choice];
  }

  /// Whether the profile asks for a learned count.
  bool learns(const Work& work, const Policy& policy) {
    return learns_[sizes_holding(work, policy).choice];
  }

  bool misses_profile(const Work& work, const Policy& policy) {
    return has_profile_ && sizes_holding(work, policy).choice == untuned;
  }

 private:
  static constexpr std::uint32_t untuned = 0;

  struct Kept {
    static std::uint64_t hash_of(const Policy& policy, std::uint32_t choice);
    std::uint64_t hash() const { return hash_of(policy, choice); }

    Policy policy;
    Frame frame;
    std::uint32_t choice;
  };

  /// A run of sizes that the profile treats alike.
  struct Sizes {
    std::uint64_t last = 0;
    std::uint32_t choice = untuned;           ///< A place in choices_.
    std::atomic<const Kept*> usual{nullptr};  ///< The first that was kept, which takes no search.
  };

  static bool leaves_block_free(const Policy& policy) { return policy.any_block && !policy.block; }

  Sizes& sizes_holding(const Work& work, const Policy& policy) {
    if (!has_profile_) return all_sizes_;
    std::vector<Sizes>& runs =
        runs_[work.kind == Work::Kind::exact ? 1 : 0][leaves_block_free(policy) ? 1 : 0];
    const std::uint64_t size =
        work.kind == Work::Kind::unknown ? ProfileEntry::unbounded : work.items;
    return *std::partition_point(runs.begin(), runs.end() - 1,
                                 [size](const Sizes& sizes) { return sizes.last < size; });
  }

  const Kept* find(const Policy& policy, std::uint32_t choice) const {
    return kept_.find(Kept::hash_of(policy, choice), [&](const Kept& known) {
      return known.choice == choice && plans_alike(policy, known.policy);
    });
  }

  [[gnu::cold]] Launch plan_afresh(const Work& work, const Policy& policy, Sizes& sizes);

  bool has_profile_;
  Sizes all_sizes_;
  const KernelFacts& kernel_;
  std::vector<Override> choices_;  ///< Each distinct thing that is asked for from outside.
  std::vector<bool> learns_;       ///< For each choice.

  /// By whether the host knows the count, and whether the block is free.
  std::array<std::array<std::vector<Sizes>, 2>, 2> runs_;
  InsertOnlyTable<const Kept> kept_;
};

/// Of the fields that most often tell a kernel's policies apart.
inline std::uint64_t Planner::Kept::hash_of(const Policy& policy, std::uint32_t choice) {
  const auto shifted = [](std::int64_t field, int bits) {
    return static_cast<std::uint64_t>(field) << bits;
  };
  return mixed(shifted(policy.cap.value, 0) + shifted(policy.block ? policy.block->x : 0, 8) +
               shifted(policy.items_per_thread, 18) + shifted(policy.grid_y, 24) +
               shifted(policy.lds.fixed, 32) + shifted(policy.max_blocks.value_or(0), 40) +
               shifted(choice, 48));
}

}  // namespace gridfit::detail
