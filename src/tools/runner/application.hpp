#pragma once

#include "tools/runner/answers.hpp"
#include "tools/runner/process.hpp"
#include "tools/runner/target.hpp"
#include "tools/trials/watching.hpp"

namespace gridfit::tools {

/// A whole program, run once per sample with the cap in its environment.
class Application : public Target {
 public:
  struct Options {
    std::vector<std::string> command;
    std::string name;  ///< Given where there are two programs: "the base", say.
    /// NAME=value. These and the command may hold {cap} and {grid}.
    std::vector<std::string> variables;
    std::string metric;  ///< Empty: wall time.
    bool higher_is_better = false;
    std::string kernels;  ///< Only the kernels that match this are moved.
    std::optional<Seconds> timeout;
    Environment environment;
    std::uint32_t cus = 0;                 ///< For {grid}.
    std::shared_ptr<AnswerCheck> answers;  ///< Two programs may share one.

    bool mentions(std::string_view placeholder) const;
    bool has_own_knob() const { return mentions("{cap}") || mentions("{grid}"); }
  };

  explicit Application(Options options);

  /// An application is one case, with a variant for each of the spec's caps.
  protocol::Experiment experiment(const protocol::Spec& spec, bool adds_its_own_caps) const;

  /// Runs each variant once, untimed, to see that the cap reaches it. If not: Inconclusive.
  std::vector<Arm> arms(const protocol::Experiment& experiment) override;

  /// One run with caps drawn from `candidates` launch by launch. If it fails, drops work or gives
  /// another answer, that is a RunFailure, which names the cap where one alone does the same.
  ProgramTimes watch(const Candidates& candidates, std::uint64_t number);

  /// One unwatched run, under `profile` if there is one.
  protocol::Reply run_with(const Profile* profile) const;

  Goal goal() const;
  bool has_own_knob() const { return options_.has_own_knob(); }
  bool checks_answers() const { return options_.answers != nullptr; }
  bool gave_a_wrong_answer() const {
    return checks_answers() && options_.answers->found_a_difference();
  }

  /// Names the device once a launch log has.
  RunContext context() const override { return context_; }

 private:
  std::string filled_in(std::string text, const GridPolicy& policy) const;
  protocol::Reply run(const GridPolicy& policy, Environment environment,
                      const std::string& name = {}) const;
  std::optional<LaunchLog> read_log(const std::string& folder);
  std::string blame(const Candidates& candidates, const std::string& failure) const;
  void probe(Row& row);

  Options options_;
  std::optional<Metric> metric_;
  RunContext context_;
};

}  // namespace gridfit::tools
