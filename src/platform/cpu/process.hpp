#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

namespace gridfit::cpu {

/// The process's one T. It is never destroyed, so that static destructors may still use HIP. GCC
/// marks the variable as unique, so libraries that each carry a copy of the runtime share it.
template <class T>
T& process_wide() {
  static T* const instance = new T;
  return *instance;
}

/// All the runtime's locks. None is held while the program's own code runs, and a fork takes both,
/// so a child always finds them free.
struct Locks {
  Locks();

  std::mutex queues;
  std::thread::id running_a_task;  ///< Until it is done, the queues stay its own.
  std::condition_variable task_done;

  std::mutex tables;  ///< For everything else. Taken last.
  unsigned forks = 0;
};

/// Holds the lock on the process's one Table.
template <class Table>
class Locked {
 public:
  Table& operator*() const { return process_wide<Table>(); }
  Table* operator->() const { return &**this; }

 private:
  std::lock_guard<std::mutex> lock_{process_wide<Locks>().tables};
};

}  // namespace gridfit::cpu
