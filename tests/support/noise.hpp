#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

/// Seeded timing noise: 2%, with a share of samples up to 30% slow.
class Noise {
 public:
  explicit Noise(std::uint64_t seed, double outlier_share = 0)
      : random_(seed), outlier_share_(outlier_share) {}

  double uniform(double low = 0, double high = 1) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  /// About 1, with this deviation.
  double factor(double deviation) { return 1 + deviation * std::normal_distribution()(random_); }

  std::vector<double> samples(double truth, std::size_t count) {
    std::vector<double> values(count);
    std::generate(values.begin(), values.end(), [&] {
      const double value = truth * std::normal_distribution(1.0, 0.02)(random_);
      return uniform() < outlier_share_ ? value * uniform(1, 1.3) : value;
    });
    return values;
  }

 private:
  std::mt19937_64 random_;
  double outlier_share_;
};
