// The expected versions are those of the release history in NVIDIA's PTX manual.
#include "artifact/ptx_target.hpp"

#include <gtest/gtest.h>

namespace weft {
namespace {

std::string text_of(const Target& target) {
  return target.processor + target.features;
}

TEST(Targets, HaveAllOfTheCardAndItsDriver) {
  EXPECT_EQ(text_of(ptx_target(87, 11040)), "sm_87+ptx74");
  EXPECT_EQ(text_of(ptx_target(90, 11080)), "sm_90+ptx78");
  EXPECT_EQ(text_of(ptx_target(90, 12000)), "sm_90a+ptx80");
  EXPECT_EQ(text_of(ptx_target(89, 12050)), "sm_89+ptx85");
  EXPECT_EQ(text_of(ptx_target(89, 12060)), "sm_89+ptx85");
  EXPECT_EQ(text_of(ptx_target(121, 12090)), "sm_121a+ptx88");
  EXPECT_EQ(text_of(ptx_target(130, 14000)), "sm_120+ptx90");
}

TEST(Targets, ArePlainForEveryDriver) {
  EXPECT_EQ(text_of(plain_ptx_target(ptx_target(90, 13000))), "sm_90+ptx78");
  EXPECT_EQ(text_of(plain_ptx_target(ptx_target(103, 13000))), "sm_100+ptx86");
}

} // namespace
} // namespace weft
