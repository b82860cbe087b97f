#pragma once

// A verdict in words, the same in every format.

#include "tools/gate/verdict.hpp"

namespace gridfit::tools {

std::string_view to_string(Outcome outcome);
std::string_view to_string(Decision decision);
std::string_view to_string(Basis basis);

/// "2.00 ms", "grid 32, 31 idle"
std::string shown(const Figure& figure);

/// "history (10 runs)", "head.json (commit 1a2b3c4d5e6f)"
std::string shown(const Origin& origin);

/// "fail: 1 regressed, 49 passed"
std::string summary(const Verdict& verdict);

/// Where the measure of noise came from, and what it leaves open. Empty for exact figures.
std::string grounds(const Verdict& verdict);

std::string next_step(const Verdict& verdict);

}  // namespace gridfit::tools
