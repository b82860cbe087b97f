#include <gridfit/hip/launch.hpp>

#include "../core/site.hpp"
#include "dropped_work.hpp"
#include "steering.hpp"
#include "watcher.hpp"

#include <algorithm>

namespace gridfit {
namespace {

using detail::Site;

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

std::uint32_t residency_of_kernel(const void* kernel, const Launch& launch) {
  int blocks = 0;
  check(hipOccupancyMaxActiveBlocksPerMultiprocessor(
            &blocks, kernel, static_cast<int>(launch.block.total()), launch.lds),
        "asking how many blocks are resident");
  return static_cast<std::uint32_t>(blocks);
}

std::uint32_t residency_of_function(const void* function, const Launch& launch) {
  int blocks = 0;
  check(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
            &blocks, static_cast<hipFunction_t>(const_cast<void*>(function)),
            static_cast<int>(launch.block.total()), launch.lds),
        "asking how many blocks are resident");
  return static_cast<std::uint32_t>(blocks);
}

const char* or_empty(const char* name) { return name != nullptr ? name : ""; }

detail::KernelFacts facts_about(const void* kernel, int ordinal) {
  detail::KernelFacts facts{std::string(platform()), query_device(ordinal), limits_of(kernel),
                            or_empty(hipKernelNameRefByPtr(kernel, nullptr)), kernel};
  facts.stride_check = detail::stride_check_for(kernel, facts.symbol);
  facts.ask_residency = residency_of_kernel;
  return facts;
}

const Site& site_of(const void* kernel, KernelName name) {
  const int ordinal = current_ordinal();
  return kernel_sites.find({kernel, static_cast<std::uint64_t>(ordinal), name},
                           [=] { return facts_about(kernel, ordinal); });
}

/// A plan may be launched with another kernel than it was made for.
const Site* site_to_tell(const void* kernel, const Launch& launch) {
  const Site* const planned = launch.receipt.site;
  if (planned == nullptr || planned->key().kernel == kernel) return planned;
  return &site_of(kernel, planned->key().name);
}

}  // namespace

// Inlining saves copies of the Launch, which are much of the cost of a plan.
[[gnu::flatten]] Launch detail::plan_kernel(const void* kernel, const Work& work,
                                            const Policy& policy) {
  return site_of(kernel, policy.name).plan(work, policy);
}

[[gnu::flatten]] Launch detail::plan_launch(const void* kernel, const Work& work,
                                            const Policy& policy, hipStream_t stream,
                                            Count* argument) {
  const Site& site = site_of(kernel, policy.name);
  return site.may_steer() || policy.learned ? steer(site, work, policy, stream, argument)
                                            : site.plan_launch(work, policy);
}

Launch detail::plan_kernels(std::initializer_list<const void*> kernels, const Work& work,
                            const Policy& policy) {
  const auto smallest = [&](const Policy& asked, Dim3 Launch::* extent) {
    std::optional<Launch> least;
    for (const void* const kernel : kernels) {
      const Launch own = site_of(kernel, policy.name).promise(work, asked);
      if (!least || (own.*extent).total() < ((*least).*extent).total()) least = own;
    }
    return *least;
  };
  return smallest(policy.with_block(smallest(policy, &Launch::block).block), &Launch::grid);
}

Launch plan(hipFunction_t function, Work work, const Policy& policy) {
  const int ordinal = current_ordinal();
  const KernelLimits limits{attribute_of(function, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                            attribute_of(function, HIP_FUNC_ATTRIBUTE_NUM_REGS),
                            attribute_of(function, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)};
  const std::uint64_t variant =
      std::uint64_t{limits.static_lds} << 40 | std::uint64_t{limits.vgprs} << 28 |
      std::uint64_t{limits.max_block} << 16 | static_cast<std::uint64_t>(ordinal);
  const KernelName name =
      policy.name.empty() ? KernelName(or_empty(hipKernelNameRef(function))) : policy.name;
  const auto ask = [&] {
    detail::KernelFacts facts{std::string(platform()), query_device(ordinal), limits, "", function};
    facts.ask_residency = residency_of_function;
    return facts;
  };
  return module_sites.find({function, variant, name}, ask).plan(work, policy);
}

void detail::submit(const void* kernel, const Launch& launch, void** arguments, hipStream_t stream,
                    Enqueue enqueue) {
  if (launch.empty()) return;
  std::optional<Watcher> watcher;
  if (const Site* const site = site_to_tell(kernel, launch)) {
    check_for_dropped_work(*site, launch, stream);
    if (site->log() != nullptr) watcher.emplace(*site, launch, stream);
  }
  const hipError_t status = enqueue(kernel, launch, arguments, stream);
  if (watcher) watcher->finish(status == hipSuccess);
  if (status != hipSuccess) throw_hip_error(status, "the launch of " + to_string(launch));
}

}  // namespace gridfit
