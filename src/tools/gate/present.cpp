#include "tools/gate/present.hpp"

#include <gridfit/detail/names.hpp>

#include "protocol/messages.hpp"
#include "tools/support/json_writer.hpp"
#include "tools/support/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace gridfit::tools {
namespace {

constexpr std::size_t most_passes_shown = 20;
constexpr std::array outcomes{Outcome::regressed, Outcome::broken,   Outcome::undecided,
                              Outcome::removed,   Outcome::improved, Outcome::added,
                              Outcome::passed};

std::string_view to_string(Outcome outcome) {
  constexpr std::array names{"regressed", "broken", "inconclusive", "removed",
                             "improved",  "new",    "pass"};
  return names[static_cast<std::size_t>(outcome)];
}

std::string_view to_string(Decision decision) {
  constexpr std::array names{"pass", "fail", "inconclusive"};
  return names[static_cast<std::size_t>(decision)];
}

std::string shown(const Figure& figure) {
  if (const auto* const typical = std::get_if<TypicalFigure>(&figure))
    return typical->goal == Goal::less_time ? format_time(typical->value)
                                            : fmt::format("{:.6g}", typical->value);
  if (const auto* const counts = std::get_if<BlockCounts>(&figure)) {
    return fmt::format("grid {:.10g}", counts->grid) +
           (counts->idle ? fmt::format(", {:.10g} idle", *counts->idle) : "");
  }
  if (const auto* const use = std::get_if<ResourceUse>(&figure)) {
    return (use->occupancy ? fmt::format("{:.0f}% occupancy, ", 100 * use->occupancy->fraction())
                           : "") +
           fmt::format("{} B scratch", use->scratch_bytes);
  }
  return "";
}

Goal goal_of(const Judgement& row) {
  const auto* const typical = std::get_if<TypicalFigure>(&row.head);
  return typical != nullptr ? typical->goal : Goal::less_time;
}

std::uint64_t repetitions_needed(const Verdict& verdict) {
  std::uint64_t most = 0;
  for (const Judgement& row : verdict.rows) most = std::max(most, row.repetitions_needed);
  return most;
}

/// "fail: 1 regressed, 49 passed"
std::string summary(const Verdict& verdict) {
  std::vector<std::string> parts;
  for (const Outcome outcome : outcomes) {
    const std::size_t count = verdict.count(outcome);
    if (count > 0)
      parts.push_back(
          fmt::format("{} {}", count, outcome == Outcome::passed ? "passed" : to_string(outcome)));
  }
  if (parts.empty()) parts.emplace_back("no rows");
  return fmt::format("{}: {}", to_string(verdict.decision), fmt::join(parts, ", "));
}

std::vector<std::string> cells_of(const Judgement& row, bool as_numbers) {
  const auto change = [&](double value) {
    return !row.shift || !std::isfinite(value) ? ""
           : as_numbers                        ? fmt::to_string(value)
                                               : format_change(value);
  };
  const Shift shift = row.shift.value_or(Shift()).as_change_in(goal_of(row));
  const bool is_bounded = std::isfinite(shift.high);
  return {std::string(to_string(row.outcome)),
          as_numbers ? row.name : detail::demangle(row.name),
          shown(row.base),
          shown(row.head),
          change(shift.estimate),
          is_bounded ? change(shift.low) : "",
          change(shift.high),
          change(as_change_in(goal_of(row), row.threshold)),
          row.reason};
}

}  // namespace

Document present(const Verdict& verdict, Format format) {
  Document document{"gridfit gate"};
  if (!verdict.device.empty()) document.context.push_back(verdict.device + ".");
  if (verdict.has_cpu_times) document.context.emplace_back(protocol::cpu_note);

  Table table{"",
              {text_column("result"),
               text_column("name"),
               text_column("base"),
               text_column("head"),
               {"change"},
               {"95% from"},
               {"to"},
               {"threshold"},
               text_column("reason")}};
  const bool shows_passes = format == Format::csv || format == Format::html ||
                            verdict.count(Outcome::passed) <= most_passes_shown;
  for (const Judgement& row : verdict.rows) {
    if (shows_passes || row.outcome != Outcome::passed || !row.compares_idle_blocks)
      table.rows.push_back(cells_of(row, format == Format::csv));
  }
  if (format != Format::csv) {
    table.prune();
  } else if (verdict.has_cpu_times) {
    table.columns.push_back(text_column("note"));
    for (auto& cells : table.rows) cells.emplace_back(protocol::cpu_note);
  }
  document.tables.push_back(std::move(table));

  document.notes = verdict.notes;

  std::string conclusion = "Verdict " + summary(verdict) + ".";
  if (const std::uint64_t needed = repetitions_needed(verdict);
      needed > 0 && verdict.decision != Decision::fail) {
    conclusion += fmt::format(" About {} repetitions a side would decide it.", needed);
  }
  document.findings.push_back(conclusion);
  for (const std::string& problem : verdict.problems)
    document.findings.push_back("It cannot pass: " + problem + ".");
  return document;
}

void write_json(JsonWriter& json, const Verdict& verdict) {
  json.field("verdict", to_string(verdict.decision));
  json.field("summary", summary(verdict));
  json.field("device", verdict.device);
  json.field("problems", verdict.problems);
  json.field("notes", verdict.notes);
  json.field("repetitions_needed", repetitions_needed(verdict));
  if (verdict.has_cpu_times) json.field("note", protocol::cpu_note);
  json.objects("rows", verdict.rows, [&](const Judgement& row) {
    json.field("name", row.name);
    json.field("result", to_string(row.outcome));
    json.field("base", shown(row.base));
    json.field("head", shown(row.head));
    json.field("reason", row.reason);
    if (!row.compares_idle_blocks) json.field("idle_blocks_compared", false);
    if (!row.shift) return;
    const Shift change = row.shift->as_change_in(goal_of(row));
    if (goal_of(row) == Goal::higher_metric) json.field("better", "higher");
    json.field("change", change.estimate);
    json.field("change_low", change.low);
    json.field("change_high", change.high);
    json.field("upper_bound", row.shift->upper_bound);
    json.field("p_value", row.shift->p_larger);
    json.field("threshold", row.threshold);
    json.field("repetitions_needed", row.repetitions_needed);
  });
}

}  // namespace gridfit::tools
