#include <gridfit/gridfit.h>
#include <gridfit/core/error.hpp>

#include "site.hpp"

#include <array>
#include <cstdio>

namespace gridfit {
namespace {

// Fixed storage, so that recording a failure cannot itself throw.
thread_local std::array<char, 512> last_error{};
detail::SiteCache sites;

gridfit_status fail(gridfit_status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

Work work_of(const gridfit_request& request) {
  if (request.work > GRIDFIT_WORK_UNKNOWN) {
    throw Error("work is " + std::to_string(request.work) + ": give one of GRIDFIT_WORK_*");
  }
  if (request.work == GRIDFIT_WORK_EXACT) return request.items;
  const Work work = request.work == GRIDFIT_WORK_AT_MOST ? at_most(request.items) : unknown;
  return request.expected_items != 0 ? work.expect(request.expected_items) : work;
}

Policy policy_of(const gridfit_request& request) {
  Policy policy;
  if (request.cap == GRIDFIT_CAP_NONE) {
    policy.cap = Cap::none();
  } else if (request.cap == GRIDFIT_CAP_COVER) {
    policy.cap = Cap::cover();
  } else if (request.cap != GRIDFIT_CAP_DEFAULT) {
    policy.cap = request.cap;
  }
  if (request.kernel != nullptr) policy.name = request.kernel;
  if (request.max_blocks != 0) policy.max_blocks = request.max_blocks;
  if (request.block != 0) policy.block = request.block;
  if (request.items_per_thread != 0) policy.items_per_thread = request.items_per_thread;
  return policy;
}

const detail::Site& site_of(const gridfit_request& request, const Policy& policy) {
  const std::string_view arch = architecture_name(request.arch);
  const std::uint64_t size = std::uint64_t{request.multiprocessors} << 32 | request.launch_bound;
  const detail::SiteCache::Key key{nullptr, std::hash<std::string_view>()(arch) ^ size,
                                   policy.name};
  return sites.find(key, policy, [&] {
    detail::SiteFacts facts;
    facts.platform = arch.substr(0, 3) == "sm_" ? "nvidia" : "amd";
    facts.device.name = facts.device.arch = arch;
    facts.device.cus = request.multiprocessors * cus_per_multiprocessor(arch);
    if (request.launch_bound != 0) facts.limits.max_block = request.launch_bound;
    return facts;
  });
}

}  // namespace
}  // namespace gridfit

gridfit_status gridfit_plan(const gridfit_request* request, gridfit_launch* launch) {
  using gridfit::fail;
  if (request == nullptr || launch == nullptr) {
    return fail(GRIDFIT_ERROR_INVALID, "the request and the launch must not be null");
  }
  if (request->struct_size != sizeof(gridfit_request)) {
    return fail(GRIDFIT_ERROR_INVALID, "struct_size must be sizeof(gridfit_request)");
  }
  if (request->arch == nullptr) return fail(GRIDFIT_ERROR_INVALID, "arch must not be null");
  try {
    const gridfit::Policy policy = gridfit::policy_of(*request);
    const gridfit::Launch chosen =
        gridfit::site_of(*request, policy).plan(gridfit::work_of(*request), policy);
    *launch = {chosen.grid.x, chosen.block.x, chosen.max_blocks_per_cu};
    return GRIDFIT_OK;
  } catch (const gridfit::Error& error) {
    return fail(GRIDFIT_ERROR_INVALID, error.what());
  } catch (const std::exception& error) {
    return fail(GRIDFIT_ERROR_INTERNAL, error.what());
  }
}

const char* gridfit_last_error(void) { return gridfit::last_error.data(); }
