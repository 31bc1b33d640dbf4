// The math functions against the C library's long double ones, within OpenCL's bounds.
#include "fixture.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

namespace {

using Exact = long double;

struct Function {
  const char* call; ///< Of the values x and y, and the integer n
  double ulps;
  Exact (*exact)(Exact x, Exact y, int n);
};

Exact exact_powr(Exact x, Exact y) {
  const bool undefined = x < 0 || std::isnan(x) || std::isnan(y) || (x == 1 && std::isinf(y)) ||
                         (y == 0 && (x == 0 || std::isinf(x)));
  return undefined ? NAN : powl(fabsl(x), y);
}

Exact exact_rootn(Exact x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0))
    return NAN;
  return copysignl(powl(fabsl(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}

#define FUNCTION(call, ulps, exact)                                                                \
  Function {                                                                                       \
    call, ulps,                                                                                    \
        []([[maybe_unused]] Exact x, [[maybe_unused]] Exact y, [[maybe_unused]] int n) -> Exact {  \
          return exact;                                                                            \
        }                                                                                          \
  }

const Function functions[] = {
    FUNCTION("exp(x)", 3, expl(x)),
    FUNCTION("exp2(x)", 3, exp2l(x)),
    FUNCTION("exp10(x)", 3, exp10l(x)),
    FUNCTION("expm1(x)", 3, expm1l(x)),
    FUNCTION("sinh(x)", 4, sinhl(x)),
    FUNCTION("cosh(x)", 4, coshl(x)),
    FUNCTION("tanh(x)", 5, tanhl(x)),
    FUNCTION("log(x)", 3, logl(x)),
    FUNCTION("log2(x)", 3, log2l(x)),
    FUNCTION("log10(x)", 3, log10l(x)),
    FUNCTION("log1p(x)", 2, log1pl(x)),
    FUNCTION("pow(x, y)", 16, powl(x, y)),
    FUNCTION("powr(x, y)", 16, exact_powr(x, y)),
    FUNCTION("pown(x, n)", 16, powl(x, n)),
    FUNCTION("rootn(x, n)", 16, exact_rootn(x, n)),
    FUNCTION("sin(x)", 4, sinl(x)),
    FUNCTION("cos(x)", 4, cosl(x)),
    FUNCTION("tan(x)", 5, tanl(x)),
    FUNCTION("atan(x)", 5, atanl(x)),
    FUNCTION("atan2(x, y)", 6, atan2l(x, y)),
    FUNCTION("asin(x)", 4, asinl(x)),
    FUNCTION("acos(x)", 4, acosl(x)),
    FUNCTION("asinh(x)", 4, asinhl(x)),
    FUNCTION("atanh(x)", 5, atanhl(x)),
    FUNCTION("asinpi(x)", 5, asinl(x) / std::numbers::pi_v<Exact>),
    FUNCTION("atanpi(x)", 5, atanl(x) / std::numbers::pi_v<Exact>),
    FUNCTION("atan2pi(x, y)", 6, atan2l(x, y) / std::numbers::pi_v<Exact>),
    FUNCTION("logb(x)", 0, logbl(x)),
    FUNCTION("acosh(x)", 4, acoshl(x)),
    // The specification sets no bound, since negative arguments have zeros everywhere.
    FUNCTION("lgamma(fabs(x))", 16, lgammal(fabsl(x))),
    FUNCTION("sign_of_lgamma_r(x)", 0,
             std::isfinite(x) && x != rintl(x) ? copysignl(1, tgammal(x)) : 1),
    FUNCTION("erf(x)", 16, erfl(x)),
    FUNCTION("erfc(x)", 16, erfcl(x)),
    FUNCTION("cbrt(x)", 2, cbrtl(x)),
    FUNCTION("hypot(x, y)", 4, hypotl(x, y)),
    FUNCTION("fmod(x, y)", 0, fmodl(x, y)),
    FUNCTION("remainder(x, y)", 0, remainderl(x, y)),
    FUNCTION("ldexp(x, n)", 0.5, ldexpl(x, n)),
    FUNCTION("frexp(x, &n)", 0, frexpl(x, &n)),
    FUNCTION("exponent_of_frexp(x)", 0, (frexpl(x, &n), std::isfinite(x) ? n : 0)),
    FUNCTION("rsqrt(x)", 2, 1 / sqrtl(x)),
    FUNCTION("round(x)", 0, roundl(x)),
    FUNCTION("tgamma(x)", 16, tgammal(x)),
};

template <class Real>
struct Inputs {
  std::vector<Real> x;
  std::vector<Real> y;
  std::vector<int> n;

  void add(Exact first, Exact second, int integer) {
    x.push_back(first);
    y.push_back(second);
    n.push_back(integer);
  }
};

template <class Real>
Inputs<Real> make_inputs() {
  using Limits = std::numeric_limits<Real>;
  Inputs<Real> inputs;
  std::vector<Exact> special{0, Limits::denorm_min(),      Limits::min(), 0.5,      1,  2,
                             3, 1 / Limits::epsilon() + 1, Limits::max(), INFINITY, NAN};
  for (size_t i = special.size(); i-- > 0;)
    special.push_back(-special[i]);
  for (const Exact x : special)
    for (const Exact y : special)
      inputs.add(x, y, static_cast<int>(inputs.x.size() % 7) - 3);

  std::mt19937_64 random(1);
  const auto between = [&](Exact low, Exact high) {
    return std::uniform_real_distribution<double>(low, high)(random);
  };
  const auto any = [&] {
    return ldexpl(between(-1, 1),
                  between(Limits::min_exponent - Limits::digits, Limits::max_exponent));
  };
  for (int i = 0; i < 2000; ++i) {
    inputs.add(any(), any(), static_cast<int>(random()));
    inputs.add(between(-2, 2), between(-2, 2), between(-300, 300));
    inputs.add(between(-12, 12), std::round(between(-40, 40)), between(-40, 40));
    inputs.add(between(-1.2, 1.2) * Limits::max_exponent, between(-9, 9), i % 9);
    // Near the zeros and poles of the trigonometric functions.
    inputs.add(roundl(exp2l(between(0, 32))) * std::numbers::pi_v<Exact> / 2, 1, 1);
    // Powers that magnify the error of the logarithm most.
    const Real base = 1 + between(-0.3, 0.45) * exp2l(-(i % 3) * 10);
    const Exact exponent = between(-1, 1) * Limits::max_exponent / log2l(base);
    inputs.add(base, exponent, std::fabs(exponent) < 2e9 ? static_cast<int>(exponent) : 0);
  }
  return inputs;
}

template <class Real>
double ulps_between(Real got, Exact exact) {
  using Limits = std::numeric_limits<Real>;
  const Real rounded = exact;
  if (std::isnan(exact) || std::isnan(got))
    return std::isnan(exact) == std::isnan(got) ? 0 : INFINITY;
  if (exact == 0 || std::isinf(rounded))
    return got == rounded && std::signbit(got) == std::signbit(rounded) ? 0 : INFINITY;
  const int exponent = std::max(ilogbl(exact), Limits::min_exponent - 1);
  return ldexpl(fabsl(got - exact), Limits::digits - 1 - exponent);
}

class Math : public weft::test::Fixture, public testing::WithParamInterface<Function> {
protected:
  template <class Real>
  void check_bound(const char* type) {
    static const Inputs<Real> inputs = make_inputs<Real>();
    const auto results = filled<Real>(inputs.x.size());
    run(kernel(fmt::format(R"(
          #define sign_of_lgamma_r(x) (lgamma_r(x, &n), isfinite(x) && x != rint(x) ? n : 1)
          #define exponent_of_frexp(x) (frexp(x, &n), n)
          kernel void k(global {0}* out, global {0}* xs, global {0}* ys, global int* ns) {{
            size_t i = get_global_id(0);
            {0} x = xs[i], y = ys[i];
            int n = ns[i];
            out[i] = {1};
          }})",
                           type, GetParam().call)),
        {results.count}, {}, results, buffer(inputs.x), buffer(inputs.y), buffer(inputs.n));

    const std::vector<Real> got = read(results);
    double worst = 0;
    std::string where;
    for (size_t i = 0; i < got.size(); ++i) {
      const Exact exact = GetParam().exact(inputs.x[i], inputs.y[i], inputs.n[i]);
      if (const double error = ulps_between(got[i], exact); error > worst) {
        worst = error;
        where = fmt::format("x = {}, y = {}, n = {}: {}, not {}", inputs.x[i], inputs.y[i],
                            inputs.n[i], got[i], exact);
      }
    }
    RecordProperty("ulps", fmt::format("{:.2f}", worst));
    EXPECT_LE(worst, GetParam().ulps) << where;
  }
};

TEST_P(Math, Float) {
  check_bound<float>("float");
}

TEST_P(Math, Double) {
  check_bound<double>("double");
}

INSTANTIATE_TEST_SUITE_P(Accuracy, Math, testing::ValuesIn(functions), [](const auto& test) {
  const std::string call = test.param.call;
  return call.substr(0, call.find('('));
});

} // namespace
