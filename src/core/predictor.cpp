#include <gridfit/core/predictor.hpp>

#include <algorithm>

namespace gridfit {
namespace {

// Too small a grid multiplies a kernel's time, and too large a one adds a few idle blocks. So the
// level jumps up at once, sinks by a sixteenth per report, and a bad miss stops all guessing.
constexpr std::uint64_t decay_divisor = 16;
constexpr std::uint64_t bad_miss_factor = 2;
constexpr std::uint64_t launches_distrusted = 1000;

constexpr std::uint64_t with_headroom(std::uint64_t level) { return level + level / 4; }

}  // namespace

CountHistory learn(CountHistory history, std::uint64_t peak, std::uint64_t launch,
                   std::uint64_t floor) {
  peak = std::min(peak, detail::largest_reported_count);
  // Judged against the guess that would have been made, so that bursts keep renewing the distrust.
  const std::uint64_t provided = std::max(with_headroom(history.level), floor);
  if (history.seen && peak / bad_miss_factor > provided) {
    history.distrust_until = launch + launches_distrusted;
  }
  history.level = std::max(peak, history.level - history.level / decay_divisor);
  history.seen = true;
  return history;
}

std::optional<std::uint64_t> predict(const CountHistory& history, std::uint64_t launch) {
  if (!history.seen || launch < history.distrust_until) return std::nullopt;
  return with_headroom(history.level);
}

}  // namespace gridfit
