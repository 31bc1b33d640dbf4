// The runtime's readers of bytes that it can't trust: printf's records and SPIR-V.
#include "artifact/launch.hpp"
#include "runtime/code/spirv.hpp"
#include "runtime/commands/printf.hpp"
#include "support/bytes.hpp"
#include "support/error.hpp"

#include <gtest/gtest.h>

#include <random>

namespace weft {
namespace {

template <class T>
Bytes bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
Bytes argument(PrintfItem::Kind kind, const std::vector<T>& values) {
  Bytes data = bytes_of(values);
  const Bytes item = bytes_of<PrintfItem>(
      {{static_cast<uint32_t>(data.size()), static_cast<uint32_t>(kind << 16 | values.size())}});
  data.resize(round_up(data.size(), 8));
  return item + data;
}

template <class T>
Bytes number(const std::vector<T>& values) {
  return argument(std::is_integral_v<T> ? PrintfItem::integer : PrintfItem::floating, values);
}

Bytes record(const Bytes& arguments) {
  return bytes_of<PrintfItem>({{static_cast<uint32_t>(8 + arguments.size()), 0}}) + arguments;
}

std::string print(const std::string& format, const Bytes& arguments = {}) {
  return format_printf(record(arguments), std::vector<std::string>{format, "text"});
}

TEST(Printf, Scalars) {
  EXPECT_EQ(print("%5d|%-3u|%#x%%", number<int>({-4}) + number<int>({7}) + number<int>({255})),
            "   -4|7  |0xff%");
  EXPECT_EQ(
      print("%hhd %hu %ld", number<int>({200}) + number<int>({-1}) + number<long>({-1L << 40})),
      "-56 65535 -1099511627776");
  EXPECT_EQ(print("%zx %td", number<long>({1L << 32}) + number<long>({-1L << 32})),
            "100000000 -4294967296");
  EXPECT_EQ(print("%.2f %e", number<float>({1.125F}) + number<double>({1e100})),
            "1.12 1.000000e+100");
  EXPECT_EQ(print("%c%6.3s", number<int>({'a'}) + argument<int>(PrintfItem::string, {1})),
            "a   tex");
}

TEST(Printf, Vectors) {
  EXPECT_EQ(print("%2.1v3hlf", number<float>({1, 2, 3.5})), "1.0,2.0,3.5");
  EXPECT_EQ(print("%#v4hhx", number<int8_t>({-6, 1, 2, 3})), "0xfa,0x1,0x2,0x3");
  EXPECT_EQ(print("%v2hg", argument<uint16_t>(PrintfItem::floating, {0x3c00, 0xc100})), "1,-2.5");
}

TEST(Printf, ABadConversionIsPrintedAsItStands) {
  EXPECT_EQ(print("%d and %d", number<int>({1})), "1 and %d");
  EXPECT_EQ(print("%s %n %", number<int>({1}) + number<int>({2})), "%s %n %");
  EXPECT_EQ(print("%2000000000d", number<int>({1})), "%2000000000d");
}

TEST(Printf, DamagedRecordsLeaveEarlierOnesWhole) {
  std::mt19937 random(3);
  const std::string alphabet = "%%%%.-#0123vhlzdsfcpn*a";
  const Bytes sound =
      record(number<float>({1, 2, 3}) + argument<int>(PrintfItem::string, {1}) + number<long>({5}));
  const Bytes first = bytes_of<PrintfItem>({{8, 1}});
  for (int round = 0; round < 20000; ++round) {
    std::string format(random() % 12, ' ');
    for (char& character : format)
      character = alphabet[random() % alphabet.size()];
    Bytes damaged = sound.substr(0, sound.size() - random() % 2 * (random() % sound.size()));
    damaged[random() % damaged.size()] = static_cast<char>(random());
    ASSERT_TRUE(
        format_printf(first + damaged, std::vector<std::string>{format, "ok"}).starts_with("ok"));
  }
}

const std::vector<uint32_t> module{
    0x07230203,   0x00010400, 0,  9,  0, // The header
    4 << 16 | 71, 3,          1,  10,    // OpDecorate %3 SpecId 10
    4 << 16 | 71, 4,          1,  11,    // OpDecorate %4 SpecId 11
    4 << 16 | 21, 1,          16, 0,     // %1 = OpTypeInt 16
    2 << 16 | 20, 2,                     // %2 = OpTypeBool
    4 << 16 | 50, 1,          3,  5,     // %3 = OpSpecConstant %1 5
    3 << 16 | 48, 2,          4,         // %4 = OpSpecConstantTrue %2
};

TEST(Spirv, FindsSpecialisationConstants) {
  EXPECT_EQ(specialisation_constant_sizes(bytes_of(module)),
            (std::map<uint32_t, uint32_t>{{10, 2}, {11, 1}}));
}

TEST(Spirv, RefusesWhatIsMalformed) {
  const auto with = [](size_t index, uint32_t word) {
    std::vector<uint32_t> words = module;
    words[index] = word;
    return bytes_of(words);
  };
  for (const Bytes& bad : {Bytes("kernel void k() {}      "), bytes_of(module).substr(0, 30),
                           with(1, 0x00010700), with(5, 71), with(5, 99 << 16 | 71)})
    EXPECT_THROW(specialisation_constant_sizes(bad), Error);
}

} // namespace
} // namespace weft
