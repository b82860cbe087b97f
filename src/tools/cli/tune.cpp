#include "tools/tune/tune.hpp"

#include "tools/cli/output.hpp"
#include "tools/cli/workload.hpp"
#include "tools/support/output.hpp"
#include "tools/support/text.hpp"
#include "tools/tune/present.hpp"

#include <filesystem>

namespace gridfit::tools::cli {
namespace {

/// An empty file, as mktemp leaves, is no profile yet.
Profile existing_profile(const std::string& path) {
  const bool has_content =
      std::filesystem::is_regular_file(path) && !std::filesystem::is_empty(path);
  return has_content ? read_profile(path) : Profile();
}

Tuning run_or_read(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all("FILE");
  if (paths.size() > 1 || (paths.size() == 1 && holds_results(paths.front()))) {
    for (const Option& option : spec_options() + target_options() + Options{{"--budget"}}) {
      if (arguments.has(option.name()))
        fail("{} has no use with results, which are already measured", option.name());
    }
    if (!arguments.program.empty()) fail("give results or a program after --, not both");
    return tune(read_results(paths));
  }
  const std::optional<std::uint64_t> budget = arguments.whole("--budget", 1, 10'000'000);
  const Workload workload = open_workload(arguments, arguments.text("FILE"), Purpose::tuning);
  return tune(*workload.target, workload.experiments, workload.spec, budget,
              progress_printer("a smaller --budget or --max-size, or fewer --blocks-per-cu"));
}

Exit run_tune(const Arguments& arguments) {
  const std::string out = arguments.text("--out");
  if (arguments.has("--out")) check_output(out, arguments.all("FILE"));
  existing_profile(out);  // A damaged one is refused before any long work.

  Tuning tuning = run_or_read(arguments);
  if (out.empty()) {
    tuning.notes.emplace_back("No profile is written without --out PROFILE.");
  } else if (tuning.context.find("arch") == nullptr) {
    tuning.notes.emplace_back(
        "No profile is written: nothing launched through gridfit, so no profile would be read.");
  } else if (!tuning.choices.empty()) {
    write_file(out, to_json(updated(existing_profile(out), tuning)));
    tuning.notes.push_back(fmt::format("To use the profile: GRIDFIT_PROFILE={}", out));
  }
  print(arguments.has("--json") ? to_json(tuning) : render_text(present(tuning)));
  if (tuning.any_failed || tuning.was_interrupted) return Exit::failure;
  return tuning.choices.empty() ? Exit::inconclusive : Exit::success;
}

}  // namespace

Command tune_command() {
  return {"tune",
          "Find the best cap per kernel and size, and write a profile",
          {"gridfit tune --benchmarks saxpy --max-size 1M --out profile.json",
           "gridfit tune results.json --out profile.json",
           "gridfit tune --out profile.json -- ./app input.txt"},
          Options{{"FILE", "PATH...", "A spec to run, or results to choose from"},
                  {"--out", "PROFILE", "The profile to write. Its other entries are kept"},
                  {"--budget", "N", "Samples per case, over all candidates (300 for nine)"}} +
              spec_options() + target_options(),
          run_tune,
          true};
}

}  // namespace gridfit::tools::cli
