#include "block.hpp"

#include "fresh_memory.hpp"

#include <boost/context/protected_fixedsize_stack.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace gridfit::cpu {
namespace {

namespace context = boost::context;

constexpr std::size_t stack_bytes = std::size_t{128} << 10;

/// Unwinds a thread whose block has failed, so that its fiber can be used again.
struct Abandoned : std::exception {};

__thread BlockRunner* runner = nullptr;

bool operator==(Place a, Place b) {
  return a.line == b.line && (a.file == b.file || std::strcmp(a.file, b.file) == 0);
}

std::string to_string(Place place) { return place.file + (":" + std::to_string(place.line)); }

}  // namespace

BlockRunner::BlockRunner(std::uint64_t seed) : seed_(seed) {}

BlockRunner::~BlockRunner() {
  for (Fiber& fiber : fibers_) context::protected_fixedsize_stack().deallocate(fiber.stack);
}

const std::string& BlockRunner::run(const Dispatch& dispatch, GridBarrier* grid) {
  runner = this;
  dispatch_ = &dispatch;
  grid_ = grid;
  threads_ = blockDim.x * blockDim.y * blockDim.z;
  started_ = 0;
  failure_.clear();
  lds_.assign((dispatch.lds + sizeof(LdsWord) - 1) / sizeof(LdsWord), {{garbage, garbage}});

  start_threads();
  if (Fiber* next = next_ready()) switch_to(*next);
  return failure_;
}

void BlockRunner::start_threads() {
  while (started_ < threads_) {
    const std::uint32_t thread = started_++;
    const std::uint32_t row = thread < blockDim.x ? 0 : thread / blockDim.x;
    threadIdx = row == 0 ? dim3(thread, 0, 0)
                         : dim3(thread - row * blockDim.x, row % blockDim.y, row / blockDim.y);
    try {
      dispatch_->run_thread();
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): failure_ has the cause.
    }
  }
}

void BlockRunner::fiber_main(context::detail::transfer_t from) noexcept {
  static_cast<Fiber*>(from.data)->context = from.fctx;
  for (BlockRunner& self = *runner;;) {
    self.start_threads();
    self.spare_.push_back(self.running_);
    Fiber* next = self.next_ready();
    self.switch_to(next != nullptr ? *next : self.caller_);
  }
}

BlockRunner::Fiber& BlockRunner::spare_fiber() {
  if (!spare_.empty()) {
    Fiber& fiber = *spare_.back();
    spare_.pop_back();
    return fiber;
  }
  Fiber& fiber = fibers_.emplace_back();
  fiber.stack = context::protected_fixedsize_stack(stack_bytes).allocate();
  // Stacks that all start at one offset in a page would fight over the same few cache sets.
  const std::size_t stagger = fibers_.size() * 448 % 4096;
  fiber.context = context::detail::make_fcontext(static_cast<char*>(fiber.stack.sp) - stagger,
                                                 stack_bytes - stagger, fiber_main);
  return fiber;
}

void BlockRunner::switch_to(Fiber& next) {
  Fiber* const self = std::exchange(running_, &next);
  const context::detail::transfer_t from = context::detail::jump_fcontext(next.context, self);
  static_cast<Fiber*>(from.data)->context = from.fctx;
}

void BlockRunner::wait() {
  const dim3 self = threadIdx;
  Fiber& next = started_ < threads_ ? spare_fiber() : *next_ready();
  if (&next != running_) switch_to(next);
  threadIdx = self;
  if (!failure_.empty()) throw Abandoned();
}

/// Null once every thread has finished.
BlockRunner::Fiber* BlockRunner::next_ready() {
  if (resumed_ == ready_.size()) {
    ready_.clear();
    resumed_ = 0;
    if (shuffling_waves_ != 0) {
      const int wave =
          seed_ % 2 == 0 ? __builtin_ctz(shuffling_waves_) : 31 - __builtin_clz(shuffling_waves_);
      release_shuffle(at_shuffle_[wave]);
      if (at_shuffle_[wave].empty()) shuffling_waves_ &= ~(1U << wave);
    } else if (!at_barrier_.empty()) {
      release_barrier();
    } else {
      return nullptr;
    }
  }
  return ready_[resumed_++];
}

/// Lanes that diverged go on in source order, so that they meet again after the branch.
void BlockRunner::release_shuffle(Fibers& wave) {
  const auto by_line = [](const Fiber* a, const Fiber* b) { return a->place.line < b->place.line; };
  const Place place = (*std::min_element(wave.begin(), wave.end(), by_line))->place;
  std::array<std::uint64_t, 64> offered;
  offered.fill(garbage);
  auto still_waiting = wave.begin();
  for (Fiber* fiber : wave) {
    if (fiber->place == place) {
      offered[fiber->lane] = fiber->value;
      ready_.push_back(fiber);
    } else {
      *still_waiting++ = fiber;
    }
  }
  wave.erase(still_waiting, wave.end());
  for (Fiber* fiber : ready_) fiber->value = offered[fiber->source];
}

void BlockRunner::release_barrier() {
  if (failure_.empty() && (barriers_differ_ || at_barrier_.size() < threads_)) {
    const Place place = at_barrier_.front()->place;
    const auto arrived = std::count_if(at_barrier_.begin(), at_barrier_.end(),
                                       [&](const Fiber* fiber) { return fiber->place == place; });
    failure_ = "the barrier at " + to_string(place) +
               " can never be released: " + std::to_string(arrived) + " of " +
               std::to_string(threads_) + " threads reach it";
  }
  if (std::exchange(barrier_spans_grid_, false) && failure_.empty()) {
    wait_for_grid(at_barrier_.front()->place);
  }
  barriers_differ_ = false;
  ready_.swap(at_barrier_);
  if (seed_ % 2 == 1) std::reverse(ready_.begin(), ready_.end());
}

[[gnu::noinline]] void BlockRunner::wait_for_grid(Place place) {
  if (grid_ == nullptr) {
    failure_ = "the grid barrier at " + to_string(place) + " needs a cooperative launch";
  } else if (const std::uint64_t arrived = grid_->arrive(); arrived < grid_->blocks()) {
    failure_ = "the grid barrier at " + to_string(place) +
               " can never be released: " + std::to_string(arrived) + " of " +
               std::to_string(grid_->blocks()) + " blocks reach it";
  }
}

void BlockRunner::grid_barrier(Place place) {
  barrier_spans_grid_ = true;
  barrier(place);
}

void BlockRunner::barrier(Place place) {
  running_->place = place;
  at_barrier_.push_back(running_);
  if (!(at_barrier_.front()->place == place)) barriers_differ_ = true;
  wait();
}

std::uint64_t BlockRunner::exchange(std::uint64_t value, int source, Place place) {
  const auto thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const std::uint32_t wave = thread >> (warpSize == 64 ? 6 : 5);
  Fiber& self = *running_;
  self.place = place;
  self.value = value;
  self.lane = lane();
  self.source = source & (warpSize - 1);
  at_shuffle_[wave].push_back(&self);
  shuffling_waves_ |= 1U << wave;
  wait();
  return self.value;
}

void* dynamic_lds() { return runner->dynamic_lds(); }
void grid_barrier(Place place) { runner->grid_barrier(place); }

// After a switch of stacks every return is mispredicted, so these two leave just one.
[[gnu::flatten]] void barrier(Place place) { runner->barrier(place); }
[[gnu::flatten]] std::uint64_t exchange(std::uint64_t value, int source, Place place) {
  return runner->exchange(value, source, place);
}

}  // namespace gridfit::cpu
