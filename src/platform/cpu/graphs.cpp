#include "errors.hpp"
#include "queues.hpp"

#include <utility>

using namespace gridfit::cpu;

struct ihipGraph {
  std::vector<Action> actions;
};

struct hipGraphExec {
  std::vector<Action> actions;
};

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
  Queues queues;
  Queue* queue = nullptr;
  if (const hipError_t error = queues.find(stream, queue)) return error;
  if (queue->is_null_stream) {
    return fail(hipErrorStreamCaptureUnsupported, "the null stream cannot be captured");
  }
  if (queue->capture) return fail(hipErrorIllegalState, "the stream is already being captured");
  queue->capture = Capture{mode};
  return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
  Queues queues;
  Queue* queue = nullptr;
  *graph = nullptr;
  if (const hipError_t error = queues.find(stream, queue)) return error;
  std::optional<Capture> capture = std::exchange(queue->capture, std::nullopt);
  if (!capture) return fail(hipErrorIllegalState, "the stream is not being captured");
  if (capture->invalidated) {
    return fail(hipErrorStreamCaptureInvalidated, "an earlier error invalidated the capture");
  }
  *graph = new ihipGraph{std::move(capture->actions)};
  return hipSuccess;
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
  Queues queues;
  Queue* queue = nullptr;
  if (const hipError_t error = queues.find(stream, queue)) return error;
  *status = hipStreamCaptureStatusNone;
  if (queue->capture) {
    *status = queue->capture->invalidated ? hipStreamCaptureStatusInvalidated
                                          : hipStreamCaptureStatusActive;
  }
  return hipSuccess;
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
  std::swap(*mode, thread_capture_mode);
  return hipSuccess;
}

hipError_t hipGraphInstantiate(hipGraphExec_t* executable, hipGraph_t graph, hipGraphNode_t*, char*,
                               std::size_t) {
  if (graph == nullptr) return fail(hipErrorInvalidValue, "the graph is null");
  *executable = new hipGraphExec{graph->actions};
  return hipSuccess;
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph,
                                        unsigned long long) {
  return hipGraphInstantiate(executable, graph, nullptr, nullptr, 0);
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
  Queues queues;
  for (const Action& action : executable->actions) {
    if (const hipError_t error = queues.submit(stream, {action, {}})) return error;
  }
  return hipSuccess;
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
  delete executable;
  return hipSuccess;
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
  delete graph;
  return hipSuccess;
}
