#pragma once

#include <gridfit/core/launch.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

namespace gridfit::detail {

struct LogEntry;

/// Catches a kernel that drops work: it runs with too few blocks to reach every item in one trip,
/// and never reads the grid's size, so it cannot stride. Never destroyed: log entries point to it.
class StrideCheck {
 public:
  /// Short launches are kept in 64 places by their grid's width, so that a plan never allocates.
  static constexpr std::uint32_t place_of(std::uint32_t width) { return width * 0x9e3779b9U >> 26; }

  explicit StrideCheck(std::string symbol) : symbol_(std::move(symbol)) {}

  /// Once it has, there is nothing left to check.
  const std::atomic<bool>& read_the_grid() const { return read_the_grid_; }

  /// `launch` takes more than one trip over `n` items. `entry` is null with the log off.
  void expect_short(const Launch& launch, std::uint64_t n, LogEntry* entry);

  /// The platform's report of one run, however it was launched.
  void ran(std::uint32_t grid_width, bool read_grid_width);

 private:
  struct ShortLaunch {
    std::string_view name;
    std::uint32_t width;
    std::uint64_t items;
    std::uint64_t reached;
    LogEntry* entry;
  };

  std::string symbol_;
  std::atomic<bool> read_the_grid_{false};
  std::array<ShortLaunch, 64> short_launches_{};
  bool has_warned_ = false;
};

}  // namespace gridfit::detail
