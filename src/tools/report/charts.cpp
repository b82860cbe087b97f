// The data that document/charts.js draws.

#include "tools/report/report.hpp"
#include "tools/support/json_writer.hpp"

#include <algorithm>

namespace gridfit::tools {
namespace {

bool is_charted(const Entry& entry) {
  return entry.row->is_measured() && entry.row->typical() > 0 &&
         entry.policy() != GridPolicy::Kind::memcpy;
}

bool has_points(const Group& group) { return std::ranges::any_of(group.entries, is_charted); }

double typical_cost(const Row& row) {
  return row.figures_goal() == Goal::higher_metric ? 1 / row.typical() : row.typical();
}

void write_points(JsonWriter& json, const Group& group) {
  std::vector<const Row*> rows;
  for (const Entry& entry : group.entries) {
    if (is_charted(entry)) rows.push_back(entry.row);
  }
  // Caps in order, and then the policies that have no number.
  std::ranges::stable_sort(rows, {}, [](const Row* row) {
    return row->variant.policy.is_capped() ? row->variant.policy.cap().value : INT64_MAX;
  });
  const Row* const best =
      std::ranges::min(rows, {}, [](const Row* row) { return typical_cost(*row); });
  const auto has_best_grids = [&](const Row* row) { return launch_the_same_grids(*best, *row); };
  const bool best_is_tied = std::ranges::count_if(rows, has_best_grids) > 1;
  json.objects("points", rows, [&](const Row* row) {
    const double typical = row->typical();
    json.field("policy", row->variant.policy.name());
    json.field("median", typical);
    json.field("low", row->times.empty() ? typical : quantile(row->figures(), 0.25));
    json.field("high", row->times.empty() ? typical : quantile(row->figures(), 0.75));
    json.field("cost", typical_cost(*row));
    if (best_is_tied && has_best_grids(row)) json.field("hasBestGrids", true);
    if (const auto grid = static_cast<double>(row->facts.grid.value_or(0)); grid > 0)
      json.field("idleShare", static_cast<double>(row->facts.idle_blocks.value_or(0)) / grid);
  });
}

}  // namespace

std::string charts_json(const std::vector<Series>& all) {
  std::vector<const Series*> charted;
  for (const Series& series : all) {
    if (!series.name.empty() && std::ranges::any_of(series.groups, has_points))
      charted.push_back(&series);
  }
  if (charted.empty()) return "";
  return json_text([&](JsonWriter& json) {
    json.objects("experiments", charted, [&](const Series* series) {
      std::vector<const Group*> groups;
      for (const Group& group : series->groups) {
        if (has_points(group)) groups.push_back(&group);
      }
      json.field("title", series->name);
      json.field("isTime",
                 std::ranges::find_if(groups.front()->entries, is_charted)->row->metrics.empty());
      json.objects("sizes", groups, [&](const Group* group) {
        json.field("label", group->label);
        write_points(json, *group);
      });
    });
  });
}

}  // namespace gridfit::tools
