// Minimax polynomials for double, lowest power first. Each coefficient was rounded before the
// higher ones were fitted. The error is the largest relative one of the function, in exact
// arithmetic.
#pragma once

// e^r = 1 + r + r^2 P(r), |r| <= ln(2) / 2. Error 2^-61.6.
#define EXP_TERMS                                                                                  \
  0x1p-1, 0x1.5555555555559p-3, 0x1.5555555555558p-5, 0x1.111111110f713p-7, 0x1.6c16c16c174c4p-10, \
      0x1.a01a01af9e81fp-13, 0x1.a01a0199bd527p-16, 0x1.71ddf922e553p-19, 0x1.27e502a98bd0dp-22,   \
      0x1.af5d462d1f308p-26, 0x1.1f2a248dea074p-29

// 2^r = 1 + r P(r), |r| <= 1/2. Error 2^-57.7.
#define EXP2_TERMS                                                                                 \
  0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59dp-3, 0x1.c6b08d704a0d4p-5, 0x1.3b2ab6fba0f91p-7,          \
      0x1.5d87fe78b3aefp-10, 0x1.4309130c78f5bp-13, 0x1.ffcbfbf97ff7ap-17, 0x1.62bfccb10c8a6p-20,  \
      0x1.b5260ab793021p-24, 0x1.e613ae4c73099p-28, 0x1.e8159ca5fc288p-32

// 10^r = 1 + r P(r), |r| <= log10(2) / 2. Error 2^-57.7.
#define EXP10_TERMS                                                                                \
  0x1.26bb1bbb55516p1, 0x1.53524c73cea6fp1, 0x1.0470591de2b7ap1, 0x1.2bd7609fd6636p0,              \
      0x1.1429ffd211338p-1, 0x1.a7ed709cabbbap-3, 0x1.16e4df1996521p-4, 0x1.4116662a0df9cp-6,      \
      0x1.489963f134489p-8, 0x1.2f6c38e6ea829p-10, 0x1.f85b00b40c948p-13

// sinh(x) = x + x^3 P(x^2), |x| <= 1. Error 2^-61.8.
#define SINH_TERMS                                                                                 \
  0x1.5555555555556p-3, 0x1.111111111101ep-7, 0x1.a01a01a0372cdp-13, 0x1.71de3a3afa93cp-19,        \
      0x1.ae6470056cd06p-26, 0x1.6116eb6d477acp-33, 0x1.b5cc4549a9bc3p-41

// 2 atanh(s) = 2 s + s^3 P(s^2), |s| <= 3 - sqrt(8). Error 2^-59.5.
#define ATANH_TERMS                                                                                \
  0x1.5555555555592p-1, 0x1.999999997ff08p-2, 0x1.24924941e2ee3p-2, 0x1.c71c52129a157p-3,          \
      0x1.74663d59e4389p-3, 0x1.39a1dc3a1c4edp-3, 0x1.2f044777da304p-3

// 2 atanh(s) / ln(2) = (2 s + 2/3 s^3) / ln(2) + s^5 P(s^2), |s| <= 3 - sqrt(8). Error 2^-66.3.
#define POW_TERMS                                                                                  \
  0x1.2776c50ef9d24p-1, 0x1.a61762a759873p-2, 0x1.484b1421955e1p-2, 0x1.0c9a63d86df57p-2,          \
      0x1.c69f8b5cdf3b6p-3, 0x1.87b0d518ac2d3p-3, 0x1.85e855d0a0b18p-3

// sin(r) = r + r^3 P(r^2), |r| <= pi / 2. Error 2^-61.6.
#define SIN_TERMS                                                                                  \
  -0x1.5555555555555p-3, 0x1.11111111110c8p-7, -0x1.a01a01a014d6fp-13, 0x1.71de3a52a0af7p-19,      \
      -0x1.ae6454d471a4p-26, 0x1.6123cd05e1266p-33, -0x1.ae4383d9e703ep-41, 0x1.883290a6af593p-49

