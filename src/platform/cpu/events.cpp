#include "devices.hpp"
#include "errors.hpp"
#include "queues.hpp"

#include <chrono>

using namespace gridfit::cpu;
using Clock = std::chrono::steady_clock;

struct ihipEvent_t {
  int device;
  bool timed;
  Mark recorded;
  std::shared_ptr<Clock::time_point> time;  // Shared with the task, which may outlive the event.
};

namespace {

hipError_t find_uncaptured(Queues& queues, hipStream_t stream, Queue*& queue) {
  if (const hipError_t error = queues.find(stream, queue)) return error;
  if (!queue->capture) return hipSuccess;
  return queues.refuse_during_capture("on the cpu platform, using an event", queue);
}

}  // namespace

hipError_t hipEventCreate(hipEvent_t* event) {
  return hipEventCreateWithFlags(event, hipEventDefault);
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  int device = 0;
  if (const hipError_t error = current_ordinal(device)) return error;
  *event = new ihipEvent_t{device, (flags & hipEventDisableTiming) == 0, {}, {}};
  return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event) {
  const Queues lock;
  delete event;
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  Queues queues;
  Queue* queue = nullptr;
  if (const hipError_t error = find_uncaptured(queues, stream, queue)) return error;
  if (queue->device != event->device) {
    return fail(hipErrorInvalidHandle, "the event and the stream belong to different devices");
  }
  event->time = std::make_shared<Clock::time_point>();
  const hipError_t status =
      queues.submit(stream, {[time = event->time] { *time = Clock::now(); }, {}});
  event->recorded = queue->end();
  return status;
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned) {
  Queues queues;
  Queue* queue = nullptr;
  if (const hipError_t error = find_uncaptured(queues, stream, queue)) return error;
  return event->recorded.queue ? queues.submit(stream, {{}, {event->recorded}}) : hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  Queues queues;
  if (const hipError_t error = queues.refuse_during_capture("synchronising")) return error;
  return queues.wait_for(event->recorded);
}

hipError_t hipEventQuery(hipEvent_t event) { return Queues().poll(event->recorded); }

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  const Queues lock;
  for (const ihipEvent_t* event : {start, stop}) {
    if (!event->timed || !event->recorded.queue) {
      return fail(hipErrorInvalidHandle, "the event holds no time");
    }
    if (event->recorded.queue->finished < event->recorded.tasks) {
      return fail(hipErrorNotReady, "the event has not happened yet");
    }
  }
  *milliseconds = std::chrono::duration<float, std::milli>(*stop->time - *start->time).count();
  return hipSuccess;
}
