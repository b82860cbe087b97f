#include "observers.hpp"

#include "process.hpp"

#include <unordered_map>

namespace gridfit::cpu {

/// A link is never changed, so a chain can be walked with no lock held.
struct ObserverChain {
  Observer observer;
  const ObserverChain* next;
};
using ObserverChains = std::unordered_map<const void*, const ObserverChain*>;

void observe(const void* kernel, Observer observer) {
  const Locked<ObserverChains> chains;
  const ObserverChain*& first = (*chains)[kernel];
  first = new ObserverChain{std::move(observer), first};
}

void notify_observers(const void* kernel, dim3 grid, bool read_grid_width) {
  const ObserverChain* link = (*Locked<ObserverChains>())[kernel];
  for (; link != nullptr; link = link->next) link->observer(grid, read_grid_width);
}

}  // namespace gridfit::cpu
