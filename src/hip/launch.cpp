#include <gridfit/hip/launch.hpp>

#include "../core/launch_log.hpp"
#include "../core/site.hpp"

namespace gridfit {
namespace {

detail::SiteCache kernel_sites;
detail::SiteCache module_sites;

int current_ordinal() {
  int ordinal = 0;
  if (const hipError_t status = hipGetDevice(&ordinal); status != hipSuccess) {
    device_count();  // Explains the usual cause.
    detail::throw_hip_error(status, "finding the current device");
  }
  return ordinal;
}

KernelLimits limits_of(const void* kernel) {
  hipFuncAttributes attributes{};
  check(hipFuncGetAttributes(&attributes, kernel),
        "querying a kernel (was it built for this GPU?)");
  return {static_cast<std::uint32_t>(attributes.maxThreadsPerBlock),
          static_cast<std::uint32_t>(attributes.numRegs),
          static_cast<std::uint32_t>(attributes.sharedSizeBytes)};
}

std::uint32_t attribute_of(hipFunction_t function, hipFunction_attribute attribute) {
  int value = 0;
  check(hipFuncGetAttribute(&value, attribute, function), "querying a module's function");
  return static_cast<std::uint32_t>(value);
}

std::string_view or_empty(const char* name) { return name != nullptr ? name : ""; }

}  // namespace

Launch detail::plan_kernel(const void* kernel, const Work& work, const Policy& policy) {
  const int ordinal = current_ordinal();
  const auto ask = [&] {
    return SiteFacts{std::string(platform()), query_device(ordinal), limits_of(kernel),
                     std::string(or_empty(hipKernelNameRefByPtr(kernel, nullptr)))};
  };
  return kernel_sites.find({kernel, static_cast<std::uint64_t>(ordinal), policy.name}, policy, ask)
      .plan(work, policy);
}

Launch plan(hipFunction_t function, Work work, const Policy& policy) {
  const int ordinal = current_ordinal();
  const KernelLimits limits{attribute_of(function, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                            attribute_of(function, HIP_FUNC_ATTRIBUTE_NUM_REGS),
                            attribute_of(function, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)};
  const std::uint64_t variant =
      std::uint64_t{limits.static_lds} << 40 | std::uint64_t{limits.vgprs} << 28 |
      std::uint64_t{limits.max_block} << 16 | static_cast<std::uint64_t>(ordinal);
  Policy named = policy;
  if (named.name.empty()) named.name = or_empty(hipKernelNameRef(function));
  const auto ask = [&] {
    return detail::SiteFacts{std::string(platform()), query_device(ordinal), limits, ""};
  };
  return module_sites.find({function, variant, named.name}, named, ask).plan(work, policy);
}

void detail::log_launch(const Launch& launch) { launch.log->launched(launch); }

void detail::throw_launch_error(hipError_t status, const Launch& launch) {
  throw_hip_error(status, "the launch of " + to_string(launch));
}

}  // namespace gridfit
