// An application's kernels under each cap, against the program as it stands.

#include "tools/report/application.hpp"

#include "tools/support/text.hpp"

#include <algorithm>

namespace gridfit::tools {
namespace {

constexpr double least_gain = 0.01;

/// One kernel under one cap.
struct CappedKernel {
  const Row& row;
  const KernelCounts& kernel;
  const KernelCounts& own;

  const KernelTime& time() const { return *kernel.time; }
  bool is_own() const { return &kernel == &own; }
  bool has_own_grids() const {
    return kernel.blocks == own.blocks && kernel.min_grid == own.min_grid &&
           kernel.max_grid == own.max_grid;
  }
  bool is_compared() const { return !has_own_grids() && time().remark.empty(); }
  double change(double margins = 0) const {
    return std::max((time().extra_ns + margins * time().margin_ns) / time().own_ns, -1.0);
  }
  bool is_better() const { return is_compared() && change(1) < 0 && change() <= -least_gain; }
};

/// The kernels with the most time come first, each with the program's own cap first.
std::vector<CappedKernel> lines_of(const Rows& rows) {
  const auto stands = std::ranges::find_if(rows, [](const Row& row) {
    return row.variant.timing == Timing::run && row.variant.policy == GridPolicy::Kind::by_default;
  });
  if (stands == rows.end()) return {};
  std::unordered_map<std::string_view, const KernelCounts*> own;
  std::vector<CappedKernel> lines;
  for (const KernelCounts& kernel : stands->kernels) {
    if (!kernel.time) continue;
    own[kernel.kernel] = &kernel;
    lines.push_back({*stands, kernel, kernel});
  }
  for (const Row& row : rows) {
    for (const KernelCounts& kernel : row.kernels) {
      const auto base = own.find(kernel.kernel);
      if (&row != &*stands && kernel.time && base != own.end())
        lines.push_back({row, kernel, *base->second});
    }
  }
  std::vector<const CappedKernel*> order;
  order.reserve(lines.size());
  for (const CappedKernel& line : lines) order.push_back(&line);
  std::ranges::stable_sort(order, {}, [](const CappedKernel* line) {
    return std::pair(-line->own.time->share, std::string_view(line->own.kernel));
  });
  std::vector<CappedKernel> sorted;
  sorted.reserve(lines.size());
  for (const CappedKernel* line : order) sorted.push_back(*line);
  return sorted;
}

std::string remark_on(const CappedKernel& line) {
  if (line.is_own()) return line.time().remark;
  if (line.has_own_grids()) return "the cap never changed a grid";
  if (!line.is_compared())
    return line.time().remark == line.own.time->remark ? "" : line.time().remark;
  return line.is_better() ? "better" : line.change(-1) > 0 ? "worse" : "";
}

std::vector<std::string> kernel_cells(const CappedKernel& line) {
  const KernelTime& time = line.time();
  const bool has_time = line.is_own() ? time.own_ns > 0 : line.is_compared();
  return {line.is_own() ? shortened(line.kernel.shown_name(), 60) : "",
          line.is_own() ? std::to_string(line.kernel.launches) : "",
          line.is_own() && has_time ? fmt::format("{:.1f}%", 100 * time.share) : "",
          line.row.variant.policy.name(),
          line.kernel.watched() > 0 ? std::to_string(line.kernel.idle_blocks) : "unknown",
          has_time ? format_time(time.own_ns + time.extra_ns) : "",
          line.is_compared() ? format_change(line.change()) : "",
          line.is_compared()
              ? format_change(line.change(-1)) + " to " + format_change(line.change(1))
              : "",
          remark_on(line)};
}

std::string advice_for(const std::vector<CappedKernel>& lines, const RunContext& context) {
  const std::string tune = "gridfit tune --out profile.json -- " + context.executable;
  if (std::ranges::all_of(lines, &CappedKernel::has_own_grids))
    return "Next: try lower caps, such as --blocks-per-cu 1,2,4, or a larger input.";
  const CappedKernel* best = nullptr;
  for (const CappedKernel& line : lines) {
    if (line.is_better() && (best == nullptr || line.time().extra_ns < best->time().extra_ns))
      best = &line;
  }
  if (best == nullptr)
    return "No kernel is clearly faster under these caps, so keep its own, or try more: " + tune;
  return fmt::format(
      "The most to win is in {}, whose time changes by {} under cap {}. To give each kernel its "
      "best cap, and see what the whole program gains: {}",
      shortened(best->kernel.shown_name(), 60), format_change(best->change()),
      best->row.variant.policy.name(), tune);
}

}  // namespace

void add_application(Document& document, const Run& run) {
  const auto is_unchecked = [](const Row& row) {
    return row.variant.timing == Timing::run && row.status == Status::ok && !row.facts.wrong;
  };
  if (std::ranges::any_of(run.rows, is_unchecked))
    document.context.emplace_back(unchecked_answers_note);
  const std::vector<CappedKernel> lines = lines_of(run.rows);
  if (lines.empty()) return;
  Table table{"Kernels by their share of GPU time, in one watched run",
              {text_column("kernel"),
               {"launches"},
               {"share"},
               {"cap"},
               {"idle blocks"},
               {"time"},
               {"change"},
               {"95% interval"},
               text_column("")}};
  for (const CappedKernel& line : lines) table.rows.push_back(kernel_cells(line));
  table.prune();
  document.tables.push_back(std::move(table));
  document.findings.push_back(advice_for(lines, run.context));
}

}  // namespace gridfit::tools
