#include "protocol/messages.hpp"
#include "tools/report/report.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <cmath>

namespace gridfit::tools {
namespace {

std::string share(std::uint64_t part, std::uint64_t whole) {
  // Rounded down, so that 100% means that no block worked.
  const auto tenths = static_cast<double>(part) * 1000 / static_cast<double>(std::max(whole, part));
  return whole == 0 ? "" : fmt::format("{:.1f}", std::floor(tenths) / 10);
}

std::vector<std::string> log_cells(const KernelCounts& kernel, Format format) {
  const auto unless_zero = [](std::uint64_t n) { return n == 0 ? "" : std::to_string(n); };
  const bool is_csv = format == Format::csv;
  return {kernel.watched() > 0 ? std::to_string(kernel.idle_blocks) : (is_csv ? "" : "unknown"),
          kernel.unwatched == 0 ? share(kernel.idle_blocks, kernel.blocks) : "",
          std::to_string(kernel.blocks),
          std::to_string(kernel.launches),
          std::to_string(kernel.min_grid),
          std::to_string(kernel.max_grid),
          kernel.max_trips ? std::to_string(*kernel.max_trips) : "",
          unless_zero(kernel.unwatched),
          unless_zero(kernel.profile_misses),
          kernel.drops_work.value_or(false) ? "yes" : "",
          kernel.shown_name()};
}

std::string idle_finding(const std::vector<const KernelCounts*>& kernels) {
  KernelCounts all;
  for (const KernelCounts* kernel : kernels) all.add(*kernel);
  if (all.launches == 0) return "Nothing was launched.";
  if (all.watched() == 0) return "No launch was watched, so the idle blocks are not known.";
  const std::string rest = all.unwatched == 0
                               ? ""
                               : fmt::format(" That leaves out {} unwatched of {} launches.",
                                             all.unwatched, all.launches);
  if (all.idle_blocks == 0) return "No block was idle." + rest;
  const KernelCounts& worst = *kernels.front();
  return fmt::format("{} of {} blocks were idle ({}%), {} of them in {}.{}", all.idle_blocks,
                     all.blocks, share(all.idle_blocks, all.blocks), worst.idle_blocks,
                     shortened(worst.shown_name(), 200), rest);
}

}  // namespace

std::vector<const KernelCounts*> by_idle_blocks(const Results& log) {
  std::vector<const KernelCounts*> kernels;
  kernels.reserve(log.rows.size());
  for (const Row& row : log.rows) kernels.push_back(&row.kernels.front());
  // A kernel that was not watched may have idle blocks, so it goes before those with none.
  std::ranges::stable_sort(kernels, std::greater(), [](const KernelCounts* kernel) {
    return std::tuple(kernel->idle_blocks, kernel->unwatched > 0, kernel->blocks);
  });
  return kernels;
}

Document report_log(const Results& log, Format format) {
  Document document{"gridfit report"};
  Table& table = document.tables.emplace_back(Table{"Kernels by idle blocks",
                                                    {{"idle blocks"},
                                                     {"idle %"},
                                                     {"blocks"},
                                                     {"launches"},
                                                     {"min grid"},
                                                     {"max grid"},
                                                     {"max trips"},
                                                     {"unwatched"},
                                                     {"profile misses"},
                                                     text_column("drops work"),
                                                     text_column("name")}});
  const std::vector<const KernelCounts*> kernels = by_idle_blocks(log);
  for (const KernelCounts* kernel : kernels) table.rows.push_back(log_cells(*kernel, format));
  if (format == Format::csv) return document;

  table.prune();
  document.context.push_back(describe_device(log.context) + ".");
  for (const std::string& problem : log.problems)
    document.findings.push_back("Incomplete: " + problem + ".");
  for (const KernelCounts* kernel : kernels) {
    const std::string name = shortened(kernel->shown_name(), 200);
    if (kernel->drops_work.value_or(false))
      document.findings.push_back(fmt::format("{} {}.", name, protocol::drops_work));
    if (kernel->unwatched > 0)
      document.notes.push_back(fmt::format("Unwatched in {}: {}.", name, kernel->unwatched_reason));
  }
  document.findings.push_back(idle_finding(kernels));
  return document;
}

}  // namespace gridfit::tools
