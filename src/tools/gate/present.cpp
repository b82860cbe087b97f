#include "tools/gate/present.hpp"

#include <gridfit/detail/names.hpp>

#include "protocol/messages.hpp"
#include "tools/gate/wording.hpp"
#include "tools/support/json_writer.hpp"
#include "tools/support/short_names.hpp"
#include "tools/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace gridfit::tools {
namespace {

constexpr std::size_t most_passes_shown = 20;
constexpr std::size_t kernels_shown_at_each_end = 15;
constexpr std::size_t name_width = 60;
constexpr std::size_t longest_whole_name = 160;

Goal goal_of(const Judgement& row) {
  const auto* const typical = std::get_if<TypicalFigure>(&row.head);
  return typical != nullptr ? typical->goal : Goal::less_time;
}

/// A figure as one number.
struct Quantity {
  std::optional<double> value;
  std::string_view unit;
};

Quantity quantity_of(const Figure& figure) {
  if (const auto* const typical = std::get_if<TypicalFigure>(&figure))
    return {typical->value, typical->goal == Goal::less_time ? "ns" : "metric"};
  if (const auto* const counts = std::get_if<BlockCounts>(&figure)) return {counts->grid, "blocks"};
  if (const auto* const use = std::get_if<ResourceUse>(&figure))
    return {use->occupancy ? std::optional(use->occupancy->fraction()) : std::nullopt, "occupancy"};
  return {};
}

/// The smallest slowdown that a pass could have seen, in the row where it is largest.
std::optional<double> detectable_slowdown(const Verdict& verdict) {
  return verdict.decision == Decision::pass ? verdict.most(&Judgement::detectable) : std::nullopt;
}

std::string lost_time(const Judgement& row, bool as_number) {
  if (!row.lost_ns) return "";
  if (as_number) return fmt::format("{:.0f}", *row.lost_ns);
  return (*row.lost_ns < 0 ? "-" : "") + format_time(std::abs(*row.lost_ns));
}

std::vector<std::string> cells_of(const Judgement& row, std::string name, bool as_numbers) {
  const auto change = [&](double value) {
    return !row.shift || !std::isfinite(value) ? ""
           : as_numbers                        ? fmt::to_string(value)
                                               : format_change(value);
  };
  const Shift shift = row.shift.value_or(Shift()).as_change_in(goal_of(row));
  const bool is_bounded = std::isfinite(shift.high);
  return {std::string(to_string(row.outcome)),
          std::move(name),
          shown(row.base),
          shown(row.head),
          change(shift.estimate),
          is_bounded ? change(shift.low) : "",
          change(shift.high),
          change(as_change_in(goal_of(row), row.threshold)),
          row.reason};
}

template <class Cell>
void add_column(Table& table, Column column, const Cell& cell_of_row) {
  table.columns.push_back(std::move(column));
  for (std::size_t i = 0; i < table.rows.size(); ++i) table.rows[i].push_back(cell_of_row(i));
}

/// A trace's rows are in order of time lost, so its ends matter most.
std::vector<const Judgement*> rows_to_show(const Verdict& verdict, Format format) {
  const bool shows_all = format == Format::csv || format == Format::html;
  const bool has_few_passes = verdict.count(Outcome::passed) <= most_passes_shown;
  std::vector<const Judgement*> rows;
  for (std::size_t i = 0; i < verdict.rows.size(); ++i) {
    const Judgement& row = verdict.rows[i];
    const bool is_of_interest =
        verdict.is_of_traces
            ? row.outcome <= Outcome::undecided ||
                  std::min(i, verdict.rows.size() - 1 - i) < kernels_shown_at_each_end
            : has_few_passes || row.outcome != Outcome::passed || !row.compares_idle_blocks;
    if (shows_all || is_of_interest) rows.push_back(&row);
  }
  return rows;
}

/// Kernels' names can run to thousands of characters.
std::vector<std::string> names_of(const std::vector<const Judgement*>& rows, Format format) {
  const auto long_part = [&](const Judgement* row) -> std::string_view {
    if (format == Format::csv) return {};
    return row->kernel.empty() && row->name.size() > longest_whole_name ? row->name : row->kernel;
  };
  std::vector<std::string_view> long_parts(rows.size());
  std::ranges::transform(rows, long_parts.begin(), long_part);
  std::erase(long_parts, std::string_view());
  const ShortNames short_names(long_parts, name_width);
  std::vector<std::string> names;
  for (const Judgement* row : rows) {
    if (const std::string_view part = long_part(row); !part.empty()) {
      names.push_back(short_names[part] + row->name.substr(part.size()));
    } else {
      names.push_back(format == Format::csv ? row->name : detail::demangle(row->name));
    }
  }
  return names;
}

std::string whole_name(const Judgement& row) {
  if (row.kernel.empty()) return detail::demangle(row.name);
  return detail::demangle(row.kernel) + row.name.substr(row.kernel.size());
}

Table table_of(const Verdict& verdict, Format format) {
  const bool is_csv = format == Format::csv;
  const std::vector<const Judgement*> rows = rows_to_show(verdict, format);
  Table table{format == Format::html ? "Base against head" : "",
              {text_column("result"),
               text_column("name"),
               text_column("base"),
               text_column("head"),
               {"change"},
               {"95% from"},
               {"to"},
               {"threshold"},
               text_column("reason")}};
  std::vector<std::string> names = names_of(rows, format);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (format == Format::html) {
      if (std::string whole = whole_name(*rows[i]); whole != names[i])
        table.whole_names.emplace(names[i], std::move(whole));
    }
    table.rows.push_back(cells_of(*rows[i], std::move(names[i]), is_csv));
  }
  if (verdict.is_of_traces) {
    add_column(table, {is_csv ? "lost_ns" : "time lost"},
               [&](std::size_t i) { return lost_time(*rows[i], is_csv); });
  }
  if (!is_csv) {
    table.put_last("reason");
    table.prune();
    return table;
  }
  // A CSV file has nowhere else for these.
  const auto repeat = [&](const char* title, std::string_view text) {
    add_column(table, text_column(title), [&](std::size_t) { return std::string(text); });
  };
  if (verdict.has_cpu_times) repeat("note", protocol::cpu_note);
  repeat("verdict", to_string(verdict.decision));
  repeat("base from", shown(verdict.base));
  repeat("head from", shown(verdict.head));
  repeat("next step", next_step(verdict));
  return table;
}

