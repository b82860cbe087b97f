#pragma once

#include <gridfit/bench.hpp>

#include "protocol/messages.hpp"

namespace gridfit::bench {

class Skipped : public Error {
 public:
  using Error::Error;
};

/// This program's devices and benchmarks, or why it cannot run.
protocol::Description describe();

/// Runs `step`, and turns what it throws into the reply's status.
protocol::Reply attempt(const std::function<protocol::Reply()>& step);

/// Has the benchmark set the case up, and calls `conduct` while its data lives.
protocol::Reply run_case(const protocol::Case& subject,
                         const std::function<void(const Setup&)>& conduct);

}  // namespace gridfit::bench
