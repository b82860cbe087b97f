#include "modes.hpp"
#include "registry.hpp"
#include "sampler.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>

namespace gridfit::bench {
namespace {

/// Takes standard output for the protocol alone. What any thread prints then goes with the errors.
int take_standard_output() {
  const int channel = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return channel;
}

void send_line(const std::string& line) {
  static const int channel = take_standard_output();
  std::cout.flush();
  // The line break ends anything that was printed before main.
  dprintf(channel, "\n%s", (std::string(protocol::marker) + line).c_str());
}

template <class Message>
void send(const Message& message) {
  send_line(protocol::encode(message));
}

std::optional<protocol::Request> receive() {
  std::string line;
  if (!std::getline(std::cin, line)) return std::nullopt;
  return protocol::decode<protocol::Request>(line);
}

void serve_case(const protocol::Case& subject, const Setup& setup) {
  Sampler sampler(subject, setup);
  send(protocol::Reply());
  for (auto request = receive(); request && request->action != "close"; request = receive()) {
    send(attempt([&, asked = *request] {
      return asked.action == "prepare" ? sampler.prepare(asked.variant)
                                       : sampler.sample(asked.variant, asked.launches);
    }));
  }
}

}  // namespace

int serve() {
  send(describe());
  while (const std::optional<protocol::Request> request = receive()) {
    const protocol::Case& subject = request->subject;
    // This answers `open` if setting up fails, and else `close`.
    send(run_case(subject, [&](const Setup& setup) { serve_case(subject, setup); }));
  }
  return 0;
}

}  // namespace gridfit::bench
