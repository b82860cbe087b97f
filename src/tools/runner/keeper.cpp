#include "tools/runner/keeper.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>

#include <array>
#include <csignal>
#include <set>
#include <system_error>

namespace gridfit::tools {
namespace {

[[noreturn]] void keep_until_orphaned(int orders) {
  // Out of the reach of what kills gridfit by its group or its name.
  setsid();
  prctl(PR_SET_NAME, "keeper");
  std::set<pid_t> groups;
  for (pid_t order = 0; recv(orders, &order, sizeof order, 0) > 0;) {
    if (order > 0) groups.insert(order);
    groups.erase(-order);
  }
  for (const pid_t group : groups) kill(-group, SIGKILL);
  _exit(0);
}

}  // namespace

Keeper& Keeper::instance() {
  static Keeper keeper;
  return keeper;
}

Keeper::Keeper() {
  std::array<int, 2> ends{};
  const bool connected = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0;
  const pid_t keeper = connected ? fork() : -1;
  if (keeper < 0) throw std::system_error(errno, std::generic_category(), "starting a process");
  close(ends[keeper == 0 ? 0 : 1]);
  if (keeper == 0) keep_until_orphaned(ends[1]);
  orders_ = Descriptor(ends[0]);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void Keeper::tell(pid_t order) { send(orders_.get(), &order, sizeof order, MSG_NOSIGNAL); }

}  // namespace gridfit::tools
