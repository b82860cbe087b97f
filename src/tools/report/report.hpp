#pragma once

#include "tools/document/document.hpp"
#include "tools/report/comparison.hpp"

namespace gridfit::tools {

/// For CSV, one table of plain numbers. For HTML, with charts.
Document report(const Results& results, Format format);

/// A launch log's kernels, by their idle blocks.
Document report_log(const Results& log, Format format);
std::vector<const KernelCounts*> by_idle_blocks(const Results& log);

/// The findings, every row with its comparison, and the prices of idle blocks.
std::string report_as_json(const Results& results);

Table flat_table(const Results& results, const std::vector<Series>& all);
std::string charts_json(const std::vector<Series>& all);

/// In GB/s, from the number `bytes_key`. Empty if the row lacks it.
std::optional<double> rate_of(const Row& row, std::string_view bytes_key);

}  // namespace gridfit::tools
