#include <gridfit/gridfit.hpp>

#include "support/draw.hpp"
#include "support/errors.hpp"
#include "support/occupancy_table.hpp"

#include <algorithm>

namespace gridfit {
namespace {

TEST(Occupancy, CompilerFigureMatchesLlvm22) {
  const std::vector<CompiledKernelRow> table = occupancy_table();
  for (const auto& [line, target, kernel, expected] : table)
    ASSERT_EQ(compiler_waves_per_simd(architecture(target), kernel), expected) << line;
  EXPECT_GE(table.size(), 1000U);
}

TEST(Occupancy, HardwareHipAndCompilerDisagreeAsDocumented) {
  struct Row {
    const char* arch;
    Resources kernel;
    std::uint32_t compiler, hip, hardware;
    Limiter limiter;
  };
  for (const Row& row : {
           Row{"gfx942", {1024, 80, 20}, 6, 1, 1, Limiter::vgprs},
           Row{"gfx942", {64, 8, 20, 13000}, 2, 5, 4, Limiter::lds},
           Row{"gfx942", {256, 32, 90}, 8, 8, 7, Limiter::sgprs},
           Row{"gfx942", {64, 8, 92}, 8, 32, 28, Limiter::sgprs},
           Row{"gfx942", {256, 136, 20}, 3, 3, 3, Limiter::vgprs},
           Row{"gfx950", {256, 8, 20, 32768}, 5, 5, 4, Limiter::lds},
           Row{"gfx906", {256, 24, 20}, 10, 8, 8, Limiter::wave_slots},
           Row{"gfx1100", {256, 32, 20, 40000}, 6, 1, 3, Limiter::lds},
           Row{"gfx1010", {64, 8, 20}, 16, 32, 32, Limiter::barriers},
       }) {
    const Architecture& arch = architecture(row.arch);
    SCOPED_TRACE(std::string(row.arch) + " block " + std::to_string(row.kernel.block));
    EXPECT_EQ(compiler_waves_per_simd(arch, row.kernel), row.compiler);
    EXPECT_EQ(hip_blocks_per_unit(arch, row.kernel), row.hip);
    EXPECT_EQ(occupancy(arch, row.kernel).blocks_per_unit, row.hardware);
    EXPECT_EQ(occupancy(arch, row.kernel).limiter, row.limiter);
  }
}

TEST(Occupancy, WhatCannotRunHasNoBlocks) {
  EXPECT_EQ(occupancy(architecture("gfx942"), {1024, 200}).blocks_per_unit, 0U);
  EXPECT_EQ(occupancy(architecture("gfx1100"), {32, 300}).blocks_per_unit, 0U);
  EXPECT_EQ(occupancy(architecture("gfx1100"), {32, 8, 0, 70000}).blocks_per_unit, 0U);
  EXPECT_ERROR(occupancy(architecture("gfx942"), {64, 8, 0, 0, 32}), "no wave size 32");
}

TEST(Occupancy, NamesTheSmallestSaving) {
  const Saving saving = smallest_saving(architecture("gfx942"), {256, 136}).value_or(Saving{});
  EXPECT_EQ(saving.vgprs, 8U);
  EXPECT_EQ(saving.blocks_per_unit, 4U);
  EXPECT_FALSE(smallest_saving(architecture("gfx942"), {256, 64}));
}

TEST(OccupancyProperty, ASavingGainsABlockAndNoSmallerOneDoes) {
  for_many_draws([](Draw& draw) {
    const Architecture& arch = architectures()[draw.below(architectures().size())];
    const Resources kernel{draw.below(1024) + 1, draw.below(257), draw.below(103),
                           draw.flip() ? draw.below(65537) : 0};
    const std::uint32_t now = occupancy(arch, kernel).blocks_per_unit;
    const Saving saving = smallest_saving(arch, kernel).value_or(Saving{0, 0, 0, now + 1});
    const Resources lean{kernel.block, kernel.vgprs - saving.vgprs, kernel.sgprs - saving.sgprs,
                         kernel.lds - saving.lds};
    EXPECT_GT(saving.blocks_per_unit, now);
    for (const auto resource : {&Resources::vgprs, &Resources::sgprs, &Resources::lds}) {
      Resources less_lean = lean;
      if (++(less_lean.*resource) > kernel.*resource) continue;
      EXPECT_EQ(occupancy(arch, less_lean).blocks_per_unit, now);
    }
  });
}

}  // namespace
}  // namespace gridfit
