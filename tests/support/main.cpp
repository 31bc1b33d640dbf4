#include "fixture.hpp"

#include <cstdlib>

int main(int argc, char** argv) {
  // A library's path selects it alone, and still holds when the build tree has been moved.
  setenv("OCL_ICD_VENDORS", (weft::test::build_directory() / "lib/libweft.so").c_str(), 1);
  setenv("WEFT_CACHE_DIR", (weft::test::build_directory() / "test-cache").c_str(), 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
