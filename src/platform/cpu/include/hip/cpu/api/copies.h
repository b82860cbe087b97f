#pragma once

#include <hip/cpu/api/streams.h>

enum hipMemcpyKind : int {
  hipMemcpyHostToHost,
  hipMemcpyHostToDevice,
  hipMemcpyDeviceToHost,
  hipMemcpyDeviceToDevice,
  hipMemcpyDefault,
};

hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind);
hipError_t hipMemcpyWithStream(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                               hipStream_t stream);
hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream = nullptr);

#define GRIDFIT_CPU_COPY(name, kind)                                           \
  inline hipError_t name(void* to, const void* from, std::size_t bytes) {      \
    return hipMemcpy(to, from, bytes, kind);                                   \
  }                                                                            \
  inline hipError_t name##Async(void* to, const void* from, std::size_t bytes, \
                                hipStream_t stream) {                          \
    return hipMemcpyAsync(to, from, bytes, kind, stream);                      \
  }
GRIDFIT_CPU_COPY(hipMemcpyHtoD, hipMemcpyHostToDevice)
GRIDFIT_CPU_COPY(hipMemcpyDtoH, hipMemcpyDeviceToHost)
GRIDFIT_CPU_COPY(hipMemcpyDtoD, hipMemcpyDeviceToDevice)
#undef GRIDFIT_CPU_COPY

inline hipError_t hipMemcpyPeer(void* to, int, const void* from, int, std::size_t bytes) {
  return hipMemcpyDtoD(to, from, bytes);
}
inline hipError_t hipMemcpyPeerAsync(void* to, int, const void* from, int, std::size_t bytes,
                                     hipStream_t stream = nullptr) {
  return hipMemcpyDtoDAsync(to, from, bytes, stream);
}

hipError_t hipMemsetAsync(void* to, int value, std::size_t bytes, hipStream_t stream = nullptr);
hipError_t hipMemsetD16Async(void* to, unsigned short value, std::size_t count,
                             hipStream_t stream = nullptr);
hipError_t hipMemsetD32Async(void* to, int value, std::size_t count, hipStream_t stream = nullptr);
inline hipError_t hipMemsetD8Async(void* to, unsigned char value, std::size_t count,
                                   hipStream_t stream = nullptr) {
  return hipMemsetAsync(to, value, count, stream);
}

inline hipError_t hipMemset(void* to, int value, std::size_t bytes) {
  return hipMemsetAsync(to, value, bytes);
}
inline hipError_t hipMemsetD8(void* to, unsigned char value, std::size_t count) {
  return hipMemsetAsync(to, value, count);
}
inline hipError_t hipMemsetD16(void* to, unsigned short value, std::size_t count) {
  return hipMemsetD16Async(to, value, count);
}
inline hipError_t hipMemsetD32(void* to, int value, std::size_t count) {
  return hipMemsetD32Async(to, value, count);
}
