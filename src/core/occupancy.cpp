#include <gridfit/core/error.hpp>
#include <gridfit/core/occupancy.hpp>
#include <gridfit/core/policy.hpp>
#include <gridfit/detail/arithmetic.hpp>

#include <algorithm>
#include <array>
#include <limits>

namespace gridfit {
namespace {

using detail::divide;
using detail::round_up;

constexpr std::uint32_t no_limit = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t barriers_per_cu = 16;
constexpr std::uint32_t sgpr_file = 800;
constexpr std::uint32_t sgpr_granule = 16;
constexpr std::uint32_t trap_handler_sgprs = 16;
// gfx803 to gfx908 have 10 slots per SIMD, but ROCm fills only 8 of them.
constexpr std::uint32_t usable_gfx9_slots = 8;

/// What a kernel asks of a unit: the terms that the hardware's, LLVM's and HIP's rules share.
class Demand {
 public:
  Demand(const Architecture& arch, const Resources& resources)
      : arch_(arch), resources_(resources) {
    const std::uint32_t wave = resources.wave_size == 0 ? arch.wave_size() : resources.wave_size;
    if (wave != arch.wave_size() && !(arch.has_wgps() && wave == 64)) {
      throw Error(std::string(arch.name) + " has no wave size " + std::to_string(wave) +
                  ": it runs " + std::to_string(arch.wave_size()) +
                  (arch.has_wgps() ? " or 64" : ""));
    }
    if (resources.block < 1 || resources.block > largest_block) {
      throw Error("block is " + std::to_string(resources.block) + ": it must be from 1 to " +
                  std::to_string(largest_block));
    }
    cus = arch.has_wgps() && !resources.cu_mode ? 2 : 1;
    simds = cus * arch.simds_per_cu;
    waves_per_block = divide(resources.block + wave - 1, wave);
    // On RDNA a wave64 register takes two wave32 registers.
    const int halved = wave == arch.wave_size() ? 0 : 1;
    const std::uint32_t vgprs = std::clamp(resources.vgprs, 1U, arch.vgpr_file + 1);
    waves_by_vgprs = (arch.vgpr_file >> halved) / round_up(vgprs, arch.vgpr_granule >> halved);
  }

  std::uint32_t blocks_from(std::uint32_t waves_per_simd) const {
    return waves_per_simd == no_limit ? no_limit : divide(waves_per_simd * simds, waves_per_block);
  }

  std::uint32_t waves_by_sgprs(std::uint32_t reserved) const {
    if (!arch_.is_gfx9_or_older()) return no_limit;
    const std::uint32_t sgprs = std::clamp(resources_.sgprs, 1U, sgpr_file);
    return sgpr_file / (round_up(sgprs, sgpr_granule) + reserved);
  }

  /// A block of one wave holds no barrier.
  std::uint32_t blocks_by_barriers() const {
    return waves_per_block > 1 ? barriers_per_cu * cus : no_limit;
  }

  std::uint32_t blocks_by_lds(std::uint32_t pooled_cus, std::uint32_t granule) const {
    if (resources_.lds == 0) return no_limit;
    if (resources_.lds > arch_.lds_per_cu) return 0;
    return pooled_cus * arch_.lds_per_cu / round_up(resources_.lds, granule);
  }

  std::uint32_t cus;
  std::uint32_t simds;
  std::uint32_t waves_per_block;
  std::uint32_t waves_by_vgprs;

