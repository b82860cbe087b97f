#pragma once

// A trace, boiled down as it is read to one record for each kernel and launch shape. Kernels
// that share a name, as Triton's do, are told apart by their resources.

#include "tools/devices/agents.hpp"

#include <array>
#include <cmath>
#include <deque>
#include <optional>
#include <set>
#include <unordered_map>

namespace gridfit::tools {

/// Of the calls that have a duration.
struct Durations {
  std::uint64_t count = 0;
  double total_ns = 0;
  double shortest_ns = INFINITY;
  double longest_ns = 0;
  double logs = 0;
  double squared_logs = 0;

  /// One call. A time that is not positive, as from damaged timestamps, gives none.
  static Durations of(double ns);
  void add(const Durations& more);

  double mean_ns() const { return total_ns / static_cast<double>(count); }

  /// The deviation of the logarithms, without the longest call, which is often a cold first one.
  double variation() const;
};

/// As the profiler printed them, which is not always what the kernel uses.
struct Registers {
  std::uint32_t arch_vgprs = 0;
  std::uint32_t accum_vgprs = 0;
  std::uint32_t sgprs = 0;
};

struct Dispatches {
  std::uint64_t grid = 0;  ///< In blocks. 0: the trace does not say.
  std::uint64_t block = 0;
  std::uint32_t lds = 0;
  std::uint32_t scratch = 0;
  std::uint32_t wave_size = 0;
  std::optional<Registers> registers;
  Durations durations;
  std::uint64_t calls = 1;
};

class Trace {
 public:
  struct Shape : Dispatches {
    std::string name;
    std::vector<std::string> operators;  ///< The first few of PyTorch's that launched it.

    void add_operator(std::string_view launcher);
  };

  Trace() = default;
  Trace(Trace&&) = default;
  Trace& operator=(Trace&&) = default;

  /// Strips the suffixes that profilers put on a name.
  Shape& add(std::string_view name, const Dispatches& dispatches);
  const std::deque<Shape>& shapes() const { return shapes_; }

  void used_agent(std::string_view id);

  std::set<std::string, std::less<>> used_agents;
  std::vector<Agent> agents;  ///< The GPUs, if the trace itself lists them.
  bool has_static_lds = true;
  bool has_dynamic_lds = true;
  bool has_old_columns = false;  ///< Those of rocprof before ROCm 5.3.

 private:
  using Key = std::pair<std::string_view, std::array<std::uint64_t, 8>>;
  static Key key_of(std::string_view name, const Dispatches& dispatches);
  struct Hash {
    std::size_t operator()(const Key& key) const;
  };

  std::deque<Shape> shapes_;
  std::unordered_map<Key, Shape*, Hash> places_;
  std::size_t name_bytes_ = 0;
};

/// Takes in one dimension of a launch. `grid` is in work-items unless `is_in_blocks`.
void add_dimension(Dispatches& dispatches, std::uint64_t grid, std::uint64_t block,
                   bool is_in_blocks = false);

/// A count of registers or bytes. One that no GPU has is an Error.
std::uint32_t resource_amount(std::uint64_t amount);

}  // namespace gridfit::tools
