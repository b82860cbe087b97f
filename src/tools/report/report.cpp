#include "tools/report/report.hpp"

#include "protocol/messages.hpp"
#include "tools/report/application.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace gridfit::tools {
namespace {

std::string count_cell(std::optional<std::uint64_t> count) {
  return count ? std::to_string(*count) : "";
}

std::string figure_cell(std::optional<double> figure) {
  if (!figure) return "";
  const double size = std::abs(*figure);
  return size < 0.01 && size > 0 ? fmt::format("{:.1e}", *figure)
                                 : fmt::format("{:.{}f}", *figure,
                                               size < 10    ? 2
                                               : size < 100 ? 1
                                                            : 0);
}

std::string remark(const Entry& entry) {
  const Row& row = *entry.row;
  if (row.status != Status::ok) return std::string(to_string(row.status));
  std::string text = !entry.is_clear ? "" : entry.shift->estimate < 0 ? "better" : "worse";
  if (entry.has_reference_grids) text = "same grid";
  if (row.is_unsettled) text += text.empty() ? "unsettled" : ", unsettled";
  return text;
}

std::vector<std::string> cells_of(const Group& group, const Entry& entry) {
  const Row& row = *entry.row;
  const bool is_collective = row.facts.algbw_bytes.has_value();
  const Shift change = entry.shift ? entry.change() : Shift();
  const bool is_bounded = entry.shift && std::isfinite(entry.shift->high);
  const bool is_reference = group.entries.size() > 1 && entry.policy() == group.reference;
  return {group.label,
          entry.policy().name(),
          count_cell(row.facts.launches),
          count_cell(row.facts.blocks),
          count_cell(row.facts.grid),
          figure_cell(row.facts.waves_per_cu),
          count_cell(row.facts.idle_blocks),
          count_cell(row.facts.trips),
          row.is_measured() ? format_time(row.typical_ns()) : "",
          row.is_measured() && !row.metrics.empty() ? fmt::format("{:.6g}", row.typical()) : "",
          row.times.size() > 1 ? fmt::format("{:.1f}%", 100 * spread(row.figures())) : "",
          is_collective ? "" : figure_cell(row.rate(row.facts.bytes)),
          figure_cell(row.rate(row.facts.algbw_bytes)),
          figure_cell(row.rate(row.facts.busbw_bytes)),
          is_collective ? count_cell(row.facts.wrong) : "",
          entry.shift    ? format_change(change.estimate)
          : is_reference ? "base"
                         : "",
          is_bounded ? format_change(change.low) + " to " + format_change(change.high) : "",
          remark(entry)};
}

Table series_table(const Series& series) {
  Table table{series.name,
              {series.name.empty() ? text_column("name") : Column{"size"},
               {"policy"},
               {"launches"},
               {"blocks"},
               {"grid"},
               {"waves/CU"},
               {"idle"},
               {"trips"},
               {"time"},
               {"metric"},
               {"spread"},
               {"GB/s"},
               {"algbw"},
               {"busbw"},
               {"wrong"},
               {"change"},
               {"95% interval"},
               text_column("")}};
  for (const Group& group : series.groups) {
    for (const Entry& entry : group.entries) table.rows.push_back(cells_of(group, entry));
  }
  table.prune();
  return table;
}

Table price_table(const std::vector<Series>& all) {
  Table table{"The price of an idle block",
              {text_column("case"), {"ns per block"}, {"95% interval"}}};
  for (const IdlePrice& each : idle_prices(all)) {
    const Interval& price = each.ns_per_block;
    table.rows.push_back({each.name, figure_cell(price.estimate),
                          std::isfinite(price.low)
                              ? figure_cell(price.low) + " to " + figure_cell(price.high)
                              : "needs 6 samples"});
  }
  return table;
}

Table peer_table(const std::vector<Series>& all) {
  Table table{"Against the peer library and a device-to-device copy",
              {text_column("case"),
               {"policy"},
               {"times the peer's speed"},
               {"share of the copy's bandwidth"}}};
  for (const Series& series : all) {
    for (const Group& group : series.groups) {
      const Entry* const peer = group.find(GridPolicy::Kind::peer);
      const Entry* const copy = group.find(GridPolicy::Kind::memcpy);
      if (peer == nullptr && copy == nullptr) continue;
      const std::optional<double> ceiling =
          copy == nullptr ? std::nullopt : copy->row->rate(copy->row->facts.bytes);
      for (const Entry& ours : group.entries) {
        if (&ours == peer || &ours == copy || !ours.row->is_measured()) continue;
        const std::optional<double> rate = ours.row->rate(ours.row->facts.bytes);
        table.rows.push_back(
            {group.name, ours.policy().name(),
             peer == nullptr ? "" : figure_cell(peer->row->typical() / ours.row->typical()),
             rate && ceiling ? fmt::format("{:.0f}%", 100 * *rate / *ceiling) : ""});
      }
    }
  }
  table.prune();
  return table;
}

/// The cpu platform's grids are the real device's, so the cost of their idle blocks has a bound.
void add_idle_costs(Document& document, const Results& results, const IdleCosts& costs) {
  std::map<GridPolicy, std::pair<const Row*, IdleCost>> dearest;
  bool any_without_figure = false;
  for (const Row& row : results.rows) {
    if (row.facts.idle_blocks.value_or(0) == 0) continue;
    const std::optional<IdleCost> cost = costs.of(row, results.context.device);
    any_without_figure |= !cost;
    if (!cost) continue;
    auto& kept = dearest[row.variant.policy];
    if (kept.first == nullptr || cost->ns > kept.second.ns) kept = {&row, *cost};
  }
  if (any_without_figure) document.notes.emplace_back(no_idle_cost);
  if (dearest.empty()) return;

  const auto& [worst, its_cost] = std::ranges::max_element(dearest, {}, [](const auto& each) {
                                    return each.second.second.ns;
                                  })->second;
  const char* const per = worst->kernels.empty() ? "a launch" : "a run";
  document.findings.push_back(
      fmt::format("On the real device, the idle blocks of policy {} cost {}.",
                  worst->variant.policy.name(), its_cost.in_words(per)));
  Table& table = document.tables.emplace_back(
      Table{fmt::format("What idle blocks can cost {} on the real device", per),
            {{"policy"}, {"most idle blocks"}, {"at most about"}, text_column("from")}});
  for (const auto& [policy, found] : dearest) {
    table.rows.push_back({policy.name(), std::to_string(*found.first->facts.idle_blocks),
                          format_bound(found.second.ns), found.second.origin});
  }
}

/// Rows that were skipped or failed for the same reason share a note.
void add_notes(Document& document, const Results& results) {
  std::map<std::pair<Status, std::string>, std::pair<const Row*, std::size_t>> reasons;
  bool any_unsettled = false;
  bool any_host_gaps = false;
  for (const Row& row : results.rows) {
    if (row.status != Status::ok)
      ++reasons.try_emplace({row.status, row.message}, &row, 0).first->second.second;
    any_unsettled |= row.is_unsettled;
    any_host_gaps |= row.facts.includes_host_gaps;
  }
  for (const auto& [reason, rows] : reasons) {
    const std::string more = rows.second > 1 ? " and " + counted(rows.second - 1, "more row") : "";
    document.notes.push_back(
        fmt::format("{}{} {}: {}", rows.first->name, more, to_string(reason.first), reason.second));
  }
  if (any_unsettled)
    document.notes.emplace_back(
        "An unsettled row's median was still not known to 1% when sampling stopped.");
  if (any_host_gaps)
    document.notes.emplace_back(
        "Some launches wait for the device, so their times include the host's gaps.");
}

}  // namespace

