#include "devices.hpp"
#include "errors.hpp"
#include "grid.hpp"
#include "queues.hpp"

namespace gridfit::cpu {
namespace {

using std::to_string;

constexpr int largest_block = 1024;

/// Counts the no-ops that __launch_bounds__ put before the function. Alignment padding may add a
/// few more, which the division drops.
int launch_bound(const void* kernel) {
  constexpr unsigned char nop = 0x90;
  const auto* const entry = static_cast<const unsigned char*>(kernel);
  int nops = 0;
  while (nops < largest_block * GRIDFIT_CPU_NOPS_PER_THREAD && entry[-1 - nops] == nop) ++nops;
  const int bound = nops / GRIDFIT_CPU_NOPS_PER_THREAD;
  return bound == 0 ? largest_block : bound;
}

/// The checks of ROCm 6.4, with its error codes.
hipError_t validate(const Dispatch& dispatch, const hipDeviceProp_t& device) {
  const dim3 grid = dispatch.grid;
  const dim3 block = dispatch.block;
  for (const auto side : {&dim3::x, &dim3::y, &dim3::z}) {
    if (grid.*side == 0) return fail(hipErrorInvalidValue, "the grid is empty");
    if (block.*side == 0 || block.*side > largest_block) {
      return fail(hipErrorInvalidValue, "a side of the block is not from 1 to 1024");
    }
    if (std::uint64_t{grid.*side} * block.*side > 0xffffffff) {
      return fail(hipErrorInvalidConfiguration, "grid times block does not fit in 32 bits");
    }
  }
  if (grid.y > 65536 || grid.z > 65536) {
    return fail(hipErrorInvalidConfiguration, "the grid's y or z is above 65536");
  }
  const auto threads = static_cast<int>(block.x * block.y * block.z);
  if (threads > largest_block) return fail(hipErrorInvalidValue, "the block is above 1024 threads");
  if (const int bound = launch_bound(dispatch.kernel); threads > bound) {
    return fail(hipErrorLaunchFailure,
                "the block is above the launch bound of " + to_string(bound));
  }
  if (dispatch.lds > device.sharedMemPerBlock) {
    return fail(hipErrorInvalidValue,
                "dynamic LDS is above " + to_string(device.sharedMemPerBlock) + " bytes");
  }
  return hipSuccess;
}

}  // namespace

hipError_t enqueue(Dispatch dispatch, hipStream_t stream) {
  Queues queues;
  Queue* queue = nullptr;
  int current = 0;
  if (const hipError_t error = queues.find(stream, queue)) return error;
  if (const hipError_t error = current_ordinal(current)) return error;
  if (queue->device != current) {
    return fail(hipErrorInvalidHandle, "the stream does not belong to the current device");
  }
  const hipDeviceProp_t& device = machine().devices[current];
  if (const hipError_t error = validate(dispatch, device)) return error;
  auto run = [dispatch = std::move(dispatch), wave = device.warpSize] { run_grid(dispatch, wave); };
  return queues.submit(stream, {std::move(run), {}});
}

}  // namespace gridfit::cpu

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void* kernel) {
  *attributes = {gridfit::cpu::launch_bound(kernel), 0, 0};
  return hipSuccess;
}

hipError_t hipGetFuncBySymbol(hipFunction_t* function, const void* kernel) {
  *function = static_cast<hipFunction_t>(const_cast<void*>(kernel));
  return hipSuccess;
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute,
                               hipFunction_t function) {
  const bool wants_bound = attribute == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
  *value = wants_bound ? gridfit::cpu::launch_bound(function) : 0;
  return hipSuccess;
}

const char* hipKernelNameRef(hipFunction_t) { return nullptr; }
const char* hipKernelNameRefByPtr(const void*, hipStream_t) { return nullptr; }
