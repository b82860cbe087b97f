#include "devices.hpp"
#include "errors.hpp"
#include "fresh_memory.hpp"
#include "process.hpp"
#include "queues.hpp"

#include <algorithm>
#include <cstring>

namespace gridfit::cpu {

/// Guarded by the lock that a Queues holds.
struct Allocations {
  struct Block {
    std::size_t bytes;
    std::shared_ptr<char> memory;  ///< Null where the program registered its own.
  };

  std::map<const char*, Block, std::greater<>> blocks;
  std::size_t total = 0;

  /// The bytes from `address` to the end of its allocation; empty for pageable host memory.
  std::optional<std::size_t> room_at(const void* address) const {
    const auto* const byte = static_cast<const char*>(address);
    const auto found = blocks.lower_bound(byte);
    if (found == blocks.end() || byte >= found->first + found->second.bytes) return std::nullopt;
    return found->first + found->second.bytes - byte;
  }
};

namespace {

Allocations& allocations() { return process_wide<Allocations>(); }

hipError_t allocate(void** pointer, std::size_t bytes) {
  Queues queues;
  int device = 0;
  *pointer = nullptr;
  if (const hipError_t error = current_ordinal(device)) return error;
  if (const hipError_t error = queues.refuse_during_capture("allocating")) return error;
  if (bytes == 0) return hipSuccess;
  Allocations& all = allocations();
  const auto memory = bytes > machine().memory - all.total ? nullptr : fresh_memory(bytes);
  if (!memory) return fail(hipErrorOutOfMemory, "out of memory");
  *pointer = memory.get();
  all.blocks[memory.get()] = {bytes, memory};
  all.total += bytes;
  return hipSuccess;
}

hipError_t release(void* pointer, bool registered) {
  if (pointer == nullptr) return hipSuccess;
  Queues queues;
  if (const hipError_t error = queues.refuse_during_any_capture("freeing")) return error;
  const auto found = allocations().blocks.find(static_cast<char*>(pointer));
  if (found == allocations().blocks.end() || registered != !found->second.memory) {
    return registered ? fail(hipErrorHostMemoryNotRegistered, "the memory is not registered")
                      : fail(hipErrorInvalidValue, "not an allocation");
  }
  hipError_t status = hipSuccess;
  for (std::size_t device = 0; device < machine().devices.size(); ++device) {
    if (const hipError_t error = queues.wait_for_device(static_cast<int>(device))) status = error;
  }
  if (!registered) allocations().total -= found->second.bytes;
  allocations().blocks.erase(found);
  return status;
}

hipError_t check_range(const void* address, std::size_t bytes) {
  if (address != nullptr && allocations().room_at(address).value_or(bytes) >= bytes) {
    return hipSuccess;
  }
  return fail(hipErrorInvalidValue, "the range is null or runs past the end of its allocation");
}

hipError_t submit_copy(Queues& queues, void* to, const void* from, std::size_t bytes,
                       hipStream_t stream, bool may_stage) {
  if (bytes == 0) return hipSuccess;
  if (const hipError_t error = check_range(to, bytes)) return error;
  if (const hipError_t error = check_range(from, bytes)) return error;
  if (!may_stage || allocations().room_at(from)) {
    return queues.submit(stream, {[=] { std::memmove(to, from, bytes); }, {}});
  }
  // Pageable memory is staged before the call returns, so the caller may reuse it.
  std::string staged(static_cast<const char*>(from), bytes);
  auto copy = [to, staged = std::move(staged)] {
    staged.copy(static_cast<char*>(to), staged.size());
  };
  return queues.submit(stream, {std::move(copy), {}});
}

}  // namespace
}  // namespace gridfit::cpu

using namespace gridfit::cpu;

hipError_t hipMalloc(void** pointer, std::size_t bytes) { return allocate(pointer, bytes); }
hipError_t hipMallocManaged(void** pointer, std::size_t bytes) { return allocate(pointer, bytes); }
hipError_t hipHostMalloc(void** pointer, std::size_t bytes, unsigned) {
  return allocate(pointer, bytes);
}

hipError_t hipFree(void* pointer) { return release(pointer, false); }
hipError_t hipHostFree(void* pointer) { return release(pointer, false); }

hipError_t hipHostRegister(void* pointer, std::size_t bytes, unsigned) {
  Queues queues;
  if (const hipError_t error = queues.refuse_during_capture("registering memory")) return error;
  if (pointer == nullptr || bytes == 0) return fail(hipErrorInvalidValue, "the range is empty");
  if (allocations().room_at(pointer)) {
    return fail(hipErrorHostMemoryAlreadyRegistered, "the memory is already registered");
  }
  allocations().blocks[static_cast<char*>(pointer)] = {bytes, nullptr};
  return hipSuccess;
}

hipError_t hipHostUnregister(void* pointer) { return release(pointer, true); }

hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind) {
  Queues queues;
  if (const hipError_t error = queues.refuse_during_capture("hipMemcpy")) return error;
  if (const hipError_t error = submit_copy(queues, to, from, bytes, nullptr, false)) return error;
  return queues.wait_for_stream(nullptr);
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
  Queues queues;
  const bool from_device = kind == hipMemcpyDeviceToHost || kind == hipMemcpyDeviceToDevice;
  return submit_copy(queues, to, from, bytes, stream, !from_device);
}

/// As on a GPU, this does not make the host wait.
hipError_t hipMemset(void* to, int value, std::size_t bytes) {
  return hipMemsetAsync(to, value, bytes, nullptr);
}

hipError_t hipMemsetAsync(void* to, int value, std::size_t bytes, hipStream_t stream) {
  if (bytes == 0) return hipSuccess;
  Queues queues;
  if (const hipError_t error = check_range(to, bytes)) return error;
  return queues.submit(stream, {[=] { std::memset(to, value, bytes); }, {}});
}
