#include <hip/hip_bf16.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>

#include <gtest/gtest.h>

namespace {

TEST(Intrinsics, Bits) {
  EXPECT_EQ(__popcll(~0ULL), 64U);
  EXPECT_EQ(__clz(0), 32);
  EXPECT_EQ(__clzll(1), 63);
  EXPECT_EQ(__ffs(0), 0U);
  EXPECT_EQ(__ffsll(1LL << 40), 41U);
  EXPECT_EQ(__brev(0x13), 0xc8000000);
  EXPECT_EQ(__bitextract_u32(0xabcd, 4, 8), 0xbcU);
  EXPECT_EQ(__bitinsert_u32(0xabcd, 0x112, 4, 8), 0xa12dU);
  EXPECT_EQ(__byte_perm(0x33221100, 0x77665544, 0x0527), 0x00552277U);
  EXPECT_EQ(__funnelshift_l(0x80000000, 1, 33), 3U);
  EXPECT_EQ(__funnelshift_rc(1, 2, 40), 2U);
  EXPECT_EQ(__mul24(0x1ffffff, 3), -3);
  EXPECT_EQ(__mulhi(-2, 1 << 30), -1);
  EXPECT_EQ(__umul64hi(~0ULL, 4), 3U);
  EXPECT_EQ(__sad(-2, 3, 10), 15U);
}

TEST(Intrinsics, ConversionsRoundAndSaturate) {
  EXPECT_EQ(__float2int_rn(2.5F), 2);
  EXPECT_EQ(__float2int_rd(-2.1F), -3);
  EXPECT_EQ(__float2int_rz(1e20F), INT_MAX);
  EXPECT_EQ(__float2uint_ru(-5), 0U);
  EXPECT_EQ(__double2ll_rn(NAN), 0);
  EXPECT_EQ(__int2float_ru((1 << 24) + 1), 16777218);
  EXPECT_EQ(__int2float_rz(-(1 << 24) - 3), -16777218);
  EXPECT_EQ(__float_as_uint(1), 0x3f800000U);
  EXPECT_EQ(__hiloint2double(__double2hiint(-0.1), __double2loint(-0.1)), -0.1);
}

TEST(Intrinsics, MinAndMaxMixTypesAndIgnoreNan) {
  EXPECT_EQ(min(2, 1.5), 1.5);
  EXPECT_EQ(max(-1, 1U), UINT_MAX);
  EXPECT_EQ(min(NAN, 1.0F) + max(2.0F, NAN), 3);
  using std::min;
  static_assert(std::is_reference_v<decltype(min(1, 2))>, "the standard's must win, not clash");
}

TEST(Intrinsics, MathBeyondTheCLibrary) {
  EXPECT_EQ(rsqrtf(4) + __fdividef(1, 4) + __saturatef(7) + __expf(0), 2.75F);
  EXPECT_EQ(sinpi(1e15 + 1), 0);
  EXPECT_DOUBLE_EQ(sinpi(-7.0 / 6), 0.5);
  EXPECT_DOUBLE_EQ(cospi(3), -1);
  EXPECT_DOUBLE_EQ(norm3d(2, 3, 6), 7);
  for (const double x : {-0.999, -0.5, 1e-30, 0.3, 0.51}) EXPECT_NEAR(erf(erfinv(x)) / x, 1, 1e-15);
  for (const double x : {1e-300, 1e-9, 0.49, 1.9}) EXPECT_NEAR(erfc(erfcinv(x)) / x, 1, 1e-12);
  EXPECT_NEAR(erfcx(100.000001) / erfcx(100), 1 - 1e-8, 1e-11);
  EXPECT_NEAR(normcdfinv(0.975), 1.959963984540054, 1e-14);
  EXPECT_EQ(erfinv(-1), -INFINITY);
  EXPECT_TRUE(std::isnan(erfinv(2)));
}

TEST(Intrinsics, AtomicsReturnTheOldValue) {
  unsigned word = 6;
  EXPECT_EQ(atomicInc(&word, 6), 6U);
  EXPECT_EQ(atomicDec(&word, 12), 0U);
  EXPECT_EQ(atomicAnd(&word, 6), 12U);
  EXPECT_EQ(atomicOr(&word, 5), 4U);
  EXPECT_EQ(atomicXor_system(&word, 3), 5U);
  EXPECT_EQ(atomicSub(&word, 2), 6U);
  EXPECT_EQ(word, 4U);
  double real = 1;
  EXPECT_EQ(unsafeAtomicAdd(&real, 0.5), 1);
  EXPECT_EQ(atomicSub(&real, 2), 1.5);
  EXPECT_EQ(real, -0.5);
}

TEST(Intrinsics, VectorsHaveHipsLayoutAndOperators) {
  static_assert(sizeof(float3) == 12 && alignof(float4) == 16 && alignof(uchar2) == 2);
  static_assert(std::is_trivial_v<double2>);
  int4 vector = make_int4(1, 2, 3, 4) * 2 - int4{1, 1, 1, 0};
  vector += vector;
  EXPECT_TRUE(-vector == make_int4(-2, -6, -10, -16));
  EXPECT_TRUE(vector != make_int4(2, 6, 10, 17));
  EXPECT_TRUE(hipCdivf(hipCmulf({1, 2}, {3, -4}), {3, -4}) == make_hipFloatComplex(1, 2));
}

[[gnu::noinline]] void double_four(const float* in, float* out, int count) {
  const uint4 loaded = *reinterpret_cast<const uint4*>(in);
  uint4 doubled{};
  for (int i = 0; i < count; ++i)
    reinterpret_cast<float*>(&doubled)[i] = 2 * reinterpret_cast<const float*>(&loaded)[i];
  *reinterpret_cast<uint4*>(out) = doubled;
}

TEST(Intrinsics, VectorsMayBeViewedAsOtherTypes) {
  alignas(16) const float in[] = {1, 2, 3, 4};
  alignas(16) float out[4] = {};
  const volatile int count = 4;
  double_four(in, out, count);
  EXPECT_EQ(out[0] + out[3], 10);
}

/// Every finite value converts to itself, and what lies between two goes where the mode says.
template <class Narrow>
void expect_exact_rounding(unsigned short infinity) {
  using gridfit::cpu::bit_cast;
  using gridfit::cpu::Rounding;
  const auto bits = [](double value, Rounding rounding) {
    return bit_cast<unsigned short>(Narrow(value, rounding));
  };
  for (unsigned short low = 0, high = 1; high < infinity; ++low, ++high) {
    const double value = float{bit_cast<Narrow>(low)};
    const double tie = (value + float{bit_cast<Narrow>(high)}) / 2;
    ASSERT_EQ(bits(value, Rounding::up), low);
    ASSERT_EQ(bits(tie, Rounding::nearest), low % 2 == 0 ? low : high);
    ASSERT_EQ(bits(-tie, Rounding::down), 0x8000 | high);
    ASSERT_EQ(bits(tie, Rounding::toward_zero), low);
  }
  EXPECT_EQ(bits(1e300, Rounding::nearest), infinity);
  EXPECT_EQ(bits(1e300, Rounding::down), infinity - 1);
  EXPECT_TRUE(__hisnan(Narrow(NAN)));
}

TEST(Float16, RoundsEveryValueExactly) {
  EXPECT_EQ(__half2float(__ushort_as_half(0x7bff)), 65504);
  EXPECT_EQ(__half2float(__ushort_as_half(1)), 0x1p-24);
  EXPECT_EQ(__bfloat16_as_ushort(__float2bfloat16(-1)), 0xbf80);
  expect_exact_rounding<__half>(0x7c00);
  expect_exact_rounding<__hip_bfloat16>(0x7f80);
}

TEST(Float16, ArithmeticRoundsEachResult) {
  half sum = 2048;
  sum += 1;
  EXPECT_EQ(float{sum}, 2048);
  EXPECT_EQ(sum + 1.0F, 2049);
  atomicAdd(&sum, 2);
  EXPECT_TRUE(sum > half(2048));
  const half2 pair = __hfma2(__floats2half2_rn(2, 3), __float2half2_rn(4), make_half2(1, -1));
  EXPECT_TRUE(__half22float2(pair) == make_float2(9, 11));
  EXPECT_EQ(__half2int_rz(hsqrt(__low2half(pair))), 3);
  EXPECT_TRUE(__hltu(half(NAN), sum) && !__hne(half(NAN), sum));
}

}  // namespace
