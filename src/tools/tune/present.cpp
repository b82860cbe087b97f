#include "tools/tune/present.hpp"

#include "protocol/messages.hpp"
#include "tools/results/statistics.hpp"
#include "tools/support/json_writer.hpp"
#include "tools/support/text.hpp"

namespace gridfit::tools {
namespace {

std::string counted_by(const Tuned& tuned) {
  using Counted = ProfileEntry::Counted;
  return tuned.counted == Counted::any ? "" : tuned.counted == Counted::host ? "host" : "device";
}

std::string cap_of(const Tuned& tuned) {
  return tuned.cap == Cap() ? "default" : to_string(tuned.cap);
}

double change_of(const Tuned& tuned) { return as_change_in(tuned.goal, tuned.change); }

}  // namespace

Document present(const Tuning& tuning) {
  Document document{"gridfit tune", {tuning.device.description() + "."}};
  if (tuning.answers_went_unchecked) document.context.emplace_back(unchecked_answers_note);
  if (tuning.device.is_cpu_platform()) document.context.emplace_back(protocol::cpu_note);
  Table table{"",
              {text_column("kernel"),
               text_column("count on"),
               {"items"},
               {"cap"},
               {"block"},
               {"change"},
               {"samples"}}};
  std::size_t gains = 0;
  for (const Tuned& tuned : tuning.choices) {
    gains += tuned.change < 0 ? 1 : 0;
    table.rows.push_back({tuned.kernel, counted_by(tuned),
                          counted_by(tuned).empty() ? "" : std::to_string(tuned.items),
                          cap_of(tuned), tuned.block == 0 ? "" : std::to_string(tuned.block),
                          tuned.change < 0 ? format_change(change_of(tuned)) +
                                                 (tuned.is_joint ? " for all together" : "")
                                           : "",
                          std::to_string(tuned.samples)});
  }
  table.prune();
  document.tables.push_back(std::move(table));
  document.notes = tuning.notes;
  document.findings.push_back(
      tuning.choices.empty() ? "Nothing could be tuned."
      : gains == 0           ? "No gain was confirmed, so the default stays."
                   : fmt::format("A gain over the default was confirmed in {} of {}.", gains,
                                 counted(tuning.choices.size(), "row")));
  return document;
}

void write_json(JsonWriter& json, const Tuning& tuning) {
  json.field("device", tuning.device.description());
  json.field("notes", tuning.notes);
  json.objects("choices", tuning.choices, [&](const Tuned& tuned) {
    json.field("kernel", tuned.kernel);
    json.field("counted", counted_by(tuned).empty() ? "any" : counted_by(tuned));
    json.field("items", tuned.items);
    json.field("policy", cap_of(tuned));
    json.field("block", tuned.block);
    json.field("change", change_of(tuned));
    if (tuned.is_joint) json.field("joint", true);
    json.field("samples", tuned.samples);
  });
  if (tuning.device.is_cpu_platform()) json.field("note", protocol::cpu_note);
}

}  // namespace gridfit::tools
