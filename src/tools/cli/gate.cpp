#include "tools/cli/output.hpp"
#include "tools/cli/workload.hpp"
#include "tools/gate/present.hpp"
#include "tools/gate/run.hpp"
#include "tools/support/output.hpp"
#include "tools/support/text.hpp"

#include <filesystem>

namespace gridfit::tools::cli {
namespace {

Options run_options() {
  return Options{
             {"--spec", "FILE", "With --run: what to run, as for sweep"},
             {"--save", "FOLDER", "With --run: write base.json, head.json and report.html here"}} +
         spec_options();
}

GateOptions options_of(const Arguments& arguments) {
  for (const char* flag : {"--counts", "--run", "--threshold", "--thresholds"})
    arguments.allow_one_of({"--resources", flag});
  GateOptions options;
  options.measure = arguments.has("--counts")      ? Measure::counts
                    : arguments.has("--resources") ? Measure::resources
                                                   : Measure::times;
  options.thresholds = Thresholds(parse_threshold(
      arguments.text("--threshold", arguments.has("--counts") ? "0%" : "3%"), "--threshold"));
  if (arguments.has("--thresholds")) options.thresholds.read_file(arguments.text("--thresholds"));
  options.allow_removed = arguments.has("--allow-removed");
  return options;
}

Sides run_programs(const Arguments& arguments, const GateOptions& options) {
  const SpecSource source = read_spec(arguments, arguments.text("--spec"));
  const std::filesystem::path folder = arguments.text("--save");
  if (!folder.empty()) {
    std::filesystem::create_directories(folder);
    check_writable(folder / "base.json");
  }
  BenchProgram base(arguments.text("BASE"), timeout_of(arguments));
  BenchProgram head(arguments.text("HEAD"), timeout_of(arguments));
  Sides sides = run_both(
      base, head,
      source.resolve(base.description().devices.front().arch,
                     base.description().devices.front().cus),
      options, progress_printer("--filter, a smaller --max-size, or fewer --blocks-per-cu"));
  if (!folder.empty()) {
    write_file(folder / "report.html",
               render_html(present(gate(sides.base, sides.head, options), Format::html)));
    write_file(folder / "base.json", to_json(sides.base));
    write_file(folder / "head.json", to_json(sides.head));
  }
  return sides;
}

Results read_side(const std::string& path, Measure measure) {
  if (measure == Measure::resources) return resources_of(path);
  return read_results({path});
}

Sides read_files(const Arguments& arguments, Measure measure) {
  for (const Option& option : run_options()) {
    if (arguments.has(option.name()))
      fail("{} needs --run, and two benchmark programs", option.name());
  }
  return {read_side(arguments.text("BASE"), measure), read_side(arguments.text("HEAD"), measure)};
}

Exit run_gate(const Arguments& arguments) {
  if (!arguments.has("HEAD")) fail("give two things to compare: gridfit gate BASE HEAD");
  const GateOptions options = options_of(arguments);
  const Destination destination(arguments, {arguments.text("BASE"), arguments.text("HEAD")});
  const Sides sides = arguments.has("--run") ? run_programs(arguments, options)
                                             : read_files(arguments, options.measure);
  const Ruling ruling = gate(sides.base, sides.head, options);
  destination.deliver(destination.wants_json()
                          ? to_json(ruling)
                          : render(present(ruling, destination.format()), destination.format()));
  return ruling.verdict == Verdict::pass   ? Exit::success
         : ruling.verdict == Verdict::fail ? Exit::failure
                                           : Exit::inconclusive;
}

}  // namespace

Command gate_command() {
  return {
      "gate",
      "Compare a base with a head, and pass, fail or say that it cannot tell",
      {"gridfit gate base.json head.json --threshold 5%",
       "gridfit gate --run base/gridfit-bench head/gridfit-bench",
       "gridfit gate --resources old/libkernels.so new/libkernels.so"},
      Options{{"BASE", "PATH", "Results, a folder of shards or a launch log"},
              {"HEAD", "PATH", "The same, after the change"},
              {"--threshold", "PERCENT", "How much slower a row may get (3%; 0% for --counts)"},
              {"--thresholds", "FILE", "JSON of names or patterns, each with its own threshold"},
              {"--allow-removed", "", "Rows may be missing from the head"},
              {"--counts", "", "Compare grids and idle blocks, which needs no GPU"},
              {"--resources", "", "Compare occupancy and scratch in two binaries"},
              {"--run", "", "BASE and HEAD are benchmark programs: run them in turn"}} +
          format_options() + run_options(),
      run_gate};
}

}  // namespace gridfit::tools::cli
