#pragma once

#include "tools/runner/application.hpp"
#include "tools/tune/kernels.hpp"

namespace gridfit::tools {

struct ApplicationTuning : KernelTuning {
  RunDevice device;
  Goal goal = Goal::less_time;
  bool answers_were_checked = false;
  std::string next_step;
};

/// Tunes a program kernel by kernel. A run that fails, drops work or gives another answer is a
/// RunFailure, which names the cap.
class ApplicationTuner {
 public:
  /// Runs the program once, as it stands.
  ApplicationTuner(Application& application, Candidates candidates, Progress progress);

  /// If not, only the whole program can be timed, under one cap for all its kernels.
  bool can_judge_any() const { return watching_.can_judge_any(); }
  std::vector<std::string> why_not() const;

  /// `keep` is given the unconfirmed choices after each watched run.
  ApplicationTuning tune(std::uint64_t runs, const std::function<void(const Profile&)>& keep);

 private:
  void count_run(std::string_view doing);

  Application& application_;
  Progress progress_;
  std::uint64_t runs_ = usual_runs;
  std::uint64_t runs_made_ = 0;
  Watching watching_;
};

}  // namespace gridfit::tools
