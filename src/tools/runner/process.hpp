#pragma once

#include "tools/support/descriptor.hpp"

#include <sys/types.h>

#include <array>
#include <chrono>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gridfit::tools {

using Seconds = std::chrono::duration<double>;

/// Changes to the inherited environment. No value: the variable is removed.
using Environment = std::map<std::string, std::optional<std::string>>;

/// A child, started without a shell. It and its own children end with this object.
class Process {
 public:
  /// A program that cannot be started is an Error.
  Process(const std::vector<std::string>& command, const Environment& changes);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void send(std::string_view text);
  void close_input();

  /// From now on, read_line gives up once `limit` has passed.
  void allow(std::optional<Seconds> limit);

  /// A line of its output or errors. Empty once it has ended or run out of time.
  std::optional<std::string> read_line();

  bool succeeded() const { return ended_ && !killed_ && code_ == 0; }
  Seconds wall_time() const { return ended_.value_or(Clock::now()) - started_; }

  /// "exited with status 1", "was killed by signal 11 (Segmentation fault)" or "timed out after..."
  std::string ending() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Output {
    Descriptor pipe;
    std::string unfinished;
  };

  bool has_ended();
  bool ends_within(Seconds limit);
  void read_some(Output& output);

  pid_t pid_ = 0;
  Descriptor input_;
  std::array<Output, 2> outputs_;
  std::deque<std::string> lines_;
  Clock::time_point started_;
  Clock::time_point allowed_from_;
  std::optional<Seconds> limit_;
  std::optional<Clock::time_point> ended_;
  bool killed_ = false;
  int code_ = 0;
};

/// The last lines that a program printed, for a message.
class OutputTail {
 public:
  void add(std::string_view line);

  /// "; its output ended with: ...", or nothing.
  std::string quoted() const;

 private:
  std::deque<std::string> lines_;
};

}  // namespace gridfit::tools
