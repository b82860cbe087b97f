#pragma once

// What every comparison shares: which rows pair up, and what their judgements add up to.

#include "tools/gate/gate.hpp"

namespace gridfit::tools {

/// A row, kernel or other named thing on one side of the gate.
struct Item {
  static Item of(const Row& row, Figure figure);

  std::string name;
  Figure figure;
  Status status = Status::ok;
  std::string message;
  bool drops_work = false;

  /// A capacity is sized for the largest cap in its sweep, and with no cap it decides the grid.
  std::optional<std::uint64_t> capacity_with_no_cap;
};

struct Side {
  RunDevice device;
  std::vector<std::string> problems;
  std::vector<Item> items;
};

/// Items that both sides have figures for, by their places in the sides.
struct Pair {
  std::size_t base;
  std::size_t head;
  Judgement* judgement;  ///< With its name, figures and threshold filled in.
};

/// Judges what figures cannot, has `judge` do the rest, and decides. `wanted` names what each side
/// needs at least one of, such as "measured row".
Verdict judge_sides(const Side& base, const Side& head, const GateOptions& options,
                    std::string_view wanted,
                    const std::function<void(const std::vector<Pair>&)>& judge);

}  // namespace gridfit::tools
