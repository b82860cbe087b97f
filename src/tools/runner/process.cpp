#include "tools/runner/process.hpp"

#include "tools/runner/signals.hpp"
#include "tools/support/input.hpp"
#include "tools/support/text.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>
#include <utility>

namespace gridfit::tools {
namespace {

std::vector<std::string> environment_with(const Environment& changes) {
  std::vector<std::string> variables;
  for (char* const* each = environ; *each != nullptr; ++each) {
    const std::string variable = *each;
    if (!changes.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
  }
  for (const auto& [name, value] : changes) {
    if (value) variables.push_back(name + "=" + *value);
  }
  return variables;
}

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Our end, then the child's. Input is a socket, which can be written without risking SIGPIPE.
std::pair<Descriptor, Descriptor> connect(bool is_input) {
  std::array<int, 2> ends{};
  const int status = is_input ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                              : pipe2(ends.data(), O_CLOEXEC);
  if (status != 0) throw std::system_error(errno, std::generic_category(), "making a pipe");
  if (!is_input) fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const Environment& changes) {
  take_signals();
  std::array<Descriptor, 3> theirs;
  std::tie(input_, theirs[0]) = connect(true);
  std::tie(outputs_[0].pipe, theirs[1]) = connect(false);
  std::tie(outputs_[1].pipe, theirs[2]) = connect(false);
  const std::vector<std::string> variables = environment_with(changes);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, theirs[i].get(), i);
  // In a group of its own, Ctrl-C does not reach it, so its death is never mistaken for a crash.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  started_ = Clock::now();
  const int error =
      posix_spawnp(&pid_, command.front().c_str(), &actions, &attributes,
                   null_terminated(command).data(), null_terminated(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("cannot run '{}': {}", command.front(), std::strerror(error));
}

Process::~Process() {
  close_input();
  if (!ends_within(Seconds(0.5))) {
    kill(-pid_, SIGTERM);
    ends_within(Seconds(1));
  }
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::send(std::string_view text) {
  ::send(input_.get(), text.data(), text.size(), MSG_NOSIGNAL);
}

void Process::close_input() { input_ = Descriptor(); }

void Process::allow(std::optional<Seconds> limit) {
  allowed_from_ = Clock::now();
  limit_ = limit;
}

bool Process::has_ended() {
  if (ended_) return true;
  // It is reaped last of all, so that its group's number cannot pass to a stranger.
  siginfo_t info{};
  if (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
    return false;
  ended_ = Clock::now();
  killed_ = info.si_code != CLD_EXITED;
  code_ = info.si_status;
  return true;
}

bool Process::ends_within(Seconds limit) {
  const Clock::time_point start = Clock::now();
  while (!has_ended() && Clock::now() - start < limit) std::this_thread::sleep_for(Seconds(0.002));
  return has_ended();
}

void Process::read_some(Output& output) {
  std::array<char, 16384> buffer;
  const ssize_t size = read(output.pipe.get(), buffer.data(), buffer.size());
  for (ssize_t i = 0; i < size; ++i) {
    const bool ends_line = buffer[i] == '\n' || buffer[i] == '\r';
    if (!ends_line) output.unfinished += buffer[i];
    if (output.unfinished.size() >= (ends_line ? 1 : Input::longest_item)) {
      lines_.push_back(std::exchange(output.unfinished, {}));
    }
  }
  // A daemon that it left behind may hold the pipe open for ever.
  if (size == 0 || (size < 0 && ended_)) {
    if (!output.unfinished.empty()) lines_.push_back(std::exchange(output.unfinished, {}));
    output.pipe = Descriptor();
  }
}

std::optional<std::string> Process::read_line() {
  while (lines_.empty()) {
    take_signals();
    const Seconds left = limit_ ? *limit_ - Seconds(Clock::now() - allowed_from_) : Seconds(3600);
    if (has_ended()) {
      kill(-pid_, SIGKILL);
      if (outputs_[0].pipe.get() < 0 && outputs_[1].pipe.get() < 0) return std::nullopt;
    } else if (left <= Seconds(0)) {
      return std::nullopt;
    } else {
      std::array<pollfd, 3> watched{{{signal_descriptor(), POLLIN, 0},
                                     {outputs_[0].pipe.get(), POLLIN, 0},
                                     {outputs_[1].pipe.get(), POLLIN, 0}}};
      poll(watched.data(), watched.size(),
           static_cast<int>(std::ceil(std::min(left.count(), 3600.0) * 1e3)));
    }
    for (Output& output : outputs_) read_some(output);
  }
  std::string line = std::move(lines_.front());
  lines_.pop_front();
  return line;
}

std::string Process::ending() const {
  if (!ended_) return fmt::format("timed out after {:g} s", limit_.value_or(Seconds()).count());
  if (killed_) return fmt::format("was killed by signal {} ({})", code_, strsignal(code_));
  return fmt::format("exited with status {}", code_);
}

void OutputTail::add(std::string_view line) {
  constexpr std::size_t most_lines = 8;
  lines_.push_back(shortened(line, 300));
  if (lines_.size() > most_lines) lines_.pop_front();
}

std::string OutputTail::quoted() const {
  return lines_.empty() ? "" : fmt::format("; its output ended with: {}", fmt::join(lines_, " | "));
}

}  // namespace gridfit::tools
