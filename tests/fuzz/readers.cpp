#include "fuzz/readers.hpp"

#include "tools/audit/agents.hpp"
#include "tools/audit/present.hpp"
#include "tools/gate/present.hpp"
#include "tools/inspect/present.hpp"
#include "tools/report/report.hpp"
#include "tools/runner/spec.hpp"
#include "tools/tune/present.hpp"

#include <stdexcept>

namespace gridfit::tools {
namespace {

void use_results(const Results& results) {
  for (const Format format : {Format::table, Format::markdown, Format::csv, Format::html})
    render(report(results, format), format);
  report_as_json(results);
  for (const Measure measure : {Measure::times, Measure::counts})
    render_text(present(gate(results, results, {measure}), Format::table));
  const Tuning tuning = tune(results);
  if (!tuning.choices.empty()) to_json(updated({}, tuning));
}

void use_spec(const std::string& path) {
  SpecSource source;
  source.read_file(path);
  protocol::Description program{.platform = "amd", .devices = {{"", "gfx942", 304, 64}}};
  for (const char* name : {"saxpy", "sum"})
    program.benchmarks.push_back({name, {"float", "double"}});
  protocol::expand(source.resolve("gfx942", 304), program);
}

}  // namespace

void read_as(std::string_view kind, const std::string& path) {
  if (kind == "binary") {
    write_json(inspect({path}, {}).kernels, [](std::string_view) {});
  } else if (kind == "trace") {
    to_json(audit(path, {}));
    render_text(present(audit(path, {device_named("mi300x")}), Format::table, 0));
  } else if (kind == "agents") {
    read_agents(path);
  } else if (kind == "results") {
    use_results(read_results({path}));
  } else if (kind == "spec") {
    use_spec(path);
  } else if (kind == "profile") {
    to_json(read_profile(path));
  } else {
    throw std::invalid_argument("no such kind of input");
  }
}

}  // namespace gridfit::tools
