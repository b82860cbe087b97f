#include "tools/cli/command.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/results_file.hpp"
#include "tools/cli/workload.hpp"
#include "tools/gate/present.hpp"
#include "tools/gate/run.hpp"
#include "tools/runner/errors.hpp"
#include "tools/support/output.hpp"

#include <filesystem>

namespace gridfit::tools::cli {
namespace {

struct GateCommand : Command {
  void declare(const Flags& flags) override {
    flags.describe("gate", "Compare a base with a head, and pass, fail or say that it cannot tell",
                   {"gridfit gate base.json head.json --threshold 5%",
                    "gridfit gate --run base/gridfit-bench head/gridfit-bench",
                    "gridfit gate --resources old/libkernels.so new/libkernels.so"});
    flags.add({"BASE", "PATH", "Results, a folder of shards or a launch log"}, base);
    flags.add({"HEAD", "PATH", "The same, after the change"}, head);
    flags.add({"--threshold", "PERCENT", "How much slower a row may get (3%; 0% for --counts)"},
              threshold, parse_threshold);
    flags.add({"--thresholds", "FILE", "JSON of names or patterns, each with its own threshold"},
              thresholds_path);
    flags.add_switch("--allow-removed", "Rows may be missing from the head", options.allow_removed);
    flags.add_switch("--counts", "Compare grids and idle blocks, which needs no GPU", counts);
    flags.add_switch("--resources", "Compare occupancy and scratch in two binaries", resources);
    flags.add_switch("--run", "BASE and HEAD are benchmark programs: run them in turn", runs);
    for (const char* flag : {"--counts", "--run", "--threshold", "--thresholds"})
      flags.allow_one_of({"--resources", flag});
    destination.declare(flags);
    const Flags for_running = flags.noted_in(only_for_running);
    for_running.add({"--spec", "FILE", "With --run: what to run, as for sweep"}, spec_path);
    for_running.add(
        {"--save", "FOLDER", "With --run: write base.json, head.json and report.html here"},
        save_folder);
    spec.declare(for_running);
  }

  Verdict compare_files() const {
    if (!only_for_running.empty())
      fail("{} needs --run, and two benchmark programs", only_for_running.front());
    const auto compare = [&](const auto& comparison, const auto& read) {
      const auto before = read({base});
      return comparison(before, read({*head}), options);
    };
    if (resources)
      return compare(compare_resources,
                     [](const std::vector<std::string>& paths) { return inspect(paths, {}); });
    return counts ? compare(compare_counts, read_recording) : compare(compare_times, read_results);
  }

  Verdict compare_programs() const {
    const SpecSource source = spec.over_file(spec_path);
    const std::filesystem::path folder = save_folder;
    std::array<std::optional<ResultsFile>, 2> files;
    if (!folder.empty()) {
      std::filesystem::create_directories(folder);
      check_writable(folder / "base.json");
      files[0].emplace(folder / "base.json");
      files[1].emplace(folder / "head.json");
    }
    BenchProgram base_program(base, spec.timeout);
    BenchProgram head_program(*head, spec.timeout);
    const RunDevice device = base_program.context().device;
    try {
      PairedSweep sweep =
          run_both(base_program, head_program,
                   {source.resolve(device.arch, device.cus),
                    options,
                    counts,
                    progress_printer("--filter, a smaller --max-size, or fewer --blocks-per-cu"),
                    {keeper_for(files[0]), keeper_for(files[1])}});
      if (!folder.empty()) {
        for (const int side : {0, 1}) files[side]->save(sweep.sides[side]);
        write_file(folder / "report.html", render_html(present(sweep.verdict, Format::html)));
      }
      return std::move(sweep.verdict);
    } catch (const Interrupted&) {
      if (folder.empty()) throw;
      throw RunFailure(fmt::format("interrupted: any samples so far are in {} and {}",
                                   files[0]->partial_path(), files[1]->partial_path()));
    }
  }

  Exit run() override {
    if (!head) fail("give two things to compare: gridfit gate BASE HEAD");
    if (threshold || counts) options.thresholds = Thresholds(threshold.value_or(0));
    if (thresholds_path) options.thresholds.read_file(*thresholds_path);
    destination.check({base, *head});
    const Verdict verdict = runs ? compare_programs() : compare_files();
    destination.deliver([&](Format format) { return present(verdict, format); },
                        [&](JsonWriter& json) { write_json(json, verdict); });
    return verdict.decision == Decision::pass   ? Exit::success
           : verdict.decision == Decision::fail ? Exit::failure
                                                : Exit::inconclusive;
  }

  std::string base;
  std::optional<std::string> head;
  std::optional<double> threshold;
  std::optional<std::string> thresholds_path;
  GateOptions options;
  bool counts = false;
  bool resources = false;
  bool runs = false;
  Destination destination;
  std::string spec_path;
  std::string save_folder;
  SpecFlags spec;
  GivenFlags only_for_running;
};

}  // namespace

std::unique_ptr<Command> gate_command() { return std::make_unique<GateCommand>(); }

}  // namespace gridfit::tools::cli
