// The environment is read once, so each case runs in a process of its own.

#include <gridfit/gridfit.hpp>

#include "support/errors.hpp"
#include "support/scratch.hpp"

#include <iostream>

namespace gridfit {
namespace {

__global__ void nothing() {}

Policy named(std::string_view name, Cap cap = {}) {
  Policy policy;
  policy.name = name;
  policy.cap = cap;
  return policy;
}

std::string profile_with(const std::vector<std::string>& entries) {
  const Device device = current_device();
  std::string text = R"({"gridfit_profile": 1, "entries": [)";
  for (const std::string& fields : entries) {
    text += R"({"platform": ")" + std::string(platform()) + R"(", "arch": ")" + device.arch +
            R"(", "cus": )" + std::to_string(device.cus) + ", " + fields + "},";
  }
  text.back() = ']';
  return text + "}";
}

template <class Body>
void expect_stderr(const Body& body, const std::string& text) {
  const auto run = [&] {
    try {
      body();
    } catch (const Error& error) {
      std::cerr << error.what();
    }
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), testing::HasSubstr(text));
}

void print_cap(const Policy& policy, Work work = unknown) {
  const Launch planned = plan(nothing, work, policy);
  std::cerr << planned.max_blocks_per_cu << ' ' << to_string(planned.cap_source) << ';';
}

TEST(Settings, EnvironmentBeatsProfileBeatsPolicyAndIsReadOnce) {
  expect_stderr(
      [] {
        const ScratchFile profile(
            profile_with({R"("kernel": "a", "cap": 2)", R"("kernel": "b", "cap": 2)"}));
        setenv("GRIDFIT_PROFILE", profile.path().c_str(), 1);
        setenv("GRIDFIT_MAX_BLOCKS_PER_CU", "32", 1);
        setenv("GRIDFIT_KERNELS", "^a$", 1);
        print_cap(named("a", 4));
        setenv("GRIDFIT_MAX_BLOCKS_PER_CU", "1", 1);
        for (const char* name : {"a", "b", "c"}) print_cap(named(name, 4));
        print_cap(named("d"));
        print_cap(named("a", Cap::cover()), 5);
      },
      "32 environment;32 environment;2 profile;4 policy;8 default;0 policy;");
}

TEST(Settings, ABadCapInTheEnvironmentIsAnError) {
  expect_stderr(
      [] {
        setenv("GRIDFIT_MAX_BLOCKS_PER_CU", "abc", 1);
        plan(nothing, 1);
      },
      "GRIDFIT_MAX_BLOCKS_PER_CU: 'abc' is not a cap");
}

TEST(Settings, UseProfileSteersKernelsAlreadyPlannedBySizeAndKindOfCount) {
  expect_stderr(
      [] {
        print_cap(named("a"), 100);
        use_profile(
            ScratchFile(
                profile_with({R"("kernel": "*", "cap": 3)",
                              R"("kernel": "a", "count": "host", "max_items": 100, "cap": 2)"}))
                .path());
        for (const Work work : {Work(100), Work(101), at_most(100)}) print_cap(named("a"), work);
        use_profile("");
        print_cap(named("a"), 100);
      },
      "8 default;2 profile;3 profile;3 profile;8 default;");
}

TEST(Settings, LogCountsLaunchesAndShowsProfileMisses) {
  const auto program = [] {
    setenv("GRIDFIT_LOG", "stderr", 1);
    use_profile(ScratchFile(profile_with({R"("kernel": "other", "cap": 2)"})).path());
    const Launch planned = plan(nothing, 257, named("two\nlines"));
    launch(nothing, planned, nullptr);
    launch(nothing, planned, nullptr);
    launch(nothing, 1, named("two\nlines"), nullptr);
  };
  expect_stderr(program, R"("two\u000alines" on )");
  expect_stderr(program,
                "  launches 3, grid 1 to 2, block 256, cap 8 (default), idle blocks 0\n"
                "  profile misses 2");
}

}  // namespace
}  // namespace gridfit
