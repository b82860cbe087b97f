#include "tools/report/report.hpp"

#include "tools/cli/output.hpp"
#include "tools/support/text.hpp"

namespace gridfit::tools::cli {
namespace {

Exit run_report(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all("RESULTS");
  if (paths.empty()) fail("give a results file, or a folder of shards");
  const Destination destination(arguments, paths);
  const Results results = read_results(paths);
  if (results.rows.empty() && results.problems.empty()) fail("{}: it holds no rows", paths.front());
  for (const std::string& problem : results.problems) warn(problem);
  destination.deliver(destination.wants_json()
                          ? report_as_json(results)
                          : render(report(results, destination.format()), destination.format()));
  return Exit::success;
}

}  // namespace

Command report_command() {
  return {"report",
          "Show results as a table, Markdown, CSV or a page with charts",
          {"gridfit report results.json --format html --out report.html"},
          Options{{"RESULTS", "PATH...", "Results files, launch logs, or folders of either"}} +
              format_options(),
          run_report};
}

}  // namespace gridfit::tools::cli
