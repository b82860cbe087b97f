#include "tools/tune/present.hpp"

#include "protocol/messages.hpp"
#include "tools/support/json.hpp"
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

bool is_from_cpu_platform(const Tuning& tuning) { return tuning.context.get("platform") == "cpu"; }

}  // namespace

Document present(const Tuning& tuning) {
  Document document{"gridfit tune", {describe_device(tuning.context) + "."}};
  if (is_from_cpu_platform(tuning)) document.context.emplace_back(protocol::cpu_note);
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
                          tuned.change < 0 ? format_change(tuned.change) : "",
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

std::string to_json(const Tuning& tuning) {
  Json json{{"device", describe_device(tuning.context)},
            {"notes", tuning.notes},
            {"choices", Json::array()}};
  if (is_from_cpu_platform(tuning)) json["note"] = protocol::cpu_note;
  for (const Tuned& tuned : tuning.choices) {
    json["choices"].push_back({{"kernel", tuned.kernel},
                               {"counted", counted_by(tuned).empty() ? "any" : counted_by(tuned)},
                               {"items", tuned.items},
                               {"policy", cap_of(tuned)},
                               {"block", tuned.block},
                               {"change", tuned.change},
                               {"samples", tuned.samples}});
  }
  return dump(json, 2) + '\n';
}

}  // namespace gridfit::tools
