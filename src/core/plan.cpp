#include <gridfit/core/error.hpp>
#include <gridfit/core/plan.hpp>

#include "frame.hpp"
#include "residency.hpp"

#include <algorithm>
#include <limits>

namespace gridfit {
namespace {

using detail::divide_up;

constexpr std::uint64_t unlimited = detail::Width::unlimited;
constexpr std::int64_t largest_int64 = std::numeric_limits<std::int64_t>::max();
// A dispatch counts its threads in 32 bits, whatever maxGridSize claims.
constexpr std::uint32_t most_threads = 0xffffffff;
constexpr std::uint32_t most_blocks = 0x7fffffff;
constexpr std::int64_t most_batches = 65535;

[[noreturn]] void reject(const char* field, std::int64_t value, std::int64_t low,
                         std::int64_t high) {
  throw Error(std::string(field) + " is " + std::to_string(value) + ": it must be " +
              (high == largest_int64
                   ? "at least " + std::to_string(low)
                   : "from " + std::to_string(low) + " to " + std::to_string(high)));
}

std::uint64_t within(const char* field, std::int64_t value, std::int64_t low, std::int64_t high) {
  if (value < low || value > high) reject(field, value, low, high);
  return static_cast<std::uint64_t>(value);
}

std::uint32_t within32(const char* field, std::int64_t value, std::int64_t low, std::int64_t high) {
  return static_cast<std::uint32_t>(within(field, value, low, high));
}

std::uint64_t tile_of(const Policy& policy, std::uint64_t threads) {
  const auto per_thread = within("items_per_thread", policy.items_per_thread, 1, most_threads);
  if (!policy.items_per_block) return threads * per_thread;
  if (per_thread != 1) throw Error("give items_per_thread or items_per_block, not both");
  return within("items_per_block", *policy.items_per_block, 1, largest_int64);
}

Dim3 checked_block(Dim3 block, const KernelLimits& kernel) {
  for (const std::uint32_t side : {block.x, block.y, block.z}) {
    // Read as signed, so that a block of -1 is reported as that.
    within("block", static_cast<std::int32_t>(side), 1, largest_block);
  }
  const auto threads = static_cast<std::int64_t>(block.total());
  within("block", threads, 1, largest_block);
  within("block, under the kernel's launch bound,", threads, 1, kernel.max_block);
  return block;
}

/// Halves the block, down to one wave, while some CUs would otherwise get no work.
std::uint32_t spread_over_cus(std::uint32_t block, const Launch& launch, const Policy& policy) {
  if (launch.work.kind == Work::Kind::unknown || policy.items_per_block) return block;
  const std::uint64_t batches = std::uint64_t{launch.grid.y} * launch.grid.z;
  const std::uint64_t wanted = divide_up(launch.cus, batches);
  while (block % (2 * launch.wave_size) == 0 &&
         divide_up(launch.work.items, tile_of(policy, block)) < wanted) {
    block /= 2;
  }
  return block;
}

Dim3 choose_block(const Launch& launch, const Policy& policy, const KernelLimits& kernel,
                  std::uint32_t tuned_block) {
  if (policy.block) return checked_block(*policy.block, kernel);
  const std::uint32_t bound = within32("the launch bound", kernel.max_block, 1, largest_int64);
  const std::uint32_t block = std::min(default_block, bound);
  if (!policy.any_block) return block;
  if (tuned_block != 0 && tuned_block <= std::min(bound, largest_block)) return tuned_block;
  return spread_over_cus(block, launch, policy);
}

std::uint32_t dynamic_lds(const Device& device, Lds lds, std::uint64_t threads,
                          const KernelLimits& kernel) {
  const std::int64_t room = std::int64_t{device.lds_per_block} - kernel.static_lds;
  if (lds.fixed == 0 && lds.for_each_thread == 0) return 0;
  const auto bytes = within("lds", lds.fixed, 0, room) +
                     within("lds per thread", lds.for_each_thread, 0, room) * threads;
  return within32("dynamic LDS per block", static_cast<std::int64_t>(bytes), 0, room);
}

std::uint64_t cooperative_blocks(const Device& device, const KernelLimits& kernel,
                                 const Launch& launch, KernelRegisters registers) {
  const std::uint64_t blocks = detail::certain_resident_blocks(device, launch, kernel, registers);
  if (blocks > 0) return blocks;
  throw Error("no block of " + std::to_string(launch.block.total()) + " threads and " +
              std::to_string(kernel.static_lds + launch.lds) +
              " bytes of LDS is certain to be resident: make the block smaller");
}

/// Records the cap in `launch`, and returns the most blocks that it allows.
std::uint64_t apply_cap(Cap cap, const Device& device, const KernelLimits& kernel, Launch& launch) {
  std::uint64_t blocks = 0;
  if (cap.kind == Cap::Kind::per_cu) {
    blocks = within("the cap", cap.value, 1, largest_cap) * launch.cus;
  } else if (cap.kind == Cap::Kind::per_multiprocessor) {
    blocks = within("the cap", cap.value, 1, largest_cap) * detail::multiprocessors(device, launch);
  } else if (cap.kind == Cap::Kind::resident) {
    const std::uint64_t resident = detail::likely_resident_blocks(device, launch, kernel);
    launch.resident_floor = resident == 0;
    blocks = within("the multiple of resident blocks", cap.value, 1, largest_cap) *
             (launch.resident_floor ? launch.cus : resident);
  } else if (cap.kind == Cap::Kind::cooperative) {
    launch.cooperative = true;
    blocks = cooperative_blocks(device, kernel, launch, cap.registers);
  } else {
    return unlimited;
  }
  launch.max_blocks_per_cu = static_cast<std::uint32_t>(divide_up(blocks, launch.cus));
  return blocks;
}

struct ChosenCap {
  Cap cap;
  CapSource source;
};

ChosenCap choose_cap(const Policy& policy, const Override& outside) {
  const Cap::Kind kind = policy.cap.kind;
  // A bad policy is reported even on the days that the environment hides it.
  if (kind == Cap::Kind::per_cu || kind == Cap::Kind::per_multiprocessor)
    within("the cap", policy.cap.value, 1, largest_cap);
  if (outside.cap.kind != Cap::Kind::unset && kind != Cap::Kind::cover) {
    return {outside.cap, outside.source};
  }
  if (kind != Cap::Kind::unset) return {policy.cap, CapSource::policy};
  return {default_blocks_per_cu, CapSource::library_default};
}

/// Turns limits on the whole grid into limits on its x extent.
void limit_width(detail::Frame& frame, const Policy& policy, std::uint64_t capped) {
  const Launch& launch = frame.launch;
  const std::uint32_t batches = launch.grid.y * launch.grid.z;
  const auto per_batch = [batches](std::uint64_t blocks) {
    return batches == 1 ? blocks : std::max<std::uint64_t>(blocks / batches, 1);
  };
  frame.has_limit = capped != unlimited || policy.max_blocks;
  frame.learned_floor = per_batch(launch.cus);

  // Unlike a cap, these are limits that min_blocks cannot pass.
  detail::Width firm;
  if (launch.cooperative) {
    within("grid_y times grid_z, with every block resident,", batches, 1,
           static_cast<std::int64_t>(capped));
    firm.lower_to(per_batch(capped), Limit::cap);
  } else if (capped != unlimited) {
    frame.widest.lower_to(policy.cap_per_batch ? capped : per_batch(capped), Limit::cap);
  }
  if (policy.max_blocks) {
    firm.lower_to(per_batch(within("max_blocks", *policy.max_blocks, batches, largest_int64)),
                  Limit::max_blocks);
  }
  const auto threads = static_cast<std::uint32_t>(launch.block.total());
  firm.lower_to(per_batch(std::min(most_threads / threads, most_blocks)), Limit::hardware);
  frame.widest.lower_to(firm.blocks, firm.limited_by);
  frame.narrowest = divide_up(
      within("min_blocks", policy.min_blocks, 0, static_cast<std::int64_t>(firm.blocks * batches)),
      batches);
  if (frame.narrowest > frame.widest.blocks) frame.widest = {frame.narrowest, Limit::min_blocks};
}

}  // namespace

void detail::reject_negative_count(std::int64_t count) {
  reject("the count", count, 0, largest_int64);
}

void detail::reject_work(const Frame& frame, const Work& work) {
  if (work.kind == Work::Kind::unknown) {
    throw Error(frame.covers
                    ? "unknown work cannot be covered: give a count or at_most(capacity)"
                    : "unknown work has no limit: give a cap, max_blocks or at_most(capacity)");
  }
  throw Error("covering " + std::to_string(work.items) + " items takes " +
              std::to_string(divide_up(work.items, frame.launch.items_per_block)) +
              " blocks, but " +
              (frame.widest.limited_by == Limit::max_blocks ? "max_blocks" : "HIP") + " allows " +
              std::to_string(frame.widest.blocks) + ": make the kernel stride");
}

detail::Frame detail::frame(const Device& device, const Work& work, const Policy& policy,
                            const KernelLimits& kernel, const Override& outside) {
  Frame result;
  Launch& launch = result.launch;
  launch.work = work;
  launch.wave_size = within32("the wave size", device.wave_size, 1, largest_block);
  launch.cus = within32("the device's CU count", device.cus, 1, most_batches);
  if (policy.cus) launch.cus = within32("cus", *policy.cus, 1, device.cus);
  launch.grid.y = within32("grid_y", policy.grid_y, 1, most_batches);
  launch.grid.z = within32("grid_z", policy.grid_z, 1, most_batches);
  const bool is_fixed = policy.pinned || policy.cap.kind == Cap::Kind::cooperative;
  const Override allowed = is_fixed ? Override{} : outside;
  launch.block = choose_block(launch, policy, kernel, allowed.block);

  const auto threads = static_cast<std::uint32_t>(launch.block.total());
  launch.items_per_block = tile_of(policy, threads);
  launch.lds = dynamic_lds(device, policy.lds, threads, kernel);
  const auto [cap, source] = choose_cap(policy, allowed);
  launch.cap_source = source;
  launch.receipt.known_to_stride = policy.known_to_stride;
  result.covers = cap.kind == Cap::Kind::cover;
  limit_width(result, policy, apply_cap(cap, device, kernel, launch));
  return result;
}

Launch plan(const Device& device, Work work, const Policy& policy, const KernelLimits& kernel,
            const Override& outside) {
  return detail::fit(detail::frame(device, work, policy, kernel, outside), work);
}

}  // namespace gridfit
