#pragma once

#include "tools/support/json_reader.hpp"
#include "tools/trace/trace.hpp"

#include <array>

namespace gridfit::tools {

/// Tells the format from the content.
Trace read_trace(const std::string& path);

void read_rocpd(Input& input, const std::string& path, Trace& trace);

/// Both kinds of JSON are looked for in one pass. Each joins its records once all have been seen.
class RocprofJson {
 public:
  explicit RocprofJson(Trace& trace) : trace_(trace) {}

  std::vector<RecordReader> readers();
  void finish();

 private:
  void read_dispatch(const Record& record);
  void read_symbol(const Record& record);
  void read_agent(const Record& record);

  Trace& trace_;
  Trace by_kernel_id_;
  std::unordered_map<std::string, std::pair<std::string, std::optional<Registers>>> symbols_;
};

class TorchJson {
 public:
  explicit TorchJson(Trace& trace) : trace_(trace) {}

  std::vector<RecordReader> readers();
  void finish();

 private:
  /// A kernel, or the call that launched it.
  struct Event {
    std::uint64_t correlation = 0;
    std::uint64_t operator_id = 0;
    const std::string* name = nullptr;
    double ns = 0;
    std::array<std::uint32_t, 3> grid{};
    std::array<std::uint32_t, 3> block{};
    std::uint32_t lds = 0;
  };

  struct Operator {
    std::uint64_t id;
    const std::string* name;
  };

  const std::string* kept(std::string_view name);
  void read_event(const Record& record);
  void read_device(const Record& record);

  Trace& trace_;
  std::set<std::string, std::less<>> names_;
  std::deque<Event> kernels_;
  std::deque<Event> calls_;
  std::deque<Operator> operators_;
};

}  // namespace gridfit::tools
