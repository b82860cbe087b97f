#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <initializer_list>
#include <random>

namespace gridfit {

/// Random cases for a property. The standard fixes the generator, so they are the same everywhere.
class Draw {
 public:
  explicit Draw(std::uint64_t seed) : generator_(seed) {}

  std::uint64_t bits() { return generator_(); }
  std::uint32_t below(std::uint64_t end) { return static_cast<std::uint32_t>(bits() % end); }
  bool flip() { return below(2) == 1; }

  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[below(values.size())];
  }

 private:
  std::mt19937_64 generator_;
};

/// Calls `property(draw)` for many seeds, and stops at the first that fails.
template <class Property>
void for_many_draws(Property property) {
  for (std::uint64_t seed = 0; seed < 3000 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Draw draw(seed);
    property(draw);
  }
}

}  // namespace gridfit
