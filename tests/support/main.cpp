#include "fixture.hpp"

#include <cstdlib>
#include <fstream>
#include <unistd.h>

namespace {

/// Selects this build's library alone. The build's own .icd file won't do, since it holds an
/// absolute path and the tree may have been moved.
void select_weft(const std::filesystem::path& build) {
  const std::filesystem::path vendors = build / "test-vendors";
  const std::filesystem::path draft = vendors / std::to_string(getpid());
  create_directories(vendors);
  std::ofstream(draft) << (build / "lib/libweft.so").string() << '\n';
  rename(draft, vendors / "weft.icd"); // Other tests may be reading it.
  setenv("OCL_ICD_VENDORS", (vendors / "").c_str(), 1);
  unsetenv("OCL_ICD_FILENAMES");
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  const std::filesystem::path build = weft::test::build_directory();
  select_weft(build);
  setenv("WEFT_CACHE_DIR", (build / "test-cache").c_str(), 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