std::optional<IdleCost> idle_cost_of(const Row& row, const RunDevice& device,
                                     const IdleCosts& costs) {
  return device.is_cpu_platform() ? costs.of(row, device) : std::nullopt;
}

Document report(const Results& results, Format format, const IdleCosts& costs) {
  const RunDevice& device = results.context.device;
  const std::vector<Series> all = compare_policies(results);
  Document document{"gridfit report"};
  if (format == Format::csv) {
    document.tables.push_back(flat_table(device, all, costs));
    return document;
  }
  if (!device.description().empty()) document.context.push_back(device.description() + ".");
  if (device.is_cpu_platform()) document.context.emplace_back(protocol::cpu_note);

  for (const std::string& problem : results.problems)
    document.findings.push_back("Incomplete: " + problem + ".");
  if (const auto failed = std::ranges::count(results.rows, Status::failed, &Row::status)) {
    document.findings.push_back(counted(failed, "row") + " failed.");
  }
  for (std::string& finding : findings_of(all)) document.findings.push_back(std::move(finding));
  if (document.findings.empty())
    document.findings.emplace_back(
        "No case was measured under two policies, so nothing is compared.");

  for (const Series& series : all) document.tables.push_back(series_table(series));
  document.tables.push_back(price_table(all));
  if (device.is_cpu_platform()) add_idle_costs(document, results, costs);
  document.tables.push_back(peer_table(all));
  add_application(document, results);
  add_notes(document, results);
  if (format == Format::html) document.charts = charts_json(all);
  return document;
}

}  // namespace gridfit::tools
