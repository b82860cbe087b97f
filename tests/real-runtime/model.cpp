// A device that retires packets in order and runs no kernel. ROCr loads it in place of the kernel
// driver, through version 0.4 of the interface in its hsakmtmodeliface.h, which is not installed.

#include "model.hpp"

#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

namespace model {
namespace {

using Address = std::uint64_t;

struct Ring {
  Address packets;
  Address write_index;
  Address read_index;
  std::uint64_t* doorbell;
  std::uint32_t bytes;
  std::uint32_t type;
};

union Packet {
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
  hsa_amd_barrier_value_packet_t value_barrier;
};

struct Device {
  template <class T>
  T& at(Address address) const {
    return *reinterpret_cast<T*>(memory + address);
  }

  char* memory = nullptr;
  std::mutex mutex;
  std::vector<Dispatch> dispatches;
};

Device& device = *new Device;  // Queues outlive static destructors.
thread_local bool opening_cooperative_queue = false;

std::atomic<std::int64_t>& value_of(hsa_signal_t signal) {
  return device.at<std::atomic<std::int64_t>>(signal.handle + offsetof(amd_signal_t, value));
}

bool is_met(const hsa_amd_barrier_value_packet_t& barrier) {
  if (barrier.signal.handle == 0) return true;
  const std::int64_t value = value_of(barrier.signal) & barrier.mask;
  switch (barrier.cond) {
    case HSA_SIGNAL_CONDITION_EQ:
      return value == barrier.value;
    case HSA_SIGNAL_CONDITION_NE:
      return value != barrier.value;
    case HSA_SIGNAL_CONDITION_LT:
      return value < barrier.value;
    default:
      return value >= barrier.value;
  }
}

std::uint8_t type_of(const Packet& packet) {
  return __atomic_load_n(&packet.dispatch.header, __ATOMIC_ACQUIRE) & 0xff;
}

bool is_ready(const Packet& packet) {
  switch (type_of(packet)) {
    case HSA_PACKET_TYPE_INVALID:
      return false;
    case HSA_PACKET_TYPE_BARRIER_AND:
      for (const hsa_signal_t signal : packet.barrier.dep_signal) {
        if (signal.handle != 0 && value_of(signal) != 0) return false;
      }
      return true;
    case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
      return packet.value_barrier.header.AmdFormat != HSA_AMD_PACKET_TYPE_BARRIER_VALUE ||
             is_met(packet.value_barrier);
    default:
      return true;
  }
}

void record(const hsa_kernel_dispatch_packet_t& packet, bool cooperative) {
  const std::lock_guard lock(device.mutex);
  device.dispatches.push_back(
      {{packet.grid_size_x, packet.grid_size_y, packet.grid_size_z},
       {packet.workgroup_size_x, packet.workgroup_size_y, packet.workgroup_size_z},
       packet.group_segment_size,
       cooperative});
}

void complete(hsa_signal_t signal) {
  if (signal.handle == 0) return;
  auto& state = device.at<amd_signal_t>(signal.handle);
  state.start_ts = state.end_ts = 1;  // No time passes, but ROCr warns of zeros.
  --value_of(signal);
}

class Queue {
 public:
  explicit Queue(const Ring& ring) : ring_(ring) {}
  ~Queue() {
    is_open_ = false;
    processor_.join();
  }

 private:
  void process() {
    while (is_open_) {
      if (!retire_next()) std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }

  bool retire_next() const {
    auto& read_index = device.at<std::atomic<std::uint64_t>>(ring_.read_index);
    auto& packet = device.at<Packet>(ring_.packets + read_index * sizeof(Packet) % ring_.bytes);
    if (!is_ready(packet)) return false;
    if (type_of(packet) == HSA_PACKET_TYPE_KERNEL_DISPATCH) record(packet.dispatch, cooperative_);
    // Every type of packet keeps this in the same place.
    const hsa_signal_t completion = packet.dispatch.completion_signal;
    packet.dispatch.header = HSA_PACKET_TYPE_INVALID;
    ++read_index;
    complete(completion);
    return true;
  }

  Ring ring_;
  bool cooperative_ = opening_cooperative_queue;
  std::atomic<bool> is_open_ = true;
  std::thread processor_{&Queue::process, this};
};

struct Interface {
  std::uint32_t major = 0;
  std::uint32_t minor = 4;
  Device* (*create)() = [] { return &device; };
  void (*destroy)(Device*) = [](Device*) {};
  void (*set_aperture)(Device*, char*, std::uint64_t) = [](Device*, char* base, std::uint64_t) {
    device.memory = base;
  };
  void (*allocated)(Device*, void*, std::uint64_t, std::uint32_t) = [](auto...) {};
  void (*freed)(Device*, void*, std::uint64_t) = [](auto...) {};
  void* never_called[2] = {};
  Queue* (*open_queue)(Device*, Ring*) = [](Device*, Ring* ring) { return new Queue(*ring); };
  void (*set_interrupt_handler)(Device*, void*, void*) = [](auto...) {};
  void (*close_queue)(Device*, Queue*) = [](Device*, Queue* queue) { delete queue; };
};

}  // namespace

std::vector<Dispatch> take_dispatches() {
  const std::lock_guard lock(device.mutex);
  return std::exchange(device.dispatches, {});
}

}  // namespace model

extern "C" const void* get_hsakmt_model_functions() {
  static const model::Interface interface;
  return &interface;
}

// With a model, ROCr aborts on cooperative queues and on pinning. These take the place of its own.

hsa_status_t hsa_queue_create(hsa_agent_t agent, std::uint32_t size, hsa_queue_type32_t type,
                              void (*on_error)(hsa_status_t, hsa_queue_t*, void*), void* data,
                              std::uint32_t scratch, std::uint32_t lds, hsa_queue_t** queue) {
  const auto create =
      reinterpret_cast<decltype(&hsa_queue_create)>(dlsym(RTLD_NEXT, "hsa_queue_create"));
  model::opening_cooperative_queue = type == HSA_QUEUE_TYPE_COOPERATIVE;
  return create(agent, size, HSA_QUEUE_TYPE_MULTI, on_error, data, scratch, lds, queue);
}

hsa_status_t hsa_amd_memory_lock_to_pool(void* memory, std::size_t, hsa_agent_t*, int,
                                         hsa_amd_memory_pool_t, std::uint32_t, void** on_device) {
  *on_device = memory;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_unlock(void*) { return HSA_STATUS_SUCCESS; }
