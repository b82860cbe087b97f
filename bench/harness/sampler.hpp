#pragma once

#include <gridfit/bench.hpp>

#include "hip_timeline.hpp"
#include "protocol/messages.hpp"

#include <optional>

namespace gridfit::bench {

/// Verifies and times the variants of a case that has been set up.
class Sampler {
 public:
  Sampler(const protocol::Case& subject, const Setup& setup);

  /// Launches once and checks the output. Wrong output is an Error.
  protocol::Reply prepare(const protocol::Variant& variant);

  protocol::Reply sample(const protocol::Variant& variant, std::uint64_t launches);

 private:
  struct Prepared {
    std::function<Launch()> launch;
    Timer timer;
    protocol::LaunchFacts facts;
  };

  std::function<Launch()> launcher(const protocol::Variant& variant);
  std::function<Launch()> copy_launcher();

  const protocol::Case& subject_;
  const Setup& setup_;
  Stream own_stream_;
  hipStream_t stream_;
  DeviceArray<std::uint64_t> device_count_;
  HipTimeline timeline_;
  std::map<std::string, Prepared> prepared_;
};

}  // namespace gridfit::bench
