// Benchmarks whose launches wait for the device. Each launch adds a letter to the file "launches".

#include "peer.hpp"

#include <fstream>

namespace gridfit::bench {
namespace {

__global__ void do_nothing() {}

Launch launch_and_note(const Trial& t, char letter) {
  std::ofstream("launches", std::ios::app) << letter;
  return launch(do_nothing, t.count, t.policy.with_known_to_stride(), t.stream);
}

void with_a_peer(Case& c) {
  peer::offer(c,
              [](std::uint64_t n, hipStream_t stream) { launch_and_note({n, {}, stream}, 'p'); });
  c.measure([](const Trial& t) { return launch_and_note(t, 'o'); });
}
GRIDFIT_BENCHMARK("with_a_peer", with_a_peer);

void waits(Case& c) {
  c.measure([](const Trial& t) {
    if (t.count.storage != Count::Storage::host) check(hipStreamSynchronize(t.stream));
    return launch_and_note(t, 'w');
  });
}
GRIDFIT_BENCHMARK("waits", waits);

}  // namespace
}  // namespace gridfit::bench
