#include "fixture.hpp"

#include <cstdlib>

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  const std::filesystem::path build = weft::test::build_directory();
  weft::test::select_weft();
  setenv("WEFT_CACHE_DIR", (build / "test-cache").c_str(), 0);
  const char* const device = std::getenv("WEFT_TEST_DEVICE");
  if (std::getenv("WEFT_TEST_SIMULATED_CARD") && !(device && std::string_view(device) == "gpu"))
    weft::test::use_simulated_card();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
