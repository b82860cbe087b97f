#include "tools/tune/tune.hpp"

#include "tools/cli/command.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/workload.hpp"
#include "tools/results/read.hpp"
#include "tools/runner/errors.hpp"
#include "tools/support/file_lock.hpp"
#include "tools/support/output.hpp"
#include "tools/tune/present.hpp"

#include <filesystem>

namespace gridfit::tools::cli {
namespace {

Profile existing_profile(const std::string& path) {
  return !is_stream(path) && has_content(path) ? read_profile(path) : Profile();
}

/// Another device's tuner may be writing to the same file.
template <class AnyTuning>
void add_to_profile(const std::string& path, const AnyTuning& tuning) {
  std::optional<FileLock> lock;
  if (!is_stream(path)) lock.emplace(path);
  write_file(path, to_json(updated(existing_profile(path), tuning)));
}

/// Holds the choices that no run of the whole program has confirmed yet, beside the profile.
class UnconfirmedFile {
 public:
  explicit UnconfirmedFile(const std::optional<std::string>& profile) {
    if (profile && !is_stream(*profile))
      path_ = std::filesystem::path(*profile).replace_extension(".unconfirmed.json");
  }

  void keep(const Profile& choices) {
    if (choices.entries.empty()) return discard();
    if (!path_.empty()) write_file(path_, to_json(choices));
    is_written_ = !path_.empty();
  }

  void discard() {
    if (std::exchange(is_written_, false)) std::filesystem::remove(path_);
  }

  std::string mention() const {
    return is_written_ ? ". The choices so far, which are not confirmed, are in " + path_ : "";
  }

 private:
  std::string path_;
  bool is_written_ = false;
};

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
    for_measuring.add({"--budget", "N", "Runs of an application (25), or samples per case (300)"},
                      budget, whole(1, 10'000'000));
    workload.declare(for_measuring);
  }

  std::vector<std::string>* program() override { return &workload.program(); }

  template <class AnyTuning>
  void show(const AnyTuning& tuning) const {
    as_json ? print_json([&](JsonWriter& json) { write_json(json, tuning); })
            : print(render_text(present(tuning)));
  }

  Exit tune_each_kernel(const Application& application, ApplicationTuner& tuner) const {
    UnconfirmedFile unconfirmed(out);
    ApplicationTuning tuning;
    try {
      tuning = tuner.tune(budget.value_or(usual_runs),
                          [&](const Profile& choices) { unconfirmed.keep(choices); });
    } catch (const RunFailure& failure) {
      if (application.gave_a_wrong_answer() ||
          dynamic_cast<const DroppedWork*>(&failure) != nullptr)
        unconfirmed.discard();
      throw RunFailure(failure.what() + unconfirmed.mention());
    }
    if (tuning.is_confirmed()) {
      if (out) add_to_profile(*out, tuning);
      tuning.next_step = out ? "To use the profile: GRIDFIT_PROFILE=" + *out
                             : "No profile is written without --out PROFILE.";
    } else if (out && !has_content(*out)) {
      add_to_profile(*out, KernelTuning());  // A script may go on to use it.
    }
    unconfirmed.discard();
    show(tuning);
    return Exit::success;
  }

  Exit measure(const Workload& opened) const {
    Application* const application = opened.application();
    const Progress progress = progress_printer(
        application != nullptr ? "a smaller --budget, or fewer --blocks-per-cu"
                               : "a smaller --budget or --max-size, or fewer --blocks-per-cu");
    std::vector<std::string> notes;
    if (application != nullptr && !application->has_own_knob()) {
      ApplicationTuner tuner(*application, opened.spec.policies, progress);
      if (tuner.can_judge_any()) return tune_each_kernel(*application, tuner);
      notes = tuner.why_not();
    }
    Tuning tuning = tune(*opened.target, opened.experiments, opened.spec, budget, progress);
    tuning.notes.insert(tuning.notes.begin(), notes.begin(), notes.end());
    tuning.answers_went_unchecked = application != nullptr && !application->checks_answers();
    if (application != nullptr && application->gave_a_wrong_answer()) tuning.choices.clear();
    return finish(std::move(tuning));
  }

  Exit run() override {
    if (out) {
      check_output(*out, paths);
      existing_profile(*out);  // A damaged one is refused before any long work.
    }
    if (paths.empty() || (paths.size() == 1 && !holds_results(paths.front())))
      return measure(workload.open(paths.empty() ? "" : paths.front(), Purpose::tuning));
    if (!only_for_measuring.empty())
      fail("{} has no use with results, which are already measured", only_for_measuring.front());
    if (!workload.program().empty()) fail("give results or a program after --, not both");
    return finish(tune(read_results(paths)));
  }

  Exit finish(Tuning tuning) const {
    if (!out) {
      tuning.notes.emplace_back("No profile is written without --out PROFILE.");
    } else if (tuning.device.arch.empty()) {
      tuning.notes.emplace_back(
          "No profile is written: nothing launched through gridfit, so no profile would be read.");
    } else if (!tuning.choices.empty()) {
      add_to_profile(*out, tuning);
      tuning.notes.push_back(fmt::format("To use the profile: GRIDFIT_PROFILE={}", *out));
    }
    show(tuning);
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
