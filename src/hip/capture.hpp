#pragma once

#include <gridfit/hip/device.hpp>

namespace gridfit::detail {

inline bool is_capturing(hipStream_t stream) {
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  // Where the query fails, so will the launch.
  return hipStreamIsCapturing(stream, &status) != hipSuccess ||
         status != hipStreamCaptureStatusNone;
}

/// While it lasts, this thread's calls do not invalidate a capture on another stream.
class RelaxedCapture {
 public:
  RelaxedCapture() { static_cast<void>(hipThreadExchangeStreamCaptureMode(&mode_)); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { static_cast<void>(hipThreadExchangeStreamCaptureMode(&mode_)); }

 private:
  hipStreamCaptureMode mode_ = hipStreamCaptureModeRelaxed;
};

}  // namespace gridfit::detail
