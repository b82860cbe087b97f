#include <gridfit/detail/names.hpp>

#include "protocol/messages.hpp"
#include "tools/support/json_writer.hpp"
#include "tools/support/text.hpp"
#include "tools/tune/present.hpp"

#include <fmt/ranges.h>

#include <map>

namespace gridfit::tools {
namespace {

struct Line {
  const TunedKernel& kernel;
  const SizeRange& range;
  std::size_t candidate;  ///< 0 unless the whole program gained.

  double change() const { return range.launches.effects[candidate].ns / range.launches.own_ns; }
  const char* counted() const { return range.launches.host_count ? "host" : "device"; }
};

std::vector<Line> lines_of(const KernelTuning& tuning) {
  std::vector<Line> lines;
  for (const TunedKernel& kernel : tuning.kernels) {
    const bool stands = tuning.is_confirmed() && !is_unnamed(kernel.kernel);
    for (const SizeRange& range : kernel.ranges)
      lines.push_back({kernel, range, stands ? range.candidate : 0});
  }
  return lines;
}

std::string sizes_of(const SizeRange& range) {
  if (range.max_items == ProfileEntry::unbounded)
    return range.min_items == 0 ? "any" : fmt::format("from {}", range.min_items);
  return range.min_items == 0 ? fmt::format("up to {}", range.max_items)
                              : fmt::format("{} to {}", range.min_items, range.max_items);
}

std::string code_for(const GridPolicy& chosen) {
  return to_string(
      Policy{}.with_cap(chosen.cap()).with_learned(chosen == GridPolicy::Kind::learned));
}

std::string name_of(const TunedKernel& kernel) {
  return shortened(detail::demangle(kernel.kernel), 100);
}

std::vector<std::string> notes_on(const KernelTuning& tuning) {
  std::map<std::string, std::vector<std::string>> kernels_by_remark;
  for (const TunedKernel& kernel : tuning.kernels) {
    const std::vector<Effect> effects = kernel.total().effects;
    if (kernel.standing != Standing::judged) {
      kernels_by_remark[fmt::format("Left as it is, since it is {}", to_string(kernel.standing))]
          .push_back(name_of(kernel));
    } else if (std::ranges::none_of(effects, &Effect::changes_a_grid)) {
      kernels_by_remark["The cap never changed a grid"].push_back(name_of(kernel));
    } else if (is_unnamed(kernel.kernel)) {
      kernels_by_remark["A profile cannot steer it until it has a Policy::name"].push_back(
          kernel.kernel);
    }
  }
  std::vector<std::string> notes;
  notes.reserve(kernels_by_remark.size());
  for (const auto& [remark, kernels] : kernels_by_remark)
    notes.push_back(fmt::format("{}: {}.", remark, fmt::join(kernels, "; ")));
  return notes;
}

std::string finding_of(const ApplicationTuning& tuning) {
  if (!tuning.change) {
    return fmt::format("In {}, no cap clearly beat a kernel's own, so no entry is written.",
                       counted(tuning.runs, "run"));
  }
  const Shift change = tuning.change->as_change_in(tuning.goal);
  const std::string figures = fmt::format(
      "the whole program's {} changes by {} (95% interval {} to {}; {} in all)",
      tuning.goal == Goal::less_time ? "time" : "metric", format_change(change.estimate),
      format_change(change.low), format_change(change.high), counted(tuning.runs, "run"));
  if (tuning.is_confirmed()) return "A gain was confirmed: with these caps, " + figures + ".";
  return "No gain was confirmed, so no entry is written: with the best caps, " + figures +
         ". A larger --budget can show a smaller gain, as can a --metric that leaves out set-up.";
}

}  // namespace

Document present(const ApplicationTuning& tuning) {
  Document document{"gridfit tune", {tuning.device.description() + "."}};
  if (!tuning.answers_were_checked) document.context.emplace_back(unchecked_answers_note);
  if (tuning.device.is_cpu_platform()) document.context.emplace_back(protocol::cpu_note);
  const bool has_several_devices = std::ranges::any_of(tuning.kernels, [&](const auto& kernel) {
    return kernel.device != tuning.kernels[0].device;
  });
  Table table{"Kernels by their share of all kernels' time",
              {{"share"},
               {"launches"},
               text_column("device"),
               text_column("count on"),
               text_column("size"),
               {"cap"},
               {"kernel's time, watched"},
               text_column("kernel")}};
  Table code{"To ship the caps without a profile",
             {text_column("policy"), text_column("size"), text_column("kernel")}};
  for (const Line& line : lines_of(tuning)) {
    const TunedKernel& kernel = line.kernel;
    const GridPolicy& policy = tuning.candidates[line.candidate];
    const bool is_first = &line.range == &kernel.ranges.front();
    const std::string sizes = kernel.ranges.size() > 1 ? sizes_of(line.range) : "";
    table.rows.push_back(
        {is_first ? fmt::format("{:.1f}%", 100 * kernel.share) : "",
         is_first ? std::to_string(kernel.launches) : "",
         has_several_devices ? fmt::format("{}:{}", kernel.device.arch, kernel.device.cus) : "",
         line.counted(), sizes, policy.name(),
         line.candidate != 0 ? format_change(line.change()) : "", name_of(kernel)});
    if (line.candidate != 0) code.rows.push_back({code_for(policy), sizes, name_of(kernel)});
  }
  table.prune();
  code.prune();
  document.tables = {std::move(table), std::move(code)};
  document.notes = notes_on(tuning);
  document.findings.push_back(finding_of(tuning));
  if (!tuning.next_step.empty()) document.findings.push_back(tuning.next_step);
  return document;
}

void write_json(JsonWriter& json, const ApplicationTuning& tuning) {
  std::vector<std::string> notes = notes_on(tuning);
  if (!tuning.next_step.empty()) notes.push_back(tuning.next_step);
  json.field("device", tuning.device.description());
  json.field("answers_checked", tuning.answers_were_checked);
  json.field("notes", notes);
  json.objects("choices", lines_of(tuning), [&](const Line& line) {
    const GridPolicy& policy = tuning.candidates[line.candidate];
    const bool is_bounded = line.range.max_items != ProfileEntry::unbounded;
    json.field("kernel", line.kernel.kernel);
    json.field("counted", line.counted());
    json.field("items", line.range.launches.max_size);
    json.field("policy", policy.name());
    json.field("block", 0);
    json.field("change", line.change());
    json.field("samples", line.kernel.samples);
    json.field("arch", line.kernel.device.arch);
    json.field("cus", line.kernel.device.cus);
    json.field("min_items", line.range.min_items);
    json.field("max_items", is_bounded ? std::optional(line.range.max_items) : std::nullopt);
    json.field("launches", line.kernel.launches);
    json.field("share", line.kernel.share);
    json.field("code", code_for(policy));
  });
  json.field("runs", tuning.runs);
  json.field("confirmed", tuning.is_confirmed());
  if (tuning.change) {
    const Shift change = tuning.change->as_change_in(tuning.goal);
    json.field("change", change.estimate);
    json.field("change_low", change.low);
    json.field("change_high", change.high);
  }
  if (tuning.device.is_cpu_platform()) json.field("note", protocol::cpu_note);
}

}  // namespace gridfit::tools
