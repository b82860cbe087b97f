#pragma once

#include "protocol/cases.hpp"
#include "tools/results/results.hpp"

#include <functional>

namespace gridfit::tools {

/// One row of results, and the way to add a sample to it.
struct Arm {
  Row row;
  std::function<protocol::Reply(std::uint64_t launches)> run;
  std::uint64_t launches = 0;  ///< Per sample. Chosen while warming up.

  bool is_ok() const { return row.status == Status::ok; }
};

/// What is measured: a benchmark program or an application.
class Target {
 public:
  virtual ~Target() = default;

  /// An arm for each variant, in order. They must not outlive the target.
  virtual std::vector<Arm> arms(const protocol::Experiment& experiment) = 0;

  /// Where it runs, for the context of a results file.
  virtual RunContext context() const = 0;

  /// Frees the data of the case that was sampled last.
  virtual void close_case() {}

  /// The next sample comes from a new process.
  virtual void stop() {}
};

/// Told the share of the work that is done, and what is being done now.
using Progress = std::function<void(double share, std::string_view doing)>;

/// Told of a row as soon as it has samples that are worth keeping, perhaps more than once.
using KeepRow = std::function<void(const RunContext& context, const Row& row)>;

}  // namespace gridfit::tools
