// The report as plain numbers: for CSV, JSON and the page's charts.

#include "protocol/messages.hpp"
#include "tools/report/report.hpp"
#include "tools/results/kernel_counts_json.hpp"
#include "tools/support/json.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace gridfit::tools {
namespace {

constexpr std::array count_keys{
    "size",         "n",           "capacity", "grid",  "block",    "max_blocks_per_cu",
    "waves_per_cu", "idle_blocks", "trips",    "wrong", "unsettled"};

/// Tells `visit` each field's key and its text or number. A number that is not finite is absent.
template <class Visit>
void for_each_field(const Group& group, const Entry& entry, Visit&& visit) {
  const Row& row = *entry.row;
  const Shift shift = entry.shift.value_or(Shift{NAN});
  visit("name", row.name);
  visit("kernel", row.labels.get("kernel"));
  visit("policy", entry.policy);
  visit("timing", row.labels.get("timing"));
  for (const char* key : count_keys) visit(key, row.numbers.get(key, NAN));
  visit("samples", row.is_measured() ? row.sample_count() : 0);
  visit("time_ns", row.is_measured() ? row.typical_ns() : NAN);
  visit("metric", row.is_measured() && !row.metrics.empty() ? row.typical() : NAN);
  visit("spread", row.times.size() > 1 ? spread(row.figures()) : NAN);
  visit("gb_per_second", rate_of(row, "bytes").value_or(NAN));
  visit("algbw", rate_of(row, "algbw_bytes").value_or(NAN));
  visit("busbw", rate_of(row, "busbw_bytes").value_or(NAN));
  visit("reference", entry.shift ? group.reference : std::string());
  visit("change", shift.estimate);
  visit("change_low", std::isfinite(shift.high) ? shift.low : NAN);
  visit("change_high", shift.high);
  visit("is_clear", !entry.shift ? NAN : entry.is_clear ? 1.0 : 0.0);
  visit("status", std::string(to_string(row.status)));
  visit("message", row.message);
}

template <class Value>
constexpr bool is_text = std::is_same_v<std::decay_t<Value>, std::string>;

Json point_json(const Entry& entry) {
  const Row& row = *entry.row;
  const double typical = row.typical();
  const bool has_samples = !row.times.empty();
  Json point = object_of_size(6);
  point["policy"] = entry.policy;
  point["median"] = typical;
  point["low"] = has_samples ? quantile(row.figures(), 0.25) : typical;
  point["high"] = has_samples ? quantile(row.figures(), 0.75) : typical;
  point["cost"] = row.higher_is_better() ? 1 / typical : typical;
  if (row.numbers.get("grid") > 0)
    point["idleShare"] = row.numbers.get("idle_blocks") / row.numbers.get("grid");
  return point;
}

/// Caps in order, and then the policies that have no number.
std::vector<const Entry*> charted(const Group& group) {
  std::vector<const Entry*> entries;
  for (const Entry& entry : group.entries) {
    if (entry.row->is_measured() && entry.row->typical() > 0 && entry.policy != "memcpy")
      entries.push_back(&entry);
  }
  std::ranges::stable_sort(
      entries, {}, [](const Entry* entry) { return to_whole(entry->policy).value_or(UINT64_MAX); });
  return entries;
}

}  // namespace

Table flat_table(const Results& results, const std::vector<Series>& all) {
  Table table;
  const Row blank;
  for_each_field({}, {&blank}, [&](const char* key, const auto& value) {
    table.columns.push_back(is_text<decltype(value)> ? text_column(key) : Column{key});
  });
  table.columns.insert(table.columns.end(), {text_column("device"), text_column("note")});
  const std::string device = describe_device(results.context);
  const std::string note = results.is_from_cpu_platform() ? protocol::cpu_note : "";
  for (const Series& series : all) {
    for (const Group& group : series.groups) {
      for (const Entry& entry : group.entries) {
        std::vector<std::string>& cells = table.rows.emplace_back();
        cells.reserve(table.columns.size());
        for_each_field(group, entry, [&](const char*, const auto& value) {
          if constexpr (is_text<decltype(value)>) {
            cells.push_back(value);
          } else {
            cells.push_back(std::isfinite(value) ? fmt::to_string(value) : "");
          }
        });
        cells.insert(cells.end(), {device, note});
      }
    }
  }
  return table;
}

std::string charts_json(const std::vector<Series>& all) {
  JsonArray charts;
  for (const Series& series : all) {
    if (series.name.empty()) continue;
    Json sizes = Json::array();
    bool is_time = true;
    for (const Group& group : series.groups) {
      Json points = Json::array();
      for (const Entry* entry : charted(group)) {
        points.push_back(point_json(*entry));
        is_time = entry->row->metrics.empty();
      }
      if (!points.empty()) sizes.push_back({{"label", group.label}, {"points", std::move(points)}});
    }
    if (!sizes.empty())
      charts.add({{"title", series.name}, {"isTime", is_time}, {"sizes", std::move(sizes)}});
  }
  return charts.empty() ? "" : charts.take();
}

std::string report_as_json(const Results& results) {
  const std::vector<Series> all = compare_policies(results);
  Json head{{"context", Json::object()},
            {"problems", results.problems},
            {"findings", findings_of(all)},
            {"idle_block_prices", Json::array()}};
  for (const auto& [key, value] : results.context) head["context"][key] = value;
  if (results.is_from_cpu_platform()) head["context"]["note"] = protocol::cpu_note;
  for (const auto& [name, price] : idle_prices(all)) {
    head["idle_block_prices"].push_back(
        {{"name", name}, {"ns", price.estimate}, {"low_ns", price.low}, {"high_ns", price.high}});
  }
  if (results.is_launch_log()) {
    head["findings"] = report_log(results, Format::table).findings;
    for (const KernelCounts* kernel : by_idle_blocks(results))
      head["kernels"].push_back(to_json(*kernel, {{"name", kernel->shown_name()}}));
  }
  JsonArray rows;
  for (const Series& series : all) {
    for (const Group& group : series.groups) {
      for (const Entry& entry : group.entries) {
        Json row = object_of_size(24);
        for_each_field(group, entry, [&](const char* key, const auto& value) {
          if constexpr (is_text<decltype(value)>) {
            if (!value.empty()) row[key] = value;
          } else {
            if (std::isfinite(value)) row[key] = json_number(value);
          }
        });
        rows.add(row);
      }
    }
  }
  return open_with_key(head, "rows") + rows.take() + "\n}\n";
}

}  // namespace gridfit::tools
