#include "fixtures.hpp"

#include <gridfit/kernels/collectives.hpp>

namespace gridfit::kernels {
namespace {

// Each name with its type still means one function, the one that takes the policy last.
using Reduction = Launch (*)(Count, hipStream_t, const Workspace&, int*, const int*, const Policy&);
static_assert(std::is_same_v<decltype(&sum<int>), Reduction>);
static_assert(std::is_same_v<decltype(&min<int>), Reduction>);
static_assert(std::is_same_v<decltype(&max<int>), Reduction>);
static_assert(std::is_same_v<decltype(&reproducible_sum<int>), Reduction>);
static_assert(std::is_same_v<decltype(&reduce<Sum, int>), Reduction>);
static_assert(std::is_pointer_v<decltype(&dot<int>)> && std::is_pointer_v<decltype(&copy<int>)> &&
              std::is_pointer_v<decltype(&saxpy<int>)> &&
              std::is_pointer_v<decltype(&triad<int>)> &&
              std::is_pointer_v<decltype(&run<Sum, int>)>);

class PolicySecond : public testing::Test {
 protected:
  PolicySecond() { policy.name = "given second"; }

  /// The output of a launch, which must have had the policy.
  std::vector<int> after(const Launch& launched) const {
    EXPECT_EQ(launched.kernel, "given second");
    return out.read();
  }

  Policy policy;
  const Stream stream;
  const DeviceArray<int> x{std::vector{2, 7, -3}};
  const DeviceArray<int> y{std::vector{10, 20, 30}};
  const DeviceArray<int> out{std::vector{0, 0, 0}};
};

TEST_F(PolicySecond, InElementwiseKernels) {
  EXPECT_EQ(after(copy(3, policy, stream, out.data(), x.data())), (std::vector{2, 7, -3}));
  EXPECT_EQ(after(saxpy<int>(2U, policy, nullptr, 2, y.data(), out.data())),
            (std::vector{22, 47, -3}));
  EXPECT_EQ(after(triad(Count(3), policy, stream, out.data(), 3, x.data(), y.data())),
            (std::vector{16, 41, 21}));
  EXPECT_EQ(copy(3, {}, stream, out.data(), x.data()).kernel, "gridfit::copy<i32>");
}

TEST_F(PolicySecond, InReductions) {
  const Workspace workspace;
  EXPECT_EQ(after(sum(3, policy, stream, workspace, out.data(), x.data()))[0], 6);
  EXPECT_EQ(after(min(3, policy, stream, workspace, out.data(), x.data()))[0], -3);
  EXPECT_EQ(after(max(3, policy, stream, workspace, out.data(), x.data()))[0], 7);
  EXPECT_EQ(after(dot(3, policy, stream, workspace, out.data(), x.data(), y.data()))[0], 70);
  EXPECT_EQ(after(reproducible_sum(2, policy, stream, workspace, out.data(), x.data()))[0], 9);
  EXPECT_EQ(after(reduce<Min>(2, policy, stream, workspace, out.data(), y.data()))[0], 10);
}

TEST_F(PolicySecond, InCollectives) {
  const Communicator one_rank(1);
  const std::vector<const int*> send{x.data()};
  EXPECT_EQ(after(run(Collective::all_reduce, 2, policy, one_rank, send, {out.data()})),
            (std::vector{2, 7, 0}));
  run<Max>(Collective::reduce, 3, one_rank, send, {out.data()});
  EXPECT_EQ(out.read(), x.read());
}

}  // namespace
}  // namespace gridfit::kernels
