// Gives each kernel of a log or an application a row, and pairs the kernels that have no name.

#include "tools/gate/gate.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <unordered_set>

namespace gridfit::tools {
namespace {

bool has_kernels(const Results& results) {
  return std::ranges::any_of(results.rows, [](const Row& row) { return !row.kernels.empty(); });
}

void split_applications(Results& results) {
  std::vector<Row> rows;
  for (Row& row : results.rows) {
    // A run that failed in another way may not have launched everything.
    const bool is_whole = row.status == Status::ok || row.numbers.get("drops_work") != 0;
    if (row.kernels.empty() || !is_whole) {
      rows.push_back(std::move(row));
      continue;
    }
    for (const KernelCounts& kernel : row.kernels)
      rows.push_back({.name = row.name + "/" + kernel.shown_name(), .kernels = {kernel}});
  }
  results.rows = std::move(rows);
}

bool is_unnamed(const Row& row) { return row.kernels.front().is_unnamed(); }

/// Version 0.1 had no names for any kernel on the cpu platform, and only numbered them.
bool numbers_its_kernels(const Results& log) {
  return log.is_launch_log() && std::ranges::any_of(log.rows, [](const Row& row) {
           return is_unnamed(row) && row.kernels.front().order == 0;
         });
}

/// The kernels of `log` that `other` does not name, in the order of their first launches.
std::vector<Row*> unnamed_in(const Results& other, Results& log) {
  std::unordered_set<std::string_view> named;
  for (const Row& row : other.rows) {
    if (!is_unnamed(row)) named.insert(row.name);
  }
  std::vector<Row*> rows;
  for (Row& row : log.rows) {
    if (!named.contains(row.name)) rows.push_back(&row);
  }
  std::ranges::sort(rows, {}, [](const Row* row) {
    return std::tuple(row->kernels.front().order, row->name.size(), std::string_view(row->name));
  });
  return rows;
}

void lend_names(Results& older, Results& newer) {
  std::vector<Row*> numbered = unnamed_in(newer, older);
  std::erase_if(numbered, [](const Row* row) { return !is_unnamed(*row); });
  const std::vector<Row*> named = unnamed_in(older, newer);
  for (std::size_t i = 0; i < numbered.size(); ++i) {
    // One that is left over must not meet a kernel that only has its number.
    numbered[i]->name = i < named.size() ? named[i]->name : numbered[i]->name + " of the older log";
  }
}

}  // namespace

KernelRows rows_per_kernel(const Results& base, const Results& head) {
  KernelRows sides{base, head};
  if (!base.is_launch_log() || !head.is_launch_log()) {
    const bool both_have_kernels = has_kernels(base) && has_kernels(head);
    for (Results* side : {&sides.base, &sides.head}) {
      if (side->is_launch_log()) continue;
      if (both_have_kernels) split_applications(*side);
      if (both_have_kernels || !has_kernels(*side)) continue;
      for (Row& row : side->rows) row.kernels.clear();
      sides.notes.emplace_back(
          "One sweep has no counts per kernel, so an application's grid is a mean over its "
          "kernels.");
    }
    return sides;
  }
  const bool any_unnamed =
      std::ranges::any_of(base.rows, is_unnamed) || std::ranges::any_of(head.rows, is_unnamed);
  if (any_unnamed) {
    sides.notes.emplace_back(
        "Unnamed kernels are paired in the order of their first launches: give each a "
        "Policy::name.");
  }
  const auto has_order = [](const Results& log) {
    return log.rows.front().kernels.front().order > 0;
  };
  if (numbers_its_kernels(base) && has_order(head)) lend_names(sides.base, sides.head);
  if (numbers_its_kernels(head) && has_order(base)) lend_names(sides.head, sides.base);
  return sides;
}

}  // namespace gridfit::tools
