#include "gate/run.hpp"

#include "core/names.hpp"
#include "io/text.hpp"
#include "runner/sampling.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace gridfit {
namespace {

constexpr std::uint64_t usual_repetitions = 20;
constexpr int looks = 3;
// Where code and data land in memory differs between processes and can shift every sample of one.
// Fresh processes turn that shift into noise that the test can see.
constexpr std::uint64_t samples_per_process = 5;

/// A benchmark that only one side has is new or removed, not misspelt.
std::vector<protocol::Experiment> experiments_of(const BenchProgram& program,
                                                 const BenchProgram& other, protocol::Spec spec) {
  const auto has = [](const BenchProgram& side, const std::string& name) {
    return std::ranges::any_of(side.description().benchmarks, [&](const auto& benchmark) {
      return detail::lowercase(benchmark.name) == name;
    });
  };
  const auto erased = std::erase_if(spec.benchmarks, [&](const std::string& name) {
    return !has(program, name) && has(other, name);
  });
  if (erased > 0 && spec.benchmarks.empty()) return {};
  return protocol::expand(spec, program.description());
}

class Match {
 public:
  Match(BenchProgram& base, BenchProgram& head, const protocol::Spec& spec)
      : programs_{&base, &head}, spec_(spec) {
    std::map<std::string, std::size_t> places;
    for (const int side : {0, 1}) {
      for (const auto& experiment : experiments_of(*programs_[side], *programs_[1 - side], spec)) {
        const std::string name = protocol::name_of(experiment.subject);
        if (places.try_emplace(name, cases_.size()).second) cases_.push_back({name});
        cases_[places[name]].arms[side] = programs_[side]->arms(experiment);
      }
    }
  }

  /// Adds `samples` to each row that `wanted` accepts.
  void add_samples(std::uint64_t samples, const std::function<bool(const Row&)>& wanted,
                   const Progress& progress) {
    const auto total = static_cast<double>(samples * cases_.size());
    double done = 0;
    for (std::uint64_t taken = 0; taken < samples; taken += samples_per_process) {
      const std::uint64_t rounds = std::min(samples - taken, samples_per_process);
      for (Case& each : cases_) {
        const Step step = [&](double) { progress(done / total, each.name); };
        for (const Arms& arms : by_timing(each.chosen(wanted))) {
          warm_up(arms, spec_, step);
          sample(arms, rounds, step);
        }
        done += static_cast<double>(rounds);
      }
      for (BenchProgram* program : programs_) program->stop();
    }
  }

  Sides results() const { return {results_of(0), results_of(1)}; }

 private:
  struct Case {
    std::string name;
    std::array<std::vector<Arm>, 2> arms;

    Arms chosen(const std::function<bool(const Row&)>& wanted) {
      Arms result;
      for (std::vector<Arm>& side : arms) {
        for (Arm& arm : side) {
          if (wanted(arm.row)) result.push_back(&arm);
        }
      }
      // The two sides of a row then run back to back.
      std::ranges::stable_sort(result, {}, [](const Arm* arm) { return arm->row.name; });
      return result;
    }
  };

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

}  // namespace gridfit
