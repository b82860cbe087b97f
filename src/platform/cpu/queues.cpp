#include "queues.hpp"

#include "devices.hpp"
#include "errors.hpp"
#include "grid.hpp"

#include <algorithm>

namespace gridfit::cpu {
namespace {

/// A hardware queue is finite too: past this depth the host waits.
constexpr std::size_t deepest_queue = 2048;

hipStream_t handle_of(Queue* queue) { return reinterpret_cast<hipStream_t>(queue); }

}  // namespace

struct Queues::State {
  static State& instance() {
    static auto* const state = new State;
    return *state;
  }

  Queue& add(int device) {
    Queue& queue = *all.emplace_back(std::make_shared<Queue>());
    queue.device = device;
    return queue;
  }

  std::mutex mutex;
  std::vector<std::shared_ptr<Queue>> all;  // A destroyed stream stays until its work is done.
  std::map<hipStream_t, Queue*> by_handle;
  std::map<int, Queue*> null_streams;
  std::string kernel_failure;
};

Queues::Queues() : state_(State::instance()), lock_(state_.mutex) {}

hipError_t Queues::create(hipStream_t& stream, unsigned flags, std::vector<std::uint32_t> cu_mask) {
  int device = 0;
  if (const hipError_t error = current_ordinal(device)) return error;
  Queue& queue = state_.add(device);
  queue.orders_with_null_stream = (flags & hipStreamNonBlocking) == 0;
  queue.cu_mask = std::move(cu_mask);
  stream = handle_of(&queue);
  state_.by_handle[stream] = &queue;
  return hipSuccess;
}

hipError_t Queues::destroy(hipStream_t stream) {
  const auto found = state_.by_handle.find(stream);
  if (found == state_.by_handle.end()) return fail(hipErrorInvalidHandle, "no such stream");
  found->second->capture.reset();
  state_.by_handle.erase(found);
  const auto is_done = [&](const std::shared_ptr<Queue>& queue) {
    return !queue->is_null_stream && queue->pending.empty() &&
           state_.by_handle.count(handle_of(queue.get())) == 0;
  };
  state_.all.erase(std::remove_if(state_.all.begin(), state_.all.end(), is_done), state_.all.end());
  return hipSuccess;
}

hipError_t Queues::find(hipStream_t stream, Queue*& queue) {
  if (stream != nullptr) {
    const auto found = state_.by_handle.find(stream);
    if (found == state_.by_handle.end()) return fail(hipErrorInvalidHandle, "no such stream");
    queue = found->second;
    return hipSuccess;
  }
  int device = 0;
  if (const hipError_t error = current_ordinal(device)) return error;
  Queue*& null_stream = state_.null_streams[device];
  if (null_stream == nullptr) {
    null_stream = &state_.add(device);
    null_stream->is_null_stream = true;
  }
  queue = null_stream;
  return hipSuccess;
}

hipError_t Queues::submit(hipStream_t stream, Task task) {
  Queue* queue = nullptr;
  if (const hipError_t error = find(stream, queue)) return error;
  if (queue->capture) {
    if (queue->capture->invalidated) {
      return fail(hipErrorStreamCaptureInvalidated, "an earlier error invalidated the capture");
    }
    queue->capture->actions.push_back(std::move(task.action));
    return hipSuccess;
  }
  for (const auto& other : state_.all) {
    const bool ordered = other->device == queue->device &&
                         other->is_null_stream != queue->is_null_stream &&
                         other->orders_with_null_stream && queue->orders_with_null_stream;
    if (ordered && !other->pending.empty()) task.after.push_back(other->end());
  }
  queue->pending.push_back(std::move(task));
  if (queue->pending.size() > deepest_queue) {
    run_until({queue->shared_from_this(), queue->finished + 1});
  }
  return hipSuccess;
}

void Queues::run_until(const Mark& mark) {
  Queue& queue = *mark.queue;
  while (queue.finished < mark.tasks) {
    for (const Mark& earlier : queue.pending.front().after) run_until(earlier);
    try {
      if (const Action& action = queue.pending.front().action) action();
    } catch (const KernelFailure& failure) {
      if (state_.kernel_failure.empty()) state_.kernel_failure = failure.what();
    }
    queue.pending.pop_front();
    ++queue.finished;
  }
}

hipError_t Queues::wait_for(const Mark& mark) {
  if (mark.queue) run_until(mark);
  if (state_.kernel_failure.empty()) return hipSuccess;
  return fail(hipErrorLaunchFailure, std::exchange(state_.kernel_failure, ""));
}

hipError_t Queues::wait_for_stream(hipStream_t stream) {
  if (const hipError_t error = refuse_during_capture("synchronising")) return error;
  Queue* queue = nullptr;
  if (const hipError_t error = find(stream, queue)) return error;
  // The empty task makes the null stream wait for the streams that it is ordered with.
  if (const hipError_t error = submit(stream, {})) return error;
  return wait_for(queue->end());
}

hipError_t Queues::wait_for_device(int device) {
  if (const hipError_t error = refuse_during_capture("synchronising")) return error;
  for (const auto& queue : state_.all) {
    if (queue->device == device) run_until(queue->end());
  }
  return wait_for({});
}

hipError_t Queues::refuse_during_capture(const char* action) {
  bool capturing = false;
  for (const auto& queue : state_.all) {
    if (queue->capture) capturing = queue->capture->invalidated = true;
  }
  if (!capturing) return hipSuccess;
  return fail(hipErrorStreamCaptureUnsupported,
              std::string(action) + " is not allowed during stream capture");
}

}  // namespace gridfit::cpu