// tan(r) = r + r^3 P(r^2), |r| <= pi / 4. Error 2^-56.2.
#define TAN_TERMS                                                                                  \
  0x1.55555555554f1p-2, 0x1.11111111183a5p-3, 0x1.ba1ba1b4631cp-5, 0x1.664f49a9d2673p-6,           \
      0x1.226e12363d88p-7, 0x1.d6d9388029fdap-9, 0x1.7d5b257a4dc8p-10, 0x1.37fc46cfa7872p-11,      \
      0x1.d25d14605223fp-13, 0x1.1e5069b7122f9p-13, -0x1.baa827b0a94e9p-16, 0x1.772dd191d7b68p-14, \
      -0x1.786f6ca31d857p-15, 0x1.5e047bdf6ea09p-16

// atan(t) = t + t^3 P(t^2), |t| <= 1. Error 2^-55.9.
#define ATAN_TERMS                                                                                 \
  -0x1.55555555554f6p-2, 0x1.999999999451bp-3, -0x1.24924923b1e8bp-3, 0x1.c71c719cf9ecdp-4,        \
      -0x1.745d148cebf2fp-4, 0x1.3b138f3dc295cp-4, -0x1.110fc7dcd51a8p-4, 0x1.e1ce8b0855e24p-5,    \
      -0x1.aeb78ca6fdb11p-5, 0x1.8416670d4ee58p-5, -0x1.5cf9d09f8e47ap-5, 0x1.332497945a54cp-5,    \
      -0x1.003cd690ce3e4p-5, 0x1.844d4dd519294p-6, -0x1.fd15f266bf3c2p-7, 0x1.1225702cf876bp-7,    \
      -0x1.c9b9d5ba9c022p-9, 0x1.128aa27665677p-10, -0x1.a1ca930e22336p-13, 0x1.2d570cdf9b408p-16

// erf(x) = 1 - e^(-x P(x)), 0 <= x <= 6. Error 2^-52.3.
#define ERF_TERMS                                                                                  \
  0x1.20dd750429b6cp0, 0x1.45f306dc9cb39p-1, 0x1.a4f4e2a165f85p-4, -0x1.3966857881c6ep-6,          \
      -0x1.b6b7318796e29p-13, 0x1.bca714590c23fp-10, -0x1.356b22d78fab1p-11,                       \
      0x1.b4abfb4695f5bp-16, 0x1.0ced882100f2ap-14, -0x1.e6cd8b705ff61p-16, 0x1.3ef87114b65afp-19, \
      0x1.0cee795fa7e58p-18, -0x1.7733b8a654ffbp-19, 0x1.24f47af00253ep-20,                        \
      -0x1.3d94d021b351fp-22, 0x1.ec961d88d39a1p-25, -0x1.0529dae549682p-27,                       \
      0x1.38cb79eba1c4ap-31, 0x1.3444b024dee51p-39, -0x1.77c20afd9f926p-38, 0x1.1f32bbaf72573p-41, \
      -0x1.37047b59dececp-46

// erfc(x) = e^(-x^2) P((x - 4) / (x + 4)) / (x + 4), 0 <= x <= 27.3. Error 2^-52.2.
#define ERFC_TERMS                                                                                 \
  0x1.18932bf08e155p0, -0x1.f3fe31ecb49d7p-1, 0x1.8be202d26c60ap-1, -0x1.14eacb1acf985p-1,         \
      0x1.52cac237151ffp-2, -0x1.645fd8a50567cp-3, 0x1.38dbd2c779735p-4, -0x1.b00c050cff101p-6,    \
      0x1.908f48027e46cp-8, -0x1.269b8b93d48adp-12, -0x1.dd28995034ebdp-12, 0x1.72cf993b56341p-13, \
      -0x1.e7458495a3243p-19, -0x1.3c97af737fb36p-16, 0x1.3a3c266f290aep-18,                       \
      0x1.825210782a578p-20, -0x1.bc0e7047000fep-21, -0x1.7c8291faae565p-24,                       \
      0x1.c8cf2f7e2d05ap-24, 0x1.918885a76224ep-28, -0x1.fa1f291b6307cp-28

