#include "gate/gate.hpp"
#include "io/text.hpp"

namespace gridfit {
namespace {

/// Per launch, so that a program that merely runs longer has the same counts.
struct Counts {
  double grid = 0;
  std::optional<double> idle;

  explicit Counts(const Row& row) {
    const Fields<double>& numbers = row.numbers;
    const bool is_log = numbers.find("grid") == nullptr;
    const double launches = is_log ? numbers.get("launches") : 1;
    grid = numbers.get(is_log ? "blocks" : "grid") / launches;
    const double* const idle_blocks = numbers.find(is_log ? "total_idle_blocks" : "idle_blocks");
    if (idle_blocks != nullptr && numbers.get("uncounted_launches") == 0)
      idle = *idle_blocks / launches;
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
  const auto grew = [&](double before, double after) {
    return after > before * (1 + row.threshold);
  };
  if (base.idle && head.idle && grew(*base.idle, *head.idle)) {
    row.outcome = Outcome::regressed;
    row.reason = "more idle blocks";
  } else if (grew(base.grid, head.grid)) {
    row.outcome = Outcome::regressed;
    row.reason = "a larger grid";
  } else if (head.grid < base.grid) {
    row.outcome = Outcome::improved;
    row.reason = "a smaller grid";
  }
}

}  // namespace gridfit
