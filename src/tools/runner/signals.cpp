#include "tools/runner/signals.hpp"

#include "tools/runner/errors.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace gridfit::tools {
namespace {

std::array<int, 2> wake_pipe{-1, -1};
volatile std::sig_atomic_t interrupted = 0;

void on_signal(int number) {
  const int saved = errno;
  if (number != SIGCHLD) interrupted = 1;
  [[maybe_unused]] const ssize_t written = write(wake_pipe[1], "", 1);
  errno = saved;
}

}  // namespace

int signal_descriptor() {
  if (wake_pipe[0] >= 0) return wake_pipe[0];
  if (pipe2(wake_pipe.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
    throw std::system_error(errno, std::generic_category(), "making a pipe");
  }
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGCHLD}) sigaction(number, &action, nullptr);
  // Under nohup a hang-up is ignored, and must stay so.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  return wake_pipe[0];
}

void take_signals() {
  std::array<char, 64> ignored{};
  while (read(signal_descriptor(), ignored.data(), ignored.size()) > 0) continue;
  if (interrupted != 0) throw Interrupted();
}

}  // namespace gridfit::tools
