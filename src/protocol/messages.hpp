#pragma once

// How the driver talks to a benchmark program: a line of JSON each way. The program is started
// with `serve_flag`, sends its Description, and then answers each Request with one Reply.

#include "protocol/launch_facts.hpp"
#include "protocol/records.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gridfit::protocol {

inline constexpr int version = 1;
inline constexpr std::string_view serve_flag = "--gridfit_serve";

/// Starts each line of the protocol, since a wrapper or an older program may print others beside
/// it.
inline constexpr std::string_view marker = "@gridfit ";

/// Said by every table, file and page that holds times from the cpu platform.
inline constexpr const char* cpu_note =
    "These are CPU times from the cpu platform, and say nothing about a GPU.";

/// Follows the name of a kernel that the cpu platform caught.
inline constexpr const char* drops_work =
    "drops work: it needs more than one trip, and never reads gridDim.x. Loop over grid_stride(n), "
    "or use Cap::cover(); if it strides in another way, set Policy::known_to_stride";

struct BenchmarkInfo {
  std::string name;
  std::vector<std::string> data_types{"float"};
  std::vector<std::string> operations;
  std::map<std::string, std::vector<std::int64_t>> axes;
  std::uint64_t items_per_thread = 1;  ///< For its first data type.
  std::uint64_t items_per_block = 0;   ///< 0: it follows from the block and items_per_thread.
  bool by_default = true;
  bool any_block = false;
  bool collective = false;
  bool optimised = true;
};

struct DeviceInfo {
  std::string name;
  std::string arch;
  std::uint32_t cus = 0;
  std::uint32_t wave_size = 0;
};

struct Description {
  int protocol = version;
  std::string error;  ///< Why the program cannot run here.
  std::string platform;
  std::string runtime_version;
  std::vector<DeviceInfo> devices;  ///< Benchmarks run on the first.
  std::vector<BenchmarkInfo> benchmarks;
};

struct Request {
  /// `open` a case, `prepare` (verify) variants of it, `sample` them, and `close` it.
  std::string action;
  Case subject;
  Variant variant;
  std::uint64_t launches = 1;
};

struct Reply {
  Status status = Status::ok;
  std::string message;
  double ns = 0;  ///< Per launch.
  LaunchFacts facts;
  std::optional<double> metric;  ///< What an application printed. No benchmark sends one.
};

std::string encode(const Description& description);
std::string encode(const Request& request);
std::string encode(const Reply& reply);

/// Keys that are missing keep their defaults and unknown ones are ignored, so versions can grow.
template <class Message>
Message decode(std::string_view line);

}  // namespace gridfit::protocol
