#include "tools/audit/present.hpp"

#include <gridfit/detail/names.hpp>

#include "tools/occupancy/explain.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <cmath>

namespace gridfit::tools {
namespace {

constexpr std::size_t most_findings_spelt_out = 10;

std::string describe(const Device& device) {
  const std::string chip = fmt::format("{}, {} CUs", device.arch, device.cus);
  return device.name == device.arch ? chip : fmt::format("{} ({})", device.name, chip);
}

std::optional<double> blocks_per_cu(const Audit& audit, const AuditedKernel& kernel) {
  if (!audit.device || kernel.grid == 0) return std::nullopt;
  return static_cast<double>(kernel.grid) / audit.device->cus;
}

std::vector<std::string> cells_of(const Audit& audit, const AuditedKernel& kernel, std::size_t rank,
                                  Format format) {
  const bool is_csv = format == Format::csv;
  const double ns = kernel.durations.total_ns;
  const auto known = [&](std::uint64_t number) {
    return number > 0 ? std::to_string(number) : is_csv ? "" : "unknown";
  };
  const std::optional<double> per_cu = blocks_per_cu(audit, kernel);
  std::string findings;
  for (const Finding& finding : kernel.findings)
    findings.append(findings.empty() ? "" : " ").append(is_csv ? finding.message : finding.kind);
  return {std::to_string(rank),
          ns == 0  ? ""
          : is_csv ? format_count(ns)
                   : format_time(ns),
          ns == 0 ? "" : fmt::format("{:.1f}", 100 * ns / audit.time_ns),
          std::to_string(kernel.calls),
          known(kernel.grid),
          known(kernel.block),
          per_cu ? fmt::format("{:.2f}", *per_cu) : "",
          kernel.occupancy ? fmt::format("{:.0f}", 100 * kernel.occupancy->fraction()) : "",
          kernel.occupancy ? std::string(to_string(kernel.occupancy->limiter)) : "",
          findings,
          is_csv ? kernel.name
                 : shortened(detail::demangle(kernel.name), format == Format::table ? 70 : 300)};
}

void add_findings(Document& document, const Audit& audit) {
  std::size_t flagged = 0;
  for (std::size_t i = 0; i < audit.kernels.size(); ++i) {
    const AuditedKernel& kernel = audit.kernels[i];
    if (kernel.findings.empty() || ++flagged > most_findings_spelt_out) continue;
    std::string text =
        fmt::format("Row {}, {}:", i + 1, shortened(detail::demangle(kernel.name), 60));
    for (const Finding& finding : kernel.findings) text += " " + finding.message;
    document.findings.push_back(text);
  }
  if (flagged == 0)
    document.findings.emplace_back(
        audit.device ? "No findings." : "No findings that can be made without the device.");
  if (flagged <= most_findings_spelt_out) return;
  document.findings.push_back(
      fmt::format("--json and --format csv also give the findings of {} with less time.",
                  counted(flagged - most_findings_spelt_out, "row")));
}

}  // namespace

Document present(const Audit& audit, Format format, std::size_t top) {
  Document document{"gridfit audit"};
  const std::optional<Device>& device = audit.device;
  document.context.push_back(
      fmt::format("{}{} on {}.", counted(audit.dispatches, "dispatch"),
                  audit.time_ns > 0 ? ", " + format_time(audit.time_ns) + " in all," : "",
                  device ? describe(*device) : "an unknown device"));
  const bool is_csv = format == Format::csv;
  Table table{"",
              {{"row"},
               {is_csv ? "time_ns" : "time"},
               {is_csv ? "time_percent" : "%"},
               {"calls"},
               {"grid"},
               {"block"},
               {is_csv ? "blocks_per_cu" : "blocks/CU"},
               {is_csv ? "occupancy_percent" : "occupancy %"},
               text_column("limiter"),
               text_column("findings"),
               text_column("name")}};
  const bool shows_all = top == 0 || is_csv || format == Format::html;
  const std::size_t shown = shows_all ? audit.kernels.size() : std::min(top, audit.kernels.size());
  for (std::size_t i = 0; i < shown; ++i)
    table.rows.push_back(cells_of(audit, audit.kernels[i], i + 1, format));
  if (!is_csv) table.prune();
  document.tables.push_back(std::move(table));
  document.notes = audit.notes;
  if (shown < audit.kernels.size()) {
    document.notes.push_back(fmt::format("These are the first {} of {} rows: --top 0 shows all.",
                                         shown, audit.kernels.size()));
  }
  add_findings(document, audit);
  return document;
}

void write_json(JsonWriter& json, const Audit& audit) {
  json.field("dispatches", audit.dispatches);
  json.field("time_ns", std::round(audit.time_ns));
  if (audit.device) {
    json.object("device", [&] {
      json.field("name", audit.device->name);
      json.field("arch", audit.device->arch);
      json.field("cus", audit.device->cus);
    });
  } else {
    json.field("device", nullptr);
  }
  json.field("notes", audit.notes);
  const auto known = [](std::uint64_t number) {
    return number > 0 ? std::optional(number) : std::nullopt;
  };
  json.objects("kernels", audit.kernels, [&](const AuditedKernel& kernel) {
    json.field("name", kernel.name);
    json.field("calls", kernel.calls);
    json.field("timed_calls", kernel.durations.count);
    json.field("grid", known(kernel.grid));
    json.field("block", known(kernel.block));
    json.field("time_ns", std::round(kernel.durations.total_ns));
    json.field("blocks_per_cu", blocks_per_cu(audit, kernel));
    json.field("vgprs", known(kernel.resources.vgprs));
    json.field("lds_bytes", kernel.lds);
    json.field("scratch_bytes", kernel.scratch);
    write_occupancy(json, kernel.occupancy);
    json.objects("findings", kernel.findings, [&](const Finding& finding) {
      json.field("kind", finding.kind);
      json.field("message", finding.message);
    });
  });
}

}  // namespace gridfit::tools
