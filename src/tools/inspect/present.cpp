#include "tools/inspect/present.hpp"

#include "tools/occupancy/explain.hpp"
#include "tools/support/json.hpp"
#include "tools/support/text.hpp"

#include <utility>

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

Json json_of(const InspectedKernel& kernel) {
  Json json = object_of_size(24);
  json["symbol"] = kernel.names->symbol;
  json["name"] = kernel.names->demangled;
  json["file"] = kernel.code->file;
  json["arch"] = architecture_name(kernel.code->target);
  json["target"] = kernel.code->target;
  json["code_object_version"] = kernel.code->version;
  json["vgprs"] = kernel.vgprs;
  json["sgprs"] = kernel.sgprs;
  json["lds_bytes"] = kernel.allocated.lds;
  json["scratch_bytes"] = kernel.scratch;
  json["vgpr_spills"] = kernel.spills;
  json["dynamic_stack"] = kernel.has_dynamic_stack;
  json["wave_size"] = kernel.allocated.wave_size;
  json["block"] = kernel.allocated.block;
  add_occupancy(json, kernel.occupancy);
  json["compiler_waves_per_simd"] = nullptr;
  if (!kernel.occupancy) return json;
  // The descriptor rounds SGPRs up, and the compiler's own figure does not.
  Resources as_compiled = kernel.allocated;
  as_compiled.sgprs = kernel.sgprs;
  json["compiler_waves_per_simd"] =
      compiler_waves_per_simd(*kernel.code->architecture, as_compiled);
  json["allocated_vgprs"] = kernel.allocated.vgprs;
  json["allocated_sgprs"] = kernel.allocated.sgprs;
  return json;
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

void write_json(const std::vector<InspectedKernel>& kernels,
                const std::function<void(std::string_view)>& write) {
  write("{\n  \"kernels\": [");
  const char* separator = "\n    ";
  for (const InspectedKernel& kernel : kernels)
    write(std::exchange(separator, ",\n    ") + dump(json_of(kernel)));
  write("\n  ]\n}\n");
}

}  // namespace gridfit::tools
