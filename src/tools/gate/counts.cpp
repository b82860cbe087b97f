#include "tools/gate/gate.hpp"
#include "tools/support/text.hpp"

namespace gridfit::tools {
namespace {

/// Per launch, so that a program that merely runs longer has the same counts.
struct Counts {
  double grid = 0;
  std::optional<double> idle;
  std::string why_not_idle = "they were not recorded";

  explicit Counts(const Row& row) {
    const Fields<double>& numbers = row.numbers;
    if (const double* const own_grid = numbers.find("grid")) {
      grid = *own_grid;
      if (const double* const idle_blocks = numbers.find("idle_blocks")) idle = *idle_blocks;
    } else if (row.kernels.empty()) {
      grid = numbers.get("blocks") / numbers.get("launches");
    } else {
      const KernelCounts& kernel = row.kernels.front();
      const auto launches = static_cast<double>(kernel.launches);
      grid = static_cast<double>(kernel.blocks) / launches;
      // Which launches go unwatched is not random, so the others cannot stand for them.
      if (kernel.unwatched == 0) idle = static_cast<double>(kernel.idle_blocks) / launches;
      why_not_idle = fmt::format("{} of {} launches were unwatched: {}", kernel.unwatched,
                                 kernel.launches, kernel.unwatched_reason);
    }
  }

  std::string shown() const {
    return fmt::format("grid {:.10g}", grid) + (idle ? fmt::format(", {:.10g} idle", *idle) : "");
  }
};

}  // namespace

void judge_counts(const RowPair& pair) {
  const Counts base(*pair.base);
  const Counts head(*pair.head);
  Judgement& row = *pair.judgement;
  row.base = base.shown();
  row.head = head.shown();
  row.compares_idle_blocks = base.idle && head.idle;
  const auto conclude = [&row](Outcome outcome, const char* reason) {
    row.outcome = outcome;
    row.reason = reason;
  };
  const auto grew = [&](double before, double after) {
    return after > before * (1 + row.threshold);
  };
  if (row.compares_idle_blocks && grew(*base.idle, *head.idle)) {
    conclude(Outcome::regressed, "more idle blocks");
  } else if (grew(base.grid, head.grid)) {
    conclude(Outcome::regressed, "a larger grid");
  } else if (base.idle && !head.idle) {
    row.outcome = Outcome::undecided;
  } else if (head.grid < base.grid) {
    conclude(Outcome::improved, "a smaller grid");
  } else if (row.compares_idle_blocks && *head.idle < *base.idle) {
    conclude(Outcome::improved, "fewer idle blocks");
  }
  if (row.compares_idle_blocks) return;
  row.reason += fmt::format("{}idle blocks could not be compared: in the {}, {}",
                            row.reason.empty() ? "" : "; ", head.idle ? "base" : "head",
                            (head.idle ? base : head).why_not_idle);
}

}  // namespace gridfit::tools
