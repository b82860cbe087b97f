#include "tools/gate/wording.hpp"

#include "tools/support/text.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cmath>

namespace gridfit::tools {
namespace {

constexpr std::size_t commit_digits = 12;
constexpr std::array outcomes{Outcome::regressed, Outcome::broken,   Outcome::undecided,
                              Outcome::removed,   Outcome::improved, Outcome::added,
                              Outcome::passed};

bool rests_on_one_run(const Verdict& verdict) {
  return verdict.basis == Basis::samples || verdict.basis == Basis::rows;
}

std::string way_to_settle(const Verdict& verdict, std::uint64_t runs) {
  if (verdict.is_of_traces)
    return "time both programs in turn, with gridfit gate --run --application BASE HEAD";
  return fmt::format("give each side a folder of about {} runs, or use gridfit gate --run", runs);
}

std::string step_after_failure(const Verdict& verdict) {
  if (verdict.count(Outcome::regressed) == 0) return "Fix the broken rows.";
  const bool has_thresholds = !std::holds_alternative<ResourceUse>(verdict.rows.front().head);
  return fmt::format("Fix the rows that regressed{}.",
                     has_thresholds ? ", or accept the change with --thresholds" : "");
}

std::string step_after_doubt(const Verdict& verdict) {
  if (const std::uint64_t repetitions = verdict.most(&Judgement::repetitions_needed)) {
    return verdict.is_of_traces
               ? fmt::format("Trace about {} calls of each undecided kernel.", repetitions)
               : fmt::format("About {} repetitions a side would decide it.", repetitions);
  }
  const std::uint64_t runs = verdict.most(&Judgement::runs_needed);
  if (runs > 0 || verdict.is_of_traces)
    return fmt::format("To decide it, {}.", way_to_settle(verdict, runs));
  return "Deal with the reasons given, and compare again.";
}

}  // namespace

std::string_view to_string(Outcome outcome) {
  constexpr std::array names{"regressed", "broken", "inconclusive", "removed",
                             "improved",  "new",    "pass"};
  return names[static_cast<std::size_t>(outcome)];
}

std::string_view to_string(Decision decision) {
  constexpr std::array names{"pass", "fail", "inconclusive"};
  return names[static_cast<std::size_t>(decision)];
}

std::string_view to_string(Basis basis) {
  constexpr std::array names{"exact", "samples", "separate_processes", "rows", "runs"};
  return names[static_cast<std::size_t>(basis)];
}

std::string shown(const Figure& figure) {
  if (const auto* const typical = std::get_if<TypicalFigure>(&figure))
    return typical->goal == Goal::less_time ? format_time(typical->value)
                                            : fmt::format("{:.6g}", typical->value);
  if (const auto* const counts = std::get_if<BlockCounts>(&figure)) {
    const auto per_launch = [](double mean) { return std::round(mean * 100) / 100; };
    return fmt::format("grid {:.12g}", per_launch(counts->grid)) +
           (counts->idle ? fmt::format(", {:.12g} idle", per_launch(*counts->idle)) : "");
  }
  if (const auto* const use = std::get_if<ResourceUse>(&figure)) {
    return (use->occupancy ? fmt::format("{:.0f}% occupancy, ", 100 * use->occupancy->fraction())
                           : "") +
           fmt::format("{} B scratch{}", use->scratch_bytes,
                       use->has_dynamic_stack ? " and a dynamic stack" : "");
  }
  return "";
}

std::string shown(const Origin& origin) {
  // The runs of a history are of many commits.
  if (origin.runs > 1) return fmt::format("{} ({} runs)", origin.name, origin.runs);
  if (origin.commit.empty()) return origin.name;
  return fmt::format("{} (commit {})", origin.name, origin.commit.substr(0, commit_digits));
}

std::string summary(const Verdict& verdict) {
  std::vector<std::string> parts;
  for (const Outcome outcome : outcomes) {
    const std::size_t count = verdict.count(outcome);
    if (count > 0)
      parts.push_back(
          fmt::format("{} {}", count, outcome == Outcome::passed ? "passed" : to_string(outcome)));
  }
  if (parts.empty()) parts.emplace_back("no rows");
  return fmt::format("{}: {}", to_string(verdict.decision), fmt::join(parts, ", "));
}

std::string grounds(const Verdict& verdict) {
  constexpr std::uint64_t usual_runs = 5;
  if (verdict.basis == Basis::exact) return "";
  if (verdict.basis == Basis::runs) return "The noise is taken from how far the runs differ.";
  if (!rests_on_one_run(verdict)) return "Each sample is from a process of its own.";
  const bool has_asked_for_runs = verdict.decision == Decision::inconclusive &&
                                  verdict.most(&Judgement::repetitions_needed) == 0;
  return fmt::format(
      "This rests on one run a side: {}.{}",
      verdict.basis == Basis::rows
          ? "the noise is taken from how far the rows disagree"
          : "the rows are too few to show how far runs differ, so each is judged by its samples",
      has_asked_for_runs ? ""
                         : fmt::format(" To settle it, {}.", way_to_settle(verdict, usual_runs)));
}

std::string next_step(const Verdict& verdict) {
  if (verdict.decision == Decision::fail) return step_after_failure(verdict);
  if (verdict.decision == Decision::inconclusive) return step_after_doubt(verdict);
  return "None.";
}

}  // namespace gridfit::tools
