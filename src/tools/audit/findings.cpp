#include <gridfit/detail/arithmetic.hpp>

#include "tools/audit/audit.hpp"
#include "tools/occupancy/explain.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <bit>

namespace gridfit::tools {
namespace {

/// A kernel this short is mostly launch, whatever its grid.
constexpr double launch_ns = 8000;

using Maybe = std::optional<Finding>;

bool is_mostly_launch(const AuditedKernel& kernel) {
  return kernel.durations.count > 0 && kernel.durations.mean_ns() < launch_ns;
}

Maybe too_few_blocks(const AuditedKernel& kernel, const Device& device) {
  if (kernel.grid > device.cus * 3 / 4 || is_mostly_launch(kernel)) return {};
  return Finding{
      "too_few_blocks",
      fmt::format("Too few blocks: {} for {} CUs. Try smaller blocks, less work per thread, or "
                  "another stream beside it.",
                  kernel.grid, device.cus)};
}

Maybe ragged_last_round(const AuditedKernel& kernel, const Device& device) {
  const std::uint64_t resident =
      kernel.occupancy ? kernel.occupancy->resident_blocks(device.cus) : 0;
  if (resident == 0 || is_mostly_launch(kernel)) return {};
  const std::uint64_t rounds = detail::divide_up(kernel.grid, resident);
  const std::uint64_t last = kernel.grid % resident;
  // After four rounds, a ragged one costs less than a fifth.
  if (rounds < 2 || rounds > 4 || last == 0 || last >= device.cus / 2) return {};
  return Finding{
      "last_round",
      fmt::format("The last of {} rounds has {} for {} CUs, and leaves most of them empty. Try a "
                  "grid of {} with a kernel that strides.",
                  rounds, counted(last, "block"), device.cus, resident)};
}

Maybe low_occupancy(const AuditedKernel& kernel, const Device& device) {
  if (!kernel.occupancy) return {};
  const Occupancy& fit = *kernel.occupancy;
  const bool is_by_lds = fit.limiter == Limiter::lds;
  const bool is_by_registers = fit.limiter == Limiter::vgprs || fit.limiter == Limiter::sgprs;
  // A limit costs nothing while the whole grid is resident.
  const bool binds = fit.blocks_per_unit > 0 && kernel.grid > fit.resident_blocks(device.cus);
  if (!binds || fit.fraction() > 0.5 || !(is_by_lds || is_by_registers)) return {};
  const std::string advice = saving_advice(*device.architecture, kernel.resources);
  return Finding{
      is_by_lds ? "limited_by_lds" : "limited_by_registers",
      fmt::format("Occupancy is {:.0f}%, limited by {}. Try {}.", 100 * fit.fraction(),
                  limiter_in_words(fit.limiter), advice.empty() ? "another block size" : advice)};
}

Maybe scratch(const AuditedKernel& kernel) {
  if (kernel.scratch == 0) return {};
  return Finding{
      "scratch",
      fmt::format(
          "It uses {} of scratch per thread. Try a launch bound that leaves it more registers, or "
          "constant indices into local arrays.",
          counted(kernel.scratch, "byte"))};
}

Maybe partial_wave(const AuditedKernel& kernel) {
  const std::uint32_t wave = kernel.resources.wave_size;
  if (wave == 0 || kernel.block % wave == 0 || (kernel.grid == 1 && kernel.block == 1)) return {};
  return Finding{
      "partial_wave",
      fmt::format("A block of {} is not whole waves of {}, so some lanes never work. Try {}.",
                  kernel.block, wave, detail::round_up(kernel.resources.block, wave))};
}

Maybe over_launch(const AuditedKernel& kernel, const Device& device) {
  // Programs multiply HIP's multiProcessorCount, which on RDNA is half the CUs.
  const std::uint32_t units = std::max(1U, device.cus / cus_per_multiprocessor(device.arch));
  const double per_cu = static_cast<double>(kernel.grid) / device.cus;
  // Any round size is a multiple of a power of two, so there it takes more to suspect a cap.
  const bool may_be_chance = std::has_single_bit(units);
  const Durations& times = kernel.durations;
  if (kernel.grid % units != 0 || per_cu < 4 || per_cu > 128 ||
      times.count < (may_be_chance ? 10U : 3U))
    return {};
  const bool is_short = times.mean_ns() <= launch_ns + 2 * static_cast<double>(kernel.grid);
  if ((!is_short || (may_be_chance && per_cu > 32)) && times.variation() < 0.4) return {};
  return Finding{"over_launch",
                 fmt::format("Suspected over-launching: a fixed {:g} blocks per CU, with times "
                             "from {} to {}. A trace cannot "
                             "show idle blocks. This settles it: gridfit sweep --blocks-per-cu "
                             "{},{:.0f} -- ./your-program "
                             "(add --env 'NAME={{cap}}' if it has a setting of its own).",
                             per_cu, format_time(times.shortest_ns), format_time(times.longest_ns),
                             per_cu > 8 ? 8 : 1, per_cu)};
}

}  // namespace

std::vector<Finding> findings_for(const AuditedKernel& kernel, const std::optional<Device>& device,
                                  bool is_largest_grid) {
  std::vector<Finding> findings;
  // The runtime's own copies and fills are not the user's to change.
  if (kernel.name.starts_with("__amd_rocclr_") || kernel.grid == 0) return findings;
  const auto add = [&](Maybe finding) {
    if (finding) findings.push_back(std::move(*finding));
  };
  if (device) {
    if (is_largest_grid) add(over_launch(kernel, *device));
    add(too_few_blocks(kernel, *device));
    add(ragged_last_round(kernel, *device));
    add(low_occupancy(kernel, *device));
  }
  add(scratch(kernel));
  add(partial_wave(kernel));
  return findings;
}

}  // namespace gridfit::tools
