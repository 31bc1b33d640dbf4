#include "chain_fixture.hpp"

#include "support/trace.hpp"

#include <fstream>
#include <unistd.h>

namespace weft::test {
namespace {

std::string trace_path() {
  return testing::TempDir() + "weft-chains-" + std::to_string(getpid());
}

class Settings : public testing::Environment {
  void SetUp() override {
    setenv("WEFT_FUSION", "eager", 0);
    setenv("WEFT_TRACE", trace_path().c_str(), 1);
  }
  void TearDown() override { std::filesystem::remove(trace_path()); }
};

const testing::Environment* const environment = testing::AddGlobalTestEnvironment(new Settings);

} // namespace

std::string fusion_setting() {
  const char* const value = std::getenv("WEFT_FUSION");
  return value ? value : "";
}

std::string take_story() {
  static std::streamoff position = 0;
  std::ifstream file(trace_path(), std::ios::binary);
  file.seekg(position);
  std::string story, text;
  for (SpanRecord record{}; file.read(reinterpret_cast<char*>(&record), sizeof record);) {
    text.resize(record.name_size + record.device_size);
    if (!file.read(text.data(), static_cast<std::streamsize>(text.size())))
      break;
    position += static_cast<std::streamoff>(sizeof record + text.size());
    text.resize(record.name_size);
    if (static_cast<SpanKind>(record.kind) == SpanKind::chain)
      story += text + "\n";
    else if (static_cast<SpanKind>(record.kind) == SpanKind::unfused)
      story += "not fused: " + text + "\n";
  }
  return story;
}

} // namespace weft::test
