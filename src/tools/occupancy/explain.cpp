#include "tools/occupancy/explain.hpp"

#include "core/arithmetic.hpp"
#include "tools/support/text.hpp"

#include <fmt/ranges.h>

#include <array>
#include <set>

namespace gridfit::tools {
namespace {

std::string_view unit_of(const Occupancy& fit) { return fit.cus_per_unit == 2 ? "WGP" : "CU"; }

std::vector<Resources> over_blocks(Resources resources) {
  std::vector<Resources> all;
  for (const std::uint32_t block :
       std::set<std::uint32_t>{64, 128, 256, 512, 1024, resources.block}) {
    resources.block = block;
    all.push_back(resources);
  }
  return all;
}

std::vector<std::string> disagreements(const Architecture& arch, const Resources& resources,
                                       const Occupancy& fit) {
  std::vector<std::string> notes;
  const std::uint64_t waves =
      detail::divide_up(std::uint64_t{fit.blocks_per_unit} * fit.waves_per_block,
                        std::uint64_t{arch.simds_per_cu} * fit.cus_per_unit);
  if (const std::uint32_t compiler = compiler_waves_per_simd(arch, resources); compiler != waves) {
    notes.push_back(fmt::format(
        "The compiler's figure differs: it prints {} per SIMD where the hardware holds {}. It "
        "ignores whole blocks, the LDS granule, the trap handler's SGPRs and, up to gfx908, the "
        "limit of 32 waves per CU.",
        counted(compiler, "wave"), waves));
  }
  if (const std::uint32_t hip = hip_blocks_per_unit(arch, resources); hip != fit.blocks_per_unit) {
    notes.push_back(fmt::format(
        "HIP's figure differs: hipOccupancyMaxActiveBlocksPerMultiprocessor answers {}. It ignores "
        "barriers, the LDS granule, the trap handler's SGPRs, half of a WGP's LDS and wave slots "
        "beyond 16.",
        hip));
  }
  return notes;
}

}  // namespace

std::string_view spoken(Limiter limiter) {
  constexpr std::array names{"wave slots", "VGPRs", "SGPRs", "LDS", "barriers"};
  return names[static_cast<std::size_t>(limiter)];
}

std::string saving_advice(const Architecture& arch, const Resources& resources) {
  const std::optional<Saving> saving = smallest_saving(arch, resources);
  if (!saving) return "";
  std::vector<std::string> parts;
  if (saving->vgprs > 0)
    parts.push_back(fmt::format("{} fewer VGPR{}", saving->vgprs, saving->vgprs == 1 ? "" : "s"));
  if (saving->sgprs > 0)
    parts.push_back(fmt::format("{} fewer SGPR{}", saving->sgprs, saving->sgprs == 1 ? "" : "s"));
  if (saving->lds > 0) parts.push_back(counted(saving->lds, "byte") + " less LDS");
  return fmt::format("{}: {} instead of {}", fmt::join(parts, " and "),
                     counted(saving->blocks_per_unit, "block"),
                     occupancy(arch, resources).blocks_per_unit);
}

void add_occupancy(Json& json, const std::optional<Occupancy>& fit) {
  json["unit"] = fit ? Json(fit->unit()) : Json();
  json["blocks_per_unit"] = fit ? Json(fit->blocks_per_unit) : Json();
  json["limiter"] = fit ? Json(to_string(fit->limiter)) : Json();
  json["occupancy"] = fit ? Json(fit->fraction()) : Json();
}

Document explain(const Architecture& arch, const Resources& resources) {
  const Occupancy fit = occupancy(arch, resources);
  Document document{"gridfit occupancy"};
  document.context.push_back(
      fit.blocks_per_unit == 0
          ? fmt::format(
                "{}: no block of {} threads fits, for lack of {}, so the launch cannot run.",
                arch.name, resources.block, spoken(fit.limiter))
          : fmt::format("{}: {} of {} threads per {}, limited by {}; {:.0f}% of its wave slots.",
                        arch.name, counted(fit.blocks_per_unit, "block"), resources.block,
                        unit_of(fit), spoken(fit.limiter), 100 * fit.fraction()));
  if (const std::string advice = saving_advice(arch, resources); !advice.empty())
    document.context.push_back(advice + ".");

  Table table{
      "",
      {{"block"}, {fmt::format("blocks/{}", unit_of(fit))}, {"occupancy"}, text_column("limiter")}};
  for (const Resources& each : over_blocks(resources)) {
    const Occupancy other = occupancy(arch, each);
    table.rows.push_back({std::to_string(each.block), std::to_string(other.blocks_per_unit),
                          fmt::format("{:.0f}%", 100 * other.fraction()),
                          std::string(spoken(other.limiter))});
  }
  document.tables.push_back(std::move(table));
  document.notes = disagreements(arch, resources, fit);
  return document;
}

Json explain_as_json(const Architecture& arch, const Resources& resources) {
  const Occupancy fit = occupancy(arch, resources);
  Json json{{"arch", arch.name}, {"block", resources.block}};
  add_occupancy(json, fit);
  json["compiler_waves_per_simd"] = compiler_waves_per_simd(arch, resources);
  json["hip_blocks_per_unit"] = hip_blocks_per_unit(arch, resources);
  json["saving"] = nullptr;
  if (const std::optional<Saving> saving = smallest_saving(arch, resources)) {
    json["saving"] = {{"vgprs", saving->vgprs},
                      {"sgprs", saving->sgprs},
                      {"lds_bytes", saving->lds},
                      {"blocks_per_unit", saving->blocks_per_unit},
                      {"advice", saving_advice(arch, resources)}};
  }
  json["notes"] = disagreements(arch, resources, fit);
  for (const Resources& each : over_blocks(resources)) {
    json["by_block"].push_back({{"block", each.block}});
    add_occupancy(json["by_block"].back(), occupancy(arch, each));
  }
  return json;
}

}  // namespace gridfit::tools
