#include "tools/inspect/present.hpp"

#include "tools/occupancy/explain.hpp"
#include "tools/support/text.hpp"

namespace gridfit::tools {
namespace {

std::vector<std::string> cells_of(const InspectedKernel& kernel) {
  const std::optional<Occupancy>& fit = kernel.occupancy;
  return {kernel.code->target,
          fit ? fmt::format("{:.0f}", 100 * fit->fraction()) : "",
          fit ? std::to_string(fit->blocks_per_unit) : "",
          fit ? std::string(fit->unit()) : "",
          fit ? std::string(to_string(fit->limiter)) : "",
          std::to_string(kernel.allocated.block),
          std::to_string(kernel.vgprs),
          std::to_string(kernel.sgprs),
          std::to_string(kernel.allocated.lds),
          std::to_string(kernel.scratch),
          kernel.names->demangled};
}

void write_kernel(JsonWriter& json, const InspectedKernel& kernel) {
  json.field("symbol", kernel.names->symbol);
  json.field("name", kernel.names->demangled);
  json.field("file", kernel.code->file);
  json.field("arch", architecture_name(kernel.code->target));
  json.field("target", kernel.code->target);
  json.field("code_object_version", kernel.code->version);
  json.field("vgprs", kernel.vgprs);
  json.field("sgprs", kernel.sgprs);
  json.field("lds_bytes", kernel.allocated.lds);
  json.field("scratch_bytes", kernel.scratch);
  json.field("vgpr_spills", kernel.spills);
  json.field("dynamic_stack", kernel.has_dynamic_stack);
  json.field("wave_size", kernel.allocated.wave_size);
  json.field("block", kernel.allocated.block);
  write_occupancy(json, kernel.occupancy);
  if (!kernel.occupancy) return json.field("compiler_waves_per_simd", nullptr);
  // The descriptor rounds SGPRs up, and the compiler's own figure does not.
  Resources as_compiled = kernel.allocated;
  as_compiled.sgprs = kernel.sgprs;
  json.field("compiler_waves_per_simd",
             compiler_waves_per_simd(*kernel.code->architecture, as_compiled));
  json.field("allocated_vgprs", kernel.allocated.vgprs);
  json.field("allocated_sgprs", kernel.allocated.sgprs);
}

}  // namespace

Document present(const std::vector<InspectedKernel>& kernels) {
  Document document{"gridfit inspect"};
  Table& table = document.tables.emplace_back(Table{"",
                                                    {text_column("target"),
                                                     {"occupancy %"},
                                                     {"blocks"},
                                                     text_column("per"),
                                                     text_column("limiter"),
                                                     {"block"},
                                                     {"VGPRs"},
                                                     {"SGPRs"},
                                                     {"LDS"},
                                                     {"scratch"},
                                                     text_column("kernel")}});
  std::size_t with_scratch = 0;
  std::size_t at_most_half = 0;
  std::size_t without_rules = 0;
  for (const InspectedKernel& kernel : kernels) {
    table.rows.push_back(cells_of(kernel));
    with_scratch += kernel.scratch > 0 ? 1 : 0;
    at_most_half += kernel.occupancy && kernel.occupancy->fraction() <= 0.5 ? 1 : 0;
    without_rules += kernel.occupancy ? 0 : 1;
  }
  const std::string unknown =
      without_rules == 0 ? "" : fmt::format(" {} of unknown occupancy,", without_rules);
  document.findings.push_back(
      fmt::format("{}:{} {} at half occupancy or less, and {} with scratch.",
                  counted(kernels.size(), "kernel"), unknown, at_most_half, with_scratch));
  document.notes.emplace_back(
      "LDS is static, in bytes per block: dynamic LDS lowers occupancy further.");
  if (without_rules > 0) {
    document.notes.push_back(
        fmt::format("For {} the target is generic or unknown, so occupancy depends on the "
                    "device: ask `gridfit occupancy`.",
                    counted(without_rules, "kernel")));
  }
  return document;
}

void write_json(JsonWriter& json, const std::vector<InspectedKernel>& kernels) {
  json.objects("kernels", kernels,
               [&](const InspectedKernel& kernel) { write_kernel(json, kernel); });
}

}  // namespace gridfit::tools
