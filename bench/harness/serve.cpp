#include "modes.hpp"
#include "registry.hpp"
#include "sampler.hpp"

#include <iostream>

namespace gridfit::bench {
namespace {

template <class Message>
void send(const Message& message) {
  // The line break ends anything that the benchmark itself left unfinished.
  std::cout << '\n' << protocol::marker << protocol::encode(message) << std::flush;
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