// Constants as sums. The first part of a logarithm of two is short, so that its multiples are
// exact.

#define LN2_1 0x1.62e42fefa4p-1
#define LN2_2 -0x1.8432a1b0e2634p-43

#define LOG10_2_1 0x1.34413509f8p-2
#define LOG10_2_2 -0x1.80433b83b532ap-44

#define LOG2E_1 0x1.71547652b82fep0
#define LOG2E_2 0x1.777d0ffda0d24p-56

#define LOG10E_1 0x1.bcb7b1526e50ep-2
#define LOG10E_2 0x1.95355baaafad3p-57

#define TWO_THIRDS_LOG2E_1 0x1.ec709dc3a03fdp-1
#define TWO_THIRDS_LOG2E_2 0x1.d27f05548af0cp-55

#define PI_1 0x1.921fb54442d18p1
#define PI_2 0x1.1a62633145c07p-53
#define PI_3 -0x1.f1976b7ed8fbcp-109

#define LOG2_10 0x1.a934f0979a371p1

// 1 / gamma(1 + t) = P(t), |t| <= 1/2. Error 2^-62.2.
#define GAMMA_TERMS                                                                                \
  1.0, 0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa2ep-1, -0x1.5815e8fa270d7p-5, 0x1.5512320b44008p-3,   \
      -0x1.59af103c32132p-5, -0x1.3b4af2848d72ep-7, 0x1.d919c526700abp-8, -0x1.317112c969cbp-10,   \
      -0x1.c364fbefb0b66p-13, 0x1.0c8a7779c01e7p-13, -0x1.51cf1f46a0a95p-16,                       \
      -0x1.4fa9e9db68023p-20, 0x1.304c30d9f0d43p-20, -0x1.b9e3d519b1ec7p-23, 0x1.4c8c8834facdp-28, \
      0x1.652e0b0e5fa61p-28

// gamma(x) = x^(x - 1/2) e^-x P(1 / x), 10 <= x <= 200. Error 2^-58.2.
#define STIRLING_TERMS                                                                             \
  0x1.40d931ff62706p1, 0x1.abcc42a9d7e35p-3, 0x1.1d32d722becc6p-7, -0x1.b87933eb5d7f8p-8,          \
      -0x1.2d8c95f9f7ac1p-11, 0x1.0173dbfd449a6p-9, 0x1.92d8ff2ddaa95p-13, -0x1.b0a63976f2f4p-10,  \
      0x1.8f429e5ee3c11p-11

// ln gamma(2 + t) = t P(t), |t| <= 1/2. Error 2^-56.0.
#define LOG_GAMMA_TERMS                                                                            \
  0x1.b0ee6072093cep-2, 0x1.4a34cc4a60fa8p-2, -0x1.13e001a55754bp-4, 0x1.51322ac7d6f58p-6,         \
      -0x1.e404fc21da5eep-8, 0x1.7add6eb023349p-9, -0x1.38ac5bfca42a9p-10, 0x1.0b36ae82608fdp-11,  \
      -0x1.d3fd6a9196373p-13, 0x1.a12826e1d0d91p-14, -0x1.78d8fad543c72p-15,                       \
      0x1.57fe2713a77b3p-16, -0x1.3d4c97115e58ap-17, 0x1.26d609c0df5a9p-18,                        \
      -0x1.0900caa334a53p-19, 0x1.e34bf389634b6p-21, -0x1.37eabbee2213ep-21, 0x1.3f5263ff771bap-22

// ln gamma(x) = (x - 1/2) (ln x - 1) + c + P(1 / x^2) / x, x >= 7.5. Error 2^-55.6.
#define LOG_STIRLING_TERMS                                                                         \
  0x1.555555555397bp-4, -0x1.6c16c0d1c37b8p-9, 0x1.a017bc1c22862p-11, -0x1.371d0673bc7aap-11,      \
      0x1.88530f122746ap-11
#define LOG_STIRLING_CONSTANT 0x1.acfe390c97d69p-2
