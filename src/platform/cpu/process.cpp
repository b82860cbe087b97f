#include "process.hpp"

#include <pthread.h>

namespace gridfit::cpu {
namespace {

void before_fork() {
  process_wide<Locks>().queues.lock();
  process_wide<Locks>().tables.lock();
}

void after_fork() {
  process_wide<Locks>().tables.unlock();
  process_wide<Locks>().queues.unlock();
}

/// The parent's other threads are gone, whatever they were running or waiting for.
void after_fork_in_child() {
  auto& locks = process_wide<Locks>();
  if (locks.running_a_task != std::this_thread::get_id()) locks.running_a_task = {};
  new (&locks.task_done) std::condition_variable;
  ++locks.forks;
  after_fork();
}

/// A fork runs the earliest handlers last, so it takes the program's own locks before ours.
[[gnu::constructor(101)]] void make_locks_early() { process_wide<Locks>(); }

}  // namespace

Locks::Locks() { pthread_atfork(before_fork, after_fork, after_fork_in_child); }

}  // namespace gridfit::cpu
