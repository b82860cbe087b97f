#include "tools/gate/present.hpp"

#include "core/names.hpp"
#include "protocol/messages.hpp"
#include "tools/support/json.hpp"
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

std::uint64_t repetitions_needed(const Ruling& ruling) {
  std::uint64_t most = 0;
  for (const Judgement& row : ruling.rows) most = std::max(most, row.repetitions_needed);
  return most;
}

/// "fail: 1 regressed, 49 passed"
std::string summary(const Ruling& ruling) {
  std::vector<std::string> parts;
  for (const Outcome outcome : outcomes) {
    const std::size_t count = ruling.count(outcome);
    if (count > 0)
      parts.push_back(
          fmt::format("{} {}", count, outcome == Outcome::passed ? "passed" : to_string(outcome)));
  }
  if (parts.empty()) parts.emplace_back("no rows");
  return fmt::format("{}: {}", to_string(ruling.verdict), fmt::join(parts, ", "));
}

std::vector<std::string> cells_of(const Judgement& row, bool as_numbers) {
  const auto change = [&](double value) {
    return !row.shift || !std::isfinite(value) ? ""
           : as_numbers                        ? fmt::to_string(value)
                                               : format_change(value);
  };
  const Shift shift = row.shift.value_or(Shift());
  const bool is_bounded = std::isfinite(shift.high);
  return {std::string(to_string(row.outcome)),
          as_numbers ? row.name : detail::demangle(row.name),
          row.base,
          row.head,
          change(shift.estimate),
          is_bounded ? change(shift.low) : "",
          change(shift.high),
          change(row.threshold),
          row.reason};
}

}  // namespace

Document present(const Ruling& ruling, Format format) {
  Document document{"gridfit gate"};
  if (!ruling.device.empty()) document.context.push_back(ruling.device + ".");
  if (ruling.has_cpu_times) document.context.emplace_back(protocol::cpu_note);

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
                            ruling.count(Outcome::passed) <= most_passes_shown;
  for (const Judgement& row : ruling.rows) {
    if (shows_passes || row.outcome != Outcome::passed || !row.compares_idle_blocks)
      table.rows.push_back(cells_of(row, format == Format::csv));
  }
  if (format != Format::csv) {
    table.prune();
  } else if (ruling.has_cpu_times) {
    table.columns.push_back(text_column("note"));
    for (auto& cells : table.rows) cells.emplace_back(protocol::cpu_note);
  }
  document.tables.push_back(std::move(table));

  document.notes = ruling.notes;

  std::string verdict = "Verdict " + summary(ruling) + ".";
  if (const std::uint64_t needed = repetitions_needed(ruling);
      needed > 0 && ruling.verdict != Verdict::fail) {
    verdict += fmt::format(" About {} repetitions a side would decide it.", needed);
  }
  document.findings.push_back(verdict);
  for (const std::string& problem : ruling.problems)
    document.findings.push_back("It cannot pass: " + problem + ".");
  return document;
}

std::string to_json(const Ruling& ruling) {
  Json head{{"verdict", to_string(ruling.verdict)},
            {"summary", summary(ruling)},
            {"device", ruling.device},
            {"problems", ruling.problems},
            {"notes", ruling.notes},
            {"repetitions_needed", repetitions_needed(ruling)}};
  if (ruling.has_cpu_times) head["note"] = protocol::cpu_note;
  JsonArray rows;
  for (const Judgement& row : ruling.rows) {
    Json json{{"name", row.name},
              {"result", to_string(row.outcome)},
              {"base", row.base},
              {"head", row.head},
              {"reason", row.reason}};
    if (!row.compares_idle_blocks) json["idle_blocks_compared"] = false;
    if (row.shift) {
      json.update({{"change", row.shift->estimate},
                   {"change_low", row.shift->low},
                   {"change_high", row.shift->high},
                   {"upper_bound", row.shift->upper_bound},
                   {"p_value", row.shift->p_larger},
                   {"threshold", row.threshold},
                   {"repetitions_needed", row.repetitions_needed}});
    }
    rows.add(json);
  }
  return open_with_key(head, "rows") + rows.take() + "\n}\n";
}

}  // namespace gridfit::tools
