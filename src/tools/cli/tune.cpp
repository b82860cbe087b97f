#include "tools/tune/tune.hpp"

#include "tools/cli/command.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/workload.hpp"
#include "tools/results/read.hpp"
#include "tools/support/file_lock.hpp"
#include "tools/support/output.hpp"
#include "tools/tune/present.hpp"

namespace gridfit::tools::cli {
namespace {

Profile existing_profile(const std::string& path) {
  return !is_stream(path) && has_content(path) ? read_profile(path) : Profile();
}

/// Another device's tuner may be writing to the same file.
void add_to_profile(const std::string& path, const Tuning& tuning) {
  std::optional<FileLock> lock;
  if (!is_stream(path)) lock.emplace(path);
  write_file(path, to_json(updated(existing_profile(path), tuning)));
}

struct TuneCommand : Command {
  void declare(const Flags& flags) override {
    flags.describe("tune", "Find the best cap per kernel and size, and write a profile",
                   {"gridfit tune --benchmarks saxpy --max-size 1M --out profile.json",
                    "gridfit tune results.json --out profile.json",
                    "gridfit tune --out profile.json -- ./app input.txt"});
    add_json_switch(flags, as_json);
    flags.add({"FILE", "PATH...", "A spec to run, or results to choose from"}, paths);
    flags.add({"--out", "PROFILE", "The profile to write. Its other entries are kept"}, out);
    const Flags for_measuring = flags.noted_in(only_for_measuring);
    for_measuring.add({"--budget", "N", "Samples per case, over all candidates (300 for nine)"},
                      budget, whole(1, 10'000'000));
    workload.declare(for_measuring);
  }

  std::vector<std::string>* program() override { return &workload.program(); }

  Tuning run_or_read() {
    if (paths.size() > 1 || (paths.size() == 1 && holds_results(paths.front()))) {
      if (!only_for_measuring.empty())
        fail("{} has no use with results, which are already measured", only_for_measuring.front());
      if (!workload.program().empty()) fail("give results or a program after --, not both");
      return tune(read_results(paths));
    }
    const Workload opened = workload.open(paths.empty() ? "" : paths.front(), Purpose::tuning);
    return tune(*opened.target, opened.experiments, opened.spec, budget,
                progress_printer("a smaller --budget or --max-size, or fewer --blocks-per-cu"));
  }

  Exit run() override {
    if (out) {
      check_output(*out, paths);
      existing_profile(*out);  // A damaged one is refused before any long work.
    }
    Tuning tuning = run_or_read();
    if (!out) {
      tuning.notes.emplace_back("No profile is written without --out PROFILE.");
    } else if (tuning.device.arch.empty()) {
      tuning.notes.emplace_back(
          "No profile is written: nothing launched through gridfit, so no profile would be read.");
    } else if (!tuning.choices.empty()) {
      add_to_profile(*out, tuning);
      tuning.notes.push_back(fmt::format("To use the profile: GRIDFIT_PROFILE={}", *out));
    }
    as_json ? print_json([&](JsonWriter& json) { write_json(json, tuning); })
            : print(render_text(present(tuning)));
    if (tuning.any_failed || tuning.was_interrupted) return Exit::failure;
    return tuning.choices.empty() ? Exit::inconclusive : Exit::success;
  }

  bool as_json = false;
  std::vector<std::string> paths;
  std::optional<std::string> out;
  std::optional<std::uint64_t> budget;
  WorkloadFlags workload;
  GivenFlags only_for_measuring;
};

}  // namespace

std::unique_ptr<Command> tune_command() { return std::make_unique<TuneCommand>(); }

}  // namespace gridfit::tools::cli