 private:
  const Architecture& arch_;
  const Resources& resources_;
};

std::uint32_t addressable_vgprs(const Architecture& arch) {
  if (arch.family == Family::gfx125) return 1024;
  return arch.family == Family::cdna ? 512 : 256;
}

std::uint32_t llvm_waves_by_sgprs(const Architecture& arch, std::uint32_t sgprs) {
  if (!arch.is_gfx9_or_older()) return no_limit;
  if (sgprs <= 80) return 10;
  if (sgprs <= 88) return 9;
  return sgprs <= 100 ? 8 : 7;
}

/// The most of one resource, up to what the kernel uses now, that alone lets `blocks` fit.
std::uint32_t most_allowing(const Architecture& arch, const Resources& now,
                            std::uint32_t Resources::* resource, std::uint32_t blocks) {
  Resources trial = now;
  trial.vgprs = trial.sgprs = trial.lds = 0;
  std::uint32_t fits = 0;
  std::uint32_t most = now.*resource;
  while (fits < most) {
    trial.*resource = most - (most - fits) / 2;
    if (occupancy(arch, trial).blocks_per_unit >= blocks) {
      fits = trial.*resource;
    } else {
      most = trial.*resource - 1;
    }
  }
  return fits;
}

}  // namespace

std::string_view to_string(Limiter limiter) {
  constexpr std::array names{"wave_slots", "vgprs", "sgprs", "lds", "barriers"};
  return names[static_cast<std::size_t>(limiter)];
}

Occupancy occupancy(const Architecture& arch, const Resources& resources) {
  const Demand demand(arch, resources);
  const std::uint32_t slots = arch.is_gfx9_or_older() ? usable_gfx9_slots : arch.slots_per_simd;
  Occupancy result{demand.blocks_from(slots), demand.cus, demand.waves_per_block,
                   slots * demand.simds};
  const auto lower_to = [&result](std::uint32_t blocks, Limiter limiter) {
    if (blocks >= result.blocks_per_unit) return;
    result.blocks_per_unit = blocks;
    result.limiter = limiter;
  };
  // What no saving can lift comes first, so that it is the limiter named in a tie.
  lower_to(demand.blocks_by_barriers(), Limiter::barriers);
  lower_to(
      resources.vgprs > addressable_vgprs(arch) ? 0 : demand.blocks_from(demand.waves_by_vgprs),
      Limiter::vgprs);
  lower_to(demand.blocks_from(demand.waves_by_sgprs(trap_handler_sgprs)), Limiter::sgprs);
  lower_to(demand.blocks_by_lds(demand.cus, arch.lds_granule), Limiter::lds);
  return result;
}

std::uint32_t compiler_waves_per_simd(const Architecture& arch, const Resources& resources) {
  const Demand demand(arch, resources);
  const std::uint32_t blocks =
      std::min({demand.blocks_from(arch.slots_per_simd), demand.blocks_by_barriers(),
                demand.blocks_by_lds(demand.cus, 1)});
  const std::uint32_t fullest_simd =
      (blocks * demand.waves_per_block + demand.simds - 1) / demand.simds;
  return std::max(1U, std::min({fullest_simd, demand.waves_by_vgprs,
                                llvm_waves_by_sgprs(arch, resources.sgprs)}));
}

std::uint32_t hip_blocks_per_unit(const Architecture& arch, const Resources& resources) {
  const Demand demand(arch, resources);
  const std::uint32_t slots = arch.is_gfx9_or_older() ? usable_gfx9_slots : 16;
  return std::min(
      demand.blocks_from(std::min({slots, demand.waves_by_vgprs, demand.waves_by_sgprs(0)})),
      demand.blocks_by_lds(1, 1));
}

std::optional<Saving> smallest_saving(const Architecture& arch, const Resources& resources) {
  const Occupancy now = occupancy(arch, resources);
  if (now.limiter == Limiter::wave_slots || now.limiter == Limiter::barriers) return std::nullopt;
  Resources lean = resources;
  for (const auto resource : {&Resources::vgprs, &Resources::sgprs, &Resources::lds}) {
    lean.*resource = most_allowing(arch, resources, resource, now.blocks_per_unit + 1);
  }
  return Saving{resources.vgprs - lean.vgprs, resources.sgprs - lean.sgprs,
                resources.lds - lean.lds, occupancy(arch, lean).blocks_per_unit};
}

}  // namespace gridfit
