#include "trials.hpp"

#include <gridfit/core/error.hpp>
#include <gridfit/detail/names.hpp>

#include <cstdlib>
#include <sstream>

namespace gridfit::detail {
namespace {

constexpr std::size_t most_candidates = 255;
constexpr std::size_t most_launches_sampled = 2048;

/// SplitMix64: a random number for each place in a sequence, with no state for threads to share.
std::uint64_t random_at(std::uint64_t place) {
  std::uint64_t bits = (place + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

}  // namespace

Candidate Candidate::named(std::string_view name, std::string_view origin) {
  const std::string word = lowercase(name);
  if (word == "default" || word == "learned") return {{}, word == "learned"};
  return {parse_cap(name, origin)};
}

Trials Trials::from_environment() {
  Trials trials;
  const char* const caps = std::getenv("GRIDFIT_TRIAL_CAPS");
  if (caps == nullptr) return trials;
  std::istringstream list(caps);
  for (std::string name; std::getline(list, name, ',');)
    trials.candidates.push_back(Candidate::named(name, "GRIDFIT_TRIAL_CAPS"));
  if (trials.candidates.size() > most_candidates)
    throw Error("GRIDFIT_TRIAL_CAPS: it has more than 255 caps");
  if (const char* const run = std::getenv("GRIDFIT_TRIAL_RUN"))
    trials.run = std::strtoull(run, nullptr, 10);
  return trials;
}

std::size_t Trials::draw(std::uint64_t turn) const {
  return random_at(random_at(run) + turn) % candidates.size();
}

std::size_t Trials::for_whole_run() const {
  std::vector<std::size_t> numbers;
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    if (candidates[place].cap.kind == Cap::Kind::per_cu) numbers.push_back(place);
  }
  return numbers.empty() ? 0 : numbers[run % numbers.size()];
}

void LaunchTimes::add(TimedLaunch launch) {
  launch.turn = launches++;
  ns += launch.ns;
  // Reservoir sampling. Every run keeps the same turns, so that they can be compared.
  if (sample.size() < most_launches_sampled) {
    sample.push_back(launch);
  } else if (const std::uint64_t place = random_at(launch.turn) % launches; place < sample.size()) {
    sample[place] = launch;
  }
}

}  // namespace gridfit::detail
