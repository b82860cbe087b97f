#pragma once

// What sweep, tune and gate --run measure, as the command line gives it.

#include "tools/cli/command.hpp"
#include "tools/runner/process.hpp"
#include "tools/runner/spec.hpp"
#include "tools/runner/target.hpp"

#include <memory>

namespace gridfit::tools::cli {

/// A flag for each spec key, and --timeout.
Options spec_options();

/// --bench, and the flags for an application after "--".
Options target_options();

/// `path` may be empty. Also checks the GRIDFIT variables that a child will inherit.
SpecSource read_spec(const Arguments& arguments, const std::string& path);

std::optional<Seconds> timeout_of(const Arguments& arguments);

struct Workload {
  std::unique_ptr<Target> target;
  protocol::Spec spec;
  std::vector<protocol::Experiment> experiments;
};

enum class Purpose : std::uint8_t { sweeping, tuning };

Workload open_workload(const Arguments& arguments, const std::string& spec_path, Purpose purpose);

}  // namespace gridfit::tools::cli