std::vector<std::string> findings_of(const Verdict& verdict) {
  std::vector<std::string> findings{"Verdict " + summary(verdict) + "."};
  if (const std::optional<double> detectable = detectable_slowdown(verdict)) {
    findings.back() +=
        fmt::format(" It could have seen a slowdown of {:.1f}% in any {}.", 100 * *detectable,
                    verdict.is_of_traces ? "kernel that matters" : "row");
  }
  for (const std::string& problem : verdict.problems)
    findings.push_back("It cannot pass: " + problem + ".");
  findings.insert(findings.end(), verdict.warnings.begin(), verdict.warnings.end());
  if (verdict.decision != Decision::pass) findings.push_back("Next step: " + next_step(verdict));
  return findings;
}

Picker result_picker(const Verdict& verdict) {
  std::set<Outcome> outcomes;
  for (const Judgement& row : verdict.rows) outcomes.insert(row.outcome);
  Picker picker{"result"};
  for (const Outcome outcome : outcomes) {
    if (outcomes.size() > 1) picker.topics.push_back({std::string(to_string(outcome))});
  }
  return picker;
}

void write_origin(JsonWriter& json, std::string_view key, const Origin& origin) {
  json.object(key, [&] {
    json.field("name", origin.name);
    json.field("runs", origin.runs);
    if (!origin.commit.empty() && origin.runs == 1) json.field("commit", origin.commit);
  });
}

void write_judgement(JsonWriter& json, const Judgement& row) {
  json.field("name", row.name);
  json.field("result", to_string(row.outcome));
  json.field("base", shown(row.base));
  json.field("head", shown(row.head));
  const Quantity base = quantity_of(row.base);
  const Quantity head = quantity_of(row.head);
  json.field("base_value", base.value);
  json.field("head_value", head.value);
  json.field("unit", std::max(base.unit, head.unit));
  json.field("reason", row.reason);
  if (row.lost_ns) {
    json.field("kernel", row.kernel);
    json.field("lost_ns", row.lost_ns);
  }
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
  json.field("detectable_slowdown", row.detectable);
  json.field("repetitions_needed", row.repetitions_needed);
  json.field("runs_needed", row.runs_needed);
}

}  // namespace

Document present(const Verdict& verdict, Format format) {
  constexpr std::array tones{Tone::good, Tone::bad, Tone::unsure};
  Document document{
      .title = fmt::format("gridfit gate: {}, for {} against {}", to_string(verdict.decision),
                           shortened(verdict.head.name, 100), shortened(verdict.base.name, 100)),
      .context = {"Base: " + shown(verdict.base), "Head: " + shown(verdict.head)},
      .findings = findings_of(verdict),
      .notes = verdict.notes,
      .picker = result_picker(verdict),
      .tone = tones[static_cast<std::size_t>(verdict.decision)]};
  document.tables.push_back(table_of(verdict, format));
  if (const std::size_t hidden = verdict.rows.size() - document.tables[0].rows.size();
      hidden > 0 && verdict.is_of_traces) {
    document.notes.push_back(fmt::format(
        "{} that lost or won less time are not shown: --format html or csv has them all.",
        counted(hidden, "row")));
  }
  if (!verdict.device.empty()) document.context.push_back(verdict.device + ".");
  if (verdict.has_cpu_times) document.context.emplace_back(protocol::cpu_note);
  if (verdict.basis != Basis::exact) document.notes.push_back(grounds(verdict));
  return document;
}

void write_json(JsonWriter& json, const Verdict& verdict) {
  json.field("verdict", to_string(verdict.decision));
  json.field("summary", summary(verdict));
  json.field("next_step", next_step(verdict));
  write_origin(json, "base", verdict.base);
  write_origin(json, "head", verdict.head);
  json.field("device", verdict.device);
  json.field("noise_from", to_string(verdict.basis));
  json.field("grounds", grounds(verdict));
  json.field("detectable_slowdown", detectable_slowdown(verdict));
  json.field("problems", verdict.problems);
  json.field("warnings", verdict.warnings);
  json.field("notes", verdict.notes);
  json.field("repetitions_needed", verdict.most(&Judgement::repetitions_needed));
  json.field("runs_needed", verdict.most(&Judgement::runs_needed));
  if (verdict.has_cpu_times) json.field("note", protocol::cpu_note);
  json.objects("rows", verdict.rows, [&](const Judgement& row) { write_judgement(json, row); });
}

}  // namespace gridfit::tools
