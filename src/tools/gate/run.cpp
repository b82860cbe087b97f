#include "tools/gate/run.hpp"

#include "tools/runner/sampling.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace gridfit::tools {
namespace {

constexpr std::uint64_t usual_repetitions = 20;
constexpr int looks = 3;

/// Every name that either program knows.
protocol::Description combined(protocol::Description all, const protocol::Description& other) {
  for (const protocol::BenchmarkInfo& benchmark : other.benchmarks) {
    const auto same =
        std::ranges::find(all.benchmarks, benchmark.name, &protocol::BenchmarkInfo::name);
    if (same == all.benchmarks.end()) {
      all.benchmarks.push_back(benchmark);
      continue;
    }
    const auto add = [](std::vector<std::string>& names, const std::vector<std::string>& more) {
      for (const std::string& name : more) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
      }
    };
    add(same->data_types, benchmark.data_types);
    add(same->operations, benchmark.operations);
    same->axes.insert(benchmark.axes.begin(), benchmark.axes.end());
  }
  return all;
}

using Wanted = std::function<bool(const Row&)>;

class Match {
 public:
  Match(BenchProgram& base, BenchProgram& head, const protocol::Spec& spec)
      : programs_{&base, &head}, spec_(spec) {
    // A name that only one side has is new or removed. One that neither has is misspelt.
    protocol::check_names(spec, combined(base.description(), head.description()));
    std::map<std::string, std::size_t> places;
    for (const int side : {0, 1}) {
      for (const auto& experiment : protocol::expand_known(spec, programs_[side]->description())) {
        const std::string name = protocol::name_of(experiment.subject);
        if (places.try_emplace(name, cases_.size()).second) cases_.push_back({name});
        cases_[places[name]].arms[side] = programs_[side]->arms(experiment);
      }
    }
    if (cases_.empty()) throw protocol::nothing_to_run(spec);
  }

  /// Adds `samples` to each row that `wanted` accepts. Where code and data land in memory can shift
  /// every sample of a process, and the test needs independent ones, so each has its own process.
  void add_samples(std::uint64_t samples, const Wanted& wanted, const Progress& progress) {
    const auto total = static_cast<double>(samples * cases_.size());
    double done = 0;
    for (std::uint64_t round = 0; round < samples; ++round) {
      for (Case& each : cases_) {
        const Step step = [&](double) { progress(done / total, each.name); };
        // Who goes first alternates, which cancels steady drift.
        for (const std::size_t side : {round % 2, 1 - round % 2})
          sample_once(each, side, wanted, step);
        ++done;
      }
      for (BenchProgram* program : programs_) program->stop();
    }
  }

  Sides results() const { return {results_of(0), results_of(1)}; }

 private:
  struct Case {
    std::string name;
    std::array<std::vector<Arm>, 2> arms;
  };

  void sample_once(Case& each, std::size_t side, const Wanted& wanted, const Step& step) {
    Arms chosen = pointers_to(each.arms[side]);
    std::erase_if(chosen, [&](const Arm* arm) { return !wanted(arm->row); });
    for (const Arms& arms : by_timing(chosen)) {
      warm_up(arms, spec_, step);
      sample(arms, 1, step);
      // Time per launch depends on the batch, so both sides use the same.
      for (Arm& other : each.arms[1 - side]) {
        if (other.row.labels.get("timing") == arms.front()->row.labels.get("timing"))
          other.launches = arms.front()->launches;
      }
    }
    programs_[side]->close_case();  // The other side may need its memory.
  }

  Results results_of(int side) const {
    Results results{programs_[side]->context()};
    results.context.set("looks", std::to_string(looks));
    for (const Case& each : cases_) {
      for (const Arm& arm : each.arms[side]) results.rows.push_back(arm.row);
    }
    return results;
  }

  std::array<BenchProgram*, 2> programs_;
  protocol::Spec spec_;
  std::vector<Case> cases_;
};

}  // namespace

Sides run_both(BenchProgram& base, BenchProgram& head, const protocol::Spec& spec,
               const GateOptions& options, const Progress& progress) {
  Match match(base, head, spec);
  const auto judge = [&] {
    const Sides sides = match.results();
    return gate(sides.base, sides.head, options);
  };
  judge();  // Refuses different devices before any long work.
  std::uint64_t samples =
      options.measure == Measure::counts ? 1 : spec.repetitions.value_or(usual_repetitions);
  match.add_samples(samples, [](const Row&) { return true; }, progress);

  for (int look = 1; look < looks; ++look, samples *= 2) {
    std::set<std::string> undecided;
    for (const Judgement& row : judge().rows) {
      if (row.repetitions_needed > 0) undecided.insert(row.name);
    }
    if (undecided.empty()) break;
    const std::string doing =
        fmt::format("more samples of {}", counted(undecided.size(), "undecided row"));
    match.add_samples(
        samples, [&](const Row& row) { return undecided.contains(row.name); },
        [&](double share, std::string_view) { progress(share, doing); });
  }
  return match.results();
}

}  // namespace gridfit::tools
