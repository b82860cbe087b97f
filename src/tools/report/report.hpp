#pragma once

#include "tools/document/document.hpp"
#include "tools/report/comparison.hpp"

namespace gridfit::tools {

/// For CSV, one table of plain numbers. For HTML, with charts.
Document report(const Results& results, Format format);

/// A launch log's kernels, by their idle blocks.
Document report(const LaunchLog& log, Format format);

/// The findings, every row with its comparison, and the prices of idle blocks.
void write_report(JsonWriter& json, const Results& results);
void write_report(JsonWriter& json, const LaunchLog& log);

Table flat_table(const RunDevice& device, const std::vector<Series>& all);

/// Empty if there is nothing to draw.
std::string charts_json(const std::vector<Series>& all);

}  // namespace gridfit::tools
