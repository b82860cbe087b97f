#include <gridfit/gridfit.h>
#include <gridfit/core/error.hpp>
#include <gridfit/core/settings.hpp>

#include "site.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <cstring>

namespace gridfit {
namespace {

static_assert(GRIDFIT_LIMIT_MIN_BLOCKS == static_cast<int>(Limit::min_blocks) &&
              GRIDFIT_SOURCE_ENVIRONMENT == static_cast<int>(CapSource::environment));

// The structs of version 0.1 end here.
constexpr std::size_t oldest_request_size = offsetof(gridfit_request, items_per_block);
constexpr std::size_t oldest_launch_size = offsetof(gridfit_launch, grid_y);
constexpr std::size_t largest_request_size = 4096;

// Fixed storage, so that recording a failure cannot itself throw.
thread_local std::array<char, 512> last_error{};
detail::SiteCache described_sites;

template <class Call>
gridfit_status status_of(const Call& call) {
  try {
    call();
    return GRIDFIT_OK;
  } catch (const std::exception& error) {
    std::snprintf(last_error.data(), last_error.size(), "%s", error.what());
    return dynamic_cast<const Error*>(&error) != nullptr ? GRIDFIT_ERROR_INVALID
                                                         : GRIDFIT_ERROR_INTERNAL;
  }
}

/// Fields that an older header lacks are zero. A newer one's may be ignored only if they are.
gridfit_request in_this_version(const gridfit_request* given) {
  const auto* const bytes = reinterpret_cast<const char*>(given);
  std::size_t size = 0;
  std::memcpy(&size, bytes, sizeof size);
  gridfit_request request{};
  if (size != oldest_request_size && (size < sizeof request || size > largest_request_size))
    throw Error("struct_size is " + std::to_string(size) + ": give sizeof(gridfit_request)");
  const std::size_t known = std::min(size, sizeof request);
  if (std::any_of(bytes + known, bytes + size, [](char byte) { return byte != 0; }))
    throw Error("the request sets a field that this gridfit lacks: upgrade gridfit");
  std::memcpy(&request, bytes, known);
  return request;
}

Work work_of(const gridfit_request& request) {
  if (request.work > GRIDFIT_WORK_UNKNOWN) {
    throw Error("work is " + std::to_string(request.work) + ": give one of GRIDFIT_WORK_*");
  }
  if (request.work == GRIDFIT_WORK_EXACT) return request.items;
  const Work work = request.work == GRIDFIT_WORK_AT_MOST ? at_most(request.items) : unknown;
  return request.expected_items != 0 ? work.expect(request.expected_items) : work;
}

Cap cap_of(const gridfit_request& request) {
  if (request.cap == GRIDFIT_CAP_DEFAULT && request.cap_unit == GRIDFIT_UNIT_CU) return {};
  if (request.cap == GRIDFIT_CAP_NONE) return Cap::none();
  if (request.cap == GRIDFIT_CAP_COVER) return Cap::cover();
  if (request.cap == GRIDFIT_CAP_COOPERATIVE) return Cap::cooperative({0, request.sgprs});
  if (request.cap_unit == GRIDFIT_UNIT_CU) return request.cap;
  if (request.cap_unit == GRIDFIT_UNIT_MULTIPROCESSOR) return Cap::per_multiprocessor(request.cap);
  if (request.cap_unit == GRIDFIT_UNIT_RESIDENT) return Cap::resident(request.cap);
  throw Error("cap_unit is " + std::to_string(request.cap_unit) + ": give one of GRIDFIT_UNIT_*");
}

Policy policy_of(const gridfit_request& request) {
  const auto or_one = [](std::uint32_t field) { return std::max(field, 1U); };
  Policy policy;
  policy.cap = cap_of(request);
  if (request.kernel != nullptr) policy.name = request.kernel;
  if (request.max_blocks != 0) policy.max_blocks = request.max_blocks;
  if ((request.block | request.block_y | request.block_z) != 0)
    policy.block = Dim3(request.block, or_one(request.block_y), or_one(request.block_z));
  if (request.items_per_block != 0) policy.items_per_block = request.items_per_block;
  if (request.cus != 0) policy.cus = request.cus;
  policy.items_per_thread = or_one(request.items_per_thread);
  policy.min_blocks = request.min_blocks;
  policy.grid_y = or_one(request.grid_y);
  policy.grid_z = or_one(request.grid_z);
  policy.lds = Lds::per_thread(request.lds_per_thread, request.lds);
  policy.any_block = request.any_block != 0;
  policy.pinned = request.pinned != 0;
  policy.cap_per_batch = request.cap_per_batch != 0;
  return policy;
}

detail::KernelFacts facts_of(const gridfit_request& request) {
  const std::string_view arch = architecture_name(request.arch);
  const bool is_nvidia = arch.substr(0, 3) == "sm_";
  detail::KernelFacts facts;
  facts.platform = is_nvidia ? "nvidia" : "amd";
  Device& device = facts.device;
  if (find_architecture(arch) != nullptr) device = device_with(arch, 1);
  if (is_nvidia) device.wave_size = 32;
  device.name = device.arch = arch;
  device.multiprocessor_cus = cus_per_multiprocessor(arch);
  device.cus = request.multiprocessors * device.multiprocessor_cus;

  if (request.launch_bound != 0) facts.limits.max_block = request.launch_bound;
  facts.limits.vgprs = request.vgprs;
  facts.limits.static_lds = request.static_lds;
  if (request.hip_blocks_per_multiprocessor != 0)
    facts.limits.hip_blocks_per_multiprocessor = request.hip_blocks_per_multiprocessor;
  return facts;
}

/// With no handle from a runtime, a kernel is known by what the request says of it.
const detail::Site& site_of(const gridfit_request& request, KernelName name) {
  const std::array figures{request.multiprocessors, request.launch_bound, request.vgprs,
                           request.static_lds, request.hip_blocks_per_multiprocessor};
  const KernelName kernel(reinterpret_cast<const char*>(figures.data()), sizeof figures);
  const KernelName arch = request.arch;
  return described_sites.find({kernel.data(), reinterpret_cast<std::uintptr_t>(arch.data()), name},
                              [&] { return facts_of(request); });
}

void plan_request(const gridfit_request* given, gridfit_launch* out) {
  if (given == nullptr || out == nullptr)
    throw Error("the request and the launch must not be null");
  const gridfit_request request = in_this_version(given);
  if (request.arch == nullptr) throw Error("arch must not be null");
  const Policy policy = policy_of(request);
  const Launch chosen = site_of(request, policy.name).plan(work_of(request), policy);
  const gridfit_launch launch{chosen.grid.x,
                              chosen.block.x,
                              chosen.max_blocks_per_cu,
                              chosen.grid.y,
                              chosen.grid.z,
                              chosen.block.y,
                              chosen.block.z,
                              chosen.lds,
                              static_cast<std::uint32_t>(chosen.limited_by),
                              static_cast<std::uint32_t>(chosen.cap_source)};
  std::memcpy(out, &launch,
              request.struct_size == oldest_request_size ? oldest_launch_size : sizeof launch);
}

}  // namespace
}  // namespace gridfit

gridfit_status gridfit_plan(const gridfit_request* request, gridfit_launch* launch) {
  return gridfit::status_of([&] { gridfit::plan_request(request, launch); });
}

gridfit_status gridfit_use_profile(const char* path) {
  return gridfit::status_of([&] { gridfit::use_profile(path != nullptr ? path : ""); });
}

gridfit_status gridfit_write_log(void) { return gridfit::status_of(gridfit::write_log); }

const char* gridfit_last_error(void) { return gridfit::last_error.data(); }
